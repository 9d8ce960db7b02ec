//! Trees, and a store that finds them by their words.

use std::ops::Range;

use foldhash::HashMap;

use crate::text::words;

#[derive(Clone, Debug)]
pub struct Node {
    pub label: Box<str>,
    /// Empty for a word's tag.
    pub children: Vec<usize>,
    /// Which of the children is the head.
    pub head: usize,
    pub span: Range<usize>,
}

/// Children come before their parents.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The node of each word's tag.
    pub leaves: Vec<usize>,
}

impl Tree {
    pub(super) fn leaf(&mut self, tag: &str) -> usize {
        let (at, node) = (self.leaves.len(), self.nodes.len());
        self.nodes.push(Node {
            label: tag.into(),
            children: Vec::new(),
            head: 0,
            span: at..at + 1,
        });
        self.leaves.push(node);
        node
    }

    pub(super) fn constituent(&mut self, label: &str, children: Vec<usize>, head: usize) -> usize {
        let spans = children.iter().map(|&child| self.nodes[child].span.clone());
        let span = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0);
        self.nodes.push(Node { label: label.into(), children, head, span });
        self.nodes.len() - 1
    }

    pub fn tags(&self) -> Vec<&str> {
        self.leaves.iter().map(|&leaf| &*self.nodes[leaf].label).collect()
    }

    pub fn constituents(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| !node.children.is_empty())
    }

    pub fn child_labels(&self, node: &Node) -> Vec<&str> {
        node.children.iter().map(|&child| &*self.nodes[child].label).collect()
    }
}

/// Trees, found by their words. So a file may hold them in any order, and each text once.
#[derive(Debug, Default)]
pub struct Parses(HashMap<String, Tree>);

impl Parses {
    /// Parsers' files spell brackets in their own way, and cannot hold a space inside a word.
    fn key<'a>(text: impl Iterator<Item = &'a str>) -> String {
        let spelled = text.map(|word| {
            let word: String = words(word).collect();
            word.replace('(', "-LRB-").replace(')', "-RRB-")
        });
        spelled.collect::<Vec<_>>().join(" ")
    }

    pub fn insert<'a>(&mut self, text: impl Iterator<Item = &'a str>, tree: Tree) {
        self.0.insert(Self::key(text), tree);
    }

    pub fn get<'a>(&self, text: impl Iterator<Item = &'a str>) -> Option<&Tree> {
        self.0.get(&Self::key(text))
    }
}

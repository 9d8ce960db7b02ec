//! Bracketed trees, as in the Penn Treebank.

use super::tree::{Parses, Tree};
use crate::error::{Result, excerpt, refuse};
use crate::text::words;

/// The starts of the labels that may head a constituent, best first.
fn head_labels(label: &str) -> &'static [&'static str] {
    match label {
        "NP" | "NML" | "WHNP" => &["NN", "NR", "NT", "NP", "PRP", "PN", "CD"],
        "VP" => &["V", "MD", "TO"],
        "PP" => &["IN", "TO", "P"],
        "ADJP" => &["JJ", "ADJP", "VBN"],
        "ADVP" => &["RB", "AD"],
        "SBAR" | "CP" => &["IN", "DEC", "S", "IP"],
        _ => &["VP", "S", "IP", "NP"],
    }
}

#[derive(Debug, Default)]
struct Open {
    label: Option<String>,
    children: Vec<usize>,
    marked_head: Option<usize>,
    word: Option<String>,
}

/// Reads trees a line at a time. One may span several lines.
#[derive(Debug, Default)]
pub struct Brackets {
    open: Vec<Open>,
    tree: Tree,
    words: Vec<String>,
}

impl Brackets {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn add(&mut self, line: &str, parses: &mut Parses) -> Result<()> {
        for token in words(&line.replace('(', " ( ").replace(')', " ) ")) {
            match (token, self.open.last_mut()) {
                ("(", _) => self.open.push(Open::default()),
                (")", Some(_)) => self.close(parses),
                (_, Some(Open { label: label @ None, .. })) => *label = Some(token.to_owned()),
                (_, Some(Open { word: word @ None, children, .. })) if children.is_empty() => {
                    *word = Some(token.to_owned());
                }
                _ => refuse!("{} has no place in a bracketed tree", excerpt(token)),
            }
        }
        Ok(())
    }

    fn close(&mut self, parses: &mut Parses) {
        let Open { label, children, marked_head, word } = self.open.pop().unwrap_or_default();
        let full = label.unwrap_or_default();
        // Function tags and indices go, as in NP-SBJ-1, but -LRB- is a whole label.
        let label = full.split(['-', '=']).next().filter(|it| !it.is_empty()).unwrap_or(&full);
        let node = match word {
            Some(_) if label == "-NONE-" => None,
            Some(word) => {
                self.words.push(word);
                Some(self.tree.leaf(label))
            }
            None if children.is_empty() => None,
            None if matches!(label, "" | "ROOT" | "TOP") && self.open.is_empty() => None,
            None => {
                let head = marked_head.unwrap_or_else(|| self.head_of(label, &children));
                Some(self.tree.constituent(label, children, head))
            }
        };
        match (self.open.last_mut(), node) {
            (Some(parent), Some(node)) => {
                if full.ends_with("-H") || full.ends_with("=H") {
                    parent.marked_head = Some(parent.children.len());
                }
                parent.children.push(node);
            }
            (Some(_), None) => {}
            (None, _) => {
                let Self { tree, words, .. } = std::mem::take(self);
                parses.insert(words.iter().map(String::as_str), tree);
            }
        }
    }

    /// A noun phrase's head is its last noun. Other heads are the first of their kind.
    fn head_of(&self, label: &str, children: &[usize]) -> usize {
        let found = head_labels(label).iter().find_map(|start| {
            let fits = |&child: &usize| self.tree.nodes[child].label.starts_with(start);
            if *start == "NN" {
                children.iter().rposition(fits)
            } else {
                children.iter().position(fits)
            }
        });
        found.unwrap_or(0)
    }
}

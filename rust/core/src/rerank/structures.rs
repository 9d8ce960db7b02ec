//! Binary features from tags and trees.

use super::alignment::Alignment;
use super::matrix::Builder;
use super::request::{Extractor, Group};
use crate::error::{Result, excerpt, refuse};
use crate::lists::{Batch, Passage, Sentence};
use crate::syntax::{Node, Parses, Tree};

static NO_WORDS: Tree = Tree { nodes: Vec::new(), leaves: Vec::new() };

fn tree_of<'a>(
    batch: &Batch,
    passage: Option<Passage>,
    parses: Option<&'a Parses>,
    option: &str,
) -> Result<&'a Tree> {
    let (Some(parses), Some(passage)) = (parses, passage) else {
        refuse!("these features need {}", if parses.is_none() { option } else { "--source" });
    };
    match parses.get(batch.written_words(passage)) {
        Some(tree) => Ok(tree),
        None if !batch.has_words(passage) => Ok(&NO_WORDS),
        None => {
            refuse!("{option} has no parse with the words of {}", excerpt(batch.text(passage)))
        }
    }
}

pub(super) fn add(
    extractor: &Extractor,
    group: Group,
    batch: &Batch,
    sentence: &Sentence,
    into: &mut Builder,
) -> Result<()> {
    let source = || tree_of(batch, sentence.source, extractor.source_parses, "--source-syntax");
    for (row, hypothesis) in batch.list(sentence).iter().enumerate() {
        let tree = tree_of(batch, Some(hypothesis.passage), extractor.parses, "--syntax")?;
        let alignment = || Alignment::new(batch, sentence, hypothesis, extractor.lexicon);
        let mut found = |name: std::fmt::Arguments| {
            let column = into.column(name);
            into.binary(row, column);
        };
        match group {
            Group::PosPhrases => {
                let source = extractor.source_parses.map(|_| source()).transpose()?;
                phrases(tree, source, &alignment()?, &mut found);
            }
            Group::Chunks => chunks(tree, &mut found),
            Group::Fragments => fragments(tree, &mut found),
            Group::Elementary => elementary_trees(tree, &mut found),
            Group::FragmentPairs => fragment_pairs(tree, source()?, &alignment()?, &mut found),
            _ => into.ngrams(row, "pos-ngrams", tree.tags().into_iter(), 3),
        }
    }
    Ok(())
}

type Found<'a> = &'a mut dyn FnMut(std::fmt::Arguments);

fn phrases(tree: &Tree, source: Option<&Tree>, alignment: &Alignment, found: Found) {
    let (tags, source_tags) = (tree.tags(), source.map(Tree::tags));
    for (theirs, ours) in alignment.phrases() {
        let ours = tags[ours].join(" ");
        found(format_args!("pos-phrases:{ours}"));
        if let Some(source_tags) = &source_tags {
            found(format_args!("pos-phrases:{} => {ours}", source_tags[theirs].join(" ")));
        }
    }
}

/// The tags from the start of each noun phrase to its head noun.
fn chunks(tree: &Tree, found: Found) {
    let tags = tree.tags();
    for phrase in tree.constituents().filter(|node| &*node.label == "NP") {
        let head = &tree.nodes[phrase.children[phrase.head]];
        if head.children.is_empty() {
            found(format_args!("chunks:{}", tags[phrase.span.start..head.span.end].join(" ")));
        }
    }
}

fn rule(tree: &Tree, node: &Node) -> String {
    format!("({} {})", node.label, tree.child_labels(node).join(" "))
}

/// A parent with all its children, with each two adjacent ones, and with each three.
fn fragments(tree: &Tree, found: Found) {
    for node in tree.constituents() {
        found(format_args!("fragments:{}", rule(tree, node)));
        let children = tree.child_labels(node);
        for run in children.windows(2).chain(children.windows(3)) {
            found(format_args!("fragments:({} .. {} ..)", node.label, run.join(" ")));
        }
    }
}

/// Each word's chain of projections, with the labels of what is attached to it.
fn elementary_trees(tree: &Tree, found: Found) {
    let mut chains: Vec<Option<String>> = Vec::new();
    for node in &tree.nodes {
        let chain = match node.children.get(node.head).and_then(|&head| chains[head].take()) {
            Some(below) => {
                let mut children = tree.child_labels(node);
                children[node.head] = &below;
                format!("({} {})", node.label, children.join(" "))
            }
            None => format!("{}*", node.label),
        };
        chains.push(Some(chain));
    }
    chains.iter().flatten().for_each(|chain| found(format_args!("elementary:{chain}")));
}

/// Each constituent, with the smallest source one that has its links and no others.
fn fragment_pairs(tree: &Tree, source: &Tree, alignment: &Alignment, found: Found) {
    let within = |inner: &std::ops::Range<usize>, node: &Node| {
        node.span.start <= inner.start && inner.end <= node.span.end
    };
    for node in tree.constituents() {
        if let Some(span) = alignment.source_of(&node.span)
            && let Some(theirs) = source.constituents().find(|theirs| within(&span, theirs))
            && alignment.target_of(&theirs.span).is_some_and(|back| within(&back, node))
        {
            found(format_args!("fragment-pairs:{} => {}", rule(source, theirs), rule(tree, node)));
        }
    }
}

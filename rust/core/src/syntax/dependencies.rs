//! Dependency parses: each word with dependents becomes one constituent, labelled from its tag.

use super::{Parses, Tree};
use crate::error::{Result, excerpt, refuse};

/// For the tags of the Penn and Chinese treebanks, and the universal ones.
fn phrase_label(tag: &str) -> &'static str {
    match tag {
        "IN" | "TO" | "P" | "ADP" => "PP",
        "PRP" | "PRON" | "PROPN" | "PN" | "CD" => "NP",
        "MD" | "AUX" => "VP",
        "AD" | "ADV" => "ADVP",
        _ if tag.starts_with('N') => "NP",
        _ if tag.starts_with('V') => "VP",
        _ if tag.starts_with("JJ") || tag == "ADJ" => "ADJP",
        _ if tag.starts_with("RB") => "ADVP",
        _ => "XP",
    }
}

/// `heads` counts from 1, with 0 for a root.
pub fn from_dependencies(tags: &[impl AsRef<str>], heads: &[usize]) -> Result<Tree> {
    if heads.len() != tags.len() || heads.iter().any(|&head| head > tags.len()) {
        refuse!("a head lies outside its sentence");
    }
    let mut tree = Tree::default();
    let mut top: Vec<_> = tags.iter().map(|tag| tree.leaf(tag.as_ref())).collect();
    let mut dependents = vec![Vec::new(); tags.len() + 1];
    heads.iter().enumerate().for_each(|(word, &head)| dependents[head].push(word));
    let (mut from_the_root, mut done) = (dependents[0].clone(), 0);
    while let Some(&word) = from_the_root.get(done) {
        from_the_root.extend(&dependents[word + 1]);
        done += 1;
    }
    if done < tags.len() {
        refuse!("the heads of a sentence form a cycle");
    }
    for &word in from_the_root.iter().rev().filter(|&&word| !dependents[word + 1].is_empty()) {
        let mut children: Vec<_> = dependents[word + 1].iter().map(|&it| top[it]).collect();
        let head = dependents[word + 1].partition_point(|&it| it < word);
        children.insert(head, word);
        top[word] = tree.constituent(phrase_label(tags[word].as_ref()), children, head);
    }
    Ok(tree)
}

/// Reads CoNLL-U a line at a time. An empty line must follow the last.
#[derive(Debug, Default)]
pub struct ConllU {
    words: Vec<String>,
    tags: Vec<String>,
    heads: Vec<usize>,
}

impl ConllU {
    pub fn add(&mut self, line: &str, parses: &mut Parses) -> Result<()> {
        match line.split('\t').collect::<Vec<_>>()[..] {
            _ if line.starts_with('#') => {}
            _ if line.trim().is_empty() => {
                let Self { words, tags, heads } = std::mem::take(self);
                parses.insert(words.iter().map(String::as_str), from_dependencies(&tags, &heads)?);
            }
            // Ranges of several words, and empty nodes, are not words.
            [id, _, _, _, ..] if id.contains(['-', '.']) => {}
            [id, word, _, universal, own, _, head, ..]
                if id.parse() == Ok(self.words.len() + 1) =>
            {
                self.words.push(word.to_owned());
                self.tags.push(if own == "_" { universal } else { own }.to_owned());
                match if head == "_" { Ok(0) } else { head.parse() } {
                    Ok(head) => self.heads.push(head),
                    Err(_) => refuse!("the head {} is not a number", excerpt(head)),
                }
            }
            _ => refuse!("expected the next word of CoNLL-U, found {}", excerpt(line)),
        }
        Ok(())
    }
}

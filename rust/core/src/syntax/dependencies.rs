//! Dependency parses: each word with dependents becomes one constituent, labelled from its tag.

use super::tree::{Parses, Tree};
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

#[derive(Clone, Debug)]
pub struct Token {
    pub word: String,
    /// The treebank's own tag, or nothing.
    pub tag: String,
    /// The universal tag, or nothing. It labels the phrase, since it means the same in any language.
    pub universal: String,
    /// Counts from 1, with 0 for a root.
    pub head: usize,
}

fn either<'a>(first: &'a str, second: &'a str) -> &'a str {
    [first, second].into_iter().find(|tag| !["", "_"].contains(tag)).unwrap_or("X")
}

/// The dependents of the root and of each word, and all words with heads before their dependents.
fn descend(tokens: &[Token]) -> Result<(Vec<Vec<usize>>, Vec<usize>)> {
    if tokens.iter().any(|token| token.head > tokens.len()) {
        refuse!("a head lies outside its sentence");
    }
    let mut dependents = vec![Vec::new(); tokens.len() + 1];
    tokens.iter().enumerate().for_each(|(word, token)| dependents[token.head].push(word));
    let (mut from_the_root, mut done) = (dependents[0].clone(), 0);
    while let Some(&word) = from_the_root.get(done) {
        from_the_root.extend(&dependents[word + 1]);
        done += 1;
    }
    if done < tokens.len() {
        refuse!("the heads of a sentence form a cycle");
    }
    Ok((dependents, from_the_root))
}

impl Parses {
    pub fn insert_dependencies(&mut self, tokens: &[Token]) -> Result<()> {
        let (dependents, from_the_root) = descend(tokens)?;
        let mut tree = Tree::default();
        let mut top: Vec<_> =
            tokens.iter().map(|it| tree.leaf(either(&it.tag, &it.universal))).collect();
        for &word in from_the_root.iter().rev().filter(|&&word| !dependents[word + 1].is_empty()) {
            let mut children: Vec<_> = dependents[word + 1].iter().map(|&it| top[it]).collect();
            let head = dependents[word + 1].partition_point(|&it| it < word);
            children.insert(head, word);
            let label = phrase_label(either(&tokens[word].universal, &tokens[word].tag));
            top[word] = tree.constituent(label, children, head);
        }
        self.insert(tokens.iter().map(|token| token.word.as_str()), tree);
        Ok(())
    }
}

/// Reads CoNLL-U a line at a time. An empty line must follow the last.
#[derive(Debug, Default)]
pub struct ConllU {
    tokens: Vec<Token>,
    /// The sentence as it is written, where Spanish `al` is one word for the tokens `a` and `el`.
    written: Vec<String>,
    /// Each token's place in `written`.
    places: Vec<usize>,
    /// The last token that `written` covers.
    covered: usize,
}

impl ConllU {
    pub fn add(&mut self, line: &str, parses: &mut Parses) -> Result<()> {
        let next = self.tokens.len() + 1;
        match line.split('\t').collect::<Vec<_>>()[..] {
            _ if line.starts_with('#') => {}
            _ if line.trim().is_empty() => std::mem::take(self).finish(parses)?,
            // An empty node stands for no word.
            [id, _, _, _, ..] if id.contains('.') => {}
            [id, word, _, _, ..] if id.starts_with(&format!("{next}-")) && self.covered < next => {
                match id.split_once('-').and_then(|(_, last)| last.parse().ok()) {
                    Some(last) if last >= next => self.covered = last,
                    _ => refuse!("{} is not a range of words", excerpt(id)),
                }
                self.written.push(word.to_owned());
            }
            [id, word, _, universal, tag, _, head, ..] if id.parse() == Ok(next) => {
                let Ok(head) = (if head == "_" { Ok(0) } else { head.parse() }) else {
                    refuse!("the head {} is not a number", excerpt(head));
                };
                if self.covered < next {
                    self.written.push(word.to_owned());
                }
                self.places.push(self.written.len() - 1);
                let [word, tag, universal] = [word, tag, universal].map(String::from);
                self.tokens.push(Token { word, tag, universal, head });
            }
            _ => refuse!("expected the next word of CoNLL-U, found {}", excerpt(line)),
        }
        Ok(())
    }

    /// Stores the parse under both spellings, since a list may hold either.
    fn finish(self, parses: &mut Parses) -> Result<()> {
        if self.covered > self.tokens.len() {
            refuse!("a range of words ends after its sentence");
        }
        parses.insert_dependencies(&self.tokens)?;
        if self.written.len() == self.tokens.len() {
            return Ok(());
        }
        // The token nearest the root speaks for a written word, so no cycle can form.
        let mut joined = vec![None; self.written.len()];
        for at in descend(&self.tokens)?.1 {
            let (token, place) = (&self.tokens[at], self.places[at]);
            joined[place].get_or_insert_with(|| Token {
                word: self.written[place].clone(),
                head: token.head.checked_sub(1).map_or(0, |head| self.places[head] + 1),
                ..token.clone()
            });
        }
        parses.insert_dependencies(&joined.into_iter().flatten().collect::<Vec<_>>())
    }
}

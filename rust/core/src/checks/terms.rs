//! A glossary as a tree of its terms' words, so that a look-up costs the same however many it has.

use compact_str::CompactString;
use foldhash::HashMap;

use crate::language::{Language, lower};
use crate::text::script::{is_hangul, is_unspaced};

#[derive(Clone, Debug, Default)]
pub(super) struct Term {
    pub written: String,
    /// Any of them will do.
    pub targets: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// From a node and a word to the next node. The root is 0.
    steps: HashMap<(usize, CompactString), usize>,
    terms: HashMap<usize, Term>,
}

pub(super) struct Word {
    pub lowercase: CompactString,
    /// Whether a hyphen joins it to the next.
    pub is_joined: bool,
}

/// Runs of letters and digits, or single letters of a script with no spaces.
///
/// The other checks' words have no digits, but a term such as `MP3` needs them, and its hyphens.
pub(super) fn words(text: &str) -> Vec<Word> {
    let (mut words, mut rest) = (Vec::new(), text);
    let is_inside = |c: char| c.is_alphanumeric() || ('\u{300}'..'\u{370}').contains(&c);
    while let Some(start) = rest.find(is_inside) {
        rest = &rest[start..];
        let first = rest.chars().next().map_or(0, char::len_utf8);
        let end = if rest.starts_with(is_unspaced) {
            first
        } else {
            rest.find(|c| !is_inside(c) || is_unspaced(c)).unwrap_or(rest.len())
        };
        let mut lowercase = lower(&rest[..end]);
        // What Turkish's `İ` leaves behind.
        lowercase.retain(|c| c != '\u{307}');
        rest = &rest[end..];
        words.push(Word {
            lowercase,
            is_joined: rest.strip_prefix('-').is_some_and(|it| it.starts_with(is_inside)),
        });
    }
    words
}

/// What a word may be a form of: itself, its singular, or itself without a Korean particle.
fn bases(word: &str, language: Option<Language>) -> Vec<CompactString> {
    /// Without this, `is` would be the plural of `i`.
    const SHORTEST_SINGULAR_BYTES: usize = 3;
    /// In syllables. One alone starts too many other Korean words, and few nouns have more than nine.
    const SHORTEST_NOUN: usize = 2;
    const LONGEST_NOUN: usize = 9;

    let endings = Language::data(language.or(Language::english())).plural_endings.iter();
    let singulars = endings.filter_map(|(ending, own)| {
        Some(
            CompactString::new(
                word.strip_suffix(ending).filter(|it| it.len() >= SHORTEST_SINGULAR_BYTES)?,
            ) + own,
        )
    });
    let ends = word
        .char_indices()
        .take(LONGEST_NOUN + 1)
        .skip(SHORTEST_NOUN)
        .filter(|(_, c)| is_hangul(*c));
    [word.into()]
        .into_iter()
        .chain(singulars)
        .chain(ends.map(|(end, _)| word[..end].into()))
        .collect()
}

impl Glossary {
    pub fn new(pairs: Vec<(String, String)>) -> Self {
        let mut glossary = Self::default();
        for (written, target) in pairs {
            let mut node = 0;
            for word in words(&written) {
                let fresh = glossary.steps.len() + 1;
                node = *glossary.steps.entry((node, word.lowercase)).or_insert(fresh);
            }
            glossary
                .terms
                .entry(node)
                .or_insert(Term { written, targets: Vec::new() })
                .targets
                .push(target);
        }
        glossary
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The longest term that these words start with, and its number of words.
    pub(super) fn longest(
        &self,
        words: &[Word],
        language: Option<Language>,
    ) -> Option<(&Term, usize)> {
        let (mut nodes, mut longest) = (vec![0], None);
        for (count, word) in (1..).zip(words) {
            let bases = bases(&word.lowercase, language);
            let next = nodes.iter().flat_map(|&node| {
                bases.iter().filter_map(move |base| self.steps.get(&(node, base.clone())))
            });
            nodes = next.copied().collect();
            if nodes.is_empty() {
                break;
            }
            // `add` is no term inside `add-on`.
            let term =
                nodes.iter().find_map(|node| self.terms.get(node)).filter(|_| !word.is_joined);
            longest = term.map(|term| (term, count)).or(longest);
        }
        longest
    }
}

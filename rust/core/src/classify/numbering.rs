//! The words that a classifier knows.

use indexmap::IndexSet;

/// Words are numbered from 1 as they come. Number 0 is any other word.
#[derive(Clone, Debug, Default)]
pub struct Numbering(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Numbering {
    pub fn of<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let distinct: IndexSet<_, foldhash::fast::RandomState> = words.into_iter().collect();
        Self(distinct.into_iter().map(Box::from).collect())
    }

    pub fn from_lines(lines: &str) -> Self {
        Self::of(lines.split_terminator('\n'))
    }

    pub fn to_lines(&self) -> String {
        self.0.iter().flat_map(|word| [word, "\n"]).collect()
    }

    /// With number 0.
    pub fn size(&self) -> usize {
        self.0.len() + 1
    }

    pub fn number(&self, word: &str) -> usize {
        self.0.get_index_of(word).map_or(0, |index| index + 1)
    }
}

//! Words and their numbers.

use indexmap::IndexSet;

/// Number 0 is the empty word. The rest are numbered as they come.
#[derive(Clone, Debug)]
pub struct Vocabulary(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Default for Vocabulary {
    fn default() -> Self {
        Self::from_lines("")
    }
}

impl Vocabulary {
    pub const EMPTY: u32 = 0;

    /// Reads what [`Vocabulary::to_lines`] wrote.
    pub fn from_lines(lines: &str) -> Self {
        Self([""].into_iter().chain(lines.split('\n')).map(Box::from).collect())
    }

    pub fn to_lines(&self) -> String {
        self.words().skip(1).collect::<Vec<_>>().join("\n")
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(AsRef::as_ref)
    }

    /// The number of words, with the empty one.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn id(&self, word: &str) -> Option<u32> {
        self.0.get_index_of(word).map(|id| id as u32)
    }

    #[inline]
    pub fn add(&mut self, word: &str) -> u32 {
        self.id(word).unwrap_or_else(|| self.0.insert_full(word.into()).0 as u32)
    }
}

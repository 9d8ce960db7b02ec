//! Many texts in one buffer, so that none needs an allocation of its own.

use std::ops::Index;

use super::numbering::Numbered;
use super::words::range_of;
use crate::simd::Isa;

#[derive(Clone, Debug, Default)]
pub struct Texts {
    buffer: String,
    ends: Vec<usize>,
}

impl Texts {
    /// It has room for this `count` of texts, with this many `bytes` in all.
    pub(crate) fn with_capacity(count: usize, bytes: usize) -> Self {
        Self { buffer: String::with_capacity(bytes), ends: Vec::with_capacity(count) }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.push_with(|buffer| buffer.push_str(text));
    }

    /// Adds one text, which is whatever `append` adds to the buffer.
    #[inline]
    pub(crate) fn push_with(&mut self, append: impl FnOnce(&mut String)) {
        append(&mut self.buffer);
        self.ends.push(self.buffer.len());
    }

    /// The bytes of all the texts.
    pub fn size(&self) -> usize {
        self.buffer.len()
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn clear(&mut self) {
        self.buffer.clear();
        self.ends.clear();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|row| &self[row])
    }

    /// Removes the first `count`, or all if there are fewer, and gives them.
    pub fn take(&mut self, count: usize) -> Self {
        let rest = (count..self.len()).map(|row| &self[row]).collect();
        self.ends.truncate(count);
        self.buffer.truncate(self.ends.last().copied().unwrap_or(0));
        std::mem::replace(self, rest)
    }

    pub(crate) fn numbered(&self, isa: Isa) -> Numbered {
        Numbered::of(&self.buffer, (0..self.len()).map(|row| range_of(row, &self.ends)), isa)
    }
}

impl Index<usize> for Texts {
    type Output = str;

    fn index(&self, row: usize) -> &str {
        &self.buffer[range_of(row, &self.ends)]
    }
}

impl<Text: AsRef<str>> FromIterator<Text> for Texts {
    fn from_iter<I: IntoIterator<Item = Text>>(given: I) -> Self {
        let mut texts = Self::default();
        given.into_iter().for_each(|text| texts.push(text.as_ref()));
        texts
    }
}

#[test]
fn taking_leaves_the_rest() {
    let all = ["Tür", "", "das Haus", ""];
    for count in 0..=all.len() + 1 {
        let mut rest = Texts::from_iter(all);
        let first = rest.take(count);
        rest.push("mehr");
        let (wanted, left) = all.split_at(count.min(all.len()));
        assert_eq!(Vec::from_iter(first.iter()), wanted);
        assert_eq!(Vec::from_iter(rest.iter()), [left, &["mehr"]].concat());
    }
}

//! Many texts in one buffer, so that none needs an allocation of its own.

use std::fmt::{self, Formatter};
use std::ops::Index;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use super::numbering::Numbered;
use super::words::range_of;
use crate::simd::Isa;

#[derive(Clone, Debug, Default)]
pub struct Texts {
    buffer: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn push(&mut self, text: &str) {
        self.buffer.push_str(text);
        self.ends.push(self.buffer.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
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

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Texts {
    type Value = Self;

    fn expecting(&self, to: &mut Formatter) -> fmt::Result {
        to.write_str("a list of strings")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element_seed(NextText(&mut self))?.is_some() {}
        Ok(self)
    }
}

/// Reads one string onto the end of some texts.
struct NextText<'a>(&'a mut Texts);

impl<'de> DeserializeSeed<'de> for NextText<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_str(self)
    }
}

impl Visitor<'_> for NextText<'_> {
    type Value = ();

    fn expecting(&self, to: &mut Formatter) -> fmt::Result {
        to.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.0.push(text);
        Ok(())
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

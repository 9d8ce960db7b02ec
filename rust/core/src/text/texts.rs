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

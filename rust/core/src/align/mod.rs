//! Levenshtein alignment of many hypotheses against one translation.
//!
//! Each word of a hypothesis becomes a mask of the translation's positions that hold it. All else
//! is arithmetic on those masks, with one hypothesis in each vector lane.

mod id_pattern;
mod linking;
mod myers;
#[cfg(test)]
pub(crate) mod naive;
mod pattern;
pub(crate) mod rivals;

pub(crate) use id_pattern::IdPattern;
pub(crate) use linking::each_alignment;
pub(crate) use myers::{ANY, Aligner, HISTORIES, LEV, LONG, METHODS, Prepared};
pub(crate) use pattern::{BLOCK, Pattern};

use crate::simd::{Kernel, Portable, Vector};
use crate::text::words;

/// For each word of `translation`, the word of `other` that it is linked to, equal or not.
pub fn links(translation: &str, other: &str) -> Vec<Option<usize>> {
    struct Pair<'a>(&'a str, &'a str);
    impl Kernel for Pair<'_> {
        type Output = Vec<Option<usize>>;

        #[inline(always)]
        fn run<V: Vector>(self) -> Self::Output {
            let mut pattern = Pattern::new();
            pattern.set(self.0, &words(self.0).collect::<Vec<_>>());
            let mut aligner = Aligner::<V>::new();
            aligner.align(&pattern, self.1.as_bytes(), std::iter::once((0..self.1.len()).into()));
            let mut links = vec![None; pattern.len()];
            for column in 0..aligner.length(0) {
                if let Some(row) = aligner.link(0, column) {
                    links[row] = Some(column);
                }
            }
            links
        }
    }
    // One pair fills one lane, so wider vectors would only cost memory.
    Pair(translation, other).run::<Portable<1>>()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn links_equal_the_plain_table(list in naive::list(2..3)) {
            let split = |at: usize| words(&list[at]).collect::<Vec<_>>();
            prop_assert_eq!(links(&list[0], &list[1]), naive::links(&split(0), &split(1)));
        }
    }

    #[test]
    fn a_tie_links_the_later_word() {
        assert_eq!(links("a a", "a"), [None, Some(0)]);
        assert_eq!(links("a", "a a"), [Some(1)]);
    }
}

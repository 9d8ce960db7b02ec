//! Which of some lists of words a word is in.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// With its accents composed, as the lists have them.
pub(super) fn lower(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|it| it.is_ascii_lowercase()) {
        return word.into();
    }
    let small = word.to_lowercase();
    if small.is_ascii() || is_nfc(&small) { small.into() } else { small.nfc().collect() }
}

/// A bit for each list.
pub(super) type Lists = u64;

/// For each start of a listed word: the lists that have just that, and those that have it with `*`.
pub(super) struct WordLists(HashMap<&'static [u8], [Lists; 2]>);

impl WordLists {
    /// Each list has words in small letters between spaces. A `*` stands for any ending.
    pub fn new(lists: impl IntoIterator<Item = &'static str>) -> Self {
        let mut starts = HashMap::<_, [Lists; 2]>::default();
        for (at, list) in lists.into_iter().enumerate() {
            for entry in list.split_whitespace() {
                let word = entry.trim_end_matches('*').as_bytes();
                (1..word.len()).for_each(|end| _ = starts.entry(&word[..end]).or_default());
                starts.entry(word).or_default()[usize::from(entry.ends_with('*'))] |= 1 << at;
            }
        }
        Self(starts)
    }

    pub fn having(&self, word: &str) -> Lists {
        let (mut whole, mut started) = (0, 0);
        for end in 1..=word.len() {
            let Some(found) = self.0.get(&word.as_bytes()[..end]) else { return started };
            (whole, started) = (found[0], started | found[1]);
        }
        whole | started
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn equals_trying_each_entry(word in "[aéb]{0,5}") {
        let lists = ["a ab* é", "aé* b", "éé bab*"];
        let fits = |it: &str| it.strip_suffix('*').map_or(it == word, |it| word.starts_with(it));
        let each = lists.iter().enumerate().map(|(at, it)| Lists::from(it.split(' ').any(fits)) << at);
        proptest::prop_assert_eq!(WordLists::new(lists).having(&word), each.sum::<Lists>());
    }
}

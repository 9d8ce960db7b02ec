//! A list of words from a language's file.

use compact_str::CompactString;
use foldhash::HashSet;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::text::{SKETCHES, sketch};

/// In small letters and with its accents composed, as the lists have words.
#[inline]
pub fn lower(word: &str) -> CompactString {
    if word.is_ascii() {
        let mut lowercase = CompactString::new(word);
        if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            lowercase.make_ascii_lowercase();
        }
        return lowercase;
    }
    // Most words have neither a capital nor an accent that stands by itself.
    if word
        .chars()
        .all(|c| matches!(c, 'a'..='z' | 'ß'..='ÿ' | 'а'..='џ' | '\u{3041}'..='\u{9fff}'))
    {
        return CompactString::new(word);
    }
    let lowercase = CompactString::from_str_to_lowercase(word);
    if lowercase.chars().all(|c| !('\u{300}'..'\u{370}').contains(&c)) || is_nfc(&lowercase) {
        lowercase
    } else {
        lowercase.nfc().collect()
    }
}

/// As `starts_with`. Most words differ in the last byte of the `start`, and are spared a call.
#[inline]
pub(super) fn begins_with(word: &str, start: &str) -> bool {
    let last = start.len().wrapping_sub(1);
    start.is_empty()
        || word.as_bytes().get(last) == start.as_bytes().get(last) && word.starts_with(start)
}

#[derive(Debug, Default)]
pub struct WordList {
    whole: HashSet<&'static str>,
    /// The sketches of those. Most words are in no list, and this shows it without hashing them.
    sketches: [u64; SKETCHES / 64],
    starts: Vec<&'static str>,
    ends: Vec<&'static str>,
    exceptions: Option<Box<WordList>>,
}

impl WordList {
    pub fn new(entries: &'static str) -> Self {
        let mut list = Self::default();
        entries.split_whitespace().for_each(|entry| list.add(entry));
        list
    }

    fn add(&mut self, entry: &'static str) {
        if let Some(exception) = entry.strip_prefix('!') {
            self.exceptions.get_or_insert_default().add(exception);
        } else if let Some(start) = entry.strip_suffix('*') {
            self.starts.push(start);
        } else if let Some(end) = entry.strip_prefix('*') {
            self.ends.push(end);
        } else {
            self.sketches[sketch(entry) / 64] |= 1 << (sketch(entry) % 64);
            self.whole.insert(entry);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.starts.is_empty() && self.ends.is_empty()
    }

    /// The word must be as [`lower`] gives it.
    #[inline]
    pub fn has(&self, word: &str) -> bool {
        let may_be_whole = self.sketches[sketch(word) / 64] >> (sketch(word) % 64) & 1 == 1;
        let is_listed = may_be_whole && self.whole.contains(word)
            || self.starts.iter().any(|start| begins_with(word, start))
            || self.ends.iter().any(|end| word.ends_with(end));
        is_listed && !self.exceptions.as_ref().is_some_and(|it| it.has(word))
    }

    /// Each place where a text has an entry, for a language whose words are not set apart.
    pub fn inside<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut found: Vec<_> =
            self.whole.iter().flat_map(|entry| text.match_indices(entry)).collect();
        found.sort_unstable();
        found.into_iter().map(|(_, entry)| entry).collect()
    }
}

#[test]
fn stars_stand_for_letters_and_marks_for_exceptions() {
    let list = WordList::new("no un* *less !und*");
    assert_eq!(
        ["no", "not", "unread", "under", "useless"].map(|it| list.has(it)),
        [true, false, true, false, true]
    );
}

//! What is compared of a text and its translation: stems, letter trigrams and punctuation.
//!
//! These do not depend on the text options, so a memory and a pair model serve any of them. It
//! finds words by itself, since unlike the checks it keeps numbers, and takes `2,500` as one word.

use std::hint::select_unpredictable;

use unicode_normalization::char::compose;

use super::script::{digit, is_invisible, is_unspaced, letter_count, script_of};

/// A small memory has few of a word's forms, so words count by this many first letters.
const STEM_LETTERS: usize = 5;
/// Punctuation marks are counted in this many groups.
const MARK_GROUPS: usize = 32;
const SCRAMBLER: u64 = 0x9e37_79b9_7f4a_7c15;

/// How a word is written. A stem that is written in several ways counts as the last of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// The first word of the text, or one in a script that has no capitals.
    Caseless,
    Lowercase,
    /// It starts with a capital, and is not the first word.
    Name,
    Number,
}

/// One of a text's distinct stems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stem {
    /// A hash of its letters, or of all the digits of a number.
    pub key: u64,
    pub count: u32,
    pub shape: Shape,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stemmed {
    /// In the order of their keys.
    pub stems: Vec<Stem>,
    /// For each word, the byte at which it starts and its stem's key. In a script with no spaces,
    /// each letter is a word.
    pub words: Vec<(usize, u64)>,
    /// A hash of each three letters in a row, in small letters and with a space between words.
    pub trigrams: Vec<u16>,
    pub marks: [u16; MARK_GROUPS],
    /// Its length, as `letter_count` has it.
    pub length: f32,
    /// The share of its visible characters that are letters.
    pub letter_share: f32,
    pub script: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    /// A letter of a script with no spaces.
    Unspaced,
    Mark,
    Space,
    Invisible,
}

#[inline]
fn class_of(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        '0'..='9' => Class::Digit,
        '\0'..=' ' => Class::Space,
        '!'..='\x7f' => Class::Mark,
        '\u{4e00}'..='\u{9fff}' => Class::Unspaced,
        'Ø'..='ö' | 'ø'..='ɏ' | '\u{400}'..'\u{482}' => Class::Letter,
        _ if is_invisible(c) => Class::Invisible,
        _ if digit(c).is_some() => Class::Digit,
        _ if is_unspaced(c) => Class::Unspaced,
        // Accents, and the viramas of Indic scripts, are no letters to Unicode.
        '\u{300}'..'\u{370}' | '\u{900}'..'\u{964}' | '\u{966}'..'\u{e00}' => Class::Letter,
        _ if c.is_alphabetic() => Class::Letter,
        _ if c.is_whitespace() => Class::Space,
        _ => Class::Mark,
    }
}

/// Languages have their own quotation marks, dashes and stops, which count as the ASCII ones.
fn mark_group(mark: char) -> usize {
    let plain = match mark {
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => '"',
        '‘' | '’' => '\'',
        '–' | '—' => '-',
        '。' | '।' => '.',
        '、' | '،' => ',',
        '\u{ff01}'..='\u{ff5e}' => char::from((mark as u32 - 0xfee0) as u8),
        _ => mark,
    };
    plain as usize % MARK_GROUPS
}

/// Whether the `mark` that starts a `text` stands before a group of three digits, as in `2,500`.
fn parts_thousands(mark: char, text: &str) -> bool {
    let rest = text.get(mark.len_utf8()..).unwrap_or_default();
    matches!(mark, ',' | '.' | ' ' | '\'' | '\u{a0}' | '\u{202f}')
        && rest.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
}

#[inline]
fn longer_key(key: u64, letter: char) -> u64 {
    (key.rotate_left(23) ^ letter as u64).wrapping_mul(SCRAMBLER)
}

/// Moves a `letter` into the `recent` three, and gives their hash.
#[inline]
fn next_trigram(recent: &mut u64, letter: char) -> u16 {
    *recent = (*recent << 21 | letter as u64) & u64::MAX >> 1;
    (recent.wrapping_mul(SCRAMBLER) >> 48) as u16
}

/// Reads a text a word at a time.
#[derive(Default)]
struct Reader {
    read: Stemmed,
    /// The word so far, in small letters, or the values of its digits.
    word: Vec<char>,
    /// The last three letters, with 21 bits for each.
    recent: u64,
    letters: usize,
}

impl Reader {
    #[inline]
    fn add_letter(&mut self, letter: char) {
        if letter.is_ascii() {
            return self.word.push(letter.to_ascii_lowercase());
        }
        let is_accent = ('\u{300}'..'\u{370}').contains(&letter);
        match self.word.last_mut().filter(|_| is_accent) {
            Some(last) => *last = compose(*last, letter).unwrap_or(*last),
            None => self.word.extend(letter.to_lowercase().next()),
        }
    }

    #[inline]
    fn add_trigram(&mut self, letter: char) {
        self.read.trigrams.push(next_trigram(&mut self.recent, letter));
    }

    /// Reads the word of ASCII letters that begins at `start`, and gives its end. It declines one that
    /// may go on in other letters. This is only a quicker way to what `add_letter` and `end_word` do.
    #[inline]
    fn ascii_word(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let (mut key, mut recent, mut end) = (0, self.recent, start);
        let trigrams = &mut self.read.trigrams;
        while let Some(letter @ b'a'..=b'z') = text.get(end).map(|byte| byte | 0x20) {
            let is_in_stem = end - start < STEM_LETTERS;
            key = select_unpredictable(is_in_stem, longer_key(key, letter.into()), key);
            trigrams.push(next_trigram(&mut recent, letter.into()));
            end += 1;
        }
        if text.get(end).is_some_and(|byte| !byte.is_ascii()) {
            trigrams.truncate(trigrams.len() - (end - start));
            return None;
        }
        let capital = if self.read.words.is_empty() { Shape::Caseless } else { Shape::Name };
        let shape = select_unpredictable(text[start] >= b'a', Shape::Lowercase, capital);
        self.read.words.push((start, key));
        self.read.stems.push(Stem { key, count: 1, shape });
        (self.recent, self.letters) = (recent, self.letters + end - start);
        self.add_trigram(' ');
        Some(end)
    }

    fn end_word(&mut self, start: usize, first: char, class: Class) {
        let word = std::mem::take(&mut self.word);
        let counted = if class == Class::Digit { word.len() } else { STEM_LETTERS };
        let key = word.iter().take(counted).copied().fold(0, longer_key);
        let shape = match class {
            Class::Digit => Shape::Number,
            Class::Unspaced => Shape::Caseless,
            _ if first.is_lowercase() => Shape::Lowercase,
            _ if first.is_uppercase() && !self.read.words.is_empty() => Shape::Name,
            _ => Shape::Caseless,
        };
        self.read.words.push((start, key));
        self.read.stems.push(Stem { key, count: 1, shape });
        if class != Class::Digit {
            self.letters += word.len();
            word.iter().for_each(|&letter| self.add_trigram(letter));
        }
        if class == Class::Letter {
            self.add_trigram(' ');
        }
        self.word = word;
        self.word.clear();
    }
}

impl Stemmed {
    pub fn of(text: &str) -> Self {
        Self::read::<true>(text)
    }

    /// Without the `SHORT_CUT`, it is the naive twin.
    fn read<const SHORT_CUT: bool>(text: &str) -> Self {
        let mut reader = Reader { recent: ' ' as u64, ..Reader::default() };
        reader.word.reserve(32);
        reader.read.trigrams.reserve(text.len() + 1);
        reader.read.stems.reserve(text.len() / 4 + 1);
        reader.read.words.reserve(text.len() / 4 + 1);
        // The word that is being read: its start, its first character and its class.
        let (mut open, mut others) = (None::<(usize, char, Class)>, 0);
        let mut next = 0;
        while next <= text.len() {
            if SHORT_CUT
                && open.is_none()
                && text.as_bytes().get(next).is_some_and(u8::is_ascii_alphabetic)
                && let Some(end) = reader.ascii_word(text.as_bytes(), next)
            {
                next = end + usize::from(text.as_bytes().get(end) == Some(&b' '));
                continue;
            }
            // A space after the text ends its last word.
            let (at, c) = (next, text[next..].chars().next().unwrap_or(' '));
            next += c.len_utf8();
            let class = class_of(c);
            let is_in_number = matches!(open, Some((_, _, Class::Digit)));
            if class == Class::Invisible || is_in_number && parts_thousands(c, &text[at..]) {
                continue;
            }
            if let Some((start, first, own)) = open
                && (own != class || class == Class::Unspaced)
            {
                reader.end_word(start, first, own);
                open = None;
            }
            match class {
                Class::Letter => reader.add_letter(c),
                Class::Unspaced => reader.word.push(c),
                Class::Digit => reader.word.extend(digit(c).map(|it| char::from(b'0' + it))),
                Class::Mark => {
                    let count = &mut reader.read.marks[mark_group(c)];
                    *count = count.saturating_add(1);
                }
                Class::Space | Class::Invisible => {}
            }
            others += usize::from(matches!(class, Class::Digit | Class::Mark));
            if open.is_none() && !reader.word.is_empty() {
                open = Some((at, c, class));
            }
        }
        let Reader { mut read, letters, .. } = reader;
        read.stems.sort_unstable_by_key(|stem| stem.key);
        read.stems.dedup_by(|next, kept| {
            let is_same = next.key == kept.key;
            if is_same {
                (kept.count, kept.shape) = (kept.count + 1, kept.shape.max(next.shape));
            }
            is_same
        });
        (read.length, read.script) = (letter_count(text), script_of(text));
        read.letter_share = letters as f32 / (letters + others + 1) as f32;
        read
    }

    /// The log of the `other` text's length over its own. A few letters more keep short texts near 0.
    pub fn length_ratio(&self, other: &Self) -> f32 {
        const PADDING: f32 = 5.0;
        ((other.length + PADDING) / (self.length + PADDING)).ln()
    }

    /// The place of a key among the `stems`.
    #[inline]
    pub fn place(&self, key: u64) -> Option<usize> {
        self.stems.binary_search_by_key(&key, |stem| stem.key).ok()
    }

    /// For each of its `stems`, how many times the `other` text has it.
    pub fn counts_in(&self, other: &Self) -> Vec<u32> {
        let mut theirs = other.stems.iter().peekable();
        let counts = self.stems.iter().map(|own| {
            while theirs.next_if(|it| it.key < own.key).is_some() {}
            theirs.peek().filter(|it| it.key == own.key).map_or(0, |it| it.count)
        });
        counts.collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::align::naive;

    proptest! {
        #![proptest_config(naive::seeded())]

        #[test]
        fn the_short_cut_changes_nothing(text in "([a-zA-Z]{0,8}[\0-\x7f]?[0-9ü\u{301}\u{ad}“中, ]{0,2}){0,12}") {
            prop_assert_eq!(Stemmed::of(&text), Stemmed::read::<false>(&text));
        }
    }

    fn keys(text: &str) -> Vec<u64> {
        Stemmed::of(text).words.into_iter().map(|(_, key)| key).collect()
    }

    #[test]
    fn words_count_by_their_first_letters_and_numbers_by_all_their_digits() {
        assert_eq!(keys("Übersetzung, ٤٢!"), keys("übersah 42"));
        assert_eq!(keys("u\u{308}ber\u{ad}setzen"), keys("übersetzen"));
        assert_eq!(keys("2,500 or 1 000 000, 7"), keys("2500 or 1.000.000 7"));
        assert_ne!(keys("1234567"), keys("1234568"));
        assert_ne!(keys("über"), keys("uber"));
    }

    #[test]
    fn each_letter_of_an_unspaced_script_is_a_word() {
        let read = Stemmed::of("F4 中文中");
        assert_eq!(read.words.iter().map(|it| it.0).collect::<Vec<_>>(), [0, 1, 3, 6, 9]);
        assert_eq!(read.stems.iter().map(|it| it.count).max(), Some(2));
    }

    #[test]
    fn a_languages_own_punctuation_counts_as_the_usual() {
        assert_eq!(Stemmed::of("„Ja“ – so？").marks, Stemmed::of("\"Yes\" - so?").marks);
    }
}

//! What the metrics count in a text: its characters, or its words.
//!
//! These are not the tokenizer's words. Each metric has its own published way to split a text, and
//! its scores can be compared with other people's only if that is followed to the letter.

use std::ops::Range;

use crate::text::ngrams::word_symbol;
use crate::text::script::{is_ideographic, is_letter};

/// Some texts, end to end, with a number for each character or word.
#[derive(Default)]
pub(super) struct Symbols {
    pub values: Vec<u64>,
    ends: Vec<usize>,
}

/// What Python's `str.split` takes for white space, since sacrebleu splits by that.
#[inline]
fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

impl Symbols {
    pub fn texts(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    pub fn add(&mut self, symbols: impl Iterator<Item = u64>) {
        self.values.extend(symbols);
        self.ends.push(self.values.len());
    }

    pub fn add_words<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        self.add(words.map(word_symbol));
    }

    /// Adds a text's characters, without its white space.
    pub fn add_characters(&mut self, text: &str) {
        const ASCII_SPACES: u64 = 0b1_1111 << 0x1c | 0b1_1111 << b'\t';
        let mut end = self.values.len();
        self.values.resize(end + text.len(), 0);
        // A space is written too, and then written over, since a branch would be mispredicted.
        for c in text.chars() {
            self.values[end] = c.into();
            let is_dropped = match c.is_ascii() {
                true => ASCII_SPACES >> u32::from(c).min(63) & 1 == 1,
                false => c.is_whitespace(),
            };
            end += usize::from(!is_dropped);
        }
        self.values.truncate(end);
        self.ends.push(end);
    }

    /// Adds the words of chrF++, which parts one punctuation mark from a word's end, or else its start.
    pub fn add_chrf_words(&mut self, text: &str) {
        let parted = split(text).flat_map(|word| {
            let (first, second) = match word.as_bytes() {
                [_, .., last] if last.is_ascii_punctuation() => word.split_at(word.len() - 1),
                [first, _, ..] if first.is_ascii_punctuation() => word.split_at(1),
                _ => (word, ""),
            };
            [first, second].into_iter().filter(|part| !part.is_empty())
        });
        self.add_words(parted);
    }

    /// Adds the words of BLEU by mteval's version 13a, which is sacrebleu's default.
    pub fn add_13a_words(&mut self, text: &str) {
        const UNDONE: [(&str, &str); 7] = [
            ("<skipped>", ""),
            ("-\n", ""),
            ("\n", " "),
            ("&quot;", "\""),
            ("&amp;", "&"),
            ("&lt;", "<"),
            ("&gt;", ">"),
        ];
        let mut text = format!(" {} ", text.trim_end_matches(is_space));
        if text.contains(['<', '\n', '&']) {
            text = UNDONE.iter().fold(text, |text, (old, new)| text.replace(old, new));
        }
        self.add_words(split(&with_marks_apart(&text)));
    }

    /// Adds the words of BLEU by sacrebleu's `zh`, in which each Chinese character is one.
    pub fn add_zh_words(&mut self, text: &str) {
        let text = spaced(text.trim_matches(is_space), stands_alone_in_chinese);
        self.add_words(split(&with_marks_apart(&text)));
    }
}

/// sacrebleu means the first range for rare characters, but as it is written it covers symbols and
/// general punctuation. Published scores were made with that.
fn stands_alone_in_chinese(c: char) -> bool {
    matches!(c, '\u{2001}'..='\u{2a6d}' | '\u{2e80}'..='\u{2fdf}' | '\u{2ff0}'..='\u{303f}'
        | '\u{3100}'..='\u{312f}' | '\u{31a0}'..='\u{31ef}' | '\u{3200}'..='\u{4db5}'
        | '\u{4e00}'..='\u{9fbb}' | '\u{f900}'..='\u{fa2d}' | '\u{fa30}'..='\u{fa6a}'
        | '\u{fa70}'..='\u{fad9}' | '\u{fe10}'..='\u{fe1f}' | '\u{fe30}'..='\u{fe4f}'
        | '\u{ff00}'..='\u{ffef}')
}

/// Puts a space on each side of the characters that `stand_alone`.
fn spaced(text: &str, stand_alone: impl Fn(char) -> bool) -> String {
    let mut spaced = String::with_capacity(2 * text.len());
    for c in text.chars() {
        if stand_alone(c) { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
    }
    spaced
}

/// Rewrites each two characters in a row that `rule` has something for. No two such pairs overlap.
fn with_pairs(text: &str, rule: impl Fn(char, char) -> Option<[char; 4]>) -> String {
    let (mut changed, mut rest) = (String::with_capacity(2 * text.len()), text.chars().peekable());
    while let Some(first) = rest.next() {
        match rest.peek().and_then(|&second| rule(first, second)) {
            Some(four) => {
                changed.extend(four);
                rest.next();
            }
            None => changed.push(first),
        }
    }
    changed
}

/// Sets ASCII punctuation apart. Apostrophes, hyphens in words, and points in numbers stay.
fn with_marks_apart(text: &str) -> String {
    let (is_point, is_digit) = (|c| matches!(c, '.' | ','), |c: char| c.is_ascii_digit());
    let text = spaced(text, |c| c.is_ascii_punctuation() && !matches!(c, '\'' | '-' | '.' | ','));
    let text = with_pairs(&text, |a, b| (!is_digit(a) && is_point(b)).then_some([a, ' ', b, ' ']));
    let text = with_pairs(&text, |a, b| (is_point(a) && !is_digit(b)).then_some([' ', a, ' ', b]));
    with_pairs(&text, |a, b| (is_digit(a) && b == '-').then_some([a, ' ', b, ' ']))
}

/// Whether some texts are Chinese. They may have many Latin names, but hardly any Japanese kana.
pub(super) fn are_chinese<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    const FEW: usize = 10;
    let (mut characters, mut kana, mut other_letters) = (0, 0, 0);
    for c in texts.flat_map(str::chars).filter(|&c| is_letter(c)) {
        match c {
            '\u{3041}'..='\u{30ff}' => kana += 1,
            _ if is_ideographic(c) => characters += 1,
            _ => other_letters += 1,
        }
    }
    FEW * characters > other_letters && FEW * kana < characters
}

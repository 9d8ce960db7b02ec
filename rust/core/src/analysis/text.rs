//! One text, read once however many checks and members of its pool look at it.

use std::borrow::Cow;
use std::cell::OnceCell;

use compact_str::CompactString;

use super::amount::Amount;
use super::message::{self, Message, Syntax, listed_forms};
use super::numerals::{Numerals, in_digits};
use super::words::words_of;
use crate::language::{Data, Language, WordList, lower};
use crate::text::range_in;
use crate::text::script::letter_count;

pub struct Text<'a> {
    pub text: &'a str,
    /// The language that the text should be in.
    pub language: Option<Language>,
    /// The text as one parsed message, or as several if it lists plural forms between bars.
    /// Each comes with whether it is the form for a single count.
    pub forms: Vec<(Message<'a>, bool)>,
    /// The words of the last form's prose, which is its text without variables and tags.
    pub words: Vec<&'a str>,
    /// The mark of a keyboard shortcut, which may lie inside a word.
    accelerator: Option<char>,
    /// The length of that prose, in letters.
    pub letters: f32,
    lowercase_words: OnceCell<Vec<CompactString>>,
    numerals: OnceCell<Numerals<'a>>,
    negators: OnceCell<Vec<&'a str>>,
    pub(super) spelt_out: OnceCell<Vec<Amount>>,
}

impl<'a> Text<'a> {
    pub fn of(text: &'a str, syntax: Syntax, language: Option<Language>) -> Self {
        let forms = listed_forms(text).into_iter();
        let forms: Vec<_> =
            forms.map(|(form, is_one)| (message::parse(form, syntax), is_one)).collect();
        let prose = &forms[forms.len() - 1].0.prose;
        let (mut words, letters) = (words_of(prose), prose.iter().map(|it| letter_count(it)).sum());
        let accelerator = syntax.accelerator;
        if let Some(mark) = accelerator {
            words.dedup_by(|next, kept| {
                let (before, after) = (range_in(text, kept), range_in(text, next));
                let is_one_word =
                    after.start == before.end + 1 && text[before.end..].starts_with(mark);
                *kept = if is_one_word { &text[before.start..after.end] } else { kept };
                is_one_word
            });
        }
        let (lowercase_words, numerals, negators, spelt_out) = Default::default();
        Self {
            text,
            language,
            forms,
            words,
            accelerator,
            letters,
            lowercase_words,
            numerals,
            negators,
            spelt_out,
        }
    }

    /// Some of its text, without the mark of a keyboard shortcut.
    pub fn unmarked<'b>(&self, part: &'b str) -> Cow<'b, str> {
        match self.accelerator {
            Some(mark) if part.contains(mark) => part.replace(mark, "").into(),
            _ => part.into(),
        }
    }

    pub fn data(&self) -> &'static Data {
        Language::data(self.language)
    }

    /// The last form, which is the whole of most texts.
    pub fn message(&self) -> &Message<'a> {
        &self.forms[self.forms.len() - 1].0
    }

    pub fn lowercase_words(&self) -> &[CompactString] {
        self.lowercase_words
            .get_or_init(|| self.words.iter().map(|word| lower(&self.unmarked(word))).collect())
    }

    pub fn numerals(&self) -> &Numerals<'a> {
        self.numerals.get_or_init(|| Numerals::of(in_digits(&self.message().prose, self.language)))
    }

    /// Its words that are in one of its language's lists.
    pub fn listed(&self, list: &WordList) -> Vec<&'a str> {
        if list.is_empty() {
            return Vec::new();
        }
        if self.language.is_some_and(Language::joins_words) {
            return self.message().prose.iter().flat_map(|part| list.inside(part)).collect();
        }
        let words = self.words.iter().zip(self.lowercase_words());
        words.filter(|(_, lowercase)| list.has(lowercase)).map(|(word, _)| *word).collect()
    }

    /// The words that surely negate.
    pub fn negators(&self) -> &[&'a str] {
        self.negators.get_or_init(|| {
            let mut found = self.listed(&self.data().negators);
            found.retain(|word| {
                let start = range_in(self.text, word).start;
                // A lone `t` negates only as in `don't`.
                let is_letter =
                    word.eq_ignore_ascii_case("t") && !self.text[..start].ends_with(['\'', '’']);
                let is_option = self.text[..start].ends_with("--");
                // A menu marks its shortcut within a word, as in `zapyta_nie`.
                let is_word_end = self.text[..start]
                    .strip_suffix(['_', '&'])
                    .is_some_and(|before| before.ends_with(char::is_alphabetic));
                !is_letter
                    && !is_word_end
                    && !is_option
                    && !self.data().set_phrases.iter().any(|phrase| self.has_around(start, phrase))
            });
            found
        })
    }

    /// Whether it has this phrase in small letters, in a place that covers this byte.
    fn has_around(&self, byte: usize, phrase: &str) -> bool {
        let starts = phrase.char_indices().filter_map(|(at, _)| byte.checked_sub(at));
        let is_apart = self.language.is_some_and(|language| !language.joins_words());
        starts.into_iter().any(|start| {
            let Some(stretch) = self.text.get(start..start + phrase.len()) else { return false };
            let is_in_word = self.text[..start].ends_with(char::is_alphabetic)
                || phrase.ends_with(char::is_alphabetic)
                    && self.text[start + phrase.len()..].starts_with(char::is_alphabetic);
            !(is_apart && is_in_word)
                && stretch.chars().flat_map(char::to_lowercase).eq(phrase.chars())
        })
    }
}

//! A segment's source and languages, against which each of its outputs is read.

use super::message::Syntax;
use super::text::{Text, words_of};
use crate::language::{Language, Poll, guess};
use crate::lists::{Batch, Declared, Sentence};
use crate::text::script::is_unspaced;

pub struct Context<'a> {
    pub source: Option<Text<'a>>,
    pub declared: Declared,
    /// For a plural form of gettext's, whichever of `msgid` and `msgid_plural` is not its source.
    pub other_source: Option<&'a str>,
    /// Whether the user or the file has said that the translation is in its source's language.
    pub is_one_language: bool,
    /// The target language, where it is known from more than the text that is judged.
    pub sure_language: Option<Language>,
    /// A translation's usual length over its source's, if the corpus has shown that.
    pub length_ratio: Option<f32>,
    language: Option<Language>,
    pub syntax: Syntax,
}

impl<'a> Context<'a> {
    /// Takes each language from the options, the file, the corpus's opening, or these very texts.
    pub fn of(batch: &'a Batch, sentence: &'a Sentence) -> Self {
        let (given, declared) = (batch.settings.reading, sentence.declared);
        let usual = batch.usual.get().copied().unwrap_or_default();
        let said = (
            given.source_language.or(declared.source_language),
            given.target_language.or(declared.target_language),
        );
        let source =
            sentence.source.map(|it| batch.text(it)).filter(|text| !text.trim().is_empty());
        let outputs =
            sentence.given.iter().chain(batch.list(sentence)).map(|it| batch.text(it.passage));
        let syntax = Syntax::of(source.or(outputs.clone().nth(1)).unwrap_or_default(), &declared);
        let source_language =
            said.0.or(usual.source_language).or_else(|| guess(&words_of(&[source?])));
        let mut sure_language = said.1.or(usual.target_language);
        let language = sure_language.or_else(|| {
            let mut poll = Poll::default();
            let mut texts: Vec<_> = outputs.filter(|&text| Some(text) != source).take(8).collect();
            texts.sort_unstable();
            texts.dedup();
            texts.iter().for_each(|text| poll.add(&words_of(&[text])));
            sure_language =
                poll.winner().filter(|it| texts.len() > 1 && Some(*it) != source_language);
            sure_language.or_else(|| guess(&words_of(&texts)))
        });
        // A catalog seldom names the language of its sources. gettext's are English, unless they
        // show another.
        let is_catalog = declared.is_gettext || declared.target_language.is_some();
        let shown = usual.source_language.or(Language::english().filter(|_| declared.is_gettext));
        let sure_source = said.0.or(shown.filter(|_| is_catalog));
        let sure_target = said.1.or(usual.target_language.filter(|_| declared.is_gettext));
        Self {
            source: source.map(|text| Text::of(text, syntax, source_language)),
            other_source: sentence.other_source.map(|it| batch.get(it)),
            is_one_language: sure_source
                .zip(sure_target)
                .is_some_and(|(one, other)| one.code() == other.code()),
            length_ratio: usual.length_ratio,
            declared,
            sure_language,
            language,
            syntax,
        }
    }

    /// Reads an output.
    pub fn read(&self, text: &'a str) -> Text<'a> {
        Text::of(text, self.syntax, self.language)
    }

    /// How long a translation of the source would be.
    pub fn expected_letters(&self) -> Option<f32> {
        self.source.as_ref().map(|source| source.letters * self.length_ratio.unwrap_or(1.0))
    }
}

/// An output beside its source: all that a check has without a pool.
#[derive(Clone, Copy)]
pub struct Pair<'a, 'b> {
    pub own: &'b Text<'a>,
    pub context: &'b Context<'a>,
}

impl<'a, 'b> Pair<'a, 'b> {
    pub fn source(&self) -> Option<&'b Text<'a>> {
        self.context.source.as_ref()
    }

    pub fn source_text(&self) -> &'a str {
        self.source().map_or("", |source| source.text)
    }

    /// Those of these words that are not names or terms copied from the source.
    pub fn new_words<'c>(&self, words: &[&'c str]) -> Vec<&'c str> {
        let source = self.source().map_or(&[][..], |source| &source.words);
        // Two languages may share a short word, or a character, by chance.
        let is_name = |word: &&str| {
            word.starts_with(char::is_uppercase) || word.len() > 3 && !word.starts_with(is_unspaced)
        };
        let shared: foldhash::HashSet<&str> = source.iter().copied().filter(is_name).collect();
        words.iter().filter(|word| !shared.contains(**word)).copied().collect()
    }
}

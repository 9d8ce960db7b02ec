//! A segment's source and languages, against which each of its outputs is read.

use super::languages::{Target, language_of};
use super::message::Syntax;
use super::text::Text;
use crate::language::Language;
use crate::lists::{Batch, Metadata, Sentence};
use crate::text::script::is_unspaced;

/// The outputs that are asked for the language of a pool.
const MOST_OUTPUTS: usize = 8;

pub struct Context<'a> {
    pub source: Option<Text<'a>>,
    pub metadata: Metadata,
    /// For a plural form of gettext's, whichever of `msgid` and `msgid_plural` is not its source.
    pub other_source: Option<&'a str>,
    /// Whether the user or the file has said that the translation is in its source's language.
    pub is_one_language: bool,
    /// The target language, where it is known from more than the text that is judged.
    pub sure_language: Option<Language>,
    /// The one that most of the corpus is translated into. This segment need not be.
    pub usual_language: Option<Language>,
    /// The source's language, where the user or the file has said it.
    pub told_source_language: Option<Language>,
    /// A translation's usual length over its source's, if the corpus has shown that.
    pub length_ratio: Option<f32>,
    language: Option<Language>,
    pub syntax: Syntax,
}

impl<'a> Context<'a> {
    /// Takes each language from the options, the file, or these very texts.
    pub fn of(batch: &'a Batch, sentence: &'a Sentence) -> Self {
        let (given, metadata) = (batch.settings.reading, sentence.metadata);
        let profile = batch.profile.get().copied().unwrap_or_default();
        let said = (
            given.source_language.or(metadata.source_language),
            given.target_language.or(metadata.target_language),
        );
        let source_text =
            sentence.source.map(|it| batch.text(it)).filter(|text| !text.trim().is_empty());
        let outputs =
            sentence.given.iter().chain(batch.list(sentence)).map(|it| batch.text(it.passage));
        let syntax =
            Syntax::of(source_text.or(outputs.clone().nth(1)).unwrap_or_default(), &metadata);
        let mut source = source_text.map(|text| Text::of(text, syntax, said.0));
        if let Some(text) = source.as_mut().filter(|_| said.0.is_none()) {
            text.language = language_of(&text.words, profile.source_language);
        }
        let source_language = source.as_ref().and_then(|it| it.language);
        // A catalog is in one language, so there its opening does settle it.
        let told = said.1.or(profile.target_language.filter(|_| metadata.is_gettext));
        let target = match told {
            Some(_) => Target { language: told, is_sure: true },
            None => {
                let mut distinct = Vec::new();
                for text in outputs.filter(|&text| Some(text) != source_text).take(MOST_OUTPUTS) {
                    distinct.extend(Some(text).filter(|it| !distinct.contains(it)));
                }
                Target::of(&distinct, source_language, profile.target_language)
            }
        };
        let is_usual = |own: Option<Language>, usual: Option<Language>| {
            own.zip(usual).is_none_or(|(own, usual)| own.code() == usual.code())
        };
        let has_usual_languages = is_usual(source_language, profile.source_language)
            && is_usual(target.language, profile.target_language);
        // A catalog seldom names the language of its sources. gettext's are English, unless they
        // show another.
        let is_catalog = metadata.is_gettext || metadata.target_language.is_some();
        let shown = profile.source_language.or(Language::english().filter(|_| metadata.is_gettext));
        let sure_source = said.0.or(shown.filter(|_| is_catalog));
        Self {
            source,
            other_source: sentence.extras().other_source.map(|it| batch.get(it)),
            is_one_language: sure_source
                .zip(told)
                .is_some_and(|(one, other)| one.code() == other.code()),
            length_ratio: profile.length_ratio.filter(|_| has_usual_languages),
            metadata,
            told_source_language: said.0,
            sure_language: target.language.filter(|_| target.is_sure),
            usual_language: profile.target_language,
            language: target.language,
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

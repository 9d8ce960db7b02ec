//! What the checks read from a text. It is read once, however many members of its pool are judged.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::languages::{Language, Votes, kinds_of};
use super::numerals::{Numeral, in_digits};
use super::prose::words_of;
use super::word_lists::Lists;

/// A text's negators, and its number of words that may negate in another way.
pub(super) type Negations<'a> = Rc<(Vec<&'a str>, usize)>;

pub(super) struct Text<'a> {
    pub text: &'a str,
    /// Without its placeholders.
    pub words: Vec<&'a str>,
    kinds: OnceCell<Vec<Lists>>,
    numerals: OnceCell<Vec<Numeral<'a>>>,
    negations: RefCell<Vec<(Option<Language>, Negations<'a>)>>,
}

impl<'a> Text<'a> {
    pub fn numerals(&self) -> &[Numeral<'a>] {
        self.numerals.get_or_init(|| in_digits(self.text))
    }

    fn kinds(&self) -> &[Lists] {
        self.kinds.get_or_init(|| self.words.iter().map(|it| kinds_of(it)).collect())
    }

    /// What each word says of its language.
    pub fn votes(&self) -> impl Iterator<Item = Votes> {
        self.kinds().iter().map(|&it| Votes(it))
    }

    /// With no language, those of the one that finds the most.
    pub fn negations(&self, language: Option<Language>) -> Negations<'a> {
        let mut known = self.negations.borrow_mut();
        if let Some((_, found)) = known.iter().find(|it| it.0 == language) {
            return found.clone();
        }
        let find = |it: Language| it.negators(self.text, &self.words, self.kinds());
        let found = Rc::new(match language {
            Some(it) => (find(it), it.hints(self.kinds())),
            None => (Language::all().map(find).max_by_key(Vec::len).unwrap_or_default(), 0),
        });
        known.push((language, found.clone()));
        found
    }
}

/// The texts of the latest pool.
#[derive(Default)]
pub struct Readings<'a> {
    list: usize,
    texts: Vec<Rc<Text<'a>>>,
}

impl<'a> Readings<'a> {
    pub(super) fn of(&mut self, list: usize, text: &'a str) -> Rc<Text<'a>> {
        if std::mem::replace(&mut self.list, list) != list {
            self.texts.clear();
        }
        if let Some(known) = self.texts.iter().find(|it| std::ptr::eq(it.text, text)) {
            return known.clone();
        }
        let (kinds, numerals, negations) = Default::default();
        self.texts.push(Rc::new(Text { text, words: words_of(text), kinds, numerals, negations }));
        self.texts[self.texts.len() - 1].clone()
    }
}

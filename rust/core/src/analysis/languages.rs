//! Which languages a segment is in, and how sure that is.
//!
//! A corpus may go on in other languages than it opens with. So what is usual in it is only a hint,
//! which helps to read a text that does not contradict it. It never makes a language wrong.

use super::words::words_of;
use crate::language::{Language, LanguageVote, guess, may_be_in, quick_guess};

/// This many of a pool's distinct outputs are asked whether it is in the usual language.
const ASKED: usize = 4;

/// The language of some words, in a corpus whose `usual` one may be known.
pub(super) fn language_of(words: &[&str], usual: Option<Language>) -> Option<Language> {
    match usual {
        Some(usual) if may_be_in(words, usual) => Some(usual),
        Some(_) => quick_guess(words),
        None => guess(words),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub language: Option<Language>,
    /// Whether an output in another language is wrong.
    pub is_sure: bool,
}

impl Target {
    /// Finds the language of a segment's distinct `outputs`, where nobody has said what it should be.
    pub fn of(outputs: &[&str], source: Option<Language>, usual: Option<Language>) -> Self {
        if outputs.len() < 2 {
            return Self { language: language_of(&words_of(outputs), usual), is_sure: false };
        }
        let asked = &outputs[..outputs.len().min(ASKED)];
        let is_usual = |usual: &Language| {
            let mut agreeing = asked.iter().filter(|text| may_be_in(&words_of(&[text]), *usual));
            agreeing.nth(asked.len().div_ceil(2) - 1).is_some()
        };
        let agreed = usual.filter(is_usual).or_else(|| {
            let (mut poll, mut sorted) = (LanguageVote::default(), outputs.to_vec());
            sorted.sort_unstable();
            sorted.iter().for_each(|text| poll.add(&words_of(&[text])));
            poll.winner().filter(|it| !source.is_some_and(|own| own.is_same(*it)))
        });
        Self { language: agreed.or_else(|| guess(&words_of(outputs))), is_sure: agreed.is_some() }
    }
}

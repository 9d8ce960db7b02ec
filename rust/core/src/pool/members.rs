//! A sentence's pool. The work on it is done once, however many of its members are judged.

use std::borrow::Cow;

use super::grams::{Grams, Members, Spelt};
use super::standing::{Standing, Weighed};
use crate::lists::{Batch, Hypothesis, Sentence};
use crate::text::script::script_of;

/// Of a longer list, the top stands for the rest.
const MOST: usize = Members::BITS as usize;

pub struct Pool<'a> {
    /// The judged one is among them. Each has its index in the list, unless it is given apart.
    pub members: Vec<(Option<usize>, &'a Hypothesis)>,
    pub standing: Cow<'a, Standing>,
}

impl<'a> Pool<'a> {
    pub fn of(batch: &'a Batch, sentence: &'a Sentence) -> Self {
        let listed = sentence.hypotheses.iter().enumerate().map(|(at, it)| (Some(at), it));
        let own = sentence.member.unwrap_or(0);
        let is_apart = sentence.given.is_some() || own >= MOST;
        let (members, own): (Vec<_>, _) = match sentence.translation() {
            Some(judged) if is_apart => {
                // A decoder's list may hold the translation too, which is no second opinion.
                let is_twin =
                    |it: &Hypothesis| batch.get(it.passage.text) == batch.get(judged.passage.text);
                let twin = sentence.member.or(sentence
                    .hypotheses
                    .iter()
                    .position(is_twin)
                    .filter(|_| sentence.is_scored));
                (
                    [(None, judged)]
                        .into_iter()
                        .chain(listed.filter(|it| it.0 != twin))
                        .take(MOST)
                        .collect(),
                    0,
                )
            }
            _ => (listed.take(MOST).collect(), own),
        };
        let standings = |wanted: std::ops::Range<usize>| -> Vec<_> {
            let keys = members.iter().map(|it| batch.get(it.1.passage.keys));
            let weighed = Weighed::of(
                Grams::of(keys.clone().map(Spelt::of).collect()),
                keys.map(script_of).collect(),
            );
            wanted.map(|member| weighed.standing(member)).collect()
        };
        let standing = match sentence.member {
            _ if members.is_empty() => Cow::Owned(Standing::default()),
            Some(_) if is_apart => Cow::Owned(standings(0..1).remove(0)),
            member => {
                let wanted = 0..if member.is_some() { members.len() } else { 1 };
                let memo = sentence
                    .memo
                    .get_or_init(Default::default)
                    .get_or_init(|| Box::new(standings(wanted)));
                Cow::Borrowed(
                    &memo.downcast_ref::<Vec<Standing>>().expect("only pools are kept")[own],
                )
            }
        };
        Self { members, standing }
    }

    /// The other members that have any text.
    pub fn others(&self) -> impl Iterator<Item = &'a Hypothesis> + Clone {
        self.members.iter().zip(&self.standing.shares).filter(|it| *it.1 > 0.0).map(|it| it.0.1)
    }

    pub fn is_alone(&self) -> bool {
        self.standing.shares.is_empty()
    }
}

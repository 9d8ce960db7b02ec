//! The pool of each of a batch's sentences. Each list is analysed once, for all its members.

use std::cell::OnceCell;
use std::rc::Rc;

use super::agreement::{Agreement, Analysis};
use super::grams::{Grams, Members, Spelt};
use crate::lists::{Batch, Hypothesis, Sentence};
use crate::text::script::script_of;

/// Of a longer list, the top stands for the rest.
const MOST: usize = Members::BITS as usize;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub output: &'a Hypothesis,
    /// Its place in the list, unless it is given apart.
    pub rank: Option<usize>,
}

/// The outputs of one source, as seen from the one that is judged.
pub struct Pool<'a> {
    /// The judged one is among them.
    pub members: Rc<[Member<'a>]>,
    pub agreement: Agreement,
}

impl<'a> Pool<'a> {
    /// The witnesses for the judged output, each with its share of their weight.
    pub fn others(&self) -> impl Iterator<Item = (Member<'a>, f32)> + Clone {
        let weighed = self.members.iter().copied().zip(self.agreement.shares.iter().copied());
        weighed.filter(|(_, share)| *share > 0.0)
    }

    pub fn is_alone(&self) -> bool {
        self.agreement.shares.is_empty()
    }
}

/// The pools of a batch. They are worked out when one is first wanted.
pub struct Pools<'a> {
    pub batch: &'a Batch,
    all: OnceCell<Vec<Pool<'a>>>,
}

impl<'a> Pools<'a> {
    pub fn of(batch: &'a Batch) -> Self {
        Self { batch, all: OnceCell::new() }
    }

    /// The pool of the batch's sentence at this place.
    pub fn get(&self, place: usize) -> &Pool<'a> {
        &self.all.get_or_init(|| self.analyse_all())[place]
    }

    fn analyse_all(&self) -> Vec<Pool<'a>> {
        let mut pools = Vec::with_capacity(self.batch.sentences.len());
        for sentences in self.batch.sentences.chunk_by(|_, next| next.member > Some(0)) {
            let mut shared = None;
            for sentence in sentences {
                let own = sentence.member.unwrap_or(0);
                pools.push(if sentence.given.is_some() || own >= MOST {
                    let (members, analysis) = self.analyse(self.with_outsider(sentence));
                    Pool { members, agreement: analysis.agreement(0) }
                } else {
                    let (members, analysis) =
                        shared.get_or_insert_with(|| self.analyse(self.listed(sentence)));
                    Pool { members: members.clone(), agreement: analysis.agreement(own) }
                });
            }
        }
        pools
    }

    fn listed(&self, sentence: &'a Sentence) -> impl Iterator<Item = Member<'a>> + use<'a> {
        let list = self.batch.list(sentence).iter().enumerate();
        list.map(|(rank, output)| Member { output, rank: Some(rank) })
    }

    /// The members, where the judged one is not in the top of the list.
    fn with_outsider(&self, sentence: &'a Sentence) -> impl Iterator<Item = Member<'a>> + use<'a> {
        let (batch, judged) = (self.batch, self.batch.translation(sentence));
        // A decoder's list may hold the translation too, which is no second opinion.
        let text = batch.get(batch.judged(sentence).text);
        let twin = batch.list(sentence).iter().position(|it| batch.get(it.passage.text) == text);
        let twin = sentence.member.or(twin.filter(|_| sentence.is_scored));
        let others = self.listed(sentence).filter(move |member| member.rank != twin);
        judged.map(|output| Member { output, rank: None }).into_iter().chain(others)
    }

    fn analyse(&self, members: impl Iterator<Item = Member<'a>>) -> (Rc<[Member<'a>]>, Analysis) {
        let members: Rc<[_]> = members.take(MOST).collect();
        let keys = members.iter().map(|member| self.batch.get(member.output.passage.keys));
        let grams = Grams::of(keys.clone().map(Spelt::of).collect());
        let analysis = Analysis::of(grams, keys.map(script_of).collect());
        (members, analysis)
    }
}

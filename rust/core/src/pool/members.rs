//! The pool of each of a batch's sentences. Each list is analysed once, for all its members.
//!
//! The other outputs vote for or against an output. A copy of it has no vote, and nor has a broken output,
//! so adding either to a pool changes nothing for the rest.

use std::cell::OnceCell;
use std::rc::Rc;

use super::agreement::{Agreement, Analysis, Stretch};
use super::grams::{Grams, Members, Normalized};
use crate::analysis::{Context, Pair, Text};
use crate::lists::{Batch, Hypothesis, Sentence};
use crate::text::script::{letter_count, script_of};

/// Of a longer list, the top stands for the rest. One place is kept for an output from outside it.
const MOST: usize = Members::BITS as usize - 1;
/// The outputs that vote are sought among this many of the first hypotheses.
pub const DEPTH: usize = 2 * MOST;

#[derive(Clone)]
pub struct Member<'a> {
    pub output: &'a Hypothesis,
    /// Its place in the list, unless it is given apart.
    pub rank: Option<usize>,
    pub text: Rc<Text<'a>>,
    pub is_broken: bool,
}

/// The outputs of one source, as seen from the one that is judged.
pub struct Pool<'a> {
    pub context: Rc<Context<'a>>,
    pub own: Member<'a>,
    /// The outputs that vote, and among them the judged output's text.
    pub members: Rc<[Member<'a>]>,
    /// The top of the list, with its copies and its broken outputs.
    pub listed: Rc<[Member<'a>]>,
    pub agreement: Agreement,
}

impl<'a> Pool<'a> {
    /// The outputs that vote on the judged one, each with its share of their weight.
    pub fn others(&self) -> impl Iterator<Item = (&Member<'a>, f32)> + Clone {
        let weighed = self.members.iter().zip(self.agreement.shares.iter().copied());
        weighed.filter(|(_, share)| *share > 0.0)
    }

    pub fn is_alone(&self) -> bool {
        self.agreement.shares.is_empty()
    }

    /// The judged output's length in letters, if this `draft` were its text.
    pub fn length_with(&self, draft: &str) -> f32 {
        self.agreement.length + letter_count(draft) - letter_count(self.own.text.text)
    }

    pub fn pair(&self) -> Pair<'a, '_> {
        Pair { own: &self.own.text, context: &self.context }
    }
}

/// The pools of a batch. They are worked out when one is first wanted.
pub struct Pools<'a> {
    pub batch: &'a Batch,
    is_broken: fn(Pair) -> bool,
    all: OnceCell<Vec<Pool<'a>>>,
}

impl<'a> Pools<'a> {
    /// The checks know what `is_broken`: see their `pools_of`.
    pub(crate) fn new(batch: &'a Batch, is_broken: fn(Pair) -> bool) -> Self {
        Self { batch, is_broken, all: OnceCell::new() }
    }

    /// The sentences that share each list.
    fn lists(&self) -> impl Iterator<Item = &'a [Sentence]> {
        self.batch.sentences.chunk_by(|_, next| next.member > Some(0))
    }

    /// The pool of each of the batch's sentences.
    pub fn all(&self) -> &[Pool<'a>] {
        self.all.get_or_init(|| self.lists().flat_map(|list| self.of_list(list)).collect())
    }

    /// The pool of the batch's sentence at this place.
    pub fn get(&self, place: usize) -> &Pool<'a> {
        &self.all()[place]
    }

    /// Applies `work` to each place and its pool. Pools that nobody has wanted before are not kept,
    /// so each is made in the memory of the last, which is still in the cache.
    pub fn map<T>(&self, mut work: impl FnMut(usize, &Pool<'a>) -> T) -> Vec<T> {
        if let Some(all) = self.all.get() {
            return all.iter().enumerate().map(|(place, pool)| work(place, pool)).collect();
        }
        let pools = self.lists().flat_map(|list| self.of_list(list));
        pools.enumerate().map(|(place, pool)| work(place, &pool)).collect()
    }

    /// As `get`, for a caller that wants only this one of its list's pools. Nothing is kept.
    pub fn one(&self, place: usize) -> Pool<'a> {
        self.of_list(&self.batch.sentences[place..=place]).remove(0)
    }

    /// That pool, with another text for the one that is judged.
    ///
    /// It is not analysed again, which would be slow, so nothing is known of the new text's words.
    pub fn redrafted(&self, place: usize, draft: &'a str) -> Pool<'a> {
        let Pool { context, own, members, listed, agreement } = self.get(place);
        let agreement = Agreement {
            shares: agreement.shares.clone(),
            likeness: agreement.likeness.clone(),
            length: self.get(place).length_with(draft),
            words: Vec::new(),
            missing: Stretch::default(),
            ..*agreement
        };
        let own = self.member(context, own.output, draft, own.rank);
        Pool {
            context: context.clone(),
            own,
            members: members.clone(),
            listed: listed.clone(),
            agreement,
        }
    }

    fn keys(&self, member: &Member) -> &'a str {
        self.batch.keys(member.output.passage)
    }

    fn member(
        &self,
        context: &Context<'a>,
        output: &'a Hypothesis,
        text: &'a str,
        rank: Option<usize>,
    ) -> Member<'a> {
        let text = Rc::new(context.read(text));
        let is_broken =
            text.text.trim().is_empty() || (self.is_broken)(Pair { own: &text, context });
        Member { output, rank, text, is_broken }
    }

    /// The pools of the sentences that share one list.
    fn of_list(&self, sentences: &'a [Sentence]) -> Vec<Pool<'a>> {
        let context = Rc::new(Context::of(self.batch, &sentences[0]));
        let read = |output: &'a Hypothesis, rank| {
            self.member(&context, output, self.batch.text(output.passage), rank)
        };
        let (mut listed, mut voters) = (Vec::new(), Vec::new());
        for (rank, output) in self.batch.list(&sentences[0]).iter().enumerate().take(DEPTH) {
            let member = read(output, Some(rank));
            let is_new = voters.iter().all(|known| self.keys(known) != self.keys(&member));
            if is_new && !member.is_broken && voters.len() < MOST {
                voters.push(member.clone());
            }
            listed.push(member);
        }
        let (voters, shared): (Rc<[_]>, _) = (voters.into(), OnceCell::new());
        let listed: Rc<[_]> = listed.into();
        let pools = sentences.iter().map(|sentence| {
            let rank = Some(sentence.member.unwrap_or(0)).filter(|_| sentence.given.is_none());
            let own = rank.and_then(|rank| listed.get(rank).cloned()).unwrap_or_else(|| {
                read(self.batch.translation(sentence).unwrap_or(&Hypothesis::NONE), rank)
            });
            let place = voters.iter().position(|known| self.keys(known) == self.keys(&own));
            let (members, agreement) = match place {
                _ if voters.len() == usize::from(place.is_some()) => {
                    let length = letter_count(self.keys(&own));
                    (
                        voters.clone(),
                        Agreement { length, median_length: length, ..Agreement::default() },
                    )
                }
                Some(place) => {
                    (voters.clone(), shared.get_or_init(|| self.analyse(&voters)).agreement(place))
                }
                None => {
                    let members: Rc<[_]> = [&own].into_iter().chain(&*voters).cloned().collect();
                    (members.clone(), self.analyse(&members).agreement(0))
                }
            };
            Pool { context: context.clone(), own, members, listed: listed.clone(), agreement }
        });
        pools.collect()
    }

    fn analyse(&self, members: &[Member]) -> Analysis {
        let keys = members.iter().map(|member| self.keys(member));
        Analysis::of(
            Grams::of(keys.clone().map(Normalized::of).collect()),
            keys.map(script_of).collect(),
        )
    }
}

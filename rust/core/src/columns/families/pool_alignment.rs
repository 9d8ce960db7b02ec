//! The paper's alignment, in a pool: who keeps a word in its place, and what the rest have there.

use crate::align::rivals::Tally;
use crate::columns::column::{Set, Table};
use crate::columns::judged::{Judged, Work};
use crate::columns::spelling::Spelling;
use crate::pool;

/// The mean of the public sets. It stands in where an input is too short to show its own.
const TYPICAL_DISTANCE: f32 = 0.25;

#[derive(Clone, Copy, Default)]
struct Votes {
    dropped: f64,
    rival: f64,
    rival_likeness: f64,
    /// The length of the run of words around it that most of the other outputs drop.
    stretch: f64,
}

struct AllVotes(Vec<Votes>);

impl Work for AllVotes {
    fn of(judged: &Judged) -> Self {
        let voters = judged.pool().others();
        let voters = voters.filter_map(|(member, share)| Some((member.rank?, share.into())));
        let voters: Vec<_> = voters.collect();
        if voters.is_empty() {
            return Self(vec![Votes::default(); judged.words.len()]);
        }
        let tally = Tally::of(judged.batch, judged.alignments, judged.place, &voters);
        let each = judged.words.iter().enumerate().map(|(at, word)| {
            let rivals = tally.rivals(at).iter().filter(|rival| rival.position.is_some());
            let strongest = rivals.max_by(|one, other| one.posterior.total_cmp(&other.posterior));
            let theirs = strongest.map(|rival| rival.word(judged.batch, judged.place));
            Votes {
                dropped: (1.0 - tally.own[at]).max(0.0),
                rival: strongest.map_or(0.0, |it| it.posterior),
                rival_likeness: theirs
                    .map_or(0.0, |it| Spelling::of(word).likeness(Spelling::of(it))),
                stretch: 0.0,
            }
        });
        let mut votes: Vec<_> = each.collect();
        for run in votes.chunk_by_mut(|left, right| left.dropped > 0.5 && right.dropped > 0.5) {
            let stretch = if run[0].dropped > 0.5 { (run.len() as f64).ln_1p() } else { 0.0 };
            run.iter_mut().for_each(|votes| votes.stretch = stretch);
        }
        Self(votes)
    }
}

fn of(value: fn(&Votes) -> f64) -> impl Fn(&Judged) -> Vec<f64> {
    move |judged| judged.work::<AllVotes>().0.iter().map(value).collect()
}

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Review, &[]);
    table.add(
        "UsualDistance",
        "How much more the outputs differ in the input's opening than is typical",
        |judged| {
            let usual = judged
                .batch
                .profile
                .get()
                .and_then(|it| it.distance)
                .filter(|_| !judged.pool().is_alone());
            judged.constant(usual.map_or(0.0, |distance| distance - TYPICAL_DISTANCE).into())
        },
    );
    table.linked = pool::DEPTH;
    table.add(
        "Dropped",
        "The others' share that lacks it in its aligned place",
        of(|it| it.dropped),
    );
    table.add(
        "RivalVote",
        "The others' share that has its strongest rival there",
        of(|it| it.rival),
    );
    table.add("RivalLikeness", "How alike that rival is spelt", of(|it| it.rival_likeness));
    table.add(
        "ChangedStretch",
        "The log of the run of words around it that most others change",
        of(|it| it.stretch),
    );
}

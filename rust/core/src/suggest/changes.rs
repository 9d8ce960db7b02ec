//! Finds the stretches that most other outputs change in the same way.

use std::ops::Range;

use crate::align::Link;
use crate::lists::Batch;
use crate::pool::{Member, Pool};

/// What one other output has between two words that it shares with the translation.
#[derive(Clone, Debug)]
pub(super) struct Change {
    /// Its place among the others.
    pub other: usize,
    /// Positions of words. Either may be empty.
    pub ours: Range<usize>,
    pub theirs: Range<usize>,
    /// It is all that its output changes in the clause, so that output shows it to be good grammar.
    is_whole: bool,
    /// It is several changes, with the words between them.
    is_joined: bool,
}

/// A longer stretch is another sentence, and no correction of this one.
const MOST_JOINED_WORDS: usize = 8;
/// Each is tried against the checks, which read the whole text again.
const MOST_SUGGESTIONS: usize = 20;
const SKETCHES: usize = 512;
const CLAUSE_MARKS: &str = ",.;:!?，。；：！？、،؛؟।";

impl Change {
    fn touches(&self, stretch: &Range<usize>) -> bool {
        match self.ours.is_empty() || stretch.is_empty() {
            true => self.ours.start <= stretch.end && stretch.start <= self.ours.end,
            false => self.ours.start < stretch.end && stretch.start < self.ours.end,
        }
    }
}

/// Cuts an alignment at the words that are linked and equal.
///
/// One change may need another for its grammar, so those of a clause are also added as one.
fn add_changes(
    all: &mut Vec<Change>,
    other: usize,
    [ours, theirs]: [&[u32]; 2],
    links: &[Link],
    ends_clause: &[bool],
) {
    let linked =
        links.iter().enumerate().filter_map(|(column, link)| Some((link.position()?, column)));
    let shared = linked.filter(|&(row, column)| ours[row] == theirs[column]);
    let (mut our_start, mut their_start, mut clause) = (0, 0, all.len());
    for (row, column) in shared.chain([(ours.len(), theirs.len())]) {
        if our_start < row || their_start < column {
            let (ours, theirs) = (our_start..row, their_start..column);
            all.push(Change { other, ours, theirs, is_whole: false, is_joined: false });
        }
        (our_start, their_start) = (row + 1, column + 1);
        if ends_clause.get(row) == Some(&false) {
            continue;
        }
        match &mut all[clause..] {
            [only] => only.is_whole = true,
            [first, .., last] if last.ours.end - first.ours.start <= MOST_JOINED_WORDS => {
                let (old, new) =
                    (first.ours.start..last.ours.end, first.theirs.start..last.theirs.end);
                // Another order of the same words is seldom a correction.
                if theirs[new.clone()].iter().any(|it| !ours[old.clone()].contains(it))
                    || old.len() != new.len()
                {
                    all.push(Change {
                        other,
                        ours: old,
                        theirs: new,
                        is_whole: true,
                        is_joined: true,
                    });
                }
            }
            _ => {}
        }
        clause = all.len();
    }
}

/// Whether the change is half of a move. Made alone, it would lose a word or repeat one.
fn moves_words(change: &Change, batch: &Batch, own: &Member, other: &Member) -> bool {
    let count = |tokens: &[u32], token: u32| tokens.iter().filter(|&&it| it == token).count();
    let [ours, theirs] = [own.output, other.output].map(|it| batch.tokens().of(it.passage));
    let (old, new) = (&ours[change.ours.clone()], &theirs[change.theirs.clone()]);
    let (mut before, mut after) = (0, 0);
    let sides = [(own.output, ours, &change.ours), (other.output, theirs, &change.theirs)];
    for (output, tokens, positions) in sides {
        for position in positions.clone() {
            let (token, size) = (tokens[position], batch.word(output.passage, position).len());
            let (has, wanted) = (count(ours, token), count(theirs, token));
            before += size * has.abs_diff(wanted);
            after += size * (has + count(new, token) - count(old, token)).abs_diff(wanted);
        }
    }
    after > before
}

/// How many outputs make a change, with near copies as one.
fn votes(pool: &Pool, others: &[&Member], group: &[Change]) -> usize {
    let makes_it = |member: &Member| group.iter().any(|it| others[it.other].rank == member.rank);
    let shares = pool.others().filter(|(member, _)| makes_it(member)).map(|(_, share)| share);
    (shares.sum::<f32>() * pool.agreement.others).round() as usize
}

/// Gives each change that is agreed on, as each of its outputs makes it.
///
/// Half of the others must make it, and at least two, and over twice as many as keep the words.
/// Just half will do only to replace words, and only if they are no near copies.
/// One of them must change nothing else in the clause. `links` gives those of the output with a rank.
pub(super) fn agreed<'a>(
    batch: &Batch,
    pool: &Pool,
    others: &[&Member],
    links: impl Fn(usize) -> &'a [Link],
) -> Vec<Vec<Change>> {
    // One output alone is only another opinion, so it takes half of them and at least two.
    let needed = others.len().div_ceil(2).max(2);
    if others.len() < needed {
        return Vec::new();
    }
    let tokens: Vec<_> = others.iter().map(|it| batch.tokens().of(it.output.passage)).collect();
    let (ours, theirs) =
        (batch.tokens().of(pool.own.output.passage), |change: &Change| tokens[change.other]);
    let mut all = Vec::with_capacity(others.len() * ours.len() / 2);
    let is_mark =
        |word: &str| word.chars().all(|c| !c.is_ascii_alphanumeric() && CLAUSE_MARKS.contains(c));
    let ends_clause: Vec<_> = batch.words(pool.own.output.passage).map(is_mark).collect();
    for (other, member) in others.iter().enumerate() {
        let rank = member.rank.expect("the others are of the list");
        add_changes(&mut all, other, [ours, tokens[other]], links(rank), &ends_clause);
    }
    // Few changes are made by enough outputs. A sketch of each rules out most of the rest unsorted.
    let sketch = |it: &Change| {
        let first = theirs(it)[it.theirs.clone()].first().map_or(0, |&token| token as usize);
        (it.ours.start * 61 + it.ours.len() * 17 + it.theirs.len() * 113 + first * 7) % SKETCHES
    };
    let mut counts = [0u32; SKETCHES];
    all.iter().for_each(|change| counts[sketch(change)] += 1);
    let mut common: Vec<_> =
        all.iter().filter(|change| counts[sketch(change)] as usize >= needed).cloned().collect();
    let key =
        |it: &Change| (it.ours.start, it.ours.end, it.theirs.len(), &theirs(it)[it.theirs.clone()]);
    common.sort_by_key(key);
    let is_agreed = |group: &&[Change]| {
        if !group.iter().any(|it| it.is_whole) {
            return false;
        }
        let (stretch, is_half) = (&group[0].ours, 2 * group.len() == others.len());
        if is_half && (stretch.is_empty() || votes(pool, others, group) < needed) {
            return false;
        }
        let by_output = all.chunk_by(|one, next| one.other == next.other);
        let changers = by_output
            .filter(|own| own.iter().any(|it| !it.is_joined && it.touches(stretch)))
            .count();
        let moves = group.iter().filter(|it| moves_words(it, batch, &pool.own, others[it.other]));
        group.len() > 2 * (others.len() - changers) && 2 * moves.count() < group.len()
    };
    let groups = common.chunk_by(|one, next| key(one) == key(next));
    let mut groups: Vec<_> = groups.filter(|it| it.len() >= needed).filter(is_agreed).collect();
    // Two halves of the pool may want different words in one place. The order of tokens depends on
    // the batch, so it is the words themselves that decide.
    let words = |change: &Change| {
        let passage = others[change.other].output.passage;
        change.theirs.clone().map(move |position| batch.word(passage, position))
    };
    let sizes = |it: &Change| (it.ours.start, it.ours.end, it.theirs.len());
    groups.sort_by(|one, other| {
        sizes(&one[0]).cmp(&sizes(&other[0])).then_with(|| words(&one[0]).cmp(words(&other[0])))
    });
    groups.dedup_by(|next, kept| next[0].ours.start <= kept[0].ours.end);
    groups.into_iter().take(MOST_SUGGESTIONS).map(<[Change]>::to_vec).collect()
}

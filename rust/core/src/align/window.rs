//! Some hundreds of pairs that go through the lanes together, and whose results stay in the cache.

use std::cell::Cell;
use std::ops::Range;

use super::confirming::KINDS;
use super::links::Link;
use super::myers::BLOCK;
use super::pair::{MOST_PAIRS, Pair};
use super::queue::{Memory, Queue, Results};
use crate::control::Control;
use crate::error::Result;
use crate::simd::{Isa, Kernel, MOST_LANES, Portable, Scratch, Twice, Upcoming, Vector};

/// A window is full at this many pairs, where each counts once for each block of its translation.
const FULL: usize = 1024;
/// Past this many blocks, pairs are aligned one at a time: each lane takes memory by their square.
const LONG_BLOCKS: usize = 32;
/// A list is taken this many hypotheses at a time, so that memory does not grow with its depth.
pub(crate) const TILE: usize = 256;
/// This many masks can be read from the first of any group: a whole vector from any hypothesis on.
const READABLE_MASKS: usize = TILE + MOST_LANES;
/// A thread keeps its window for the next batch, unless long sentences have made it larger than this.
const MOST_KEPT_BYTES: usize = 4 << 20;

/// One translation, with some of the hypotheses that it is aligned with.
struct Group {
    translation: Range<usize>,
    pairs: Range<usize>,
    /// Where its first pair's first mask lies, and the distance from one kind's to the next's.
    start: usize,
    stride: usize,
}

impl Group {
    #[inline(always)]
    fn blocks(&self) -> usize {
        self.translation.len().div_ceil(BLOCK)
    }
}

/// The words of a translation that each of some hypotheses confirms.
#[derive(Clone, Copy)]
pub(crate) struct Confirmed<'a> {
    masks: &'a [u32],
    stride: usize,
}

impl<'a> Confirmed<'a> {
    /// The `masks` are by block, kind and hypothesis. One kind's begin `stride` after another's.
    #[inline(always)]
    pub fn new(masks: &'a [u32], stride: usize) -> Self {
        Self { masks, stride }
    }

    /// For each hypothesis, a bit for each word of a block. The masks after the last mean nothing.
    #[inline(always)]
    pub fn masks(self, block: usize, kind: usize) -> &'a [u32; READABLE_MASKS] {
        let masks = &self.masks[(block * KINDS + kind) * self.stride..];
        masks.first_chunk().expect("spare masks follow the last")
    }
}

#[derive(Default)]
pub(crate) struct Window {
    groups: Vec<Group>,
    pairs: Vec<Pair>,
    size: usize,
    /// Each group's length in the high half, and its index in the low.
    order: Vec<u64>,
    confirmed: Scratch,
    memory: Memory,
}

thread_local! {
    /// The table of tokens is large and nearly untouched, so a new one would cost more than its use.
    static KEPT: Cell<Option<Box<Window>>> = const { Cell::new(None) };
}

impl Window {
    /// Lends an empty window to `work`. One that has failed may be in any state, and is not kept.
    pub(super) fn lend<T>(work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut window = KEPT.take().unwrap_or_default();
        let result = work(&mut window)?;
        window.clear();
        if window.memory.bytes() + window.confirmed.bytes() <= MOST_KEPT_BYTES {
            KEPT.set(Some(window));
        }
        Ok(result)
    }

    pub(super) fn clear(&mut self) {
        self.groups.clear();
        self.pairs.clear();
        self.size = 0;
    }

    /// Adds hypotheses to the group that is being made.
    #[inline(always)]
    pub(super) fn add_pairs(&mut self, pairs: impl Iterator<Item = Pair>) {
        self.pairs.extend(pairs);
    }

    /// Makes a group of the pairs since the last one. The `translation` must not be empty.
    #[inline(always)]
    pub(super) fn end_group(&mut self, translation: Range<usize>) {
        let pairs = self.groups.last().map_or(0, |last| last.pairs.end)..self.pairs.len();
        let group = Group { translation, pairs, start: 0, stride: 0 };
        self.size += group.pairs.len().max(1) * group.blocks();
        self.groups.push(group);
    }

    pub(super) fn is_full(&self) -> bool {
        self.size >= FULL
    }

    /// What the hypotheses of the nth group confirm, once they are aligned.
    #[inline(always)]
    pub fn confirmed(&self, group: usize) -> Confirmed<'_> {
        let Group { start, stride, .. } = self.groups[group];
        Confirmed::new(&self.confirmed.lanes()[start..], stride)
    }

    /// Aligns all the pairs. The `tokens` come with a power of two that is above them all.
    ///
    /// It writes the `links` of those that want them. It finds what they confirm if it `confirms`.
    pub(super) fn align(
        &mut self,
        tokens: (&[u32], usize),
        (confirms, links): (bool, &mut [Link]),
        upcoming: &mut Upcoming,
        isa: Isa,
        control: &Control,
    ) -> Result<()> {
        let Self { groups, pairs, order, confirmed, memory, .. } = self;
        memory.admit(tokens.1);
        // A vector takes as long as its longest lane, so sentences of like length go together.
        order.clear();
        order.extend((0..).zip(&*groups).map(|(at, it)| (it.translation.len() as u64) << 32 | at));
        order.sort_unstable();
        let blocks_of = |key: &u64| ((key >> 32) as usize).div_ceil(BLOCK);
        let mut used = 0;
        for run in order.chunk_by(|one, next| blocks_of(one) == blocks_of(next)) {
            let (blocks, mut count) = (blocks_of(&run[0]), 0);
            for &key in run {
                let group = &mut groups[key as u32 as usize];
                group.start = used + count;
                count += group.pairs.len();
            }
            // With an odd number of cache lines, the kinds do not compete for the same sets.
            let stride = (count.next_multiple_of(MOST_PAIRS) / MOST_LANES + 1) * MOST_LANES;
            run.iter().for_each(|&key| groups[key as u32 as usize].stride = stride);
            let size = if confirms { blocks * KINDS * stride } else { 0 };
            let confirmed = &mut confirmed.take(used + size + READABLE_MASKS)[used..used + size];
            let results = Results { confirmed, stride, links, upcoming };
            let queue = Queue::new(memory, tokens.0, blocks, results);
            let job = Job { queue, count, run, groups, pairs, control };
            if blocks > LONG_BLOCKS || count == 1 {
                job.feed::<Portable<1>>()
            } else {
                isa.run(job)
            }?;
            used += size;
        }
        Ok(())
    }
}

/// Feeds a run of groups with the same number of blocks to a queue.
struct Job<'a> {
    queue: Queue<'a>,
    /// The number of pairs.
    count: usize,
    run: &'a [u64],
    groups: &'a [Group],
    pairs: &'a [Pair],
    control: &'a Control,
}

impl Kernel for Job<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<()> {
        // Each step of an alignment waits for the one before. More vectors' steps fill the waits,
        // where there are too few blocks to do so.
        let has_room = |vectors: usize| self.queue.blocks * vectors * V::LANES <= MOST_PAIRS;
        // The constant spares the compiler a kernel that could never run.
        if const { 4 * V::LANES <= MOST_PAIRS } && has_room(4) && self.count > 2 * V::LANES {
            self.feed::<Twice<Twice<V>>>()
        } else if has_room(2) && self.count > V::LANES {
            self.feed::<Twice<V>>()
        } else {
            self.feed::<V>()
        }
    }
}

impl Job<'_> {
    #[inline(always)]
    fn feed<V: Vector>(mut self) -> Result<()> {
        for (at, &key) in self.run.iter().enumerate() {
            // The groups go by length, and so the processor cannot guess whose tokens come next.
            if let Some(&later) = self.run.get(at + 2) {
                self.queue.expect_list(self.groups[later as u32 as usize].translation.start);
            }
            let group = &self.groups[key as u32 as usize];
            self.queue.set_translation::<V>(group.translation.clone());
            for pairs in self.pairs[group.pairs.clone()].chunks(8 * V::LANES) {
                self.control.check()?;
                self.queue.push::<V>(pairs);
            }
        }
        self.queue.finish::<V>();
        Ok(())
    }
}

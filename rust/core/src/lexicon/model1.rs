//! IBM Model 1 (Brown and others, 1993), trained by EM with no hash table.
//!
//! The expected counts of one word depend only on that word's own row of probabilities. So each
//! word is one task: spread its row over a dense array, visit the sentences that hold it, and
//! gather the row again. No two tasks write to the same place, and every sum has a fixed order.

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::counts::{Counts, Row};
use super::vocabulary::Vocabulary;
use crate::control::Control;
use crate::error::{Error, Input, Result, refuse};
use crate::limits::Limit;
use crate::text::script::looks_unsplit;
use crate::text::{Boundaries, Tokenizer, words};

const SAMPLED: usize = 200;

/// One language's sentences, each led by the empty word.
#[derive(Debug)]
struct Half {
    vocabulary: Vocabulary,
    /// One more than the highest id that came with no word.
    ids: usize,
    tokens: Vec<u32>,
    offsets: Vec<usize>,
    unsplit: usize,
    occurrences: OnceLock<Vec<Vec<Occurrence>>>,
}

impl Half {
    fn new(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            ids: 0,
            tokens: Vec::new(),
            offsets: vec![0],
            unsplit: 0,
            occurrences: OnceLock::new(),
        }
    }

    fn add(&mut self, lines: &[&str], tokenizer: Tokenizer, limit: Limit) -> Result<()> {
        self.occurrences.take();
        for line in lines {
            let start = self.tokens.len();
            self.tokens.push(Vocabulary::EMPTY);
            let clean = tokenizer.clean(line);
            // The first lines are enough to tell.
            let is_sampled =
                self.offsets.len() <= SAMPLED && tokenizer.tokenize == Boundaries::Whitespace;
            self.unsplit += usize::from(is_sampled && looks_unsplit(&clean));
            self.tokens
                .extend(words(&tokenizer.keys(&clean)).map(|word| self.vocabulary.add(word)));
            limit
                .check(self.tokens.len() - start - 1)
                .map_err(|error| error.at(self.offsets.len()))?;
            self.offsets.push(self.tokens.len());
        }
        Ok(())
    }

    fn add_ids(&mut self, ids: impl Iterator<Item = u32>) {
        self.occurrences.take();
        self.tokens.push(Vocabulary::EMPTY);
        self.tokens.extend(ids.inspect(|&id| self.ids = self.ids.max(id as usize + 1)));
        self.offsets.push(self.tokens.len());
    }

    /// The number of its distinct words, with the empty one.
    fn size(&self) -> usize {
        self.vocabulary.size().max(self.ids)
    }

    #[inline]
    fn sentence(&self, index: u32) -> &[u32] {
        &self.tokens[self.offsets[index as usize]..self.offsets[index as usize + 1]]
    }

    /// For each word. The text must be complete.
    fn occurrences(&self) -> &[Vec<Occurrence>] {
        self.occurrences.get_or_init(|| {
            let mut all = vec![Vec::<Occurrence>::new(); self.size()];
            for index in 0..self.offsets.len() as u32 - 1 {
                for &word in &self.sentence(index)[1..] {
                    match all[word as usize].last_mut() {
                        Some((sentence, times)) if *sentence == index => *times += 1,
                        _ => all[word as usize].push((index, 1)),
                    }
                }
            }
            all
        })
    }
}

/// A sentence, and how many times a word is in it.
type Occurrence = (u32, u32);

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    probability: f64,
    share: f64,
}

/// The first iteration. The table is uniform, and the row's givens are not yet known.
fn begin(occurrences: &[Occurrence], given: &Half, dense: &mut [Slot]) -> Row {
    let mut givens = Vec::new();
    for &(index, times) in occurrences {
        let sentence = given.sentence(index);
        let share = f64::from(times) / sentence.len() as f64;
        for &word in sentence {
            if dense[word as usize].share == 0.0 {
                givens.push(word);
            }
            dense[word as usize].share += share;
        }
    }
    givens.sort_unstable();
    let counts = givens.iter().map(|&word| std::mem::take(&mut dense[word as usize].share));
    Row { counts: counts.collect(), givens: givens.into() }
}

fn improve(
    occurrences: &[Occurrence],
    given: &Half,
    row: &mut Row,
    inverse_totals: &[f64],
    dense: &mut [Slot],
) {
    for (&word, count) in row.givens.iter().zip(&row.counts) {
        dense[word as usize].probability = count * inverse_totals[word as usize];
    }
    for &(index, times) in occurrences {
        let sentence = given.sentence(index);
        let total: f64 = sentence.iter().map(|&word| dense[word as usize].probability).sum();
        let share = f64::from(times) / total;
        for &word in sentence {
            dense[word as usize].share += share;
        }
    }
    for (&word, count) in row.givens.iter().zip(&mut row.counts) {
        let slot = std::mem::take(&mut dense[word as usize]);
        *count = slot.probability * slot.share;
    }
}

/// One direction's expected counts, under the table that the `earlier` ones give.
fn count(
    predicted: &Half,
    given: &Half,
    earlier: Option<Counts>,
    control: &Control,
) -> Result<Counts> {
    const ROWS_IN_TASK: usize = 16;
    let (occurrences, givens) = (predicted.occurrences(), given.size());
    if earlier.as_ref().is_some_and(|it| (it.rows.len(), it.givens) != (occurrences.len(), givens))
    {
        refuse!("the text changed during training");
    }
    let totals = earlier.as_ref().map(Counts::inverse_totals);
    let scratch: Vec<_> =
        (0..rayon::current_num_threads()).map(|_| Mutex::new(Vec::new())).collect();
    let mut rows = earlier.map_or_else(|| vec![Row::default(); occurrences.len()], |it| it.rows);
    // Frequent words come early and take long, so tasks stay small.
    rows.par_chunks_mut(ROWS_IN_TASK).with_max_len(1).enumerate().try_for_each(
        |(task, rows)| {
            let mut dense =
                scratch[rayon::current_thread_index().unwrap_or(0)].lock().expect("no task panics");
            dense.resize(givens, Slot::default());
            (task * ROWS_IN_TASK..).zip(rows).try_for_each(|(word, row)| {
                match (&occurrences[word][..], &totals) {
                    ([], _) => *row = Row::default(),
                    (own, None) => *row = begin(own, given, &mut dense),
                    (own, Some(totals)) => improve(own, given, row, totals, &mut dense),
                }
                control.check()
            })
        },
    )?;
    Ok(Counts { rows, givens })
}

/// Parallel text as numbers, and the threads that train on it.
#[derive(Debug)]
pub struct Bitext {
    source: Half,
    target: Half,
    tokenizer: Tokenizer,
    words: Limit,
    /// Its own pool, since rayon's global one hangs in a forked child.
    pool: rayon::ThreadPool,
}

impl Bitext {
    /// Shards of one text start from the same source and target `vocabularies`.
    pub fn new(
        tokenizer: Tokenizer,
        words: Limit,
        threads: usize,
        vocabularies: [Vocabulary; 2],
    ) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?;
        let [source, target] = vocabularies.map(Half::new);
        Ok(Self { source, target, tokenizer, words, pool })
    }

    /// Adds the same number of lines to each side.
    pub fn add(&mut self, source: &[&str], target: &[&str]) -> Result<()> {
        assert_eq!(source.len(), target.len());
        let (source, target) = self.pool.join(
            || self.source.add(source, self.tokenizer, self.words),
            || self.target.add(target, self.tokenizer, self.words),
        );
        source.map_err(|error| error.within(Input::Source)).and(target)
    }

    /// Adds a source and its target, whose words the caller has numbered from 1.
    pub fn add_ids(&mut self, [source, target]: [impl Iterator<Item = u32>; 2]) {
        self.source.add_ids(source);
        self.target.add_ids(target);
    }

    /// Whether many of the lines on either side have no spaces between their words.
    pub fn looks_unsplit(&self) -> bool {
        10 * self.source.unsplit.max(self.target.unsplit) > self.pairs().min(SAMPLED)
    }

    pub fn pairs(&self) -> usize {
        self.source.offsets.len() - 1
    }

    pub fn vocabularies(&self) -> [&Vocabulary; 2] {
        [&self.source.vocabulary, &self.target.vocabulary]
    }

    /// One iteration's forward and reverse counts, to sum with other shards'.
    pub fn expected_counts(
        &self,
        earlier: Option<[Counts; 2]>,
        control: &Control,
    ) -> Result<[Counts; 2]> {
        let [forward, reverse] = earlier.map_or([None, None], |it| it.map(Some));
        let (forward, reverse) = self.pool.join(
            || count(&self.target, &self.source, forward, control),
            || count(&self.source, &self.target, reverse, control),
        );
        Ok([forward?, reverse?])
    }
}

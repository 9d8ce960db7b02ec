//! IBM Model 1 (Brown and others, 1993), trained by EM with no hash table.
//!
//! The expected counts of one word depend only on that word's own row of probabilities. So each
//! word is one task: spread its row over a dense array, visit the sentences that hold it, and
//! gather the row again. No two tasks write to the same place, and every sum has a fixed order.

use std::sync::Mutex;

use rayon::prelude::*;

use super::directions::Lexicon;
use super::table::Table;
use super::vocabulary::Vocabulary;
use crate::control::Control;
use crate::error::{Error, Input, Result, refuse};
use crate::limits::Limit;
use crate::text::{Tokenizer, words};

/// One language's sentences, each led by the empty word.
#[derive(Debug)]
struct Half {
    vocabulary: Vocabulary,
    tokens: Vec<u32>,
    offsets: Vec<usize>,
}

impl Half {
    fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, tokens: Vec::new(), offsets: vec![0] }
    }

    fn add(&mut self, lines: &[&str], tokenizer: Tokenizer, limit: Limit) -> Result<()> {
        for line in lines {
            let start = self.tokens.len();
            self.tokens.push(Vocabulary::EMPTY);
            let clean = tokenizer.clean(line);
            self.tokens
                .extend(words(&tokenizer.keys(&clean)).map(|word| self.vocabulary.add(word)));
            limit
                .check(self.tokens.len() - start - 1)
                .map_err(|error| error.at(self.offsets.len()))?;
            self.offsets.push(self.tokens.len());
        }
        Ok(())
    }

    #[inline]
    fn sentence(&self, index: u32) -> &[u32] {
        &self.tokens[self.offsets[index as usize]..self.offsets[index as usize + 1]]
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::default(); self.vocabulary.size()];
        for index in 0..self.offsets.len() as u32 - 1 {
            for &word in &self.sentence(index)[1..] {
                match rows[word as usize].occurrences.last_mut() {
                    Some((sentence, times)) if *sentence == index => *times += 1,
                    _ => rows[word as usize].occurrences.push((index, 1)),
                }
            }
        }
        rows
    }
}

/// All that training knows of one predicted word.
#[derive(Clone, Debug, Default)]
struct Row {
    /// A sentence, and how many times the word is in it.
    occurrences: Vec<(u32, u32)>,
    givens: Vec<u32>,
    counts: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    probability: f64,
    share: f64,
}

impl Row {
    /// The first iteration. The table is uniform, and the row's givens are not yet known.
    fn begin(&mut self, given: &Half, dense: &mut [Slot]) {
        for &(index, times) in &self.occurrences {
            let sentence = given.sentence(index);
            let share = f64::from(times) / sentence.len() as f64;
            for &word in sentence {
                if dense[word as usize].share == 0.0 {
                    self.givens.push(word);
                }
                dense[word as usize].share += share;
            }
        }
        self.givens.sort_unstable();
        self.counts = self
            .givens
            .iter()
            .map(|&word| std::mem::take(&mut dense[word as usize].share))
            .collect();
    }

    fn improve(&mut self, given: &Half, inverse_totals: &[f64], dense: &mut [Slot]) {
        for (&word, count) in self.givens.iter().zip(&self.counts) {
            dense[word as usize].probability = count * inverse_totals[word as usize];
        }
        for &(index, times) in &self.occurrences {
            let sentence = given.sentence(index);
            let total: f64 = sentence.iter().map(|&word| dense[word as usize].probability).sum();
            let share = f64::from(times) / total;
            for &word in sentence {
                dense[word as usize].share += share;
            }
        }
        for (&word, count) in self.givens.iter().zip(&mut self.counts) {
            let slot = std::mem::take(&mut dense[word as usize]);
            *count = slot.probability * slot.share;
        }
    }
}

/// Applies `step` to each row, with a zeroed slot for each given word.
fn visit(
    rows: &mut [Row],
    given: &Half,
    control: &Control,
    step: impl Fn(usize, &mut Row, &mut [Slot]) + Sync,
) -> Result<()> {
    const ROWS_IN_TASK: usize = 16;
    let scratch: Vec<_> =
        (0..rayon::current_num_threads()).map(|_| Mutex::new(Vec::new())).collect();
    // Frequent words come early and take long, so tasks stay small.
    rows.par_chunks_mut(ROWS_IN_TASK).with_max_len(1).enumerate().try_for_each(|(task, rows)| {
        let mut dense =
            scratch[rayon::current_thread_index().unwrap_or(0)].lock().expect("no task panics");
        dense.resize(given.vocabulary.size(), Slot::default());
        (task * ROWS_IN_TASK..).zip(rows).try_for_each(|(word, row)| {
            step(word, row, &mut dense);
            control.check()
        })
    })
}

/// One shard's part of an iteration. Without a `table`, the first.
fn count_direction(
    predicted: &Half,
    given: &Half,
    table: Option<&Table<f64>>,
    control: &Control,
) -> Result<Table<f64>> {
    let (mut rows, ones) = (predicted.rows(), vec![1.0; given.vocabulary.size()]);
    if table.is_some_and(|table| !table.fits(rows.len(), ones.len())) {
        refuse!("the text changed during training");
    }
    visit(&mut rows, given, control, |word, row, dense| match table {
        None => row.begin(given, dense),
        Some(_) if row.occurrences.is_empty() => {}
        Some(table) => {
            let (givens, probabilities) = table.row(word as u32);
            (row.givens, row.counts) = (givens.to_vec(), probabilities.to_vec());
            row.improve(given, &ones, dense);
        }
    })?;
    let seen = |row: Row| row.givens.into_iter().zip(row.counts).filter(|&(_, count)| count > 0.0);
    Ok(Table::from_rows(rows.into_iter().map(seen), 0))
}

fn train_direction(
    predicted: &Half,
    given: &Half,
    iterations: usize,
    control: &Control,
) -> Result<Table> {
    let mut rows = predicted.rows();
    let size = given.vocabulary.size();
    let mut inverse_totals = Vec::new();
    for iteration in 0..iterations {
        visit(&mut rows, given, control, |_, row, dense| match iteration {
            0 => row.begin(given, dense),
            _ => row.improve(given, &inverse_totals, dense),
        })?;
        let mut totals = vec![0.0; size];
        for row in &rows {
            row.givens
                .iter()
                .zip(&row.counts)
                .for_each(|(&word, count)| totals[word as usize] += count);
        }
        inverse_totals = totals.into_iter().map(f64::recip).collect();
        control.advance();
    }
    let pairs = rows.iter().map(|row| row.givens.len()).sum();
    let normalize =
        |(word, count): (u32, f64)| (word, (count * inverse_totals[word as usize]) as f32);
    Ok(Table::from_rows(
        rows.into_iter().map(|row| row.givens.into_iter().zip(row.counts).map(normalize)),
        pairs,
    ))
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

    pub fn vocabularies(&self) -> [&Vocabulary; 2] {
        [&self.source.vocabulary, &self.target.vocabulary]
    }

    /// This text's expected counts under the forward and reverse `tables`, to sum with others'.
    pub fn expected_counts(
        &self,
        tables: Option<&[Table<f64>; 2]>,
        control: &Control,
    ) -> Result<[Table<f64>; 2]> {
        let (forward, reverse) = self.pool.join(
            || count_direction(&self.target, &self.source, tables.map(|it| &it[0]), control),
            || count_direction(&self.source, &self.target, tables.map(|it| &it[1]), control),
        );
        Ok([forward?, reverse?])
    }

    /// Advances `control` once for each iteration of each direction.
    pub fn train(&self, iterations: usize, control: &Control) -> Result<Lexicon> {
        let (forward, reverse) = self.pool.join(
            || train_direction(&self.target, &self.source, iterations, control),
            || train_direction(&self.source, &self.target, iterations, control),
        );
        let (source, target) = (self.source.vocabulary.clone(), self.target.vocabulary.clone());
        Ok(Lexicon { source, target, forward: forward?, reverse: reverse? })
    }
}

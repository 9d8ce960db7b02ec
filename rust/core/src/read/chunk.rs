//! Whole lists that wait to be scanned.

use std::ops::Range;

use crate::error::{Result, refuse};
use crate::lists::{Batch, Record, Settings, Side};

pub struct Chunk {
    /// The lines of the source and reference files that it covers, skipped ids among them.
    pub indices: Range<usize>,
    /// The id that starts it, in a format whose ids count those lines.
    pub first_id: Option<u64>,
    /// It is only blank lines at the end, which count as far as the other files go on.
    pub is_blank: bool,
    parse: Box<dyn FnOnce() -> Result<Batch> + Send + Sync>,
}

impl Chunk {
    pub fn new(
        indices: Range<usize>,
        parse: impl FnOnce() -> Result<Batch> + Send + Sync + 'static,
    ) -> Self {
        Self { indices, first_id: None, is_blank: false, parse: Box::new(parse) }
    }

    /// Each record comes with its index and its line.
    pub fn of_records(
        indices: Range<usize>,
        records: Vec<(Record, usize, usize)>,
        settings: Settings,
    ) -> Self {
        Self::new(indices, move || Batch::of_records(records, settings))
    }

    /// Parses the lists now, so that the caller can look at them before it gives the side lines.
    pub fn look<T>(&mut self, look: impl FnOnce(&Batch) -> T) -> Result<T> {
        let parse = std::mem::replace(&mut self.parse, Box::new(|| refuse!("the lists are lost")));
        let batch = parse()?;
        let seen = look(&batch);
        self.parse = Box::new(|| Ok(batch));
        Ok(seen)
    }

    pub fn scan(self, side: Side) -> Result<Batch> {
        let mut batch = (self.parse)()?;
        let all = side.all;
        batch.join(side, self.indices)?;
        batch.settle()?;
        if all {
            batch.judge_all();
        }
        Ok(batch)
    }
}

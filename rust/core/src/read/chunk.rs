//! Whole lists that wait to be scanned.

use std::ops::Range;

use crate::error::Result;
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

    pub fn scan(self, side: Side) -> Result<Batch> {
        let mut batch = (self.parse)()?;
        let all = side.all;
        batch.join(side, self.indices)?;
        batch.settle();
        if all {
            batch.judge_all();
        }
        Ok(batch)
    }
}

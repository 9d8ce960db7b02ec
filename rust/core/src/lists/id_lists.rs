//! Lists as a decoder's token ids: from its arrays to a batch.

use std::ops::Range;

use super::batch::Batch;
use super::ids::{Ids, TokenId};
use super::options::Settings;
use super::passages::Passage;
use super::record::Record;
use crate::error::Result;

/// How an array of ids makes up some sentences' lists. Each id is a word.
pub struct IdLists<'a> {
    /// Where each hypothesis lies in the array.
    pub rows: Vec<Range<usize>>,
    /// The first row of each sentence, and then the number of rows.
    pub list_starts: &'a [usize],
    /// The index of the first sentence in its corpus.
    pub first_index: usize,
    /// Whether errors name a sentence by its number. They do not in a call for one sentence.
    pub has_lines: bool,
}

type Scores<'a> = Option<&'a [f64]>;

impl Batch {
    /// Makes a batch of the lists in an `array`, which it keeps and reads where it lies.
    ///
    /// `fields` is called for each sentence, from 0. It gives the list's scores, and may put the
    /// sentence's other fields in the record, which is the same one each time.
    pub fn of_ids<'a, T: TokenId>(
        array: impl AsRef<[T]> + Send + Sync + 'static,
        lists: IdLists,
        settings: Settings,
        fields: &mut dyn FnMut(usize, &mut Record) -> Result<Scores<'a>>,
    ) -> Result<Self> {
        let IdLists { rows, list_starts, first_index, has_lines } = lists;
        let line = |sentence: usize| if has_lines { first_index + sentence + 1 } else { 0 };
        let ids = Ids::new(array, rows, settings.isa).map_err(|bad| {
            bad.error.at(line(list_starts.partition_point(|&start| start <= bad.row) - 1))
        })?;
        let mut batch = Self::new(settings);
        batch.sentences.reserve(list_starts.len());
        batch.hypotheses.reserve(ids.rows.len());
        let all_rows = ids.rows.clone();
        batch.passages.ids = Some(ids);
        let mut record = Record::default();
        for (sentence, rows) in list_starts.windows(2).enumerate() {
            let place = (first_index + sentence, line(sentence));
            fields(sentence, &mut record)
                .and_then(|scores| {
                    let own = (rows[0] as u32..rows[1] as u32).zip(&all_rows[rows[0]..rows[1]]);
                    let passages = own.map(|(row, ids)| (Passage::Ids(row), ids.end - ids.start));
                    batch.push_id_rows(&mut record, passages, scores, place)
                })
                .map_err(|error| error.at(line(sentence)))?;
        }
        Ok(batch)
    }
}

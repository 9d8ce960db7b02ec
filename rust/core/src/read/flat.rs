//! A fixed number of plain lines for each sentence, as OpenNMT-py writes with `-n_best`.

use super::chunk::Chunk;
use super::lines::{Lines, numbered};
use super::reader::{Named, Reader};
use crate::error::{Error, Result};
use crate::lists::{Batch, Entry, Record, Settings};
use crate::text::trim;

pub(super) struct Flat(Settings);

impl Named for Flat {
    fn names() -> &'static [&'static str] {
        &["flat"]
    }

    /// Nothing in such a file shows where a list ends.
    fn recognizes(_: &[u8]) -> bool {
        false
    }

    fn open(_: Option<&str>, settings: Settings) -> Self {
        Self(settings)
    }
}

impl Reader for Flat {
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>> {
        let (settings, whole) = (self.0, lines.whole());
        let size = settings.reading.list_size.unwrap_or(1).max(1);
        settings.limits.hypotheses.check(size)?;
        let each = || whole.split_inclusive(|&byte| byte == b'\n');
        // Blank lines are empty hypotheses, unless nothing comes after them.
        let used = each()
            .enumerate()
            .filter(|it| !it.1.trim_ascii().is_empty())
            .last()
            .map_or(0, |it| it.0 + 1);
        let count = used.div_ceil(size).min(each().count() / size);
        if count == 0 && used > 0 && lines.has_ended() {
            let cause = format!("the last list has {used} of the {size} lines of --list-size");
            let error = Error::new(cause).at(lines.line());
            return lines.take(whole.len()).parse(|_, _| Ok(())).and(Err(error));
        }
        if count == 0 && lines.has_ended() && each().count() >= size {
            let (indices, line) = (first..first + each().count() / size, lines.line());
            let lists = indices.clone().zip((line..).step_by(size)).filter(move |_| size > 1);
            let empty = lists.map(|(index, line)| (Record::of(Vec::new()), index, line));
            let mut blank = Chunk::new(indices, move || Batch::of_records(empty, settings));
            blank.is_blank = true;
            lines.take(whole.len());
            return Ok(Some(blank));
        }
        let block = lines.take(each().take(count * size).map(<[u8]>::len).sum());
        // A file that was not said to be lists may be a translator's.
        let verbatim = settings.reading.list_size.is_none();
        if settings.reading.rejects && size == 1 && count > 0 {
            let rows: Vec<_> =
                (block.first_line..).take(count).map(|line| line..line + 1).collect();
            let parse = move || {
                let mut batch = block.parse_rows(&rows, settings, first, |batch, at, row| {
                    batch.push(
                        record(&[(rows[at].start, row)], verbatim),
                        first + at,
                        rows[at].start,
                    )
                })?;
                // These rows are nothing but translations.
                batch.rows.translations = std::mem::take(&mut batch.rows.main);
                Ok(batch)
            };
            return Ok(Some(Chunk::new(first..first + count, parse)));
        }
        let parse = move |text: String, first_line| {
            let lines: Vec<_> = numbered(&text, first_line).collect();
            let lists = (first..).zip(lines.chunks(size));
            Batch::of_records(
                lists.map(|(index, list)| (record(list, verbatim), index, list[0].0)),
                settings,
            )
        };
        Ok((count > 0).then(|| Chunk::new(first..first + count, move || block.parse(parse))))
    }
}

/// With `-with_score`, each line ends in a tab and its score.
fn scored(line: &str) -> Option<(&str, f64)> {
    let (text, score) = line.rsplit_once('\t')?;
    Some((text, trim(score).parse().ok().filter(|it| *it <= 0.0)?))
}

fn record(lines: &[(usize, &str)], verbatim: bool) -> Record {
    let has_scores = lines.len() > 1 && lines.iter().all(|it| scored(it.1).is_some());
    let entries = lines.iter().map(|&(_, line)| {
        let (text, score) =
            scored(line).filter(|_| has_scores).map_or((line, None), |it| (it.0, Some(Some(it.1))));
        if trim(text).is_empty() && lines.len() > 1 {
            Entry::missing()
        } else {
            Entry { score, ..trim(text).to_owned().into() }
        }
    });
    Record { ranked: true, verbatim, ..Record::of(entries.collect()) }
}

//! The fitted model that says how likely it is that a text is no translation of its source.

use super::evidence::{MEANING_COLUMNS, column_names, inform};
use crate::classify::Scorer;
use crate::error::{Result, excerpt, refuse};
use crate::lists::Batch;
use crate::meaning::{Coverage, cosine};
use crate::pls::Design;

/// The columns of the batch's sentence at this place, if it has a source.
pub fn columns(batch: &Batch, place: usize, coverage: Option<&Coverage>) -> Option<Vec<f32>> {
    let own = &inform(batch, None)[place].as_ref()?.columns;
    let encoded = coverage.zip(batch.encoded(batch.judged(&batch.sentences[place])));
    let of_meaning = encoded.map_or([0.0; MEANING_COLUMNS.len()], |(coverage, target)| {
        let [supported, covered] = coverage.matches.means(|it| it.contrast);
        let [ours, theirs] = [&coverage.source.centre, &target.centre];
        let lengths = (cosine(ours, ours) * cosine(theirs, theirs)).sqrt().max(f32::EPSILON);
        [1.0, coverage.matches.likeness(), covered, supported, cosine(ours, theirs) / lengths]
    });
    Some([&own[..], &of_meaning].concat())
}

/// What a pair model says of one pair.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    /// The log-odds that the pair is bad.
    pub bad: f64,
    pub is_mismatch: bool,
}

#[derive(Clone, Debug)]
pub struct PairModel {
    /// Where each column that the scorer reads lies among a pair's.
    places: Vec<usize>,
    scorer: Scorer,
    /// The log-odds of a typical good pair.
    pub typical: f64,
    /// A pair with higher log-odds is a mismatch.
    cutoff: f64,
}

impl PairModel {
    pub fn new(names: &[String], scorer: Scorer, typical: f64, cutoff: f64) -> Result<Self> {
        let known = column_names();
        let place = |name: &String| match known.iter().position(|it| it == name) {
            Some(place) => Ok(place),
            None => refuse!("a pair has no column {}; it may be from a newer wce", excerpt(name)),
        };
        if names.is_empty() || !scorer.fits(names.len()) {
            refuse!("the classifier of pairs does not fit its columns");
        }
        Ok(Self {
            places: names.iter().map(place).collect::<Result<_>>()?,
            scorer,
            typical,
            cutoff,
        })
    }

    /// Judges each sentence of a batch that has a source. Each has its place in `coverages`.
    pub fn judge(&self, batch: &Batch, coverages: &[Option<Coverage>]) -> Vec<Option<Odds>> {
        let mut values = Vec::with_capacity(coverages.len() * self.places.len());
        for (place, coverage) in coverages.iter().enumerate() {
            if let Some(row) = columns(batch, place, coverage.as_ref()) {
                values.extend(self.places.iter().map(|&at| row[at]));
            }
        }
        let rows = Design { values: &values, columns: self.places.len(), interactions: false };
        let mut outputs = self.scorer.outputs(rows, &vec![""; rows.rows()]).into_iter();
        let each = inform(batch, None).iter().map(|evidence| {
            let can_tell = evidence.as_ref()?.can_tell_mismatch;
            outputs.next().map(|bad| Odds { bad, is_mismatch: can_tell && bad > self.cutoff })
        });
        each.collect()
    }
}

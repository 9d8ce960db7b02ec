//! A score for each hypothesis of a list, before the list is sorted.

use crate::error::{Result, refuse};

pub(super) enum Scores<'a> {
    None,
    /// A record's own, of which some may be null.
    Own(Vec<Option<f64>>),
    /// A part of a caller's array.
    Lent(&'a [f64]),
}

impl<'a> Scores<'a> {
    /// A record's `own` scores, or else those that are `lent`, for this many `hypotheses`.
    #[inline(always)]
    pub fn of(
        own: Option<Vec<Option<f64>>>,
        lent: Option<&'a [f64]>,
        hypotheses: usize,
    ) -> Result<Self> {
        let (count, scores) = match (own, lent) {
            (Some(own), _) => (own.len(), Self::Own(own)),
            (None, Some(lent)) => (lent.len(), Self::Lent(lent)),
            (None, None) => (hypotheses, Self::None),
        };
        if count != hypotheses {
            refuse!("{count} scores for {hypotheses} hypotheses");
        }
        Ok(scores)
    }

    #[inline(always)]
    pub fn are_given(&self) -> bool {
        !matches!(self, Self::None)
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Option<f64> {
        match self {
            Self::None => None,
            Self::Own(scores) => scores[place],
            Self::Lent(scores) => Some(scores[place]),
        }
    }
}

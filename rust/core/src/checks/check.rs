//! How a check is declared. The manual's table is made from these.

use serde::Serialize;

use super::issue::Found;
use super::segment::Segment;
use crate::analysis::Pair;

/// What a check compares the translation with, so that `--fail-on` can refuse an input that lacks it.
/// The check is still called on segments that lack it, and must then find nothing.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Needs {
    Nothing,
    SourceOrOthers,
    Source,
    Memory,
}

#[derive(Clone, Copy)]
pub struct Check {
    /// Its name, as `--fail-on` and `--skip` take it.
    pub kind: &'static str,
    /// What it finds, in words for the manual.
    pub finds: &'static str,
    /// An English source, and a German translation that has the issue.
    pub example: [&'static str; 2],
    pub needs: Needs,
    /// Finds a fault that makes a whole output useless, such as a copy of the source. Such an output
    /// is *broken*, and has no vote on the others. Most checks have none, and give `|_| None`.
    pub(super) find_broken: fn(Pair) -> Option<Found>,
    /// Finds its other issues, from the source and from any other outputs.
    pub(super) find: fn(&Segment) -> Vec<Found>,
}

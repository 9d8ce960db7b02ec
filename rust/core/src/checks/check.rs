//! How a check is declared. The manual's table is made from these.

use serde::Serialize;

use super::issue::Found;
use super::segment::Segment;
use crate::analysis::Pair;

/// What a check compares the translation with. Without that, it can find nothing.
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
    pub kind: &'static str,
    pub finds: &'static str,
    /// An English source, and a German translation that has the issue.
    pub example: [&'static str; 2],
    pub needs: Needs,
    /// What the source alone proves, and makes the output broken. A broken output has no vote in its pool.
    pub(super) find_broken: fn(Pair) -> Option<Found>,
    /// What else it finds, with the help of any other outputs.
    pub(super) find: fn(&Segment) -> Vec<Found>,
}

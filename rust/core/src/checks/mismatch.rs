//! The text translates something else than its source, as where a file is a line out.

use super::check::{Check, Needs};
use super::issue::Found;
use super::segment::Segment;

pub(super) const CHECK: Check = Check {
    kind: "mismatch",
    finds: "By `--memory`, the words of the two sides do not translate each other",
    example: [
        "The museum stays closed on public holidays.",
        "Der Zug nach Hamburg fährt heute von einem anderen Gleis.",
    ],
    needs: Needs::Memory,
    find_broken: |_| None,
    find,
};

fn find(segment: &Segment) -> Vec<Found> {
    let is_mismatch = segment.is_mismatch && !segment.pool.own.is_broken;
    let found = is_mismatch
        .then(|| Found::new("By the memory, this translates something else than the source"));
    found.into_iter().collect()
}

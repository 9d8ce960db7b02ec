//! Buffers of finished chunks, kept for the next ones.
//!
//! Some allocators hand each large block back to the system, as glibc does in a Dask worker.
//! Faulting its pages in again then takes as long as the work.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

const MOST: usize = 8;
const WORTH_KEEPING: RangeInclusive<usize> = 1 << 20..=4 << 20;

// Never waited for, since a forked child may find it locked for good.
static SPARE: Mutex<Vec<(ThreadId, Vec<u8>)>> = Mutex::new(Vec::new());

pub(crate) fn take(capacity: usize) -> Vec<u8> {
    let spare = SPARE.try_lock().ok().filter(|_| WORTH_KEEPING.contains(&capacity));
    let found = spare.filter(|spare| !spare.is_empty()).map(|mut spare| {
        // Writing over what another core has read takes twice as long, unless they share a cache.
        let own = thread::current().id();
        let at = spare.iter().rposition(|(giver, _)| *giver == own).unwrap_or(0);
        spare.remove(at).1
    });
    let mut buffer = found.unwrap_or_default();
    buffer.reserve_exact(capacity);
    buffer
}

pub(super) fn give(mut buffer: Vec<u8>) {
    if WORTH_KEEPING.contains(&buffer.capacity())
        && let Ok(mut spare) = SPARE.try_lock()
        && spare.len() < MOST
    {
        buffer.clear();
        spare.push((thread::current().id(), buffer));
    }
}

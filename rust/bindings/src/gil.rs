//! Lets go of the GIL for work in the core, and helps a thread that has done so to get it back.
//!
//! A worker needs the GIL for some microseconds between the steps of each batch. Python takes it
//! from a busy thread only after 5 ms, which is the work of several batches.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Only a hint. Several threads may wait, and the one that waited may be gone after a fork.
static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// A thread that waits wakes up well within this, if there is a core for it.
const LONGEST_HANDOVER: Duration = Duration::from_micros(200);

#[expect(clippy::disallowed_methods)]
pub fn without_gil<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    // Whichever thread has been waiting gets it now.
    IS_WANTED.store(false, Relaxed);
    let result = py.detach(|| {
        let result = work();
        IS_WANTED.store(true, Relaxed);
        result
    });
    IS_WANTED.store(false, Relaxed);
    result
}

/// Says that a thread has been woken, and needs the GIL to start its work.
#[pyfunction]
pub fn want_gil() {
    IS_WANTED.store(true, Relaxed);
}

/// For a loop that holds the GIL for long. It costs nothing unless another thread is waiting.
#[expect(clippy::disallowed_methods)]
pub fn give_way(py: Python) {
    if !IS_WANTED.load(Relaxed) {
        return;
    }
    // Asking for it again at once would get it back before the other thread had woken up.
    py.detach(|| {
        let start = Instant::now();
        while IS_WANTED.load(Relaxed) && start.elapsed() < LONGEST_HANDOVER {
            std::thread::yield_now();
        }
        IS_WANTED.store(false, Relaxed);
    });
}

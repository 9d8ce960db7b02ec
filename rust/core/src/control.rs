//! Lets another thread watch a long computation and stop it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::error::{Result, refuse};

#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    steps: AtomicUsize,
}

impl Control {
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Fails once [`Control::stop`] has been called.
    pub fn check(&self) -> Result<()> {
        if self.stopped.load(Relaxed) {
            refuse!("interrupted");
        }
        Ok(())
    }

    pub fn advance(&self) {
        self.steps.fetch_add(1, Relaxed);
    }

    pub fn steps(&self) -> usize {
        self.steps.load(Relaxed)
    }
}

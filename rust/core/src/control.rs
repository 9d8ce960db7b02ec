//! Lets another thread stop a long computation.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Result, refuse};

#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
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
}

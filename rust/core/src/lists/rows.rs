//! A batch's rows as its files have them, for a job that passes each row on or rejects it.

use crate::error::Error;

/// Each list is empty if its file has no row of bytes for each sentence.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// With their quoting and their line ends.
    pub main: Vec<Vec<u8>>,
    pub source: Vec<Vec<u8>>,
    pub translations: Vec<Vec<u8>>,
    /// The index of each sentence that could not be read, with the cause. One may come twice.
    pub faults: Vec<(usize, Error)>,
}

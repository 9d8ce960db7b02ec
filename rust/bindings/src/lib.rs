//! The module `wce._core`: conversions, errors, and letting go of the GIL.

#![forbid(unsafe_code)]

mod batch;
mod bayes;
mod calls;
mod learn;
mod lexicon;
mod lists;
mod pls;
mod report;
mod rerank;
mod trees;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::batch::{Batch, Recipe, Tagger};
    #[pymodule_export]
    use crate::bayes::{bayes_counts, bayes_log_odds};
    #[pymodule_export]
    use crate::learn::{
        boost, choose, column_factors, good_and_bad, loss_and_gradient, train_online,
    };
    #[pymodule_export]
    use crate::lexicon::{Bitext, Columns, Lexicon};
    #[pymodule_export]
    use crate::lists::{Chunk, Collector, Settings, Stream, input_formats, single};
    #[pymodule_export]
    use crate::pls::{moments, nipals, times};
    #[pymodule_export]
    use crate::report::{json_lines, reports, summaries, tag_lines};
    #[pymodule_export]
    use crate::rerank::{
        Matrix, Parses, Weights, delta_bleu, expected_utilities, metric_scores, ranking_lines,
        rankings, statistics,
    };
    #[pymodule_export]
    use crate::trees::Forest;
    #[pymodule_export]
    use crate::{available_threads, check_limit, instruction_sets, join_subwords, limit};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Heeds a container's CPU quota, which Python's own count does not.
#[pyfunction]
fn available_threads() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

#[pyfunction]
fn instruction_sets() -> Vec<&'static str> {
    wce_core::Isa::available().map(|isa| isa.name()).collect()
}

#[pyfunction]
fn join_subwords(pieces: Vec<String>) -> String {
    wce_core::text::join_subwords(&pieces.join(" "))
}

fn named_limit(name: &str) -> PyResult<wce_core::Limit> {
    let limits = wce_core::Limits::from_environment().map_err(calls::raise)?;
    match name {
        "words" => Ok(limits.words),
        "model_bytes" => Ok(limits.model_bytes),
        _ => Err(pyo3::exceptions::PyKeyError::new_err(name.to_owned())),
    }
}

#[pyfunction]
fn limit(name: &str) -> PyResult<usize> {
    Ok(named_limit(name)?.most)
}

#[pyfunction]
fn check_limit(name: &str, size: usize) -> PyResult<()> {
    named_limit(name)?.check(size).map_err(calls::raise)
}

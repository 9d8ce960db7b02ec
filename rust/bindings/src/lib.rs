//! The module `wce._core`: conversions, errors, and letting go of the GIL.

#![deny(unsafe_code)]

mod batch;
mod calls;
mod checks;
mod classify;
mod columns;
mod decoders;
mod evidence;
mod facts;
mod files;
mod filter;
mod findings;
mod flat_details;
mod flat_lists;
mod gil;
mod given_lists;
mod heads;
mod instances;
mod learn;
mod lexicon;
mod lists;
mod mbr;
mod memory;
mod model;
mod objects;
mod pairing;
mod pls;
mod rated;
mod records;
mod report;
mod rerank;
mod scorers;
mod settings;
mod sides;
mod survey;
mod tables;
mod tags;
mod texts;
mod tokens;
mod vectors;
mod words;
mod workbook;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::batch::{Batch, HeldWords};
    #[pymodule_export]
    use crate::classify::{Calibration, best_threshold, fit_bayes, fit_word_rates};
    #[pymodule_export]
    use crate::columns::{ColumnDeclaration, Columns, declared_columns, gap_rows, joined_offsets};
    #[pymodule_export]
    use crate::decoders::{Answers, is_end, is_opening, join_lists, join_subwords, response};
    #[pymodule_export]
    use crate::evidence::{Evidence, Opening};
    #[pymodule_export]
    use crate::facts::SentenceFacts;
    #[pymodule_export]
    use crate::files::{PlainLines, is_for_one_count, is_quoted, is_same_language};
    #[pymodule_export]
    use crate::filter::{Dialect, Filter, Seen, duplicate_keys, list_keys, reason_names};
    #[pymodule_export]
    use crate::gil::want_gil;
    #[pymodule_export]
    use crate::heads::{Head, PairModel, Raters, SegmentLine};
    #[pymodule_export]
    use crate::learn::{
        boost, choose, column_factors, fit_penalized, good_and_bad, loss_and_gradient, train_online,
    };
    #[pymodule_export]
    use crate::lexicon::{Bitext, Counts, Tables, WordTable};
    #[pymodule_export]
    use crate::lists::{Chunk, Collector, Stream, input_formats, is_mqm, single};
    #[pymodule_export]
    use crate::mbr::{TextsToCompare, comparisons, expected_utilities, weighted_sums};
    #[pymodule_export]
    use crate::memory::{Memory, Sample};
    #[pymodule_export]
    use crate::model::Judge;
    #[pymodule_export]
    use crate::pairing::{CopiesSource, OtherLanguage, PairingMonitor, Partner, Shifted, Sketches};
    #[pymodule_export]
    use crate::pls::Moments;
    #[pymodule_export]
    use crate::rated::{MarkedError, RatedText, Rating};
    #[pymodule_export]
    use crate::report::{Report, Reports, ResultClasses, table_rows};
    #[pymodule_export]
    use crate::rerank::{
        Matrix, Parses, Weights, best_lines, delta_bleu, metric_scores, ranking_lines, rankings,
        statistics,
    };
    #[pymodule_export]
    use crate::scorers::{Bayes, Boosted, Forest, Linear, Scorer, WordRates};
    #[pymodule_export]
    use crate::settings::{Settings, Tokenizer, check_environment};
    #[pymodule_export]
    use crate::sides::{EngineText, SideLines};
    #[pymodule_export]
    use crate::survey::{CorpusProfile, Survey};
    #[pymodule_export]
    use crate::tags::Tagger;
    #[pymodule_export]
    use crate::texts::Texts;
    #[pymodule_export]
    use crate::workbook::{FormulaCell, ValueCell, Workbook, Worksheet, read_workbook};
    #[pymodule_export]
    use crate::{available_threads, check_limit, instruction_sets, limit, printable};

    #[pymodule_export]
    use crate::checks::{
        CheckDeclaration, Checks, declared_checks, issue_kinds, pair_columns, segment_features,
        with_doubts, with_pair_odds,
    };
    #[pymodule_export]
    use crate::findings::{Findings, Mark, Summary};

    #[pymodule_export]
    use crate::tables::{
        Frame, Grouper, ListOrder, TableLayout, TableSlice, TableStream, chosen_rows,
        feature_table, report_table,
    };
    #[pymodule_export]
    use crate::tokens::{TokenArrays, Vocabulary};
    #[pymodule_export]
    use crate::vectors::Encoded;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_PENALTY: f64 = wce_core::lists::ratings::MOST_PENALTY;
    #[pymodule_export]
    const SUMMARY_SEGMENTS: usize = wce_core::write::summary::WORST_SHOWN;
    #[pymodule_export]
    const FORMATS_READ: &str = wce_core::FORMATS_READ;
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
fn printable(text: &[u8]) -> String {
    wce_core::write::terminal::printable(&String::from_utf8_lossy(text))
}

fn named_limit(name: &str) -> PyResult<wce_core::Limit> {
    let limits = wce_core::Limits::from_environment().map_err(calls::raise)?;
    match name {
        "words" => Ok(limits.words),
        "line_bytes" => Ok(limits.line_bytes),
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

//! The table of columns. A family is a file, and a row here.

mod decoder;
mod inputs;
pub(super) mod judges;
mod lexical;
mod list;
mod logprobs;
mod meaning;
mod memory;
mod paper;
mod pool;
mod pool_alignment;
mod rivals;
mod soft;
mod source;
mod surface;
mod user;
mod words;

use std::rc::Rc;

use super::column::{Column, Table};

const FAMILIES: &[fn(&mut Table)] = &[
    paper::declare,
    lexical::declare,
    words::declare,
    source::declare,
    logprobs::declare,
    user::declare,
    list::declare,
    rivals::declare,
    pool::declare,
    decoder::declare,
    surface::declare,
    soft::declare,
    meaning::declare,
    pool_alignment::declare,
    memory::declare,
    inputs::declare,
];

/// Every column, in the order that a feature set has them.
pub fn all_columns(word_features: usize) -> Rc<[Column]> {
    thread_local! {
        /// Declaring them takes longer than featurizing a decoder's batch does.
        static USUAL: Rc<[Column]> = declare_all(0);
    }
    if word_features == 0 { USUAL.with(Rc::clone) } else { declare_all(word_features) }
}

fn declare_all(word_features: usize) -> Rc<[Column]> {
    let mut table = Table::new(word_features);
    FAMILIES.iter().for_each(|declare| declare(&mut table));
    table.columns.into()
}

//! Reports and features as users get them. A format is one file.

pub mod findings;
pub mod lines;
pub mod lists;
pub mod page;
pub mod reports;
pub mod summary;
pub mod table;
pub mod terminal;

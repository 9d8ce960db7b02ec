//! Reports and features as users get them. A format is one file.

pub mod filter;
pub mod html;
pub mod lines;
pub mod lists;
pub mod page;
pub mod table;
pub mod terminal;

//! What is known of a language: from CLDR, and from its file in `rust/core/languages`.

mod data;
mod guess;
mod scripts;
mod tag;
mod word_list;

pub use data::Data;
pub use guess::{Poll, guess, other_language};
pub use scripts::{Script, script, script_name};
pub use tag::{Language, is_same_language};
pub use word_list::{WordList, lower};

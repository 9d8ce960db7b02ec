//! What is known of a language: from CLDR, and from its file in `rust/core/languages`.

mod alphabet;
mod data;
mod guess;
mod scripts;
mod tag;
mod word_list;

pub use alphabet::{foreign_letters, is_in_wrong_code_page};
pub use data::Data;
pub use guess::{LanguageVote, guess, may_be_in, other_language, quick_guess, seems_to_be_in};
pub use scripts::{Script, script, script_name};
pub use tag::{Language, is_same_language};
pub use word_list::{WordList, lower};

//! What servers of language models answer, as saved JSON or as a caller's objects.

mod openai;
mod response;
mod vllm;

pub(super) use response::record;
pub use response::{Response, joined};

//! Which features to extract, and from what.

use crate::confidence::Model;
use crate::lexicon::Lexicon;
use crate::syntax::Parses;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Group {
    Decoder,
    Length,
    Model1,
    Consensus,
    Words,
    Columns,
    Systems,
    Meaning,
    PosNgrams,
    PosPhrases,
    Chunks,
    Fragments,
    Elementary,
    FragmentPairs,
}

#[derive(Clone, Copy, Default)]
pub struct Extractor<'a> {
    pub groups: &'a [Group],
    pub lexicon: Option<&'a Lexicon>,
    pub parses: Option<&'a Parses>,
    pub source_parses: Option<&'a Parses>,
    /// It gives each hypothesis its risk.
    pub reviewer: Option<&'a Model>,
}

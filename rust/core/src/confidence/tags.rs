//! Which words are correct, and the rules by which a reference decides that.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tagging {
    Wer,
    Per,
    Perr,
    Wmt,
    /// As `Wmt`, and the word after an omission is wrong too.
    Wmt22,
}

/// `true` is OK.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    pub words: Vec<bool>,
    /// One before each word and one after the last, unless a tag file has none.
    pub gaps: Option<Vec<bool>>,
}

/// A line of a tag file: N tags, or 2N + 1 with gaps.
pub fn line(words: &[bool], gaps: Option<&[bool]>) -> String {
    let name = |ok: &bool| if *ok { "OK" } else { "BAD" };
    let tags: Vec<_> = match gaps {
        Some(gaps) => gaps
            .iter()
            .enumerate()
            .flat_map(|(at, gap)| [Some(gap), words.get(at)])
            .flatten()
            .map(name)
            .collect(),
        None => words.iter().map(name).collect(),
    };
    tags.join(" ")
}

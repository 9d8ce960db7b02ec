//! Which words are correct: from references, or as a tag file says.

use foldhash::HashMap;

use crate::align::links;
use crate::error::{Error, Result, excerpt, refuse};
use crate::lists::{Batch, Sentence};
use crate::text::words;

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

/// The links to a reference, and their edit distance.
fn alignment(translation: &str, reference: &str, tagging: Tagging) -> (Vec<Option<usize>>, usize) {
    let fold = |text: &str| {
        if matches!(tagging, Tagging::Wmt | Tagging::Wmt22) {
            text.to_lowercase()
        } else {
            text.to_owned()
        }
    };
    let (translation, reference) = (fold(translation), fold(reference));
    let links = links(&translation, &reference);
    let reference: Vec<_> = words(&reference).collect();
    let equal = words(&translation)
        .zip(&links)
        .filter(|(word, link)| link.is_some_and(|at| reference[at] == *word));
    let distance = links.len() + reference.len() - links.iter().flatten().count() - equal.count();
    (links, distance)
}

/// Tags against the nearest reference. There must be one.
pub fn against_references(translation: &str, references: &[&str], tagging: Tagging) -> Tags {
    let aligned =
        references.iter().map(|reference| (reference, alignment(translation, reference, tagging)));
    let (reference, (links, _)) =
        aligned.min_by_key(|(_, (_, distance))| *distance).expect("a reference");
    let reference: Vec<_> = words(reference).collect();
    let mut unused = HashMap::<&str, usize>::default();
    for word in &reference {
        *unused.entry(word).or_default() += 1;
    }
    let tags =
        words(translation).zip(&links).map(|(word, link)| match (tagging, unused.get_mut(word)) {
            (Tagging::Wer | Tagging::Wmt | Tagging::Wmt22, _) => {
                link.is_some_and(|at| reference[at] == word)
            }
            (_, None | Some(0)) => false,
            (_, Some(count)) => {
                *count -= usize::from(tagging == Tagging::Per);
                true
            }
        });
    // Skipped reference words lie just before the next link, as the walk back takes them.
    let mut gaps = Vec::with_capacity(links.len() + 1);
    let mut expected = 0;
    for link in links.iter().chain([&Some(reference.len())]) {
        gaps.push(link.is_none_or(|at| std::mem::replace(&mut expected, at + 1) == at));
    }
    let words = tags.zip(&gaps).map(|(ok, &whole)| ok && (whole || tagging != Tagging::Wmt22));
    Tags { words: words.collect(), gaps: Some(gaps) }
}

/// The ways in which WMT has written the tags of N words, as a set: N, N + 1 and 2N + 1 tags.
///
/// A file keeps to one of them, so a line with a tag too many does not pass as another layout.
#[derive(Clone, Copy, Debug)]
pub struct Layouts([bool; 3]);

impl Default for Layouts {
    fn default() -> Self {
        Self([true; 3])
    }
}

impl Layouts {
    pub fn parse(&mut self, line: &str, count: usize) -> Result<Tags> {
        let tags = words(line).map(|tag| match tag {
            _ if tag.eq_ignore_ascii_case("OK") => Ok(true),
            _ if tag.eq_ignore_ascii_case("BAD") => Ok(false),
            _ => refuse!("the tag {} is neither OK nor BAD", excerpt(tag)),
        });
        let tags = tags.collect::<Result<Vec<_>>>()?;
        let sizes = [count, count + 1, 2 * count + 1];
        let fitting: [bool; 3] =
            std::array::from_fn(|layout| self.0[layout] && sizes[layout] == tags.len());
        if !fitting.contains(&true) {
            let allowed = sizes
                .iter()
                .zip(self.0)
                .filter(|(_, open)| *open)
                .map(|(size, _)| size.to_string());
            refuse!(
                "{} tags for {count} words; expected {}",
                tags.len(),
                allowed.collect::<Vec<_>>().join(" or ")
            );
        }
        self.0 = fitting;
        let every_other = |from| tags.iter().skip(from).step_by(2).copied().collect();
        Ok(match fitting {
            [_, _, true] => Tags { words: every_other(1), gaps: Some(every_other(0)) },
            _ => Tags { words: tags[..count].to_vec(), gaps: None },
        })
    }

    /// A sentence's given tags or, where it has none, its tags against its references.
    pub fn tags(&mut self, batch: &Batch, sentence: &Sentence, tagging: Tagging) -> Result<Tags> {
        let translation = batch.keys(batch.judged(sentence));
        if let Some((line, input, number)) = &sentence.extras().tags {
            return self
                .parse(line, words(translation).count())
                .map_err(|error| error.within(*input).at(*number));
        }
        let references: Vec<_> =
            sentence.extras().references.iter().map(|passage| batch.keys(*passage)).collect();
        if references.is_empty() {
            return Err(Error::new("the sentence has no labels; give --references or --tags")
                .at(sentence.line));
        }
        Ok(against_references(translation, &references, tagging))
    }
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

//! Gives a batch's sentences their tags: as a tag file says, or from their references.

use super::references::Comparisons;
use super::tags::{Tagging, Tags};
use crate::error::{Error, Result, excerpt, refuse};
use crate::lists::{Batch, Sentence};
use crate::text::words;

const NO_LABELS: &str = "the sentence has no labels; give --references or --tags";

/// WMT has written the tags of N words in three layouts: as N, N + 1 and 2N + 1 tags.
///
/// A file keeps to one of them, so a line with a tag too many does not pass as another layout.
#[derive(Clone, Copy, Debug)]
pub struct Tagger {
    /// Whether the lines so far allow each.
    layouts: [bool; 3],
}

impl Default for Tagger {
    fn default() -> Self {
        Self { layouts: [true; 3] }
    }
}

impl Tagger {
    fn parse(&mut self, line: &str, count: usize, into: &mut Tags) -> Result<()> {
        let tags = words(line).map(|tag| match tag {
            _ if tag.eq_ignore_ascii_case("OK") => Ok(true),
            _ if tag.eq_ignore_ascii_case("BAD") => Ok(false),
            _ => refuse!("the tag {} is neither OK nor BAD", excerpt(tag)),
        });
        let tags = tags.collect::<Result<Vec<_>>>()?;
        let sizes = [count, count + 1, 2 * count + 1];
        let fitting: [bool; 3] =
            std::array::from_fn(|layout| self.layouts[layout] && sizes[layout] == tags.len());
        if !fitting.contains(&true) {
            let allowed = sizes
                .iter()
                .zip(self.layouts)
                .filter(|(_, open)| *open)
                .map(|(size, _)| size.to_string());
            refuse!(
                "{} tags for {count} words; expected {}",
                tags.len(),
                allowed.collect::<Vec<_>>().join(" or ")
            );
        }
        self.layouts = fitting;
        let every_other = |from| tags.iter().skip(from).step_by(2);
        if let [_, _, true] = fitting {
            into.words.extend(every_other(1));
            into.gaps.extend(every_other(0));
        } else {
            into.words.extend(&tags[..count]);
        }
        Ok(())
    }

    /// Each sentence's given tags or, where it has none, its tags against its references.
    pub fn tags(&mut self, batch: &Batch, tagging: Tagging) -> Result<Tags> {
        let is_compared =
            |it: &&Sentence| it.extras().tags.is_none() && !batch.references(it).is_empty();
        let compared: Vec<_> = batch.sentences.iter().filter(is_compared).collect();
        let mut compared = Comparisons::of(batch, &compared, tagging);
        let mut tags = Tags::default();
        for sentence in &batch.sentences {
            match &sentence.extras().tags {
                Some((line, input, number)) => {
                    let count = words(batch.keys(batch.judged(sentence))).count();
                    self.parse(line, count, &mut tags)
                        .map_err(|error| error.within(*input).at(*number))?;
                }
                None if is_compared(&sentence) => compared.tag_next(&mut tags),
                None => return Err(Error::new(NO_LABELS).at(sentence.line)),
            }
            tags.end_sentence();
        }
        Ok(tags)
    }
}

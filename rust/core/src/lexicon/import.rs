//! Tables of `word word probability` lines, as Moses, GIZA++ and fast_align write them.

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::directions::Lexicon;
use super::table::Table;
use super::vocabulary::Vocabulary;
use crate::error::{Result, excerpt, refuse};
use crate::text::{Tokenizer, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Writer {
    /// Target, source, probability.
    Moses,
    /// Source, target, probability.
    Giza,
    /// Source, target, natural logarithm.
    FastAlign,
}

/// The lines of a table, before it is known which column is which.
#[derive(Debug, Default)]
pub struct Columns {
    words: [Vocabulary; 2],
    pairs: Vec<([u32; 2], f64)>,
    lines: usize,
}

impl Columns {
    pub fn add(&mut self, line: &str) -> Result<()> {
        self.lines += 1;
        self.add_fields(line).map_err(|error| error.at(self.lines))
    }

    fn add_fields(&mut self, line: &str) -> Result<()> {
        let mut fields = words(line);
        match std::array::from_fn(|_| fields.next()) {
            [None, _, _, _] => return Ok(()),
            [Some(left), Some(right), Some(value), None] => {
                if let Ok(value @ ..=1.001) = value.parse() {
                    self.pairs.push(([self.words[0].add(left), self.words[1].add(right)], value));
                    return Ok(());
                }
            }
            _ => {}
        }
        refuse!("expected a wce lexicon, or `word word probability`, found {}", excerpt(line))
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Whether both columns hold only numbers, as in GIZA++'s tables of ids.
    pub fn holds_ids(&self) -> bool {
        let mut all = self.words.iter().flat_map(|column| column.words().skip(1));
        all.all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// Swaps the ids in a column for words, from the `id word count` lines of a `.vcb` file.
    pub fn name_ids(&mut self, column: usize, lines: &[String]) -> Result<()> {
        let entries = lines.iter().filter_map(|line| words(line).next().zip(words(line).nth(1)));
        let names: HashMap<_, _> = entries.chain([("0", "NULL"), ("", "")]).collect();
        let mut named = Vocabulary::default();
        let renumbered = self.words[column].words().map(|id| match names.get(id) {
            Some(word) => Ok(named.add(word)),
            None => refuse!("it has no word for the table's id {}", excerpt(id)),
        });
        let renumbered = renumbered.collect::<Result<Vec<_>>>()?;
        self.pairs.iter_mut().for_each(|(ids, _)| ids[column] = renumbered[ids[column] as usize]);
        self.words[column] = named;
        Ok(())
    }

    /// How many of a column's words have probabilities that sum to 1, unless some sum to more.
    fn complete_words(&self, column: usize) -> Option<usize> {
        let mut sums = vec![0.0; self.words[column].size()];
        self.pairs.iter().for_each(|(ids, value)| sums[ids[column] as usize] += value);
        let complete = sums.iter().filter(|&&sum| sum > 0.98).count();
        sums.iter().all(|&sum| sum < 1.02).then_some(complete)
    }

    /// The source is the column for whose words the probabilities sum to 1.
    pub fn writer(&self) -> Result<Writer> {
        if self.words[0].id("<eps>").is_some() || self.pairs.iter().any(|(_, value)| *value < 0.0) {
            return Ok(Writer::FastAlign);
        }
        let has_null = self.words.each_ref().map(|column| column.id("NULL").is_some());
        Ok(match ([0, 1].map(|column| self.complete_words(column)), has_null) {
            ([Some(_), None], _) => Writer::Giza,
            ([None, Some(_)], _) | (_, [_, true]) => Writer::Moses,
            ([Some(first), Some(second)], _) if first > second => Writer::Giza,
            ([Some(first), Some(second)], _) if first < second => Writer::Moses,
            _ => refuse!(
                "the table does not show which column is the source; \
                 convert it with `wce import-lexicon --writer moses` or `--writer giza`"
            ),
        })
    }

    /// p(word | given), where the given words are the source for the writer.
    fn table(
        &self,
        writer: Writer,
        words: &mut Vocabulary,
        givens: &mut Vocabulary,
    ) -> Result<Vec<(u32, u32, f32)>> {
        let given_column = usize::from(writer == Writer::Moses);
        let empty = if writer == Writer::FastAlign { "<eps>" } else { "NULL" };
        let renumber = |column: usize, into: &mut Vocabulary| -> Vec<_> {
            let plain = self.words[column].words().map(|it| if it == empty { "" } else { it });
            plain.map(|word| into.add(word)).collect()
        };
        let (words, givens) = (renumber(1 - given_column, words), renumber(given_column, givens));
        let entries = self.pairs.iter().map(|&(ids, value)| {
            let probability = if writer == Writer::FastAlign { value.exp() } else { value };
            if !(0.0..=1.002).contains(&probability) {
                refuse!("the value {value} is not one that this writer gives");
            }
            let (word, given) = (ids[1 - given_column] as usize, ids[given_column] as usize);
            Ok((words[word], givens[given], probability.min(1.0) as f32))
        });
        entries.collect()
    }
}

fn sorted(mut entries: Vec<(u32, u32, f32)>, words: usize) -> Table {
    entries.sort_by_key(|&(word, given, _)| (word, given));
    entries.dedup_by_key(|&mut (word, given, _)| (word, given));
    let start = |word: usize| entries.partition_point(|entry| (entry.0 as usize) < word);
    let row = |word| entries[start(word)..start(word + 1)].iter().map(|it| (it.1, it.2));
    Table::from_rows((0..words).map(row), entries.len())
}

/// `reverse` is the same writer's table for the other direction.
pub fn import(forward: &Columns, reverse: Option<&Columns>, writer: Writer) -> Result<Lexicon> {
    let (mut source, mut target) = (Vocabulary::default(), Vocabulary::default());
    let forward = forward.table(writer, &mut target, &mut source)?;
    let reverse = reverse.map(|it| it.table(writer, &mut source, &mut target)).transpose()?;
    let forward = sorted(forward, target.size());
    let reverse = sorted(reverse.unwrap_or_default(), source.size());
    Lexicon::new(source, target, forward, reverse)
}

/// With the words as a tokenizer spells them. The given words that become one are averaged.
pub fn respelt(lexicon: &Lexicon, tokenizer: Tokenizer) -> Result<Lexicon> {
    let tokenizer = Tokenizer { subwords: false, ..tokenizer };
    let [(source, sources), (target, targets)] = [&lexicon.source, &lexicon.target].map(|old| {
        let mut new = Vocabulary::default();
        let ids: Vec<_> =
            old.words().map(|it| new.add(&tokenizer.keys(&tokenizer.clean(it)))).collect();
        (new, ids)
    });
    let merged = |table: &Table, words: &[u32], givens: &[u32], size| {
        let (mut sums, mut variants) = (HashMap::<_, f32>::default(), vec![0.0; givens.len()]);
        table
            .givens
            .iter()
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(|&it| variants[givens[it as usize] as usize] += 1.0);
        for (old, &word) in (0..).zip(words) {
            let (row, probabilities) = table.row(old);
            for (given, probability) in row.iter().map(|&it| givens[it as usize]).zip(probabilities)
            {
                *sums.entry((word, given)).or_default() += probability / variants[given as usize];
            }
        }
        sorted(
            sums.into_iter().map(|((word, given), it)| (word, given, it.min(1.0))).collect(),
            size,
        )
    };
    let forward = merged(&lexicon.forward, &targets, &sources, target.size());
    let reverse = merged(&lexicon.reverse, &sources, &targets, source.size());
    Lexicon::new(source, target, forward, reverse)
}

//! Computes the columns of some names: a row for each word of each translation.

use std::sync::Arc;

use super::column::{Code, Column, Need, Values, View, Weights};
use super::families::{all_columns, judges};
use super::judged::Judged;
use super::posteriors::{self, Rows};
use crate::align::{Alignments, align_lists};
use crate::control::Control;
use crate::error::{Result, excerpt, refuse};
use crate::lexicon::Lexicon;
use crate::lists::{Batch, Sentence, Weighting};
use crate::pool::Pools;

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub names: Vec<String>,
    /// The first multiplies the scores. Each other adds the columns that depend on it again, last,
    /// so that one pass can try many scales.
    pub scales: Vec<f64>,
    pub word_features: usize,
    pub lexicon: Option<Arc<Lexicon>>,
    /// Whether a sentence may lack its list or its source. The columns that read it are then 0.
    /// Posteriors are then shares of the other hypotheses, without the translation itself.
    pub is_mixed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// Row by row.
    pub values: Vec<f32>,
    pub width: usize,
    /// The first row of each sentence, then the number of rows.
    pub offsets: Vec<usize>,
}

#[derive(Clone)]
pub struct Columns {
    pub recipe: Recipe,
    pub columns: Vec<Column>,
    /// For each scale, where each column lies in a row.
    pub places: Vec<Vec<usize>>,
    pub width: usize,
    needs: Vec<Need>,
    weightings: Vec<Weighting>,
    /// The columns read the links of this many of the first hypotheses.
    linked: usize,
    /// Each posterior's place in a row, and its place among a word's posteriors.
    posteriors: Vec<(usize, usize)>,
    /// Whether a row starts with all of a word's posteriors in their own order, and no other column
    /// reads them. So it is with the paper's columns, which can then be written straight there.
    starts_with_all_posteriors: bool,
    others: Vec<Shared>,
}

/// A piece of code, with the places that take a view of its values.
#[derive(Clone)]
struct Shared {
    code: Values,
    needs: &'static [Need],
    views: Vec<(usize, View)>,
}

/// Adds the item unless one is the same, and gives its index.
fn index_in<T>(items: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    items.iter().position(|it| same(it, &item)).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// A translation that is alone in its list would agree with all of it, so that counts as no list.
fn missing_inputs(batch: &Batch, sentence: &Sentence) -> Vec<Need> {
    let has_list = batch.list(sentence).len() > 1 || batch.has_rival(sentence);
    let has_source = sentence.source.is_some_and(|it| batch.has_words(it));
    let inputs = [(Need::Lists, has_list), (Need::Source, has_source)];
    inputs.into_iter().filter(|(_, is_there)| !is_there).map(|(need, _)| need).collect()
}

impl Columns {
    pub fn new(recipe: Recipe) -> Result<Self> {
        if recipe.names.is_empty() || recipe.scales.is_empty() {
            refuse!("there are no features");
        }
        let all = all_columns(recipe.word_features.min(recipe.names.len()));
        let named = recipe.names.iter().map(|name| {
            let declared = all.iter().find(|it| it.name == *name).cloned();
            match declared.or_else(|| judges::column(name)) {
                Some(column) => Ok(column),
                None => {
                    refuse!("there is no feature {}; it may be from a newer wce", excerpt(name))
                }
            }
        });
        let columns: Vec<_> = named.collect::<Result<_>>()?;
        let mut plan = Self {
            needs: columns.iter().flat_map(|it| it.needs).copied().collect(),
            recipe: recipe.clone(),
            columns: columns.clone(),
            places: Vec::new(),
            width: 0,
            weightings: Vec::new(),
            linked: columns.iter().map(|it| it.linked).max().unwrap_or(0),
            posteriors: Vec::new(),
            starts_with_all_posteriors: false,
            others: Vec::new(),
        };
        if plan.needs(Need::Lexicon) && recipe.lexicon.is_none() {
            refuse!("the features need a lexicon");
        }
        for scale in recipe.scales {
            let places = columns.iter().enumerate().map(|(at, column)| {
                let shared = !plan.places.is_empty() && column.weights != Some(Weights::Scaled);
                if shared { at } else { plan.add(column, scale) }
            });
            let places = places.collect();
            plan.places.push(places);
        }
        let in_order = (0..posteriors::width(plan.weightings.len())).map(|place| (place, place));
        let reads_them = |it: &Column| it.weights.is_some() && matches!(it.code, Code::Words(..));
        plan.starts_with_all_posteriors = plan.posteriors.iter().copied().eq(in_order)
            && !columns.iter().any(reads_them)
            && !plan.recipe.is_mixed;
        Ok(plan)
    }

    fn add(&mut self, column: &Column, scale: f64) -> usize {
        let weighting = column.weights.map_or(0, |weights| {
            let weighting = match weights {
                Weights::Scaled => Weighting::Prob(scale),
                Weights::Fixed(weighting) => weighting,
            };
            index_in(&mut self.weightings, weighting, PartialEq::eq)
        });
        let place = self.width;
        match column.code.clone() {
            Code::Posterior { method, history } => {
                self.posteriors.push((place, posteriors::place(weighting, method, history)));
            }
            Code::Words(code, view) => {
                let shared = Shared { code, needs: column.needs, views: Vec::new() };
                let at = index_in(&mut self.others, shared, |a, b| Arc::ptr_eq(&a.code, &b.code));
                self.others[at].views.push((place, view));
            }
        }
        self.width += 1;
        place
    }

    /// The same columns, but with 0 in those that are not `wanted`, if that saves any work.
    /// They still need the same inputs.
    pub fn only(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let mut plan = self.clone();
        plan.others.iter_mut().for_each(|it| it.views.retain(|&(place, _)| is_wanted(place)));
        let wanted = self.columns.iter().enumerate().filter(|&(place, _)| is_wanted(place));
        plan.linked = wanted.map(|(_, column)| column.linked).max().unwrap_or(0);
        plan
    }

    pub fn needs(&self, need: Need) -> bool {
        self.needs.contains(&need)
    }

    pub fn compute(&self, pools: &Pools, control: &Control) -> Result<Features> {
        self.compute_into(pools, &mut Alignments::default(), &mut [], control)
    }

    /// If the rows fit in `room`, they are written there, and the result has no values of its own.
    ///
    /// It also makes the `alignments`, to the depth that they ask for or that its own columns need.
    pub fn compute_into(
        &self,
        pools: &Pools,
        alignments: &mut Alignments,
        room: &mut [f32],
        control: &Control,
    ) -> Result<Features> {
        let (batch, width) = (pools.batch, self.width);
        if self.needs(Need::Meaning) && batch.vectors.get().is_none() {
            refuse!("the features need an encoder; give --meaning");
        }
        let (tokens, mut words, mut has_own_columns) = (batch.tokens(), 0, false);
        let ends = batch.sentences.iter().map(|sentence| {
            has_own_columns |= !sentence.extras().word_features.is_empty();
            words += tokens.range(batch.judged(sentence)).len();
            words
        });
        let offsets: Vec<_> = [0].into_iter().chain(ends).collect();
        let mut values =
            if words * width <= room.len() { vec![] } else { vec![0.0; words * width] };
        let rows = if values.is_empty() { &mut room[..words * width] } else { &mut values[..] };

        alignments.deepen(self.linked);
        let posteriors = self.fill_posteriors(rows, &offsets, pools, alignments, control)?;
        if self.others.is_empty() && !has_own_columns {
            return Ok(Features { values, width, offsets });
        }
        let posterior_width = posteriors.len().checked_div(words).unwrap_or(0);
        for (place, sentence) in batch.sentences.iter().enumerate() {
            let (first, end) = (offsets[place], offsets[place + 1]);
            if first == end || self.others.is_empty() && sentence.extras().word_features.is_empty()
            {
                continue;
            }
            control.check()?;
            let posteriors = &posteriors[first * posterior_width..end * posterior_width];
            self.fill_others(
                &mut rows[first * width..end * width],
                pools,
                place,
                alignments,
                posteriors,
            )
            .map_err(|error| error.at(sentence.line))?;
        }
        Ok(Features { values, width, offsets })
    }

    /// Aligns the lists, and fills in the columns that are posteriors.
    ///
    /// Gives all of each word's posteriors, unless the rows' first columns are all that is needed.
    fn fill_posteriors(
        &self,
        rows: &mut [f32],
        offsets: &[usize],
        pools: &Pools,
        alignments: &mut Alignments,
        control: &Control,
    ) -> Result<Vec<f32>> {
        let (batch, width) = (pools.batch, posteriors::width(self.weightings.len()));
        if width == 0 {
            return align_lists(batch, alignments, None, control).map(|()| Vec::new());
        }
        if self.starts_with_all_posteriors {
            let rows = Rows { values: rows, width: self.width, offsets };
            posteriors::write(batch, &self.weightings, rows, alignments, control)?;
            return Ok(Vec::new());
        }
        let mut all = vec![0.0; rows.len() / self.width * width];
        let spare_rows = Rows { values: &mut all, width, offsets };
        posteriors::write(batch, &self.weightings, spare_rows, alignments, control)?;
        if self.recipe.is_mixed {
            for (sentence, rows) in batch.sentences.iter().zip(offsets.windows(2)) {
                let own = &mut all[rows[0] * width..rows[1] * width];
                posteriors::leave_itself_out(batch, sentence, &self.weightings, own);
            }
        }
        for (row, own) in rows.chunks_exact_mut(self.width).zip(all.chunks_exact(width)) {
            self.posteriors.iter().for_each(|&(place, from)| row[place] = own[from]);
        }
        Ok(all)
    }

    /// Fills in the columns that are not posteriors, for the sentence at this `place`.
    fn fill_others(
        &self,
        rows: &mut [f32],
        pools: &Pools,
        place: usize,
        alignments: &Alignments,
        posteriors: &[f32],
    ) -> Result<()> {
        let (batch, sentence) = (pools.batch, &pools.batch.sentences[place]);
        let missing = if self.recipe.is_mixed { missing_inputs(batch, sentence) } else { vec![] };
        let lacks = |needs: &[Need]| missing.iter().any(|it| needs.contains(it));
        let reads_source = self.needs(Need::Source) && !lacks(&[Need::Source]);
        let source = if reads_source { batch.source_words(sentence)? } else { vec![] };
        let logprobs =
            self.needs(Need::Logprobs).then(|| batch.word_logprobs(sentence).map(|it| it.sums));
        let Some(logprobs) = logprobs.unwrap_or(Some(Vec::new())) else {
            refuse!(
                "the features need the translation's token log-probabilities; \
                 give them, or train --without logprobs"
            );
        };
        if self.needs(Need::Judges) {
            judges::require(&self.columns, batch, sentence)?;
        }
        let (wanted, given) = (self.recipe.word_features, sentence.extras().word_features.len());
        if wanted != given {
            refuse!("the features take {wanted} columns of --word-features, and {given} are given");
        }
        let (lexicon, weightings) = (self.recipe.lexicon.as_deref(), &self.weightings[..]);
        let words: &[_] = &batch.words(batch.judged(sentence)).collect::<Vec<_>>();
        let cached = Default::default();
        let judged = Judged {
            batch,
            sentence,
            place,
            pools,
            words,
            source,
            logprobs,
            lexicon,
            weightings,
            posteriors,
            alignments,
            cached,
        };
        // Columns are written across the rows, an order in which the processor cannot fetch ahead.
        // So one value of each cache line is read first, in order.
        std::hint::black_box(rows.iter().step_by(16).fold(0, |bits, it| bits | it.to_bits()));
        for shared in self.others.iter().filter(|it| !it.views.is_empty() && !lacks(it.needs)) {
            let values = (shared.code)(&judged);
            for &(place, view) in &shared.views {
                view.write(&values, &mut rows[place..], self.width);
            }
        }
        for places in self.places.iter().filter(|_| !missing.is_empty()) {
            for (_, &place) in self.columns.iter().zip(places).filter(|it| lacks(it.0.needs)) {
                rows[place..].iter_mut().step_by(self.width).for_each(|value| *value = 0.0);
            }
        }
        Ok(())
    }
}

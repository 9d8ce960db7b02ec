//! Computes the columns of some names: a row for each word of each translation.

use std::sync::Arc;

use super::column::{Code, Column, Need, Set, Values, View, Weights};
use super::families::{declared, judges};
use super::judged::Judged;
use super::posteriors::{PAPER, Posteriors, Sums, one_at_a_time};
use crate::align::{IdPattern, LONG, Pattern, Prepared};
use crate::control::Control;
use crate::error::{Result, excerpt, refuse};
use crate::lexicon::Lexicon;
use crate::lists::Weighting;
use crate::pool::Pools;
use crate::simd::{Kernel, Vector};
use crate::text::push_words;

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub names: Vec<String>,
    /// The first multiplies the scores. Each other adds the columns that depend on it again, last,
    /// so that one pass can try many scales.
    pub scales: Vec<f64>,
    pub word_features: usize,
    pub lexicon: Option<Arc<Lexicon>>,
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
    /// The place, weighting, method and history.
    posteriors: Vec<[usize; 4]>,
    /// Each piece of code, with the places that take a view of its values.
    others: Vec<(Values, Vec<(usize, View)>)>,
}

/// Adds the item unless one is the same, and gives its index.
fn index_in<T>(items: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    items.iter().position(|it| same(it, &item)).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

impl Columns {
    pub fn new(recipe: Recipe) -> Result<Self> {
        if recipe.names.is_empty() || recipe.scales.is_empty() {
            refuse!("there are no features");
        }
        let all = declared(recipe.word_features.min(recipe.names.len()));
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
            posteriors: Vec::new(),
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
                self.posteriors.push([place, weighting, method, history]);
            }
            Code::Words(code, view) => {
                let at = index_in(&mut self.others, (code, vec![]), |a, b| Arc::ptr_eq(&a.0, &b.0));
                self.others[at].1.push((place, view));
            }
        }
        self.width += 1;
        place
    }

    pub fn needs(&self, need: Need) -> bool {
        self.needs.contains(&need)
    }

    /// Whether no column reads the text of any hypothesis but the judged one.
    pub fn ids_suffice(&self) -> bool {
        self.columns.iter().all(|column| match column.code {
            Code::Posterior { .. } => true,
            Code::Words(..) => {
                !column.needs.contains(&Need::Lists)
                    && !matches!(column.set, Set::Review | Set::Meaning)
            }
        })
    }

    pub fn compute(&self, pools: &Pools, control: &Control) -> Result<Features> {
        self.compute_into(pools, &mut [], control)
    }

    /// If the rows fit in `room`, they are written there, and the result has no values of its own.
    pub fn compute_into(
        &self,
        pools: &Pools,
        room: &mut [f32],
        control: &Control,
    ) -> Result<Features> {
        let batch = pools.batch;
        if self.needs(Need::Meaning) && batch.vectors.get().is_none() {
            refuse!("the features need an encoder; give --meaning");
        }
        batch.settings.isa.run(Job { plan: self, pools, room, control })
    }

    #[inline(always)]
    fn fill(&self, rows: &mut [f32], place: usize, column: impl Iterator<Item = f64>) {
        for (row, value) in rows.chunks_exact_mut(self.width).zip(column) {
            row[place] = value as f32;
        }
    }

    fn fill_others(
        &self,
        rows: &mut [f32],
        pools: &Pools,
        place: usize,
        words: &[&str],
        sums: &Sums,
    ) -> Result<()> {
        let (batch, sentence) = (pools.batch, &pools.batch.sentences[place]);
        let source = if self.needs(Need::Source) { batch.source_words(sentence)? } else { vec![] };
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
        let (wanted, given) = (self.recipe.word_features, sentence.word_features.len());
        if wanted != given {
            refuse!("the features take {wanted} columns of --word-features, and {given} are given");
        }
        let (lexicon, weightings) = (self.recipe.lexicon.as_deref(), &self.weightings[..]);
        let done = Default::default();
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
            sums,
            done,
        };
        for (code, views) in &self.others {
            let values = code(&judged);
            for &(place, view) in views {
                match view {
                    View::Own => self.fill(rows, place, values.iter().copied()),
                    _ => self.fill(rows, place, view.of(&values)),
                }
            }
        }
        Ok(())
    }
}

struct Job<'a, 'b> {
    plan: &'a Columns,
    pools: &'a Pools<'b>,
    room: &'a mut [f32],
    control: &'a Control,
}

impl Kernel for Job<'_, '_> {
    type Output = Result<Features>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self { plan, pools, room, control } = self;
        let batch = pools.batch;
        let (mut values, mut offsets) = (Vec::new(), vec![0]);
        let mut weights = vec![Vec::new(); plan.weightings.len()];
        let paper = (0..PAPER).map(|at| [at, at / 3 % 3, at % 3, at / 9]);
        let has_paper = plan.posteriors.iter().copied().take(PAPER).eq(paper);
        // With its size known, the matrix is never moved.
        let (mut all_words, mut ends) = (Vec::with_capacity(64), Vec::new());
        for keys in batch.sentences.iter().map(|it| batch.judged(it).keys) {
            push_words::<V>(batch.buffer(), keys.start..keys.end, &mut all_words);
            ends.push(all_words.len());
        }
        let has_room = all_words.len() * plan.width <= room.len();
        values.reserve_exact(if has_room { 0 } else { all_words.len() * plan.width });
        let weighted = plan.columns.iter().filter(|column| column.weights.is_some()).count();
        let needs_sums = !has_paper || weighted > PAPER || plan.posteriors.len() > PAPER;
        let (mut pattern, mut id_pattern) = (Pattern::new(), IdPattern::default());
        let mut posteriors = Posteriors::<V>::new();
        for (place, (sentence, end)) in batch.sentences.iter().zip(ends).enumerate() {
            let words = &all_words[offsets[place]..end];
            let own = offsets[place] * plan.width..end * plan.width;
            offsets.push(end);
            if words.is_empty() {
                continue;
            }
            control.check()?;
            let rows = if has_room {
                &mut room[own]
            } else {
                values.resize(own.end, 0.0);
                &mut values[own]
            };
            let list = batch.list(sentence);
            let is_direct = !needs_sums && Posteriors::<V>::is_few(list) && words.len() <= LONG;
            if !plan.weightings.is_empty() {
                for (weighting, to) in plan.weightings.iter().zip(&mut weights) {
                    weighting.write(batch, sentence, to);
                }
                let translation = if sentence.is_unspelt {
                    id_pattern.set(batch.details.token_ids.get(list[0].row));
                    Prepared::Ids(&id_pattern)
                } else {
                    pattern.set(batch.buffer(), words);
                    Prepared::Words(&pattern)
                };
                if is_direct {
                    posteriors.write_few(translation, batch, list, &weights, rows);
                } else if words.len() > LONG {
                    posteriors.sums = one_at_a_time(translation, batch, list, &weights, control)?;
                } else {
                    posteriors.compute(translation, batch, list, &weights, control)?;
                }
            }
            let sums = &posteriors.sums;
            if has_paper && !is_direct {
                sums.write_paper(rows, plan.width);
            }
            for &[place, weighting, method, history] in
                &plan.posteriors[PAPER * usize::from(has_paper)..]
            {
                plan.fill(rows, place, sums.get(weighting, method, history));
            }
            if !plan.others.is_empty() || !sentence.word_features.is_empty() {
                plan.fill_others(rows, pools, place, words, sums)
                    .map_err(|error| error.at(sentence.line))?;
            }
        }
        Ok(Features { values, width: plan.width, offsets })
    }
}

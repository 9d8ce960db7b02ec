//! The groups of features. A feature's name starts with its group's.

use super::matrix::{Builder, Matrix, RowLayout};
use super::request::{Extractor, Group};
use super::{lexical, meaning, structures, systems};
use crate::checks::Checks;
use crate::checks::pools_of;
use crate::confidence::{Report, Request};
use crate::control::Control;
use crate::error::{Error, Result, excerpt, refuse};
use crate::lists::Weighting;
use crate::lists::{Batch, Sentence, named_values};
use crate::pool::Pools;
use crate::quality::{Bags, bleu};

impl Extractor<'_> {
    /// `columns` has a line for each hypothesis, in the order of the input.
    pub fn extract(&self, batch: &Batch, mut columns: Option<&[String]>) -> Result<Matrix> {
        let reviewer = self.reviewer.filter(|_| self.groups.contains(&Group::Systems));
        let members = reviewer.map(|_| batch.members());
        let (pools, checks) = (members.as_ref().map(pools_of), Checks::default());
        let wanted = Request { checks: Some(&checks), ..Request::default() };
        let reports = reviewer.zip(pools.as_ref());
        let reports = reports.map(|(model, pools)| model.judge(pools, wanted, &Control::default()));
        let reports = reports.transpose()?;
        let reviews = pools.as_ref().zip(reports.as_deref());
        let mut into = Builder::default();
        for sentence in &batch.sentences {
            let count = batch.list(sentence).len();
            let own = columns.as_mut().and_then(|lines| lines.split_off(..sentence.offered));
            into.begin_list(count.max(1));
            if count > 0 {
                let added = self.add_list(batch, sentence, own, reviews, &mut into);
                added.map_err(|error: Error| error.at(sentence.line))?;
            }
            into.end_list();
        }
        Ok(into.matrix)
    }

    fn add_list(
        &self,
        batch: &Batch,
        sentence: &Sentence,
        columns: Option<&[String]>,
        reviews: Option<(&Pools, &[Report])>,
        into: &mut Builder,
    ) -> Result<()> {
        for group in self.groups {
            match group {
                Group::Decoder => decoder(batch, sentence, into),
                Group::Length => length(batch, sentence, into),
                Group::Model1 => lexical::model1(batch, sentence, self.lexicon, into)?,
                Group::Consensus => consensus(batch, sentence, into),
                Group::Columns => own_columns(batch, sentence, columns, into)?,
                Group::Systems => match reviews {
                    Some((pools, reports)) => {
                        systems::add(pools, reports, batch.list(sentence).len(), into)
                    }
                    None => refuse!("the systems features need a review"),
                },
                Group::Meaning => meaning::add(batch, sentence, into)?,
                Group::Words => {
                    for (row, hypothesis) in batch.list(sentence).iter().enumerate() {
                        into.ngrams(row, "words", batch.words(hypothesis.passage), 2);
                    }
                }
                _ => structures::add(self, *group, batch, sentence, into)?,
            }
        }
        Ok(())
    }
}

/// Adds the values of a `field` such as `LM= -3 -4`. It gives back a word that is no part of one.
fn push_named<'a>(
    (prefix, field): (&str, &'a str),
    row: usize,
    layout: &mut RowLayout<(&'a str, usize)>,
    into: &mut Builder,
) -> Option<&'a str> {
    layout.begin_row();
    named_values(field, |label, place, value| {
        let column = layout.next((label, place), || match place {
            0 if !label.is_empty() => into.column(format_args!("{prefix}{label}")),
            _ => into.column(format_args!("{prefix}{label}[{place}]")),
        });
        into.real(row, column, value);
    })
}

fn decoder(batch: &Batch, sentence: &Sentence, into: &mut Builder) {
    let scores = batch.list(sentence).iter().map(|hypothesis| hypothesis.score);
    let floor = scores.filter(|score| score.is_finite()).reduce(f64::min).unwrap_or(0.0) - 1.0;
    let [score, rank] = ["score", "log-rank"].map(|it| into.column(format_args!("decoder:{it}")));
    let mut layout = RowLayout::new();
    for (row, hypothesis) in batch.list(sentence).iter().enumerate() {
        into.real(row, score, hypothesis.score.max(floor));
        into.real(row, rank, (row as f64).ln_1p());
        push_named(("decoder:feature:", batch.feature_field(hypothesis)), row, &mut layout, into);
    }
}

fn own_columns(
    batch: &Batch,
    sentence: &Sentence,
    lines: Option<&[String]>,
    into: &mut Builder,
) -> Result<()> {
    // A missing score would count as 0, which is the best or the worst on many scales.
    let judges_of = |row| {
        let judges = batch.details.judges.get(row).iter();
        judges.map(|(name, it)| (name, it.score.is_some(), it.errors.is_some()))
    };
    if batch.list(sentence).windows(2).any(|two| !judges_of(two[0].row).eq(judges_of(two[1].row))) {
        refuse!("its hypotheses must all have the same \"judges\", with the same fields");
    }
    let (mut named, mut judged, mut lined) = (RowLayout::new(), RowLayout::new(), RowLayout::new());
    for (row, hypothesis) in batch.list(sentence).iter().enumerate() {
        named.begin_row();
        judged.begin_row();
        for (name, value) in batch.details.features.get(hypothesis.row) {
            let column = named.next(name, || into.column(format_args!("columns:{name}")));
            into.real(row, column, *value);
        }
        for (name, judgment) in batch.details.judges.get(hypothesis.row) {
            let penalty = judgment.errors.as_ref().map(|_| judgment.as_rating().penalty());
            for (part, value) in [("score", judgment.score), ("penalty", penalty)] {
                if let Some(value) = value {
                    let find = || into.column(format_args!("columns:judge:{name}:{part}"));
                    let column = judged.next((name, part), find);
                    into.real(row, column, value);
                }
            }
        }
        if let Some(line) = lines.map(|lines| &lines[hypothesis.place as usize]) {
            let mut finite = !line.trim().is_empty();
            named_values(line, |_, _, value| finite &= !value.is_nan());
            if push_named(("columns:", line), row, &mut lined, into).is_some() || !finite {
                refuse!("its line {} of --columns is not numbers, or name=number", excerpt(line));
            }
        }
    }
    Ok(())
}

fn length(batch: &Batch, sentence: &Sentence, into: &mut Builder) {
    let columns = ["words", "characters"].map(|it| into.column(format_args!("length:{it}")));
    for (row, hypothesis) in batch.list(sentence).iter().enumerate() {
        let words = batch.words(hypothesis.passage);
        let count = words.clone().count() as f64;
        let characters = words.map(|word| word.chars().count()).sum::<usize>();
        into.real(row, columns[0], count);
        into.real(row, columns[1], characters as f64);
    }
}

/// For each order, the sum over a hypothesis's n-grams of their posteriors in the list.
fn consensus(batch: &Batch, sentence: &Sentence, into: &mut Builder) {
    let tokens = batch.tokens();
    let texts = batch.list(sentence).iter().map(|hypothesis| tokens.of(hypothesis.passage));
    let bags = Bags::of_tokens(texts, bleu::ORDER);
    let weights = Weighting::Rank.weights(batch, sentence);
    let total: f64 = weights.iter().sum();
    for (n, order) in (1..).zip(&bags.orders) {
        let mut posteriors = vec![0.0; order.size()];
        for (row, weight) in weights.iter().enumerate() {
            order.of(row).iter().for_each(|&gram| posteriors[gram as usize] += weight / total);
        }
        let column = into.column(format_args!("consensus:{n}-grams"));
        for row in 0..weights.len() {
            let sum = order.of(row).iter().map(|&gram| posteriors[gram as usize]).sum();
            into.real(row, column, sum);
        }
    }
}

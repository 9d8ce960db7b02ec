//! What other models say. Their names are the user's, so a column is made from its own name.

use std::sync::Arc;

use crate::columns::column::{Code, Column, Need, Set, View};
use crate::columns::judged::Judged;
use crate::error::{Result, excerpt, refuse};
use crate::lists::ratings::Judgment;
use crate::lists::{Batch, Sentence};

/// Each part of a judgment that is a column, with the field that it reads and its meaning.
const PARTS: [(&str, &str, &str); 4] = [
    ("Score", "score", "The judge's score of the sentence"),
    ("Marked", "errors", "The share of the word that the judge marks"),
    ("Major", "errors", "The share that it marks as major"),
    ("Penalty", "errors", "The log of the penalty of all that it marks in the sentence"),
];

fn has(judgment: &Judgment, field: &str) -> bool {
    if field == "score" { judgment.score.is_some() } else { judgment.errors.is_some() }
}

/// Takes `Judge:NAME:PART` to the judge's name and the part.
fn parsed(column: &str) -> Option<(&str, (&'static str, &'static str, &'static str))> {
    let (judge, part) = column.strip_prefix("Judge:")?.rsplit_once(':')?;
    Some((judge, PARTS.into_iter().find(|(name, ..)| *name == part)?))
}

/// The names of the columns that a sentence's judges give.
pub fn names(batch: &Batch, sentence: &Sentence) -> Vec<String> {
    let each = batch.judgments(sentence).iter().flat_map(|(judge, judgment)| {
        let parts = PARTS.into_iter().filter(|(_, field, _)| has(judgment, field));
        parts.map(move |(part, ..)| format!("Judge:{judge}:{part}"))
    });
    each.collect()
}

/// Refuses a sentence that lacks what a column of these reads. No value could stand in for it.
pub fn require(columns: &[Column], batch: &Batch, sentence: &Sentence) -> Result<()> {
    for (judge, (_, field, _)) in columns.iter().filter_map(|column| parsed(&column.name)) {
        if !batch.judgments(sentence).iter().any(|(name, it)| name == judge && has(it, field)) {
            refuse!("the model needs \"{field}\" from the judge {}, in \"judges\"", excerpt(judge));
        }
    }
    Ok(())
}

fn values(judged: &Judged, judge: &str, part: &str) -> Vec<f64> {
    let found = judged.batch.judgments(judged.sentence).iter().find(|(name, _)| name == judge);
    let (_, judgment) = found.expect("`require` has seen it");
    match part {
        "Score" => judged.constant(judgment.score.unwrap_or_default()),
        "Penalty" => judged.constant(judgment.as_rating().penalty().ln_1p()),
        _ => {
            let words = judged.batch.marks_by(&[judgment.as_rating()], judged.sentence);
            judged.each(|at| {
                let count = if part == "Major" { words[at].major } else { words[at].marked };
                count as f64 / words[at].rated.max(1) as f64
            })
        }
    }
}

/// The column of this name, if it is a judge's.
pub fn column(name: &str) -> Option<Column> {
    let (judge, (part, _, meaning)) = parsed(name)?;
    let judge = judge.to_owned();
    Some(Column {
        name: name.to_owned(),
        meaning: meaning.to_owned(),
        set: Set::Own,
        needs: &[Need::Judges],
        weights: None,
        linked: 0,
        code: Code::Words(Arc::new(move |judged| values(judged, &judge, part)), View::Itself),
    })
}

//! Reranked lists as JSON Lines that can be read again, with all that came with them.

use serde_json::{Map, Value, json};

use crate::lists::{Batch, Hypothesis, Passage};
use crate::rerank::ranking::Ranking;

/// What is written anew from the batch, or no longer holds in the new order.
const REPLACED: &[&str] =
    &["hypotheses", "scores", "translation", "references", "reference", "tags", "word_features"];

fn hypothesis(batch: &Batch, it: &Hypothesis, given: Option<&Value>) -> Map<String, Value> {
    let mut fields = Map::from_iter([("text".to_owned(), Value::Null)]);
    fields.extend(given.and_then(Value::as_object).cloned().unwrap_or_default());
    fields["text"] = batch.text(it.passage).into();
    let (logprobs, rest) = (batch.token_logprobs(it), batch.get(it.fields).trim());
    let (system, tokens): (_, Vec<_>) = (batch.system(it), batch.pieces(it).collect());
    let features = batch.details.features.get(it.row).iter();
    let features: Map<_, _> = features.map(|(name, value)| (name.clone(), json!(value))).collect();
    let ratings = batch.details.ratings.get(it.row);
    let judges = batch.details.judges.get(it.row).iter();
    let judges: Map<_, _> = judges.map(|(name, it)| (name.clone(), json!(it))).collect();
    for (name, is_there, value) in [
        ("system", system.is_some(), json!(system)),
        ("tokens", !tokens.is_empty(), json!(tokens)),
        ("token_logprobs", !logprobs.is_empty(), json!(logprobs)),
        ("features", !features.is_empty(), features.into()),
        // Those that came with fields of the user's own are kept as they were.
        ("ratings", !ratings.is_empty() && !fields.contains_key("ratings"), json!(ratings)),
        ("judges", !judges.is_empty() && !fields.contains_key("judges"), judges.into()),
        ("decoder_fields", !rest.is_empty(), rest.into()),
    ] {
        fields.extend(is_there.then(|| (name.to_owned(), value)));
    }
    fields
}

/// `score` stays the decoder's, as a natural log-probability, and `rerank_score` is the new one.
pub fn record(batch: &Batch, ranking: &Ranking) -> Value {
    let (sentence, text) = (ranking.sentence, |it: &Passage| batch.text(*it));
    let whole = batch.given_fields(sentence);
    let hypotheses = ranking.hypotheses.iter().map(|&(it, score)| {
        let given = whole.get("hypotheses").and_then(|all| all.get(it.place as usize));
        let mut fields = hypothesis(batch, it, given);
        fields.extend(sentence.is_scored.then(|| ("score".to_owned(), it.score.into())));
        fields.extend([
            ("rerank_score".to_owned(), score.into()),
            ("index".to_owned(), it.place.into()),
        ]);
        fields
    });
    // Tags and word features are for the judged words, which a new best may have changed.
    let same_words = sentence.given.is_some()
        || ranking.hypotheses.first().map(|it| text(&it.0.passage))
            == Some(text(&batch.judged(sentence)));
    let mut fields = Map::from_iter([("id".to_owned(), json!(sentence.id))]);
    fields.extend(
        whole
            .iter()
            .filter(|it| !REPLACED.contains(&&it.0[..]))
            .map(|it| (it.0.clone(), it.1.clone())),
    );
    let references: Vec<_> = batch.references(sentence).iter().map(text).collect();
    let pseudo_references: Vec<_> = sentence.extras().pseudo_references.iter().map(text).collect();
    for (name, value) in [
        ("id", json!(sentence.id)),
        ("source", json!(sentence.source.as_ref().map(text))),
        (
            "translation",
            match sentence.given.as_ref().map(|it| hypothesis(batch, it, whole.get("translation")))
            {
                Some(only) if only.len() == 1 => only["text"].clone(),
                other => json!(other),
            },
        ),
        ("hypotheses", json!(hypotheses.collect::<Vec<_>>())),
        ("ranked", true.into()),
        ("samples", json!(sentence.samples.then_some(true))),
        (
            "reference",
            if references.len() > 1 { json!(references) } else { json!(references.first()) },
        ),
        ("pseudo_references", json!(Some(pseudo_references).filter(|it| !it.is_empty()))),
        ("group", json!(sentence.extras().group)),
        ("tags", json!(sentence.extras().tags.as_ref().filter(|_| same_words).map(|it| &it.0))),
        (
            "word_features",
            json!(Some(&sentence.extras().word_features).filter(|it| same_words && !it.is_empty())),
        ),
    ] {
        fields.extend((!value.is_null()).then(|| (name.to_owned(), value)));
    }
    fields.into()
}

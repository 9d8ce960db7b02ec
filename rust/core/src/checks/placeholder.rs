//! A tag, address or placeholder of the source is lost, added or broken.

use super::issue::Found;
use super::segment::Segment;
use crate::text::placeholders;

/// What must be the same in both texts, and how each is written.
fn parts<'a>(text: &'a str, found: &mut Vec<(String, &'a str)>, depth: usize) {
    for written in placeholders::find(text).into_iter().map(|it| &text[it]) {
        let mut fields = written.trim_matches(['{', '}']).splitn(3, ',').map(str::trim);
        match (written.as_bytes()[0], [fields.next(), fields.next(), fields.next()]) {
            // An entity is a character.
            (b'&', _) => {}
            // A tag's attributes may be translated.
            (b'<', _) => found.push((
                written
                    .split([' ', '>'])
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('/')
                    .to_lowercase(),
                written,
            )),
            // Languages differ in their plural forms, but each message needs `other`.
            (b'{', [Some(name), Some(kind), rest]) => {
                let (rest, mut inner) = (rest.unwrap_or_default(), Vec::new());
                let has_other = rest
                    .match_indices("other")
                    .any(|it| rest[it.0 + 5..].trim_start().starts_with('{'));
                found.push((format!("{{{name},{kind},{has_other}"), written));
                forms(written)
                    .filter(|_| depth < 8)
                    .for_each(|form| parts(form, &mut inner, depth + 1));
                inner.sort_by(|a, b| a.0.cmp(&b.0));
                inner.dedup_by(|a, b| a.0 == b.0);
                found.extend(inner);
            }
            // Arguments may be numbered, to change their order.
            (b'%', _) => found.push((
                written.split_once('$').map_or(written.to_owned(), |it| format!("%{}", it.1)),
                written,
            )),
            _ => found.push((written.replace(' ', ""), written)),
        }
    }
}

/// The texts of an ICU message's forms.
fn forms(message: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start) = (0, 0);
    message.match_indices(['{', '}']).filter_map(move |(at, brace)| {
        depth += if brace == "{" { 1 } else { -1 };
        start = if (depth, brace) == (2, "{") { at + 1 } else { start };
        ((depth, brace) == (1, "}")).then(|| &message[start..at])
    })
}

fn all(text: &str) -> Vec<(String, &str)> {
    let mut found = Vec::new();
    parts(text, &mut found, 0);
    found
}

pub(super) fn check(it: &Segment) -> Vec<Found> {
    let Some(model) = it.model().map(|it| it.text) else { return Vec::new() };
    let (mut added, mut lost) = (all(it.text), all(model));
    lost.retain(|theirs| {
        added.iter().position(|it| it.0 == theirs.0).map(|at| added.remove(at)).is_none()
    });
    // An address may be glued to the words around it, and a word in angle brackets is no tag.
    lost.retain(|(_, written)| it.text.matches(written).count() < model.matches(written).count());
    added.retain(|(_, written)| model.matches(written).count() < it.text.matches(written).count());
    let share = |key: &str| it.share(|other| all(other.text).iter().any(|it| it.0 == key));
    let is_certain = |key: &str| {
        it.source.is_some()
            && (!key.starts_with('<') || model.contains("</") || model.contains("/>"))
    };
    lost.retain(|(key, _)| is_certain(key) || share(key).is_none_or(|it| it >= 0.5));
    added.retain(|(key, _)| is_certain(key) || share(key).is_none_or(|it| it < 0.5));
    let has = if it.source.is_some() { "The source has" } else { "The others have" };
    let found =
        (0..added.len().max(lost.len()).min(5)).map(|at| match (lost.get(at), added.get(at)) {
            (Some((_, theirs)), Some((_, ours))) => Found(
                format!("{has} {theirs:.80}; the translation has {ours:.80}"),
                Some(it.place(ours, ours)),
            ),
            (None, Some((_, ours))) => Found(
                format!("The translation has an extra {ours:.80}"),
                Some(it.place(ours, ours)),
            ),
            _ => Found(
                format!("{has} {:.80}; the translation lacks it, or has broken it", lost[at].1),
                None,
            ),
        });
    found.collect()
}

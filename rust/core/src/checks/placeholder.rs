//! A tag, address or placeholder of the source is lost, added or broken.

use foldhash::HashSet;

use super::issue::Found;
use super::segment::Segment;
use crate::text::placeholders::{self, forms};

/// What must be the same in both texts, and how it is written.
type Part<'a> = (String, &'a str);

fn tag_name(tag: &str) -> &str {
    tag.split([' ', '>']).next().unwrap_or_default().trim_end_matches('/')
}

/// Its attributes may be translated, but for where it leads.
fn tag_key(tag: &str) -> String {
    let address = [" href=", " src="].iter().find_map(|it| tag.split_once(it));
    let address =
        address.and_then(|it| it.1.split(['"', '\'', ' ', '>']).find(|it| !it.is_empty()));
    format!("{} {}", tag_name(tag).to_lowercase(), address.unwrap_or_default())
}

fn distinct(mut parts: Vec<Part>) -> Vec<Part> {
    parts.sort_by(|a, b| a.0.cmp(&b.0));
    parts.dedup_by(|a, b| a.0 == b.0);
    parts
}

fn parts<'a>(text: &'a str, found: &mut Vec<Part<'a>>, depth: usize) {
    for written in placeholders::find(text).into_iter().map(|it| &text[it]) {
        let mut fields = written.trim_matches(['{', '}']).splitn(3, ',').map(str::trim);
        match (written.as_bytes()[0], [fields.next(), fields.next(), fields.next()]) {
            // An entity is a character.
            (b'&', _) => {}
            (b'<', _) if written.ends_with('>') => found.push((tag_key(written), written)),
            // Languages differ in their plural forms, but each message needs `other`.
            (b'{', [Some(name), Some(kind), _]) => {
                let has_other = forms(written).any(|it| it.0 == "other");
                found.push((format!("{{{name},{kind},{has_other}"), written));
                let mut inner = Vec::new();
                for (selector, form) in forms(written).filter(|_| depth < 8) {
                    if kind == "select" && selector != "other" {
                        inner.push((format!("{{{name},{selector}"), selector));
                    } else if let Some(at) = form.find('#').filter(|_| kind != "select") {
                        inner.push((format!("{{{name}}}"), &form[at..=at]));
                    }
                    parts(form, &mut inner, depth + 1);
                }
                found.extend(distinct(inner));
            }
            // Arguments may be numbered, to change their order.
            (b'%', _) if !written.ends_with('%') => found.push((
                written.split_once('$').map_or(written.to_owned(), |it| format!("%{}", it.1)),
                written,
            )),
            _ => found.push((written.replace(' ', ""), written)),
        }
    }
}

fn all(text: &str) -> Vec<Part<'_>> {
    let mut found = Vec::new();
    parts(text, &mut found, 0);
    found
}

/// The first closing tag that does not close the last one opened.
fn misplaced_tag(text: &str) -> Option<&str> {
    let found = placeholders::find(text).into_iter().map(|it| &text[it]);
    let tags: Vec<_> = found.filter(|it| it.starts_with('<') && !it.ends_with("/>")).collect();
    let closed: HashSet<_> = tags.iter().filter_map(|it| tag_name(it).strip_prefix("</")).collect();
    let mut open = Vec::new();
    tags.into_iter().find(|tag| match tag_name(tag).strip_prefix("</") {
        Some(name) => open.pop() != Some(name),
        None => {
            open.extend(Some(&tag_name(tag)[1..]).filter(|it| closed.contains(it)));
            false
        }
    })
}

/// The arguments of `printf` that have neither a number nor a name, and so go by their order.
fn by_order<'a>(parts: &[Part<'a>]) -> Vec<&'a str> {
    let is_so = |it: &&str| it.starts_with('%') && !it[1..].contains(['$', '(', '{', '%', '#']);
    parts.iter().map(|it| it.1).filter(is_so).collect()
}

/// For a translation that has all the right parts.
fn out_of_order(it: &Segment, source: &str, ours: &[Part], theirs: &[Part]) -> Option<Found> {
    if let Some(tag) = misplaced_tag(it.text).filter(|_| misplaced_tag(source).is_none()) {
        let message = format!("{tag:.80} is out of place: it does not close the tag before it");
        return Some(Found(message, Some(it.place(tag, tag))));
    }
    let (ours, theirs) = (by_order(ours), by_order(theirs));
    let (own, _) =
        ours.iter().zip(&theirs).find(|it| it.0 != it.1 && ours.len() == theirs.len())?;
    let message = format!(
        "The source has {:.80} in that order; to move them, number them as in %2$s",
        theirs.join(" ")
    );
    Some(Found(message, Some(it.place(own, own))))
}

pub(super) fn check(it: &Segment) -> Vec<Found> {
    let Some(model) = it.model().map(|it| it.text) else { return Vec::new() };
    let (mut ours, mut theirs) = (all(it.text), all(model));
    // Plural forms between bars, of which each language has its own number.
    if !theirs.is_empty()
        && model.contains('|')
        && model.matches('|').count() != it.text.matches('|').count()
    {
        (ours, theirs) = (distinct(ours), distinct(theirs));
    }
    let (mut added, mut lost) = (ours.clone(), theirs.clone());
    lost.retain(|theirs| {
        added.iter().position(|it| it.0 == theirs.0).map(|at| added.remove(at)).is_none()
    });
    if lost.is_empty() && added.is_empty() {
        let source = it.source.filter(|_| ours.len() > 1);
        return source
            .and_then(|source| out_of_order(it, source, &ours, &theirs))
            .into_iter()
            .collect();
    }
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

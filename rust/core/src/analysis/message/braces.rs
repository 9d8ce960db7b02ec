//! Variables in braces: those of Python, .NET, Java, Fluent, i18next, Symfony and ICU.

use super::parts::Variable;
use crate::text::placeholders::{braces_length, forms};

/// A choice whose forms are still to be read.
pub(super) struct Opened<'a> {
    pub variable: Variable<'a>,
    pub is_plural: bool,
    /// Each selector with its text.
    pub forms: Vec<(&'a str, &'a str)>,
}

pub(super) enum Found<'a> {
    Variable(Variable<'a>),
    Choice(Opened<'a>),
}

fn is_name(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "_.-$[]".contains(c)) && !name.starts_with('.')
}

/// Fluent writes `[one] text` on a line for each form, with a `*` before the default.
fn fluent_forms(body: &str) -> Vec<(&str, &str)> {
    let each = body.split('[').skip(1).filter_map(|form| form.split_once(']'));
    each.map(|(selector, text)| (selector.trim(), text.trim_end_matches(['*', ' ', '\n'])))
        .collect()
}

/// Reads what starts at an opening brace, or at a `$` or `%` before one.
pub(super) fn read<'a>(rest: &'a str, unnumbered: &mut usize) -> Option<Found<'a>> {
    let start = rest.find('{')?;
    let written = &rest[..start + braces_length(&rest[start..])?];
    let inside = &written[start + 1..written.len() - 1];
    if let Some(inner) = inside.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        let name = inner.trim_matches(['{', '}', '-', ' ']).split([',', '|']).next()?.trim();
        let variable = Variable::argument(&format!("{{{{{name}}}}}"), "", written);
        return (!name.is_empty() && !name.contains(['{', '}']))
            .then_some(Found::Variable(variable));
    }
    let named = |name: &str, value_type: &str| {
        Variable::argument(
            &format!("{}{{{name}}}", rest[..start].trim_matches('$')),
            value_type,
            written,
        )
    };
    // Fluent may pass a variable to a function, as in `NUMBER($count)`.
    let bare = |head: &'a str| match head.split_once('(') {
        Some((function, given)) if function.trim().chars().all(|c| c.is_ascii_uppercase()) => {
            given.trim()
        }
        Some((term, _)) => term.trim(),
        None => head.trim(),
    };
    if let Some((head, body)) = inside.split_once("->").filter(|(head, _)| head.contains('$')) {
        let forms = fluent_forms(body);
        let is_plural = forms.iter().any(|(selector, _)| *selector == "other")
            && forms.iter().any(|(selector, _)| ["one", "1", "few"].contains(selector))
            || forms.len() == 1;
        return Some(Found::Choice(Opened {
            variable: named(bare(head).split([',', ')']).next()?, ""),
            is_plural,
            forms,
        }));
    }
    let name = bare(inside.split([',', ':', '!', ')']).next()?);
    if !is_name(name) || name.is_empty() && inside.starts_with(' ') {
        return None;
    }
    *unnumbered += usize::from(name.is_empty());
    let name = if name.is_empty() { (*unnumbered - 1).to_string() } else { name.into() };
    Some(match inside.split(',').nth(1).map_or("", str::trim) {
        kind @ ("plural" | "selectordinal" | "select") => {
            let (variable, forms) = (named(&name, ""), forms(&written[start..]).collect());
            Found::Choice(Opened { variable, is_plural: kind != "select", forms })
        }
        kind @ ("number" | "date" | "time") => Found::Variable(named(&name, kind)),
        // Forms after a word that ICU does not know, as when `plural` has been translated.
        kind if kind != "choice" && inside.matches(',').count() > 1 && inside.contains('{') => {
            Found::Variable(Variable::literal(written))
        }
        _ => Found::Variable(named(&name, "")),
    })
}

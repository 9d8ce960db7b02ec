//! Plural forms between bars, as Symfony, Laravel and Vue list them.

/// The text after an interval such as `{0}`, `[2,*]` or `]1,Inf[`, and whether that is one count.
fn after_interval(form: &str) -> Option<(&str, bool)> {
    let inside = form.trim_start().strip_prefix(['{', '[', ']'])?;
    let (counts, rest) = inside.split_once(['}', '[', ']'])?;
    let is_interval = counts.contains(|c: char| c.is_ascii_digit())
        && counts.chars().all(|c| c.is_ascii_digit() || " ,*-+Inf".contains(c));
    is_interval.then_some((rest, !counts.contains(',')))
}

/// Forms of one sentence share much of their spelling, as the cells of a table do not.
fn are_alike(first: &str, second: &str) -> bool {
    let letters: Vec<_> = first.trim().chars().take(400).collect();
    let shared =
        letters.windows(3).filter(|gram| second.contains(&gram.iter().collect::<String>())).count();
    shared > 0 && 3 * shared >= letters.len()
}

/// Each form's text, and whether an interval gives it a single count. Other text is one form.
pub fn listed_forms(text: &str) -> Vec<(&str, bool)> {
    let forms: Vec<_> = text.splitn(8, '|').collect();
    if let [.., before_last, last] = forms[..] {
        if let Some(all) = forms
            .iter()
            .map(|form| after_interval(form))
            .collect::<Option<Vec<_>>>()
            .filter(|all| all.iter().any(|(_, is_one)| !is_one))
        {
            return all;
        }
        let is_balanced = |form: &&str| form.matches('{').count() == form.matches('}').count();
        let is_plural = are_alike(before_last, last) || are_alike(last, before_last);
        if forms.len() <= 6 && forms.iter().all(is_balanced) && is_plural {
            return forms.into_iter().map(|form| (form, false)).collect();
        }
    }
    vec![(text, false)]
}

//! The confidence that best parts correct words from wrong ones.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Criterion {
    Mcc,
    Cer,
}

/// Words at or above it are called correct. Ties in one criterion go by the other.
pub fn best_threshold(confidences: &[f64], correct: &[bool], criterion: Criterion) -> f64 {
    let mut words: Vec<_> = confidences.iter().copied().zip(correct.iter().copied()).collect();
    words.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let ok = correct.iter().filter(|it| **it).count() as f64;
    let bad = words.len() as f64 - ok;
    let cost = |ok_kept: f64, bad_kept: f64| {
        let kept = ok_kept + bad_kept;
        let spread = (kept * (ok + bad - kept) * ok * bad).sqrt();
        let mcc = if spread > 0.0 { (ok_kept * bad - bad_kept * ok) / spread } else { 0.0 };
        let errors = ok - ok_kept + bad_kept;
        if criterion == Criterion::Mcc { (-mcc, errors) } else { (errors, -mcc) }
    };
    let mut best = (cost(ok, bad), words.first().map_or(0.0, |it| it.0.min(0.0)));
    let mut kept = [bad, ok];
    for (at, &(level, correct)) in words.iter().enumerate() {
        kept[usize::from(correct)] -= 1.0;
        let threshold = match words.get(at + 1) {
            Some(&(next, _)) if next == level => continue,
            // Between two neighbouring floats, the midpoint can round down to the lower.
            Some(&(next, _)) => (level / 2.0 + next / 2.0).max(level.next_up()),
            None => level.next_up(),
        };
        if cost(kept[1], kept[0]) < best.0 {
            best = (cost(kept[1], kept[0]), threshold);
        }
    }
    best.1
}

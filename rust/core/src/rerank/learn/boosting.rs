//! Boosting for reranking (Collins, 2000), with the sparse updates of Collins and Koo (2005).

use super::problem::Problem;
use crate::control::Control;
use crate::error::Result;

const SMOOTHING: f64 = 0.0025;

struct Pairs<'a> {
    problem: Problem<'a>,
    /// For each list, its best row.
    best: Vec<usize>,
    /// For each row, its gap in quality times the exponential of minus its margin.
    losses: Vec<f64>,
    /// For each column, the loss of the pairs where only the best has it, and only the rival.
    sums: Vec<[f64; 2]>,
}

impl Pairs<'_> {
    fn value(&self, row: usize, column: usize) -> f64 {
        let rows = &self.problem.rows;
        let start = rows.row_starts[row] as usize;
        let columns = &rows.columns[start..rows.row_starts[row + 1] as usize];
        columns.binary_search(&(column as u32)).map_or(0.0, |at| rows.values[start + at].into())
    }

    fn add_loss(&mut self, best: usize, rival: usize, loss: f64) {
        let mut theirs = self.problem.rows.row(rival).map(|(column, _)| column).peekable();
        for (column, _) in self.problem.rows.row(best) {
            while let Some(other) = theirs.next_if(|&other| other < column) {
                self.sums[other][1] += loss;
            }
            if theirs.next_if_eq(&column).is_none() {
                self.sums[column][0] += loss;
            }
        }
        theirs.for_each(|other| self.sums[other][1] += loss);
    }

    /// Each best row with each rival that is worse.
    fn all(&self) -> impl Iterator<Item = (usize, usize)> {
        let lists = self.problem.lists.iter().zip(&self.best);
        let pairs = lists
            .flat_map(|(&list, &best)| self.problem.rows.list(list).map(move |row| (best, row)));
        pairs.filter(|&(_, rival)| self.losses[rival] > 0.0)
    }

    /// The weight, of some from 0 up, that gives this column the least loss by itself.
    fn fit_alone(&mut self, column: usize) -> f64 {
        let leads =
            self.all().map(|(best, it)| (it, self.value(best, column) - self.value(it, column)));
        let leads: Vec<_> = leads.collect();
        let loss = |weight: f64| {
            leads.iter().map(|&(row, lead)| self.losses[row] * (-weight * lead).exp()).sum::<f64>()
        };
        let tried =
            (0..=20).map(|k| self.problem.factors[column] * 2f64.powf(f64::from(k) / 2.0 - 8.0));
        let tried = [0.0].into_iter().chain(tried).map(|weight| (weight, loss(weight)));
        let (weight, _) = tried.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        leads.into_iter().for_each(|(row, lead)| self.losses[row] *= (-weight * lead).exp());
        weight
    }
}

/// `base` is the column of the decoder's score. Of the rest, only the binary ones take part.
pub fn boost(
    problem: Problem,
    base: Option<usize>,
    rounds: usize,
    control: &Control,
) -> Result<Vec<f64>> {
    let (rows, width) = (problem.rows, problem.rows.width);
    let mut pairs = Pairs {
        problem,
        best: problem.lists.iter().map(|&list| problem.best_first(list)[0]).collect(),
        losses: vec![0.0; problem.quality.len()],
        sums: vec![[0.0; 2]; width],
    };
    let mut places_of = vec![Vec::new(); width];
    let mut usable: Vec<_> = problem.factors.iter().map(|&factor| factor > 0.0).collect();
    for (place, &list) in (0u32..).zip(problem.lists) {
        control.check()?;
        let qualities = rows.list(list).map(|row| problem.quality[row]);
        let worst = qualities.filter(|it| it.is_finite()).reduce(f64::min).unwrap_or(0.0);
        for row in rows.list(list) {
            let gap = problem.quality[pairs.best[place as usize]] - problem.quality[row].max(worst);
            pairs.losses[row] = gap.max(0.0);
            for (column, value) in rows.row(row) {
                usable[column] &= value == 1.0;
                if usable[column] && places_of[column].last() != Some(&place) {
                    places_of[column].push(place);
                }
            }
        }
    }
    let mut weights = vec![0.0; width];
    if let Some(base) = base {
        weights[base] = pairs.fit_alone(base);
    }
    for (best, rival) in pairs.all().collect::<Vec<_>>() {
        control.check()?;
        pairs.add_loss(best, rival, pairs.losses[rival]);
    }
    let mut total: f64 = pairs.losses.iter().sum();
    for _ in 0..rounds {
        let gains = (0..width).filter(|&column| usable[column]).map(|column| {
            let [plus, minus] = pairs.sums[column].map(|sum| sum.max(0.0).sqrt());
            (column, (plus - minus).abs())
        });
        let best = gains.reduce(|best, next| if next.1 > best.1 { next } else { best });
        let Some((column, _)) = best.filter(|&(_, gain)| gain > 0.0 && total > 0.0) else {
            break;
        };
        let [plus, minus] = pairs.sums[column].map(|sum| sum.max(0.0) + SMOOTHING * total);
        let step = 0.5 * (plus / minus).ln();
        weights[column] += step;
        for place in places_of[column].iter().map(|&place| place as usize) {
            control.check()?;
            let best = pairs.best[place];
            let ours = pairs.value(best, column);
            for rival in rows.list(problem.lists[place]) {
                let lead = ours - pairs.value(rival, column);
                if lead != 0.0 {
                    let change = pairs.losses[rival] * (-step * lead).exp_m1();
                    pairs.add_loss(best, rival, change);
                    pairs.losses[rival] += change;
                    total += change;
                }
            }
        }
    }
    Ok(weights)
}

//! Rows less the first of their list. A list's rows share most of their features, and only their
//! differences change a softmax or a hinge, so these give the same losses with fewer cells.

use super::problem::Problem;

/// The starts, columns and values of the rows. Columns are numbered among those with a factor.
/// Rows of other lists than the problem's are empty.
pub fn relative_rows(problem: &Problem) -> (Vec<u64>, Vec<u32>, Vec<f32>) {
    let rows = &problem.rows;
    let mut free = 0..;
    let numbers: Vec<Option<u32>> =
        problem.factors.iter().map(|it| if *it == 0.0 { None } else { free.next() }).collect();
    let mut wanted = vec![false; rows.list_starts.len() - 1];
    problem.lists.iter().for_each(|&list| wanted[list as usize] = true);
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for (list, is_wanted) in (0..).zip(wanted) {
        let own = rows.list(list);
        let first: Vec<_> = rows.row(own.start).filter(|_| is_wanted).collect();
        for row in own {
            let mut push = |(column, value): (usize, f64)| {
                if let Some(number) = numbers[column].filter(|_| value != 0.0) {
                    columns.push(number);
                    values.push(value as f32);
                }
            };
            let mut base = first.iter().map(|it| (it.0, -it.1)).peekable();
            for (column, value) in rows.row(row).take_while(|_| is_wanted) {
                std::iter::from_fn(|| base.next_if(|it| it.0 < column)).for_each(&mut push);
                push((column, value + base.next_if(|it| it.0 == column).map_or(0.0, |it| it.1)));
            }
            base.for_each(push);
            starts.push(columns.len() as u64);
        }
    }
    (starts, columns, values)
}

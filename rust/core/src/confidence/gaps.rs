//! The gaps before, between and after the words, each described by the words on its two sides.

use crate::columns::Features;

/// The left word's columns, the right word's, and whether the gap is the first and the last.
pub fn width(columns: usize) -> usize {
    2 * columns + 2
}

/// Past an end of the sentence, the features are 0.
pub fn features(words: &Features) -> Features {
    let (mut values, nothing) = (Vec::new(), vec![0.0; words.width]);
    for bounds in words.offsets.windows(2) {
        let row = |at: usize| &words.values[at * words.width..][..words.width];
        for gap in bounds[0]..=bounds[1] {
            let (first, last) = (gap == bounds[0], gap == bounds[1]);
            values.extend(if first { &nothing } else { row(gap - 1) });
            values.extend(if last { &nothing } else { row(gap) });
            values.extend([first, last].map(f32::from));
        }
    }
    let offsets = words.offsets.iter().enumerate().map(|(before, row)| row + before).collect();
    Features { values, width: width(words.width), offsets }
}

/// A gap's word is the one after it, or `nothing` at the end.
pub fn words<W: Clone>(words: &[W], offsets: &[usize], nothing: &W) -> Vec<W> {
    offsets.windows(2).flat_map(|it| words[it[0]..it[1]].iter().chain([nothing])).cloned().collect()
}

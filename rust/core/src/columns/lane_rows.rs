//! Puts the lanes of `lane_sums.rs` in the order of the paper's columns, four words at a time.

use super::units::{PAPER, RUN, WEIGHTINGS};
use crate::align::METHODS;
use crate::simd::{AHEAD, LINE, MOST_LANES as LANES, QUARTER, Vector, prefetch};

/// The words that one vector is for. Lane `WORDS * history + word` has one of them.
pub(super) const WORDS: usize = QUARTER;

/// Some words' values, by weighting and then method.
pub(super) type Run<Lanes> = [Lanes; RUN];

/// The rotation that brings the subsets of a block's nth four words to the low bits of their lanes.
/// It takes one instruction, where a shift of all lanes by the same variable takes two.
#[inline(always)]
pub(super) fn turns<V: Vector>(nth: usize) -> V {
    V::splat((WORDS * nth).wrapping_neg() as u32)
}

/// A row is written as this many vectors. The last has only a few columns.
const PARTS: usize = PAPER.div_ceil(LANES);

/// For each part of a row, where its columns lie in two vectors that have a history in each quarter,
/// and the first and second four values of each run. The ninth values are not among them.
const AMONG_EIGHT: [[u32; LANES]; PARTS] = {
    let (mut places, mut column) = ([[0; LANES]; PARTS], 0);
    while column < PAPER {
        let (history, at) = (column / RUN, column % RUN);
        places[column / LANES][column % LANES] =
            (at / QUARTER * LANES + history * QUARTER + at % QUARTER) as u32;
        column += 1;
    }
    places
};

/// For each word and part, the places that keep those values, and take the ninths from a second vector.
const WITH_NINTHS: [[[u32; LANES]; PARTS]; WORDS] = {
    let (mut places, mut cell) = ([[[0; LANES]; PARTS]; WORDS], 0);
    while cell < WORDS * PAPER {
        let (word, column) = (cell / PAPER, cell % PAPER);
        let is_ninth = column % RUN == RUN - 1;
        let place = if is_ninth { LANES + column / RUN * WORDS + word } else { column % LANES };
        places[word][column / LANES][column % LANES] = place as u32;
        cell += 1;
    }
    places
};

/// Starts up to four `rows` with their words' values, in the order of the paper's columns.
#[inline(always)]
pub(super) fn write_rows<V: Vector>(run: Run<V>, rows: &mut [f32], width: usize) {
    let [a, b, c, d, e, f, g, h, ninths] = run;
    let (low, high) = (V::transposed_quarters([a, b, c, d]), V::transposed_quarters([e, f, g, h]));
    let rows: &mut [u32] = bytemuck::cast_slice_mut(rows);
    prefetch_rows(rows);
    for word in 0..WORDS {
        let Some(row) = rows.get_mut(word * width..word * width + PAPER) else { return };
        for part in 0..PARTS {
            let (start, count) = (part * LANES, LANES.min(PAPER - part * LANES));
            let eights = low[word].permuted_with(high[word], V::load(&AMONG_EIGHT[part]));
            let values = eights.permuted_with(ninths, V::load(&WITH_NINTHS[word][part]));
            row[start..start + count].copy_from_slice(&values.lanes()[..count]);
        }
    }
}

/// Four rows fill nine vectors: two for each, and a last one with what is left of all four.
/// For each of their lanes, this has the place of its subset among the vectors of the three
/// methods. Then it has where its table starts, among those of the three weightings.
const LOOK_UPS: [[[u32; LANES]; 2]; RUN] = {
    let (mut places, mut cell) = ([[[0; LANES]; 2]; RUN], 0);
    while cell < WORDS * PAPER {
        let (word, column) = (cell / PAPER, cell % PAPER);
        let (history, weighting, method) = (column / RUN, column % RUN / METHODS, column % METHODS);
        let (vector, lane) = match column / LANES {
            part @ 0..2 => (2 * word + part, column % LANES),
            _ => (RUN - 1, word * QUARTER + column % LANES),
        };
        places[vector][0][lane] = (method * LANES + history * WORDS + word) as u32;
        places[vector][1][lane] = (weighting * LANES) as u32;
        cell += 1;
    }
    places
};

/// Starts the `rows` of one block, for a list that has one team and `tables` of posteriors.
///
/// The `subsets` are put in the order of the columns once, so that the values need no more moving.
#[inline(always)]
pub(super) fn look_up_rows<V: Vector>(
    tables: [V; WEIGHTINGS],
    subsets: [V; METHODS],
    rows: &mut [f32],
    width: usize,
) {
    let mut in_order = [V::splat(0); RUN];
    for (vector, [places, _]) in in_order.iter_mut().zip(&LOOK_UPS) {
        *vector = picked(subsets, V::load(places), V::load(places));
    }
    let rows: &mut [u32] = bytemuck::cast_slice_mut(rows);
    for (nth, rows) in rows.chunks_mut(WORDS * width).enumerate() {
        prefetch_rows(rows);
        let ends = look_up(tables, &in_order, RUN - 1, turns(nth));
        for word in 0..WORDS {
            let Some(row) = rows.get_mut(word * width..word * width + PAPER) else { break };
            for part in 0..2 {
                look_up(tables, &in_order, 2 * word + part, turns(nth))
                    .store(&mut row[part * LANES..]);
            }
            row[2 * LANES..].copy_from_slice(&ends.lanes()[word * QUARTER..][..QUARTER]);
        }
    }
}

/// The posteriors of one of the nine vectors.
#[inline(always)]
fn look_up<V: Vector>(tables: [V; WEIGHTINGS], subsets: &Run<V>, vector: usize, turns: V) -> V {
    let starts = V::load(&LOOK_UPS[vector][1]);
    let subsets = subsets[vector].rotate_left(turns) & V::splat(LANES as u32 - 1);
    picked(tables, subsets | starts, starts)
}

/// The lanes at these `places` among three `vectors`. Each lies in the same one as its `near` place.
#[inline(always)]
fn picked<V: Vector>([first, second, third]: [V; 3], places: V, near: V) -> V {
    let is_third = near.greater(V::splat(2 * LANES as u32 - 1));
    first.permuted_with(second, places) & !is_third | third.permuted(places) & is_third
}

/// Asks for as much memory as four rows have, some way past these.
#[inline(always)]
fn prefetch_rows(rows: &[u32]) {
    for byte in (0..WORDS * PAPER * size_of::<u32>()).step_by(LINE) {
        prefetch(rows, (4 * AHEAD + byte) / size_of::<u32>());
    }
}

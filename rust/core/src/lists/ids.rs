//! A decoder's token ids, which stay in the caller's array.

use std::ops::{BitOr, Range};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use crate::error::Error;
use crate::simd::{AHEAD, Isa, Kernel, LINE, ROWS_AHEAD, Vector, prefetch, prefetch_row};

/// The aligner has a table that ids index. No vocabulary comes near this.
pub const MOST_IDS: usize = 1 << 22;

/// Any type of whole number that an array of ids may have.
pub trait TokenId: Pod + BitOr<Output = Self> + Into<i128> + Send + Sync {}

impl<T: Pod + BitOr<Output = T> + Into<i128> + Send + Sync> TokenId for T {}

/// An array of 32-bit ids, signed or not, seen as unsigned ones.
struct Unsigned<T>(Box<dyn AsRef<[T]> + Send + Sync>);

impl<T: TokenId> AsRef<[u32]> for Unsigned<T> {
    fn as_ref(&self) -> &[u32] {
        bytemuck::cast_slice((*self.0).as_ref())
    }
}

/// Rows of ids, a row for each hypothesis, which have been checked.
///
/// The owner of a borrowed array may still write to it. So code that indexes by an id must bound
/// the id again, and may rely only on the rows, which are a copy.
#[derive(Clone)]
pub struct Ids {
    values: Arc<dyn AsRef<[u32]> + Send + Sync>,
    pub(super) rows: Arc<Vec<Range<usize>>>,
    /// Of all the rows together.
    pub(super) count: usize,
    /// A power of two that is above every id.
    pub(super) bound: usize,
    /// Each row in decimal digits, once something has asked for its text.
    texts: OnceLock<Vec<OnceLock<String>>>,
}

impl std::fmt::Debug for Ids {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        to.debug_list().entries((0..self.rows.len()).map(|row| self.row(row))).finish()
    }
}

/// What is wrong with one row of ids. The caller knows which sentence that row is of.
#[derive(Debug)]
pub struct BadRow {
    pub row: usize,
    pub error: Error,
}

impl Ids {
    /// Checks that each of the `rows` lies within the `array`, with ids below `MOST_IDS`.
    ///
    /// An array of 32-bit ids is borrowed. The rows of any other are narrowed to that as they are
    /// checked, so that one kernel serves all.
    pub fn new<T: TokenId>(
        array: impl AsRef<[T]> + Send + Sync + 'static,
        mut rows: Vec<Range<usize>>,
        isa: Isa,
    ) -> Result<Self, BadRow> {
        let (values, mut count, mut all_touch) = (array.as_ref(), 0, true);
        let mut end = rows.first().map_or(0, |first| first.start);
        for (row, range) in rows.iter().enumerate() {
            if range.start > range.end || range.end > values.len() {
                let error = Error::new("the offsets of the token ids do not fit their array");
                return Err(BadRow { row, error });
            }
            count += range.end - range.start;
            (all_touch, end) = (all_touch & (range.start == end), range.end);
        }
        let is_borrowed = size_of::<T>() == size_of::<u32>();
        let mut narrowed = Vec::with_capacity(if is_borrowed { 0 } else { count });
        // No id is above the union of their bits, which is quicker to find than the highest.
        let mut union = T::zeroed();
        // Arrow's rows lie end to end, and padded ones have gaps between them.
        for (at, run) in rows.chunks(if all_touch { usize::MAX } else { 1 }).enumerate() {
            if let Some(later) = rows.get(at + ROWS_AHEAD) {
                prefetch_row(&values[later.clone()]);
            }
            let ids = &values[run[0].start..run[run.len() - 1].end];
            union = union | if all_touch { isa.run(Union(ids)) } else { union_of(ids) };
            if !is_borrowed {
                narrowed.extend(ids.iter().map(|&id| id.into() as u32));
            }
        }
        if !(0..MOST_IDS as i128).contains(&union.into()) {
            find_bad_id(values, &rows)?;
        }
        let bound = (union.into() as usize % MOST_IDS + 1).next_power_of_two();
        let values: Arc<dyn AsRef<[u32]> + Send + Sync> = if is_borrowed {
            Arc::new(Unsigned(Box::new(array)))
        } else {
            let mut start = 0;
            for row in &mut rows {
                *row = start..start + row.len();
                start = row.end;
            }
            Arc::new(narrowed)
        };
        Ok(Self { values, rows: Arc::new(rows), count, bound, texts: OnceLock::new() })
    }

    #[inline]
    pub(super) fn values(&self) -> &[u32] {
        (*self.values).as_ref()
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[u32] {
        &self.values()[self.rows[row].clone()]
    }

    /// The row as text, in which each id is a word.
    pub(super) fn text(&self, row: usize) -> &str {
        let texts = self.texts.get_or_init(|| vec![OnceLock::new(); self.rows.len()]);
        texts[row].get_or_init(|| in_digits(self.row(row)))
    }
}

/// The bits that any of the `ids` has.
#[inline(always)]
fn union_of<T: TokenId>(ids: &[T]) -> T {
    ids.iter().fold(T::zeroed(), |bits, &id| bits | id)
}

/// The same for many ids. This is the first to read them, so it mostly waits for memory.
struct Union<'a, T>(&'a [T]);

impl<T: TokenId> Kernel for Union<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<V: Vector>(self) -> T {
        let (lines, rest) = bytemuck::cast_slice::<T, u8>(self.0).as_chunks::<LINE>();
        let mut union = [0u64; LINE / 8];
        for line in lines {
            prefetch(line, 3 * AHEAD);
            let line: [u64; LINE / 8] = bytemuck::pod_read_unaligned(line);
            union = std::array::from_fn(|at| union[at] | line[at]);
        }
        union_of::<T>(bytemuck::cast_slice(&union)) | union_of(bytemuck::cast_slice(rest))
    }
}

/// Ids as a reader is shown them, with a space between them.
pub(super) fn in_digits(ids: &[u32]) -> String {
    let mut text = String::new();
    push_digits(ids.iter().copied(), &mut text);
    text
}

pub(super) fn push_digits(ids: impl Iterator<Item = u32>, text: &mut String) {
    let mut digits = itoa::Buffer::new();
    for (place, id) in ids.enumerate() {
        if place > 0 {
            text.push(' ');
        }
        text.push_str(digits.format(id));
    }
}

/// What is wrong with this id, where ids must be below `size`.
pub(super) fn bad_id(id: i128, size: usize) -> Option<Error> {
    let cause = if (0..size as i128).contains(&id) {
        return None;
    } else if id < 0 {
        format!("a token id is {id}; if that is padding, give the lengths")
    } else if size < MOST_IDS {
        format!("a token id is {id}, and the vocabulary has {size} pieces")
    } else {
        format!("a token id is {id}, and ids must be below {MOST_IDS}")
    };
    Some(Error::new(cause))
}

#[cold]
fn find_bad_id<T: TokenId>(values: &[T], rows: &[Range<usize>]) -> Result<(), BadRow> {
    for (row, range) in rows.iter().enumerate() {
        if let Some(error) =
            values[range.clone()].iter().find_map(|&id| bad_id(id.into(), MOST_IDS))
        {
            return Err(BadRow { row, error });
        }
    }
    Ok(())
}

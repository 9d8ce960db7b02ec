//! An encoder's vectors for the pieces of a batch's texts.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::error::{Result, refuse};

/// A vector has unit length, in whole numbers, so that sums are the same on every machine.
pub const UNIT: f32 = 32_000.0;

#[derive(Debug)]
pub struct Encoded {
    /// In bytes of the text, and in order.
    pub pieces: Vec<Range<usize>>,
    pub width: usize,
    /// Piece by piece.
    pub values: Vec<i16>,
    /// Their mean, which is shorter than a unit.
    pub centre: Vec<i16>,
}

impl Encoded {
    /// `pieces` are in characters, and each has a row of `width` values.
    pub fn new(text: &str, pieces: &[[usize; 2]], values: &[f32], width: usize) -> Result<Self> {
        let bytes: Vec<_> = text.char_indices().map(|it| it.0).chain([text.len()]).collect();
        let fits = |it: &[usize; 2]| it[0] <= it[1] && it[1] < bytes.len();
        if width == 0 || values.len() != pieces.len() * width || !pieces.iter().all(fits) {
            refuse!("the encoder's vectors do not fit the text");
        }
        if !values.iter().all(|it| it.is_finite()) {
            refuse!("the encoder gave a value that is not a finite number");
        }
        let (mut kept, mut units, mut sums) = (Vec::new(), Vec::new(), vec![0i64; width]);
        for (&[start, end], row) in pieces.iter().zip(values.chunks_exact(width)) {
            let whole = &text[bytes[start]..bytes[end]];
            let (start, size) = (bytes[end] - whole.trim_start().len(), whole.trim().len());
            if size > 0 {
                let scale = UNIT / row.iter().map(|it| it * it).sum::<f32>().sqrt().max(1e-9);
                units.extend(row.iter().map(|it| (it * scale) as i16));
                let row = &units[units.len() - width..];
                sums.iter_mut().zip(row).for_each(|(sum, &it)| *sum += i64::from(it));
                kept.push(start..start + size);
            }
        }
        let centre = sums.iter().map(|it| (it / kept.len().max(1) as i64) as i16).collect();
        Ok(Self { pieces: kept, width, values: units, centre })
    }

    pub fn row(&self, piece: usize) -> &[i16] {
        &self.values[piece * self.width..][..self.width]
    }

    /// The pieces that overlap these bytes, or else the nearest. It must have a piece.
    pub fn within(&self, bytes: &Range<usize>) -> Range<usize> {
        let last = self.pieces.len() - 1;
        let start = self.pieces.partition_point(|it| it.end <= bytes.start).min(last);
        start..self.pieces.partition_point(|it| it.start < bytes.end).max(start + 1)
    }
}

/// A piece's best match in another text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best {
    pub cosine: f32,
    /// The best cosine without what each text's pieces have in common, which aligns better.
    pub contrast: f32,
    /// The piece that has that.
    pub piece: usize,
    /// Whether this is that piece's best too.
    pub is_mutual: bool,
}

/// For each of two texts, its pieces' best matches in the other.
pub type BothWays = Arc<[Vec<Best>; 2]>;

#[derive(Debug, Default)]
pub struct Vectors {
    pub by_text: HashMap<String, Arc<Encoded>>,
    /// The pairs of texts that have been matched, by their addresses. Members of a pool share them.
    pub(crate) matched: Mutex<HashMap<[usize; 2], BothWays>>,
}

impl Vectors {
    pub fn of(texts: impl IntoIterator<Item = (String, Arc<Encoded>)>) -> Result<Self> {
        let by_text: HashMap<_, _> = texts.into_iter().collect();
        let width = by_text.values().next().map(|it| it.width);
        let fits = |(text, it): (&String, &Arc<Encoded>)| {
            Some(it.width) == width && it.pieces.iter().all(|it| text.get(it.clone()).is_some())
        };
        if !by_text.iter().all(fits) {
            refuse!("the encoder's vectors do not fit the texts");
        }
        Ok(Self { by_text, ..Self::default() })
    }
}

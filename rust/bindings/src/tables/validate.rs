//! Checks a producer's arrays. Arrow's interface takes their offsets and their text on trust.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, GenericListArray, GenericStringArray, OffsetSizeTrait, RecordBatch, StringViewArray,
};
use arrow_schema::DataType;
use wce_core::{Error, Result};

use super::views::runs;

/// When a column is checked. A table must pass both stages, in this order, before it is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// When its producer hands it over. No other thread can start before this is done.
    Arrival,
    /// A batch at a time, on any thread. That also brings the bytes into its cache.
    Slice,
}

impl Stage {
    /// Arrow's check of other types reads all that a slice is cut from, such as a whole dictionary.
    fn of(kind: &DataType) -> Self {
        use DataType::*;
        match kind {
            List(item) | LargeList(item) | FixedSizeList(item, _) => Self::of(item.data_type()),
            Struct(fields) if fields.iter().all(|it| Self::of(it.data_type()) == Self::Slice) => {
                Self::Slice
            }
            Null | Boolean | Utf8 | LargeUtf8 | Utf8View => Self::Slice,
            _ if kind.is_primitive() => Self::Slice,
            _ => Self::Arrival,
        }
    }
}

/// Refuses a table in which reading a value could go out of bounds, or give text that is not UTF-8.
pub fn validate(rows: &RecordBatch, stage: Stage) -> Result<()> {
    let columns = rows.schema_ref().fields().iter().zip(rows.columns());
    for (field, column) in columns.filter(|(field, _)| Stage::of(field.data_type()) == stage) {
        validate_array(column).map_err(|cause| {
            Error::new(format!("the column {:?} is damaged: {cause:.200}", field.name()))
        })?;
    }
    Ok(())
}

type Outcome<T = ()> = std::result::Result<T, String>;

const NOT_UTF8: &str = "its text is not UTF-8";

/// A stream may be thousands of slices of one table, so the common types are checked only as far as
/// the slice reaches.
fn validate_array(array: &dyn Array) -> Outcome {
    match array.data_type() {
        DataType::List(_) => validate_list(array.as_list::<i32>()),
        DataType::LargeList(_) => validate_list(array.as_list::<i64>()),
        DataType::FixedSizeList(..) => validate_array(array.as_fixed_size_list().values()),
        DataType::Struct(_) => {
            array.as_struct().columns().iter().try_for_each(|it| validate_array(it))
        }
        DataType::Utf8 => validate_text(array.as_string::<i32>()),
        DataType::LargeUtf8 => validate_text(array.as_string::<i64>()),
        DataType::Utf8View => validate_views(array.as_string_view()),
        kind if kind.is_primitive() => Ok(()),
        _ => array.to_data().validate_full().map_err(|error| error.to_string()),
    }
}

/// The values that some offsets cover, if they rise and lie within an array of this `size`.
pub fn reach<O: OffsetSizeTrait>(offsets: &[O], size: usize) -> Outcome<Range<usize>> {
    let ends = offsets
        .first()
        .and_then(|at| at.to_usize())
        .zip(offsets.last().and_then(|at| at.to_usize()));
    // With no early exit, the comparisons fill vectors.
    let neighbours = offsets.iter().zip(offsets.iter().skip(1));
    let rises = neighbours.fold(true, |rises, (one, next)| rises & (one <= next));
    match ends {
        Some((start, end)) if end <= size && rises => Ok(start..end),
        _ => Err("its offsets must rise, and lie within its values".to_owned()),
    }
}

fn validate_list<O: OffsetSizeTrait>(lists: &GenericListArray<O>) -> Outcome {
    let items = reach(lists.value_offsets(), lists.values().len())?;
    validate_array(&lists.values().slice(items.start, items.len()))
}

/// Arrow checks where they point. It would check the text one view at a time, which is slower
/// than checking each run of texts that lie end to end.
fn validate_views(texts: &StringViewArray) -> Outcome {
    let bytes = texts.clone().to_binary_view();
    validate_array(&bytes)?;
    let is_text = |run| simdutf8::basic::from_utf8(run).is_ok();
    if runs(&bytes, 0..bytes.len()).all(is_text) { Ok(()) } else { Err(NOT_UTF8.to_owned()) }
}

fn validate_text<O: OffsetSizeTrait>(texts: &GenericStringArray<O>) -> Outcome {
    // A stretch at a time, so that its bytes are still in the cache when its offsets are checked.
    const STRETCH: usize = 256;
    let (offsets, bytes) = (texts.value_offsets(), texts.value_data());
    reach(offsets, bytes.len())?;
    for first in (0..texts.len()).step_by(STRETCH) {
        let offsets = &offsets[first..=texts.len().min(first + STRETCH)];
        let start = offsets[0].as_usize();
        let text = simdutf8::basic::from_utf8(&bytes[start..offsets[offsets.len() - 1].as_usize()]);
        let is_whole =
            |text: &str| offsets.iter().all(|at| text.is_char_boundary(at.as_usize() - start));
        if !text.is_ok_and(is_whole) {
            return Err(NOT_UTF8.to_owned());
        }
    }
    Ok(())
}

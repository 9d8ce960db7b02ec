//! Checks a producer's arrays. Arrow's interface takes their offsets and their text on trust.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, GenericListArray, GenericStringArray, OffsetSizeTrait, RecordBatch};
use arrow_schema::DataType;
use wce_core::{Error, Result};

/// What is checked. A table must pass both, in this order, before its values are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Layout,
    /// That strings are UTF-8. This reads every byte, so it waits until the bytes are needed anyway.
    Text,
}

/// Refuses a table in which reading a value could go out of bounds.
pub fn validate(rows: &RecordBatch, part: Part) -> Result<()> {
    for (field, column) in rows.schema_ref().fields().iter().zip(rows.columns()) {
        validate_array(column, part).map_err(|cause| {
            Error::new(format!("the column {:?} is damaged: {cause:.200}", field.name()))
        })?;
    }
    Ok(())
}

type Outcome<T = ()> = std::result::Result<T, String>;

/// Arrow's own check reads all of the arrays that a slice is cut from. A stream may be thousands of
/// slices of one table, so the common types are checked here, as far as the slice reaches.
fn validate_array(array: &dyn Array, part: Part) -> Outcome {
    match array.data_type() {
        DataType::List(_) => validate_list(array.as_list::<i32>(), part),
        DataType::LargeList(_) => validate_list(array.as_list::<i64>(), part),
        DataType::FixedSizeList(..) => validate_array(array.as_fixed_size_list().values(), part),
        DataType::Struct(_) => {
            array.as_struct().columns().iter().try_for_each(|it| validate_array(it, part))
        }
        DataType::Utf8 => validate_text(array.as_string::<i32>(), part),
        DataType::LargeUtf8 => validate_text(array.as_string::<i64>(), part),
        kind if kind.is_primitive() || part == Part::Text => Ok(()),
        _ => array.to_data().validate_full().map_err(|error| error.to_string()),
    }
}

/// The values that some offsets cover, if they rise and lie within an array of this `size`.
fn reach<O: OffsetSizeTrait>(offsets: &[O], size: usize) -> Outcome<Range<usize>> {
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

fn validate_list<O: OffsetSizeTrait>(lists: &GenericListArray<O>, part: Part) -> Outcome {
    let offsets = lists.value_offsets();
    let items = match part {
        Part::Layout => reach(offsets, lists.values().len())?,
        Part::Text => offsets[0].as_usize()..offsets[lists.len()].as_usize(),
    };
    validate_array(&lists.values().slice(items.start, items.len()), part)
}

fn validate_text<O: OffsetSizeTrait>(texts: &GenericStringArray<O>, part: Part) -> Outcome {
    // A stretch at a time, so that its bytes are still in the cache when its offsets are checked.
    const STRETCH: usize = 256;
    let (offsets, bytes) = (texts.value_offsets(), texts.value_data());
    if part == Part::Layout {
        return reach(offsets, bytes.len()).map(drop);
    }
    for first in (0..texts.len()).step_by(STRETCH) {
        let offsets = &offsets[first..=texts.len().min(first + STRETCH)];
        let start = offsets[0].as_usize();
        let text = simdutf8::basic::from_utf8(&bytes[start..offsets[offsets.len() - 1].as_usize()]);
        let is_whole =
            |text: &str| offsets.iter().all(|at| text.is_char_boundary(at.as_usize() - start));
        if !text.is_ok_and(is_whole) {
            return Err("its text is not UTF-8".to_owned());
        }
    }
    Ok(())
}

//! Arrow's several layouts for text and for lists, each seen as one.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeStringArray, StringArray, StringViewArray};
use arrow_schema::DataType;
use arrow_select::take::take;

/// With a dictionary's values in place of its keys.
pub fn decoded(array: &ArrayRef) -> ArrayRef {
    let values =
        array.as_any_dictionary_opt().and_then(|it| take(it.values(), it.keys(), None).ok());
    values.unwrap_or_else(|| array.clone())
}

pub enum Texts {
    Small(StringArray),
    Large(LargeStringArray),
    Views(StringViewArray),
    Nulls,
}

impl Texts {
    pub fn of(array: &ArrayRef) -> Option<Self> {
        let array = decoded(array);
        match array.data_type() {
            DataType::Utf8 => Some(Self::Small(array.as_string().clone())),
            DataType::LargeUtf8 => Some(Self::Large(array.as_string().clone())),
            DataType::Utf8View => Some(Self::Views(array.as_string_view().clone())),
            // A library may type a column of nothing but missing values as it likes.
            _ => (array.logical_null_count() == array.len()).then_some(Self::Nulls),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&str> {
        match self {
            Self::Small(array) => array.is_valid(row).then(|| array.value(row)),
            Self::Large(array) => array.is_valid(row).then(|| array.value(row)),
            Self::Views(array) => array.is_valid(row).then(|| array.value(row)),
            Self::Nulls => None,
        }
    }
}

/// Where a row's items start among a list column's values. The last row's end counts as a start.
pub fn list_start(array: &dyn Array, row: usize) -> Option<usize> {
    match array.data_type() {
        DataType::List(_) => Some(array.as_list::<i32>().value_offsets()[row] as usize),
        DataType::LargeList(_) => Some(array.as_list::<i64>().value_offsets()[row] as usize),
        DataType::FixedSizeList(_, size) => Some(row * *size as usize),
        _ => None,
    }
}

/// A column of lists in which nothing is null.
pub struct Lists {
    pub items: ArrayRef,
    starts: Vec<usize>,
}

impl Lists {
    pub fn of(array: &ArrayRef) -> Option<Self> {
        let values = match array.data_type() {
            DataType::List(_) => array.as_list::<i32>().values(),
            DataType::LargeList(_) => array.as_list::<i64>().values(),
            DataType::FixedSizeList(..) => array.as_fixed_size_list().values(),
            _ => return None,
        };
        let first = list_start(array, 0)?;
        let starts: Vec<_> =
            (0..=array.len()).filter_map(|row| Some(list_start(array, row)? - first)).collect();
        let items = values.slice(first, starts[array.len()]);
        (array.null_count() + items.logical_null_count() == 0).then_some(Self { items, starts })
    }

    #[inline]
    pub fn range(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }
}

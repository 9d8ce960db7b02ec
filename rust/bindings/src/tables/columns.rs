//! Arrow's several layouts for text and for lists, each seen as one.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{
    Array, ArrayRef, GenericStringArray, LargeStringArray, OffsetSizeTrait, StringArray,
    StringViewArray, downcast_integer_array,
};
use arrow_buffer::ScalarBuffer;
use arrow_schema::DataType;
use arrow_select::take::take;
use serde_json::Value;

use super::views::runs;

/// With a dictionary's values in place of its keys.
pub fn decoded(array: &ArrayRef) -> ArrayRef {
    let values =
        array.as_any_dictionary_opt().and_then(|it| take(it.values(), it.keys(), None).ok());
    values.unwrap_or_else(|| array.clone())
}

/// Each cell of a column of text, numbers, truth values or UUIDs. NaN counts as null.
pub fn scalars(array: &ArrayRef) -> Option<Vec<Value>> {
    fn values<T: Into<Value>>(cells: impl IntoIterator<Item = Option<T>>) -> Option<Vec<Value>> {
        Some(cells.into_iter().map(Value::from).collect())
    }
    let array = decoded(array);
    if let Some(texts) = Texts::of(&array) {
        return values((0..array.len()).map(|row| texts.get(row)));
    }
    let uuid = |bytes: &[u8]| {
        let parts = [0..4, 4..6, 6..8, 8..10, 10..16];
        parts
            .map(|it| bytes[it].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
            .join("-")
    };
    let array = &*array;
    downcast_integer_array!(
        array => values(array),
        DataType::Boolean => values(array.as_boolean()),
        DataType::Float32 => values(array.as_primitive::<Float32Type>()),
        DataType::Float64 => values(array.as_primitive::<Float64Type>()),
        DataType::FixedSizeBinary(16) => values(array.as_fixed_size_binary().iter().map(|it| it.map(uuid))),
        _ => None
    )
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

    /// The bytes of all its texts.
    pub fn size(&self) -> usize {
        match self {
            Self::Small(array) => (array.offsets()[array.len()] - array.offsets()[0]) as usize,
            Self::Large(array) => (array.offsets()[array.len()] - array.offsets()[0]) as usize,
            Self::Views(array) => array.lengths().map(|length| length as usize).sum(),
            Self::Nulls => 0,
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

    /// The texts of some `rows` end to end, and where each ends. None of them may be null.
    pub fn joined<'a>(
        &'a self,
        rows: Range<usize>,
        room: &'a mut Joined,
    ) -> (&'a str, &'a [usize]) {
        let Joined { text, ends } = room;
        ends.clear();
        let joined = match self {
            Self::Small(array) => in_place(array, rows, ends),
            Self::Large(array) => in_place(array, rows, ends),
            Self::Views(array) => of_views(array, rows, text, ends),
            Self::Nulls => {
                ends.resize(rows.len(), 0);
                ""
            }
        };
        (joined, ends)
    }
}

/// Room for `Texts::joined`, to be used for one list after another.
#[derive(Default)]
pub struct Joined {
    text: String,
    ends: Vec<usize>,
}

/// As `Texts::joined`, for a layout whose texts already lie end to end.
#[expect(unsafe_code)]
fn in_place<'a, O: OffsetSizeTrait>(
    array: &'a GenericStringArray<O>,
    rows: Range<usize>,
    ends: &mut Vec<usize>,
) -> &'a str {
    let offsets = &array.value_offsets()[rows.start..=rows.end];
    let (start, end) = (offsets[0].as_usize(), offsets[rows.len()].as_usize());
    ends.extend(offsets[1..].iter().map(|end| end.as_usize() - start));
    // SAFETY: between any two offsets lies UTF-8, as `validate` has checked.
    unsafe { str::from_utf8_unchecked(&array.value_data()[start..end]) }
}

/// As `Texts::joined`. The texts are copied into the `room` only if they lie apart.
#[expect(unsafe_code)]
fn of_views<'a>(
    array: &'a StringViewArray,
    rows: Range<usize>,
    room: &'a mut String,
    ends: &mut Vec<usize>,
) -> &'a str {
    let mut size = 0;
    // A view starts with its text's length.
    ends.extend(array.views()[rows.clone()].iter().map(|&view| {
        size += view as u32 as usize;
        size
    }));
    room.clear();
    for run in runs(array, rows) {
        // SAFETY: a run is whole texts, each of which is UTF-8, as `validate` has checked.
        let run = unsafe { str::from_utf8_unchecked(run) };
        if run.len() == size {
            return run;
        }
        room.push_str(run);
    }
    room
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
    /// Where each row starts among the items, and then their number.
    pub starts: Vec<usize>,
}

impl Lists {
    pub fn of(array: &ArrayRef) -> Option<Self> {
        fn from_zero<O: OffsetSizeTrait>(offsets: &[O]) -> Vec<usize> {
            offsets.iter().map(|&offset| (offset - offsets[0]).as_usize()).collect()
        }
        let (values, starts) = match array.data_type() {
            DataType::List(_) => {
                let lists = array.as_list::<i32>();
                (lists.values(), from_zero(lists.value_offsets()))
            }
            DataType::LargeList(_) => {
                let lists = array.as_list::<i64>();
                (lists.values(), from_zero(lists.value_offsets()))
            }
            DataType::FixedSizeList(_, size) => {
                let starts = (0..=array.len()).map(|row| row * *size as usize);
                (array.as_fixed_size_list().values(), starts.collect())
            }
            _ => return None,
        };
        let items = values.slice(list_start(array, 0)?, starts[array.len()]);
        (array.null_count() + items.logical_null_count() == 0).then_some(Self { items, starts })
    }

    #[inline]
    pub fn range(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }
}

/// A column of lists of floats in which nothing is null.
pub struct Scores {
    lists: Lists,
    values: ScalarBuffer<f64>,
}

impl Scores {
    pub fn of(array: &ArrayRef) -> Option<Self> {
        let lists = Lists::of(array)?;
        let values = match lists.items.as_primitive_opt::<Float32Type>() {
            Some(singles) => singles.values().iter().map(|&score| f64::from(score)).collect(),
            None => lists.items.as_primitive_opt::<Float64Type>()?.values().clone(),
        };
        Some(Self { lists, values })
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[f64] {
        &self.values[self.lists.range(row)]
    }
}

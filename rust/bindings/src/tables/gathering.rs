//! Gathers the rows of one batch from a producer's chunks, which may be far smaller.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, GenericListArray, OffsetSizeTrait, RecordBatch};
use arrow_schema::DataType;

use super::read::rows_holding;
use super::validate::reach;

/// Parts are copied into one, with the columns that are not read. Past this, that gains nothing.
const MOST_COPIED_BYTES: usize = 1 << 20;

pub struct Gathering {
    pub parts: Vec<RecordBatch>,
    /// The size of a batch, where each row counts as `row_cost` more hypotheses than it has.
    hypotheses: usize,
    row_cost: usize,
    /// It asks for no further chunk once it has this many. That is no more than `hypotheses`.
    enough: usize,
    /// What the parts so far count as, and what they take to copy.
    cost: usize,
    bytes: usize,
}

impl Gathering {
    pub fn new(hypotheses: usize, enough: usize, row_cost: usize) -> Self {
        Self {
            parts: Vec::new(),
            hypotheses,
            row_cost,
            enough: enough.min(hypotheses),
            cost: 0,
            bytes: 0,
        }
    }

    /// Moves rows in from the start of a `chunk`, and says whether it wants more.
    pub fn take_from(&mut self, chunk: &mut RecordBatch) -> bool {
        if chunk.num_rows() == 0 {
            return true;
        }
        let (count, cost) = rows_holding(chunk, self.hypotheses - self.cost, self.row_cost);
        let part = chunk.slice(0, count);
        self.cost = self.cost.saturating_add(cost);
        let is_large = self.cost >= self.enough;
        let is_alone = is_large && self.parts.is_empty();
        let is_copied = !is_alone && self.has_room_for(&part);
        if is_copied || self.parts.is_empty() {
            *chunk = chunk.slice(count, chunk.num_rows() - count);
            self.parts.push(part);
        }
        is_copied && !is_large
    }

    fn has_room_for(&mut self, part: &RecordBatch) -> bool {
        self.bytes = self.bytes.saturating_add(total_bytes(part.columns()).unwrap_or(usize::MAX));
        self.bytes <= MOST_COPIED_BYTES
    }
}

fn total_bytes(arrays: &[ArrayRef]) -> Option<usize> {
    arrays.iter().map(|it| copied_bytes(it)).sum()
}

/// About how many bytes a copy has. Arrow's own count takes in all that a slice is cut from.
///
/// It is `None` for damaged offsets and for uncommon types. Dictionaries, for one, may have too
/// many values for their keys once they are joined.
fn copied_bytes(array: &dyn Array) -> Option<usize> {
    fn of_text<O: OffsetSizeTrait>(array: &dyn Array) -> Option<usize> {
        let texts = array.as_string::<O>();
        Some(reach(texts.value_offsets(), texts.value_data().len()).ok()?.len())
    }
    fn of_lists<O: OffsetSizeTrait>(lists: &GenericListArray<O>) -> Option<usize> {
        let items = reach(lists.value_offsets(), lists.values().len()).ok()?;
        Some(copied_bytes(&lists.values().slice(items.start, items.len()))? + items.len())
    }
    match array.data_type() {
        DataType::List(_) => of_lists(array.as_list::<i32>()),
        DataType::LargeList(_) => of_lists(array.as_list::<i64>()),
        DataType::FixedSizeList(..) => copied_bytes(array.as_fixed_size_list().values()),
        DataType::Struct(_) => total_bytes(array.as_struct().columns()),
        DataType::Utf8 => of_text::<i32>(array),
        DataType::LargeUtf8 => of_text::<i64>(array),
        // Only the views are copied, and not their text.
        DataType::Utf8View => Some(array.len() * size_of::<u128>()),
        DataType::Null | DataType::Boolean => Some(array.len()),
        kind => Some(array.len() * kind.primitive_width()?),
    }
}

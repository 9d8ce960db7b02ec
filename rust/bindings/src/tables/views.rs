//! Text as views, which is how polars holds it. Each text may lie anywhere, but most follow the last.

use std::ops::Range;

use arrow_array::GenericByteViewArray;
use arrow_array::types::ByteViewType;
use arrow_data::{ByteView, MAX_INLINE_VIEW_LEN};

/// The bytes of some `rows`, with those that lie end to end as one run. The views must have been
/// checked to point within their buffers.
///
/// A text that starts inside a character starts a run. So if each run is UTF-8, each text is.
pub fn runs<T: ByteViewType>(
    array: &GenericByteViewArray<T>,
    rows: Range<usize>,
) -> impl Iterator<Item = &[u8]> {
    let mut row = rows.start;
    array.views()[rows].chunk_by(go_together).map(move |run| {
        let (first, last) = (ByteView::from(run[0]), ByteView::from(run[run.len() - 1]));
        row += run.len();
        match run {
            [_] => array.value(row - 1).as_ref(),
            _ => {
                &array.data_buffers()[first.buffer_index as usize][first.offset as usize..end(last)]
            }
        }
    })
}

fn end(view: ByteView) -> usize {
    view.offset as usize + view.length as usize
}

#[inline]
fn go_together(&one: &u128, &next: &u128) -> bool {
    let (before, after) = (ByteView::from(one), ByteView::from(next));
    let continues_character = after.prefix.to_le_bytes()[0] & 0b1100_0000 == 0b1000_0000;
    before.length > MAX_INLINE_VIEW_LEN
        && after.length > MAX_INLINE_VIEW_LEN
        && !continues_character
        && (before.buffer_index, end(before)) == (after.buffer_index, after.offset as usize)
}

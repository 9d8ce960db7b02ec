//! Takes batches from another library's stream, by Arrow's C interface.
//!
//! arrow-rs has a reader for this, but it refuses a column of nulls that comes with a buffer, as
//! polars makes them. Arrow's own C++ allows that.

#![expect(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchOptions, StructArray};
use arrow_schema::{DataType, Schema, SchemaRef};
use wce_core::{Error, Result};

/// The first fields of the interface's `ArrowArrayStream`, which arrow-rs keeps private.
#[repr(C)]
struct Callbacks {
    get_schema: Option<unsafe extern "C" fn(*mut Self, *mut FFI_ArrowSchema) -> c_int>,
    get_next: Option<unsafe extern "C" fn(*mut Self, *mut FFI_ArrowArray) -> c_int>,
    get_last_error: Option<unsafe extern "C" fn(*mut Self) -> *const c_char>,
    release: Option<unsafe extern "C" fn(*mut Self)>,
}

/// The same for `ArrowArray`.
#[repr(C)]
struct ArrayHead {
    sizes: [i64; 3],
    buffer_count: i64,
    child_count: i64,
    buffers: *const c_void,
    children: *const *mut Self,
}

pub fn fault(error: impl std::fmt::Display) -> Error {
    Error::new(error.to_string().lines().next().unwrap_or_default())
}

/// # Safety
///
/// The `array` must be valid by the interface, and of this `kind`.
unsafe fn drop_buffers_of_nulls(array: *mut ArrayHead, kind: &DataType) {
    let fields = match kind {
        DataType::Struct(fields) => &fields[..],
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            std::slice::from_ref(item)
        }
        _ => &[],
    };
    // SAFETY: a valid array has as many valid children as it says.
    unsafe {
        if *kind == DataType::Null {
            (*array).buffer_count = 0;
        }
        for (at, field) in fields.iter().enumerate().take((*array).child_count as usize) {
            drop_buffers_of_nulls(*(*array).children.add(at), field.data_type());
        }
    }
}

pub struct Batches {
    stream: FFI_ArrowArrayStream,
    pub schema: SchemaRef,
}

impl Batches {
    /// Moves the stream out, and leaves one that is marked as released.
    ///
    /// # Safety
    ///
    /// The `stream` must be valid by the interface.
    pub unsafe fn take(stream: *mut FFI_ArrowArrayStream) -> Result<Self> {
        // SAFETY: the caller has promised that.
        let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream) };
        let (mut batches, mut schema) =
            (Self { stream, schema: Schema::empty().into() }, FFI_ArrowSchema::empty());
        batches.call(|own| own.get_schema, &mut schema)?;
        batches.schema = Arc::new(Schema::try_from(&schema).map_err(fault)?);
        Ok(batches)
    }

    fn call<T>(
        &mut self,
        callback: fn(&Callbacks) -> Option<unsafe extern "C" fn(*mut Callbacks, *mut T) -> c_int>,
        result: &mut T,
    ) -> Result<()> {
        let stream = (&raw mut self.stream).cast::<Callbacks>();
        // SAFETY: the stream is valid, and is not called once it has been released.
        unsafe {
            let Some(function) = (*stream).release.and(callback(&*stream)) else {
                return Err(Error::new("the table's stream has been read already"));
            };
            if function(stream, result) == 0 {
                return Ok(());
            }
            let message =
                (*stream).get_last_error.map(|get| get(stream)).filter(|it| !it.is_null());
            let message =
                message.map(|it| CStr::from_ptr(it).to_string_lossy()).unwrap_or_default();
            Err(fault(format!("the table cannot be read: {message}")))
        }
    }

    pub fn next(&mut self) -> Result<Option<RecordBatch>> {
        let (mut array, kind) =
            (FFI_ArrowArray::empty(), DataType::Struct(self.schema.fields().clone()));
        self.call(|own| own.get_next, &mut array)?;
        if array.is_released() {
            return Ok(None);
        }
        // SAFETY: a valid stream gives valid arrays of its schema.
        let data = unsafe {
            drop_buffers_of_nulls((&raw mut array).cast(), &kind);
            from_ffi_and_data_type(array, kind).map_err(fault)?
        };
        let options = RecordBatchOptions::new().with_row_count(Some(data.len()));
        let columns = StructArray::from(data).into_parts().1;
        RecordBatch::try_new_with_options(self.schema.clone(), columns, &options)
            .map(Some)
            .map_err(fault)
    }
}

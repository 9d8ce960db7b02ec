//! Makes instances of Python's classes of results, without the cost of calling them.
//!
//! A sentence has an object for each word. Through `__init__`, or even `setattr`, those would take
//! longer than judging the sentence does.

use std::ffi::c_void;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyType;

/// A dataclass with `slots=True`, and the descriptors of `N` of its fields.
pub struct Slotted<const N: usize> {
    class: Py<PyType>,
    fields: Vec<(Py<PyAny>, ffi::descrsetfunc)>,
}

impl<const N: usize> Slotted<N> {
    pub fn of(class: Bound<PyType>, names: [&str; N]) -> PyResult<Self> {
        let fields = names.into_iter().map(|name| {
            let descriptor = class.getattr(name)?;
            #[expect(unsafe_code)]
            // SAFETY: a type's slot of this number is null, or a function of this signature.
            let setter = unsafe {
                let slot = ffi::PyType_GetSlot(descriptor.get_type_ptr(), ffi::Py_tp_descr_set);
                std::mem::transmute::<*mut c_void, Option<ffi::descrsetfunc>>(slot)
            };
            let setter =
                setter.ok_or_else(|| PyTypeError::new_err(format!("{name} is no slot")))?;
            Ok((descriptor.unbind(), setter))
        });
        Ok(Self { fields: fields.collect::<PyResult<_>>()?, class: class.unbind() })
    }

    /// An instance whose fields have these `values`.
    #[expect(unsafe_code)]
    pub fn make<'py>(
        &self,
        py: Python<'py>,
        values: [Bound<'py, PyAny>; N],
    ) -> PyResult<Bound<'py, PyAny>> {
        // SAFETY: this is what `object.__new__` does for a class that is written in Python. It
        // gives a new reference, or null with an exception set.
        let made = unsafe {
            Bound::from_owned_ptr_or_err(
                py,
                ffi::PyType_GenericAlloc(self.class.as_ptr().cast(), 0),
            )?
        };
        for ((descriptor, set), value) in self.fields.iter().zip(values) {
            // SAFETY: the setter is that of the descriptor's own type, and all three objects are
            // alive. It checks the instance's type itself, and takes its own reference to the value.
            if unsafe { set(descriptor.as_ptr(), made.as_ptr(), value.as_ptr()) } != 0 {
                return Err(PyErr::fetch(py));
            }
        }
        Ok(made)
    }
}

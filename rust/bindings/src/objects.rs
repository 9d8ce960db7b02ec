//! Reads Python's objects as serde reads JSON, so that one declaration of a record serves both.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString};
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};

/// An object that holds itself has no end, and no real record comes near this.
const MOST_DEPTH: usize = 64;

/// Lets objects be read twice, as when a fault is looked for, though a generator runs only once.
#[derive(Default)]
pub struct Objects<'py> {
    /// Each iterable that has been run, by its address.
    run: RefCell<BTreeMap<usize, Run<'py>>>,
    raised: OnceCell<PyErr>,
}

struct Run<'py> {
    /// Holding it keeps its address its own.
    _iterable: Bound<'py, PyAny>,
    items: Bound<'py, PyList>,
}

#[derive(Clone)]
pub struct Object<'a, 'py> {
    value: Bound<'py, PyAny>,
    among: &'a Objects<'py>,
    depth: usize,
    /// Whether what JSON has no form for is read as its `str`, as suits a field that is only passed on.
    is_lenient: bool,
    /// The names of fields that have been read in another way.
    left_out: &'a [&'a str],
}

fn failure(error: PyErr) -> Error {
    Error::custom(error)
}

pub fn type_name(value: &Bound<PyAny>) -> String {
    value.get_type().name().map(|name| name.to_string()).unwrap_or_default()
}

impl<'py> Objects<'py> {
    pub fn read(&self, value: &Bound<'py, PyAny>) -> Object<'_, 'py> {
        Object { value: value.clone(), among: self, depth: 0, is_lenient: false, left_out: &[] }
    }

    /// It is `None` for what is not iterable.
    pub fn items_of(&self, value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyList>>> {
        let (py, address) = (value.py(), value.as_ptr().addr());
        self.raise_again(py)?;
        if let Some(run) = self.run.borrow().get(&address) {
            return Ok(Some(run.items.clone()));
        }
        let Ok(items) = value.try_iter() else { return Ok(None) };
        let items = items.collect::<PyResult<Vec<_>>>();
        let items = items.map_err(|error| self.raised.get_or_init(|| error).clone_ref(py))?;
        let items = PyList::new(py, items)?;
        self.run
            .borrow_mut()
            .insert(address, Run { _iterable: value.clone(), items: items.clone() });
        Ok(Some(items))
    }

    /// Fails with the exception that an iterable has raised, if any has.
    pub fn raise_again(&self, py: Python) -> PyResult<()> {
        self.raised.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }
}

impl<'a, 'py> Object<'a, 'py> {
    pub fn without(self, left_out: &'a [&'a str]) -> Self {
        Self { left_out, ..self }
    }

    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    fn inner(&self, value: Bound<'py, PyAny>) -> Self {
        Self { value, depth: self.depth + 1, left_out: &[], ..*self }
    }

    fn leaves_out(&self, name: &Bound<PyAny>) -> bool {
        !self.left_out.is_empty()
            && name.extract().is_ok_and(|it: &str| self.left_out.contains(&it))
    }

    /// A field that is `None` is one that is left out.
    fn visit_dict<'de, V: Visitor<'de>>(
        &self,
        dict: &Bound<'py, PyDict>,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let fields = dict.iter().filter(|(_, value)| self.depth > 0 || !value.is_none());
        let fields = fields.filter(|(name, _)| !self.leaves_out(name));
        let fields = fields.map(|(name, value)| match name.str() {
            Ok(name) => (self.inner(name.into_any()), self.inner(value)),
            Err(_) => (self.inner(name), self.inner(value)),
        });
        MapDeserializer::new(fields).deserialize_any(visitor)
    }

    /// NumPy's, pandas' and PyTorch's values, other mappings and other iterables.
    #[cold]
    fn visit_rare<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (value, py) = (&self.value, self.value.py());
        if let Ok(method) = value.getattr(intern!(py, "tolist")) {
            self.inner(method.call0().map_err(failure)?).deserialize_any(visitor)
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            let dict = PyDict::new(py);
            dict.update(mapping).map_err(failure)?;
            self.visit_dict(&dict, visitor)
        } else if !value.is_instance_of::<PyBytes>()
            && let Some(items) = self.among.items_of(value).map_err(failure)?
        {
            SeqDeserializer::new(items.iter().map(|it| self.inner(it))).deserialize_any(visitor)
        } else if self.is_lenient {
            visitor.visit_string(value.to_string())
        } else {
            Err(Error::invalid_type(serde::de::Unexpected::Other(&type_name(value)), &visitor))
        }
    }
}

impl<'de> Deserializer<'de> for Object<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let value = &self.value;
        if self.depth > MOST_DEPTH {
            Err(Error::custom(format!("more than {MOST_DEPTH} levels of nesting")))
        } else if let Ok(text) = value.cast::<PyString>() {
            visitor.visit_str(text.to_str().map_err(failure)?)
        } else if let Ok(dict) = value.cast::<PyDict>() {
            self.visit_dict(dict, visitor)
        } else if let Ok(list) = value.cast::<PyList>() {
            SeqDeserializer::new(list.iter().map(|it| self.inner(it))).deserialize_any(visitor)
        } else if value.is_none() {
            visitor.visit_unit()
        } else if let Ok(number) = value.cast::<PyFloat>() {
            visitor.visit_f64(number.value())
        } else if let Ok(truth) = value.cast::<PyBool>() {
            visitor.visit_bool(truth.is_true())
        } else if value.is_instance_of::<PyInt>() {
            match value.extract() {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_f64(value.extract().map_err(failure)?),
            }
        } else {
            self.visit_rare(visitor)
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.value.to_string().into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for Object<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

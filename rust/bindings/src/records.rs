//! A caller's list for one sentence, as a record: strings, a dict, or an `NBestList`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList, PyMapping, PyString, PyType};
use serde::Deserialize;
use wce_core::Error;
use wce_core::lists::Record;

use crate::calls::{convert_object, raise};
use crate::flat_lists::{FlatList, FlatLists};
use crate::objects::{Objects, type_name};

/// The fields that hold a value for each hypothesis. Only an `NBestList` has the last.
const COLUMNS: [&str; 4] = ["tokens", "token_logprobs", "features", "details"];

fn refusal(cause: String) -> PyErr {
    raise(Error::new(cause))
}

fn is_nbest_list(item: &Bound<PyAny>) -> PyResult<bool> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    item.is_instance(CLASS.import(item.py(), "wce.io.nbest", "NBestList")?)
}

fn sequence<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
    objects: &Objects<'py>,
) -> PyResult<Bound<'py, PyList>> {
    let wrong = || refusal(format!("the {name} must be a sequence, not {}", type_name(value)));
    objects.items_of(value)?.ok_or_else(wrong)
}

/// Moves each of the `columns` into the hypotheses, which is where JSON Lines has them.
fn with_columns_inside<'py>(
    fields: Bound<'py, PyDict>,
    columns: &[&str],
    objects: &Objects<'py>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = fields.py();
    let Some(texts) = fields.get_item(intern!(py, "hypotheses"))? else { return Ok(fields) };
    let mut entries = Vec::new();
    for &name in columns {
        let Some(column) = fields.get_item(name)?.filter(|it| !it.is_none()) else { continue };
        if entries.is_empty() {
            for text in sequence("hypotheses", &texts, objects)? {
                entries.push(PyDict::from_sequence(PyList::new(py, [("text", text)])?.as_any())?);
            }
            fields.set_item(intern!(py, "hypotheses"), &entries)?;
        }
        let column = sequence(name, &column, objects)?;
        if column.len() != entries.len() {
            let (found, wanted) = (column.len(), entries.len());
            return Err(refusal(format!("{found} sequences of {name} for {wanted} hypotheses")));
        }
        for (entry, value) in entries.iter().zip(column) {
            match name {
                "details" => entry.update(value.cast()?)?,
                _ => entry.set_item(name, value)?,
            }
        }
        fields.del_item(name)?;
    }
    Ok(fields)
}

/// The item's fields, by the names that JSON Lines has.
fn fields_of<'py>(
    item: &Bound<'py, PyAny>,
    objects: &Objects<'py>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, fields) = (item.py(), PyDict::new(item.py()));
    if let Ok(mapping) = item.cast::<PyMapping>() {
        fields.update(mapping)?;
        return with_columns_inside(fields, &COLUMNS[..3], objects);
    }
    if is_nbest_list(item)? {
        if let Ok(extra) = item.getattr(intern!(py, "extra"))?.cast() {
            fields.update(extra)?;
        }
        fields.update(item.getattr(intern!(py, "__dict__"))?.cast()?)?;
        fields.del_item(intern!(py, "extra"))?;
        return with_columns_inside(fields, &COLUMNS, objects);
    }
    let is_text = item.is_instance_of::<PyString>() || item.is_instance_of::<PyBytes>();
    if is_text || !item.hasattr("__iter__")? || item.hasattr("columns")? {
        let kind = type_name(item);
        return Err(refusal(format!(
            "a list must be an NBestList or a sequence of strings, not {kind}"
        )));
    }
    fields.set_item(intern!(py, "hypotheses"), sequence("hypotheses", item, objects)?)?;
    Ok(fields)
}

/// The item's own dict, if it may have just the fields that JSON Lines has.
fn own_fields<'py>(item: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyDict>>> {
    let py = item.py();
    if let Ok(fields) = item.cast_exact::<PyDict>() {
        return Ok(Some(fields.clone()));
    }
    if is_nbest_list(item)? && item.getattr(intern!(py, "extra"))?.is_none() {
        return Ok(Some(item.getattr(intern!(py, "__dict__"))?.cast_into()?));
    }
    Ok(None)
}

pub struct GivenList {
    /// It is `None` for a list of nothing but its `flat` hypotheses, since a record is large.
    pub record: Option<Box<Record>>,
    /// The hypotheses, unless the record has them.
    pub flat: Option<FlatList>,
}

impl GivenList {
    fn of(record: Record, flat: Option<FlatList>) -> Self {
        Self { record: Some(Box::new(record)), flat }
    }
}

/// With `keeps_fields`, the record holds the fields that are not read too, as JSON.
pub fn read_list(
    item: &Bound<PyAny>,
    keeps_fields: bool,
    flat_lists: &mut FlatLists,
) -> PyResult<GivenList> {
    let objects = Objects::default();
    let list = match read_in_place(item, keeps_fields, flat_lists, &objects)? {
        Some(list) => Ok(list),
        None => read_copy(item, keeps_fields, &objects).map(|it| GivenList::of(it, None)),
    };
    // What the caller's own generator has raised is no fault of the input's.
    objects.raise_again(item.py()).and(list)
}

/// Most items can be read as they are. It gives `None` for the others, and for any with a fault.
fn read_in_place<'py>(
    item: &Bound<'py, PyAny>,
    keeps_fields: bool,
    flat_lists: &mut FlatLists,
    objects: &Objects<'py>,
) -> PyResult<Option<GivenList>> {
    if item.is_exact_instance_of::<PyList>() {
        if let flat @ Some(_) = flat_lists.add(item) {
            return Ok(Some(GivenList { record: None, flat }));
        }
        let entries = Deserialize::deserialize(objects.read(item)).ok();
        return Ok(entries.map(|it| GivenList::of(Record::of(it), None)));
    }
    let Some(fields) = own_fields(item)? else { return Ok(None) };
    let (flat, taken) = match flat_lists.add_record(&fields, !item.is(&fields)) {
        Some((flat, taken)) if taken.are_all => {
            return Ok(Some(GivenList { record: None, flat: Some(flat) }));
        }
        Some((flat, taken)) => (Some(flat), taken.names),
        None => (None, &[][..]),
    };
    let is_passed_over = |(name, _): &(String, _)| !keeps_fields && !COLUMNS.contains(&&**name);
    let record = Record::read(objects.read(&fields).without(taken)).ok();
    Ok(record.filter(|it| it.unknown.iter().all(is_passed_over)).map(|it| GivenList::of(it, flat)))
}

/// Reads a copy of the item that has the form of JSON Lines, and names any fault in it.
fn read_copy<'py>(
    item: &Bound<'py, PyAny>,
    keeps_fields: bool,
    objects: &Objects<'py>,
) -> PyResult<Record> {
    let fields = fields_of(item, objects)?;
    if fields
        .get_item(intern!(item.py(), "hypotheses"))?
        .is_some_and(|it| it.is_instance_of::<PyString>())
    {
        return Err(refusal("the hypotheses must be a sequence of strings, not one string".into()));
    }
    let object = objects.read(&fields);
    let mut record =
        Record::read(object.clone()).or_else(|_| convert_object(object.clone())).map_err(raise)?;
    if keeps_fields && !record.unknown.is_empty() {
        let whole = serde_json::Value::deserialize(object.lenient());
        record.whole = Some(whole.map_err(|error| refusal(error.to_string()))?.to_string());
    }
    Ok(record)
}

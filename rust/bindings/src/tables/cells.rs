//! Some rows' cells by the name of their column, whether the rows are Arrow's or lines of JSON.

use arrow_array::cast::AsArray;
use arrow_array::{LargeStringArray, RecordBatch};
use serde_json::{Map, Value};
use wce_core::lists::{Id, Settings, json};
use wce_core::{Error, Result};

use super::Frame;
use super::columns::Texts;
use super::read::{column, id_of, named_column, text_column, values_of};

pub enum Cells<'a> {
    Arrow(&'a RecordBatch),
    Json(Vec<Map<String, Value>>),
}

/// Finds a field as a column is found: in any case, by its number, or inside another.
fn field<'a>(object: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    let in_any_case =
        || object.iter().find(|(own, _)| own.trim().eq_ignore_ascii_case(name)).map(|it| it.1);
    let by_number = || object.values().nth(name.parse::<usize>().ok()?.checked_sub(1)?);
    let nested = || name.split_once('.').and_then(|(outer, inner)| object.get(outer)?.get(inner));
    object.get(name).or_else(in_any_case).or_else(by_number).or_else(nested)
}

impl<'a> Cells<'a> {
    /// The `frame` is one that a stream gave.
    pub fn of(frame: &'a Frame, settings: &Settings) -> Result<Self> {
        let rows = &frame.batches[0];
        if !frame.is_json {
            return Ok(Self::Arrow(rows));
        }
        let lines = rows.column(0).as_string::<i64>().iter().zip(&frame.lines);
        let objects = lines.map(|(text, &line)| {
            json::object(text.unwrap_or_default(), settings).map_err(|it| it.at(line))
        });
        objects.collect::<Result<_>>().map(Self::Json)
    }

    /// It refuses a name that two columns have.
    pub fn has(&self, name: &str) -> Result<bool> {
        Ok(match self {
            Self::Arrow(rows) => column(rows, name)?.is_some(),
            Self::Json(objects) => objects.iter().any(|it| field(it, name).is_some()),
        })
    }

    /// A line that lacks the field has a null there.
    pub fn values(&self, name: &str) -> Result<Vec<Value>> {
        match self {
            Self::Arrow(rows) => {
                named_column(rows, name).and_then(|(name, array)| values_of(&name, &array))
            }
            Self::Json(objects) if objects.is_empty() || self.has(name)? => {
                Ok(objects.iter().map(|it| field(it, name).cloned().unwrap_or_default()).collect())
            }
            Self::Json(objects) => {
                let names: Vec<_> =
                    objects[0].keys().take(20).map(|it| format!("{it:.40?}")).collect();
                Err(Error::new(format!("no column is named {name:?}, among {}", names.join(", "))))
            }
        }
    }

    pub fn texts(&self, name: &str) -> Result<Texts> {
        if let Self::Arrow(rows) = self {
            return text_column(rows, name).map(|(_, texts)| texts);
        }
        let values = self.values(name)?;
        match values.iter().find(|it| !it.is_string() && !it.is_null()) {
            Some(other) => Err(Error::new(format!(
                "the column {name:?} has {:.60}, which is not text",
                other.to_string()
            ))),
            None => Ok(Texts::Large(LargeStringArray::from_iter(values.iter().map(Value::as_str)))),
        }
    }

    /// The list of each row, by this column. The rows are on these `lines`.
    pub fn keys(&self, name: &str, lines: &[usize]) -> Result<Vec<Id>> {
        let values = self.values(name)?;
        let keys = values.iter().zip(lines).map(|(cell, &line)| {
            let key = id_of(cell).filter(|_| cell.as_str().is_none_or(|it| !it.trim().is_empty()));
            key.ok_or_else(|| {
                let cause = format!("the column {name:?} has {:.60}, which names no list; it needs a number or a text in each row", cell.to_string());
                Error::new(cause).at(line)
            })
        });
        keys.collect()
    }
}

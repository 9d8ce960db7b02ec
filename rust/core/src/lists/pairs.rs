//! A row of a table, with a source and its translations in columns that the user may name.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::entry::Entry;
use super::metadata::Metadata;
use super::record::Record;
use crate::error::{Error, Result, refuse};

/// The columns that the user has named, and the name of the engine if no column gives it.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub source: Option<String>,
    pub target: Option<String>,
    pub others: Vec<String>,
    pub system: String,
    /// Columns that say something of each row. Each is a field of [`Metadata`], and a column's name.
    pub metadata: Vec<(String, String)>,
    /// Where each output has its own row, the column that says which rows make one list.
    pub list: Option<String>,
    /// In such a table, the column of engines, and those with scores that are to be weighed.
    pub engines: Option<String>,
    pub scores: Vec<String>,
}

impl Layout {
    /// Whether the rows are pairs, whatever other columns they have.
    pub fn names_outputs(&self) -> bool {
        self.target.is_some() || !self.others.is_empty()
    }

    /// The columns of translations, with the one to judge first.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        [self.target.as_deref().unwrap_or("target")]
            .into_iter()
            .chain(self.others.iter().map(|it| &**it))
    }

    /// The engine whose translations are in this column.
    pub fn system_of<'a>(&'a self, column: &'a str) -> &'a str {
        if self.others.is_empty() { &self.system } else { column }
    }

    /// Reads what a row declares. `cell` gives the value in the nth of the `metadata` columns.
    pub fn metadata_from(&self, mut cell: impl FnMut(usize) -> Result<Value>) -> Result<Metadata> {
        let fields =
            self.metadata.iter().enumerate().map(|(at, (field, _))| Ok((field.clone(), cell(at)?)));
        let fields = Value::Object(fields.collect::<Result<Map<_, _>>>()?);
        Metadata::deserialize(fields).map_err(|error| Error::new(error.to_string()))
    }

    /// Fills in a record from the named fields of a JSON object. `translation.de` names a nested one.
    pub(crate) fn fill(&self, record: &mut Record, object: &Value) -> Result<()> {
        let text = |name: &str| match field(object, name)? {
            Value::String(text) => Ok(&**text),
            Value::Null => Ok(""),
            _ => refuse!("the field {name:?} is not text"),
        };
        let usual_source = object.get("source").map(|_| "source");
        let source = self.source.as_deref().or(usual_source).map(text).transpose()?;
        if record.hypotheses.is_none() && record.translation.is_none() {
            let outputs = self.outputs().map(|name| Ok((self.system_of(name), text(name)?)));
            record.set_pair(source, outputs.collect::<Result<Vec<_>>>()?);
        } else if self.source.is_some() {
            record.source = source.map(String::from);
        }
        if !self.metadata.is_empty() {
            record.metadata =
                self.metadata_from(|at| field(object, &self.metadata[at].1).cloned())?;
        }
        Ok(())
    }
}

fn field<'a>(object: &'a Value, name: &str) -> Result<&'a Value> {
    let nested = || {
        let (outer, inner) = name.split_once('.')?;
        object.get(outer).and_then(|it| if it.is_null() { Some(it) } else { it.get(inner) })
    };
    object.get(name).or_else(nested).ok_or_else(|| {
        let names = object.as_object().into_iter().flat_map(Map::keys).take(20);
        let names: Vec<_> = names.map(|it| format!("{it:.40?}")).collect();
        Error::new(format!("no field is named {name:?}, among {}", names.join(", ")))
    })
}

impl Record {
    /// Gives it a row's source, and its translations, each with its engine's name.
    pub fn set_pair<'a>(
        &mut self,
        source: Option<&str>,
        outputs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        let entries = outputs
            .into_iter()
            .map(|(system, text)| Entry { system: Some(system.into()), ..text.to_owned().into() });
        self.hypotheses = Some(entries.collect());
        self.source = source.map(String::from);
        (self.ranked, self.verbatim) = (true, true);
    }
}

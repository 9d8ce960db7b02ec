//! From a table's rows to a batch.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, downcast_integer_array};
use arrow_schema::{Field, FieldRef};
use serde::Deserialize;
use serde_json::Value;
use wce_core::lists::{Batch, Id, IdLists, Layout, Metadata, Record, Settings, Strings};
use wce_core::{Error, Result};

use super::columns::{Joined, Lists, Scores, Texts, decoded, list_start, scalars};

const LIST_COLUMNS: [&str; 2] = ["hypotheses", "token_ids"];
const OTHER_FIELDS: &[&str] = &[
    "id",
    "source",
    "translation",
    "scores",
    "ranked",
    "samples",
    "reference",
    "references",
    "pseudo_references",
    "tags",
    "group",
    "word_features",
];

/// How many of the first rows hold about this many hypotheses, and how many they do hold. It is at
/// least one row.
///
/// Each row counts as `row_cost` more hypotheses than it has. The offsets have not been checked
/// yet, so they may be any numbers.
pub fn rows_holding(rows: &RecordBatch, hypotheses: usize, row_cost: usize) -> (usize, usize) {
    let lists = LIST_COLUMNS.iter().find_map(|name| rows.column_by_name(name));
    let start = |row| lists.and_then(|it| list_start(it, row)).unwrap_or(0);
    let cost = |count| start(count).saturating_sub(start(0)).saturating_add(row_cost * count);
    let (mut enough, mut too_few) = (rows.num_rows(), 0);
    while enough > too_few + 1 {
        let middle = too_few.midpoint(enough);
        if cost(middle) >= hypotheses { enough = middle } else { too_few = middle }
    }
    (enough, cost(enough))
}

/// Some columns, to be read a row at a time as JSON's fields are.
struct Fields<'a>(Option<serde_arrow::Deserializer<'a>>);

type Named = Vec<(Arc<Field>, ArrayRef)>;

fn picked(rows: &RecordBatch, is_wanted: impl Fn(&str, &ArrayRef) -> bool) -> Named {
    let columns = rows.schema_ref().fields().iter().zip(rows.columns());
    let wanted = columns.filter(|(field, array)| is_wanted(field.name(), array));
    let named = wanted.map(|(field, array)| {
        let array = decoded(array);
        (Arc::new(Field::new(field.name(), array.data_type().clone(), true)), array)
    });
    named.collect()
}

fn arrays_of(columns: &Named) -> Vec<ArrayRef> {
    columns.iter().map(|(_, array)| array.clone()).collect()
}

/// Turns the library's `cause (data_type: …, field: "$.name.element")` into a message of ours.
fn column_fault(error: serde_arrow::Error) -> Error {
    let whole = error.to_string();
    let path = whole.split_once("field: \"$.").map_or("", |(_, path)| path);
    let name = path.split(['.', '"']).next().unwrap_or_default();
    Error::new(format!("the column {name:?} cannot be read: {:.200}", error.message()))
}

impl<'a> Fields<'a> {
    fn of(columns: &'a Named, arrays: &'a [ArrayRef]) -> Result<Self> {
        let fields: Vec<_> = columns.iter().map(|(field, _)| field.clone()).collect();
        for (field, array) in columns {
            serde_arrow::Deserializer::from_arrow(
                std::slice::from_ref(field),
                std::slice::from_ref(array),
            )
            .map_err(|_| {
                Error::new(format!(
                    "the column {:?} is of type {}, which is not read",
                    field.name(),
                    field.data_type()
                ))
            })?;
        }
        let all =
            (!fields.is_empty()).then(|| serde_arrow::Deserializer::from_arrow(&fields, arrays));
        all.transpose().map(Self).map_err(column_fault)
    }

    fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn row<T: for<'de> Deserialize<'de> + Default>(&self, row: usize) -> Result<T> {
        let item = self.0.as_ref().and_then(|all| all.get(row));
        item.map_or(Ok(T::default()), |item| T::deserialize(item).map_err(column_fault))
    }
}

/// Each cell of a column of any type, as JSON would have it.
pub(super) fn values_of(name: &str, array: &ArrayRef) -> Result<Vec<Value>> {
    if let Some(values) = scalars(array) {
        return Ok(values);
    }
    let array = decoded(array);
    let named = vec![(Arc::new(Field::new(name, array.data_type().clone(), true)), array.clone())];
    let fields = Fields::of(&named, std::slice::from_ref(&array))?;
    (0..array.len()).map(|row| Ok(fields.row::<Value>(row)?[name].take())).collect()
}

pub fn batch(
    rows: &RecordBatch,
    layout: &Layout,
    first: usize,
    settings: Settings,
) -> Result<Batch> {
    let has = |name: &str| rows.column_by_name(name).is_some();
    let has_text = |name| rows.column_by_name(name).and_then(Texts::of).is_some();
    if !layout.names_outputs()
        && (LIST_COLUMNS.into_iter().any(has) || has_text("translation") && !has("target"))
    {
        return of_lists(rows, layout, first, settings);
    }
    let mut batch = Batch::new(settings);
    add_pairs(&mut batch, rows, layout, first).map(|()| batch)
}

/// Rows with the fields of JSON Lines. The columns that hold most of the data are read in place.
fn of_lists(
    rows: &RecordBatch,
    layout: &Layout,
    first: usize,
    settings: Settings,
) -> Result<Batch> {
    for name in LIST_COLUMNS.iter().chain(OTHER_FIELDS) {
        exact_column(rows, name)?;
    }
    let lists = |name| rows.column_by_name(name).and_then(Lists::of);
    let texts = lists("hypotheses").and_then(|lists| Some((Texts::of(&lists.items)?, lists)));
    let ids = lists("token_ids")
        .filter(|_| rows.column_by_name("hypotheses").is_none())
        .and_then(|lists| Some((Lists::of(&lists.items)?, lists)))
        .filter(|(ids, _)| ids.items.data_type().is_integer());
    let scores = rows.column_by_name("scores").and_then(Scores::of);
    let sources = layout.source.as_ref().map(|name| text_column(rows, name)).transpose()?;
    let usual_sources = rows.column_by_name("source").and_then(Texts::of);
    let in_place = [
        ("source", usual_sources.is_some()),
        ("hypotheses", texts.is_some()),
        ("token_ids", ids.is_some()),
        ("scores", scores.is_some()),
    ];
    let is_ours = |name: &str| LIST_COLUMNS.contains(&name) || OTHER_FIELDS.contains(&name);
    let fields = picked(rows, |name, _| is_ours(name) && !in_place.contains(&(name, true)));
    let extras = picked(rows, |name, _| {
        // A frame's index is no field of its lists.
        let is_own = !is_ours(name) && !name.starts_with("__index_level_");
        settings.reading.keeps_fields && (is_own || name == "hypotheses" && texts.is_none())
    });
    let [field_arrays, extra_arrays] = [&fields, &extras].map(arrays_of);
    let extras = Fields::of(&extras, &extra_arrays)?;
    let fields = Fields::of(&fields, &field_arrays)?;
    let metadata = MetadataColumns::of(rows, layout)?;
    // Fills the record with a row's other fields, and gives its scores.
    let mut read_row = |row: usize, record: &mut Record| {
        if !fields.is_empty() {
            let last = std::mem::replace(record, fields.row(row)?);
            record.spare_source = last.spare_source;
        }
        if !extras.is_empty() {
            record.whole = Some(extras.row::<serde_json::Value>(row)?.to_string());
        }
        if let Some(sources) = sources.as_ref().map(|(_, it)| it).or(usual_sources.as_ref()) {
            record.set_source(sources.get(row));
        }
        metadata.read(row, &mut record.metadata)?;
        Ok(scores.as_ref().map(|scores| scores.get(row)))
    };

    if let Some((ids, lists)) = &ids {
        let lists = IdLists {
            rows: ids.starts.windows(2).map(|ends| ends[0]..ends[1]).collect(),
            list_starts: &lists.starts,
            first_index: first,
            has_lines: true,
        };
        let array = &ids.items;
        return downcast_integer_array!(
            array => Batch::of_ids(array.values().clone(), lists, settings, &mut read_row),
            _ => unreachable!("the ids are integers")
        );
    }
    let (mut batch, mut record) = (Batch::new(settings), Record::default());
    if let Some((texts, lists)) = &texts {
        batch.reserve(rows.num_rows(), lists.items.len(), texts.size());
    }
    let mut joined = Joined::default();
    for row in 0..rows.num_rows() {
        let (index, line) = (first + row, first + row + 1);
        let pushed = read_row(row, &mut record).and_then(|scores| {
            if let Some((texts, lists)) = &texts {
                let own = texts.joined(lists.range(row), &mut joined);
                return batch.push_texts(&mut record, own, scores, (index, line));
            }
            let mut record = std::mem::take(&mut record);
            record.fall_back_on(scores);
            if record.token_ids.is_none() {
                record.hypotheses.get_or_insert_default();
            }
            batch.push(record, index, line)
        });
        batch.or_reject(pushed, index, line)?;
    }
    Ok(batch)
}

/// The place of the only column that `has_name`. A join can give a table two with one `name`.
fn place_of(
    fields: &[FieldRef],
    name: &str,
    has_name: impl Fn(&str) -> bool,
) -> Result<Option<usize>> {
    let mut places = (0..fields.len()).filter(|&at| has_name(fields[at].name()));
    match (places.next(), places.next()) {
        (only, None) => Ok(only),
        _ => Err(Error::new(format!("two columns are named {name:?}"))),
    }
}

fn exact_column<'a>(rows: &'a RecordBatch, name: &str) -> Result<Option<&'a ArrayRef>> {
    Ok(place_of(rows.schema_ref().fields(), name, |own| own == name)?.map(|at| rows.column(at)))
}

/// Finds a column whatever its case, or a struct's field as in `translation.de`. Gives its own name too.
pub(super) fn column(rows: &RecordBatch, name: &str) -> Result<Option<(String, ArrayRef)>> {
    let fields = rows.schema_ref().fields();
    let place = match place_of(fields, name, |own| own == name)? {
        None => place_of(fields, name, |own| own.trim().eq_ignore_ascii_case(name))?,
        exact => exact,
    };
    let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    Ok(match place.or(by_number).filter(|&at| at < rows.num_columns()) {
        Some(at) => Some((fields[at].name().clone(), rows.column(at).clone())),
        None => struct_field(rows, name)?.map(|array| (name.into(), array)),
    })
}

fn struct_field(rows: &RecordBatch, name: &str) -> Result<Option<ArrayRef>> {
    let Some((outer, inner)) = name.split_once('.') else { return Ok(None) };
    let Some(outer) = exact_column(rows, outer)?.and_then(|it| it.as_struct_opt()) else {
        return Ok(None);
    };
    // What a field holds means nothing where its struct is null.
    let (fields, arrays) = outer.flatten();
    Ok(place_of(&fields, name, |own| own == inner)?.map(|at| arrays[at].clone()))
}

pub(super) fn named_column(rows: &RecordBatch, name: &str) -> Result<(String, ArrayRef)> {
    let Some(found) = column(rows, name)? else {
        let names: Vec<_> = rows
            .schema_ref()
            .fields()
            .iter()
            .take(20)
            .map(|it| format!("{:?}", it.name()))
            .collect();
        return Err(Error::new(format!(
            "no column is named {name:?}, among {}; name your columns with --source-column, \
             --target-column and --with-column, or put whole lists in a column \"hypotheses\"",
            names.join(", ")
        )));
    };
    Ok(found)
}

/// The columns that say something of each row, such as its languages.
struct MetadataColumns<'a> {
    layout: &'a Layout,
    cells: Vec<Vec<Value>>,
}

impl<'a> MetadataColumns<'a> {
    fn of(rows: &RecordBatch, layout: &'a Layout) -> Result<Self> {
        let cells = layout.metadata.iter().map(|(_, name)| {
            let (name, array) = named_column(rows, name)?;
            let wrong = || {
                Error::new(format!(
                    "the column {name:?} is of type {}, which is not read",
                    array.data_type()
                ))
            };
            scalars(&array).ok_or_else(wrong)
        });
        Ok(Self { layout, cells: cells.collect::<Result<_>>()? })
    }

    fn read(&self, row: usize, metadata: &mut Metadata) -> Result<()> {
        if !self.cells.is_empty() {
            *metadata = self.layout.metadata_from(|at| Ok(self.cells[at][row].clone()))?;
        }
        Ok(())
    }
}

pub(super) fn text_column(rows: &RecordBatch, name: &str) -> Result<(String, Texts)> {
    let (name, array) = named_column(rows, name)?;
    let wrong = || {
        Error::new(format!("the column {name:?} is of type {}, and not text", array.data_type()))
    };
    let texts = Texts::of(&array).ok_or_else(wrong)?;
    Ok((name, texts))
}

/// Rows of a source and its translations, as a spreadsheet has them.
fn add_pairs(batch: &mut Batch, rows: &RecordBatch, layout: &Layout, first: usize) -> Result<()> {
    let outputs =
        layout.outputs().map(|name| text_column(rows, name)).collect::<Result<Vec<_>>>()?;
    let source = match &layout.source {
        Some(name) => Some(text_column(rows, name)?),
        None => column(rows, "source")?.map(|(name, _)| text_column(rows, &name)).transpose()?,
    };
    let mut seen = HashSet::new();
    if let Some((name, _)) = source.iter().chain(&outputs).find(|(name, _)| !seen.insert(name)) {
        return Err(Error::new(format!("the column {name:?} is named in two roles")));
    }
    if source.is_none() && first == 0 && rows.num_rows() > 0 {
        batch.warnings.add("no column is named 'source'; name it with --source-column", 1);
    }
    // Any table may have columns of these names, in types that mean something else.
    let [ids, groups] =
        [exact_column(rows, "id")?, exact_column(rows, "group")?].map(|it| it.and_then(scalars));
    let references = exact_column(rows, "reference")?.and_then(Texts::of);
    let pseudo_references =
        exact_column(rows, "pseudo_references")?.map(|it| values_of("pseudo_references", it));
    let pseudo_references = pseudo_references.transpose()?;
    let metadata = MetadataColumns::of(rows, layout)?;
    let text_bytes = source.iter().chain(&outputs).map(|(_, texts)| texts.size()).sum::<usize>();
    batch.reserve(rows.num_rows(), rows.num_rows() * outputs.len(), 2 * text_bytes);
    for row in 0..rows.num_rows() {
        let [id, group] =
            [&ids, &groups].map(|cells| cells.as_ref().and_then(|it| id_of(&it[row])));
        let reference =
            references.as_ref().and_then(|it| it.get(row)).map(|it| Strings(vec![it.into()]));
        let mut record = Record::default();
        (record.id, record.group, record.reference) = (id, group, reference);
        record.pseudo_references =
            pseudo_references.as_ref().and_then(|it| Strings::deserialize(&it[row]).ok());
        let texts = outputs
            .iter()
            .map(|(name, texts)| (layout.system_of(name), texts.get(row).unwrap_or_default()));
        record
            .set_pair(source.as_ref().map(|(_, texts)| texts.get(row).unwrap_or_default()), texts);
        let (index, line) = (first + row, first + row + 1);
        let pushed =
            metadata.read(row, &mut record.metadata).and_then(|()| batch.push(record, index, line));
        batch.or_reject(pushed, index, line)?;
    }
    Ok(())
}

/// pandas makes floats of ids when one is missing. A hash may be too large for a number of ours.
pub(super) fn id_of(cell: &Value) -> Option<Id> {
    const MOST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    match cell {
        Value::String(name) => Some(Id::Name(name.clone())),
        Value::Number(number) => {
            let whole = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < MOST_EXACT);
            let own = number.as_i64().or(whole.map(|it| it as i64));
            Some(own.map_or_else(|| Id::Name(number.to_string()), Id::Number))
        }
        _ => None,
    }
}

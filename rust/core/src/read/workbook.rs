//! The cells of an XLSX workbook, as a spreadsheet shows them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};

use crate::error::{Error, Result};
use crate::limits::Limits;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

/// A text, or what shows and what lies behind it.
#[derive(Clone, Debug)]
pub enum Cell {
    Text(String),
    /// With its value and its number format.
    Number(String, f64, String),
    Truth(String, bool),
    /// A formula that no spreadsheet has computed.
    Formula(String),
}

#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Each with its number. Rows and columns with no text at all are left out.
    pub rows: Vec<(u32, Vec<Cell>)>,
    /// The columns that those cells are in, from 0.
    pub columns: Vec<u32>,
}

#[derive(Debug)]
pub struct Workbook {
    pub sheets: Vec<Sheet>,
    /// What it holds besides the values of its cells.
    pub extras: BTreeSet<&'static str>,
}

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The start of a part's name, and what such a part holds.
const EXTRA_PARTS: [(&str, &str); 4] = [
    ("xl/comments", "comments"),
    ("xl/threadedComments", "comments"),
    ("xl/media", "pictures"),
    ("xl/charts", "charts"),
];
/// What a cell takes in memory, even an empty one.
const CELL_BYTES: usize = 8;
/// The days between the two dates that workbooks count from.
const DAYS_TO_1904: f64 = 1462.0;

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("it cannot be read as a workbook ({error})"))
}

/// Excel rounds a value's decimal digits, and a half away from zero. The library rounds its binary
/// digits, by which 1.005 is below a half, and cuts a whole number that commas scale down.
fn past_halves(value: f64, code: &str) -> f64 {
    /// This is too little to show in 15 digits, and more than the two roundings lose.
    const NUDGE: f64 = 2.0 * f64::EPSILON;
    let scales_down = code.split(',').skip(1).any(|after| !after.starts_with(['0', '#', '?']));
    if value.fract() != 0.0 || scales_down && code.contains("0,") {
        value * (1.0 + NUDGE)
    } else {
        value
    }
}

fn number(value: f64, format: Option<&calamine::NumberFormat>) -> Cell {
    // These built-in formats show as the reader's own locale has them, which the file does not say.
    let code = match format.and_then(|it| it.format_id) {
        Some(14 | 27..=31 | 34..=36 | 50..=58) => "yyyy-mm-dd",
        Some(22) => "yyyy-mm-dd hh:mm",
        Some(32 | 33) => "hh:mm:ss",
        _ => format.map_or("General", |it| &it.format_code),
    };
    // With no format, a narrow column rounds what it shows. The formula bar has 15 digits.
    let all_digits = || format!("{value:.14e}").parse().unwrap_or(value).to_string();
    let has_format = !code.eq_ignore_ascii_case("General") && code != "@";
    let formatted =
        has_format.then(|| ssfmt::format_default(past_halves(value, code), code).ok()).flatten();
    let shown = formatted.filter(|it| !it.trim().is_empty()).unwrap_or_else(all_digits);
    Cell::Number(shown.trim().to_owned(), value, code.to_owned())
}

struct SheetReader<'a> {
    book: Book<'a>,
    limits: Limits,
    /// What the cells so far take. A text that many cells share counts for each.
    bytes: usize,
    /// What the file takes unpacked. Only what the cells take beyond that is limited.
    unpacked: usize,
    extras: BTreeSet<&'static str>,
    /// Whether it asks a spreadsheet to compute all its formulas when it is opened.
    is_uncomputed: bool,
}

impl SheetReader<'_> {
    fn count(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.limits.cell_bytes.check(self.bytes.saturating_sub(self.unpacked))
    }

    /// The cells that have a value, by row and column.
    fn values(&mut self, name: &str) -> Result<BTreeMap<(u32, u32), Cell>> {
        let first_day = if self.book.has_1904_epoch() { DAYS_TO_1904 } else { 0.0 };
        let mut reader = self.book.worksheet_cells_reader(name).map_err(unreadable)?;
        let formats: Vec<_> = reader.styles().iter().map(|it| it.number_format.clone()).collect();
        let mut cells = BTreeMap::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let format = formats.get(style).and_then(Option::as_ref);
            let value = match cell.get_value() {
                DataRef::Empty => continue,
                DataRef::SharedString(text) => Cell::Text((*text).to_owned()),
                DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                    Cell::Text(text.clone())
                }
                DataRef::Error(error) => Cell::Text(error.to_string()),
                &DataRef::Bool(truth) => Cell::Truth(truth.to_string().to_uppercase(), truth),
                &DataRef::Int(value) => number(value as f64, format),
                &DataRef::Float(value) => number(value, format),
                DataRef::DateTime(moment) if moment.is_datetime() => {
                    number(moment.as_f64() + first_day, format)
                }
                DataRef::DateTime(duration) => number(duration.as_f64(), format),
            };
            self.bytes += CELL_BYTES + if let Cell::Text(text) = &value { text.len() } else { 0 };
            self.limits.cell_bytes.check(self.bytes.saturating_sub(self.unpacked))?;
            cells.insert(cell.get_position(), value);
        }
        Ok(cells)
    }

    /// A program that writes a formula may leave its value for a spreadsheet to compute.
    fn add_formulas(
        &mut self,
        name: &str,
        cells: &mut BTreeMap<(u32, u32), Cell>,
    ) -> std::result::Result<(), XlsxError> {
        let mut reader = self.book.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let formula = match cell.formula {
                Some(calamine::XlsxFormulaMetadata::Normal { formula })
                | Some(calamine::XlsxFormulaMetadata::Shared { formula, .. }) => formula,
                Some(_) => "…".to_owned(),
                None => continue,
            };
            self.extras.insert("formulas");
            // XlsxWriter stores 0 where it is given no value.
            let stored = cells.get(&cell.pos);
            if stored.is_none()
                || self.is_uncomputed && matches!(stored, Some(Cell::Number(_, 0.0, _)))
            {
                cells.insert(cell.pos, Cell::Formula(format!("={formula}")));
            }
        }
        Ok(())
    }

    fn sheet(&mut self, name: &str, is_hidden: bool) -> Result<Sheet> {
        let mut cells = self.values(name)?;
        self.add_formulas(name, &mut cells).map_err(unreadable)?;
        if !self.book.hyperlinks_by_sheet_name(name).map_err(unreadable)?.is_empty() {
            self.extras.insert("links");
        }
        let with_text =
            cells.iter().filter(|it| !matches!(it.1, Cell::Text(text) if text.trim().is_empty()));
        let (rows, columns): (BTreeSet<_>, BTreeSet<_>) = with_text.map(|it| *it.0).unzip();
        let empty_cells = (rows.len() * columns.len()).saturating_sub(cells.len());
        self.count(empty_cells * CELL_BYTES)?;
        let rows = rows.into_iter().map(|row| {
            let own = columns.iter().map(|&column| cells.remove(&(row, column)));
            (row + 1, own.map(|cell| cell.unwrap_or(Cell::Text(String::new()))).collect())
        });
        Ok(Sheet {
            name: name.into(),
            is_hidden,
            rows: rows.collect(),
            columns: Vec::from_iter(columns),
        })
    }
}

pub fn read(content: &[u8], limits: Limits) -> Result<Workbook> {
    let mut archive = zip::ZipArchive::new(Cursor::new(content)).map_err(unreadable)?;
    let unpacked = archive.decompressed_size().unwrap_or_default();
    let unpacked = unpacked.try_into().unwrap_or(usize::MAX);
    limits.workbook_bytes.check(unpacked)?;
    let has_part = |start| archive.file_names().flatten().any(|name| name.starts_with(start));
    let extras = EXTRA_PARTS.iter().filter(|it| has_part(it.0)).map(|it| it.1).collect();
    let mut settings = Vec::new();
    if let Ok(part) = archive.by_name("xl/workbook.xml") {
        part.take(unpacked as u64).read_to_end(&mut settings).map_err(unreadable)?;
    }
    let is_uncomputed = ["1", "true"].iter().any(|yes| {
        memchr::memmem::find(&settings, format!("fullCalcOnLoad=\"{yes}\"").as_bytes()).is_some()
    });
    let book = Xlsx::new(Cursor::new(content)).map_err(unreadable)?;
    let listed = book.sheets_metadata().to_vec();
    let mut reader = SheetReader { book, limits, bytes: 0, unpacked, extras, is_uncomputed };
    let mut sheets = Vec::new();
    for sheet in listed.into_iter().filter(|it| it.typ == SheetType::WorkSheet) {
        sheets.push(reader.sheet(&sheet.name, sheet.visible != SheetVisible::Visible)?);
    }
    Ok(Workbook { sheets, extras: reader.extras })
}

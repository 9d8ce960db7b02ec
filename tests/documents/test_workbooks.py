"""A workbook's cells are judged and written as they show."""

import csv
import datetime
import io

import openpyxl
import pytest
import xlsxwriter

import wce
from tests.support import output_of, refusal_of, run


@pytest.fixture
def book(tmp_path):
    """Gives a function that saves a table of one row, after a change to its sheet."""

    def saved(change, row=("Take 4.", "Nimm 4.")):
        made = openpyxl.Workbook()
        made.active.append(["source", "target", "own"])
        made.active.append(row)
        change(made.active)
        made.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return saved


def queue(path):
    text = output_of("review", path, "--format", "csv", "--sort", "input")
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        (123, "000000", "000123"),
        (0.75, "0%", "75%"),
        (1234.5, '#,##0.00 "€"', "1,234.50 €"),
        (1234567890123, "General", "1234567890123"),
        (datetime.datetime(2026, 5, 4), "dd.mm.yyyy", "04.05.2026"),
        (True, "General", "TRUE"),
        ("#N/A", "General", "#N/A"),
    ],
)
def test_a_cell_is_judged_and_written_as_it_shows(book, tmp_path, value, format, shown):
    path = book(lambda sheet: setattr(sheet["B2"], "number_format", format), (shown, value))
    (row,) = queue(path)
    assert (row["target"], row["issues"], row["row"]) == (shown, "", "2")
    output_of("review", path, "-o", tmp_path / "q.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "q.xlsx").active["B2"]
    assert (cell.value, cell.number_format) == (value, format)


def test_a_carriage_return_survives_the_queue(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as made:
        sheet = made.add_worksheet()
        sheet.write_column(0, 0, ["source", "Take 4.\r\nRest."])
        sheet.write_column(0, 1, ["target", "Nimm 40.\r\nRuh _x000D_."])
    output_of("review", tmp_path / "a.xlsx", "-o", tmp_path / "q.xlsx")
    assert [it.text for it in wce.review_corpus(tmp_path / "q.xlsx")] == [
        "Nimm 40.\r\nRuh _x000D_."
    ]


def test_what_the_queue_cannot_hold_is_named(book, tmp_path):
    def enrich(sheet):
        sheet["C2"].hyperlink = "https://example.org"
        sheet["A2"].comment = openpyxl.comments.Comment("Check this", "")
        sheet.parent.create_sheet("Notes").append(["A note"])

    said = run("review", book(enrich), "-o", tmp_path / "q.xlsx").stderr.decode()
    assert "leaves out comments, links, the sheet 'Notes'" in said
    assert "warning" not in run("review", book(enrich)).stderr.decode()


def test_a_formula_with_no_value_is_named(book):
    assert 'line 2: the formula =T("x") has no' in refusal_of("review", book(id, ("x", '=T("x")')))


def test_a_hidden_sheet_is_left_out_with_a_warning(book):
    def hide(sheet):
        sheet.parent.copy_worksheet(sheet).sheet_state = "veryHidden"

    with pytest.warns(wce.WceWarning, match="left out, since it is hidden"):
        assert len(list(wce.review_corpus(book(hide)))) == 1


def test_rows_are_numbered_and_cells_stay_as_typed(write):
    rows = queue(write("a.csv", 'source,target\n"a\nb",c\n\n and 4, und 4\n'))
    assert [(it["row"], it["target"]) for it in rows] == [("2", "c"), ("4", " und 4")]


def test_a_long_cell_is_read(write):
    assert "y" * 140_000 in output_of("review", write("a.csv", "source,target\nx," + "y" * 140_000))


def test_a_text_that_no_cell_holds_is_refused(write, tmp_path):
    path = write("a.csv", "source,target,own\na,b," + "😊" * 20_000)
    assert "more text than a cell holds" in refusal_of("review", path, "-o", tmp_path / "q.xlsx")


@pytest.mark.parametrize(
    "terms",
    [
        "id,source,target\n1,pill,Tablette\n",
        "Our terms\n\nTarget;part of speech;Source\nTablette;noun;pill\n",
        ",pill,Tablette\n",
    ],
)
def test_a_glossarys_header_names_its_columns(write, terms):
    def kinds(text):
        found = wce.review(text, source="Take the pill.", glossary=write("terms.csv", terms))
        return [it.kind for it in found.issues]

    assert (kinds("Nimm die Pille."), kinds("Nimm die Tablette.")) == (["glossary"], [])


def test_a_glossary_whose_columns_are_unclear_is_refused(write):
    with pytest.raises(wce.InputError, match="it has 3 columns"):
        wce.review("x", glossary=write("terms.csv", "1,pill,Tablette\n"))

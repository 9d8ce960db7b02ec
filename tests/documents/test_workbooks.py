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


def test_what_a_workbook_hides_is_not_shown(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as written:
        sheet = written.add_worksheet()
        rows = [["source", "rate", "comment", "target"], ["Go", "9 ct", "rude", "Los"]]
        for at, row in enumerate([*rows, ["Draft", "", "", "Entwurf"]]):
            sheet.write_row(at, 1, row)
        sheet.set_column("C:D", None, None, {"hidden": True})
        sheet.set_row(2, None, None, {"hidden": True})
    output_of("review", path, "--sort", "input", "-o", queue := tmp_path / "queue.xlsx")
    sheet = openpyxl.load_workbook(queue).active
    hidden = [range(it.min, it.max + 1) for it in sheet.column_dimensions.values() if it.hidden]
    assert [at for some in hidden for at in some] == [2, 3]
    assert (sheet["B2"].value, sheet.row_dimensions[3].hidden) == ("9 ct", True)
    for format in ("csv", "html"):
        shown = output_of("review", path, "--format", format)
        assert ["Los" in shown, "9 ct" in shown, "rude" in shown] == [True, False, False]
    assert "Entwurf" not in output_of("review", path, "--format", "csv")


def test_a_formula_that_was_never_computed_is_not_judged_as_zero(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as written:
        sheet = written.add_worksheet()
        sheet.write_row("C1", ["source", "target"])
        sheet.write_row("C2", ["Go", '=T("Los")'])
    assert "has no stored value in D2" in refusal_of("review", path)


def test_numbers_are_rounded_as_excel_rounds_them(tmp_path):
    cells = [(1.005, "0.00", "1.01"), (-2.675, "0.00", "-2.68"), (1.0049, "0.00", "1.00")]
    cells += [(1234567, "#,##0,", "1,235"), (1234499, "#,##0,", "1,234"), (0.285, "0%", "29%")]
    cells += [(123456789012345, "#,##0.00", "123,456,789,012,345.00")]
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as written:
        sheet = written.add_worksheet()
        sheet.write_row(0, 0, ["source", "target"])
        for at, (value, code, _) in enumerate(cells, 1):
            sheet.write(at, 1, value, written.add_format({"num_format": code}))
    assert [it.text for it in wce.review_corpus(path)] == [it[2] for it in cells]

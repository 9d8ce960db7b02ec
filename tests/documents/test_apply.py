"""Edits go into the user's file, and nothing else changes."""

import json
import random
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter

import wce
from tests.documents.test_po import FILES, GERMAN
from tests.support import output_of, refusal_of
from wce.judging.applying import applied

pytestmark = pytest.mark.filterwarnings("ignore::wce.WceWarning")


@pytest.fixture
def edit(write):
    """Reviews a file, and applies the texts that `change` makes, whatever the checks say."""

    def of(path, change, **options):
        records = [
            {
                "id": it.id,
                "hypotheses": [{"system": it.system, "text": it.text, "edited": change(it.text)}],
            }
            for it in wce.review_corpus(path, **options)
        ]
        decisions = write("decisions.jsonl", "".join(json.dumps(it) + "\n" for it in records))
        return applied(str(path), str(decisions), wce.Inputs(path, **options), force=True)[0]

    return of


def xliff(target, source="<g id='1'>Open</g> it<x id='2'/>"):
    units = f"<trans-unit  id='1' ><source>{source}</source>{target}<note></note></trans-unit>"
    return f"<?xml version='1.0'?>\r\n<!-- <a> -->\r\n<xliff><file>{units}&#xe9;</file></xliff>"


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        (
            "<g id='1' >Auf</g> es<x id='2' />",
            "<1>Zu</1> & <b><2/>",
            "<g id='1' >Zu</g> &amp; &lt;b&gt;<x id='2' />",
        ),
        ("<g id='1'>Auf</g> es<x id='2'/>", "<2/>es <1>Auf</1>", "<x id='2'/>es <g id='1'>Auf</g>"),
        ("Auf es", "<1>Auf</1> es<2/>", "<g id='1'>Auf</g> es<x id='2'/>"),
        (
            "<mrk mtype='term'>Auf</mrk><!-- c --> &#101;s",
            "Zu es",
            "<mrk mtype='term'>Zu</mrk><!-- c --> &#101;s",
        ),
        ("<![CDATA[Auf\r\n<b>]]>", "Zu <b>\n", "<![CDATA[Zu <b>\r\n]]>"),
        (
            "a <mrk mtype='term'>Platte</mrk>n &quot;b&quot;",
            'e Platten "c"',
            "e <mrk mtype='term'>Platte</mrk>n &quot;c&quot;",
        ),
        (
            "die <mrk mtype='term'>Platte</mrk>",
            "das Laufwerk",
            "das <mrk mtype='term'>Laufwerk</mrk>",
        ),
        ("<x id='2'/>a <x id='2'/>b", "<2/>c d", "<x id='2'/>c <x id='2'/>d"),
        (None, "Zu", "Zu"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_xliff_keeps_every_other_byte(edit, write, encoding, before, text, after):
    target = "<target a='>'/>" if before is None else f"<target a='>'>{before}</target>"
    found = edit(write("a.xlf", xliff(target).encode(encoding)), lambda _: text)
    assert found == xliff(f"<target a='>'>{after}</target>").encode(encoding)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("<1>Zu</1>", "loses the code <2/>"),
        ("<1>Zu</1><2/><3/>", "adds the code <3/>"),
        ("</1>Zu<1><2/>", "would spoil the file"),
        ("<1>Zu</1>\x01<2/>", "would spoil the file"),
    ],
)
def test_an_edit_that_would_break_xliff_is_refused(edit, write, text, says):
    path = write("a.xlf", xliff("<target><g id='1'>Auf</g><x id='2'/></target>"))
    with pytest.raises(wce.InputError, match=says):
        edit(path, lambda _: text)


def test_real_xliff_takes_an_edit_in_every_segment(edit, corpora, tmp_path):
    rng, count = random.Random(0), 0

    def change(text):
        ends = [it.end() for it in re.finditer(r"^|(?<![<\d/])\w(?= )|</?\d+/?>(?! )", text)]
        return f"{text[: (at := rng.choice(ends))]}Ω&{text[at:]}"

    for path in [*(corpora / "xliff").rglob("*.*l*ff"), *(corpora / "xliff").rglob("*.xlf")]:
        try:
            segments = len(list(wce.review_corpus(path)))
        except wce.InputError:
            continue
        (copy := tmp_path / path.name).write_bytes(edit(path, change))
        assert ["Ω&" in it.text for it in wce.review_corpus(copy)] == [True] * segments
        count += segments
    assert count > 50


def test_po_changes_in_its_msgstr_and_stops_being_fuzzy(edit, write):
    entries = '#, fuzzy, c-format\nmsgid "a"\nmsgstr ""\n"x"\n"y"\n\n#, fuzzy\n' + FILES
    entries += 'msgstr[0] "Eine"\nmsgstr[1]   "%d"\n\nmsgid "b"\nmsgstr  "z"'
    path = write("a.po", (GERMAN + entries).replace("\n", "\r\n"))
    found = edit(path, lambda it: {"xy": 'Sag "ja"\nnun', "%d": "%d Dateien"}.get(it, it))
    wanted = entries.replace("fuzzy, ", "").replace('"x"\n"y"', '"Sag \\"ja\\"\\n"\n"nun"')
    assert found.decode() == (GERMAN + wanted.replace('  "%d"', '"%d Dateien"')).replace(
        "\n", "\r\n"
    )


@pytest.mark.parametrize(
    ("name", "content", "text", "cell"),
    [
        (
            "a.csv",
            'Title\r\n\r\n,"source",target,n\r\n,"a,\r\nb",{},007\r\n,c,"d",\r\n',
            "Zu",
            "Zu",
        ),
        ("a.csv", "source;target\na;{}", 'Zu; "ja"', '"Zu; ""ja"""'),
        ("a.csv", "\ufeffsep=;\nsource;target\na;{}\n", "Zu", "Zu"),
        ("a.tsv", 'source\ttarget\n"a" b\t{}\n', 'Zu "ja"', 'Zu "ja"'),
        ("a.csv", "source,target\r\na,{}\r\n", "Zu\nda", '"Zu\nda"'),
        ("a.txt", "Eins\n{}", "", "\n"),
        ("a.txt", "Eins\n  {}\t\n", " Zu ", "Zu"),
        ("a.txt", "\ufeffEins\r\n\r\n{}\r\nZwei", "Zu", "Zu"),
    ],
)
def test_a_table_or_plain_lines_change_in_one_cell(edit, write, name, content, text, cell):
    found = edit(write(name, content.format("Auf")), lambda it: text if it == "Auf" else it)
    assert found.decode() == content.format(cell)


def test_each_row_of_a_long_table_takes_its_own_edit(edit, write):
    path = write("a.csv", "source,mt,target\nOpen,a,Auf\nOpen,b,Offen\nShut,a,Zu\n")
    found = edit(path, lambda it: it.replace("Offen", "Öffnen"), system_column="mt")
    assert found.decode() == path.read_text().replace("Offen", "Öffnen")


@pytest.mark.parametrize(
    ("name", "content", "text", "says"),
    [
        ("a.txt", "Auf\nZu\n", "a\nb", "line break"),
        ("a.csv", "source,target\na,b\n", "=1+1", "would run"),
        (
            "a.po",
            GERMAN.replace("UTF-8", "ISO-8859-1") + 'msgid "a"\nmsgstr "b"',
            "€",
            "has no '€'",
        ),
    ],
)
def test_an_edit_that_the_file_cannot_hold_is_refused(edit, write, name, content, text, says):
    with pytest.raises(wce.InputError, match=says):
        edit(write(name, content), lambda _: text)


def test_a_workbook_keeps_its_other_cells_and_parts(edit, write, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Auf")
        sheet = book.add_worksheet("Texts")
        for at, row in enumerate(
            [["source", "target", "n"], ["a", "Auf", "=1+1"], ["b", None, "Auf"]]
        ):
            sheet.write_row(at + 2, 1, row)
        sheet.write(3, 2, "Auf", book.add_format({"bold": True}))
        sheet.write_comment("C4", "Mine")
    edited = write("b.xlsx", edit(path, lambda it: "=Zu _x0041_" if it else " Neu "))
    sheet = openpyxl.load_workbook(edited)["Texts"]
    assert (sheet["C4"].data_type, sheet["C4"].font.b, sheet["C4"].comment.text) == (
        "s",
        True,
        "Mine",
    )
    assert [sheet[at].value for at in ("D4", "C5", "D5")] == ["=1+1", " Neu ", "Auf"]
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(edited) as new:
        differing = [it for it in old.namelist() if old.read(it) != new.read(it)]
    assert differing == ["xl/worksheets/sheet2.xml"]


def test_a_workbook_keeps_the_looks_of_words_and_says_what_would_be_hidden(edit, write, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["source", "a", "b"])
        sheet.write("B1", "target")
        sheet.merge_range("B2:B3", "")
        sheet.write_rich_string("B2", "Nicht ", book.add_format({"bold": True}), "auf")
    edited = write("b.xlsx", edit(path, lambda it: it and "Bitte nie auf"))
    plain, bold = openpyxl.load_workbook(edited, rich_text=True).active["B2"].value
    assert (plain, bold.text, bold.font.b) == ("Bitte nie ", "auf", True)
    with pytest.raises(wce.InputError, match="line 3: segment 1: a merged cell"):
        edit(path, lambda it: it or "Zu")


def test_a_plural_entry_stops_being_fuzzy_only_with_all_its_forms(edit, write):
    entry = FILES + 'msgstr[0] "a{}"\nmsgstr[1] "b{}"\n'
    path = write("a.po", f"{GERMAN}#, fuzzy\n{entry.format('', '')}")
    assert edit(path, lambda it: f"{it}!").decode() == GERMAN + entry.format("!", "!")
    with pytest.warns(wce.WceWarning, match="line 10: the entry stays fuzzy"):
        assert b"#, fuzzy" in edit(path, lambda it: it.replace("a", "a!"))


def test_po_keeps_the_line_breaks_that_gettext_needs(edit, write):
    entry = 'msgid "Open\\n"\nmsgstr "{}\\n"\n'
    path = write("a.po", GERMAN + entry.format(r"\303\226ffne \\303"))
    found = edit(path, lambda it: f"\n{it.strip()}!")
    assert found.decode() == GERMAN + entry.format(r"Öffne \\303!")


def test_decisions_for_a_namesake_are_not_applied(write, tmp_path):
    path, outputs = write("m.po", GERMAN + 'msgid "a"\nmsgstr "a"'), [{"text": "a", "edited": "b"}]
    for field, says in [
        ({"language": "fr"}, "for a file in fr"),
        ({"file": "fr/m.po"}, "not here"),
    ]:
        decisions = write("d.jsonl", json.dumps({"id": "a", "hypotheses": outputs} | field))
        assert says in refusal_of("apply", path, decisions)


def test_a_segment_that_has_changed_is_refused(write, tmp_path):
    record = {"id": "k", "source": "Open", "hypotheses": [{"text": "Auf", "edited": "Öffnen"}]}
    decisions, output = write("d.jsonl", json.dumps(record)), tmp_path / "b.csv"
    for row in ("k,Open,Offen", "k,Shut,Auf", "j,Open,Auf"):
        path = write("a.csv", f"id,source,target\n{row}\n")
        assert "segment k changed after the review" in refusal_of(
            "apply", path, decisions, "-o", output
        )
        assert not output.exists()
    done = "id,source,target\nk,Open,Öffnen\n"
    assert output_of("apply", write("a.csv", done), decisions) == done


def test_a_taken_output_is_applied_and_another_engines_edit_is_not(write):
    records = [
        {"id": 0, "hypotheses": [{"system": "a", "text": "Auf"}, {"text": "Offen", "taken": True}]},
        {
            "id": 1,
            "hypotheses": [
                {"system": "a", "text": "Zu"},
                {"system": "b", "text": "Dicht", "edited": "Fest"},
            ],
        },
    ]
    decisions = write("d.jsonl", "\n".join(map(json.dumps, records)))
    assert output_of("apply", write("a.de", "Auf\nZu\n"), decisions) == "Offen\nZu\n"


@pytest.mark.parametrize(
    "line", ["<html>", "[1]", '{"id": 0, "text": "Auf"}', '{"id": 0, "hypotheses": []}']
)
def test_what_is_no_file_of_decisions_is_refused(write, line):
    path = write("a.de", "Auf\n")
    with pytest.raises(wce.InputError, match="line 1: expected the decisions"):
        applied(str(path), str(write("d.jsonl", line)), wce.Inputs(path))

"""Which edits `wce apply` takes, where it puts them, and what it says of the rest."""

import json
import re
import sys
import zipfile

import pytest
import xlsxwriter
from lxml import etree

import wce
from tests.documents.test_po import FILES, GERMAN
from tests.support import output_of, refusal_of, run
from wce.io.formats import open_document
from wce.judging.applying import applied
from wce.judging.page import about

pytestmark = pytest.mark.filterwarnings("ignore::wce.WceWarning")

GUARDED = """<xliff version="1.2" xmlns:mq="MQXliff"><file source-language="en" target-language="de">
<trans-unit id="1" mq:locked="locked"><source>Legal text</source><target>Rechtstext</target></trans-unit>
<trans-unit id="2" maxwidth="10"><source>Save file</source><target>Speichern</target></trans-unit>
<trans-unit id="3"><source>Hello %s</source><target>Hallo %s</target></trans-unit>
<trans-unit id="4"><source>Take 4 pills.</source><target>Nimm 4 Pillen.</target></trans-unit>
</file></xliff>"""  # noqa: E501
ACCEPTED = {"ratings": [{"errors": [], "omissions": 0}]}


@pytest.fixture
def decided(write):
    """Saves decisions as the page would. Each segment's id has its new text, or `ACCEPTED`."""

    def of(path, changes):
        document = open_document(path, wce.Inputs())
        known, records = about(str(path), document), []
        rows = {it["id"]: it.get("row") for it in known["facts"]}
        for segment in (it for it in document.segments if it.id in changes):
            change = changes[segment.id]
            output = {"text": segment.target or "", "row": rows.get(segment.id)}
            output |= change if change is ACCEPTED else {"edited": change}
            record = {"id": segment.id, "source": segment.source, "column": known["column"]}
            records.append(record | {"hypotheses": [output]})
        return write("decisions.jsonl", "".join(json.dumps(it) + "\n" for it in records))

    return of


def result(path, decisions, **manner):
    return applied(str(path), str(decisions), wce.Inputs(path), **manner)[0].decode()


def test_every_edit_that_cannot_be_applied_is_named_at_once(write, decided, tmp_path):
    path, output = write("a.xlf", GUARDED), tmp_path / "b.xlf"
    texts = {"1": "Recht", "2": "Datei speichern", "3": "Hallo", "4": "Nimm 40 Pillen."}
    done = run("apply", path, decided(path, texts), "-o", output)
    assert (done.returncode, output.exists()) == (1, False)
    named = re.findall(r"line (\d): segment \d: (\w+ \w+|\w+)", done.stderr.decode())
    assert named == [("2", "it is"), ("3", "it has"), ("4", "placeholder"), ("5", "number")]

    decisions = decided(path, texts | {"3": "Tag, %s"})
    done = run("apply", path, decisions, "--partial")
    assert (done.returncode, done.stdout.decode()) == (0, GUARDED.replace("Hallo", "Tag,"))
    assert re.findall(r"not applied: .* segment (\d)", done.stderr.decode()) == ["1", "2", "4"]
    assert "segment 1: it is locked" in refusal_of("apply", path, decisions, "--force")
    forced = output_of("apply", path, decisions, "--force", "--partial")
    assert ["Rechtstext" in forced, "Nimm 40" in forced] == [True, True]


def test_an_issue_that_was_there_does_not_hold_an_edit_back(write, decided):
    path = write("a.csv", "source,target\nTake 4 red pills.,Nimm 40 rote Pille.\n")
    assert "40 rote Pillen" in result(path, decided(path, {0: "Nimm 40 rote Pillen."}))


def unit(attributes="", target="<target>Auf</target>", more=""):
    inside = f"<trans-unit id='1' {attributes}>\n  <source>Open</source>{target}{more}</trans-unit>"
    return f"<xliff xmlns:v='urn:v'><file>{inside}</file></xliff>"


def second_version(segment, target="<target>Auf</target>", attributes=""):
    inside = f"<unit id='1' {attributes}><segment{segment}><source>Open</source>{target}</segment>"
    return f"<xliff version='2.0' xmlns:v='urn:v'><file id='f'>{inside}</unit></file></xliff>"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (unit("v:locked='true'"), "it is locked"),
        (unit(more="<v:seg-defs><v:seg id='1' locked='true'/></v:seg-defs>"), "it is locked"),
        (unit("maxbytes='6'"), "it has 7 bytes, and the limit is 6"),
        (unit("maxwidth='5' size-unit='char'"), "it has 6 characters, and the limit is 5"),
        (second_version("", attributes="v:sizeRestriction='1,5'"), "the limit is 5"),
        (unit("v:locked='false' maxwidth='5' size-unit='cm'"), None),
        (unit("maxwidth='-1'"), None),
    ],
)
def test_locks_and_limits_in_each_dialect(write, decided, content, says):
    decisions = decided(path := write("a.xlf", content), {"1": "Öffnen"})
    if says:
        with pytest.raises(wce.InputError, match=says):
            result(path, decisions)
    else:
        assert result(path, decisions) == content.replace("Auf", "Öffnen")


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (
            unit(target="<target state='needs-translation'>Auf</target>"),
            "Öffnen",
            unit(target="<target state='translated'>Öffnen</target>"),
        ),
        (
            unit(target="<target state='needs-review-l10n'>Auf</target>"),
            ACCEPTED,
            unit(target="<target state='translated'>Auf</target>"),
        ),
        (unit(target="<target state='final'>Auf</target>"), ACCEPTED, None),
        (unit(target=""), "A & B", unit(target="\n  <target>A &amp; B</target>")),
        (
            second_version(" state='initial' subState='v:mt'", ""),
            "Öffnen",
            second_version(" state='translated'", "<target>Öffnen</target>"),
        ),
        (unit(), "Auf,\nbitte", unit(target='<target xml:space="preserve">Auf,\nbitte</target>')),
    ],
)
def test_xliff_says_what_was_done(write, decided, before, change, after):
    path = write("a.xlf", before)
    assert result(path, decided(path, {"1": change})) == (after or before)


def test_a_new_target_is_valid_xliff(write, decided, corpora):
    schema = etree.XMLSchema(file=str(next((corpora / "xliff").rglob("xliff_core_2*.xsd"))))
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en"
    trgLang="de"><file id="f"><unit id="1"><segment><source><pc id="b">Open</pc> it</source>
    </segment></unit></file></xliff>"""
    path = write("a.xlf", content)
    written = result(path, decided(path, {"1": "Es\n<1>öffnen</1>"}))
    assert '<pc id="b">öffnen</pc></target>' in written
    schema.assertValid(etree.fromstring(written.encode()))


def test_an_entry_that_is_edited_or_accepted_is_no_longer_fuzzy(write, decided):
    entries = '# Mine\n#, {0}c-format\n{1}msgid "Sent %s"\nmsgstr "%s {2}"\n\n'
    entries += f'{{3}}{FILES}msgstr[0] "Eine Datei"\nmsgstr[1] "%d {{4}}"\n'
    before = entries.format("fuzzy, ", '#| msgid "Old"\n', "weg", "#, fuzzy\n", "Datei")
    changes = {"Sent %s": "%s gesendet", "One file[0]": ACCEPTED, "One file[1]": "%d Dateien"}
    decisions = decided(path := write("a.po", GERMAN + before), changes)
    assert result(path, decisions) == GERMAN + entries.format("", "", "gesendet", "", "Dateien")


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("b,Open,Auf,x a,Open,Auf,x", "b,Open,Auf,x a,Open,Offen,x"),
        ("c,Go,Los,x a,Open,Auf,y b,Open,Auf,x", "c,Go,Los,x a,Open,Offen,y b,Open,Auf,x"),
        ("b,Open,Auf,x a,Open,Offen,x", "b,Open,Auf,x a,Open,Offen,x"),
        ("b,Open,Auf,x", None),
        ("b,Open,Auf,x a,Open,Zu,x", None),
        ("c,Open,Auf,x d,Open,Auf,x", None),
    ],
)
def test_a_row_with_no_id_is_known_by_its_other_cells(write, decided, rows, wanted):
    def table(rows):
        return "\n".join(["screen,source,target,owner", *rows.split(), ""])

    decisions = decided(write("a.csv", table("a,Open,Auf,x b,Open,Auf,x")), {0: "Offen"})
    path = write("a.csv", table(rows))
    if wanted:
        assert result(path, decisions) == table(wanted)
    else:
        with pytest.raises(wce.InputError, match="segment 0 changed after the review"):
            result(path, decisions)


def test_an_edit_in_another_column_does_not_move_an_edit_to_a_twin(write, decided):
    table = "source,target,fr\nOpen,{},{}\nOpen,Auf,\n"
    decisions = decided(write("a.csv", table.format("Auf", "")), {0: "Offen"})
    path = write("a.csv", table.format("Auf", "Ouvrir"))
    assert result(path, decisions) == table.format("Offen", "Ouvrir")


@pytest.mark.parametrize("change", [ACCEPTED, "Speichern %d"])
def test_a_fuzzy_entry_that_would_break_the_build_is_not_put_to_use(write, decided, change):
    path = write("a.po", GERMAN + '#, fuzzy, c-format\nmsgid "Save %s"\nmsgstr "Sichern %d"\n')
    with pytest.raises(wce.InputError, match="placeholder"):
        result(path, decided(path, {"Save %s": change}))


@pytest.mark.parametrize(("flags", "wanted"), [("", "#, fuzzy\n"), ("#, a\n", "#, fuzzy, a\n")])
def test_a_plural_entry_with_only_its_first_form_is_not_put_to_use(write, decided, flags, wanted):
    entry = GERMAN + "{}" + FILES + 'msgstr[0] "{}"\nmsgstr[1] ""\n'
    decisions = decided(path := write("a.po", entry.format(flags, "")), {"One file[0]": "Eine"})
    assert result(path, decisions, force=True) == entry.format(wanted, "Eine")


def test_a_character_that_the_encoding_would_change_is_refused_by_itself(write, decided):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=Shift_JIS\\n"\n\n'
    path = write("a.po", header + 'msgid "Price"\nmsgstr "a"\n\nmsgid "Next"\nmsgstr "b"\n')
    decisions = decided(path, {"Price": "価格¥", "Next": "進む"})
    content, count = applied(str(path), str(decisions), wce.Inputs(path), partial=True, force=True)
    assert (count, "進む" in content.decode("shift_jis")) == (1, True)


def test_the_segments_of_a_unit_share_its_limit(write, decided):
    def parts(*texts):
        return "".join(f"<mrk mtype='seg' mid='{at}'>{it}</mrk>" for at, it in enumerate(texts, 1))

    inside = f"<seg-source>{parts('Go.', 'Run.')}</seg-source>"
    inside += f"<target>{parts('Geh.', 'Lauf.')}</target>"
    path = write("a.xlf", unit("maxwidth='12' size-unit='char'", inside))
    with pytest.raises(wce.InputError, match="its unit has 14 characters"):
        result(path, decided(path, {"1:1": "Geh doch."}))


def test_each_plural_form_may_have_its_own_copy_of_a_code(write, decided):
    def message(code, **forms):
        each = (f"{name} {{{code} {word}}}" for name, word in forms.items())
        return f"{{VAR_PLURAL, plural, {' '.join(each)}}}"

    def catalog(**forms):
        source, target = message(code, one="file", other="files"), message(code, **forms)
        inside = (
            f"<trans-unit id='1'><source>{source}</source><target>{target}</target></trans-unit>"
        )
        return f"<xliff><file source-language='en' target-language='ru'>{inside}</file></xliff>"

    code, forms = "<x id='INTERPOLATION'/>", {"one": "файл", "few": "файла", "other": "файлов"}
    path = write("a.xlf", catalog(one="файл", other="файлов"))
    path.write_text(result(path, decided(path, {"1": message("<1/>", **forms)})))
    assert path.read_text() == catalog(**forms)
    assert [it.issues for it in wce.review_corpus(path)] == [[]]


def test_a_row_that_stops_before_its_translation_gets_one(write, decided):
    path = write("a.csv", "source,note,target\nGo,,Los\nStop\n")
    assert result(path, decided(path, {1: "Halt"})).endswith("Los\nStop,,Halt\n")


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        *((it, False) for it in ["- Hallo!", "-Hallo (leise)", "+49 30 123", "@anna, hallo", "-5"]),
        *((it, True) for it in ["=A1", " =1+1", "-SUM(A1)", "+cmd|' /c x'!A0", "@f(1)", "-2+3"]),
    ],
)
def test_only_text_that_a_spreadsheet_could_run_is_refused(write, decided, text, runs):
    decisions = decided(path := write("a.tsv", "source\ttarget\n- Hello\tHallo\n"), {0: text})
    if runs:
        with pytest.raises(wce.InputError, match="a spreadsheet would run"):
            result(path, decisions, force=True)
    else:
        assert result(path, decisions, force=True).endswith(f"\t{text}\n")


@pytest.fixture
def merged(tmp_path, decided):
    """A workbook with an edit and a merged range in each of its many rows."""
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["source", "target"])
        for row in range(1, 2001):
            sheet.write_row(row, 0, [f"Open {row}", f"Auf {row}"])
            sheet.merge_range(row, 2, row, 3, "")
    return path, decided(path, {at: f"Öffne {at + 1}" for at in range(2000)})


def test_merged_cells_beside_the_edits_stay(merged, tmp_path):
    output_of("apply", *merged, "-o", output := tmp_path / "b.xlsx")
    sheet = zipfile.ZipFile(output).read("xl/worksheets/sheet1.xml").decode()
    assert (sheet.count("Öffne"), sheet.count("<mergeCell ")) == (2000, 2000)


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files")
def test_a_full_disk_gets_a_message(merged, tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    said = refusal_of("apply", *merged, "-o", tmp_path / "b.xlsx", preexec_fn=small_disk)
    assert "cannot write: File too large" in said

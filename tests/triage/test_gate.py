"""A gate can always fail, says where, and can stay on."""

import re
import shutil
import subprocess

import pytest
import xlsxwriter

from tests.support import ENGINES, WCE, json_lines_of, output_of, refusal_of, run

UNITS = """<xliff><file>
<trans-unit id="1"><source>Open the door.</source></trans-unit>
<trans-unit id="2"><source>Take 4.</source><target>Nimm 4.</target></trans-unit>
</file></xliff>"""


@pytest.mark.parametrize("command", ["review", "filter"])
@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--fail-on", "repetition,number"], "number has nothing to compare with"),
        (["--fail-on", "all,placeholder"], "placeholder has nothing to compare with"),
        (["--fail-on", "all", "--with", "b.de", "--glossary", "a.csv"], "without the source"),
        (["--fail-on", "all", "--skip", "all"], "could never fail"),
        (["--fail-on", ""], "could never fail"),
    ],
)
def test_a_check_that_cannot_run_is_an_error(write, tmp_path, command, flags, says):
    write("a.de", "Nimm 4.\n"), write("b.de", "Nimm 4!\n"), write("a.csv", "take,nehmen\n")
    assert says in refusal_of(command, "a.de", *flags, cwd=tmp_path)


@pytest.mark.parametrize(("kinds", "status"), [("all", 3), ("untranslated", 3), ("number", 0)])
def test_a_unit_with_no_target_fails(write, kinds, status):
    assert run("review", write("a.xlf", UNITS), "--fail-on", kinds).returncode == status


def test_a_failed_request_fails_and_a_row_of_totals_does_not(write):
    failed = write("a.jsonl", '{"custom_id": "a", "error": {"code": 500}}')
    assert run("review", failed, "--fail-on", "all").returncode == 3
    table = write("a.csv", "id,source,target\na,Take 4.,Nimm 4.\nTotal,,\n")
    assert run("review", table, "--fail-on", "all").returncode == 0


def catalog(*pairs):
    return "".join(f'msgid "{source}"\nmsgstr "{text}"\n\n' for source, text in pairs)


def failures(*arguments, **settings):
    """The status, and what is said of each issue up to its message."""
    done = run("review", *arguments, **settings)
    return done.returncode, re.findall(r"^(\S+:\d+: \w+): ", done.stderr.decode(), re.MULTILINE)


def test_several_files_give_one_report_and_one_status(write, tmp_path):
    write("a.po", catalog(("Take 4.", "Nimm 4."), ("Take 5.", "Nimm 50.")))
    write("b.xlf", UNITS), write("c.csv", "source,target\nHi {a},Hallo {a}\nHi {b},Hallo\n")
    write("new.po", catalog(("Take 4.", "")))
    files = ["a.po", "b.xlf", "c.csv", "new.po"]
    wanted = [
        "a.po:5: number",
        "b.xlf:2: untranslated",
        "c.csv:3: placeholder",
        "new.po:2: untranslated",
    ]
    assert failures(*files, "--fail-on", "all", cwd=tmp_path) == (3, wanted)
    assert failures(*files, "--fail-on", "repetition", cwd=tmp_path) == (0, [])
    assert "Segments: 5." in output_of("review", *files, cwd=tmp_path)
    found = json_lines_of("review", *files, "--format", "jsonl", cwd=tmp_path)
    assert [it["file"] for it in found] == ["a.po", "a.po", "b.xlf", "c.csv", "c.csv"]
    assert "c.csv:3" in output_of("review", *files, "--format", "csv", cwd=tmp_path)
    for _ in range(2):
        each = failures(*files[:3], "--fail-on", "number", "-o", "{name}.html", cwd=tmp_path)
        assert each == (3, wanted[:1])


def test_an_accepted_issue_passes_until_its_text_changes(write, tmp_path):
    known, gate = ("Take 5.", "Nimm 50."), ["--baseline", "accepted.jsonl"]
    write("a.po", catalog(known, ("Open", ""))), write("b.po", catalog(known))
    assert "--update-baseline" in refusal_of("review", "a.po", *gate, cwd=tmp_path)
    assert failures("a.po", "b.po", *gate, "--update-baseline", cwd=tmp_path) == (0, [])
    first = (tmp_path / "accepted.jsonl").read_text()
    assert len(first.splitlines()) == 3

    write("a.po", catalog(("New", "Neu"), ("Open", ""), known))
    assert failures(tmp_path / "a.po", "--baseline", tmp_path / "accepted.jsonl") == (0, [])
    assert failures("a.po", *gate, "--update-baseline", cwd=tmp_path) == (0, [])
    assert (tmp_path / "accepted.jsonl").read_text() == first

    write("a.po", catalog(("Take 5.", "Nimm 50!"))), write("b.po", catalog(known, known))
    assert failures("a.po", "b.po", *gate, cwd=tmp_path) == (
        3,
        ["a.po:2: number", "b.po:5: number"],
    )


def test_a_baseline_is_not_overwritten_if_it_is_something_else(write):
    path, other = write("a.po", catalog(("a", "b"))), write("notes.txt", "Mine.\n")
    assert "line 1" in refusal_of("review", path, "--baseline", other, "--update-baseline")
    assert other.read_text() == "Mine.\n"


def test_all_shipped_catalogs_pass_until_one_gets_a_fault(corpora, tmp_path):
    shutil.copytree(
        corpora / "catalogs", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    gate = [*sorted(it.name for it in tmp_path.iterdir()), "--fail-on", "all", "--baseline", "b"]
    assert failures(*gate, "--update-baseline", cwd=tmp_path) == (0, [])
    assert failures(*gate, cwd=tmp_path) == (0, [])
    lines = (tmp_path / "transmission.pl.po").read_text().split("\n")
    at = lines.index('msgstr "Usuwanie pliku torrent „{path}”"')
    lines[at] = lines[at].replace("path", "plik")
    (tmp_path / "transmission.pl.po").write_text("\n".join(lines))
    assert failures(*gate, cwd=tmp_path) == (3, [f"transmission.pl.po:{at + 1}: placeholder"])


def test_an_engine_that_lacks_its_flag_is_not_taken_for_another_file():
    assert "repeat --with" in refusal_of("review", ENGINES[0], "--with", *ENGINES[1:])


def test_a_filter_does_not_warn_of_the_rows_that_it_was_asked_for(write, tmp_path):
    table = write("a.csv", "source,target\nTake 4.,Nimm 4.\n")
    done = run("filter", table, "--fail-on", "all", "-o", tmp_path / "b.csv")
    assert (done.returncode, b"warning" in done.stderr) == (0, False)


def test_a_table_with_no_rows_is_refused_beside_a_glossary_too(write):
    table, glossary = write("a.csv", "source,target\n"), write("terms.csv", "take,nehmen\n")
    assert "no translated segment" in refusal_of("review", table, "--glossary", glossary)


def test_runs_that_update_one_baseline_keep_each_others_lines(write, tmp_path):
    files = [write(f"{name}.csv", "source,target\nTake 4.,Nimm 40.\n") for name in "abcd"]
    update = ["--baseline", tmp_path / "accepted.jsonl", "--update-baseline", "--quiet"]
    runs = [
        subprocess.Popen([*WCE, "review", it, *update], stdout=subprocess.DEVNULL) for it in files
    ]
    assert [it.wait(60) for it in runs] == [0] * 4
    assert run("review", *files, *update[:2]).returncode == 0
    assert [it.name for it in tmp_path.glob(".*")] == []


def test_a_new_baseline_cannot_be_the_output(write, tmp_path):
    path, both = write("a.csv", "source,target\nGo,Los\n"), tmp_path / "both.jsonl"
    said = refusal_of("review", path, "-o", both, "--baseline", both, "--update-baseline")
    assert "both the baseline and the output" in said


def test_a_sheet_that_was_not_read_fails_until_it_is_accepted(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        for title, header in {"Shop": ["source", "target"], "Mail": ["English", "German"]}.items():
            sheet = book.add_worksheet(title)
            sheet.write_row(0, 0, header)
            sheet.write_row(1, 0, ["Go", "Los"])
    done = run("review", path, "--fail-on", "number")
    assert (done.returncode, b"unread: The sheet 'Mail'" in done.stderr) == (3, True)
    baseline = ["--baseline", tmp_path / "accepted.jsonl"]
    assert run("review", path, *baseline, "--update-baseline").returncode == 0
    assert run("review", path, *baseline).returncode == 0

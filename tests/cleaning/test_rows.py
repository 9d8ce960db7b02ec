"""Every row of a corpus is either kept or rejected, and comes out as it went in."""

import csv
import gzip
import io
import json
import random

import pytest

import wce
from tests.support import lines_of, output_of, refusal_of, run

GOOD = ["The shop opens at 9.", "Der Laden öffnet um 9."]
WRONG = ["Bring 25 cups.", "Bring 52 Tassen."]
LAST = ["The sun is up.", "Die Sonne ist da."]


def filtered(path, *options, ending=None, **settings):
    """The bytes of the kept rows and of the rejected ones, and what the command said."""
    kept, rejected = (path.with_name(it + (ending or path.suffix)) for it in ("kept", "rejected"))
    done = run(
        "filter", path, "--fail-on", "all", "-o", kept, "--rejected", rejected, *options, **settings
    )
    assert done.returncode == 0, done.stderr.decode()
    return kept.read_bytes(), rejected.read_bytes(), done.stderr.decode()


def line(cells, delimiter="\t", end="\n"):
    return (delimiter.join(cells) + end).encode()


@pytest.mark.parametrize(
    ("name", "header", "good", "wrong"),
    [
        ("a.tsv", b"source\ttarget\n", line(GOOD), line(WRONG)),
        ("a.tsv", b"source\ttarget\r\n", line(GOOD, end="\r\n"), line(WRONG, end="\r\n")),
        ("a.tsv", b"source\ttarget\n", b'"Go," he said.\t"Geh", sagte er.\n', line(WRONG)),
        ("a.tsv", b"source\ttarget\n", b'"Go\nnow."\t"Geh\njetzt ""weg""."\n', line(WRONG)),
        ("a.csv", b'\xef\xbb\xbf"source","target"\r\n', b'"Go.","Geh."\r\n', line(WRONG, ",")),
        ("a.csv", b"sep=;\nsource;target\n", b'"Go; now.";"Geh;\r\njetzt."\n', line(WRONG, ";")),
        ("a.csv", b"Our crawl\n\nsource, target\n", line(GOOD, ", "), line(WRONG, ", ")),
    ],
)
@pytest.mark.parametrize("is_streamed", [True, False])
def test_a_table_keeps_its_bytes(name, header, good, wrong, is_streamed, write):
    path = write(name, header + good + wrong + good)
    # With another engine's file beside it, a table is read whole.
    options = [] if is_streamed else ["--with", write("other.txt", "-\n" * 3)]
    kept, rejected, said = filtered(path, "--skip", "omission,addition", *options)
    assert kept == header + good + good
    delimiter = next(it for it in (b"\t", b";", b",") if it in wrong)
    assert rejected.split(b"\n")[-3].rstrip().endswith(delimiter + b"reasons")
    assert rejected.split(b"\n")[-2].rstrip() == wrong.rstrip() + delimiter + b"number"
    assert said.endswith("Wrote 2 of 3 sentences.\nReasons to reject: number 1.\n")


@pytest.mark.parametrize(
    ("row", "reason", "cause"),
    [
        (b"We walk\thome.\tWir gehen heim.\n", "unreadable", "3 cells"),
        (b"The lake is cold.\n", "unreadable", "1 cell,"),
        (b"The cafe is shut.\tDas Caf\xe9 ist zu.\n", "unreadable", "not UTF-8"),
        (b"Stop.\tHalt\0.\n", "unreadable", "NUL"),
        (b"Go.\t" + b"Geh " * 30 + b"\n", "limit", "WCE_MAX_WORDS"),
        (b"Go.\t" + b"G" * 100_000 + b"\n", "limit", "WCE_MAX_LINE_BYTES"),
    ],
    ids=["stray tab", "short", "Latin-1", "NUL", "words", "bytes"],
)
def test_a_bad_row_costs_only_itself(row, reason, cause, write):
    header, limits = b"source\ttarget\n", {"WCE_MAX_WORDS": "20", "WCE_MAX_LINE_BYTES": "1000"}
    path = write("a.tsv", header + line(GOOD) + row + line(LAST))
    kept, rejected, said = filtered(path, "--memory", path, env=limits)
    assert kept == header + line(GOOD) + line(LAST)
    assert rejected.removeprefix(b"source\ttarget\treasons\n").startswith(row.rstrip())
    assert rejected.endswith(f"\t{reason}\n".encode())
    assert said.count("line 3: the row is rejected") == said.count(cause) == 1
    output_of(
        "filter",
        path,
        "--fail-on",
        "all",
        "--invert",
        "-o",
        other := path.with_name("b.tsv"),
        env=limits,
    )
    assert other.read_bytes() == header + row


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.tsv",
            ("source\ttarget\n" + "Go.\tGeh früh.\nStop.\tHalt.\nGo.\tGeh.\n" * 9).encode(
                "latin-1"
            ),
            "not UTF-8",
        ),
        ("a.tsv", "source\ttarget\nGo.\tGeh.\n".encode("utf-16-le"), "NUL"),
        ("a.jsonl", b'{"text": "Geh."}\n' * 300, "hypotheses"),
        ("a.tsv", b"en\tde\nGo.\tGeh.\n", "no column is named"),
    ],
    ids=["Latin-1", "UTF-16", "other fields", "other columns"],
)
def test_a_file_of_the_wrong_kind_is_refused_and_not_emptied(name, content, cause, write):
    path = write(name, content)
    output = path.with_stem("kept")
    assert cause in refusal_of("filter", path, "--fail-on", "all", "-o", output)
    assert not output.exists()


def test_any_csv_gives_the_same_rows_however_it_is_cut(write):
    """The file is many blocks long, and its cells run over their ends."""
    rng, text = random.Random(0), io.StringIO()
    cells = lambda number: ["".join(rng.choices('ab ,"\n', k=30)) + f" {number}"] * 2  # noqa: E731
    rows = [cells(at % 7) if at % 3 else WRONG for at in range(6000)]
    csv.writer(text).writerows([["source", "target"], *rows])
    kept = wce.filter(write("a.csv", text.getvalue()), fail_on="number")
    assert [list(it.values()) for it in kept] == [it for it in rows if it != WRONG]


def test_a_bitext_with_no_header_goes_through_a_pipe(write):
    rows = [line(["http://a", *it]) for it in (GOOD, WRONG, LAST, GOOD)]
    options = ["--source-column", 2, "--target-column", 3, "--fail-on", "all", "--deduplicate"]
    assert output_of("filter", "-", *options, stdin=b"".join(rows)).encode() == rows[0] + rows[2]
    path = write("a.tsv.gz", gzip.compress(b"".join(rows)))
    kept = wce.filter(path, source_column=2, target_column=3, fail_on="all")
    assert [row["3"] for row in kept] == [GOOD[1], LAST[1], GOOD[1]]
    found = wce.review_corpus(path, source_column="2", target_column="3")
    assert [len(it.issues) for it in found] == [0, 1, 0, 0]
    assert "no column 4" in refusal_of("review", path, "--target-column", 4)


def test_numbers_may_be_a_headers_names(write):
    path = write("a.csv", b"0,1,2\n7," + line(GOOD, ","))
    assert [
        it.text for it in wce.review_corpus(path, source_column="1", target_column="2")
    ] == GOOD[1:]


def test_json_lines_keep_their_bytes_and_gain_their_reasons(write):
    good, wrong = (
        json.dumps({"pair": {"en": a, "de": b}, "n": 1.0}) + "\r\n" for a, b in (GOOD, WRONG)
    )
    path = write("a.jsonl", good + wrong + good[:20] + "\n" + good)
    kept, rejected, _ = filtered(
        path, "--source-column", "pair.en", "--target-column", "pair.de", "--deduplicate"
    )
    assert kept == good.encode()
    assert list(map(json.loads, rejected.splitlines())) == [
        json.loads(wrong) | {"reasons": ["number"]},
        {"line": 3, "row": good[:20], "reasons": ["unreadable"]},
        json.loads(good) | {"reasons": ["duplicate"]},
    ]


def test_two_plain_files_stay_in_step(write):
    sources = [
        b"The shop opens at 9.\r\n",
        b"Caf\xe9 1.\n",
        b"Take 2.\n",
        b"  Take 3. \n",
        b"Take 4.\n",
    ]
    targets = [
        line(GOOD[1:], end="\r\n"),
        b"Tasse 1.\n",
        b"Nimm 2 \xfc.\n",
        b" Nimm 3.\n",
        b"Nimm 40.\n",
    ]
    source, target = write("a.en", b"".join(sources)), write("a.de", b"".join(targets))
    beside = ["--source", source, "--source-output", source.with_stem("kept")]
    kept, rejected, said = filtered(target, *beside, ending=".txt")
    assert kept == targets[0] + targets[3]
    assert source.with_stem("kept").read_bytes() == sources[0] + sources[3]
    listed = [
        (it["line"], it["reasons"], it["target"]) for it in map(json.loads, rejected.splitlines())
    ]
    assert listed == [
        (2, ["unreadable"], "Tasse 1."),
        (3, ["unreadable"], "Nimm 2 \ufffd."),
        (5, ["number"], "Nimm 40."),
    ]
    assert "a.en, line 2: the row is rejected" in said


@pytest.mark.parametrize("content", [b"", b"source\ttarget\n"])
def test_an_empty_step_of_a_pipeline_gives_an_empty_file(content, write):
    assert filtered(write("a.tsv", content))[0] == content


def test_each_condition_has_its_reason(write):
    rows = [GOOD, WRONG, WRONG, ["", ""], ["", "Hier gibt es alles."]]
    path = write("a.tsv", b"".join(map(line, [["source", "target"], *rows])))
    _, rejected, said = filtered(path, "--max-risk", 0.01, "--deduplicate")
    reasons = [it.split(b"\t")[-1].decode() for it in rejected.splitlines()[1:]]
    assert reasons == [
        "risk",
        "number risk",
        "number risk duplicate",
        "omission risk",
        "addition risk",
    ]
    assert "Reasons to reject: risk 5, number 2, omission 1, addition 1, duplicate 1." in said


def test_a_table_may_change_its_kind(write):
    path = write("a.tsv", b"".join(map(line, [["source", "target"], GOOD, WRONG, ["Only this."]])))
    kept, rejected, _ = filtered(path, ending=".csv")
    assert list(csv.reader(kept.decode().splitlines())) == [["source", "target"], GOOD]
    assert list(csv.reader(rejected.decode().splitlines()))[1:] == [
        [*WRONG, "number"],
        ["Only this.", "", "unreadable"],
    ]


def test_no_output_replaces_another_file(write):
    path = write("a.tsv", b"source\ttarget\n" + line(GOOD))
    common, output = ["filter", path, "--fail-on", "all", "-o"], path.with_stem("b")
    assert "must differ" in refusal_of(*common, output, "--rejected", output)
    assert "both an input" in refusal_of(*common, output, "--rejected", path)
    assert "kind of table" in refusal_of(*common, output, "--rejected", path.with_suffix(".jsonl"))
    with pytest.raises(wce.OptionError, match="both an input"):
        wce.filter(path, fail_on="all", rejected=path)
    assert lines_of(path)[1] == "\t".join(GOOD)
    assert not output.exists()

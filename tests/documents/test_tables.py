"""Tables in, and the queue out."""

import csv
import datetime
import io

import openpyxl
import pytest

import wce
from tests.support import POOL, json_lines_of, output_of, refusal_of

ROWS = [
    ["Key", "Source", "Target", "Other"],
    ["=1+1", "Good morning, all.", "Guten Morgen, alle.", "Guten Morgen, alle."],
    ["-5", 'Take 4; say "ah".\nThen rest.', 'Nimm 40; sag "ah".\nDann ruhe.', "Nimm 4. Dann ruhe."],
    ["@x", "=SUM(A1)", "=SUM(A1)", "<r>x</r>"],
]


def saved(rows, delimiter=",", **dialect):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in (it for row in sheet for it in row if it.data_type == "f"):
            cell.data_type = "s"
    book.save(content := io.BytesIO())
    return content.getvalue()


def reviewed(path, **options):
    return list(wce.review_corpus(path, with_columns=["other"], all=True, **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", saved(ROWS)),
        ("a.CSV", "\ufeff" + saved([["Export, May", "", "", ""], [], *ROWS, [""] * 4], ";")),
        ("a.csv", "sep=|\n" + saved(ROWS, "|", quoting=csv.QUOTE_ALL)),
        ("a.tsv", saved(ROWS, "\t", lineterminator="\n")),
        ("a.txt", saved(ROWS, "\t").encode("utf-16")),
        (
            "a.csv",
            saved(ROWS).replace(",Source,Target,", ", Source, Target, ").replace(",=", ", ="),
        ),
        ("a.dat", saved(ROWS, ";")),
        ("a.xlsx", workbook([["Notes"]], [[None, "A title"], [], *([None, *it] for it in ROWS)])),
        ("a.xlsx", workbook(ROWS[:2], [it[::-1] for it in [ROWS[0], *ROWS[2:]]])),
    ],
    ids=range(9),
)
def test_tables_as_people_save_them_give_the_result_of_their_text(write, name, content):
    pools = [
        {"source": it[1], "hypotheses": [{"text": it[at], "system": ROWS[0][at]} for at in (2, 3)]}
        for it in ROWS[1:]
    ]
    assert reviewed(write(name, content)) == list(wce.review_corpus(pools, all=True))


def test_columns_can_be_named_and_ids_match_two_tables(write):
    own = write("a.csv", "ID,en,de\nx,One.,Eins.\ny,Two.,Zwei.\n")
    other = write("b.tsv", 'id\ten\tde\ny\tTwo.\t"Zwo", ja.\nx\tOne.\tEin.\n')
    lines = json_lines_of(
        "review", own, "--with", other, "--all", "--source-column", "en", "--target-column", "de"
    )
    assert [(it["id"], it["text"]) for it in lines] == [
        ("x", "Eins."),
        ("x", "Ein."),
        ("y", "Zwei."),
        ("y", '"Zwo", ja.'),
    ]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.csv", "en,de\na,b\n", "no column is named 'target', among 'en', 'de'.*--target-column"),
        ("a.csv", "source,target\na,b, c\n", "line 2: 3 cells under 2 names"),
        ("a.csv", 'source,target\na,"b\nc,d\n', "line 2: a quotation mark"),
        ("a.csv", "source,target,Target\na,b,c\n", "two columns"),
        ("a.csv", "source,target\nsize,Größe\n".encode("cp1252"), 'not UTF-8.*"CSV UTF-8" or XLSX'),
        ("a.csv", "source,target\n", "no translated segment"),
        ("a.xlsx", workbook(ROWS)[:900], "cannot be read as a workbook"),
    ],
    ids=range(7),
)
def test_an_unclear_table_is_refused(write, name, content, says):
    with pytest.raises(wce.InputError, match=says):
        list(wce.review_corpus(write(name, content)))


def test_a_row_with_no_text_is_left_out_with_a_warning(write):
    with pytest.warns(wce.WceWarning, match="line 4 and 1 more: there is no target"):
        found = list(
            wce.review_corpus(write("a.csv", "id,source,target\na,x,y\nb,x,\nTotal,,\n```"))
        )
    assert [(it.id, it.text) for it in found] == [("a", "y"), ("b", "")]


def test_lists_under_a_tables_name_need_their_format(write):
    path = write("lists.tsv", "0 ||| a ||| -1\n")
    assert [it.text for it in wce.score_corpus(path, input_format="moses")] == ["a"]
    assert "no column is named 'target'" in refusal_of("score", path)


def test_the_queue_has_the_worst_first_with_own_columns_and_no_formula(write, tmp_path):
    queue, again = tmp_path / "queue.csv", tmp_path / "again.csv"
    output_of("review", write("a.csv", saved(ROWS, ";")), "-o", queue)
    header, *rows = csv.reader(io.StringIO(queue.read_text("utf-8-sig")), delimiter=";")
    assert header == [
        *ROWS[0],
        "risk",
        "expected_penalty",
        "issues",
        "doubtful",
        "suggestions",
        "row",
    ]
    assert rows[0][:4] == ROWS[2]
    assert "the translation has 40" in rows[0][6]
    assert [it[4] for it in rows] == sorted((it[4] for it in rows), reverse=True)
    assert {it[0] for it in rows} == {"-5", "'=1+1", "'@x"}
    output_of("review", queue, "-o", again)
    assert again.read_bytes() == queue.read_bytes()


def test_the_workbook_is_coloured_frozen_filtered_and_only_text(write, tmp_path):
    day = datetime.datetime(2026, 5, 4)
    rows = [[*it, own] for it, own in zip(ROWS, ["risk", 7, day, True], strict=True)]
    output_of(
        "review",
        write("a.xlsx", workbook(rows)),
        "--with-column",
        "Other",
        "-o",
        tmp_path / "q.xlsx",
    )
    sheet = openpyxl.load_workbook(tmp_path / "q.xlsx", rich_text=True).active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:K4")
    assert [it.value for it in sheet[1]][4:6] == ["risk", "wce_risk"]
    assert all(it.data_type != "f" for row in sheet for it in row)
    (dose,) = (row[2].value for row in sheet if row[0].value == "-5")
    assert "40" in [it.text for it in dose if getattr(it, "font", None) and it.font.b]
    plain = list(openpyxl.load_workbook(tmp_path / "q.xlsx").active.values)
    assert sorted((list(it[:5]) for it in plain[1:]), key=str) == sorted(rows[1:], key=str)


def test_any_input_gives_a_queue(tmp_path):
    header, *rows = output_of("review", *POOL, "--all", "--format", "tsv", "--sort", "input").split(
        "\n"
    )
    assert header.split("\t")[:5] == ["id", "source", "target", "system", "risk"]
    assert [it.split("\t")[3] for it in rows[:3]] == ["t5-small", "t5-base", "llm"]


@pytest.mark.parametrize("command", ["review", "score"])
def test_offsets_can_count_utf16_units(write, command):
    path = write("a.jsonl", '{"source": "😊 4 𠮷", "hypotheses": ["😊😊 40 𠮷 x", "😊 4 y"]}\n')
    (line,) = json_lines_of(command, path, "--threshold", 1, "--offsets", "utf-16")

    def piece(it):
        return line["text"].encode("utf-16-le")[2 * it["start"] : 2 * it["end"]].decode("utf-16-le")

    (plain,) = json_lines_of(command, path, "--threshold", 1)
    assert line["spans"]
    for field in {"words", "spans", "issues"} & line.keys():
        expected = [plain["text"][it["start"] : it["end"]] for it in plain[field] if "start" in it]
        assert [piece(it) for it in line[field] if "start" in it] == expected
    assert "JSON Lines" in refusal_of(command, path, "--offsets", "utf-16", "--format", "text")


def test_a_sheet_that_lacks_a_column_is_named(write):
    sheets = [["source", "target"], ["Yes", "Ja"]], [["source", "German"], ["No", "Nein"]]
    with pytest.warns(wce.WceWarning, match="is left out, since no column is named 'target'"):
        assert len(list(wce.review_corpus(write("a.xlsx", workbook(*sheets))))) == 1


def test_a_blank_id_leaves_the_others_theirs(write):
    table = write("a.csv", "id,source,target\nk1,Yes,Ja\n,No,Nein\n")
    assert [it.id for it in wce.review_corpus(table)] == ["k1", "line 3"]


def test_a_reranker_takes_engines_as_columns_or_as_files(write):
    texts = {"a": "Der Hund schläft", "b": "Die Katze schläft", "c": "Die Katze schläft hier"}
    table = write("a.csv", saved([["source", *texts], ["The cat sleeps", *texts.values()]]))
    columns = ["--target-column", "a", "--with-column", "b", "--with-column", "c"]
    a, b, c = (write(f"{name}.de", f"{text}\n") for name, text in texts.items())
    assert output_of("rerank", "mbr", table, *columns).startswith("Die Katze")
    assert output_of("rerank", "mbr", a, "--with", b, "--with", c).startswith("Die Katze")


def test_an_mqm_table_that_was_saved_anew_is_not_taken_for_texts(write):
    rows = "system,doc,seg_id,rater,source,target,category,severity\na,d,1,r,x,<v>y</v>,Style,Minor"
    assert "an MQM table must" in refusal_of("review", write("a.csv", rows))

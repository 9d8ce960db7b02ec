"""WMT25's tables, and any system's spans or scores against people's."""

import csv
import json

import pytest
from scipy.stats import kendalltau, pearsonr

import wce
from tests.support import RATED, json_lines_of, output_of, refusal_of

HEAD = ["doc_id", "segment_id", "source_lang", "target_lang", "set_id", "system_id"]
HEAD += ["source_segment", "hypothesis_segment"]
SPANS = ["start_indices", "end_indices", "error_types"]
SOURCE = 'Take 4 "tablets"\ta day.'
TEXTS = {
    "A": 'Nimm 4 "Tabletten"\tam Tag.',
    "B": "Nimm 40 Tabletten\nam Tag.",
    "C": "=Nimm 4 pro Tag.",
}


def table(path, rows, head=HEAD + SPANS):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([head, *rows])
    return path


def row(spans, segment="1", language="de_DE", set_id="official", text="abcd efgh"):
    return ["d", segment, "en", language, set_id, "A", "One.", text, *spans]


def test_a_test_table_becomes_a_submission_with_its_own_cells(tmp_path):
    rows = [
        [doc, "1", "en", "de_DE", "official", system, SOURCE, text]
        for system, text in TEXTS.items()
        for doc in "de"
    ]
    given, output = table(tmp_path / "test.tsv", rows, HEAD), tmp_path / "submission.tsv"
    output_of("review", given, "--format", "wmt", "-o", output)
    with output.open(newline="", encoding="utf-8") as file:
        head, *written = csv.reader(file, delimiter="\t")
    assert head == HEAD + SPANS
    assert [it[:-3] for it in written] == rows
    assert ("5", "7", "major") in zip(*(it.split() for it in written[2][-3:]), strict=True)
    assert wce.evaluate(output, ratings=output).f1 == 1
    results = list(wce.review_corpus(given))
    assert [it.system for it in results] == [*TEXTS] * 2
    assert not any(it.low_evidence for it in results)


def test_any_table_can_name_its_engines(write):
    lines = [
        "source,target,engine,note",
        "Take 4.,Nimm 4.,a,x",
        "Stop.,Halt.,a,y",
        "take 4 ,Nimm 40.,b,z",
    ]
    given = write("long.csv", "\n".join(lines))
    results = json_lines_of("review", given, "--system-column", "engine", "-q")
    assert [(it["id"], it["system"]) for it in results] == [(0, "a"), (0, "b"), (1, "a")]
    kept = wce.filter(given, system_column="engine", fail_on="number")
    assert [it["note"] for it in kept] == ["x", "y"]
    assert "'maker'" in refusal_of("review", given, "--system-column", "maker")


@pytest.mark.parametrize(
    ("gold", "ours", "f1"),
    [
        (["0", "4", "critical"], ["0", "4", "major"], 1),
        (["0", "4", "major"], ["0", "4", "minor"], 0.5),
        (["0 0", "4 4", "major minor"], ["0", "4", "major"], 2 / 3),
        (["0 0", "4 4", "major major"], ["0 0", "4 4", "major minor"], 0.75),
        (["0 missing 5", "4 missing 9", "minor major undecided"], ["0", "4", "minor"], 1),
        (["-1", "-1", "no-error"], ["0", "4", "minor"], 0),
    ],
)
def test_f1_is_wmts(tmp_path, gold, ours, f1):
    files = [table(tmp_path / f"{at}.tsv", [row(it)]) for at, it in enumerate((ours, gold))]
    assert wce.evaluate(files[0], ratings=files[1]).f1 == pytest.approx(f1)


def test_f1_is_the_mean_of_the_language_pairs_official_rows(tmp_path):
    whole, none = ["0", "9", "major"], ["-1", "-1", "no-error"]
    places = [("1", "de_DE"), ("2", "de_DE"), ("1", "cs_CZ"), ("3", "cs_CZ", "challenge")]
    gold = table(tmp_path / "gold.tsv", [row(whole, *it) for it in places])
    rows = [row(it, *place) for it, place in zip([whole, whole, none, whole], places, strict=True)]
    assert wce.evaluate(table(tmp_path / "ours.tsv", rows[::-1]), ratings=gold).f1 == 0.5
    with pytest.warns(wce.WceWarning, match="lacks 1 rows"):
        wce.evaluate(table(tmp_path / "ours.tsv", rows[1:]), ratings=gold)


def test_a_bad_span_is_named_with_its_line(tmp_path):
    given = table(tmp_path / "gold.tsv", [row(["0 5", "4", "major"])])
    assert "line 2" in refusal_of("evaluate", given, "--ratings", given)


def test_scores_alone_are_correlated():
    ours, scores, minors = [0.9, 0.1, 0.5, 0.4], [90, 20, 40, 70], [0, 3, 1, 1]
    error = {"start": 0, "end": 1, "severity": "minor"}
    pools = [
        {"hypotheses": [{"text": "a b", "ratings": [{"errors": [error] * count, "score": score}]}]}
        for score, count in zip(scores, minors, strict=True)
    ]
    found = wce.evaluate([{"id": id, "score": it} for id, it in enumerate(ours)], ratings=pools)
    assert found.score_kendall == pytest.approx(kendalltau(ours, scores).statistic)
    assert found.pearson == pytest.approx(-pearsonr(ours, minors).statistic)
    assert found.f1 is found.mcc is None


def test_systems_stand_in_one_table_beside_the_baselines(write, tmp_path):
    outputs = [
        it for line in RATED.read_text().splitlines() for it in json.loads(line)["hypotheses"]
    ]
    said = ({"text": it["text"], "spans": it["ratings"][0]["errors"]} for it in outputs)
    perfect = write("perfect.jsonl", "".join(f"{json.dumps(it)}\n" for it in said))
    ours = write("ours.jsonl", output_of("review", RATED, "--all", "-q"))
    command = ["evaluate", perfect, ours, perfect, "--ratings", RATED]
    first, second, same, everything, length = json.loads(output_of(*command, "--json"))["systems"]
    assert first["measures"]["f1"] == 1 > second["measures"]["f1"]
    assert second["p_values"]["f1"] < 0.05
    assert same["p_values"]["f1"] == everything["measures"]["marked"] == 1
    assert "f1" not in length["measures"]
    assert "Length alone" in output_of(*command, "--plot", tmp_path / "systems.svg")
    assert (tmp_path / "systems.svg").read_text().count("Marking everything") == 1


def test_mqm_tables_get_googles_weights(write):
    rows = [
        "Eins<v>!</v>\tFluency/Punctuation\tMinor",
        "Zwei.\tAccuracy/Omission\tMinor",
        "<v>Xq zzz.</v>\tNon-translation!\tMajor",
    ]
    head = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
    given = write(
        "a.tsv", head + "".join(f"a\td\t{at}\tr\tOne.\t{it}\n" for at, it in enumerate(rows))
    )
    lists = [it.to_list() for it in wce.rerank.mbr_corpus(given)]
    ratings = [it.details[0]["ratings"][0] for it in lists]
    assert [(it["penalty"], it["omissions"]) for it in ratings] == [(0.1, 0), (1, 0), (25, 0)]


def test_a_submission_without_texts_is_joined_by_its_ids_and_languages(tmp_path):
    spans = {"de_DE": ["0", "4", "major"], "cs_CZ": ["5", "9", "minor"]}
    gold = table(tmp_path / "gold.tsv", [row(it, language=name) for name, it in spans.items()])
    rows = [row(["5", "99", "minor"], language="cs_CZ"), row(["0", "2", "major"])]

    def without(*names):
        kept = [at for at, name in enumerate(HEAD + SPANS) if name not in names]
        head, *cells = ([it[at] for at in kept] for it in [HEAD + SPANS, *rows])
        return table(tmp_path / "sub.tsv", cells, head)

    whole = wce.evaluate(without(), ratings=gold)
    assert whole.f1 == pytest.approx((1 + 2 / 3) / 2)
    assert wce.evaluate(without(*HEAD[-2:]), ratings=gold) == whole
    says = refusal_of("evaluate", without(*HEAD[-2:], "target_lang"), "--ratings", gold)
    assert "do not tell the rows" in says


@pytest.mark.parametrize(
    ("said", "unit", "heading"),
    [
        ({"score": 80}, {"score": 80}, "Score at least"),
        ({"spans": [{"start": 0, "end": 1, "severity": "major"}]}, {"penalty": 5}, "Penalty of"),
    ],
)
def test_another_systems_cutoff_is_in_its_own_units(write, said, unit, heading):
    texts = [it["text"] for it in json_lines_of("review", RATED, "--all")]
    path = write("other.jsonl", "".join(json.dumps({"text": it} | said) + "\n" for it in texts))
    (cutoff,) = wce.evaluate(path, ratings=RATED).cutoffs
    assert (unit.items() <= cutoff.items(), "risk" in cutoff) == (True, False)
    shown = output_of("evaluate", path, "--ratings", RATED, "--max-major-rate", 0.99)
    assert (heading in shown, "that system's" in shown, "a risk" in shown) == (True, True, False)

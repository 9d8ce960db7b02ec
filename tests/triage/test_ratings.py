import json
import random
import re

import pytest

import wce
from scripts.pools import read_records
from tests.support import POOL, RATED, json_lines_of, output_of, refusal_of

HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
ROWS = [
    'a\tnews\t1\t7\tr1\tThe "old" house.\tDas <v>neue</v> Haus.\tAccuracy/Mistranslation\tMajor',
    'b\tnews\t1\t7\tr1\tThe "old" house.\t"Das alte Haus.\tNo-error\tNo-error',
    'a\tnews\t1\t7\tr1\tThe "old" house.\tDas neue Haus<v>.</v>\tFluency/Punctuation\tMinor',
    'a\tnews\t1\t7\tr2\tThe <v>"old"</v> house.\tDas neue Haus.\tAccuracy/Omission\tMajor',
]


def pools(count, seed):
    """Raters here dislike one word, which every engine has, and find one engine's errors grave."""
    rng, words = random.Random(seed), [f"wort{letter}" for letter in "abcdefghijklmnop"]
    for id in range(count):
        text = " ".join(rng.sample(words, 8))
        start = text.find("worta")
        hypotheses = []
        for system, severity in {"mild": "minor", "harsh": "major"}.items():
            errors = [{"start": start, "end": start + 5, "severity": severity}] * (start >= 0)
            hypotheses.append({"system": system, "text": text, "ratings": [{"errors": errors}]})
        yield {"id": id, "hypotheses": hypotheses}


def test_it_learns_a_teams_own_marks_and_risks(tmp_path):
    wce.train(list(pools(150, 0)), ratings=True).save(tmp_path / "own.wce")
    held = list(pools(50, 1))
    before, after = (
        wce.evaluate(wce.review_corpus(held, all=True, model=it), ratings=held)
        for it in (None, tmp_path / "own.wce")
    )
    assert before.ap < 0.2 < 0.9 < after.ap
    assert before.risk_aroc < 0.6 < 0.8 < after.risk_aroc


def rated_by_post_edit(record):
    own, tags = record["translation"], record["tags"].split()
    words = list(re.finditer(r"\S+", own["text"]))
    # Gaps may have tags too.
    tagged = zip(words, tags if len(tags) == len(words) else tags[1::2], strict=True)
    errors = [
        {"start": it.start(), "end": it.end(), "severity": "minor"}
        for it, tag in tagged
        if tag == "BAD"
    ]
    return {"source": record["source"], "hypotheses": [own | {"ratings": [{"errors": errors}]}]}


def test_a_few_hundred_real_segments_help(corpora):
    """The built-in model has learnt from all the rated pools, but not from this language pair."""
    records = read_records(corpora / "postedits", "ro-en.dev")["ro-en"]
    own, held = (list(map(rated_by_post_edit, it)) for it in (records[:500], records[500:]))
    before, after = (
        wce.evaluate(wce.review_corpus(held, all=True, model=it), ratings=held).ap
        for it in (None, wce.train(own, ratings=True))
    )
    assert after > before


def test_a_line_that_recurs_does_not_join_the_documents():
    records = [it | {"group": it["id"] // 20, "source": "(Applause)"} for it in pools(40, 0)]
    assert wce.train(records, ratings=True).describe()["reviews"]


def test_the_commands_close_the_loop(tmp_path):
    output_of("train", RATED, "--ratings", "-o", tmp_path / "own.wce")
    own = json_lines_of("review", *POOL, "--model", tmp_path / "own.wce")
    assert [it["risk"] for it in own] != [it["risk"] for it in json_lines_of("review", *POOL)]


def test_an_mqm_table_is_pools_with_ratings(write):
    table = write("mqm.tsv", HEADER + "\r\n".join(ROWS))
    [record] = json_lines_of("rerank", "mbr", table, "--format", "jsonl")
    assert (record["id"], record["group"], record["source"]) == (7, "news", 'The "old" house.')
    a, b = sorted(record["hypotheses"], key=lambda it: it["system"])
    assert (a["text"], b["text"]) == ("Das neue Haus.", '"Das alte Haus.')
    errors = [
        {"start": 4, "end": 8, "severity": "major"},
        {"start": 13, "end": 14, "severity": "minor"},
    ]
    assert a["ratings"] == [
        {"errors": errors, "omissions": 0, "penalty": 5.1},
        {"errors": [], "omissions": 1, "penalty": 5},
    ]
    assert b["ratings"] == [{"errors": [], "omissions": 0, "penalty": 0}]


@pytest.mark.parametrize(
    ("ratings", "cause"),
    [
        ([], '"ratings"'),
        ([{"errors": [{"start": 0, "end": 99, "severity": "minor"}]}], "line 1.*not bytes"),
        ([{"errors": [{"start": 0, "end": 2, "severity": "bad"}]}], "line 1.*minor"),
        ([{"errors": []}], "both kinds"),
    ],
)
def test_ratings_that_cannot_be_used_are_named(write, ratings, cause):
    path = write("r.jsonl", json.dumps({"hypotheses": [{"text": "das Haus", "ratings": ratings}]}))
    with pytest.raises(wce.InputError, match=cause):
        wce.train(path, ratings=True)


def test_options_of_the_other_training_are_refused(tmp_path):
    assert "--gaps" in refusal_of("train", RATED, "--ratings", "--gaps", "-o", tmp_path / "m")


def test_texts_that_the_ratings_lack_are_counted():
    rated = [{"hypotheses": [{"text": "a b", "ratings": [{"errors": []}]}]}]
    with pytest.warns(wce.WceWarning, match="2 of its 3 texts are not in"):
        wce.evaluate(wce.review_corpus(["a b", "c", "d"]), ratings=rated)

"""What the other outputs agree on is offered, and never does harm."""

import csv
import io

import pyarrow as pa
import pytest

import wce
from scripts.pools import cut, read_sets
from tests.support import json_lines_of, output_of


def taken(text, suggestion):
    return text[: suggestion.start] + suggestion.text + text[suggestion.end :]


def offers(text, others, **options):
    return [taken(text, it) for it in wce.review(text, others, **options).suggestions]


@pytest.mark.parametrize(
    ("text", "theirs", "wanted"),
    [
        ("Die Bank ist steil.", "Das Ufer ist steil.", "Das Ufer ist steil."),
        ("Er kam, sie ging.", "Er kam und sie ging.", "Er kam und sie ging."),
        ("Er kam und sie ging.", "Er kam, sie ging.", "Er kam, sie ging."),
        ("Er kommt heute.", "Er kommt auch heute.", "Er kommt auch heute."),
        ("Er kommt auch heute.", "Er kommt heute.", "Er kommt heute."),
        ("Er kommt heute", "Er kommt heute wieder", "Er kommt heute wieder"),
        ("kommt er heute?", "Wann kommt er heute?", "Wann kommt er heute?"),
        (" Le\xa0chat  dort ici\u202f! ", "Le chien dort ici !", " Le\xa0chien  dort ici\u202f! "),
        ("😊 Il mange ici.", "😊 Il l'a vu, d'ailleurs, ici.", "😊 Il l'a vu, d'ailleurs, ici."),
        ("Hallo du\nDie Welt ist groß", "Hallo\nDie Welt ist groß", "Hallo\nDie Welt ist groß"),
        ("Hallo\nDie Welt ist groß", "Hallo du\nDie Welt ist groß", "Hallo du\nDie Welt ist groß"),
        ("我喜欢猫。", "我喜欢小狗。", "我喜欢小狗。"),
    ],
)
def test_a_suggestion_has_their_spelling_and_the_users_spacing(text, theirs, wanted):
    assert offers(text, [theirs, theirs]) == [wanted]


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("Ufer", 0),
        ("Ufer Ufer", 1),
        ("Ufer Ufer Hang Rand", 0),
        ("Ufer Ufer Hang Rand Weg", 0),
        ("Ufer Ufer Bank", 0),
        ("Ufer Ufer Ufer Bank", 1),
        ("Ufer Ufer Hang Hang", 0),
        ("Ufer Ufer Ufer Hang Rand", 1),
    ],
)
def test_half_of_the_others_must_agree_and_few_keep_the_words(words, count):
    assert (
        len(offers("Die Bank ist steil.", [f"Die {it} ist steil." for it in words.split()]))
        == count
    )


def test_just_half_will_do_if_they_are_no_near_copies():
    ends = ["liegt im Schatten", "sieht man von weitem", "kennt hier jeder", "fällt stark ab"]
    others = [
        f"Das {word} am Fluss, es {end}."
        for word, end in zip(["Ufer", "Ufer", "Hang", "Rand"], ends, strict=True)
    ]
    assert offers("Das Geld am Fluss, es ist steil.", others) == [
        "Das Ufer am Fluss, es ist steil."
    ]


def test_a_change_comes_with_the_others_that_its_clause_needs():
    theirs = "Es hat fast 30 Jahre gedauert, bis jemand kam."
    assert offers("Es dauerte fast 30 Jahre, bis jemand kam.", [theirs] * 2) == [theirs]
    others = [theirs, theirs.replace("gedauert", "gebraucht")]
    assert offers("Es dauerte fast 30 Jahre, bis jemand kam.", others) == []


def test_half_of_a_move_is_not_offered():
    others = ["Wir fahren mit dem Zug morgen."] * 2
    assert offers("Wir fahren morgen mit dem Zug.", others) == []


@pytest.mark.parametrize(
    ("source", "text", "theirs", "is_offered"),
    [
        ("Hello {name}, welcome.", "Hallo {name}, willkommen.", "Hallo {Name}, willkommen.", False),
        (None, "Hallo {name}, willkommen.", "Hallo Freund, willkommen.", False),
        ("Hello {name}, welcome.", "Hallo {Name}, willkommen.", "Hallo {name}, willkommen.", True),
        ("Open %1 now.", "Öffne %1 jetzt.", "Öffne %2 jetzt.", False),
        ("Take 4 tablets.", "Nimm 4 Tabletten.", "Nimm 40 Tabletten.", False),
        ("Take 4 tablets.", "Nimm 40 Tabletten.", "Nimm 4 Tabletten.", True),
        ("Check the hard disk.", "Prüfe die Festplatte.", "Prüfe die Platine.", False),
    ],
)
def test_none_breaks_a_placeholder_or_fails_a_check(source, text, theirs, is_offered):
    found = offers(text, [theirs] * 3, source=source, glossary={"hard disk": "Festplatte"})
    assert found == [theirs] * is_offered


def test_they_show_in_every_output(write, tmp_path):
    offer = "<alt-trans origin='{}'><target>😊 Das Ufer ist steil.</target></alt-trans>"
    unit = "<source>😊 The bank is steep.</source><target>😊 Die Bank ist steil.</target>"
    unit += offer.format("a") + offer.format("b")
    path = write("own.xlf", f"<xliff><file><trans-unit id='1'>{unit}</trans-unit></file></xliff>")
    said = "2 of 2 others have “Das Ufer” for “Die Bank”"
    wanted = {"start": 2, "end": 10, "text": "Das Ufer", "systems": ["a", "b"], "message": said}
    assert json_lines_of("review", path)[0]["suggestions"] == [wanted]
    assert json_lines_of("review", path, "--offsets", "utf-16")[0]["suggestions"][0]["end"] == 11
    assert pa.table(wce.review_corpus(path))["suggestions"].to_pylist() == [[wanted]]
    assert said in output_of("review", path, "--format", "text")
    (row,) = csv.DictReader(io.StringIO(output_of("review", path, "--format", "csv")))
    assert (row["suggestions"], row["target"]) == (said, "😊 Die Bank ist steil.")
    assert f"{said}</note>" in output_of("review", path, "--format", "xliff-notes")


def test_on_real_pools_none_brings_a_new_kind_of_issue(corpora):
    pools = cut(read_sets(corpora, "ted21-en-de")["ted21-en-de"], 5)
    before, edited = [], []
    for pool, result in zip(pools, wce.review_corpus(pools), strict=True):
        for suggestion in result.suggestions:
            outputs = [
                taken(result.text, suggestion),
                *(it["text"] for it in pool["hypotheses"][1:]),
            ]
            edited.append({"source": pool["source"], "hypotheses": outputs})
            before.append({it.kind for it in result.issues})
    assert len(edited) > 100
    after = ({it.kind for it in result.issues} for result in wce.review_corpus(edited))
    assert [new - old for old, new in zip(before, after, strict=True) if new - old] == []

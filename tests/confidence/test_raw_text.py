import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wce
from tests.support import lines_of

UNICODE = {"tokenize": "unicode"}


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Fälle  😊 x", {}, ["Fälle", "😊", "x"]),
        ("10\u00a0km weit", {}, ["10\u00a0km", "weit"]),
        ("[[Tilapia|Tilapia]]", {}, ["[[Tilapia|Tilapia]]"]),
        ("Haus|NN ist|V", {"factors": True}, ["Haus", "ist"]),
        ("▁das ▁ ▁Ha us ▁ .", {"subwords": True}, ["das", "Haus", "."]),
        ("Ha@@ us <0x41>", {"subwords": True}, ["Haus", "<0x41>"]),
        ("&bra; &bar; &ket;", {"unescape": True}, ["[", "|", "]"]),
        ("it &apos;s E @-@ Mail", {"unescape": True}, ["it", "'s", "E-Mail"]),
        ("Ja, 3,5 (gut).", UNICODE, ["Ja", ",", "3,5", "(", "gut", ")", "."]),
        ("我爱你。", UNICODE, ["我", "爱", "你", "。"]),
        ("👩‍🔧!", UNICODE, ["👩‍🔧", "!"]),
        (
            '<a href="x y">Hi {name}, %s</a>',
            UNICODE | {"protect": True},
            ['<a href="x y">', "Hi", "{name}", ",", "%s", "</a>"],
        ),
        ("İSTANBUL ẞ", {"lowercase": True}, ["İSTANBUL", "ẞ"]),
    ],
)
def test_words_and_their_offsets(text, options, words):
    result = wce.score([text, "other"], **options)
    assert [word.word for word in result.words] == words
    assert [result.text[word.start : word.end] for word in result.words] == words


PIECES = [
    "a",
    "É",
    " ",
    "\n",
    "▁",
    "@@",
    "|",
    "&amp;",
    "<b>",
    "%s",
    "\u00a0",
    "\x1f",
    "\u0301",
    "中",
]
SWITCHES = ["lowercase", "subwords", "unescape", "factors", "protect"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=12),
    st.fixed_dictionaries(dict.fromkeys(SWITCHES, st.booleans())),
    st.sampled_from(["whitespace", "unicode"]),
)
def test_any_text_gets_a_confidence_for_each_word(pieces, switches, tokenize):
    text = "".join(pieces)
    lists = [
        wce.NBestList([text] * 2, tokens=[pieces] * 2, token_logprobs=[[-1] * len(pieces)] * 2)
    ]
    [result] = wce.score_corpus(lists, tokenize=tokenize, threads=1, **switches)
    features = wce.featurize(lists, tokenize=tokenize, threads=1, **switches)
    assert [result.text[word.start : word.end] for word in result.words] == features.words
    assert features.values.shape[0] == len(result.words)
    assert (features.values == 1).all()


def test_raw_text_compares_accents_in_one_form():
    decomposed = unicodedata.normalize("NFD", "Küste")
    assert wce.tag([decomposed], ["Küste"], **UNICODE) == [["OK"]]


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ("das Haus", ["▁das", "▁Ha", "us"], [-1, -6]),
        ("das Haus", ["das", "Ha@@", "us", "</s>"], [-1, -6]),
        ("das Haus", ["das", "Ha", "##us"], [-1, -6]),
        ("a 5", ["▁a", "▁", "5"], [-1, -6]),
        ("für Öl", ["fÃ¼r", "ĠÃĸ", "l"], [-1, -6]),
        ('" E-Mail', ["&quot;", "E", "@-@", "Mail"], [-1, -14]),
        ("Das § gilt", ["▁das", "<unk>", "▁gilt"], [-1, -2, -4]),
        ("Ja", ["deu_Latn", "▁Ja"], [-2]),
        ("a b", ["a b"], [-0.5, -0.5]),
    ],
)
def test_token_logprobs_are_carried_to_words(text, tokens, expected):
    logprobs = [-(2**k) for k in range(len(tokens))]
    result = wce.score(wce.NBestList([text], tokens=[tokens], token_logprobs=[logprobs]))
    assert [word.logprob for word in result.words] == expected


def test_marians_word_scores_follow_the_pieces(write):
    lists = write("lists", "0 ||| das Ha@@ us ||| WordScores= -1 -2 -4 -8 ||| F0= -15 ||| -15\n")
    [result] = wce.score_corpus(lists, subwords=True)
    assert [word.logprob for word in result.words] == [-1, -6]


def test_real_pieces_lose_no_log_probability(corpora):
    path = corpora / "en-de-wmt21/dev/translation.jsonl"
    entries = list(map(json.loads, lines_of(path)))
    for result, entry in zip(
        wce.score_corpus([[]] * 1000, translations=path), entries, strict=True
    ):
        expected = sum(entry["token_logprobs"][: len(entry["tokens"])])
        assert sum(word.logprob for word in result.words) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "odd",
    ["\u200eDas Café ?\u200b", "Das \u2060 Ca\u00adfé\u202f?", "Das\u2009Cafe\u0301 \u202b?\u202c"],
)
def test_what_does_not_show_keeps_no_word_from_matching(odd):
    result = wce.score([odd, "Das Café ?"], tokenize="unicode")
    assert result.low_evidence
    assert [odd[it.start : it.end] for it in result.words] == [it.word for it in result.words]
    assert [result.words[0].word, result.words[2].word] == ["Das", "?"]


@pytest.mark.parametrize(
    "whole",
    [
        "https://a.org/b_(c)?d=1",
        "a.b@c.de",
        "{n, plural, one {# Tag} other {# Tage}}",
        "{0, number}",
        "<<unk>>",
    ],
)
def test_protect_keeps_addresses_and_messages_whole(whole):
    assert wce.featurize([[f"见{whole}, ja"]], tokenize="unicode", protect=True).words == [
        "见",
        whole,
        ",",
        "ja",
    ]

import numpy as np
import pytest

import wce
from wce.io.corpus import Corpus
from wce.rerank.features import Extractor
from wce.rerank.syntax import open_syntax

TREE = "(ROOT (S (NP-SBJ (DT the) (JJ old) (NN dog))\n  (VP (VBZ barks) (-NONE- *))))\n"
SOURCE_TREE = "(IP (NP (JJ alt) (NR Hund)) (VP (VV bellt)))\n"
CONLLU = "".join(
    f"{at}\t{word}\t_\t_\t{tag}\t_\t{head}\t_\t_\t_\n"
    for at, word, tag, head in [
        ("1-2", "theold", "_", "_"),
        (1, "the", "DT", 3),
        (2, "old", "JJ", 3),
        (3, "dog", "NN", 4),
        (4, "barks", "VBZ", 0),
    ]
)


@pytest.fixture
def features(write):
    """Gives each hypothesis's features of one group, by name."""

    def of(group, lines, syntax=None, source_syntax=None, lexicon=None, columns=None):
        parses = [
            open_syntax(it and write(f"parses{k}", it))
            for k, it in enumerate([syntax, source_syntax])
        ]
        corpus = Corpus(wce.Inputs(write("lists", lines), source=["alt Hund bellt"]))
        [matrix] = Extractor([group], lexicon, *parses).map(corpus, columns, lambda _, it: it)
        names, (_, starts, cells, values) = matrix.take()
        named = [names[cell].removeprefix(f"{group}:") for cell in cells]
        rows = np.split(np.arange(len(cells)), starts[1:-1].astype(int))
        return [{named[at]: float(values[at]) for at in row} for row in rows]

    return of


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("LM0= -1 TM= 2 3 w_a~b= 1", {"LM0": -1, "TM": 2, "TM[1]": 3, "w_a~b": 1}),
        ("lm: -1 LexR::swap: 2E0", {"lm": -1, "LexR::swap": 2}),
        ("Glue=3 F=1", {"Glue": 3, "F": 1}),
        ("4 5", {"[0]": 4, "[1]": 5}),
        ("0-0 ||| WordScores= -1 ||| F0= -2", {"F0": -2}),
        ("0.9,0.1 0.2,0.8 ||| F0= -2", {"F0": -2}),
    ],
)
def test_the_decoders_named_features(features, field, expected):
    row, _ = features("decoder", f"0 ||| a ||| {field} ||| 0\n0 ||| b |||  ||| -2\n")
    assert row.pop("score") == 1
    assert row.pop("log-rank") == pytest.approx(-np.log(2) / 2)
    assert row == {f"feature:{name}": value for name, value in expected.items()}


def test_consensus_length_and_words(features):
    lines = "0 ||| a b b ||| 0\n0 ||| a b ||| -1\n"
    assert features("consensus", lines)[0]["1-grams"] == pytest.approx((2 / 3) / 2)
    assert features("length", lines)[0] == {"words": 0.5, "characters": 0.5}
    assert set(features("words", lines)[1]) == {"a", "b", "<s> a", "a b", "b </s>"}


def test_model1_sees_a_dropped_word(features):
    lexicon = wce.Lexicon.train(["alt", "Hund", "bellt"], ["old", "dog", "barks"])
    whole, short = features(
        "model1", "0 ||| old dog barks ||| 0\n0 ||| old dog ||| -1\n", lexicon=lexicon
    )
    assert short["dropped"] - whole["dropped"] == 1
    assert whole["forward"] - short["forward"] == pytest.approx(np.log((1 + 1 / 3) / 4), abs=1e-3)
    assert whole["reverse"] > short["reverse"]


def test_columns_follow_the_order_of_the_input(features):
    lines = "0 ||| b ||| f ||| -1\n0 ||| a ||| f ||| 0\n"
    assert features("columns", lines, columns=["lm=1", "lm=5"]) == [{"lm": 2}, {"lm": -2}]
    with pytest.raises(wce.InputError, match=r"1 lines, but .* 2 hypotheses"):
        features("columns", lines, columns=["1"])
    with pytest.raises(wce.InputError, match="not numbers"):
        features("columns", lines, columns=["1", "1,5"])


LINKED = "0 ||| the old dog barks ||| f= 1 ||| 0 ||| 0-1 1-2 2-3\n"
SEGMENTED = {"DT JJ NN", "VBZ", "JJ NR => DT JJ NN", "VV => VBZ"}


@pytest.mark.parametrize(
    ("group", "line", "syntax", "expected"),
    [
        ("chunks", LINKED, TREE, {"DT JJ NN"}),
        ("chunks", LINKED, CONLLU, {"DT JJ NN"}),
        ("elementary", LINKED, TREE, {"DT*", "JJ*", "(NP DT JJ NN*)", "(S NP (VP VBZ*))"}),
        ("elementary", LINKED, CONLLU, {"DT*", "JJ*", "(NP DT JJ NN*)", "(VP NP VBZ*)"}),
        (
            "fragments",
            LINKED,
            CONLLU,
            {"(NP DT JJ NN)", "(VP NP VBZ)", "(VP .. NP VBZ ..)"}
            | {"(NP .. DT JJ ..)", "(NP .. JJ NN ..)", "(NP .. DT JJ NN ..)"},
        ),
        (
            "fragment-pairs",
            LINKED,
            TREE,
            {"(NP JJ NR) => (NP DT JJ NN)", "(VP VV) => (VP VBZ)", "(IP NP VP) => (S NP VP)"},
        ),
        ("pos-phrases", "0 ||| the old dog barks ||| f= 1 ||| 0 ||| 0-1=0-2 2=3", TREE, SEGMENTED),
        ("pos-phrases", "0 ||| the old dog |0-1| barks |2-2| ||| f= 1 ||| 0", TREE, SEGMENTED),
        ("pos-phrases", LINKED.replace("0-1 1-2", "0-1 1-0 1-2 3-4"), TREE, SEGMENTED),
        ("pos-phrases", LINKED.replace("0-1 1-2", "0-1 1-0 1-2"), TREE, SEGMENTED),
    ],
)
def test_syntax(features, group, line, syntax, expected):
    assert features(group, line, syntax, SOURCE_TREE) == [dict.fromkeys(expected, 1)]


SPANISH = "".join(
    f"{at}\t{word}\t_\t{universal}\t{tag}\t_\t{head}\t_\t_\t_\n"
    for at, word, universal, tag, head in [
        (1, "va", "VERB", "vm", 0),
        ("2-3", "al", "_", "_", "_"),
        (2, "a", "ADP", "sp", 4),
        (3, "el", "DET", "da", 4),
        ("3.1", "_", "_", "_", "_"),
        (4, "mar", "NOUN", "nc", 1),
    ]
)


@pytest.mark.parametrize(("text", "chunk"), [("va a el mar", "sp da nc"), ("va al mar", "sp nc")])
def test_conllu_serves_both_spellings_and_any_treebanks_tags(features, text, chunk):
    assert features("chunks", f"0 ||| {text} ||| 0", SPANISH) == [{chunk: 1}]


def test_links_come_from_the_lexicon_where_the_list_has_none(features):
    lexicon = wce.Lexicon.train(["alt", "Hund", "bellt"], ["old", "dog", "barks"])
    [row] = features("pos-phrases", "0 ||| the old dog barks ||| 0", TREE, SOURCE_TREE, lexicon)
    assert {"JJ => JJ", "NR => NN", "VV => VBZ"} < set(row)


@pytest.mark.parametrize(
    ("syntax", "cause"),
    [
        (TREE[:-2], "never closed"),
        (TREE.replace("dog", "cat"), "no parse with the words"),
        (CONLLU.replace("\t0\t", "\t3\t"), "cycle"),
        (CONLLU.replace("1-2", "1-9"), "ends after its sentence"),
        ("the old dog", "line 1: expected the next word"),
    ],
)
def test_bad_parses_are_refused(features, syntax, cause):
    with pytest.raises(wce.InputError, match=cause):
        features("chunks", LINKED, syntax)


def test_a_spacy_pipeline_parses_our_words_once_each():
    spacy = pytest.importorskip("spacy")
    seen = []

    @spacy.Language.component("tag_by_length")
    def tag_by_length(document):
        seen.append([token.text for token in document])
        for token in document:
            token.tag_ = f"T{len(token)}"
        return document

    pipeline = spacy.blank("en")
    pipeline.add_pipe("tag_by_length")
    extractor = Extractor(["pos-ngrams"], None, open_syntax(pipeline), None)
    [matrix] = extractor.map(
        Corpus(wce.Inputs([["don't go.", "go", "don't go."]])), None, lambda _, it: it
    )
    assert seen == [["don't", "go."], ["go"]]
    assert "pos-ngrams:T5 T3" in matrix.take()[0]

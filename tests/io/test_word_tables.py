import math

import pytest

import wce
from tests.support import lines_of, output_of, refusal_of

# Source, target, and p(target | source).
TABLE = [("the", "das", 0.7), ("the", "Haus", 0.3), ("house", "Haus", 1.0), ("", "das", 1.0)]
WRITERS = {
    "moses": lambda source, target, p: f"{target} {source or 'NULL'} {p}\n",
    "giza": lambda source, target, p: f"{source or 'NULL'} {target} {p}\r\n",
    "fast_align": lambda source, target, p: f"{source or '<eps>'}\t{target}\t{math.log(p)}\n",
}


def assert_holds_the_table(lexicon):
    for source, target, expected in TABLE:
        assert lexicon.probability(target, source) == pytest.approx(expected)


@pytest.mark.parametrize("writer", WRITERS)
def test_the_content_says_who_wrote_it(write, writer):
    path = write("table", "".join(WRITERS[writer](*row) for row in TABLE))
    assert_holds_the_table(wce.Lexicon.load(path))
    features = wce.featurize([["HAUS das"]], source=["the"], lexicon=path, tokenize="unicode")
    assert features.values[1, -2:] == pytest.approx([0.85, 1])


def test_giza_ids_take_the_vocabularies_beside_them(write):
    table = write("run.t3.final", "2 2 0.7\n2 3 0.3\n3 3 1\n0 2 1\n")
    with pytest.raises(wce.InputError, match="--source-vocabulary"):
        wce.Lexicon.load(table)
    write("run.trn.src.vcb", "1 UNK 0\n2 the 9\n3 house 4\n")
    write("run.trn.trg.vcb", "2 das 9\n3 Haus 4\n")
    assert_holds_the_table(wce.Lexicon.load(table))


def test_an_ambiguous_table_names_the_way_out(write, tmp_path):
    table, reverse = write("table", "Haus house 1.0\n"), write("reverse", "house Haus 0.5\n")
    converted = tmp_path / "lexicon"
    assert "--writer moses" in refusal_of("import-lexicon", table, "-o", converted)
    output_of("import-lexicon", table, "--writer", "moses", "--reverse", reverse, "-o", converted)
    lexicon = wce.load(converted)
    assert lexicon.probability("Haus", "house") == 1
    assert lexicon.reverse_probability("house", "Haus") == 0.5


@pytest.mark.parametrize("line", ["a b", "a b nan", "a b 7", "a b 0.5 x"])
def test_a_bad_line_is_named(write, line):
    with pytest.raises(wce.InputError, match="table, line 2: "):
        wce.Lexicon.load(write("table", f"a b 0.5\n{line}\n"))


def test_real_tables(corpora):
    moses, fast_align = (
        corpora / "formats" / it for it in ("moses.lex.f2e.gz", "fast_align.params.gz")
    )
    lexicon = wce.Lexicon.load(moses)
    for target, source, p in map(str.split, lines_of(moses)):
        words = ("" if word == "NULL" else word for word in (target, source))
        assert lexicon.probability(*words) == pytest.approx(float(p))
    lexicon = wce.Lexicon.load(fast_align)
    for source, target, p in map(str.split, lines_of(fast_align)):
        found = lexicon.probability(target, source.replace("<eps>", ""))
        assert found == pytest.approx(math.exp(float(p)), rel=1e-6, abs=1e-30)


@pytest.mark.parametrize("name", ["run.ti.final", "run.actual.ti.final"])
def test_gizas_inverse_table_is_refused(write, name):
    with pytest.raises(wce.InputError, match="inverse table"):
        wce.Lexicon.load(write(name, "das the 1\nHaus the 0.2\nHaus house 0.8\n"))

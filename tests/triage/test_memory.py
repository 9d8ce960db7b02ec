"""Model 1 on past translations, for a translation that has no pool."""

import random

import pytest

import wce
from tests.support import json_lines_of, refusal_of


@pytest.fixture(scope="module", params=["spaced", "unspaced"])
def pairs(request):
    """An invented language, with one word for each of the source's."""
    rng, letters = random.Random(0), "bdfgklmnprstv"
    words = sorted({"".join(rng.choices(letters, k=5)) for _ in range(300)})
    spelt = {
        it: bytes([0xC0 + at // 90, 0xA1 + at % 90]).decode("gb2312")
        if request.param == "unspaced"
        else f"{it[::-1]}o "
        for at, it in enumerate(words)
    }
    sentences = [rng.choices(words, k=12) for _ in range(600)]
    return [(" ".join(it), "".join(map(spelt.get, it)).strip()) for it in sentences]


def records(pairs):
    return [{"source": source, "hypotheses": [target]} for source, target in pairs]


def with_swaps(pairs):
    return [
        (source, pairs[at - 1][1] if at % 20 == 1 else target)
        for at, (source, target) in enumerate(pairs)
    ]


def mismatches(results):
    return [
        at for at, it in enumerate(results) if any(issue.kind == "mismatch" for issue in it.issues)
    ]


def test_a_file_is_its_own_memory_and_no_pair_vouches_for_itself(pairs):
    # A wrong pair that stands many times would be learnt, if it were in its own model.
    spoilt = records(with_swaps(pairs))
    found = mismatches(wce.review_corpus(spoilt, memory=spoilt + spoilt[1:2] * 50))
    assert len(found) >= 27
    assert {at % 20 for at in found} == {1}
    assert mismatches(wce.review_corpus(spoilt)) == []


def test_commands_take_plain_files_as_their_own_memory(pairs, write):
    sources, targets = (
        "".join(f"{line}\n" for line in side) for side in zip(*with_swaps(pairs), strict=True)
    )
    source, target = write("a.en", sources), write("a.xx", targets)
    given = [target, "--source", source, "--memory", target]
    for threads in (1, 2):
        results = json_lines_of("review", *given, "--threads", threads, "-q")
        assert [issue["kind"] for issue in results[21]["issues"]] == ["mismatch"]
    kept = wce.filter(target, source=source, memory=target, fail_on="mismatch")
    assert 570 <= len(kept) <= 573
    assert "needs a --memory" in refusal_of(
        "review", target, "--source", source, "--fail-on", "mismatch"
    )


def test_a_word_that_translates_nothing_is_doubted_more(pairs):
    source, target = pairs[0]
    words = [it.word for it in wce.review(target, source=source).words]
    wrong = target.replace(words[5], wce.review(pairs[1][1], source=source).words[0].word)
    before, after = (wce.review(it, source=source, memory=records(pairs)) for it in (target, wrong))
    assert after.words[5].confidence < before.words[5].confidence


def test_a_weak_memory_says_so(pairs):
    with pytest.warns(wce.WceWarning, match="too small or too noisy"):
        assert (
            mismatches(wce.review_corpus(records(with_swaps(pairs)), memory=records(pairs[:5])))
            == []
        )
    with pytest.raises(wce.InputError, match="no pair of a source"):
        list(wce.review_corpus(records(pairs), memory=[["no source"]]))


@pytest.mark.parametrize(
    ("source", "text"), [("Failed", "Échoué"), ("Browse Files", "Dateien durchsuchen")]
)
def test_nothing_is_marked_without_evidence(source, text):
    result = wce.review(text, source=source)
    assert (result.spans, result.low_evidence) == ([], True)

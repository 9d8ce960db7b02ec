"""Rebuilds the models behind `wce review` with the product's own trainer.

Usage: python -m scripts.build_errors CORPORA errors|meaning [MODELS]

With MODELS, it also writes into that folder a model that has not seen each rated set, each crawled
language and each fold of the hallucinations. For `meaning`, it does only the last.
"""

import json
import random
import re
import sys
import warnings
from itertools import chain, islice
from pathlib import Path

import wce
from scripts.planting import BREAKAGES, PLANTS, clean_pools
from scripts.pools import alone, cut, read_sets
from scripts.verdicts import (
    HALLUCINATION_FOLDS,
    clean_corpora,
    is_bad,
    read_crawls,
    read_hallucinations,
)
from wce import _core
from wce.base.workers import Workers
from wce.confidence.builtin import with_encoder
from wce.confidence.examples import Examples
from wce.confidence.model import Model
from wce.confidence.pieces import Kept, read_pieces
from wce.confidence.recipe import Recipe
from wce.confidence.training import fit_model
from wce.io.chunks import read_lines
from wce.io.corpus import Corpus
from wce.io.encoder import open_encoder
from wce.io.memory import with_memory
from wce.io.settings import RAW_TEXT

BUILT_IN = Path(__file__).parent.parent / "python/wce/confidence"
OPTIONS = {
    "ratings": True,
    "by_team": True,
    "seed": 0,
    "threshold_for": "mcc",
    "classifier": "boosted",
}
VERDICT_OPTIONS = OPTIONS | {"ratings": False, "verdict_column": "is_bad"}
SET_FOLDS = 3
WRONG_WORDS = 80
WRONG_TERMS = 12
LOST_ENDS = 5
# One small corpus stands for all that models make up, so each of its pairs counts this often.
HALLUCINATION_WEIGHT = 3
# By MQM's rules, a text that is no translation at all has the highest penalty.
NON_TRANSLATIONS = (PLANTS["untranslated"], BREAKAGES["refusal"], BREAKAGES["other language"])
# Stored models may still name these. On sets that were left out, the model does as well without.
UNUSED = re.compile(
    r"Words|Isolation|NovelWords|Others|OtherScript|Heft|LeastDistance|"
    r"Astray|WrongScript|Variety|NovelGrams|UnmatchedLong.*|\w+:Carried|(Previous|Next):UnsharedShort"
)


def some(records, letters, seed):
    """Takes pools at random up to this much text, so that each set weighs about the same."""
    taken = []
    for record in random.Random(seed).sample(records, len(records)):
        taken.append(record)
        letters -= sum(len(it["text"].encode()) for it in record["hypotheses"])
        # An opening needs twenty pools to show how far they usually differ.
        if letters <= 0 and len(taken) > 24:
            break
    return taken


def with_planted_errors(records, language):
    """Raters see few broken outputs, so these teach the risk what each check is worth."""
    rng, pools = random.Random(0), list(clean_pools(records, 4, random.Random(0)))
    makers = [*PLANTS.values(), *BREAKAGES.values(), None]
    for at, pool in enumerate(rng.sample(pools, min(len(pools), 2 * len(makers)))):
        make, (own, *others) = makers[at % len(makers)], [it["text"] for it in pool["hypotheses"]]
        if make in PLANTS.values():
            pool = make(pool, own, language) or pool
            text, *others = [it["text"] for it in pool["hypotheses"]]
        else:
            text = make(own, language, rng) if make else rng.choice(pools)["hypotheses"][0]["text"]
        if text != own or make is PLANTS["placeholder"]:
            penalty = {"penalty": _core.MOST_PENALTY} if make in NON_TRANSLATIONS else {}
            rated = {"text": text, "ratings": [{"errors": [], "omissions": 1} | penalty]}
            yield pool | {"hypotheses": [rated, *others[: 3 * (at // len(makers))]]}


def with_wrong_words(records):
    """The sets' engines seldom put a wholly wrong word where all the others agree. Users' do."""
    rng, pools = random.Random(1), list(clean_pools(records, 4, random.Random(1)))
    for pool in rng.sample(pools, min(len(pools), WRONG_WORDS)):
        own, *others = [it["text"] for it in pool["hypotheses"]]
        shared = [it for it in re.finditer(r"\w{4,}", own) if all(it[0] in text for text in others)]
        foreign = re.findall(r"\w{4,}", rng.choice(pools)["hypotheses"][0]["text"])
        if shared and foreign and (word := rng.choice(foreign)) not in own:
            start, end = rng.choice(shared).span()
            errors = [{"start": start, "end": start + len(word), "severity": "major"}]
            rated = {"text": own[:start] + word + own[end:], "ratings": [{"errors": errors}]}
            yield pool | {"hypotheses": [rated, *others[: rng.choice((2, 3))]]}


def with_lost_ends(records):
    """Outputs that stop a little early. A check may miss that, but a rater would not."""
    rng, pools = random.Random(2), list(clean_pools(records, 4, random.Random(2)))
    for at, pool in enumerate(rng.sample(pools, min(len(pools), LOST_ENDS))):
        own, *others = [it["text"] for it in pool["hypotheses"]]
        start = own[: int(len(own) * rng.uniform(0.6, 0.95))]
        text = start.rpartition(" ")[0] or start
        # It has two major errors: some meaning is lost, and what is left is no sentence.
        rated = {"text": text, "ratings": [{"errors": [], "omissions": 1, "penalty": 10}]}
        yield pool | {"hypotheses": [rated, *others[: 3 * (at % 2)]]}


def with_wrong_terms(records):
    """Gives pools in which one output has another word for a term, and a glossary that says so."""
    pools, glossary = [], []
    for pool in islice(with_wrong_words(records), WRONG_TERMS):
        own, *others = pool["hypotheses"]
        lost = set.intersection(*(set(re.findall(r"\w{4,}", it)) for it in others))
        lost = sorted(it for it in lost if it not in own["text"])
        if lost and (terms := re.findall(r"\w{4,}", pool["source"])):
            glossary.append((max(terms, key=len), lost[0]))
            pools.append(pool)
    return pools, glossary


def post_edits(folder, with_logprobs, with_beam):
    """WMT21's tags as ratings, since only they come with a decoder's scores."""
    beams = {}
    for line in read_lines(folder / "nbest.gz") if with_beam else ():
        id, text, _, score = line.split(" ||| ")[:4]
        beams.setdefault(int(id), []).append({"text": text, "score": float(score)})
    ending = ".gz" if folder.name == "train" else ""
    files = (
        read_lines(folder / f"{name}{ending}")
        for name in ("source.txt", "translation.jsonl", "tags.txt")
    )
    for id, (source, line, tags) in enumerate(zip(*files, strict=True)):
        own = json.loads(line) if with_logprobs else {"text": json.loads(line)["text"]}
        # Every other tag is a gap's.
        words = zip(re.finditer(r"\S+", own["text"]), tags.split()[1::2], strict=True)
        errors = [
            {"start": it.start(), "end": it.end(), "severity": "minor"}
            for it, tag in words
            if tag == "BAD"
        ]
        own["ratings"] = [{"errors": errors}]
        if with_beam:
            yield {"source": source, "translation": own, "hypotheses": beams[id]}
        else:
            yield {"source": source, "hypotheses": [own]}


def pieces(records, recipe, without=None, all=True, glossary=(), **options):
    """`without` names the labels that these records cannot give."""
    corpus = with_memory(Corpus(wce.Inputs(list(records), **RAW_TEXT, **options), all=all))
    for piece in read_pieces(corpus, recipe, ["ratings"], glossary=glossary):
        if without:
            piece.labels[without][:] = 0
        yield piece


def set_pieces(name, records, recipe):
    """One set, in each way that users come: pools of any size or none, and a memory or none."""
    if recipe.encoder:
        pools = some(cut(records, 4), 14_000, 0)
        yield from pieces(pools, recipe, meaning=True)
        yield from pieces(alone(pools), recipe, meaning=True)
        return
    for size, letters in {2: 8_000, 4: 70_000, 6: 10_000}.items():
        yield from pieces(some(cut(records, size, size), letters, size), recipe)
    # With less rated text than this, the planted errors below would have too much of a say.
    yield from pieces(some(cut(records, 4, 7), 200_000, 7), recipe)
    yield from pieces(some(cut(records, 1), 4_000, 1), recipe)
    yield from pieces(some(cut(records, 1, 5), 10_000, 5), recipe, memory=records)
    yield from pieces(some(cut(records, 4, 6), 10_000, 6), recipe, memory=records)
    yield from pieces(with_wrong_words(records), recipe, "rating_sums", all=False)
    told = {"memory": records, "target_language": name[-2:]}
    yield from pieces(with_planted_errors(records, name[-2:]), recipe, "marks", **told)
    yield from pieces(with_lost_ends(records), recipe, "marks", all=False)
    pools, glossary = with_wrong_terms(records)
    yield from pieces(pools, recipe, "marks", all=False, glossary=glossary)


def decoder_pieces(folder, recipe):
    memory = wce.Inputs(
        translations=folder / "train/postedit.txt.gz", source=folder / "train/source.txt.gz"
    )
    ways = [
        (True, False, None),
        (True, True, None),
        (False, True, None),
        (True, False, memory),
        (False, False, memory),
    ]
    for at, (with_logprobs, with_beam, memory) in enumerate(ways):
        records = list(post_edits(folder / "dev", with_logprobs, with_beam))
        records = records[at::4] if at < 4 else records
        yield from pieces(records, recipe, "rating_sums", all=False, memory=memory)
    records = islice(post_edits(folder / "train", False, False), 1500)
    yield from pieces(records, recipe, "rating_sums", memory=memory)


def judged_pieces(records, recipe, remembered, others, memory=None):
    """The first pairs that have a verdict, with their file as its memory, and the last without."""
    judged, options = (
        [it for it in records if is_bad(it) is not None],
        {"meaning": bool(recipe.encoder)},
    )
    yield from pieces(judged[:remembered], recipe, memory=memory or records, **options)
    yield from pieces(judged[::-1][:others], recipe, **options)


def verdict_parts(corpora, recipe):
    """An encoder is slow, so a model with one learns from fewer pairs."""
    share, parts = 0.3 if recipe.encoder else 1, {}
    for name, records in read_crawls(corpora).items():
        shuffled = random.Random(0).sample(records, len(records))
        parts[f"crawl-{name}"] = judged_pieces(
            shuffled, recipe, int(1500 * share), int(500 * share)
        )
    records = read_hallucinations(corpora)
    for fold in range(HALLUCINATION_FOLDS):
        own = records[fold::HALLUCINATION_FOLDS]
        once = judged_pieces(own, recipe, len(own), int(len(own) * share), records)
        parts[f"hallucinations-{fold}"] = list(once) * HALLUCINATION_WEIGHT
    for name, files in clean_corpora(corpora).items():
        each = int(1500 * share / len(files))
        parts[name] = chain(*(judged_pieces(it, recipe, each, each // 2) for it in files))
    return {name: Kept(part, recipe) for name, part in parts.items()}


def without_pair_model(model):
    """So that the next one is fitted anew, with the encoder's columns among the rest."""
    own = model._raters
    raters = _core.Raters(
        own.severity, own.engines, own.risk, own.penalty, own.needs_evidence, None
    )
    return Model(model._recipe, model._words, None, None, model._training, raters)


def main(corpora, kind, models=None):
    start, evidence = None, _core.Evidence()
    names = [
        it for it in _core.Columns.allowed("review", evidence, False) if not UNUSED.fullmatch(it)
    ]
    recipe = Recipe("review", evidence, names, (1.0,), None)
    if kind == "meaning":
        start = with_encoder(wce.builtin_model("errors"), open_encoder({"meaning": True}))
        start, recipe = without_pair_model(start), start._recipe
    rated = {
        name: Kept(set_pieces(name, records, recipe), recipe)
        for name, records in read_sets(corpora).items()
    }
    always = [] if start else [Kept(decoder_pieces(corpora / "en-de-wmt21", recipe), recipe)]
    judged = verdict_parts(corpora, recipe)

    def fitted(parts, left_out, options, start):
        kept = [part for name, part in parts.items() if name not in left_out]
        kept += always if options["ratings"] else []
        return fit_model(Examples.of(kept, recipe, Workers()), None, options, start)

    def with_verdicts(model, left_out):
        return fitted(rated | judged, left_out, VERDICT_OPTIONS, model)

    of_ratings = fitted(rated, [], OPTIONS, start)
    model = with_verdicts(of_ratings, [])
    model.save(BUILT_IN / f"{kind}.wce")
    print(model.describe()["training"], flush=True)
    if not models:
        return
    folds = [name for name in judged if name.startswith("hallucinations")]
    if start:
        for fold, name in enumerate(folds):
            with_verdicts(of_ratings, [name]).save(Path(models) / f"meaning-{fold}.wce")
        return
    for name in [name for name in judged if name.startswith("crawl")] + folds:
        with_verdicts(of_ratings, [name]).save(Path(models) / f"{name}.wce")
    with_verdicts(of_ratings, folds).save(Path(models) / "hallucinations.wce")
    for fold in range(SET_FOLDS):
        left_out = list(rated)[fold::SET_FOLDS]
        model = with_verdicts(fitted(rated, left_out, OPTIONS, start), left_out)
        for name in left_out:
            model.save(Path(models) / f"{name}.wce")


if __name__ == "__main__":
    warnings.simplefilter("ignore", wce.WceWarning)
    main(Path(sys.argv[1]), *sys.argv[2:])

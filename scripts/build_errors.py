"""Rebuilds the model behind `wce review` with the product's own trainer.

Usage: python -m scripts.build_errors CORPORA
"""

import sys
from pathlib import Path

import wce
from scripts.pools import cut, read_sets
from wce.base.workers import Workers
from wce.confidence.examples import Examples
from wce.confidence.pieces import Kept, read_pieces
from wce.confidence.training import fit_model
from wce.io.corpus import Corpus
from wce.io.settings import RAW_TEXT

BUILT_IN = Path(__file__).parent.parent / "python/wce/confidence"
OPTIONS = {"ratings": True, "seed": 0, "threshold_for": "mcc", "classifier": "boosted"}


def main(corpora):
    recipe, parts = wce.builtin_model("errors")._recipe, []
    for records in read_sets(corpora).values():
        corpus = Corpus(wce.Inputs(cut(records, 4), **RAW_TEXT), all=True)
        parts.append(Kept(read_pieces(corpus, recipe, ["ratings"]), recipe))
    model = fit_model(Examples.of(parts, recipe, Workers()), None, OPTIONS, None)
    model.save(BUILT_IN / "errors.wce")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

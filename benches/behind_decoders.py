"""Prints what scoring adds to the time of decoding a batch of 64 sentences with T5-small.

Usage: python -m benches.behind_decoders CORPORA

It needs the libraries in tests/decoders/requirements.txt.
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import ctranslate2
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import wce

MODEL = "google-t5/t5-small"
BATCH, BEAMS, MOST_TOKENS = 64, 5, 100


def timed(work, repeats=1):
    """The result, and the least time that it took."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, min(times)


def report(name, decode, adapt):
    output, decoding = timed(decode)
    results, scoring = timed(lambda: list(wce.score_corpus(adapt(output), tokenize="unicode")), 3)
    assert len(results) == BATCH
    print(f"{name}: decoding {decoding:.1f} s, scoring {scoring:.3f} s, {scoring / decoding:.2%}")


def main(corpora):
    sources = (corpora / "en-de-wmt21/test/source.txt").read_text("utf-8").splitlines()[:BATCH]
    prompts = [f"translate English to German: {it}" for it in sources]
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    settings = {
        **tokenizer(prompts, padding=True, return_tensors="pt"),
        "num_return_sequences": BEAMS,
        "max_new_tokens": MOST_TOKENS,
        "return_dict_in_generate": True,
        "output_scores": True,
    }

    def adapt(output):
        batch = {"index": None, "num_return_sequences": BEAMS, "source": sources}
        return wce.io.from_transformers(output, tokenizer, **batch)

    report("Transformers, beam", lambda: model.generate(**settings, num_beams=BEAMS), adapt)
    report("Transformers, samples", lambda: model.generate(**settings, do_sample=True), adapt)

    with tempfile.TemporaryDirectory() as folder:
        converted = ctranslate2.converters.TransformersConverter(MODEL).convert(f"{folder}/t5")
        translator = ctranslate2.Translator(converted)
    pieces = [tokenizer.convert_ids_to_tokens(tokenizer.encode(it)) for it in prompts]
    beams = {"beam_size": BEAMS, "num_hypotheses": BEAMS, "return_scores": True}
    report(
        "CTranslate2, beam",
        lambda: translator.translate_batch(pieces, **beams),
        lambda output: wce.io.from_ctranslate2(output, source=sources),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", wce.WceWarning)
    main(Path(sys.argv[1]))

"""Translates a batch of English into German, and marks the doubtful words from the token ids.

It needs torch, transformers and sentencepiece, and downloads a 240 MB model.
"""

import sys

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import wce

MODEL = "google-t5/t5-small"
BEAMS = 12

tokenizer = AutoTokenizer.from_pretrained(MODEL)
translator = AutoModelForSeq2SeqLM.from_pretrained(MODEL)

sources = sys.argv[1:] or ["We ran out of milk, so I popped to the corner shop.", "Save the file."]
prompts = [f"translate English to German: {source}" for source in sources]
output = translator.generate(
    **tokenizer(prompts, padding=True, return_tensors="pt"),
    num_beams=BEAMS,
    num_return_sequences=BEAMS,
    max_new_tokens=100,
    length_penalty=1.0,
    return_dict_in_generate=True,
    output_scores=True,
)
lists = wce.io.from_transformers(
    output, tokenizer, 1.0, num_return_sequences=BEAMS, index=None, source=sources
)
for result in wce.score_corpus(lists, tokenize="unicode"):
    print(result.text)
    for span in result.spans:
        print(f"  doubtful: {result.text[span.start : span.end]} ({span.confidence:.0%})")

"""Filters a Parquet file with OpusFilter's rules that need no model, each with its defaults.

It runs in an environment of its own, since one of OpusFilter's dependencies installs a package
named `tests`. It only counts the rows that pass, where `wce` also writes them.
"""

import sys

import pyarrow.parquet as pq
from opusfilter import filters

RULES = [
    filters.LengthFilter(),
    filters.LengthRatioFilter(),
    filters.LongWordFilter(),
    filters.HtmlTagFilter(),
    filters.CharacterScoreFilter(scripts=["Latin", "Latin"]),
    filters.TerminalPunctuationFilter(),
    filters.NonZeroNumeralsFilter(),
    filters.RepetitionFilter(),
]

if __name__ == "__main__":
    table = pq.read_table(sys.argv[1])
    pairs = zip(table["source"].to_pylist(), table["target"].to_pylist(), strict=True)
    for rule in RULES:
        pairs = rule.filter(pairs)
    print(sum(1 for _ in pairs))

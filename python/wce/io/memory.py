"""Reads past translations, and trains a memory on a sample of them."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from wce import _core
from wce.base.parallel import thread_count
from wce.errors import InputError, OptionError, naming, silently, warn
from wce.io.corpus import Corpus
from wce.io.files import FilePath, is_path, name_of, names_a_file
from wce.io.inputs import Inputs
from wce.io.layout import COLUMN_OPTIONS
from wce.io.settings import Text

_NAME = "the memory"


def is_same_file(one: Any, other: Any) -> bool:
    both_exist = all(is_path(it) and os.path.exists(it) for it in (one, other))
    return both_exist and os.path.samefile(one, other)


def own_file(inputs: Inputs) -> Any:
    """What has the translations that are judged."""
    return inputs.lists if inputs.translations is None else inputs.translations


def sample_of(inputs: Inputs, rejects: bool) -> _core.Sample:
    """If the job `rejects` rows that cannot be read, its memory does without them too."""
    plain = inputs._with(others=None, memory=None, meaning=None, encoder=None)
    corpus = Corpus(plain, name=_NAME, or_plain=True, rejects=rejects, needs_words=False)
    sample, bound = _core.Sample(), None

    def sample_batch(batch: _core.Batch) -> _core.Sample:
        return _core.Sample.of(batch, bound)

    for part in corpus.map(sample_batch):
        bound = sample.add(part)
    return sample


def beside(inputs: Inputs) -> dict[str, Any]:
    """The options of the `inputs` that may hold for a memory in another file."""
    names = ("source_language", "target_language", "threads", *COLUMN_OPTIONS)
    return {name: getattr(inputs, name) for name in names if name != "verdict_column"}


def other_sample(given: Any, rejects: bool, **options: Any) -> _core.Sample:
    """Of a memory that is not the input. It may have the input's columns, or the usual ones."""
    columns = [name for name in COLUMN_OPTIONS if options.get(name) is not None]
    usual = Inputs(given, **options)._with(**dict.fromkeys(columns))
    if not columns or isinstance(given, Iterator) or (is_path(given) and not os.path.exists(given)):
        return sample_of(usual, rejects)
    try:
        return sample_of(Inputs(given, **options), rejects)
    except (InputError, OptionError):
        return sample_of(usual, rejects)


def trained(sample: _core.Sample, name: str, threads: int | None) -> _core.Memory:
    with naming({None: name}):
        memory = _core.Memory(sample, thread_count(threads))
    if not memory.finds_mismatches():
        warn(f"{name}: the memory is too small or too noisy to find a mismatch")
    return memory


def name_of_memory(given: Any) -> str:
    given = own_file(given) if isinstance(given, Inputs) else given
    return name_of(given) if is_path(given) else _NAME


def with_memory(corpus: Corpus, rejects: bool = False) -> Corpus:
    """Gives a corpus the memory that its inputs name, if it has none yet."""
    corpus.memory = corpus.memory or open_memory(corpus.inputs, corpus.text, rejects)
    return corpus


def open_memory(inputs: Inputs, text: Text, rejects: bool = False) -> _core.Memory | None:
    """Trains on the inputs' `memory`, if they have one. A file's model is kept for next time."""
    given, own = inputs.memory, own_file(inputs)
    if given is None:
        return None
    options = beside(inputs) | text
    if given is own or is_same_file(given, own):
        is_pipe = is_path(own) and not (names_a_file(own) or os.path.isdir(own))
        if isinstance(own, Iterator) or is_pipe:
            raise OptionError("the input can be read only once, so it cannot be its own --memory")
        with silently():
            sample = sample_of(inputs._with(**text), rejects)
    elif isinstance(given, Inputs):
        sample = sample_of(given._with(**text, threads=inputs.threads), rejects)
    elif names_a_file(given):
        return _memory_of_file(given, os.stat(given).st_mtime_ns, rejects, **options)
    else:
        sample = other_sample(given, rejects, **options)
    return trained(sample, name_of_memory(given), inputs.threads)


@lru_cache(1)
def _memory_of_file(path: FilePath, _changed: int, rejects: bool, **options: Any) -> _core.Memory:
    return trained(other_sample(path, rejects, **options), name_of(path), options["threads"])

"""One part of a corpus, as the names of its files."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from wce.base.options import Text
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus
from wce.io.files import FilePath, is_path, read_faults
from wce.io.lines import label_lines


@dataclass(frozen=True)
class Shard:
    """The files of some sentences, and the `output` that `featurize` or `score` writes for them.

    `first_id` is the id of its first list, where that differs from shard to shard.
    """

    lists: FilePath | None = None
    _: KW_ONLY
    source: FilePath | None = None
    translations: FilePath | None = None
    word_features: FilePath | Sequence[FilePath] = ()
    references: FilePath | Sequence[FilePath] = ()
    tags: FilePath | None = None
    output: FilePath | None = None
    first_id: int | None = None


_INPUTS = ("lists", "source", "translations", "word_features", "references", "tags")


def _paths(names: FilePath | Sequence[FilePath] | None) -> list[Path]:
    found = [names] if is_path(names) else names or ()
    if not isinstance(found, Sequence) or not all(map(is_path, found)):
        raise InputError("a shard takes the names of files, and not their content")
    return [Path(name) for name in found]


def inputs_of(shard: Shard) -> dict[str, list[Path]]:
    return {role: _paths(getattr(shard, role)) for role in _INPUTS}


def _located(shard: Shard) -> Shard:
    if not isinstance(shard, Shard):
        raise InputError(f"expected a Shard, not {type(shard).__name__}")
    changes: dict[str, Any] = {"output": shard.output and Path(shard.output).absolute()}
    for role, paths in inputs_of(shard).items():
        for path in paths:
            with read_faults(path):
                path.stat()
            if not path.is_file():
                raise InputError("a shard is read again and again, so it must be a file", str(path))
        found = [path.absolute() for path in paths]
        changes[role] = found[0] if is_path(getattr(shard, role)) else found or getattr(shard, role)
    return replace(shard, **changes)


def located(shards: Iterable[Shard]) -> list[Shard]:
    """With whole paths, since workers run in other folders. A missing file fails at once."""
    if isinstance(shards, Shard) or is_path(shards):
        raise InputError(f"expected a list of Shards, not {type(shards).__name__}")
    found = [_located(shard) for shard in shards]
    if not found:
        raise InputError("there are no shards")
    return found


def outputs_of(shards: Sequence[Shard]) -> list[Path]:
    inputs = {os.path.realpath(path) for it in shards for path in chain(*inputs_of(it).values())}
    outputs: dict[str, Path] = {}
    for shard in shards:
        if shard.output is None:
            raise OptionError("each shard needs an output")
        real = os.path.realpath(shard.output)
        if real in inputs:
            raise OptionError(f"{shard.output} is both an input and an output; give another name")
        if real in outputs:
            raise OptionError(f"two shards would both write {shard.output}")
        outputs[real] = Path(shard.output)
    return list(outputs.values())


@dataclass(frozen=True)
class Reader:
    """Opens each shard in the same way. `stored` is as `Corpus` takes it."""

    options: Mapping[str, object]
    stored: tuple[Text | None, str]
    labelled: bool = False

    def __call__(self, shard: Shard, threads: int = 1) -> Corpus:
        own = {"threads": threads} | (
            {} if shard.first_id is None else {"first_id": shard.first_id}
        )
        return Corpus(
            shard.lists,
            {**self.options, **own},
            source=shard.source,
            translations=shard.translations,
            word_features=shard.word_features,
            labels=label_lines(_paths(shard.references) or None, shard.tags)
            if self.labelled
            else (),
            stored=self.stored,
        )

"""One part of a corpus, as the names of its files."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

from wce.base.options import only, takes_options
from wce.errors import InputError, OptionError
from wce.io.files import FilePath, is_path, read_faults
from wce.io.inputs import ROLES, InputOptions, Inputs
from wce.io.options import LanguageColumns, Languages, Options, VerdictColumn
from wce.io.settings import text_settings

OUTPUTS = ("output", "source_output", "rejected")


@dataclass(frozen=True, init=False)
class Shard(Inputs):
    """One file of a large corpus, with the files that go with it and the file to write for it.

    It takes the arguments of `Inputs`, but only names of files, so that other machines can read
    them. Its own options come before those of a call.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/sample.nbest", output="sample.npz")
    >>> [path.name for path in wce.shards.featurize([shard])]
    ['sample.npz']
    """

    output: FilePath | None
    source_output: FilePath | None
    rejected: FilePath | None

    @takes_options
    def __init__(
        self,
        lists: FilePath | None = None,
        *,
        output: FilePath | None = None,
        source_output: FilePath | None = None,
        rejected: FilePath | None = None,
        **options: Unpack[InputOptions],
    ) -> None:
        """Checks the options, as `Inputs` does.

        Parameters
        ----------
        lists
            The name of the shard's main file.
        output
            The file to write for it.
        source_output
            For a filter on plain text, the file to write the kept sources to.
        rejected
            For a filter, the file to write the other rows to.
        **options
        """
        super().__init__(lists, **options)
        vars(self).update(output=output, source_output=source_output, rejected=rejected)


def files_of(shard: Shard) -> dict[str, list[Path]]:
    files = {}
    for role in ROLES:
        names = getattr(shard, role)
        names = [names] if is_path(names) else names or ()
        if not isinstance(names, Sequence) or not all(map(is_path, names)):
            raise InputError("a shard takes the names of files, and not their content")
        files[role] = [Path(name).absolute() for name in names]
    return files


def _located(shard: Shard, options: Mapping[str, Any]) -> Shard:
    if not isinstance(shard, Shard):
        raise InputError(f"expected a Shard, not {type(shard).__name__}")
    changes = only(Options, options) | only(Languages, options) | only(LanguageColumns, options)
    changes |= only(VerdictColumn, options) | shard._options()
    changes |= {role: Path(path).absolute() for role in OUTPUTS if (path := getattr(shard, role))}
    for role, paths in files_of(shard).items():
        for path in paths:
            with read_faults(path):
                path.stat()
            if not path.is_file():
                raise InputError("a shard is read again and again, so it must be a file", str(path))
        changes |= {role: paths[0] if is_path(getattr(shard, role)) else paths} if paths else {}
    return shard._with(**changes)


def located(shards: Iterable[Shard], options: Mapping[str, object]) -> list[Shard]:
    """Gives the shards with the options, and with whole paths, since workers run in other folders.

    A missing file fails at once.
    """
    if isinstance(shards, Shard) or is_path(shards):
        raise InputError(f"expected a list of Shards, not {type(shards).__name__}")
    found = [_located(shard, options) for shard in shards]
    if not found:
        raise InputError("there are no shards")
    if any(text_settings(it._options()) != text_settings(found[0]._options()) for it in found):
        raise OptionError("the shards must all have the same text options")
    return found


def outputs_of(shards: Sequence[Shard]) -> list[list[Path]]:
    """Gives each shard's files to write, with its `output` first."""
    inputs = {os.path.realpath(path) for it in shards for path in chain(*files_of(it).values())}
    outputs, taken = list[list[Path]](), set[str]()
    for shard in shards:
        if shard.output is None:
            raise OptionError("each shard needs an output")
        outputs.append([Path(path) for role in OUTPUTS if (path := getattr(shard, role))])
        for path in outputs[-1]:
            real = os.path.realpath(path)
            if real in inputs:
                raise OptionError(f"{path} is both an input and an output; give another name")
            if real in taken:
                raise OptionError(f"two shards would both write {path}")
            taken.add(real)
    return outputs

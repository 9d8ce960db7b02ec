"""The files beside the lists: the source, translations, other engines, labels and word features."""

import os
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, Literal, TypeAlias, cast

from wce import _core
from wce.errors import InputError
from wce.io.engines import EngineFile, segments_of
from wce.io.files import content_name, is_path, names_a_file
from wce.io.formats.document import Document, Segment
from wce.io.inputs import Inputs
from wce.io.lines import Block, Lines, LineSource, Others, count_mismatch
from wce.io.pairing import check_partners

# How the lines of the translations are written. The tokenizer has seen `clean` ones before.
Written: TypeAlias = Literal["text", "json", "clean"]


def engines_in(others: Others | None) -> list[LineSource]:
    if isinstance(others, Mapping):
        return list(others.values())
    return [others] if is_path(others) else list(cast(Sequence[LineSource], others or ()))


def system_names(own: object, others: Others) -> list[str]:
    """Names each engine. A file's name loses its folder and ending, if it stays distinct."""
    given = [str(name) for name in others] if isinstance(others, Mapping) else []
    unnamed = [own] if given else [own, *engines_in(others)]
    for spell in (lambda it: content_name(it).stem, lambda it: Path(it).name, os.fspath):
        names = [spell(it) if is_path(it) else f"engine {k}" for k, it in enumerate(unnamed, 1)]
        if len({*names, *given}) == len(names + given):
            break
    return names + given


def refuse_file_in_two_roles(inputs: Inputs) -> None:
    """A file that is compared with itself would pass every check."""
    own = inputs.lists if inputs.translations is None else inputs.translations
    named = [("the source", inputs.source), ("a translation", own)]
    named += [("another engine's", it) for it in engines_in(inputs.others)]
    files: list[Any] = [(role, path) for role, path in named if names_a_file(path)]
    for (role, path), (other_role, other) in combinations(files, 2):
        if role != other_role and os.path.samefile(path, other):
            raise InputError(f"it is given both as {role} and as {other_role}", str(other))


class Sides:
    """Takes from each file the lines that go with the next chunk of lists."""

    def __init__(self, inputs: Inputs, labels: list[Lines], rejects: bool = False) -> None:
        """If the job `rejects` bad rows, the source's and translations' lines keep their bytes."""
        refuse_file_in_two_roles(inputs)
        named = {"translations": inputs.translations, "source": inputs.source}
        self.files = [
            Lines(lines, role, is_raw=rejects, is_plain=inputs.list_size is not None)
            for role, lines in named.items()
            if lines is not None
        ]
        columns = () if inputs.word_features is None else inputs.word_features
        columns = [columns] if is_path(columns) else columns
        self.files += [Lines(it, f"word_features {k}") for k, it in enumerate(columns, 1)]
        self.files += labels
        self.engines = dict[str, Lines]()
        self._is_first_chunk = True

    def add_engines(self, inputs: Inputs, names: list[str], document: Document | None) -> None:
        """One that has more than plain lines joins a document at once."""
        for name, given in zip(names, engines_in(inputs.others), strict=True):
            role = f"others {len(self.engines) + 1}"
            lines = EngineFile(given, role, inputs) if is_path(given) else Lines(given, role)
            if document and isinstance(lines, EngineFile) and not lines.is_plain:
                lines.join(document, name)
            else:
                self.files.append(lines)
                self.engines[name] = lines

    def refuse_ambiguous_lines(self, document: Document) -> None:
        if self.plain() and document.has_ambiguous_lines():
            raise InputError(
                f"its lines may be one for each entry of {document.name}, or one for each "
                "translation there, since that has both plural forms and untranslated entries; "
                "give a catalog in place of plain lines",
                self.plain()[0].name,
            )

    def by_line(self) -> list[Lines]:
        return [it for it in self.files if not (isinstance(it, EngineFile) and it.goes_by_id)]

    def partner_files(self) -> dict[str, str]:
        """The file of each partner of the translations, by the name that the core's watch has."""
        roles = {"source": "source", "references 1": "reference"}
        found = {roles[it.role]: it.name for it in self.files if it.role in roles}
        return found | {f"engine {name}": lines.name for name, lines in self.engines.items()}

    def plain(self) -> list[Lines]:
        """The files that have nothing but lines."""
        return [it for it in self.files if not isinstance(it, EngineFile) or it.is_plain]

    def add_matched(
        self, blocks: dict[str, Block], chunk: _core.Chunk, own_file: str, is_table: bool
    ) -> None:
        """Adds the other files' texts for a chunk to the `blocks` of the plain ones, by role."""
        matched = [it for it in self.files if isinstance(it, EngineFile) and not it.is_plain]
        has_two_sources = is_table and "source" in blocks
        if not (matched or has_two_sources):
            return
        own = segments_of(chunk)
        if "source" in blocks:
            source = next(it for it in self.files if it.role == "source")
            first_line = source.taken - len(blocks["source"]) + 1
            for line, (segment, text) in enumerate(
                zip(own, blocks["source"], strict=False), first_line
            ):
                if isinstance(text, bytes):
                    text = text.decode(errors="replace").rstrip("\r\n")
                if has_two_sources:
                    check_partners(segment, Segment(0, line, text, None), own_file, source.name)
                segment.source = text
        for engine in matched:
            if self._is_first_chunk:
                engine.match_by_id(own)
            found = engine.partners(own, own_file)
            blocks[engine.role] = [
                _core.EngineText(it.target or "", it.native_target) for it in found
            ]
            if any(it.source for it in found) and not any(it.source for it in own):
                blocks["source"] = [it.source or "" for it in found]
        self._is_first_chunk = False

    def check_ended(self, count: int, own_file: str, hint: str = "") -> None:
        """Refuses a file that does not end with the `count` sentences."""
        for side in self.files:
            if isinstance(side, EngineFile):
                side.check_none_left(own_file)
            if side.total() != count:
                raise count_mismatch(side, count, own_file, hint)

    def for_core(
        self, blocks: Mapping[str, Block], written: Written, system: str, judges_all: bool
    ) -> _core.SideLines:
        """Hands over the blocks of one chunk. `system` names the engine that wrote the lists."""

        def numbered(kind: str) -> list[Block]:
            return [blocks[it.role] for it in self.files if it.role.startswith(kind)]

        return _core.SideLines(
            source=blocks.get("source"),
            translations=blocks.get("translations"),
            written=written,
            references=numbered("references"),
            tags=blocks.get("tags"),
            word_features=numbered("word_features"),
            others=numbered("others"),
            systems=[system, *self.engines],
            all=judges_all,
        )

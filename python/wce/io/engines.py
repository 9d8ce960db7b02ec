"""Other engines' translations, from a file in any format, matched with the input's segments."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from wce import _core
from wce.errors import InputError, naming, warn
from wce.io.chunks import ReaderWarnings, file_chunks
from wce.io.files import JSON_ENDINGS, FilePath, content_suffix, name_of, names_a_file
from wce.io.formats import open_document
from wce.io.formats.document import Document, Output, Segment
from wce.io.inputs import Inputs
from wce.io.lines import Block, Lines
from wce.io.pairing import RequestOrder, check_partners


def segments_of(chunk: _core.Chunk) -> list[Segment]:
    """A chunk's sentences, before any other file has joined them."""
    return [Segment(id, line, source, text) for id, line, source, text, _ in chunk.heads()]


class EngineFile(Lines):
    """One engine's file. Of a file of lists, it gives what would be judged: the best of each."""

    def __init__(self, path: FilePath, role: str, inputs: Inputs) -> None:
        self.document = open_document(
            path,
            inputs._with(
                with_columns=None,
                source_language_column=None,
                target_language_column=None,
                verdict_column=None,
            ),
        )
        self._unread = iter(self.document.segments) if self.document else self._listed(path)
        # Those whose texts have been read, and that wait for their partners.
        self._waiting = deque[Segment]()
        self._last_taken = list[Segment]()
        self._requests = set[int | str]()
        self._by_id: dict[int | str, Segment] | None = None
        super().__init__(self._texts(), role)
        self.name, self.is_file = name_of(path), names_a_file(path)
        self._order = RequestOrder(self.name)

    def _listed(self, path: FilePath) -> Iterator[Segment]:
        settings = _core.Settings(or_plain=content_suffix(path) not in JSON_ENDINGS)
        warnings = ReaderWarnings(self.name)
        with naming({None: self.name}):
            for chunk in filter(None, file_chunks(path, settings)):
                for id, line, source, text, is_request in chunk.heads():
                    if is_request:
                        self._requests.add(id)
                    yield Segment(id, line, source, text)
                warnings.add(chunk.warnings())
        warnings.warn()

    def _texts(self) -> Iterator[str]:
        for segment in self._unread:
            self._waiting.append(segment)
            yield segment.target or ""

    @cached_property
    def _first(self) -> Segment | None:
        first = next(self._unread, None)
        self._unread = chain([first] if first else [], self._unread)
        return first

    @property
    def has_ids(self) -> bool:
        if self.document:
            return self.document.has_ids
        return self._first is not None and isinstance(self._first.id, str)

    @property
    def is_plain(self) -> bool:
        """Whether it has nothing but texts, so that only their lines say where they belong."""
        return not (self.document or self.has_ids or (self._first and self._first.source))

    def take_block(self, count: int) -> Block:
        texts = super().take_block(count)
        self._last_taken = [self._waiting.popleft() for _ in texts]
        return texts

    def match_by_id(self, own: Sequence[Segment]) -> None:
        """Decides, from the input's first segments, if ids are what the two files go by."""
        if self.has_ids and any(isinstance(it.id, str) for it in own):
            segments = list(self._unread)
            by_id = {it.id: it for it in Document(self.name, segments).segments}
            if any(it.id in by_id for it in own):
                self._by_id, segments = by_id, []
            elif self._requests:
                warn(f"{self.name}: none of its ids is the input's, so it is paired by line")
            self._unread = iter(segments)

    @property
    def goes_by_id(self) -> bool:
        return self._by_id is not None

    def partners(self, own: Sequence[Segment], own_file: str) -> list[Segment]:
        """Its segment for each of the input's next ones. By line, there may be too few."""
        if self._by_id is None:
            self.take(len(own))
            found = self._last_taken
            self._order.add((str(it.id), it.line) for it in found if it.id in self._requests)
        else:
            for segment in own:
                if segment.id not in self._by_id and segment.target is not None:
                    raise InputError(f"it lacks unit {segment.id}, which {own_file} has", self.name)
            found = [self._by_id.pop(it.id, it) for it in own]
            self.taken += len(own)
        for ours, theirs in zip(own, found, strict=False):
            check_partners(ours, theirs, own_file, self.name)
        return found

    def check_none_left(self, own_file: str) -> None:
        for extra in (self._by_id or {}).values():
            if extra.target is not None:
                cause = f"it has unit {extra.id}, which {own_file} lacks"
                raise InputError(cause, self.name, extra.line)

    def join(self, document: Document, system: str) -> None:
        """Adds its translations to a whole document's segments."""
        own = document.segments
        if document.has_ids:
            self.match_by_id(own)
        if not self.goes_by_id:
            segments = list(self._unread)
            self._unread = iter(segments)
            # It may leave out what has not been translated.
            own = own if len(segments) == len(own) else document.translated()
            if len(segments) != len(own):
                counts = f"{len(segments)} segments, but {document.name} has {len(own)}"
                raise InputError(f"it has {counts}, and there are no ids to match", self.name)
        for ours, theirs in zip(own, self.partners(own, document.name), strict=True):
            ours.source = ours.source or theirs.source
            ours.others += [Output(system, theirs.target or "", theirs.native_target)]
            ours.others += [it for it in theirs.others if it not in ours.others]
        self.check_none_left(document.name)

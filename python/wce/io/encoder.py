"""Gives a batch's texts their vectors, from a multilingual encoder."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from wce import _core
from wce.base import progress
from wce.base.arrays import Singles
from wce.base.extras import require
from wce.base.parallel import stop_if_abandoned, thread_count
from wce.errors import OptionError
from wce.io import hub
from wce.io.settings import Owner

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The commit on the hub whose weights the built-in model was fitted with.
DEFAULT_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
# Attention costs the square of this, and longer windows did no better.
MOST_WINDOW = 256
PIECES_AT_ONCE = 2048
_TEXTS_AT_ONCE = 2048


class Part(NamedTuple):
    """One window on a text. Its `ids` have the encoder's marks at both ends."""

    text: int
    ids: list[int]
    # The rows of the output that are kept, and the piece of the text that the first is for.
    kept: slice
    first: int


def parts_of(text: int, ids: Sequence[int], marks: Sequence[int], window: int) -> Iterator[Part]:
    """Windows overlap, and a piece takes its vector from one where it has context on both sides."""
    count = len(ids) - sum(marks)
    before, after = marks.index(0), marks[::-1].index(0)
    room, done = window - before - after, 0
    while done < count:
        start = max(0, min(done - room // 8, count - room))
        end = min(count, start + room)
        last = end if end == count else end - room // 8
        own = [*ids[:before], *ids[before + start : before + end], *ids[before + count :]]
        yield Part(text, own, slice(before + done - start, before + last - start), done)
        done = last


class Encoder:
    """Threads may share one. It remembers the latest texts, up to `most_bytes` of vectors."""

    most_bytes = 1 << 28

    def __init__(self, name: str, revision: str | None, layer: int | None) -> None:
        self._tokenizer, model = hub.load(name, revision, layer)
        self._torch = torch = require("torch", "meaning")
        import hashlib

        weights = hashlib.sha256()
        for key, values in model.named_parameters():
            # A pooler is unused, and is random where the files lack one.
            if "pooler" not in key:
                weights.update(
                    values.detach().flatten()[:: values.numel() // 256 + 1].numpy().tobytes()
                )
        layer = model.config.num_hidden_layers
        self.record = {"name": name, "layer": layer, "weights": weights.hexdigest()[:16]}
        # A folder has none.
        self.record["revision"] = revision or getattr(model.config, "_commit_hash", None)
        positions = getattr(model.config, "max_position_embeddings", MOST_WINDOW + 2) - 2
        self._window = min(MOST_WINDOW, self._tokenizer.model_max_length, positions)
        self._model = model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        self._known, self._bytes = OrderedDict[str, _core.Encoded](), 0
        self._lock = threading.Lock()

    def attach(self, batch: _core.Batch, threads: int, whole_lists: bool = False) -> _core.Batch:
        texts = batch.texts_to_encode(whole_lists)
        with self._lock:
            self._learn([it for it in texts if it not in self._known], threads)
            batch.set_vectors([(it, self._known[it]) for it in texts])
            for text in texts:
                self._known.move_to_end(text)
            while self._bytes > self.most_bytes:
                self._bytes -= self._known.popitem(last=False)[1].bytes
        return batch

    def _learn(self, texts: list[str], threads: int) -> None:
        texts, usual_threads = sorted(texts, key=len), self._torch.get_num_threads()
        self._torch.set_num_threads(threads)
        try:
            with progress.track("Encoding", len(texts)) as report:
                for start in range(0, len(texts), _TEXTS_AT_ONCE):
                    some = texts[start : start + _TEXTS_AT_ONCE]
                    for done, (text, pieces, values) in enumerate(self.vectors(some), start + 1):
                        self._known[text] = _core.Encoded(text, pieces, values)
                        self._bytes += self._known[text].bytes
                        report(done)
        finally:
            self._torch.set_num_threads(usual_threads)

    def vectors(self, texts: list[str]) -> Iterator[tuple[str, list[list[int]], Singles]]:
        """Each text with its pieces' places and their vectors, as soon as it is done."""
        split = self._tokenizer(
            texts, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
        )
        places, parts = [], list[Part]()
        for at, marks in enumerate(split["special_tokens_mask"]):
            spans = zip(split["offset_mapping"][at], marks, strict=True)
            places.append([list(span) for span, is_mark in spans if not is_mark])
            if places[at]:
                parts += parts_of(at, split["input_ids"][at], marks, self._window)
            else:
                yield texts[at], [], np.empty((0, self._model.config.hidden_size), np.float32)
        parts.sort(key=lambda it: len(it.ids))
        found = dict[int, dict[int, Singles]]()
        while parts:
            count = max(1, PIECES_AT_ONCE // len(parts[-1].ids))
            parts, some = parts[:-count], parts[-count:]
            for part, rows in zip(some, self._run([it.ids for it in some]), strict=True):
                own = found.setdefault(part.text, {})
                own[part.first] = rows[part.kept]
                if sum(map(len, own.values())) == len(places[part.text]):
                    values = np.concatenate([own.pop(first) for first in sorted(own)])
                    yield texts[part.text], places[part.text], values

    def _run(self, rows: list[list[int]]) -> Any:
        stop_if_abandoned()
        lengths = np.array(list(map(len, rows)))
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self._tokenizer.pad_token_id or 0)
        ids[mask] = np.concatenate(rows)
        given = [self._torch.from_numpy(it).long().to(self._model.device) for it in (ids, mask)]
        with self._torch.inference_mode():
            found = self._model(input_ids=given[0], attention_mask=given[1])
        return found.last_hidden_state.cpu().numpy()


@lru_cache(2)
def _opened(name: str, revision: str | None, layer: int | None) -> Encoder:
    return Encoder(name, revision, layer)


def _revision(name: str, recorded: Mapping[str, Any]) -> str | None:
    """The one that a model recorded, so that new weights on the hub do not lock it out."""
    own = recorded.get("revision") if recorded.get("name") == name else None
    return own or (DEFAULT_REVISION if name == DEFAULT else None)


def wants_meaning(options: Mapping[str, Any]) -> bool:
    return bool(options.get("meaning") or options.get("encoder"))


def open_encoder(options: Mapping[str, Any], owner: Owner | None = None) -> Encoder | None:
    """The one that the options ask for. A model or reranker takes only its own, or a copy of it."""
    name = options.get("encoder")
    if not isinstance(name, str | os.PathLike | None):
        raise OptionError(f"--encoder is {name!r}; give a model's name or a folder")
    name = name and (os.path.abspath(name) if os.path.isdir(name) else os.fspath(name))
    if owner is None or not hasattr(owner, "_encoder"):
        name = name or DEFAULT
        return _opened(name, _revision(name, {}), None) if wants_meaning(options) else None
    kind, own = owner.KIND.split()[-1], owner._encoder
    if own is None:
        if wants_meaning(options):
            raise OptionError(f"the {kind} was trained without --meaning; train it again with it")
        return None
    name = name or own["name"]
    encoder = _opened(name, _revision(name, own), None)
    if encoder.record["layer"] != own["layer"]:
        encoder = _opened(name, _revision(name, own), own["layer"])
    if encoder.record["weights"] != own["weights"]:
        raise OptionError(
            f"the {kind} was trained with layer {own['layer']} of the encoder {own['name']}, and "
            f"{encoder.record['name']} has other weights; train one with this --encoder"
        )
    return encoder


def attach_vectors(
    batch: _core.Batch, options: Mapping[str, Any], owner: Owner | None, whole_lists: bool = False
) -> None:
    """Gives one sentence's batch its vectors, if it needs them."""
    if encoder := open_encoder(options, owner):
        encoder.attach(batch, thread_count(options.get("threads")), whole_lists)

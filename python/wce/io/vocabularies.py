"""A vocabulary as a caller gives it: a tokenizer, which spells ids by its own rules, or pieces."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.errors import InputError

_Rows: TypeAlias = list[list[int]]


@dataclass(frozen=True)
class Speller:
    """The few things that are asked of a tokenizer, whichever library it is from.

    Only the ids that are in use are looked up, so tokens that were added since the last call count.
    """

    size: float
    pieces: Callable[[list[int]], Sequence[str | None]]
    # Its second argument says whether to skip special tokens.
    decode: Callable[[_Rows, bool], list[str]]
    unknown: int | None = None
    end: int | None = None
    padding: int | None = None

    def pads(self) -> set[int]:
        """Some models pad with the unknown token, which must not cut a text short."""
        return set() if self.padding is None or self.padding == self.unknown else {self.padding}

    def pieces_in(self, ids: NDArray[Any]) -> dict[int, str]:
        """A model has more outputs than its tokenizer has pieces, and those are passed over."""
        used = np.unique(ids)
        known: list[int] = used[(used >= 0) & (used < self.size)].tolist()
        pieces = zip(known, self.pieces(known), strict=True)
        return {id: str(piece) for id, piece in pieces if piece is not None}

    def ends_among(self, pieces: Mapping[int, str], given: Collection[int] | None) -> set[int]:
        """The tokens that end a text: those `given` or else the tokenizer's, and well-known ones.

        Padding is not among them. In some vocabularies `</s>` is no more than an HTML tag.
        """
        ends = {self.end} if given is None else set(given)
        named = [id for id, piece in pieces.items() if _core.is_end(piece) and id != self.padding]
        tags = [id for id in named if pieces[id] == "</s>" and id not in ends]
        ends |= (set(named) - set(tags)) | self._special_among(tags)
        return {id for id in ends if id is not None}

    def _special_among(self, ids: list[int]) -> set[int]:
        rows = [[id] for id in ids]
        spelt = zip(ids, self.decode(rows, True), strict=True) if ids else ()
        return {id for id, text in spelt if not text and self.decode([[id]], False)[0].strip()}

    def texts(self, rows: _Rows) -> list[str]:
        """Skips special tokens, but for the unknown one: a word that is lost must show."""
        texts = list(self.decode(rows, True)) if rows else []
        if lost := [at for at, row in enumerate(rows) if self.unknown in row]:
            special = self._special_among(list({id for at in lost for id in rows[at]}))
            special.discard(self.unknown)
            kept = [[id for id in rows[at] if id not in special] for at in lost]
            for at, text in zip(lost, self.decode(kept, False), strict=True):
                texts[at] = text
        return texts

    def vocabulary(self, ids: NDArray[Any], ends: Collection[int] | None) -> _core.Vocabulary:
        pieces = self.pieces_in(ids)
        stops = [*self.ends_among(pieces, ends), *self.pads()]
        return _core.Vocabulary.of_tokenizer(list(pieces.items()), stops, self.texts)


def speller_of(given: Any) -> Speller | None:
    """Takes a tokenizer of Transformers, of Tokenizers or of SentencePiece."""
    if hasattr(given, "batch_decode"):
        return Speller(
            len(given) if hasattr(given, "__len__") else np.inf,
            getattr(given, "convert_ids_to_tokens", lambda ids: [""] * len(ids)),
            lambda rows, skips: given.batch_decode(rows, skip_special_tokens=skips),
            *(getattr(given, f"{name}_token_id", None) for name in ("unk", "eos", "pad")),
        )
    if hasattr(given, "decode_batch") and hasattr(given, "id_to_token"):
        # A unigram model does not tell its unknown token.
        unknown = given.token_to_id(getattr(given.model, "unk_token", None) or "<unk>")
        return Speller(
            np.inf, lambda ids: list(map(given.id_to_token, ids)), given.decode_batch, unknown
        )
    if hasattr(given, "id_to_piece"):
        # It shows an unknown token by itself, and has -1 for a token that it lacks.
        end, padding = (None if id < 0 else id for id in (given.eos_id(), given.pad_id()))
        return Speller(
            len(given), given.id_to_piece, lambda rows, _: given.decode(rows), None, end, padding
        )
    return None


def _spelling(piece: object) -> str:
    """Bytes that are only part of a character are written as SentencePiece writes them."""
    if not isinstance(piece, bytes):
        return str(piece or "")
    return piece.decode() if piece.isascii() else "".join(f"<0x{byte:02X}>" for byte in piece)


@lru_cache(maxsize=2)
def _vocabulary_of(items: tuple[Any, ...], values: tuple[Any, ...] | None) -> _core.Vocabulary:
    """Makes the vocabulary of some pieces, or of a mapping's keys if it gets their `values`.

    A decoder gives the same one with each batch, and making it can take fifty times as long as the
    batch does. It is known again by its contents, since the same list may have changed.
    """
    if values is not None:
        pairs = zip(items, values, strict=True)
        by_id = dict(it[::-1] if isinstance(it[0], str | bytes) else it for it in pairs)
        items = tuple(by_id.get(id) for id in range(max(by_id, default=-1) + 1))
    are_bytes = any(isinstance(piece, bytes) for piece in items)
    return _core.Vocabulary.of_pieces(list(map(_spelling, items)), are_bytes)


def vocabulary_of_pieces(given: Any) -> _core.Vocabulary:
    """Takes the pieces by id, as a sequence or a mapping either way."""
    if hasattr(given, "convert_ids_to_tokens"):
        given = given.convert_ids_to_tokens(list(range(len(given))))
    elif hasattr(given, "get_vocab"):
        given = given.get_vocab()
    elif isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, Sequence | Mapping) and not isinstance(given, str | bytes):
        values = tuple(given.values()) if isinstance(given, Mapping) else None
        # Pieces that are lists cannot be hashed, and ids that are not whole numbers have no range.
        with suppress(TypeError):
            return _vocabulary_of(tuple(given), values)
    raise InputError("the vocabulary must be the piece of each id, or a tokenizer")

"""What models and lexicons have in common: they are saved, loaded, pickled and described."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Self, TypeVar

from wce import _core
from wce.errors import ModelError
from wce.io.files import FilePath, name_of
from wce.io.settings import PLAIN_TEXT, Text, tokenizer_of
from wce.storage import archive


class Stored(ABC):
    KIND: ClassVar[str]
    _text: Text | None
    _defaults: Text = PLAIN_TEXT

    @abstractmethod
    def _content(self) -> dict[str, Any]:
        """Gives all that is stored, as JSON's types and arrays."""

    @classmethod
    @abstractmethod
    def _from_content(cls, content: dict[str, Any]) -> Self: ...

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """Says what it holds, how it was trained, and which inputs it needs.

        Returns
        -------
        dict
            The facts that `wce inspect` shows, as values that JSON can hold.

        Examples
        --------
        >>> wce.builtin_model().describe()["judges_gaps"]
        True
        """

    def save(self, path: FilePath) -> None:
        """Writes it to one file, which `wce.load` opens. If writing fails, an earlier file stays.

        Parameters
        ----------
        path
            The name of the file.

        Examples
        --------
        >>> wce.builtin_model().save("copy.wce")
        """
        archive.write(path, self.KIND, self._content())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens a file that `save` wrote. No code in the file is ever run.

        Parameters
        ----------
        path
            The name of the file.

        Returns
        -------
        Self
            What the file holds. A file of another kind is refused.

        Examples
        --------
        >>> wce.builtin_model().save("copy.wce")
        >>> round(wce.Model.load("copy.wce").threshold, 2)
        0.7
        """
        return load_one_of([cls], path)

    def _digest(self) -> str:
        return archive.digest(self.KIND, self._content())

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        # As bytes, since Dask sends bare arrays at any alignment, which the core cannot read.
        return self._from_pickle, (pickle.dumps(self._content()),)

    @classmethod
    def _from_pickle(cls, content: bytes) -> Self:
        return cls._from_content(pickle.loads(content))


Kind = TypeVar("Kind", bound=Stored)


def load_one_of(kinds: Iterable[type[Kind]], path: FilePath) -> Kind:
    classes = {kind.KIND: kind for kind in kinds}
    # A model reads the environment as it is built, and must not get the blame for that.
    _core.check_environment()
    found, content = archive.read(path)
    if found not in classes:
        raise ModelError(f"it holds a {found}, not a {' or '.join(classes)}", name_of(path))
    try:
        stored = classes[found]._from_content(content)
        # What is wrong with it shows now, and not at its first use.
        tokenizer_of(stored.describe()["text"] or {})
        return stored
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ModelError(f"the {found} in it is not valid ({error})", name_of(path)) from None

"""Counts the rows that a job could not read, and has rejected."""

from collections import Counter

from wce.errors import InputError, warn_of_lines

# This many rows show whether a file is of the kind that it was taken for.
_ENOUGH_ROWS = 100
# Each cause gets a warning, up to this many.
_MOST_CAUSES = 5


class Faults:
    """`files` has the name of the file for each role that an error may name."""

    def __init__(self, files: dict[str | None, str]) -> None:
        self._files, self._rows, self._is_settled = files, 0, False
        self._first_lines, self._counts = dict[tuple[str, str], int](), Counter[tuple[str, str]]()
        self._malformed = 0

    def add(self, errors: list[tuple[InputError, bool]], rows: int) -> None:
        """Takes a batch's number of `rows`. Each error says whether it is only for a limit."""
        for error, is_limit in errors:
            key = self._files.get(error.file, error.file or ""), error.cause
            if key not in self._counts and len(self._counts) >= _MOST_CAUSES:
                key = key[0], "it cannot be read for other causes"
            self._first_lines.setdefault(key, error.line or 0)
            self._counts[key] += 1
            self._malformed += not is_limit
        self._rows += rows
        if self._rows >= _ENOUGH_ROWS:
            self.settle()

    def settle(self) -> None:
        """Refuses a file in which most of the first rows cannot be read, as the wrong kind."""
        if not self._is_settled and 2 * self._malformed > self._rows:
            (file, cause), line = next(iter(self._first_lines.items()))
            raise InputError(cause, file, line)
        self._is_settled = True

    def warn(self) -> None:
        for (file, cause), line in self._first_lines.items():
            warn_of_lines(file, line, self._counts[file, cause], f"the row is rejected: {cause}")

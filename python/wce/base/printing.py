"""Makes users' text safe to show on a terminal."""

import re

# Control characters move the cursor or start escapes, and the rest reorder the line.
_UNSAFE = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text, with whatever a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)

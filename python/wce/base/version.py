"""The release's number."""

from wce._core import VERSION

__version__ = VERSION

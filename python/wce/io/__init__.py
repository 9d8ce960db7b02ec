"""Reading lists and the files beside them, and writing output."""

from wce.io.nbest import NBestList

__all__ = ["NBestList"]

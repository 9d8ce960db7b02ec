"""Reading lists and the files beside them, and writing output."""

from wce.io.decoders import from_ctranslate2, from_openai, from_transformers, from_vllm
from wce.io.nbest import NBestList

__all__ = ["NBestList", "from_ctranslate2", "from_openai", "from_transformers", "from_vllm"]

"""Reading lists and the files beside them, and writing output."""

from wce.io.decoders.ctranslate2 import from_ctranslate2
from wce.io.decoders.openai import from_openai
from wce.io.decoders.transformers import from_transformers
from wce.io.decoders.vllm import from_vllm
from wce.io.inputs import Inputs
from wce.io.nbest import NBestList

__all__ = [
    "Inputs",
    "NBestList",
    "from_ctranslate2",
    "from_openai",
    "from_transformers",
    "from_vllm",
]

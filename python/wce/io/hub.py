"""Finds an encoder's files, and loads them. No code that comes with them is ever run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wce.base.extras import require
from wce.errors import InputError

_SECONDS_TO_ANSWER = 10
_ADVICE = "give --encoder with a folder that holds a copy"


def _is_stored(name: str, revision: str | None) -> bool:
    hub = require("huggingface_hub", "meaning")
    files = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
    copies = (hub.try_to_load_from_cache(name, it, revision=revision) for it in files)
    return any(isinstance(it, str) for it in copies)


def _check_reachable(name: str, revision: str | None) -> None:
    """The hub's own download would try again and again for minutes."""
    hub = require("huggingface_hub", "meaning")
    try:
        url = hub.hf_hub_url(name, "config.json", revision=revision)
        hub.get_hf_file_metadata(url, timeout=_SECONDS_TO_ANSWER)
    except Exception as error:
        cause = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        message = f"it is no folder, no copy is stored, and the model hub did not give it ({cause})"
        raise InputError(f"{message}; {_ADVICE}", name) from None


@contextmanager
def _hushed(logging: Any) -> Iterator[None]:
    """It would list each weight of the layers that are left out on purpose."""
    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()


def load(name: str, revision: str | None, layer: int | None) -> tuple[Any, Any]:
    """The tokenizer, and the model up to `layer`, or else two thirds of the way up."""
    try:
        is_here = os.path.isdir(name) or _is_stored(name, revision)
    except ValueError:
        raise InputError(f"it is no folder and no model's name; {_ADVICE}", name) from None
    if not is_here:
        _check_reachable(name, revision)
    require("torch", "meaning")
    library = require("transformers", "meaning")
    located = {"local_files_only": is_here, "revision": revision}
    safely = located | {"trust_remote_code": False}
    try:
        with _hushed(library.logging):
            stored, _ = library.PretrainedConfig.get_config_dict(name, **located)
            if "auto_map" in stored and stored.get("model_type") not in library.CONFIG_MAPPING:
                raise ValueError("it needs code of its own, which wce never runs")
            config = library.AutoConfig.from_pretrained(name, **safely)
            if config.is_encoder_decoder:
                raise ValueError("it has a decoder too")
            depth = config.num_hidden_layers
            config.num_hidden_layers = min(layer or max(1, round(2 * depth / 3)), depth)
            if hasattr(config, "layer_types"):
                config.layer_types = config.layer_types[: config.num_hidden_layers]
            tokenizer = library.AutoTokenizer.from_pretrained(name, **safely)
            if not tokenizer.is_fast:
                raise ValueError("its tokenizer does not say where its pieces lie")
            # Without its files, the library makes one that knows only its special tokens.
            if 2 * len(tokenizer) < getattr(config, "vocab_size", 0):
                raise ValueError("its tokenizer's files are missing, or are another model's")
            model = library.AutoModel.from_pretrained(
                name, config=config, dtype="float32", **safely
            )
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"it cannot serve as --encoder: {cause}", name) from None
    return tokenizer, model.eval()

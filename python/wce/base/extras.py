"""Libraries that only some features need."""

from importlib import import_module
from types import ModuleType

from wce.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise missing(extra, f"this needs {module.split('.')[0]} ({error})") from None


def missing(extra: str, cause: str) -> MissingExtraError:
    return MissingExtraError(f'{cause}; in a clone of wce, run: pip install ".[{extra}]"')

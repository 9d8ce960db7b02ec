"""Public names whose modules are imported at first use, to keep `import wce` light."""

from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def lazy_names(
    package: str, homes: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. `homes` has the names in each of its modules."""
    known = vars(import_module(package))
    home_of = {name: home for home, names in homes.items() for name in names.split()}

    def get(name: str) -> Any:
        if name in home_of:
            known[name] = getattr(import_module(f"{package}.{home_of[name]}"), name)
        elif name.isidentifier() and find_spec(f"{package}.{name}"):
            known[name] = import_module(f"{package}.{name}")
        else:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return known[name]

    return get, lambda: sorted({*known, *known["__all__"]})

"""Public names whose modules are imported at first use, to keep `import wce` light."""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def lazy_names(
    package: str, file: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """Gives a package's `__getattr__`, `__dir__` and `__all__`, from the imports of its stub."""
    with open(f"{file}i", encoding="utf-8") as stub:
        imports = re.findall(r"^from (\S+) import (\([^)]*|.*)", stub.read(), re.MULTILINE)
    homes = {name: home for home, names in imports for name in re.findall(r"\w+", names)}
    known = vars(import_module(package))

    def get(name: str) -> Any:
        if homes.get(name, ".") != ".":
            return known.setdefault(name, getattr(import_module(homes[name], package), name))
        if name.isidentifier() and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return get, lambda: sorted({*known, *homes}), sorted(homes)

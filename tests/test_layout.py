"""What import-linter cannot hold: the core's modules, Python's stubs, and the names of classes."""

import ast
import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.support import ROOT

CORE = ROOT / "rust/core/src"


def imports(path):
    """The modules that a file names, as paths from the crate's root. Its tests do not count."""
    code = re.split(r"^#\[(?:cfg\(test\)\]\nmod tests \{|test\])", path.read_text(), flags=re.M)[0]
    folder = path.relative_to(CORE).parts[: -1 - (path.name == "mod.rs")]
    code = re.sub(
        r"(?<=use )super::\{(.*)\}", lambda it: "super::" + it[1].replace(", ", " super::"), code
    )
    code = re.sub(r"^\s*//.*", "", code, flags=re.M)
    for start, rest in re.findall(r"(?<![\w$])(crate|super)::((?:[a-z_0-9]+::)*[a-z_0-9]*)", code):
        yield (*(folder if start == "super" else ()), *filter(None, rest.split("::")))


def test_no_modules_of_the_core_import_each_other():
    graph = {}
    for path in CORE.rglob("*.rs"):
        own = path.relative_to(CORE).with_suffix("").parts
        for other in imports(path) if own[-1] not in ("tests", "lib") else ():
            shared = next(
                (at for at, (a, b) in enumerate(zip(own, other, strict=False)) if a != b), None
            )
            assert shared is not None, f"{path} imports its own parent"
            graph.setdefault(own[: shared + 1], set()).add(other[: shared + 1])
    assert ("columns",) in graph[("confidence",)]
    TopologicalSorter(graph).prepare()


def python_imports(root):
    """Maps each module to those that it or its stub imports, for types and in functions too.

    The compiled core has only a stub, so it is not among the modules.
    """
    files = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in root.rglob("*.py")
    }
    graph = {name: set() for name in files}
    for name, path in files.items():
        package = ".".join(path.parent.relative_to(root).parts)
        code = "\n".join(it.read_text() for it in (path, path.with_suffix(".pyi")) if it.exists())
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                graph[name] |= {it.name for it in node.names}
            elif isinstance(node, ast.ImportFrom):
                home = resolve_name("." * node.level + (node.module or ""), package)
                named = {f"{home}.{it.name}" for it in node.names} - {"wce._core"}
                graph[name] |= {it if it in files else home for it in named}
    return graph


def test_no_python_modules_import_each_other():
    """import-linter reads no stubs, and allows a circle through a package's `__init__`."""
    graph = python_imports(ROOT / "python")
    assert "wce.confidence.model" in graph["wce"]
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    "code",
    [
        "if TYPE_CHECKING:\n    from package.first import A",
        "def late():\n    import package.first",
        "from . import first",
        "from package import A",
    ],
)
def test_a_circle_of_python_modules_is_found(code, tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "__init__.pyi").write_text("from .first import A")
    (package / "first.py").write_text("from package.second import B")
    (package / "second.py").write_text(code)
    with pytest.raises(CycleError):
        TopologicalSorter(python_imports(tmp_path)).prepare()


def test_no_two_classes_share_a_name():
    code = "\n".join(
        path.read_text() for path in (ROOT / "python").rglob("*.py*") if path.suffix != ".pyc"
    )
    names = Counter(re.findall(r"^class (\w+)", code, re.M))
    assert [name for name, count in names.items() if count > 1] == []

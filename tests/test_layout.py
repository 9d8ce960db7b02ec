"""What import-linter cannot hold: the core's modules, and the names of classes."""

import re
from collections import Counter
from graphlib import TopologicalSorter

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


def test_no_two_classes_share_a_name():
    code = "\n".join(
        path.read_text() for path in (ROOT / "python").rglob("*.py*") if path.suffix != ".pyc"
    )
    names = Counter(re.findall(r"^class (\w+)", code, re.M))
    assert [name for name, count in names.items() if count > 1] == []

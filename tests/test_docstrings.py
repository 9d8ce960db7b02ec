"""Public functions and classes document each argument, and have an example that runs."""

import doctest
import inspect
import re
from types import ModuleType

import pytest

import wce
from tests.support import EXAMPLES


def public(module):
    for thing in (getattr(module, name) for name in module.__all__):
        if isinstance(thing, ModuleType):
            yield from public(thing)
        elif callable(thing):
            yield thing


THINGS = list(dict.fromkeys(public(wce)))


@pytest.mark.parametrize("thing", THINGS, ids=lambda it: f"{it.__module__}.{it.__name__}")
def test_the_docstring_is_complete_and_its_examples_run(thing, tmp_path, monkeypatch):
    assert "Examples\n--------\n>>> " in inspect.getdoc(thing)
    if not inspect.isclass(thing) or "\nParameters\n" in inspect.getdoc(thing):
        named = re.findall(r"\w+", " ".join(re.findall(r"^[*\w, ]+$", inspect.getdoc(thing), re.M)))
        assert set(inspect.signature(thing).parameters) <= set(named)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(thing, globs={"wce": wce}):
        runner.run(test)
    assert runner.tries
    assert not runner.failures

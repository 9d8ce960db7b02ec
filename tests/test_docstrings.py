"""Public calls say what they take and return, and have an example that runs."""

import doctest
import inspect
import re
from types import ModuleType

import pytest

import wce
from tests.support import EXAMPLES


def methods(kind):
    """Each comes from the nearest of our own classes that documents it."""
    found = {}
    for base in reversed([it for it in kind.__mro__ if it.__module__.startswith("wce.")]):
        for name in (it for it in vars(base) if it[0] != "_"):
            method = getattr(base, name, None)
            if inspect.isroutine(method) and (method.__doc__ or name not in found):
                found[name] = getattr(method, "__func__", method)
    return [
        it for it in found.values() if inspect.isfunction(it) and it.__module__.startswith("wce.")
    ]


def public(module):
    for thing in (getattr(module, name) for name in module.__all__):
        if isinstance(thing, ModuleType):
            yield from public(thing)
        elif callable(thing):
            yield thing
            yield from methods(thing) if inspect.isclass(thing) else ()


THINGS = list(dict.fromkeys(public(wce)))


@pytest.mark.parametrize("thing", THINGS, ids=lambda it: f"{it.__module__}.{it.__qualname__}")
def test_the_docstring_is_complete_and_its_examples_run(thing, tmp_path, monkeypatch):
    text = inspect.getdoc(thing)
    assert "Examples\n--------\n>>> " in text
    if not inspect.isclass(thing) or "\nParameters\n" in text:
        named = re.findall(r"\w+", " ".join(re.findall(r"^[*\w, ]+$", text, re.M)))
        assert set(inspect.signature(thing).parameters) - {"self", "cls"} <= set(named)
    if not inspect.isclass(thing) and inspect.signature(thing).return_annotation is not None:
        assert "\nReturns\n" in text
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    runner.run(doctest.DocTestParser().get_doctest(text, {"wce": wce}, thing.__name__, None, None))
    assert runner.tries
    assert not runner.failures

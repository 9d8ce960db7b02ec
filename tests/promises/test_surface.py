"""A program that was written against a release keeps working in every later one."""

import re
import subprocess
import sys
from importlib.resources import files
from types import ModuleType

import pytest

import wce
from tests.manual import PAGES
from tests.promises.surface import RECORD, commands, promised, record, surface
from tests.support import ROOT, output_of

RECORDED = RECORD.read_text().splitlines()


def test_nothing_public_has_gone_or_changed():
    assert sorted(set(RECORDED) - set(surface())) == []


def test_all_that_the_manual_shows_is_recorded():
    assert sorted(set(promised()) - set(RECORDED)) == [], "run python -m tests.promises.surface"


def test_the_recorder_refuses_to_drop_a_name(write):
    path = write("surface.txt", "wce.score\nwce.gone\n")
    with pytest.raises(SystemExit, match=r"wce\.gone"):
        record(path)
    assert path.read_text() == "wce.score\nwce.gone\n"


def test_the_manual_explains_every_flag():
    """That is besides the reference for commands, which is made from their help."""
    flags = {it for line in surface() for it in line.split() if it.startswith("--")}
    pages = [it for it in PAGES if it.name not in ("CHANGELOG.md", "architecture.md")]
    shown = set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in pages)))
    assert sorted(flags - shown) == []


def test_a_call_refuses_an_option_that_it_does_not_use():
    with pytest.raises(wce.OptionError, match="no argument 'list_size' here"):
        wce.review("Ja.", list_size=2)
    with pytest.raises(wce.OptionError, match="no argument 'meaning' here"):
        wce.rerank.quality([["a"]], ["a"], meaning=True)


def test_the_reference_has_every_public_module():
    """The site lists each one's functions and classes from its `__all__`."""
    pages = "".join(it.read_text() for it in (ROOT / "docs/reference/api").iterdir())
    inner = [f"wce.{it}" for it in wce.__all__ if isinstance(getattr(wce, it), ModuleType)]
    assert sorted(re.findall(r"<!-- The API of (\S+) goes", pages)) == sorted(["wce", *inner])


@pytest.mark.parametrize(
    ("name", "command"),
    [it for it in commands() if not hasattr(it[1], "commands")],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_each_help_has_an_example_with_real_flags(name, command):
    shown = output_of(*name.split()[1:], "--help")
    example = shown.partition("Example:")[2].partition("\n\n")[0].strip()
    assert shown.index("Example:") < shown.index("Main options:") < shown.index("Other options:")
    assert example.startswith(f"{name} ")
    flags = {flag for it in command.params for flag in it.opts}
    assert {word for word in example.split() if word.startswith("-")} <= flags


def test_version_completion_and_types():
    assert output_of("--version") == f"wce {wce.__version__}\n"
    asking = {"_WCE_COMPLETE": "complete_bash", "COMP_WORDS": "wce score --thr", "COMP_CWORD": "2"}
    assert output_of(env=asking).split() == ["--threshold", "--threads"]
    assert files("wce").joinpath("py.typed").is_file()


@pytest.mark.parametrize("name", ["classifiers", "evaluation", "io", "rerank", "shards"])
def test_each_module_is_there_after_a_bare_import(name):
    subprocess.run([sys.executable, "-c", f"import wce; wce.{name}.__all__"], check=True)


@pytest.mark.parametrize("group", ["wce", "wce rerank"])
def test_a_groups_help_lists_all_its_commands(group):
    shown = output_of(*group.split()[1:], "--help")
    listed = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z].*", shown, re.MULTILINE)
    assert sorted(listed) == sorted(dict(commands())[group].commands)

"""MkDocs hooks that fill in the reference pages, where those have a comment that asks for it."""

import importlib
import os
import re
import subprocess
import sys
from types import ModuleType

# The other classes come from functions, so their constructors are not shown, and may change.
MADE_BY_USERS = {"Inputs", "NBestList", "PLSDA", "Shard", "SmoothedNaiveBayes", "TokenLists"}


def _help_sections(words: list[str]) -> str:
    """A section for this command, and one for each command that its help lists."""
    command = [sys.executable, "-m", "wce", *words, "--help"]
    text = subprocess.check_output(command, encoding="utf-8", env=os.environ | {"COLUMNS": "80"})
    section = f"## {' '.join(['wce', *words])}\n\n```text\n{text}```\n\n"
    is_group = "COMMAND" in text.partition("\n")[0]
    listed = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", text, re.MULTILINE) if is_group else []
    return section + "".join(_help_sections([*words, name]) for name in listed)


def _api_of(name: str) -> str:
    """Asks mkdocstrings for each public name: first the functions, and then the classes."""
    module = importlib.import_module(name)
    names = [it for it in module.__all__ if not isinstance(getattr(module, it), ModuleType)]
    names.sort(key=lambda it: (it.endswith(("Error", "Warning")), it[0].isupper(), it))
    return "".join(
        f"::: {name}.{it}\n    options: {{merge_init_into_class: {it in MADE_BY_USERS}}}\n\n"
        for it in names
    )


def on_page_markdown(markdown: str, **_: object) -> str:
    markdown = re.sub(
        "<!-- Each command's help goes here. -->", lambda _: _help_sections([]), markdown
    )
    return re.sub(r"<!-- The API of (\S+) goes here. -->", lambda it: _api_of(it[1]), markdown)

"""Runs the examples of the manual. As a module, it writes what they print into the pages.

A `sh` or `python` block is run, and a `text` block right after it is its output. A `bash` or `py`
block needs more than a clone, and is not run. A comment such as `<!-- pytest: encoder -->` before
a block gives it that marker, and it then runs by itself.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.support import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
_LINES = r"(?:(?!```).*\n)*"
_BLOCK = re.compile(
    rf"^(?:<!-- pytest: (?P<marker>\w+) -->\n)?```(?P<language>sh|python)\n(?P<code>{_LINES})```\n"
    rf"(?:\n```text\n(?P<output>{_LINES})```$)?",
    re.MULTILINE,
)
_INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


class Example(NamedTuple):
    """Some blocks of one page, which run in order in one folder."""

    page: Path
    marker: str | None
    blocks: list[re.Match]


def examples_of(page):
    blocks = list(_BLOCK.finditer(page.read_text("utf-8")))
    plain = [it for it in blocks if not it["marker"]]
    marked = [Example(page, it["marker"], [it]) for it in blocks if it["marker"]]
    return [Example(page, None, plain), *marked] if plain else marked


def outputs_of(example, folder):
    """Gives what each block prints on standard output and standard error, as a terminal has it."""
    (folder / "examples").symlink_to(EXAMPLES)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = {"PATH": path, "LC_ALL": "C.UTF-8", "PYTHONUNBUFFERED": "1"}
    for block in example.blocks:
        done = subprocess.run(
            [*_INTERPRETERS[block["language"]], block["code"]],
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            # The neural libraries log warnings that depend on their versions and on the network.
            stderr=subprocess.PIPE if example.marker else subprocess.STDOUT,
            encoding="utf-8",
            timeout=200,
        )
        assert done.returncode == 0, block["code"] + done.stdout + (done.stderr or "")
        yield "".join(f"{line.rstrip()}\n" for line in done.stdout.splitlines())


def update(page, marker):
    """Rewrites the outputs of the page's examples that have this `marker`."""
    printed = []
    for example in (it for it in examples_of(page) if it.marker == marker):
        with tempfile.TemporaryDirectory() as folder:
            printed += zip(example.blocks, outputs_of(example, Path(folder)), strict=True)
    text = page.read_text("utf-8")
    for block, output in reversed(printed):
        if block["output"] is not None:
            text = text[: block.start("output")] + output + text[block.end("output") :]
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    import argparse

    parser = argparse.ArgumentParser(description="Rewrites the outputs that the manual shows.")
    parser.add_argument("pages", nargs="*", type=Path, default=PAGES)
    parser.add_argument("-m", "--marker", help="Run only the examples with this marker.")
    arguments = parser.parse_args()
    for page in arguments.pages:
        update(page, arguments.marker)

"""Runs each page's `sh` and `python` blocks, in order. `bash` blocks need more than a clone."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.promises.surface import commands
from tests.support import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    shells = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    for language, code in BLOCK.findall(page.read_text()):
        command = [*shells[language], code]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, code + done.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


def test_each_command_in_the_manual_has_its_flags():
    manual = "".join(page.read_text() for page in PAGES if page.name != "CHANGELOG.md")
    for name, arguments in re.findall(
        r"^(wce(?: rerank)? [a-z][\w-]*)((?:.*\\\n)*[^|\n]*)", manual, re.M
    ):
        own = {flag for it in dict(commands()).get(name).params for flag in it.opts}
        assert set(re.findall(r"--[a-z-]+", arguments)) <= own, name

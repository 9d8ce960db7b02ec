"""The manual's examples run and print what it shows, and its links and flags are real."""

import re

import pytest

from scripts.draw_speed import CHART, summary_rows
from tests.manual import PAGES, examples_of, outputs_of
from tests.promises.surface import commands
from tests.support import ROOT


def name_of(page):
    return str(page.relative_to(ROOT))


EXAMPLES = [
    pytest.param(it, id=name_of(page), marks=[getattr(pytest.mark, it.marker)] if it.marker else [])
    for page in PAGES
    for it in examples_of(page)
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_print_what_is_shown(example, tmp_path):
    for block, output in zip(example.blocks, outputs_of(example, tmp_path), strict=True):
        if block["output"] is not None:
            assert output == block["output"], "if that is right, run python -m tests.manual"


@pytest.mark.parametrize("page", sorted((ROOT / "docs/tutorials").iterdir()), ids=name_of)
def test_every_block_of_a_tutorial_is_run_and_shows_its_output(page):
    [example] = examples_of(page)
    assert all(block["output"] for block in example.blocks)
    assert page.read_text().count("```\n") == 2 * len(example.blocks)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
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


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs/architecture.md").read_text()
    homes = {"core": ROOT / "rust/core/src", "wce": ROOT / "python/wce"}
    paths = re.findall(r"`(core|wce)/([^`]+)`", text)
    assert len(paths) > 30
    assert [path for home, path in paths if not (homes[home] / path).exists()] == []


def test_the_chart_shows_the_table_of_speeds():
    labels = re.findall(r">([\d.]+)×<", CHART.read_text("utf-8"))
    assert labels == [ratio for *_, ratio in summary_rows()], "run python -m scripts.draw_speed"

"""A gate can always fail."""

import pytest

from tests.support import refusal_of, run

UNITS = """<xliff><file>
<trans-unit id="1"><source>Open the door.</source></trans-unit>
<trans-unit id="2"><source>Take 4.</source><target>Nimm 4.</target></trans-unit>
</file></xliff>"""


@pytest.mark.parametrize("command", ["review", "filter"])
@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--fail-on", "repetition,number"], "number has nothing to compare with"),
        (["--fail-on", "all,placeholder"], "placeholder has nothing to compare with"),
        (["--fail-on", "all", "--with", "b.de", "--glossary", "a.csv"], "without the source"),
        (["--fail-on", "all", "--skip", "all"], "could never fail"),
        (["--fail-on", ""], "could never fail"),
    ],
)
def test_a_check_that_cannot_run_is_an_error(write, tmp_path, command, flags, says):
    write("a.de", "Nimm 4.\n"), write("b.de", "Nimm 4!\n"), write("a.csv", "take,nehmen\n")
    assert says in refusal_of(command, "a.de", *flags, cwd=tmp_path)


@pytest.mark.parametrize(("kinds", "status"), [("all", 3), ("untranslated", 3), ("number", 0)])
def test_a_unit_with_no_target_fails(write, kinds, status):
    assert run("review", write("a.xlf", UNITS), "--fail-on", kinds).returncode == status


def test_a_failed_request_fails_and_a_row_of_totals_does_not(write):
    failed = write("a.jsonl", '{"custom_id": "a", "error": {"code": 500}}')
    assert run("review", failed, "--fail-on", "all").returncode == 3
    table = write("a.csv", "id,source,target\na,Take 4.,Nimm 4.\nTotal,,\n")
    assert run("review", table, "--fail-on", "all").returncode == 0

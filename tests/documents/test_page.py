"""The review page, in a real browser."""

import json
import re
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

import wce
from tests.documents.test_edits import GUARDED
from tests.documents.test_po import FILES, GERMAN
from tests.support import EXAMPLES, POOL, ROOT, output_of, refusal_of

MARKUP = '</script><img src=x onerror="document.title=1"> <!-- $name & <b>4</b>'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("there is no Chromium; install it, or run `playwright install chromium`")


@pytest.fixture
def opened(browser, tmp_path):
    """Opens the page of a review. It must ask for no other file, and raise no error."""
    faults = []

    def review(*arguments, command="review", name="review.html"):
        output_of(command, *arguments, "-o", path := tmp_path / name)
        page = context.new_page()
        page.on("pageerror", lambda it: faults.append(it))
        page.on("console", lambda it: faults.append(it.text))
        page.on("request", lambda it: it.url == path.as_uri() or faults.append(it.url))
        page.goto(path.as_uri())
        return page

    with browser.new_context() as context:
        context.set_default_timeout(20_000)
        yield review
    assert faults == []


def lines(*records):
    return "".join(json.dumps(it) + "\n" for it in records)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def downloaded(page, path):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path)
    return [json.loads(it) for it in path.read_bytes().splitlines()]


def test_the_overview_and_the_filters(opened):
    page, articles = opened(*POOL, "--all"), "article"
    results = list(wce.review_corpus(POOL[0], others=POOL[2:5:2], source=POOL[-1], all=True))
    urgent = sum(bool(it.issues) or it.risk >= 0.25 for it in results)
    expect(page.locator("#workload")).to_contain_text(f"{urgent} of 48 segments")
    expect(page.locator("#engines tr")).to_have_count(3)
    assert page.inner_text("article .target") == max(results, key=lambda it: it.risk).text

    page.select_option("#kind", "placeholder")
    wanted = [it for it in results if "placeholder" in [i.kind for i in it.issues]]
    expect(page.locator(articles)).to_have_count(len(wanted))
    page.select_option("#kind", "")
    page.select_option("#engine", "llm")
    expect(page.locator(articles)).to_have_count(16)
    page.fill("#search", "TABLETS")
    expect(page.locator(articles)).to_have_count(1)
    page.fill("#search", "")
    page.select_option("#engine", "")
    page.select_option("#risk", "0.25")
    expect(page.locator(articles)).to_have_count(sum(it.risk >= 0.25 for it in results))


def test_the_budget_sets_how_much_is_marked(opened):
    page, counts = opened(*POOL), []
    for budget in ("0", "5", "40"):
        page.fill("#budget", budget)
        counts.append(len("".join(page.locator("article :is(.minor, .major)").all_inner_texts())))
        assert abs(int(page.inner_text("#share")[:-1]) - int(budget)) <= 1
    assert 0 == counts[0] < counts[1] < counts[2] / 3


def test_decisions_survive_a_reload_and_train_a_model(opened, tmp_path):
    page = opened(*POOL)
    page.select_option("#order", "place")
    page.focus("article")
    press(page, "a ArrowRight Shift+ArrowRight M o e")
    expect(page.locator("article:focus .others li")).to_have_count(2)
    assert page.locator("article:focus ins").count() > 0
    marked = "".join(page.locator("article:focus .own-major").all_inner_texts())
    press(page, "Tab 2 m u j m")
    page.reload()
    expect(page.locator("#status")).to_contain_text("4 decided")

    path = tmp_path / "r.jsonl"
    accepted, faulted, replaced, _ = (it["hypotheses"] for it in downloaded(page, path))
    assert accepted[0]["ratings"] == [{"errors": [], "omissions": 0}]
    ((error,), omissions) = faulted[0]["ratings"][0].values()
    assert (faulted[0]["text"][error["start"] : error["end"]], error["severity"]) == (
        marked,
        "major",
    )
    assert omissions == 1
    assert len(wce.review(marked).words) == 2
    assert [it.get("taken") for it in replaced] == [None, None, True]
    assert "ratings" not in replaced[0]
    output_of("train", path, "--ratings", "-o", tmp_path / "ours.wce")
    output_of("review", *POOL, "-o", tmp_path / "reviewed.jsonl")
    assert "AP" in output_of("evaluate", tmp_path / "reviewed.jsonl", "--ratings", path).upper()


def test_users_text_stays_text_and_offsets_count_characters(opened, write, tmp_path):
    outputs = [{"text": f"😊 Wort {MARKUP}", "system": MARKUP}, {"text": MARKUP, "system": "<i>"}]
    records = [{"id": MARKUP, "source": MARKUP, "hypotheses": outputs}]
    records += [
        {"hypotheses": ["{name} مرحبا بالعالم"]},
        {"hypotheses": ["こんにちは世界"]},
        {"hypotheses": []},
    ]
    page = opened(write("<b>.jsonl", lines(*records)), "--all")
    page.select_option("#order", "place")
    page.focus("article")
    press(page, "e")
    assert page.locator("img, b:has-text('4'):not(.facts b, #workload b), i").count() == 0
    assert page.title() == "Review: <b>.jsonl"
    assert page.inner_text("article .target") == outputs[0]["text"]
    targets = page.locator(".target")
    assert (targets.nth(2).get_attribute("dir"), targets.nth(3).get_attribute("lang")) == (
        "rtl",
        "ja",
    )
    # Part of a word, which the page would never pick by itself.
    assert targets.first.evaluate("it => (getSelection().collapse(it, 0), window.find('ort'))")
    page.locator("article").first.get_by_text("Mark minor").click()
    (error,) = downloaded(page, tmp_path / "r.jsonl")[0]["hypotheses"][0]["ratings"][0]["errors"]
    assert error == {"start": 3, "end": 6, "severity": "minor"}


def test_a_long_queue_is_built_as_it_is_reached(opened, write):
    page = opened(write("long.txt", "".join(f"Satz {it}.\n" for it in range(10_000))))
    assert page.locator("article").count() < 200
    page.select_option("#order", "place")
    page.focus("article")
    press(page, "Tab " * 100)
    expect(page.locator("article:focus .target")).to_have_text("Satz 100.")


def test_scores_get_the_same_page_with_the_most_doubtful_first(opened, write):
    records = [{"hypotheses": ["sure", "sure", "sure x"]}, {"hypotheses": [MARKUP, "a", "b"]}]
    page = opened(write("a.jsonl", lines(*records)), "--threshold", "1", command="score")
    assert page.locator(".target").all_inner_texts() == [MARKUP, "sure"]
    expect(page.locator("article").first).to_contain_text("a 33%")
    expect(page.locator("#overview")).to_be_hidden()


def test_the_budget_gives_the_spans_of_the_command(opened):
    page = opened(*POOL)
    page.fill("#budget", "20")
    found = page.evaluate("segments.map((it) => spansOf(it).sort((a, b) => a.start - b.start))")
    results = wce.review_corpus(POOL[0], others=POOL[2:5:2], source=POOL[-1], budget=0.2)
    assert [[(it["start"], it["end"], it["severity"]) for it in own] for own in found] == [
        [(it.start, it.end, it.severity) for it in result.spans] for result in results
    ]


def test_edits_survive_a_reload_and_go_into_the_file(opened, write, tmp_path):
    offer = "<alt-trans origin='{}'><target>Das Ufer, <g id='1'>hoch</g> hier.</target></alt-trans>"
    content = f"""<xliff version="1.2"><file>
    <trans-unit id="a"><source>The bank is <g id='1'>steep</g> here.</source>
      <target>Die Bank, <g id='1'>steil</g> hier.</target><note>Of a river.</note>
      {offer.format("x")}{offer.format("y")}</trans-unit>
    <trans-unit id="b"><source>Hello {{name}}<x id='1'/></source>
      <target>Hallo {{name}}<x id='1'/></target></trans-unit>
    <trans-unit id="c"><source>Open</source><target>Auf</target></trans-unit></file></xliff>"""
    page = opened(path := write("a.xlf", content))
    page.select_option("#order", "place")
    expect(page.locator("article .notes").first).to_have_text("Of a river.")
    page.focus("article")
    press(page, "s s")
    expect(page.locator(".edited")).to_have_text("Das Ufer, <1>hoch</1> hier.")
    press(page, "u a t")
    for text, said in [
        ("Hi {name}", "<1/> is missing."),
        ("Hi<1/>", "{name} is missing. Do it again"),
    ]:
        page.fill("textarea", text)
        press(page, "Enter")
        expect(page.locator(".fault")).to_contain_text(said)
    page.fill("textarea", "{name}<1/>")
    press(page, "Home")
    page.keyboard.type("Guten Tag, ")
    press(page, "Enter j t x Escape")
    page.reload()
    expect(page.locator("#status")).to_contain_text("2 decided")

    saved = tmp_path / "r.jsonl"
    first, second = (it["hypotheses"][0] for it in downloaded(page, saved))
    assert first["ratings"][0]["errors"] == [{"start": 0, "end": 8, "severity": "minor"}]
    assert second["ratings"][0]["errors"] == [{"start": 0, "end": 5, "severity": "minor"}]
    wanted = content.replace("Die Bank", "Das Ufer").replace("Hallo", "Guten Tag,")
    assert output_of("apply", path, saved) == wanted


def test_what_is_typed_is_saved_on_leaving_and_one_page_serves_several_files(
    opened, write, tmp_path
):
    files = write("a.de", "Eins\n"), write("b.de", "Zwei\n")
    page = opened(*files)
    page.select_option("#order", "place")
    page.focus("article")
    press(page, "j t End !")
    assert len(downloaded(page, saved := tmp_path / "r.jsonl")) == 1
    assert [output_of("apply", file, saved) for file in files] == ["Eins\n", "Zwei!\n"]


def test_decisions_that_the_first_release_saved_still_load_and_apply(opened, tmp_path):
    stored, path = ROOT / "tests/promises/format-1", EXAMPLES / "help.xlf"
    page = opened(path)
    kept = json.loads((stored / "browser-storage.json").read_text("utf-8"))
    page.evaluate("(kept) => Object.assign(localStorage, kept)", kept)
    page.reload()
    expect(page.locator("#status")).to_contain_text("3 decided")
    downloaded(page, again := tmp_path / "again.jsonl")
    applied = output_of("apply", path, stored / "decisions.jsonl")
    assert applied == output_of("apply", path, again)
    assert applied.count("Bewahren Sie das Medikament") == 2
    output_of("train", stored / "decisions.jsonl", "--ratings", "-o", tmp_path / "ours.wce")


def test_decisions_follow_their_row_and_stay_out_of_other_languages(opened, write, tmp_path):
    (tmp_path / "de").mkdir(), (tmp_path / "fr").mkdir()
    page = opened(write("de/m.txt", "Open\n"))
    page.focus("article")
    press(page, "a")
    expect(opened(write("fr/m.txt", "Open\n")).locator("#status")).to_contain_text("0 decided")
    page = opened(write("de/m.txt", "Neu\nOpen\nOpen\n"))
    expect(page.locator(".decided .facts")).to_contain_text("id 1")


def typed(page, place, text, times=1):
    """Types over the segment at this place in the file, and presses Enter so many times."""
    page.select_option("#order", "place")
    page.locator("article").nth(place).focus()
    press(page, "t")
    page.fill("textarea", text)
    press(page, "Enter " * times)


@pytest.mark.parametrize("key", ["id", "context"])
def test_two_pages_for_two_columns_change_only_their_own_cells(opened, write, tmp_path, key):
    rows = [f"{key},English,German,Dutch", "menu,Hotel,Hotel,Hotel", "sign,Hotel,Hotel,Hotel"]
    path = write("texts.csv", "".join(f"{it}\n" for it in rows))
    columns = {
        it: ["--source-column", "English", "--target-column", it] for it in ("German", "Dutch")
    }
    pages = {name: opened(path, *flags, name=f"{name}.html") for name, flags in columns.items()}
    typed(pages["German"], 0, "Gasthof")
    pages["Dutch"].reload()
    expect(pages["Dutch"].locator("#status")).to_contain_text("0 decided")
    typed(pages["Dutch"], 0, "Herberg")
    for name, page in pages.items():
        page.reload()
        expect(page.locator("h1")).to_have_text(f"Review of texts.csv, {name}")
        assert len(downloaded(page, tmp_path / f"{name}.jsonl")) == 1

    says = refusal_of("apply", path, tmp_path / "German.jsonl", *columns["Dutch"])
    assert "is for the column 'German', and not 'Dutch'" in says
    path.write_text(f"{rows[0]}\n{rows[2]}\n{rows[1]}\n")
    for name, flags in columns.items():
        path.write_text(output_of("apply", path, tmp_path / f"{name}.jsonl", *flags))
    assert path.read_text() == f"{rows[0]}\n{rows[2]}\nmenu,Hotel,Gasthof,Herberg\n"


def test_an_edit_that_was_applied_does_not_come_back_on_a_twin(opened, write, tmp_path):
    page = opened(path := write("a.csv", "source,target\n" + "Open,Auf\n" * 3))
    typed(page, 0, "Offen")
    downloaded(page, saved := tmp_path / "r.jsonl")
    path.write_text(output_of("apply", path, saved))
    expect(opened(path).locator("#status")).to_contain_text("0 decided")


def test_the_edits_of_twins_outlive_edits_in_another_column(opened, write, tmp_path):
    table = "source,target,fr\nOpen,{},{}\nOpen,Auf,{}\n"
    page = opened(path := write("a.csv", table.format("Auf", "Ouvrir", "Ouvert")))
    typed(page, 0, "Offen")
    path.write_text(table.format("Auf", "Ouvrez", "Ouverte"))
    downloaded(opened(path), saved := tmp_path / "r.jsonl")
    assert output_of("apply", path, saved) == table.format("Offen", "Ouvrez", "Ouverte")


def test_two_projects_keep_their_own_edits(opened, tmp_path):
    pages = []
    for project in "ab":
        (tmp_path / project).mkdir()
        (path := tmp_path / project / "de.po").write_text(GERMAN + 'msgid "Go"\nmsgstr "Los"\n')
        pages.append(opened(path, name=f"{project}.html"))
    typed(pages[0], 0, "Start")
    for page, decided in zip(pages, "10", strict=True):
        page.reload()
        expect(page.locator("#status")).to_contain_text(f"{decided} decided")


def test_an_edit_that_the_page_warned_of_is_applied_once_it_is_confirmed(opened, write, tmp_path):
    page = opened(path := write("a.xlf", GUARDED))
    for place, (text, says) in enumerate(
        [
            ("Recht", "The segment is locked."),
            ("Datei speichern", "It has 15 characters, and the limit is 10."),
            ("Hallo", "%s is missing."),
            ("Nimm 40 Pillen.", "The source has 4, and this has 40."),
        ]
    ):
        typed(page, place, text)
        expect(page.locator(".fault")).to_contain_text(says)
        press(page, "Enter Escape")
    downloaded(page, saved := tmp_path / "r.jsonl")
    texts = re.findall(r"<target.*?>(.*?)<", output_of("apply", path, saved))
    assert texts == ["Rechtstext", "Datei speichern", "Hallo", "Nimm 40 Pillen."]


def test_what_has_no_translation_can_be_typed_in_its_place(opened, write, tmp_path):
    entries = 'msgid "New"\nmsgstr "{}"\n\n{}msgid "Stop"\nmsgstr "Halt"\n\n'
    entries += FILES + 'msgstr[0] "Eine Datei"\n{}'
    page = opened(path := write("de.po", GERMAN + entries.format("", "#, fuzzy\n", "")))
    typed(page, 0, "Neu")
    typed(page, 3, "%d Dateien")
    expect(page.locator("article .source")).to_have_text(["New", "Stop", "One file", "%d files"])
    page.locator("article").nth(1).focus()
    press(page, "a")
    downloaded(page, saved := tmp_path / "r.jsonl")
    wanted = GERMAN + entries.format("Neu", "", 'msgstr[1] "%d Dateien"\n')
    assert output_of("apply", path, saved) == wanted

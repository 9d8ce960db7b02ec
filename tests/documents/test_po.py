"""PO files, in and out."""

import re
import shutil
import subprocess

import polib
import pytest

import wce
from tests.support import output_of, refusal_of, run

HEADER = r"""msgid ""
msgstr ""
"Language: ru\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;\n"

"""
GERMAN = re.sub("nplurals.*;", "nplurals=2; plural=n != 1;", HEADER.replace(": ru", ": de"))
FILES = 'msgid "One file"\nmsgid_plural "%d files"\n'


def kinds(path):
    return [[it.kind for it in result.issues] for result in wce.review_corpus(path)]


def test_each_plural_form_is_judged_by_the_counts_that_it_stands_for(write):
    forms = 'msgstr[0] "Один файл"\nmsgstr[1] "%d файла"\nmsgstr[2] "файлов"\n'
    assert kinds(write("ru.po", HEADER + FILES + forms)) == [["placeholder"], [], ["placeholder"]]
    forms = 'msgstr[0] "Eine Datei"\nmsgstr[1] "%d Dateien"\n'
    assert kinds(write("de.po", GERMAN + FILES + forms)) == [[], []]
    counted = GERMAN + FILES.replace("One", "%d")
    assert kinds(write("de.po", counted + forms)) == [[], []]
    assert kinds(write("de.po", counted + forms.replace("Eine", ""))) == [["placeholder"], []]


def test_a_missing_form_and_an_empty_entry_fail_with_their_lines(write):
    path = write("de.po", GERMAN + FILES + 'msgstr[0] "Eine Datei"\n\nmsgid "Open"\nmsgstr ""\n')
    done = run("review", path, "--fail-on", "all")
    assert done.returncode == 3
    assert re.findall(r"de\.po:(\d+): untranslated", done.stderr.decode()) == ["9", "12"]


@pytest.mark.parametrize(
    ("flag", "wanted"),
    [("c-format", ["placeholder"]), ("no-c-format", []), ("python-brace-format", [])],
)
def test_the_flag_names_the_syntax(write, flag, wanted):
    entry = f'#, {flag}\nmsgid "Save %d now"\nmsgstr "Jetzt %s sparen"\n'
    assert kinds(write("a.po", GERMAN + entry)) == [wanted]


@pytest.mark.parametrize(
    ("language", "source", "text", "wanted"),
    [
        ("tr", "{done}% tested", "%{done} sınandı", []),
        ("tr", "%{done} tested", "{done} sınandı", ["placeholder"]),
        ("pl", "Ask for _more peers", "Wyślij zapyta_nie o więcej partnerów", []),
    ],
)
def test_a_percentage_and_a_shortcut_are_no_faults(write, language, source, text, wanted):
    header = GERMAN.replace(": de\\n", f': {language}\\n"\n"X-Source-Language: en\\n')
    assert kinds(write("a.po", f'{header}msgid "{source}"\nmsgstr "{text}"\n')) == [wanted]


def test_contexts_part_entries_and_obsolete_ones_are_not_judged(write):
    entries = [f'msgctxt "{key}"\nmsgid "Open"\nmsgstr "{text}"\n' for key, text in ("ab", "cd")]
    entries += ['#, fuzzy\nmsgid "Take 4"\nmsgstr "Nimm 5"\n', '#~ msgid "Old"\n#~ msgstr "Alt"\n']
    own, other = write("a.po", GERMAN + "\n".join(entries)), "\n".join(entries[::-1])
    found = wce.review_corpus(own, others=[write("b.po", GERMAN + other)])
    assert [(it.id, it.text) for it in found] == [
        ("a|Open", "b"),
        ("c|Open", "d"),
        ("Take 4", "Nimm 5"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.replace("\nmsgid", "\n#plain\n#= x\nmsgid").encode() + b'#~| msgid "a"',
        lambda text: text.replace('msgstr "Ö', 'msgstr""\n  "Ö').encode(),
    ],
)
def test_files_as_people_save_them(write, saved):
    path = write("a.po", saved(GERMAN + 'msgid "Open"\nmsgstr "Öffnen\x0c\x85 Sie"\n'))
    assert [it.text for it in wce.review_corpus(path)] == ["Öffnen\x0c\x85 Sie"]


@pytest.mark.parametrize(
    ("rest", "says"),
    [
        (b'msgid "a"\nmsgstr "cut', "line 8: it cannot be read as PO"),
        (b'#\rmsgid "a"\rmsgstr "b"', "line 7: the lines end in CR"),
        (b'msgid "a"\n', "line 7: the entry lacks its msgstr"),
        (b'msgid "a"\n#. x\nmsgid "b"\nmsgstr "c"\n', "line 7: the entry lacks its msgstr"),
        (b'msgid "a"\nmsgstr "b"\nmsgstr "c"\n', "line 9: it cannot be read as PO"),
        (b'msgid "a"\nmsgstr "\xd6"\n', "line 8: its text is not in UTF-8"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(write, rest, says):
    with pytest.raises(wce.InputError, match=says):
        list(wce.review_corpus(write("a.po", GERMAN.encode() + rest)))


def test_other_catalogs_are_pointed_to_a_converter(write):
    assert "prop2po" in refusal_of("review", write("a.properties", "a=b\n"))


def test_findings_are_comments_that_the_next_review_replaces(write, tmp_path):
    content = GERMAN + '# Mine.\n#: a.c:1\nmsgid "Take 4."\nmsgstr "Nimm 40."\n'
    output_of("review", write("a.po", content), "-o", first := tmp_path / "b.po")
    assert "wce: number: The source has 4; the translation has 40\nMine." in re.sub(
        "wce: Doubtful.*\n", "", polib.pofile(first)[0].tcomment
    )
    assert output_of("review", first, "--format", "po") == first.read_text()
    first.write_text(first.read_text().replace("Nimm 40", "Nimm 4"))
    assert output_of("review", first, "--format", "po") == content.replace("40", "4")


@pytest.mark.filterwarnings("ignore::wce.WceWarning")
def test_shipped_catalogs_raise_few_alarms_and_are_written_back_whole(corpora, tmp_path):
    paths = sorted((corpora / "catalogs").glob("*.po"))
    found = [set(it) - {"untranslated"} for path in paths for it in kinds(path)]
    assert sum(map(bool, found)) <= 0.005 * len(found)
    assert sum("negation" in it for it in found) <= 0.001 * len(found)
    output_of("review", *paths, "-o", tmp_path / "{name}.po")
    for path in paths:
        written = tmp_path / path.name
        assert re.sub(rb"(?m)^# wce: .*\n", b"", written.read_bytes()) == path.read_bytes()
        if shutil.which("msgfmt"):
            checks = (
                subprocess.run(["msgfmt", "-c", "-o", "-", it], capture_output=True)
                for it in (path, written)
            )
            before, after = ((done.returncode, done.stdout) for done in checks)
            assert before == after


def test_a_word_with_a_shortcut_is_no_key(write):
    path = write("a.po", GERMAN + 'msgid "P_ause"\nmsgstr "P_ause %s"\n')
    assert kinds(path) == [["placeholder"]]


def entry(source, text, comments=""):
    return f'{comments}msgid "{source}"\nmsgstr "{text}"\n\n'


@pytest.mark.parametrize(
    ("language", "entries"),
    [
        (
            "de",
            entry("welcomeText", "Schön, dass du da bist, {name}!", "#. js-lingui-explicit-id\n"),
        ),
        ("de", entry("cart##empty", "Leg etwas von $t(shop) hinein.")),
        ("de", entry("cart.empty.hint", "Leg bitte erst 2 Dinge in den Korb.")),
        ("en_GB", entry("The parcel has left our store.", "The parcel has left our store.")),
        ("de", entry("Do not _save", "Ni_cht speichern") + entry("N&ever ask", "&Nie fragen")),
        ("de", entry("The value is True or None.", "Der Wert ist True oder None.")),
        ("de", entry(*["tar -xzf old_notes.tgz --keep"] * 2) + entry(*["open_window (self)"] * 2)),
        ("de", entry("metre;metres;meter;m", "Meter;Meter;Meter;m")),
        ("ga", entry("Put it on as you go.", "Cuir an rud as an mbosca is do an fear a is ann.")),
        (
            "sr@latin",
            entry("It is one of those to be had.", "To je od onih a da se on to ima i ne."),
        ),
        ("be@latin", entry("The door is closed at night", "Dźviery začyniajucca nanač")),
        ("de", entry("Costs {0}", "Kostet ${0}", "#, csharp-format\n")),
        ("de", entry("Use %s {start|stop}", "%s {starten|anhalten}", "#, c-format\n")),
        (
            "ga",
            entry("It failed at the last login.", "Theip air ag an logáil isteach\\nis déanaí."),
        ),
    ],
)
def test_what_is_right_raises_no_alarm(write, language, entries):
    assert not any(kinds(write("a.po", GERMAN.replace(": de", f": {language}") + entries)))


def test_a_short_copy_is_untranslated_if_the_file_translates_its_words(write):
    pairs = [("Add user", "Nutzer anlegen"), ("Add file", "Datei anlegen"), ("Add key", "Add key")]
    pairs += [("New user", "Neuer Nutzer"), ("Add User", "Add User")]
    found = kinds(write("a.po", GERMAN + "".join(entry(*it) for it in pairs)))
    assert found == [[], [], [], [], ["untranslated"]]


def test_a_line_break_at_one_end_of_one_side_is_named(write):
    pairs = [("Done.\\n", "Fertig."), ("Ready.", "\\nBereit."), ("Stop.\\n", "Halt.\\n")]
    found = kinds(write("a.po", GERMAN + "".join(entry(*it) for it in pairs)))
    assert found == [["placeholder"], ["placeholder"], []]


def test_it_is_parsed_as_gettext_parses_it(write):
    entries = '#, python-brace-format\n#~ msgid "{a}"\n#~ msgstr "{a}"\n\n'
    entries += 'msgid "Hi %s" msgstr "Hal" "lo" # Mine\nmsgid\n"Go"\nmsgstr"Los\\x21"'
    found = [(it.text, len(it.issues)) for it in wce.review_corpus(write("a.po", GERMAN + entries))]
    assert found == [("Hallo", 1), ("Los!", 0)]


def test_a_catalog_with_only_a_header_does_not_stop_the_others(write):
    files = write("new.po", GERMAN), write("de.po", GERMAN + entry("Go", "Los"))
    assert '"Los"' in output_of("review", *files, "--fail-on", "all", "--format", "jsonl")


def test_plain_lines_that_could_be_paired_with_a_catalog_in_two_ways_are_refused(write):
    plural = FILES + 'msgstr[0] "Eine Datei"\nmsgstr[1] "%d Dateien"\n\n'
    empty, done = 'msgid "Open"\nmsgstr ""\n\n', 'msgid "Close"\nmsgstr "Schließen"\n\n'
    path = write("de.po", GERMAN + plural + empty + done)
    by_entry = write("by-entry.de", "Eine Datei\nÖffnen\nZumachen\n")
    assert "one for each entry" in refusal_of("review", path, "--with", by_entry)
    # With no plural forms, the number of lines shows what was meant.
    path = write("de.po", GERMAN + empty + done)
    done = run("review", path, "--with", write("all.de", "Öffnen\nZumachen\n"))
    assert b"give no line for a segment that has no translation" in done.stderr
    assert run("review", path, "--with", write("some.de", "Zumachen\n")).returncode == 0

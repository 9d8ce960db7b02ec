"""The `placeholder` check against `msgfmt`, in both directions, on entries that are given slips."""

import random
import re
import shutil
import string
import subprocess

import polib
import pytest

import wce

pytestmark = [
    pytest.mark.skipif(not shutil.which("msgfmt"), reason="there is no msgfmt; install gettext"),
    pytest.mark.filterwarnings("ignore::wce.WceWarning"),
]

PRINTF = "%s %d %5d %-8s %x %c %.2f %%"
NUMBERED = "%1$s %2$d %3$.1f %2$5d"
# For each format, some kinds of directive. A source takes all of its own from one kind.
DIRECTIVES = {
    "c": [f"{PRINTF} %ld %lu %zu %lld %hd %*d %.*s %p %Lf %ls %m %'d %<PRIu64>", NUMBERED],
    "objc": [f"{PRINTF} %@ %ld %lu", f"{NUMBERED} %4$@"],
    "python": [f"{PRINTF} %r %*d %i", "%(name)s %(count)d %(size).1f %(name)r %(a b)s %%"],
    "python-brace": ["{name} {count:d} {user.name} {row[0]} {size:>8.1f} {{ }}", "{0} {1} {2:x}"],
    "java": ["{0} {1} {2,number} {3,date,short} {2,number,#.##} '' '{' {4,choice,0#no|1<{4} all}"],
    "java-printf": [f"{PRINTF} %n %b %,d %tY %S", f"{NUMBERED} %4$tB %<s"],
    "javascript": [f"{PRINTF} %j %b", NUMBERED],
    "php": [f"{PRINTF} %u %'*8s %05d %e", NUMBERED],
    "csharp": ["{0} {1} {2} {0:N2} {1,-8} {2,4:x} {{ }}"],
    "qt": ["%1 %2 %3 %", "%1 %L2 %10"],
    "qt-plural": ["%n %Ln %"],
    "kde": ["%1 %2 %3 %"],
}
TYPOS = "%%%{{}}$$()'' .,:!*#<0123sdsdfnlL"
# German's first form may do without its count. Russian's is for 21 too, and so may not.
PLURALS = {
    "de": (2, "n != 1"),
    "ru": (3, "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"),
}


def slipped(text, directives, rng):
    """The text with one slip in or beside a directive. Some do no harm."""
    places = [it.span() for it in re.finditer(r"[%{}]\S*", text)] or [(0, 0)]
    start, end = rng.choice(places)
    at, (other_start, other_end) = rng.randint(start, end), rng.choice(places)
    own, other = text[start:end], text[other_start:other_end]
    swapped = text[:start] + other + text[end:other_start] + own + text[other_end:]
    return rng.choice(
        [
            text[:start] + text[end:],
            text[:start] + rng.choice(directives) + text[end:],
            f"{text[:end]} {rng.choice(directives)}{text[end:]}",
            text[:at] + text[at + 1 :],
            text[:at] + rng.choice(TYPOS) + text[at:],
            text[:at] + rng.choice(TYPOS) + text[at + 1 :],
            swapped if end < other_start else text,
        ]
    )


def generated(format, count, forms, rng):
    for number in range(count):
        kind = rng.choice(DIRECTIVES[format]).replace("a b", "a\0b").replace("} all", "}\0all")
        kind = [it.replace("\0", " ") for it in kind.split()]
        chosen = rng.choices(kind, k=rng.randint(1, 3))
        source, text = (f"{it} {f' {it} '.join(chosen)} {it}" for it in ("word", "Wort"))
        entry = polib.POEntry(msgctxt=str(number), msgid=source, flags=[f"{format}-format"])
        others = " ".join(DIRECTIVES[format]).split()
        if number % 4:
            entry.msgstr = slipped(text, others, rng)
        else:
            entry.msgid_plural = f"{source}s"
            entry.msgstr_plural = dict.fromkeys(range(forms), text)
            entry.msgstr_plural[rng.randrange(forms)] = slipped(text, others, rng)
        yield entry


def verdicts(entries, metadata, path):
    """The numbers of the entries that msgfmt refuses, and by number our `placeholder` issues."""
    catalog = polib.POFile(wrapwidth=0)
    catalog.metadata = metadata
    catalog.extend(entries)
    catalog.save(path)
    # Only with the header does msgfmt know which plural forms may do without the count.
    command = ["msgfmt", "--check-format", "--check-header", "-o", "-", path]
    said = subprocess.run(command, capture_output=True, timeout=60).stderr.decode(errors="replace")
    lines, owners, number = path.read_text().split("\n"), {}, None
    for line, text in enumerate(lines, 1):
        number = int(text.split('"')[1]) if text.startswith("msgctxt") else number
        owners[line] = number
    refused = {owners[int(line)] for line in re.findall(r"\.po:(\d+): (?!warning)", said)}
    named = {}
    for result in wce.review_corpus(path):
        if messages := [it.message for it in result.issues if it.kind == "placeholder"]:
            named[int(result.id.split("|")[0])] = messages
    return refused - {None}, named


class Shown(int):
    """Stands for any argument of Python's, and notes that it was shown."""

    def __new__(cls, name, seen):
        made = super().__new__(cls, 65)
        made.path, made.seen = name, seen
        return made

    def __format__(self, style):
        self.seen.add(self.path)
        return ""

    def __getattr__(self, name):
        return Shown(f"{self.path}.{name}", self.seen)

    def __getitem__(self, key):
        return Shown(f"{self.path}[{key}]", self.seen)


def fields_shown(text):
    """The fields that `str.format` shows, or `None` if it raises."""
    seen = set()

    class Formatter(string.Formatter):
        def get_value(self, key, *_):
            return Shown(key, seen)

    try:
        Formatter().format(text)
    except (ValueError, TypeError):
        return None
    return seen


UNNAMED = re.compile(r"%(?![mn]\b)[^\s%]*[A-Za-z@]")


def variables(text):
    return set(
        re.findall(r"%\([^)]*\)|%\d+\$|%L?\d+|\{\w+", text.replace("{{", "").replace("%%", ""))
    )


def may_not_work(format, entry):
    """Whether an entry is of a kind that msgfmt lets pass, though it fails or loses a value."""
    source = entry.msgid_plural or entry.msgid
    for text in entry.msgstr_plural.values() or [entry.msgstr]:
        is_java_quoted = format == "java" and text.replace("''", "").replace("'{'", "").count("'")
        if format == "python-brace":
            fails = fields_shown(text) != fields_shown(source)
        elif format == "python":
            # Python 3 refuses anything between the two signs of `%%`.
            fails = re.search(r"%(\([^)]*\))?[-+ #0-9.*]*[hlL]?%", text.replace("%%", ""))
        elif format == "java-printf":
            # Java refuses flags that a conversion has no use for.
            fails = re.search(r"%(\d+\$|<)?[-+ 0,(\d]*(#[-+ 0,(#\d]*d|,[-+ 0,(#\d]*x)", text)
        elif format == "csharp":
            # A style that lacks its closing brace takes in the next item.
            fails = re.search(r":[^}]*\{", text)
        else:
            fails = is_java_quoted or (format == "java" and "choice" in text)
        # A plural form may do without its count, and not without other values.
        before, after = (len(UNNAMED.findall(it.replace("%%", ""))) for it in (source, text))
        if fails or variables(source) - variables(text) or after < before > 1:
            return True
    return False


def compare(entries, metadata, path):
    """Gives how many entries msgfmt refuses, and how many it accepts."""
    refused, named = verdicts(entries, metadata, path)
    assert [str(entries[at]) for at in refused - named.keys()] == []
    extra = {at: entries[at] for at in named.keys() - refused}
    assert [
        (str(entry), named[at])
        for at, entry in extra.items()
        if not any(may_not_work(it.removesuffix("-format"), entry) for it in entry.flags)
    ] == []
    return len(refused), len(entries) - len(refused)


def header(language):
    forms, formula = PLURALS[language]
    plurals = {"Plural-Forms": f"nplurals={forms}; plural={formula};"}
    return {"Language": language, "Content-Type": "text/plain; charset=UTF-8"} | plurals


def with_valid_sources(entries, metadata, path):
    """msgfmt checks nothing in an entry whose own source is not valid in its format."""
    copies = [
        polib.POEntry(msgctxt=str(at), msgid=it.msgid, msgstr=it.msgid, flags=it.flags)
        for at, it in enumerate(entries)
    ]
    for copy in copies:
        copy.msgstr += " %1$s %9 %n {9} %(z)s" if "qt-plural" not in copy.flags[0] else " %n"
    checked, _ = verdicts(copies, metadata, path)
    kept = [it for at, it in enumerate(entries) if at in checked or "qt-plural" in it.flags[0]]
    for at, entry in enumerate(kept):
        entry.msgctxt = str(at)
    return kept


@pytest.mark.parametrize("language", PLURALS)
@pytest.mark.parametrize("format", DIRECTIVES)
def test_generated_entries(tmp_path, format, language):
    rng, path = random.Random(f"{format} {language}"), tmp_path / "a.po"
    entries = list(generated(format, 3000, PLURALS[language][0], rng))
    entries = with_valid_sources(entries, header(language), path)
    assert min(compare(entries, header(language), path)) > 100


def test_shipped_entries_pass_until_they_get_a_slip(corpora, tmp_path):
    rng, counts = random.Random(0), []
    directives = " ".join(DIRECTIVES["python"] + DIRECTIVES["python-brace"]).split()
    for path in sorted((corpora / "flagged").glob("*.po")):
        kinds = {issue.kind for result in wce.review_corpus(path) for issue in result.issues}
        assert "placeholder" not in kinds, path
        catalog, entries = polib.pofile(path), []
        for own in catalog.translated_entries() * 5:
            texts = dict(own.msgstr_plural or {0: own.msgstr})
            form = rng.choice(list(texts))
            texts[form] = slipped(texts[form], directives, rng) or "x"
            entry = polib.POEntry(msgctxt=str(len(entries)), msgid=own.msgid, flags=own.flags)
            entry.msgid_plural = own.msgid_plural
            entry.msgstr, entry.msgstr_plural = ("", texts) if own.msgid_plural else (texts[0], {})
            entries.append(entry)
        counts.append(compare(entries, catalog.metadata, tmp_path / "a.po"))
    assert min(map(min, counts)) > 30

"""Each fault, in each file of each command."""

import gzip
import re

import pytest
import typer

from wce.cli.app import app

# A word in capitals is the name of an input file.
COMMANDS = [
    "score LISTS --source SOURCE --model MODEL -o out.tsv",
    "review LISTS --source SOURCE -o out.tsv",
    "apply PLAIN DECISIONS -o out.txt",
    "featurize LISTS --source SOURCE --lexicon LEXICON -o out.tsv",
    "train LISTS --references REFERENCES -o out.tsv",
    "filter LISTS --translations TRANSLATIONS --min-confidence 0.5 -o out.txt",
    "experiment LISTS --references REFERENCES -o study",
    "evaluate SCORES --references REFERENCES -o out.tsv",
    "lexicon SOURCE REFERENCES -o out.tsv",
    "import-lexicon TABLE -o out.tsv",
    "tag TRANSLATIONS REFERENCES -o out.tsv",
    "threshold --model MODEL --recall 0.5 -o out.tsv",
    "inspect MODEL -o out.tsv",
    "rerank train LISTS --references REFERENCES -o out.tsv",
    "rerank apply LISTS --model RERANKER -o out.txt",
    "rerank mbr LISTS --source SOURCE -o out.txt",
    "rerank evaluate LISTS --references REFERENCES -o out.tsv",
    "rerank texts LISTS -o out.tsv",
]
SIDES = {"SOURCE", "REFERENCES", "TRANSLATIONS"}
TEXTS = SIDES | {"LISTS", "SCORES", "TABLE", "PLAIN", "DECISIONS"}
STORED = {"MODEL", "LEXICON", "RERANKER"}


def line_3(new):
    return lambda data: b"\n".join([*data.split(b"\n")[:2], new, *data.split(b"\n")[3:]])


# The files that it can befall, how it is made, and what the message says after the file's name.
FAULTS = {
    "nan": ({"LISTS"}, line_3(b"0 ||| a ||| f= 1 ||| nan"), ", line 3: .*(NaN|nan)"),
    "returning id": ({"LISTS"}, lambda it: it + b"3 ||| a ||| f= 1 ||| -1\n", r", line \d+: id 3"),
    "huge id": ({"LISTS"}, line_3(b"99999999999 ||| a ||| -1"), ", line 3: .*WCE_MAX_ID_JUMP"),
    "absurd id": ({"LISTS"}, line_3(b"9" * 40 + b" ||| a ||| -1"), ", line 3: .*id"),
    "json array": ({"LISTS", "SCORES"}, lambda _: b'[{"a": 1}]\n', ", line 1: "),
    "json fields": ({"LISTS", "SCORES"}, lambda _: b'{"hypotheses": 3}\n', ", line 1: "),
    "json cut off": ({"LISTS", "SCORES"}, lambda _: b'{"hypotheses": ["a\n', ", line 1: "),
    "json nesting": (
        {"LISTS", "SCORES"},
        lambda _: b'{"a":' + b"[" * 99_999,
        ", line 1: .*(DEPTH|expected what)",
    ),
    "nan confidence": (
        {"SCORES"},
        lambda it: re.sub(rb'(?<="confidence": )[\d.]+|(?<="confidence":)[\d.]+', b"NaN", it),
        ", line 1: ",
    ),
    "cut gz": (TEXTS, lambda it: gzip.compress(it)[:-12], ": the compressed data is cut off"),
    "latin-1": (TEXTS, line_3("größe".encode("latin-1")), ", line 3: .*not UTF-8"),
    "utf-16": (TEXTS, lambda it: it.decode().encode("utf-16-le"), ", line 1: .*not UTF-8"),
    "empty": (TEXTS | STORED, lambda _: b"", r".*(empty|\b0 |not a wce)"),
    "short": (SIDES, lambda it: it.split(b"\n", 1)[1], ".*39"),
    "long": (SIDES, lambda it: it + b"more\n", ".*41"),
    "cut archive": (STORED, lambda it: it[: len(it) // 2], ": the file is cut off or damaged"),
    "missing": (TEXTS | STORED, None, ": No such file"),
}


def files_of(command):
    return re.findall(r"\b[A-Z]{2,}\b", command)


def test_every_command_is_tried():
    def names(group):
        for name, command in group.commands.items():
            yield from (f"{name} {it}" for it in names(command)) if name == "rerank" else [name]

    tried = {re.match("[a-z -]+?(?= [A-Z]| --)", it)[0] for it in COMMANDS}
    assert tried == set(names(typer.main.get_command(app)))


@pytest.mark.parametrize(
    ("command", "file", "fault"),
    [
        (command, file, fault)
        for command in COMMANDS
        for file in files_of(command)
        for fault, (files, _, _) in FAULTS.items()
        if file in files
    ],
)
def test_a_fault_gets_one_message_and_spoils_nothing(folder, refusal, command, file, fault):
    _, spoil, says = FAULTS[fault]
    if spoil:
        (folder / "spoilt").write_bytes(spoil((folder / file.lower()).read_bytes()))
    assert re.search(f"spoilt{says}", refusal(command.replace(file, "spoilt").lower()))


@pytest.mark.parametrize("command", [it for it in COMMANDS if len(files_of(it)) > 1])
def test_swapped_arguments_are_refused(refusal, command):
    first, *_, last = files_of(command)
    if {first, last} <= SIDES:
        # Two texts cannot be told apart, but lists in the place of one can.
        swapped = command.replace(last, "lists")
    else:
        swapped = last.join(part.replace(last, first) for part in command.split(first))
    assert re.match(
        r"(lists|scores|source|references|translations|lexicon|model|reranker|decisions)[:,] ",
        refusal(swapped.lower()),
    )

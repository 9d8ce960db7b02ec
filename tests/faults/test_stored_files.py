"""Model files that are damaged, or that are not what they claim."""

import io
import json
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import wce
from wce.storage import archive

KINDS = ["model", "lexicon", "reranker"]


def rewrite(path, change):
    with zipfile.ZipFile(path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in {"manifest.json": json.dumps(manifest), **members}.items():
            file.writestr(name, data)


def sign(manifest, members):
    manifest["sha256"] = archive._checksum(manifest["kind"], manifest["content"], members)


@pytest.mark.parametrize("name", KINDS)
def test_a_cut_or_a_flipped_bit_is_refused_or_harmless(folder, name):
    data, whole = Path(name).read_bytes(), wce.load(name)._digest()
    rng, refused = random.Random(0), 0
    for place in [*range(2, 60), *range(-150, 0), *rng.sample(range(len(data)), 60)]:
        flipped = bytearray(data)
        flipped[place] ^= 1 << rng.randrange(8)
        for spoilt in (flipped, data[:place]):
            Path("spoilt").write_bytes(spoilt)
            try:
                assert wce.load("spoilt")._digest() == whole
            except wce.ModelError as error:
                refused += error.file == "spoilt"
    assert refused > 268


@pytest.mark.parametrize("name", KINDS)
def test_an_edit_is_refused(refusal, name):
    rewrite(name, lambda manifest, _: manifest["content"]["text"].update(lowercase=True))
    assert refusal(f"inspect {name}") == f"{name}: the file was altered after it was written\n"


@pytest.mark.parametrize("name", KINDS)
def test_a_newer_format_asks_for_an_upgrade(refusal, name):
    rewrite(name, lambda manifest, _: manifest.update(format_version=99))
    assert f"{name}: it has format version 99, from a newer wce" in refusal(f"inspect {name}")


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("score lists --model reranker", "reranker: it holds a reranker, not a confidence model"),
        ("rerank apply lists --model model", "model: it holds a confidence model, not a reranker"),
        ("featurize lists --lexicon model", "model: it holds a confidence model, not a lexicon"),
    ],
)
def test_the_wrong_kind_is_named(refusal, command, says):
    assert refusal(command) == f"{says}\n"


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_loading_runs_no_code(folder, refusal):
    def plant(manifest, members):
        np.save(buffer := io.BytesIO(), np.array([Trap()]), allow_pickle=True)
        members["0.npy"] = buffer.getvalue()
        sign(manifest, members)

    rewrite("model", plant)
    Path("pickled").write_bytes(pickle.dumps(Trap()))
    assert "damaged" in refusal("inspect model")
    assert "not a wce model" in refusal("inspect pickled")
    assert not Path("ran").exists()


def places(node, path=()):
    if path:
        yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(min(len(node), 2)):
            yield from places(node[key], (*path, key))


@pytest.mark.parametrize("name", KINDS)
def test_signed_nonsense_raises_only_our_errors(folder, name):
    """A file from a faulty writer passes the checksum."""
    good = Path(name).read_bytes()
    content = json.loads(zipfile.ZipFile(name).read("manifest.json"))["content"]
    refused = 0
    for *parents, last in (it for it in places(content) if "training" not in it[:-1]):
        for value in (None, "x", -1, []):

            def change(manifest, members, parents=parents, last=last, value=value):
                node = manifest["content"]
                for key in parents:
                    node = node[key]
                node[last] = value
                sign(manifest, members)

            Path(name).write_bytes(good)
            rewrite(name, change)
            try:
                wce.load(name).describe()
            except wce.ModelError:
                refused += 1
    assert refused > 20


def test_a_small_file_that_unpacks_to_too_much_is_refused(refusal, monkeypatch):
    rewrite("model", lambda _, members: members.update(more=bytes(20_000_000)))
    monkeypatch.setenv("WCE_MAX_MODEL_BYTES", "10000000")
    assert "model: more than 10000000 unpacked bytes" in refusal("inspect model")

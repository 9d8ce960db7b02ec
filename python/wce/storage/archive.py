"""The one file format of models and lexicons: a zip of JSON and NumPy arrays, and no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from wce import _core
from wce.errors import InputError, ModelError
from wce.io.files import FilePath, name_of, read_faults, writing
from wce.storage.migrations import FORMAT_VERSION, migrated

_MANIFEST = "manifest.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    KeyError,
    TypeError,
)


def _checksum(kind: str, content: object, members: Mapping[str, bytes]) -> str:
    """A zip's own checks pass a member that was replaced whole. This does not."""
    # It loads OpenSSL, which takes some megabytes that featurizing has no use for.
    import hashlib

    digest = hashlib.sha256(json.dumps([kind, content], sort_keys=True).encode())
    for name in sorted(members):
        digest.update(name.encode())
        digest.update(members[name])
    return digest.hexdigest()


def _parts(content: Mapping[str, Any]) -> tuple[object, dict[str, bytes]]:
    members: dict[str, bytes] = {}

    def store(array: np.ndarray) -> dict[str, str]:
        name, buffer = f"{len(members)}.npy", io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[name] = buffer.getvalue()
        return {"$array": name}

    return json.loads(json.dumps(content, default=store, allow_nan=False)), members


def digest(kind: str, content: Mapping[str, Any]) -> str:
    return _checksum(kind, *_parts(content))


def write(path: FilePath, kind: str, content: Mapping[str, Any]) -> None:
    """`content` is JSON's types, and arrays. The same content gives the same bytes."""
    plain, members = _parts(content)
    manifest = {
        "format": "wce",
        "format_version": FORMAT_VERSION,
        "written_by": _core.VERSION,
        "kind": kind,
        "content": plain,
        "sha256": _checksum(kind, plain, members),
    }
    entries = {_MANIFEST: json.dumps(manifest, indent=1).encode(), **members}
    with writing(path, compress=False) as file, zipfile.ZipFile(file, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data)


def is_archive(path: FilePath) -> bool:
    """By its first bytes, so that a file that is cut off still counts."""
    with read_faults(path), open(path, "rb") as file:
        return file.read(2) == b"PK"


def read(path: FilePath) -> tuple[str, dict[str, Any]]:
    """The kind and the content."""
    name = name_of(path)
    if not is_archive(path):
        raise ModelError("it is not a wce model or lexicon", name)
    try:
        with zipfile.ZipFile(path) as archive:
            _core.check_limit("model_bytes", sum(entry.file_size for entry in archive.infolist()))
            members = {member: archive.read(member) for member in archive.namelist()}
        return _unpack(members)
    except InputError as error:
        raise ModelError(error.cause, name) from None
    except _DAMAGE:
        raise ModelError("the file is cut off or damaged", name) from None


def _unpack(members: dict[str, bytes]) -> tuple[str, dict[str, Any]]:
    manifest = json.loads(members.pop(_MANIFEST, b"{}"))
    if not isinstance(manifest, dict) or manifest.get("format") != "wce":
        raise InputError("it is not a wce model or lexicon")
    if (version := manifest["format_version"]) not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"it has format version {version!r}, from a newer wce; "
            f"this one reads up to version {FORMAT_VERSION}, so upgrade wce"
        )
    kind, content = manifest["kind"], manifest["content"]
    if manifest["sha256"] != _checksum(kind, content, members):
        raise InputError("the file was altered after it was written")

    def restore(node: dict[str, Any]) -> object:
        if "$array" not in node:
            return node
        return np.load(io.BytesIO(members.pop(node["$array"])), allow_pickle=False)

    return kind, migrated(json.loads(json.dumps(content), object_hook=restore), version)


def pack_text(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(array: np.ndarray) -> str:
    return array.tobytes().decode()

"""From the command's arguments to shards."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wce.base.options import flag
from wce.cli.console import say
from wce.errors import OptionError
from wce.io.files import content_name
from wce.io.inputs import ROLES
from wce.shards.shard import OUTPUTS, Shard

_PLACEHOLDERS = ("{dir}", "{name}")


def is_pattern(name: str) -> bool:
    return any(placeholder in name for placeholder in _PLACEHOLDERS)


def filled(pattern: str, lead: str) -> str:
    # Not `str.format`, since file names may hold other braces.
    parts = [part.replace("{name}", content_name(lead).stem) for part in pattern.split("{dir}")]
    return str(Path(lead).parent).join(parts)


def first(lists: Sequence[str] | None) -> str | None:
    return lists[0] if lists else None


def files_beside(lead: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The other files that the options name, with their placeholders filled for this one."""
    sides = {side: options[side] for side in (*ROLES, *OUTPUTS) if lead and options.get(side)}
    return {
        side: filled(names, lead or "")
        if isinstance(names, str)
        else [Path(filled(str(name), lead or "")) for name in names]
        for side, names in sides.items()
    }


def shards_of(
    leads: Sequence[str] | None,
    options: dict[str, Any],
    role: str = "lists",
    **more: str | None,
) -> list[Shard]:
    """Makes a shard for each of `leads`, whose names fill the placeholders of the other files.

    It takes those out of the `options`. It gives no shards for a plain call, with one file and
    neither placeholders nor a scheduler.
    """
    sides = {side: options.get(side) for side in ROLES} | more
    given = {
        side: [it] if isinstance(it, str) else list(map(str, it))
        for side, it in sides.items()
        if it
    }
    patterns = [is_pattern(name) for names in given.values() for name in names]
    if len(leads or ()) < 2 and "client" not in options and not any(patterns):
        return []
    if not leads:
        raise OptionError("shards take their names from the lists, and none are given")
    if "output" in sides and sides["output"] in (None, "-"):
        raise OptionError(
            "each shard writes a file, so give --output with {name} or {dir} in it; "
            "a file that is no shard needs its option, such as --source or --with"
        )
    for side, names in given.items():
        options.pop(side, None)
        if len(leads) > 1 and not all(map(is_pattern, names)):
            called = "the last file" if role == "source" else flag(side).replace("others", "with")
            raise OptionError(
                f"there are {len(leads)} shards, {leads[0]} to {leads[-1]}, and each needs its own "
                f"file; put {{name}} or {{dir}} in {called}"
            )

    each: list[dict[str, Any]] = [files_beside(lead, sides) | {role: lead} for lead in leads]
    return [Shard(**files) for files in each]


def report(written: Sequence[Path], shards: Sequence[Shard]) -> None:
    say(f"Wrote {len(written)} of {len(shards)} shards; {len(shards) - len(written)} up to date.")

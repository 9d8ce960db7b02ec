"""Prints the table in docs/features.md, from the columns' declarations."""

from wce import _core


def table():
    columns = _core.declared_columns(1)
    names = {it["name"] for it in columns}
    rows = ["| Feature | Set | Needs | Is |", "| --- | --- | --- | --- |"]
    for it in columns:
        name = it["name"]
        is_view = name.partition(":")[0] in ("Previous", "Next", "Window", "Mean")
        if not is_view and name[0] not in "23" and not name.startswith(("1-Prob", "1-Rank")):
            mark = " †" * (f"Mean:{name}" in names)
            rows.append(
                f"| `{name}`{mark} | {it['set']} | {', '.join(it['needs'])} | {it['meaning']} |"
            )
    return "\n".join(rows)


if __name__ == "__main__":
    print(table())

"""The index of a pandas frame, in a table of pyarrow's.

pandas stores an index that is a range as a note in the table's metadata, and any other as a column.
A note is no longer true once some of the rows have been dropped.
"""

import json
from typing import Any

import numpy as np

from wce.base.extras import require

# In the note on a column: that it stands for a range.
_WAS_RANGE = {"range": True}


def _notes(rows: Any) -> Any:
    return json.loads((rows.schema.metadata or {}).get(b"pandas", b"{}"))


def _with_notes(rows: Any, notes: Any) -> Any:
    return rows.replace_schema_metadata(rows.schema.metadata | {b"pandas": json.dumps(notes)})


def with_index_column(rows: Any, first: int) -> Any:
    """Makes a column of an index that is a range. `first` is the rows' place in their table."""
    match (notes := _notes(rows)).get("index_columns"):
        case [{"kind": "range", "start": start, "step": step, "name": name}]:
            field = "__index_level_0__" if name is None or name in rows.schema.names else str(name)
            kinds = {"pandas_type": "int64", "numpy_type": "int64", "metadata": _WAS_RANGE}
            notes["index_columns"] = [field]
            notes["columns"].append({"name": name, "field_name": field} | kinds)
            labels = start + step * np.arange(first, first + len(rows), dtype=np.int64)
            column = require("pyarrow", "parquet").array(labels)
            return _with_notes(rows.append_column(field, column), notes)
    return rows


def without_index_column(rows: Any) -> Any:
    """Undoes `with_index_column`, if the labels that are left are evenly spaced."""
    notes = _notes(rows)
    if not notes.get("columns") or notes["columns"][-1].get("metadata") != _WAS_RANGE:
        return rows
    column = notes["columns"].pop()
    labels = rows[column["field_name"]].to_numpy()
    steps = np.unique(np.diff(labels)).tolist() or [1]
    if len(steps) > 1:
        return rows
    start = int(labels[0]) if len(labels) else 0
    bounds = {"start": start, "stop": start + steps[0] * len(labels), "step": steps[0]}
    notes["index_columns"] = [{"kind": "range", "name": column["name"]} | bounds]
    return _with_notes(rows.drop_columns(column["field_name"]), notes)

# Copyright 2026 The arrowwire Authors
# SPDX-License-Identifier: Apache-2.0
"""Checks DIR/rowio.arrow, and writes the same rows to DIR as pyarrow and polars would."""

import sys
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow as pa

day = datetime(2026, 3, 4, tzinfo=timezone.utc)
columns = {
    "id": [1, 2],
    "symbol": ["Ø", "B"],
    "note": ["a note of more than twelve bytes", None],
    "time": [day + timedelta(microseconds=1), day],
    "day": [day.date(), day.date()],
    "wait": [timedelta(minutes=1), timedelta()],
    "price": [Decimal("-1.50"), Decimal("0.00")],
    "raw": [b"\0\1", b""],
    "levels": [[0.5, 2.0], []],
    "at": [{"X": 1.0, "Y": 2.0}, None],
}
counts = [[("k", 3)], []]

folder = Path(sys.argv[1])
ours = pa.ipc.open_file(folder / "rowio.arrow").read_all()
ours.validate(full=True)
assert ours.to_pydict() == columns | {"counts": counts}, ours
frame = pl.read_ipc(folder / "rowio.arrow")
assert frame.drop("counts").to_dict(as_series=False) == columns, frame

# Each library chooses its own types for the values.
maps = pa.array(counts, pa.map_(pa.string(), pa.int64()))
table = pa.table(columns | {"counts": maps})
with pa.ipc.new_stream(folder / "pyarrow.arrows", table.schema) as writer:
    writer.write_table(table)
frame = pl.DataFrame(columns).with_columns(pl.col("symbol").cast(pl.Categorical), counts=pl.from_arrow(maps))
frame.write_ipc(folder / "polars.arrow", compression="lz4")

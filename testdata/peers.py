# Copyright 2026 The arrowwire Authors
# SPDX-License-Identifier: Apache-2.0
"""What other Arrow libraries make of our files. The Go tests run this.

peers.py digests FILE...   pyarrow's values, as corpus/pyarrow.tsv holds them
peers.py compare           checks lines of ORIGINAL, COPY and READERS on stdin
"""

import hashlib
import sys
from pathlib import Path

import pyarrow as pa

T = pa.types


def is_file(path):
    return Path(path).read_bytes().startswith(b"ARROW1")


def batches(path):
    if is_file(path):
        reader = pa.ipc.open_file(path)
        return reader.schema, [reader.get_batch(i) for i in range(reader.num_record_batches)]
    reader = pa.ipc.open_stream(path)
    return reader.schema, list(reader)


def spell(a):
    """Each row of an array, in the form of internal/testkit/canon."""
    t = a.type
    if len(a) == 0:
        return []
    if isinstance(t, pa.BaseExtensionType):
        return spell(a.storage)
    if T.is_null(t):
        return ["null"] * len(a)
    if T.is_dictionary(t):
        values = spell(a.dictionary)
        return ["null" if i is None else values[i] for i in a.indices.to_pylist()]
    if T.is_run_end_encoded(t):
        ends = a.run_ends.to_pylist()
        values = spell(a.values)
        rows = [v for v, start, end in zip(values, [0] + ends, ends) for _ in range(end - start)]
        return rows[a.offset : a.offset + len(a)]
    if T.is_union(t):
        children = {code: spell(a.field(k)) for k, code in enumerate(t.type_codes)}
        rows = a.offsets.to_pylist() if t.mode == "dense" else range(len(a))
        return [children[code][row] for code, row in zip(a.type_codes.to_pylist(), rows)]
    if T.is_struct(t):
        children = [spell(a.field(k)) for k in range(t.num_fields)]
        rows = ["{" + "".join(c[i] + "," for c in children) + "}" for i in range(len(a))]
    elif T.is_nested(t):
        if T.is_fixed_size_list(t):
            starts = [(a.offset + i) * t.list_size for i in range(len(a) + 1)]
        else:
            starts = a.offsets.to_pylist()
        is_view = T.is_list_view(t) or T.is_large_list_view(t)
        ends = [s + n for s, n in zip(starts, a.sizes.to_pylist())] if is_view else starts[1:]
        items = spell(a.values)
        rows = ["[" + "".join(v + "," for v in items[s:e]) + "]" for s, e in zip(starts, ends)]
    elif T.is_boolean(t):
        rows = [str(v).lower() for v in a.to_pylist()]
    elif "string" in str(t) or "binary" in str(t):
        rows = [(v.encode() if isinstance(v, str) else v or b"").hex() for v in a.to_pylist()]
    else:
        data, width = a.buffers()[1].to_pybytes(), t.byte_width
        rows = [data[i * width : (i + 1) * width].hex() for i in range(a.offset, a.offset + len(a))]
    return [row if valid else "null" for row, valid in zip(rows, a.is_valid().to_pylist())]


def digests(paths):
    for path in paths:
        text = "".join("".join(v + "," for v in spell(c)) + "\n" for b in batches(path)[1] for c in b.columns)
        print(Path(path).name, hashlib.sha256(text.encode()).hexdigest(), sep="\t")


def by_pyarrow(original, copy):
    (schema, before), (new_schema, after) = batches(original), batches(copy)
    assert schema.equals(new_schema, check_metadata=True), f"{schema}\nbecame\n{new_schema}"
    for batch in after:
        batch.validate()
    a, b = pa.Table.from_batches(before, schema), pa.Table.from_batches(after, schema)
    assert a.num_rows == b.num_rows, "row count"
    if not a.equals(b):  # which NaNs, and dictionaries that differ in unused values, cause
        for i in range(len(schema)):
            x, y = ([v for batch in side for v in spell(batch.column(i))] for side in (before, after))
            assert x == y, f"column {i}"


def by_polars(original, copy):
    import polars

    frame = (polars.read_ipc if is_file(copy) else polars.read_ipc_stream)(copy)
    schema, before = batches(original)
    assert frame.equals(polars.from_arrow(pa.Table.from_batches(before, schema))), "polars reads other values"


def by_arro3(original, copy):
    import arro3.io

    reader = (arro3.io.read_ipc if is_file(copy) else arro3.io.read_ipc_stream)(copy)
    schema, before = batches(original)
    a, b = pa.table(reader.read_all()), pa.Table.from_batches(before, schema)
    assert a.equals(b) or a.to_pylist() == b.to_pylist(), "arrow-rs reads other values"


def by_pyarrow_stream(original, copy):
    """Reads the stream that lies in a file, after its opening magic."""
    inner = Path(copy + ".stream")
    inner.write_bytes(Path(copy).read_bytes()[8:])
    by_pyarrow(original, str(inner))


def refused_by_all(original, copy):
    """Each library reads the original, and fails on the copy."""
    import arro3.io
    import duckdb
    import polars

    def by_duckdb(path):
        return duckdb.from_arrow(pa.ipc.open_stream(path)).fetchall()

    if is_file(original):
        readers = [batches, polars.read_ipc, lambda path: arro3.io.read_ipc(path).read_all()]
    else:
        readers = [batches, polars.read_ipc_stream, lambda path: arro3.io.read_ipc_stream(path).read_all(), by_duckdb]
    for read in readers:
        read(original)
        try:
            read(copy)
        except Exception:
            continue
        raise AssertionError(f"{read} takes it for whole")


def compare():
    readers = {"pyarrow": by_pyarrow, "polars": by_polars, "arro3": by_arro3}
    readers |= {"pyarrow-stream": by_pyarrow_stream, "refused": refused_by_all}
    count = 0
    for line in sys.stdin:
        original, copy, names = line.rstrip("\n").split("\t")
        for name in names.split():
            try:
                readers[name](original, copy)
                count += 1
            except Exception as error:  # report every file, not just the first
                print(f"FAIL {name} {copy}: {error!r}")
    print(count, "comparisons passed")


if __name__ == "__main__":
    if sys.argv[1] == "digests":
        digests(sys.argv[2:])
    else:
        compare()

# Copyright 2026 The arrowwire Authors
# SPDX-License-Identifier: Apache-2.0

"""The clients of the manual's HTTP recipe. The argument is the URL of the test's server."""

import datetime
import http.client
import io
import sys
import urllib.error
import urllib.request

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa

opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(path, body=None):
    return opener.open(sys.argv[1] + path, body)


def by_pyarrow(path):
    return pa.ipc.open_stream(call(path)).read_all().to_pylist()


def by_polars(path):
    return pl.read_ipc_stream(io.BytesIO(call(path).read())).to_dicts()


def fails(read, path):
    try:
        read(path)
    except (OSError, http.client.HTTPException, pa.ArrowException, pl.exceptions.PolarsError):
        return True
    return False


first = {
    "id": 1, "name": "Ø", "weight": 0.5, "sold": True, "day": datetime.date(2026, 3, 4),
    "at": datetime.datetime(2026, 3, 4, 9, 30, tzinfo=datetime.timezone.utc), "raw": b"\x01", "price": "19.99", "next": 2,
}
for read in by_pyarrow, by_polars:
    rows = read("/table")
    assert rows == [first, dict.fromkeys(first) | {"id": 2, "next": 3}], rows
    assert read("/empty") == []
    for path in "/late", "/misfit", "/wrong", "/buffered/late", "/buffered/misfit":
        assert fails(read, path), (read, path)
assert len(call("/buffered/late").read()) > 8 * 60000, "the failure came before any batch"


def stream(table, **options):
    out = io.BytesIO()
    with pa.ipc.new_stream(out, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=100_000)
    return out.getvalue()


items = {"sku": ["a", "more than twelve bytes"], "count": [1, 2]}
plain = stream(pa.table(items))
newest = pl.CompatLevel.newest()
views = pl.DataFrame(items).write_ipc_stream(None, compat_level=newest).getvalue()
file = pl.DataFrame(items).write_ipc(None, compat_level=newest).getvalue()
large = pa.Table.from_pandas(pd.DataFrame(items).astype({"sku": "string[pyarrow]"}))
narrow = pa.table(duckdb.sql("FROM (VALUES ('a', 1), ('more than twelve bytes', 2)) t(sku, count)"))
assert pa.ipc.open_stream(views).schema.field("sku").type == pa.string_view()
assert large.schema.field("sku").type == pa.large_string()
assert narrow.schema.field("count").type == pa.int32()
for body in plain, views, file, stream(large), stream(narrow):
    assert call("/", body).status == 200


def refusal(body):
    try:
        call("/", body)
    except urllib.error.HTTPError as error:
        assert error.code == 400, error
        return error.read().decode()
    raise AssertionError("the upload was taken")


def repeated(sku, n):
    return stream(pa.table({"sku": pa.repeat(sku, n), "count": pa.repeat(1, n)}), compression="zstd")


assert "end marker" in refusal(plain[:-8])
assert "count" in refusal(stream(pa.table({"sku": ["a"], "count": [1.5]})))
assert "limit" in refusal(repeated("x" * (1 << 20), 33))
assert "too large" in refusal(repeated("x", 500_001))

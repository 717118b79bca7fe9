# Copyright 2026 The arrowwire Authors
# SPDX-License-Identifier: Apache-2.0
"""Ordinary columns, as pyarrow compresses them by default. The Go tests run this.

columns.py DIR SEED ROWS BATCH_ROWS...   writes DIR/NAME-BATCH_ROWS.{plain,lz4,zstd}
"""

import decimal
import json
import sys
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pyarrow as pa


def integers(rng, n):
    for bits in (8, 16, 32, 64):
        kind, most = f"int{bits}", 2 ** (bits - 1) - 1
        shapes = {
            "random": rng.integers(-most, most, n),
            "tens": rng.integers(0, 10, n),
            "hundreds": rng.integers(0, min(most, 500), n),
            "thousands": rng.integers(0, min(most, 20_000), n),
            "millions": rng.integers(0, min(most, 5_000_000), n),
            "signed": rng.normal(0, 30, n).round(),
            "skewed": rng.zipf(1.3, n) % most,
            "sparse": rng.integers(1, 100, n) * (rng.random(n) < 0.05),
            "runs": np.repeat(rng.integers(0, most, n), rng.geometric(0.1, n))[:n],
            "keys": rng.integers(0, most, 300)[rng.integers(0, 300, n)],
            "counter": np.arange(n) % most,
            "cycle": np.resize(rng.integers(0, most, 1000), n),
        }
        for name, values in shapes.items():
            yield f"{kind}_{name}", values.astype(kind)
        for name in ("random", "thousands", "millions", "skewed"):
            yield f"{kind}_{name}_sorted", np.sort(shapes[name]).astype(kind)


def times(rng, n):
    for name, tick in (("s", 1), ("ms", 10**3), ("ns", 10**9)):
        start = 1_700_000_000 * tick
        yield f"time_{name}_regular", start + np.arange(n) * 60 * tick
        yield f"time_{name}_arrivals", start + rng.exponential(2 * tick, n).cumsum().astype("int64")
        yield f"time_{name}_shuffled", start + rng.integers(0, 86_400 * 365, n) * tick
    yield "date", (19_000 + rng.integers(0, 2000, n)).astype("int32")


def floats(rng, n):
    shapes = {
        "uniform": rng.random(n),
        "normal": rng.normal(0, 1, n),
        "sorted": np.sort(rng.random(n)),
        "prices": rng.lognormal(3, 1, n).round(2),
        "walk": (100 + rng.normal(0, 0.02, n).cumsum()).round(2),
        "whole": rng.integers(0, 1000, n),
        "few": rng.random(12)[rng.integers(0, 12, n)],
        "wave": np.sin(np.arange(n) / 500),
    }
    for kind in ("float16", "float32", "float64"):
        for name, values in shapes.items():
            yield f"{kind}_{name}", values.astype(kind)


def decimals(rng, n):
    for name, most in (("small", 5000), ("large", 10**12)):
        values = [decimal.Decimal(int(v)).scaleb(-2) for v in rng.integers(-most // 10, most, n)]
        yield f"decimal128_{name}", pa.array(values, pa.decimal128(20, 2))
        yield f"decimal128_{name}_sorted", pa.array(sorted(values), pa.decimal128(20, 2))
        yield f"decimal256_{name}", pa.array(values, pa.decimal256(40, 2))


def texts(rng, n):
    prose = " ".join(" ".join(topics.values()).split())
    words = sorted(set(prose.split()))
    pick = lambda count: [words[i] for i in rng.integers(0, count, n)]  # noqa: E731
    uuids = [rng.bytes(16) for _ in range(n)]
    shapes = {
        "prose": [prose[at : at + 60] for at in range(0, min(len(prose), 60 * n), 60)],
        "words": pick(len(words)),
        "words_sorted": sorted(pick(len(words))),
        "labels": [("new", "paid", "shipped", "returned to sender")[i] for i in rng.integers(0, 4, n)],
        "codes": [f"{chr(65 + i % 26)}{chr(65 + i // 26)}X" for i in rng.integers(0, 200, n)],
        "hex": [u.hex() for u in uuids],
        "ids": [f"user-{i:08d}" for i in range(n)],
        "paths": [f"/api/v2/{w}/{i}?page={i % 7}" for w, i in zip(pick(50), rng.integers(0, 10**5, n))],
        "json": [json.dumps({"id": i, "name": w, "ok": i % 3 == 0}) for i, w in enumerate(pick(2000))],
    }
    for name, values in shapes.items():
        for kind in (pa.string(), pa.large_string()):
            yield f"{kind}_{name}", pa.array(values, kind)
        yield f"view_{name}", values
    yield "uuid", pa.array(uuids, pa.binary(16))
    yield "uuid_keys", pa.array([uuids[i] for i in rng.integers(0, 500, n)], pa.binary(16))
    yield "mac", pa.array([b"\x00\x1b\x44" + u[:3] for u in uuids], pa.binary(6))


def others(rng, n):
    for name, share in (("even", 0.5), ("rare", 0.02)):
        yield f"bool_{name}", rng.random(n) < share
    for name, sizes in (("short", rng.poisson(2, n)), ("empty", rng.poisson(0.1, n)), ("equal", np.full(n, 3))):
        offsets = np.concatenate([[0], sizes.cumsum()]).astype("int32")
        yield f"list_{name}", pa.ListArray.from_arrays(offsets, rng.integers(0, 4, offsets[-1]).astype("int8"))


def columns(rng, n):
    for family in (integers, times, floats, decimals, texts, others):
        for name, values in family(rng, n):
            yield name, values
            if isinstance(values, np.ndarray) and values.itemsize >= 4:
                nulls = rng.random(n) < 0.2
                yield f"{name}_nulls", pa.array(values * ~nulls, mask=nulls)


def write(path, values, batch_rows):
    """A list is made into string views, batch by batch, so that each has its own text."""
    kind = pa.string_view() if isinstance(values, list) else None
    parts = (values[at : at + batch_rows] for at in range(0, min(len(values), 16 * batch_rows), batch_rows))
    batches = [pa.record_batch([pa.array(part, kind)], names=["c"]) for part in parts]
    for codec in (None, "lz4", "zstd"):
        options = pa.ipc.IpcWriteOptions(compression=codec)
        with pa.ipc.new_stream(f"{path}.{codec or 'plain'}", batches[0].schema, options=options) as writer:
            for batch in batches:
                writer.write_batch(batch)


if __name__ == "__main__":
    folder, seed, rows, *batch_sizes = sys.argv[1:]
    for name, values in columns(np.random.default_rng(int(seed)), int(rows)):
        for batch_rows in batch_sizes:
            write(Path(folder, f"{name}-{batch_rows}"), values, int(batch_rows))

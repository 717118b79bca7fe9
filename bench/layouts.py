"""Write one stream for each layout whose checks the workloads do not stress.

Usage: python layouts.py DIR      (needs pyarrow, numpy)

Each has one column, in 8 batches of 32,768 rows, and becomes NAME.plain.arrows.
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa

ROWS = 32_768
PLACES = np.array("Zürich São_Paulo Kraków Москва 東京 Αθήνα Reykjavík Oslo القاهرة 서울 Lima 🌍".split())


def offsets(rng):
    return np.concatenate([[0], np.cumsum(rng.integers(0, 6, ROWS))]).astype(np.int32)


def numbers(rng, n):
    return pa.array(rng.integers(0, 1000, n))


def sparse(rng):
    tags = pa.array(rng.integers(0, 3, ROWS, np.int8))
    return pa.UnionArray.from_sparse(tags, [numbers(rng, ROWS) for _ in range(3)])


def dense(rng):
    tags = rng.integers(0, 3, ROWS, np.int8)
    rows = np.zeros(ROWS, np.int32)
    counts = np.bincount(tags)
    for tag, count in enumerate(counts):
        rows[tags == tag] = np.arange(count)
    return pa.UnionArray.from_dense(pa.array(tags), pa.array(rows), [numbers(rng, n) for n in counts])


def runs(rng):
    ends = np.unique(np.append(rng.integers(1, ROWS, ROWS // 4), ROWS)).astype(np.int32)
    return pa.RunEndEncodedArray.from_arrays(pa.array(ends), numbers(rng, len(ends)))


def listviews(rng):
    bounds, order = offsets(rng), rng.permutation(ROWS)
    return pa.ListViewArray.from_arrays(bounds[:-1][order], np.diff(bounds)[order], numbers(rng, bounds[-1]))


def maps(rng):
    bounds = offsets(rng)
    return pa.MapArray.from_arrays(bounds, numbers(rng, bounds[-1]), numbers(rng, bounds[-1]))


def unicode(rng):
    return pa.array([" ".join(rng.choice(PLACES, n)) for n in rng.integers(1, 6, ROWS)])


def unicodeviews(rng):
    return pa.array(unicode(rng).to_pylist(), pa.string_view())


def main(directory):
    directory.mkdir(parents=True, exist_ok=True)
    for make in (sparse, dense, runs, listviews, maps, unicode, unicodeviews):
        rng = np.random.default_rng(15)
        batches = [pa.record_batch({"column": make(rng)}) for _ in range(8)]
        with pa.ipc.new_stream(str(directory / f"{make.__name__}.plain.arrows"), batches[0].schema) as writer:
            for batch in batches:
                writer.write_batch(batch)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

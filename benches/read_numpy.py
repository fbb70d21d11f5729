"""Times numpy.loadtxt on the tables that `cargo bench --bench read` has just read."""

import json
import statistics
import time
from pathlib import Path

import numpy as np

TARGET = Path(__file__).resolve().parent.parent / "target"
SIZE = "1000000"
TABLES = {
    "points.csv": (",", np.float64),
    "rounded.csv": (",", np.float64),
    "points.txt": (None, np.float64),
    "edges.csv": (",", np.uint32),
}


def main() -> None:
    print(f"{'table':12} {'MB':>5} {'hyperslice':>11} {'loadtxt':>9} {'ratio':>6}")
    for name, (delimiter, dtype) in TABLES.items():
        path = TARGET / "tmp/read" / SIZE / name
        estimates = TARGET / "criterion/read" / name / SIZE / "new/estimates.json"
        ours = json.loads(estimates.read_text())["median"]["point_estimate"] / 1e6
        times = []
        for _ in range(3):
            start = time.perf_counter()
            np.loadtxt(path, delimiter=delimiter, dtype=dtype)
            times.append(1e3 * (time.perf_counter() - start))
        theirs = statistics.median(times)
        megabytes = path.stat().st_size / 1e6
        print(f"{name:12} {megabytes:5.0f} {ours:8.0f} ms {theirs:6.0f} ms {theirs / ours:5.1f}×")


if __name__ == "__main__":
    main()

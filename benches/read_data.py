"""Times `hyperslice info` on paths, neighbours and wide tables, beside NumPy, pandas and scikit-learn.

    pip install numpy pandas scipy scikit-learn
    python benches/read_data.py target/release/hyperslice [paths] [neighbors] [pca]

Our time is that of the whole command. The other side's is that of loading and computing, without Python's start.
Each is the least of three runs from the page cache, and the two sides must agree on the result.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import cKDTree
from sklearn.decomposition import PCA

RANDOM = np.random.default_rng(15)
EDGES = itemgetter("edges")


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        result = work()
        runs.append(time.perf_counter() - start)
    return min(runs), result


def compare(name: str, arguments: list[str | Path], theirs: Callable[[], Any], ours: Callable[[Any], Any]) -> None:
    """`ours` picks from the command's report what `theirs` computes."""
    our_time, report = timed(lambda: subprocess.check_output([sys.argv[1], "info", "--json", *arguments]))
    their_time, expected = timed(theirs)
    np.testing.assert_allclose(ours(json.loads(report)), expected, rtol=1e-7)
    print(f"{name:44} {our_time:6.2f} s {their_time:6.2f} s", flush=True)


def paths(folder: Path) -> None:
    walks = RANDOM.normal(size=(1000, 10_000, 4)).cumsum(axis=1)
    np.save(folder / "walks.npy", walks)

    def joined(runs: NDArray[Any]) -> int:
        first = np.flatnonzero(runs[1:] == runs[:-1])
        return len(np.column_stack([first, first + 1]))

    def of_array() -> int:
        count, steps, _ = np.load(folder / "walks.npy").shape
        return joined(np.arange(count).repeat(steps))

    compare("(1000, 10000, 4) array", [folder / "walks.npy"], of_array, EDGES)
    rows = [",".join(f"{x:.4f}" for x in row) + "\n" for row in walks[0]]
    for kind, prefix in [("number", ""), ("name", "run_")]:
        table = folder / "walks.csv"
        with table.open("w") as file:
            file.write("run,x,y,z,w\n")
            file.writelines(f"{prefix}{run},".join(["", *rows]) for run in range(1000))

        def of_table(table: Path = table) -> int:
            return joined(pd.read_csv(table)["run"].to_numpy())

        compare(f"CSV of 10 million rows, paths by {kind}", [table, "--paths=run"], of_table, EDGES)


def neighbors(folder: Path) -> None:
    points = RANDOM.normal(size=(300_000, 4))
    np.savez(folder / "graph.npz", points=points, near=cKDTree(points).query(points, 16, workers=-1)[1])

    def pairs() -> int:
        near = np.load(folder / "graph.npz")["near"]
        own = np.arange(len(near))[:, None]
        keys = np.sort((np.minimum(own, near) * len(near) + np.maximum(own, near))[own != near])
        return 1 + int(np.count_nonzero(np.diff(keys)))

    archive = folder / "graph.npz"
    compare("300,000 × 16 neighbours", [f"{archive}:points", "--neighbors", f"{archive}:near"], pairs, EDGES)


def pca(folder: Path) -> None:
    # Noise is the hardest case: its eigenvalues lie close together.
    for rows, columns, solver in [(100_000, 784, "covariance_eigh"), (1000, 20_000, "arpack")]:
        np.save(folder / "wide.npy", RANDOM.standard_normal((rows, columns)))

        def greatest(solver: str = solver) -> object:
            return PCA(4, svd_solver=solver).fit_transform(np.load(folder / "wide.npy")).max(axis=0)

        name = f"4 components of {rows:,} × {columns:,}"
        compare(name, [folder / "wide.npy", "--pca", "4"], greatest, lambda report: report["bounds"]["max"])


def main() -> None:
    print(f"{'':44} {'ours':>8} {'theirs':>8}")
    for case in [paths, neighbors, pca]:
        if case.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with tempfile.TemporaryDirectory() as folder:
                case(Path(folder))


if __name__ == "__main__":
    main()

"""Draws the same edges and points with datashader and with hyperslice's CPU path, at 1920×1080.

    pip install numpy scipy pandas datashader
    python benches/against_datashader.py target/release/hyperslice

datashader gets its quickest warm pipeline: f32 arrays in memory, a projection in NumPy, `Canvas.line` on a thread
for each core or `Canvas.points`, and `shade`. It encodes no PNG. A frame of hyperslice is what each further frame
adds to a sequence of PNGs, and its still is the whole command, from the .npy files to the PNG.
"""

import argparse
import functools
import operator
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import datashader
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]
Mesh = tuple[Floats, Indices | None]

WIDTH, HEIGHT = 1920, 1080
ANGLES_DEG = {"xy": 9, "xw": 31, "yw": -17, "zw": 43}
# Frames in the shorter and the longer sequence.
FRAMES = (4, 36)
RUNS = 3
THREADS = os.cpu_count() or 1


def lattice(random: np.random.Generator) -> Mesh:
    """6.5 million edges of a bent lattice, with both vertices and edges in random order."""
    side = 36
    points = np.stack(np.meshgrid(*[np.linspace(-1, 1, side)] * 4, indexing="ij"), -1).reshape(-1, 4)
    points += 0.15 * np.sin(2.5 * np.roll(points, 1, axis=1))
    ids = random.permutation(side**4).reshape((side,) * 4)
    ends = [[np.delete(ids, end, axis).ravel() for end in (-1, 0)] for axis in range(4)]
    vertices = np.empty_like(points, np.float32)
    vertices[ids.ravel()] = points
    return vertices, random.permutation(np.concatenate(ends, axis=1).T).astype(np.int32)


def paths(random: np.random.Generator) -> Mesh:
    """2,000 smooth paths of 3,000 edges each."""
    count, steps = 2000, 3001
    speeds, phases = random.uniform(2, 9, (2, count, 1, 4))
    vertices = np.sin(speeds * np.linspace(0, 1, steps)[:, None] + phases).reshape(-1, 4)
    starts = np.arange(count * steps).reshape(count, steps)[:, :-1].ravel()
    return vertices.astype(np.float32), np.stack([starts, starts + 1], -1).astype(np.int32)


def neighbours(random: np.random.Generator) -> Mesh:
    """Each of 500,000 normally distributed points, joined to its eight nearest."""
    vertices = random.standard_normal((500_000, 4), np.float32)
    nearest = KDTree(vertices).query(vertices, 9, workers=-1)[1][:, 1:]
    return vertices, np.stack([np.repeat(np.arange(len(vertices)), 8), nearest.ravel()], -1).astype(np.int32)


def points(random: np.random.Generator) -> Mesh:
    """Ten million normally distributed points."""
    return random.standard_normal((10_000_000, 4), np.float32), None


def rotation() -> Floats:
    matrix = np.eye(4)
    for plane, angle in ANGLES_DEG.items():
        axes, turn = ["xyzw".index(axis) for axis in plane], np.eye(4)
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        turn[np.ix_(axes, axes)] = [[cos, -sin], [sin, cos]]
        matrix = matrix @ turn
    return matrix.astype(np.float32)


def median_ms(work: Callable[[], object]) -> float:
    """After one run that warms the caches and the compiler."""
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def time_datashader(vertices: Floats, edges: Indices | None) -> float:
    rows, distance = rotation()[[0, 1, 3]], np.float32(3 * np.linalg.norm(vertices, axis=1).max())

    def project() -> tuple[Floats, Floats]:
        x, y, w = rows @ vertices.T
        scale = distance / (distance - w)
        return x * scale, y * scale

    half_height = float(np.abs(project()[1]).max()) / 0.92
    half_width = half_height * WIDTH / HEIGHT
    canvas = datashader.Canvas(WIDTH, HEIGHT, (-half_width, half_width), (-half_height, half_height))
    shares = [] if edges is None else [np.ascontiguousarray(part.T) for part in np.array_split(edges, THREADS)]

    def frame() -> None:
        x, y = project()

        def lines(ends: Indices) -> object:
            table = pd.DataFrame({"x0": x[ends[0]], "x1": x[ends[1]], "y0": y[ends[0]], "y1": y[ends[1]]}, copy=False)
            return canvas.line(table, ["x0", "x1"], ["y0", "y1"], agg=datashader.count(), axis=1)

        if shares:
            counts = functools.reduce(operator.add, pool.map(lines, shares))
        else:
            counts = canvas.points(pd.DataFrame({"x": x, "y": y}, copy=False), "x", "y")
        datashader.transfer_functions.shade(counts, how="log")

    with ThreadPoolExecutor(THREADS) as pool:
        return median_ms(frame)


def time_hyperslice(command: Path, vertices: Floats, edges: Indices | None) -> list[float]:
    """A frame, a still, and a still of a section."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/vertices.npy", vertices)
        pose = ",".join(f"{plane}={angle}" for plane, angle in ANGLES_DEG.items())
        common = [str(command), "render", f"{folder}/vertices.npy", "--backend", "cpu", "--rotate", pose]
        if edges is not None:
            np.save(f"{folder}/edges.npy", edges)
            common += ["--edges", f"{folder}/edges.npy"]

        def render(name: str, *flags: str) -> None:
            # Replacing a file waits for the disk, which writing a new one does not.
            output = Path(tempfile.mkdtemp(dir=folder)) / name
            subprocess.run([*common, *flags, "-o", str(output)], check=True, capture_output=True)

        def sequence_ms(frames: int) -> float:
            return median_ms(
                lambda: render("%d.png", "--style", "density", "--spin", "xw=5", "--frames", f"0..{frames}")
            )

        return [
            (sequence_ms(FRAMES[1]) - sequence_ms(FRAMES[0])) / (FRAMES[1] - FRAMES[0]),
            median_ms(lambda: render("still.png", "--style", "density")),
            median_ms(lambda: render("cut.png", "--at", "0.1", *(["--thickness", "0.05"] if edges is None else []))),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hyperslice", type=Path, help="the command")
    command = parser.parse_args().hyperslice

    print(f"datashader {datashader.__version__}, {THREADS} threads; times in ms")
    print(f"{'':12}{'datashader':>12}{'frame':>16}{'still':>16}{'still, cut':>12}")
    for make in (lattice, paths, neighbours, points):
        mesh = make(np.random.default_rng(0))
        theirs, (frame, still, cut) = time_datashader(*mesh), time_hyperslice(command, *mesh)
        beside = "".join(f"{ours:9.1f}{theirs / ours:6.1f}×" for ours in (frame, still))
        print(f"{make.__name__:12}{theirs:12.1f}{beside}{cut:12.1f}", flush=True)


if __name__ == "__main__":
    main()

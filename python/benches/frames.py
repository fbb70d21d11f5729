"""Times frames of density at 1920×1080 on the CPU path through Python, beside Rust's and datashader's.

    pip install . scipy pandas datashader
    python python/benches/frames.py

Each frame has another angle and is framed anew. Python's and Rust's take turns, and each figure is a median.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import hyperslice as hs

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "benches"))
import against_datashader as theirs

RUST = ["cargo", "bench", "--quiet", "--package", "hyperslice-python", "--bench", "frame", "--"]
WARMING, FRAMES = 3, 41


def tiny(random: np.random.Generator) -> theirs.Mesh:
    """So little work that the host's own shows."""
    return random.standard_normal((1000, 4), np.float32), None


def time_frames(vertices: theirs.Floats, edges: theirs.Indices | None) -> list[float]:
    """Python's, Rust's, and the difference."""
    mesh, times = hs.Mesh(vertices, edges=edges), []
    with tempfile.TemporaryDirectory() as folder:
        files = {f"{folder}/{name}.npy": table for name, table in [("v", vertices), ("e", edges)] if table is not None}
        for path, table in files.items():
            np.save(path, table)
        with subprocess.Popen(
            [*RUST, *files], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as rust:
            assert rust.stdin and rust.stdout
            for frame in range(WARMING + FRAMES):
                angles = theirs.ANGLES_DEG | {"yz": frame}
                pose = ",".join(f"{plane}={angle}" for plane, angle in angles.items())
                print(f"style=density rotate={pose}", file=rust.stdin, flush=True)
                from_rust, start = float(rust.stdout.readline()), time.perf_counter()
                np.asarray(mesh.render(style="density", rotate=angles, backend="cpu"))
                from_python = 1e3 * (time.perf_counter() - start)
                times.append((from_python, from_rust, from_python - from_rust))
    return [statistics.median(column) for column in zip(*times[WARMING:], strict=True)]


def time_import() -> float:
    script = "import numpy, time; t = time.perf_counter(); import hyperslice; print(1e3 * (time.perf_counter() - t))"
    return statistics.median(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7))


def main() -> None:
    print(f"datashader {theirs.datashader.__version__}, {theirs.THREADS} threads; times in ms")  # type: ignore[attr-defined]
    print(f"{'':12}{'datashader':>12}{'Python':>16}{'Rust':>9}{'more':>7}")
    for make in (theirs.lattice, theirs.paths, theirs.neighbours, theirs.points, tiny):
        mesh = make(np.random.default_rng(0))
        baseline, (python, rust, more) = theirs.time_datashader(*mesh), time_frames(*mesh)
        print(
            f"{make.__name__:12}{baseline:12.1f}{python:9.1f}{baseline / python:6.1f}×{rust:9.1f}{more:7.2f}",
            flush=True,
        )
    print(f"import, beyond NumPy's: {time_import():.1f}")


if __name__ == "__main__":
    main()

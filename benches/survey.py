"""Times the command on awkward inputs that nothing was tuned to, and prints a Markdown table.

    pip install numpy
    python benches/survey.py target/release/hyperslice [STAR.off]

Frames are those of `hyperslice bench`. The last columns are the wall time of `hyperslice render`, from
the start of the process to the finished PNG.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

POSE = "--rotate xw=31,yw=-17,zw=43,xy=9"


def write_inputs(folder: Path) -> None:
    random = np.random.default_rng(8)

    def save(name: str, vertices: np.ndarray, edges: np.ndarray) -> None:
        np.save(folder / f"{name}.npy", vertices)
        np.save(folder / f"{name}_edges.npy", edges.astype(np.uint32))

    # Random walks, with their vertices and edges in no order.
    walks = (random.normal(size=(2000, 1, 4)) + 0.01 * random.normal(size=(2000, 2000, 4)).cumsum(1)).reshape(-1, 4)
    starts = np.flatnonzero((np.arange(len(walks)) + 1) % 2000)
    order = random.permutation(len(walks))
    save("walks", walks[order], np.argsort(order)[random.permutation(np.stack([starts, starts + 1], 1))])

    save("random", random.uniform(size=(100_000, 4)), random.integers(100_000, size=(400_000, 2)))

    posts = np.repeat(random.uniform(size=(2_000_000, 4)), 2, axis=0)
    posts[:, 3] = np.tile([-0.01, 0.01], len(posts) // 2)
    save("posts", posts, np.arange(len(posts)).reshape(-1, 2))

    np.savetxt(folder / "cloud.csv", random.normal(size=(1_000_000, 4)), "%.6f", ",", header="a,b,c,d", comments="")

    places = itertools.product(range(0, 20, 2), repeat=4)
    instances = "".join(f'[[instance]]\nmesh = "cell"\ntranslate = {list(place)}\n' for place in places)
    (folder / "many.toml").write_text(f'[mesh.cell]\ninput = "24-cell"\n{instances}')


def cases(star: Path | None) -> list[tuple[str, str]]:
    stars = [("a star polychoron, cut", f"{star.resolve()} {POSE} --at 0.1")] if star else []
    return [
        ("32 edges", f"tesseract {POSE}"),
        ("4 million shuffled edges of random walks", f"walks.npy --edges walks_edges.npy {POSE}"),
        ("the same, cut", f"walks.npy --edges walks_edges.npy {POSE} --at 0.2"),
        ("400,000 long random edges", f"random.npy --edges random_edges.npy {POSE}"),
        ("2 million edges that all cross", "posts.npy --edges posts_edges.npy --at 0"),
        ("10 million edges, zoomed 50×", f"hopf:2000,5000 {POSE} --zoom 50"),
        ("10 million edges at 3840×2160", f"hopf:2000,5000 {POSE} --size 3840x2160"),
        ("a million points from CSV", f"cloud.csv {POSE}"),
        ("2.3 million tetrahedra, cut", f"spheritorus:20 {POSE} --at 0.1"),
        *stars,
        ("1.3 million tetrahedra as the cells of a 4OFF, cut", f"cells.off {POSE} --at 0.1"),
        ("10,000 24-cells from a scene file, cut", "many.toml --at 8.1"),
        ("glass, the trail and bending", f"600-cell {POSE} --glass 0.02 --trail 20 --bend elliptic"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hyperslice", type=Path, help="the command")
    parser.add_argument("star", type=Path, nargs="?", help="a 4OFF file of a star polychoron")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:

        def run(words: str) -> tuple[float, bytes]:
            start = time.perf_counter()
            command = [arguments.hyperslice.resolve(), *words.split()]
            done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
            if done.returncode != 0:
                raise SystemExit(f"{words}: {done.stderr.decode()}")
            return time.perf_counter() - start, done.stdout

        def seconds(words: str) -> str:
            return f"{statistics.median(run(words)[0] for _ in range(3)):.2f}"

        write_inputs(Path(folder))
        run("convert hypersphere:30 -o cells.off")
        print("| Input | GPU frame, ms | CPU frame, ms | GPU to PNG, s | CPU to PNG, s |\n" + "| --- " * 5 + "|")
        for name, words in cases(arguments.star):
            frames = {path["backend"]: path["frame_ms"] for path in json.loads(run(f"bench {words} --json")[1])["runs"]}
            cells = [f"{frames[path]:.0f}" if path in frames else "–" for path in ("gpu", "cpu")]
            for path in ("gpu", "cpu"):
                cells.append(seconds(f"render {words} --backend {path} -o out.png") if path in frames else "–")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)

        print("\n| Command | Seconds |\n| --- | --- |")
        for words in (
            f"slice hypersphere:60 {POSE} --at 0.1 -o cut.stl",
            f"slice lattice:40 {POSE} --at 0.1 -o points.npy",
            f"slice cells.off {POSE} --at 0.1 -o cut.obj",
            "slice many.toml --at 8.1 -o cut.glb",
            f"render wythoff:x5x3x3x {POSE} -o wire.svg",
            "convert wythoff:x5x3x3x -o big.off",
            "convert hypersphere:30 -o cells.off",
            "info cells.off",
            "info cloud.csv",
        ):
            print(f"| `{words.replace(POSE, 'POSE')}` | {seconds(words)} |", flush=True)


if __name__ == "__main__":
    main()

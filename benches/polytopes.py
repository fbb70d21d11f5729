#!/usr/bin/env python3
"""Times the command's work for polytopes on the omnitruncated 120-cell, read from a 4OFF file.

    benches/polytopes.py target/release/hyperslice

Prints the best wall time of three runs for each line, and fails if any takes a second or more.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINES = (
    "info",
    "render --first vertex --at 3 -o out.png",
    "slice --first cell --color-by type --at 3 -o out.stl",
    "render --shrink 0.7 -o out.png",
    "render --shrink 0.7 --cells front,0,1 -o out.png",
    "render --shrink 0.7 -o out.svg",
    "project -o out.glb",
    "project --projection stereographic -o out.obj",
    "project --shrink 0.7 -o out.glb",
    "project --struts 0.1 -o out.glb",
    "project --struts 0.1 -o out.stl",
    "project --struts 0.1 -o out.obj",
    "project --struts 0.1 -o out.off",
    "project --struts 0.002 --projection stereographic -o out.glb",
)
GOAL_S = 1.0


def main() -> int:
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:

        def seconds(words: list[str]) -> float:
            start = time.perf_counter()
            subprocess.run([program, *words], cwd=folder, check=True, capture_output=True)
            return time.perf_counter() - start

        seconds(["convert", "wythoff:x5x3x3x", "-o", "in.off"])
        slowest = 0.0
        for line in LINES:
            best = min(seconds([*line.split(), "in.off"]) for _ in range(3))
            print(f"| `{line}` | {best:.2f} s |", flush=True)
            slowest = max(slowest, best)
    return int(slowest >= GOAL_S)


if __name__ == "__main__":
    sys.exit(main())

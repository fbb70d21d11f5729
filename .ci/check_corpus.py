#!/usr/bin/env python3
"""Cuts every valid 4OFF file of the corpus at several poses, and has check_section.py judge each cut.

    check_corpus.py target/release/hyperslice ../shared

Each cut is made three times: exactly, and by the passes of each backend. Needs numpy and scipy.
"""

import argparse
import csv
import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType

ROUTES = {
    "exact": [],
    "cpu": ["--raw", "--backend", "cpu"],
    "gpu": ["--raw", "--backend", "gpu"],
}

# Angles, and the hyperplane's place as a share of the way from the middle to the top.
OBLIQUE_POSES = [("xw=20,yw=35,zw=11", 0.07), ("xy=40,yz=-15,xw=-62,zw=27", -0.45)]
# Unturned, these pass through vertices, edges, faces and cells, which only Qhull's check allows.
TIED_POSES = [("", 0.0)]
# Takes their place for the other files.
STEEP_POSES = [("xz=9,xw=3,yw=-5,zw=4", 0.3)]

# Qhull's hull of a section differs from the section where cells are flat only to rounding.
ROUNDED = {"quirk_rounded_truncated_5-cell.off"}
# Besides the convex ones, these do not cross themselves.
EMBEDDED = {"concave_u_by_pentagon.off"}


@dataclass(frozen=True)
class Cut:
    """One file at one pose."""

    path: Path
    rotate: str
    share: float
    convex: bool
    closed: bool


def cuts(corpus: Path) -> Iterator[Cut]:
    """EXPECTED.tsv lists the valid files."""
    with (corpus / "EXPECTED.tsv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            path = corpus / row["file"]
            if path.parent.name in ("4off", "made"):
                closed = row["convex"] == "yes" or path.name in EMBEDDED
                convex = row["convex"] == "yes" and path.name not in ROUNDED
                for rotate, share in OBLIQUE_POSES + (TIED_POSES if convex else STEEP_POSES):
                    yield Cut(path, rotate, share, convex, closed)


def load_checker(shared: Path) -> ModuleType:
    """Imports check_section.py, which saves starting Python and scipy for each cut."""
    sys.dont_write_bytecode = True
    if str(shared / "tools") not in sys.path:
        sys.path.append(str(shared / "tools"))
    return importlib.import_module("check_section")


def judge(binary: Path, shared: Path, routes: list[str], cut: Cut) -> list[str]:
    """Returns a line for each route that failed."""
    checker = load_checker(shared)
    heights = checker.read_4off(cut.path).vertices @ checker.rotation(cut.rotate)[3]
    at = round(float(heights.mean() + cut.share * (heights.max() - heights.min()) / 2), 9)
    pose = (["--rotate", cut.rotate] if cut.rotate else []) + ["--at", f"{at:.9f}"]

    failures = []
    with tempfile.TemporaryDirectory() as folder:
        for route in routes:
            output = Path(folder, f"{route}.obj")
            command = [str(binary), "slice", str(cut.path), *pose, *ROUTES[route]]
            run = subprocess.run(
                [*command, "-o", str(output)], capture_output=True, text=True, timeout=120, check=False
            )
            if run.returncode:
                faults = [f"status {run.returncode}: {run.stderr.strip()}"]
            else:
                # The passes emit loose triangles, so only the exact section is welded.
                closed = cut.closed and route == "exact"
                faults = checker.check(cut.path, output, cut.rotate, at, cut.convex, closed)
            if faults:
                failures.append(f"FAILED {' '.join(command)}: {'; '.join(faults)}")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path, help="the hyperslice command")
    parser.add_argument("shared", type=Path, help="the folder that holds corpus/ and tools/")
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=list(ROUTES))
    arguments = parser.parse_args()

    # The cuts already fill the cores.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    work = list(cuts(arguments.shared / "corpus"))
    judge_cut = partial(judge, arguments.binary.resolve(), arguments.shared, arguments.routes)
    failed = 0
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for failures in pool.map(judge_cut, work):
            failed += len(failures)
            for failure in failures:
                print(failure, flush=True)
    print(f"{len(work) * len(arguments.routes) - failed} passed, {failed} failed")
    return int(failed > 0 or not work)


if __name__ == "__main__":
    sys.exit(main())

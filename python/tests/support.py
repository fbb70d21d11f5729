"""Data and short ways that several files of tests use."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[2]
SMALL = (96, 72)


def curve(count: int = 400, phase: float = 0.0) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """A path with unequal units, off the origin, and its edges."""
    vertices = np.sin(np.linspace(0, 9, count)[:, None] * [1, 2.1, 3.3, 4.7] + phase) * [3, 2, 5, 1] + [40, 0, -7, 0]
    return vertices, np.column_stack([np.arange(count - 1), np.arange(1, count)])


def command(*arguments: object) -> None:
    binary = os.environ.get("HYPERSLICE", ROOT / "target/debug/hyperslice")
    subprocess.run([binary, *map(str, arguments)], check=True, capture_output=True)


def script(text: str, **environment: str) -> str:
    """What a new interpreter prints. It must end well, soon, and with nothing on standard error."""
    head = "import os, signal, sys, threading, time, warnings, numpy as np, hyperslice as hs\n"
    head += "warnings.simplefilter('ignore', DeprecationWarning)\n"
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-c", head + textwrap.dedent(text)],
        env=os.environ | paths | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()

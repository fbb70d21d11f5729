"""Slices the same tetrahedra with VTK's vtkContour3DLinearGrid and with both of hyperslice's paths.

    pip install numpy vtk
    python benches/vtk_slice.py target/release/hyperslice

VTK gets x, y and z as points and the height above the hyperplane as a scalar, and runs on its STDThread
back end without merging points or making normals. Only its filter is timed: posing the vertices, which
hyperslice's times include, is left out.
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
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools
from vtkmodules.vtkCommonDataModel import VTK_TETRA, vtkCellArray, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkContour3DLinearGrid

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]

ANGLE_DEG = 20.0
AT = 0.05
FRAMES = 15


def rippled_block(cubes: int) -> tuple[Floats, Indices]:
    """A block of cubes, six tetrahedra each and in vertex order, whose w ripples across it."""
    side = cubes + 1
    x, y, z = np.meshgrid(*[np.linspace(-1, 1, side)] * 3, indexing="ij")
    w = 0.3 * np.sin(4 * x) * np.cos(3 * y) + 0.2 * np.sin(5 * z)
    first = np.arange(side**3).reshape(side, side, side)[:-1, :-1, :-1].ravel()
    paths = np.array([np.cumsum((0, *steps)) for steps in itertools.permutations((1, side, side * side))])
    tetrahedra = (first[:, None, None] + paths).reshape(-1, 4)
    return np.stack([x, y, z, w], -1).reshape(-1, 4).astype(np.float32), tetrahedra.astype(np.int32)


def time_vtk(vertices: Floats, tetrahedra: Indices) -> tuple[float, int]:
    """The median milliseconds of a slice, and the triangles of the first."""
    vtkSMPTools.SetBackend("STDThread")
    cells, points, grid = vtkCellArray(), vtkPoints(), vtkUnstructuredGrid()
    cells.SetData(4, numpy_to_vtk(tetrahedra.ravel(), deep=True))
    grid.SetCells(VTK_TETRA, cells)
    grid.SetPoints(points)
    contour = vtkContour3DLinearGrid()
    contour.SetInputData(grid)
    contour.SetValue(0, 0.0)

    times, counts = [], []
    for frame in range(FRAMES):
        angle = np.radians(ANGLE_DEG + 0.05 * frame)
        x, y, z, w = vertices.T
        posed = np.stack([x * np.cos(angle) - w * np.sin(angle), y, z], -1)
        height = x * np.sin(angle) + w * np.cos(angle) - AT
        points.SetData(numpy_to_vtk(posed.astype(np.float32), deep=True))
        grid.GetPointData().SetScalars(numpy_to_vtk(height.astype(np.float32), deep=True))
        start = time.perf_counter()
        contour.Update()
        times.append(1e3 * (time.perf_counter() - start))
        counts.append(contour.GetOutput().GetNumberOfCells())
    return statistics.median(times), counts[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hyperslice", type=Path, help="the command")
    parser.add_argument("--cubes", type=int, default=119, help="along each side; 119 gives 10.1 million tetrahedra")
    arguments = parser.parse_args()

    vertices, tetrahedra = rippled_block(arguments.cubes)
    vtk_ms, triangles = time_vtk(vertices, tetrahedra)
    print(f"{len(tetrahedra):,} tetrahedra, {triangles:,} triangles\nVTK {vtk_ms:8.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/vertices.npy", vertices)
        np.save(f"{folder}/tetrahedra.npy", tetrahedra)
        command = [arguments.hyperslice, "bench", f"{folder}/vertices.npy", "--tets", f"{folder}/tetrahedra.npy"]
        pose = ["--rotate", f"xw={ANGLE_DEG}", "--at", str(AT), "--json"]
        report = json.loads(subprocess.run(command + pose, check=True, stdout=subprocess.PIPE).stdout)
    for run in report["runs"]:
        if abs(run["emitted"] - triangles) > triangles / 1000:
            raise SystemExit(f"the {run['backend']} path made {run['emitted']} triangles")
        print(f"{run['backend']} {run['geometry_ms']:8.1f} ms {vtk_ms / run['geometry_ms']:6.1f}×")
    print(report["adapter"])


if __name__ == "__main__":
    main()

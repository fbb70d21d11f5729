"""Contours two merging drops with VTK's vtkFlyingEdges3D, and with hyperslice's CPU path.

    pip install numpy scipy vtk
    python benches/against_flying_edges.py

VTK runs on its STDThread back end and makes normals, as hyperslice does. For a new time it gets two steps that
NumPy blends into memory that is kept. For an oblique cut, SciPy first resamples the grid on the hyperplane.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

Floats = NDArray[np.float32]

LEVEL = 0.5
ANGLE_DEG = 30.0
CUTS = 15


def drops(side: int, steps: int) -> Floats:
    """With the axes t, z, y and x, each from -1 to 1."""
    axis = np.linspace(-1, 1, side, dtype=np.float32)
    across = np.exp(-(axis[:, None] ** 2 + axis**2) / 0.1)
    centres = np.linspace(0.55, 0.1, steps, dtype=np.float32)[:, None]
    along = np.exp(-((axis - centres) ** 2) / 0.1) + np.exp(-((axis + centres) ** 2) / 0.1)
    return np.asarray(across[None, :, :, None] * along[:, None, None, :], np.float32)


class Contourer:
    """One filter for all volumes of a size."""

    def __init__(self, side: int) -> None:
        self.image, self.filter = vtkImageData(), vtkFlyingEdges3D()
        self.image.SetDimensions(side, side, side)
        self.filter.SetInputData(self.image)
        self.filter.SetValue(0, LEVEL)
        self.filter.ComputeScalarsOff()

    def triangles(self, volume: Floats) -> int:
        self.image.GetPointData().SetScalars(numpy_to_vtk(volume.ravel()))
        self.filter.Update()
        return int(self.filter.GetOutput().GetNumberOfCells())


def medians(work: Callable[[float], int], places: Iterable[float]) -> tuple[float, float]:
    """Of the milliseconds that the work takes, and of the triangles that it makes."""
    times, counts = [], []
    for place in places:
        start = time.perf_counter()
        counts.append(work(place))
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), statistics.median(counts)


def time_vtk(field: Floats) -> dict[str, tuple[float, float]]:
    steps, side = field.shape[:2]
    contourer, blend = Contourer(side), np.empty_like(field[0])

    def new_time(at: float) -> int:
        step, share = divmod((at + 1) / 2 * (steps - 1), 1)
        np.subtract(field[int(step) + 1], field[int(step)], out=blend)
        np.multiply(blend, np.float32(share), out=blend)
        return contourer.triangles(np.add(blend, field[int(step)], out=blend))

    def oblique(at: float) -> int:
        cos, sin = np.cos(np.radians(ANGLE_DEG)), np.sin(np.radians(ANGLE_DEG))
        # From the indices (0, z, y, x) of the view to those of the grid.
        matrix = np.diag([0, 1, 1, cos])
        matrix[0, 3] = -sin * (steps - 1) / (side - 1)
        offset = [(1 + at * cos + sin) * (steps - 1) / 2, 0, 0, (1 + at * sin - cos) * (side - 1) / 2]
        ndimage.affine_transform(field, matrix, offset, output=blend[None], order=1)
        return contourer.triangles(blend)

    places = [2 * (cut + 0.3) / CUTS - 1 for cut in range(CUTS)]
    return {
        "build": medians(lambda _: sum(map(contourer.triangles, field)), range(5)),
        "time": medians(new_time, [0.97 * place for place in places]),
        "oblique": medians(oblique, [0.2 * place for place in places[2::5]]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("grids", nargs="*", default=["64x32", "192x16", "256x16"], help="SIDExSTEPS")
    parser.add_argument("--program", default="cargo bench --quiet --bench fields --", help="runs benches/fields.rs")
    arguments = parser.parse_args()
    vtkSMPTools.SetBackend("STDThread")

    for grid in arguments.grids:
        side, steps = map(int, grid.split("x"))
        field = drops(side, steps)
        with tempfile.TemporaryDirectory() as folder:
            field.astype("<f4", copy=False).tofile(f"{folder}/drops")
            command = [*shlex.split(arguments.program), f"{folder}/drops", str(side), str(LEVEL), str(ANGLE_DEG)]
            ours = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        theirs = time_vtk(field)
        print(f"{side}³×{steps}: {ours['tetrahedra']:,} tetrahedra, clustered in {ours['cluster_ms']:.0f} ms")
        ms, vtk_ms = ours["build_ms"], theirs["build"][0]
        print(f"  build   {ms:7.1f} ms, every step in VTK {vtk_ms:7.1f} ms: {ms / vtk_ms:.2f} of its time")
        for cut in ("time", "oblique"):
            (ms, count), (vtk_ms, vtk_count) = ours[cut], theirs[cut]
            print(
                f"  {cut:7} {ms:7.1f} ms for {count:,.0f} triangles, VTK {vtk_ms:7.1f} ms for {vtk_count:,.0f}:"
                f" {vtk_ms / ms:.1f}× as fast"
            )


if __name__ == "__main__":
    main()

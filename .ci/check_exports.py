"""Checks crossings against NumPy, and reads sections back with VTK.

Usage: check_exports.py BINARY
"""

import csv
import subprocess
import sys
import tempfile
from contextlib import chdir
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkFieldData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

BINARY = Path(sys.argv[1]).resolve()


def cut(line: str) -> None:
    subprocess.run([BINARY, "slice", *line.split()], check=True, stderr=subprocess.DEVNULL)


def read(name: str) -> vtkUnstructuredGrid:
    """The grid of a .vtu, with the size of each cell."""
    reader, sizes = vtkXMLUnstructuredGridReader(), vtkCellSizeFilter()
    reader.SetFileName(name)
    sizes.SetInputConnection(reader.GetOutputPort())
    sizes.Update()
    grid: vtkUnstructuredGrid = sizes.GetOutput()
    return grid


def array(data: vtkFieldData, name: str) -> np.ndarray:
    return np.asarray(vtk_to_numpy(data.GetArray(name)))


def random_walks() -> None:
    """In unequal units, far from the origin, with an outlier."""
    steps = np.random.default_rng(1).normal(size=(30, 400, 4))
    paths = steps.cumsum(axis=1) * [1e3, 1, 1e-3, 1e-2] + [0, 1e6, 0, 1.7e3]
    paths[3, 7] = [1e9, 0, 0, 1e8]
    speed, at = np.linalg.norm(steps, axis=2), 1700.01
    np.save("paths.npy", paths)
    np.save("speed.npy", speed)

    samples, height = np.dstack([paths[..., :3], speed]), paths[..., 3] - at
    before, after = height[:, :-1].ravel(), height[:, 1:].ravel()
    edges = np.flatnonzero(before * after < 0)
    before, after = np.abs(before[edges, None]), np.abs(after[edges, None])
    first, second = samples[:, :-1].reshape(-1, 4)[edges], samples[:, 1:].reshape(-1, 4)[edges]
    direction = np.sign(height[:, 1:].ravel()[edges])
    expected = np.c_[(first * after + second * before) / (before + after), direction, edges]
    assert len(edges) > 100

    line = f"paths.npy --values speed.npy --at {at}"
    for way, kept in [("both", direction != 0), ("up", direction > 0), ("down", direction < 0)]:
        cut(f"{line} --crossing {way} --fields value,direction,source -o cut.npy")
        assert_allclose(np.load("cut.npy"), expected[kept], rtol=1e-9, atol=1e-9)
    cut(f"{line} --fields source,speed -o cut.csv")
    with open("cut.csv") as file:
        header, *rows = csv.reader(file)
    assert header == ["x", "y", "z", "source", "speed"]
    assert_allclose(np.array(rows, float), expected[:, [0, 1, 2, 5, 3]], rtol=1e-9, atol=1e-9)

    cut(f"{line} -o cut.vtu")
    grid = read("cut.vtu")
    columns = [vtk_to_numpy(grid.GetPoints().GetData()), array(grid.GetPointData(), "speed")]
    columns += [array(grid.GetCellData(), name) for name in ["direction", "source"]]
    assert_allclose(np.column_stack(columns), expected, rtol=1e-9, atol=1e-9)


def space_time_mesh() -> None:
    """A hypercube of 24 pentatopes, with two fields, classes and attributes."""
    corners = (np.arange(16)[:, None] >> np.arange(4) & 1) * [2.0, 3.0, 5.0, 1e-3]
    pentatopes = [np.cumsum([0, *order]) for order in permutations([1, 2, 4, 8])]
    attributes = 1 + np.arange(24) // 6
    np.savetxt("cells.csv", np.c_[pentatopes, attributes], fmt="%d", delimiter=",")
    with open("corners.csv", "w", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["x", "y", "z", "t", "p<0>", 'θ&"q"', "side"])
        table.writerows([x, y, z, t, x + y, 1e3 * t - z, "right" if x else "left"] for x, y, z, t in corners)
    cut('corners.csv --pentatopes cells.csv --values p<0>,θ&"q",side --at 0.00025 -o volume.vtu')
    grid = read("volume.vtu")
    x, y, z = vtk_to_numpy(grid.GetPoints().GetData()).T
    points, cells = grid.GetPointData(), grid.GetCellData()
    assert points.GetScalars().GetName() == "p<0>"
    assert_allclose(array(points, "p<0>"), x + y, atol=1e-12)
    assert_allclose(array(points, 'θ&"q"'), 0.25 - z, atol=1e-12)
    names = grid.GetFieldData().GetAbstractArray("side classes")
    sides = [names.GetValue(int(side)) for side in array(points, "side")]
    assert_array_equal(sides, np.where(x > 1, "right", "left"))
    assert_array_equal(array(cells, "attribute"), attributes[array(cells, "source")])
    assert_allclose(array(cells, "Volume").sum(), 30)


def series() -> None:
    """The cubes of a tesseract, and an empty section."""
    cut("tesseract --sweep -0.4,0.4 --frames 0..5 --fps 2 -o cube.pvd")
    entries = ElementTree.parse("cube.pvd").findall("Collection/DataSet")
    assert [float(entry.attrib["timestep"]) for entry in entries] == [0, 0.5, 1, 1.5, 2]
    for entry in entries:
        assert_allclose(array(read(entry.attrib["file"]).GetCellData(), "Area"), [1] * 6)
    cut("tesseract --at 9 -o empty.vtu")
    assert array(read("empty.vtu").GetFieldData(), "at") == [9]


if __name__ == "__main__":
    checks = [random_walks, space_time_mesh, series]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for check in checks:
            check()
    print(f"{len(checks)} passed, 0 failed")

"""Geometry in three dimensions, as read-only arrays over the library's memory."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native

if TYPE_CHECKING:
    import pyvista
    import trimesh


class _Points:
    def __init__(self, parts: dict[str, Any]) -> None:
        self.vertices: NDArray[np.float64] = parts["vertices"]
        self.source: NDArray[np.uint32] = parts["source"]
        self.values: NDArray[np.float64] | None = None
        self.fields: dict[str, NDArray[np.float64]] = {}
        self.classes: dict[str, list[str]] = {}
        fields = parts["fields"]
        if len(parts["values"]) or (parts["value_name"] and not len(self.vertices)):
            self.values = parts["values"]
            fields = [(parts["value_name"] or "value", self.values, parts["classes"]), *fields]
        for name, values, classes in fields:
            self.fields[name] = values
            if classes:
                self.classes[name] = classes


class Section(_Points):
    """Polygons, segments or points in the view's x, y and z. The arrays are read-only.

    Attributes:
        vertices: N × 3.
        faces: F × 3; triangles, counter-clockwise from outside.
        polygon: For each triangle, the number of the flat polygon that it is part of.
        segments: S × 2, where faces with no cell are cut.
        values: One for each vertex, or `None`. Those of classes are places in `classes`.
        fields: The values, and any further fields, by name.
        classes: The names of the classes of each field that has them.
        source: For each triangle, then each segment, then each lone point, the cell, face or edge that it is from.
        direction: For each lone point, 1 if its edge crosses the hyperplane upward and -1 if downward.
    """

    def __init__(self, native: _native.Mesh3, columns: str | Sequence[str] | None = None) -> None:
        parts = native.parts()
        super().__init__(parts)
        self.faces: NDArray[np.uint32] = parts["faces"]
        self.polygon: NDArray[np.uint32] = parts["polygon"]
        self.segments: NDArray[np.uint32] = parts["segments"]
        self.direction: NDArray[np.int8] = parts["direction"]
        self._native, self._columns = native, columns

    def save(self, path: str | os.PathLike[str], fields: str | Sequence[str] | None = None) -> None:
        """Writes .obj, .stl, .off, .glb or .vtu; or the vertices as .csv or .npy, with `fields` as further columns."""
        if fields is None and os.fspath(path).lower().endswith((".csv", ".npy")):
            fields = self._columns
        names = fields.split(",") if isinstance(fields, str) else fields or []
        self._native.save(path, [name.strip() for name in names])

    def to_trimesh(self) -> trimesh.Trimesh | trimesh.path.Path3D | trimesh.PointCloud:
        """A copy as a `Trimesh`, with its colours and fields; without faces, as a `Path3D` or a `PointCloud`."""
        import trimesh

        vertices = self.vertices.copy()
        of_faces, of_vertices = (
            np.frombuffer(rgba, np.uint8).reshape(-1, 4).copy()
            for rgba in (self._native.face_colors(), self._native.vertex_colors())
        )
        if len(self.faces) or not len(vertices):
            return trimesh.Trimesh(
                vertices,
                self.faces,
                face_colors=of_faces[self.polygon] if len(of_faces) else None,
                vertex_colors=of_vertices if len(of_vertices) and not len(of_faces) else None,
                vertex_attributes={name: values.copy() for name, values in self.fields.items()},
                face_attributes={"source": self.source[: len(self.faces)].copy()} if len(self.source) else None,
                process=False,
            )
        if len(self.segments):
            return trimesh.path.Path3D(
                [trimesh.path.entities.Line(ends) for ends in self.segments], vertices, process=False
            )
        return trimesh.PointCloud(vertices, colors=of_vertices if len(of_vertices) else None)

    def to_pyvista(self) -> pyvista.PolyData:
        """A copy as `PolyData`, with the fields as point data and `source` as cell data."""
        import pyvista

        is_lone = np.ones(len(self.vertices), bool)
        is_lone[self.faces] = is_lone[self.segments] = False
        cells: dict[str, NDArray[Any]] = {
            "verts": np.flatnonzero(is_lone)[:, None],
            "lines": self.segments,
            "faces": self.faces,
        }
        data = pyvista.PolyData()
        data.points = self.vertices.copy()
        for kind, corners in cells.items():
            setattr(data, kind, np.insert(corners.astype(np.int64), 0, corners.shape[1], axis=1).ravel())
        data.point_data.update({name: values.copy() for name, values in self.fields.items()})
        if len(self.source):
            # VTK numbers its cells in the opposite order of kinds.
            kinds = np.split(self.source, np.cumsum([len(self.faces), len(self.segments)]))
            data.cell_data.set_array(np.concatenate(kinds[::-1]), "source")
        if self.values is not None:
            data.set_active_scalars(next(iter(self.fields)))
        return data

    def __repr__(self) -> str:
        counts = f"{len(self.vertices):,} vertices, {len(self.faces):,} triangles, {len(self.segments):,} segments"
        return f"<hyperslice.Section of {counts}>"


class Volume(_Points):
    """The slice through a mesh of pentatopes, filled with tetrahedra. The arrays are read-only.

    Attributes:
        vertices: N × 3.
        tets: T × 4.
        values, fields, classes: As a `Section` has them.
        source: For each tetrahedron, the pentatope that it is from.
        attribute: That pentatope's attribute, or empty if the mesh has none.
    """

    def __init__(self, native: _native.Volume3) -> None:
        parts = native.parts()
        super().__init__(parts)
        self.tets: NDArray[np.uint32] = parts["tets"]
        self.attribute: NDArray[np.uint32] = parts["attribute"]
        self._native = native

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes .vtu."""
        if not os.fspath(path).lower().endswith(".vtu"):
            raise ValueError(f"{path}: the name of a volume must end in .vtu")
        self._native.save(path)

    def to_pyvista(self) -> pyvista.UnstructuredGrid:
        """A copy as an `UnstructuredGrid`, with the fields as point data, and `source` and `attribute` as cell data."""
        import pyvista

        cells = np.insert(self.tets.astype(np.int64), 0, 4, axis=1).ravel()
        grid = pyvista.UnstructuredGrid(cells, np.full(len(self.tets), pyvista.CellType.TETRA), self.vertices.copy())
        grid.point_data.update({name: values.copy() for name, values in self.fields.items()})
        for name, numbers in [("source", self.source), ("attribute", self.attribute)]:
            if len(numbers):
                grid.cell_data.set_array(numbers.copy(), name)
        return grid

    def __repr__(self) -> str:
        return f"<hyperslice.Volume of {len(self.vertices):,} vertices, {len(self.tets):,} tetrahedra>"

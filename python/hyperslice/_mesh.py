"""Meshes, from arrays, shapes and files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _settings, _tables
from ._settings import takes_settings
from ._subject import Subject
from ._warnings import warn

if TYPE_CHECKING:
    from ._keywords import Data, Keywords


class Mesh(Subject):
    """Geometry in four or more dimensions. It is read, clustered and uploaded once, however many calls follow."""

    @takes_settings(None)
    def __init__(self, vertices: Data, **settings: Unpack[Keywords]) -> None:
        """Reads a row for each vertex, from an array of any type and layout or from a data frame.

        `edges`, `tets`, `pentatopes` and `values` are arrays too. With none of the first three, the mesh is a cloud
        of points. A keyword that is not for reading holds for every call that does not give its own.
        """
        super().__init__()
        self._headings = [heading for heading, _ in _tables.columns(vertices) or []]
        source = vertices if isinstance(vertices, str | os.PathLike) else _tables.table("vertices", vertices)
        warn(self._stage.open(source, self._given(settings)))
        self._input, self._settings, self._moves = vertices, settings, 0

    @property
    def vertices(self) -> NDArray[np.float64]:
        """N × D, read-only. Assign as many rows to move them, and the clusters are refitted, not made again."""
        return self._part("vertices")

    @vertices.setter
    def vertices(self, vertices: Data) -> None:
        self._stage.set_vertices(_tables.table("vertices", vertices))
        self._moves += 1
        self._is_drawn = False

    @property
    def edges(self) -> NDArray[np.uint32]:
        """E × 2, read-only: those that were given, then the other sides of faces and tetrahedra."""
        return self._part("edges")

    @property
    def tets(self) -> NDArray[np.uint32]:
        """T × 4, read-only: the loose tetrahedra, or the boundary of the pentatopes."""
        return self._part("tets")

    @property
    def pentatopes(self) -> NDArray[np.uint32]:
        """P × 5, read-only."""
        return self._part("pentatopes")

    @property
    def values(self) -> NDArray[np.float64] | None:
        """One for each vertex, read-only, or `None`. Those of classes are places in `classes`."""
        values = self._part("values")
        return values if len(values) else None

    @property
    def classes(self) -> list[str]:
        """The names of the classes, or none if the values are a quantity."""
        return list(self._stage.parts(False)["classes"])

    def _part(self, name: str) -> NDArray[Any]:
        part: NDArray[Any] = self._stage.parts(name == "edges")[name]
        return part

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self._input, self._settings, self.vertices if self._moves else None)

    def __repr__(self) -> str:
        return f"<hyperslice.Mesh of {self._stage.describe()}>"


def _restore(source: Data, settings: Keywords, moved: NDArray[np.float64] | None) -> Mesh:
    mesh = Mesh(source, **settings)
    if moved is not None:
        mesh.vertices = moved
    return mesh


@takes_settings(None)
def load(source: str | os.PathLike[str], **settings: Unpack[Keywords]) -> Mesh:
    """Opens a shape such as "120-cell", a mesh file of any format that the command reads, or a .toml scene."""
    return Mesh(os.fspath(source), **settings)


@takes_settings(None)
def paths(points: Data, **settings: Unpack[Keywords]) -> Mesh:
    """Joins points in order: an N × D array or a frame as one path, and T × N × D or a list of either as many.

    A row of NaN starts a new path, and so does a change in the column that `paths` names. `values` has the shape
    of the points without their last axis, or is a list as they are.
    """
    if isinstance(points, list | tuple) and points:
        frames = [dict(named) for path in points if (named := _tables.columns(path))]
        if len(frames) == len(points):
            return _of_frames(frames, settings)
        if all(np.ndim(path) == 2 for path in points) and len({len(path) for path in points}) > 1:
            starts = np.flatnonzero(np.diff(_number_paths([len(path) for path in points], settings)) == 0)
            settings["edges"] = np.stack([starts, starts + 1], axis=1)
            return Mesh(np.concatenate([_tables.entries(path) for path in points]), **settings)
    settings.setdefault("paths", True)
    return Mesh(points, **settings)


def _of_frames(frames: list[dict[str, object]], settings: Keywords) -> Mesh:
    if other := next((frame for frame in frames if frame.keys() != frames[0].keys()), None):
        raise ValueError(f"one path has the columns {list(frames[0])}, and another {list(other)}")
    parts = {heading: [_tables.entries(frame[heading]) for frame in frames] for heading in frames[0]}
    whole = {heading: np.concatenate(each) for heading, each in parts.items()}
    numbers = _number_paths([len(each) for each in next(iter(parts.values()))], settings, whole)
    if settings.get("paths", True) is True:
        whole["path number"], settings["paths"] = numbers, "path number"
    return Mesh(whole, **settings)


def _number_paths(lengths: list[int], settings: Keywords, headings: Iterable[str] = ()) -> NDArray[np.intp]:
    """Gives the path of each point. Values that are listed path by path are put end to end."""

    def joined(values: Any) -> Any:
        is_listed = isinstance(values, list | tuple | np.ndarray) and len(values) == len(lengths)
        if not is_listed or _settings.is_name(values, set(headings)):
            return values
        each = zip(values, lengths, strict=True)
        return np.concatenate([np.broadcast_to(_tables.entries(own), length) for own, length in each])

    values: Any = settings.get("values")
    is_several = isinstance(values, Mapping)
    settings["values"] = {name: joined(each) for name, each in values.items()} if is_several else joined(values)
    return np.repeat(np.arange(len(lengths)), lengths)


@takes_settings(None)
def grid(array: ArrayLike, **settings: Unpack[Keywords]) -> Mesh:
    """Finds the level sets, at `iso`, of a field that is sampled on a four-dimensional grid."""
    if np.ndim(array) != 4:
        raise ValueError(f"a grid has four axes, and this has shape {np.shape(array)}")
    return Mesh(array, **settings)

"""Arrays and frames, as people have them, become the right mesh."""

import pickle
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import trimesh
from support import SMALL, curve, script

import hyperslice as hs

WHOLE = np.random.default_rng(1).integers(0, 100, (50, 4))
LAYOUTS: list[Callable[[Any], Any]] = [
    np.ascontiguousarray,
    np.asfortranarray,
    lambda array: np.repeat(np.repeat(array, 3, 0), 2, 1)[::3, ::2],
    lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    lambda array: np.frombuffer(b"?" + array.tobytes(), array.dtype, offset=1).reshape(array.shape),
]


@pytest.mark.parametrize(
    "dtype", ["f2", "f4", ">f4", "f8", ">f8", "g", "i1", "u1", ">i2", "u2", "i4", "u4", "i8", "u8"]
)
def test_any_type_in_any_layout(dtype: str) -> None:
    edges = WHOLE[:, :2] % 50
    edges[0, 0] = 0
    for layout in LAYOUTS:
        vertices, ends = layout(WHOLE.astype(dtype)), layout(edges.astype(dtype))
        mesh = hs.Mesh(vertices, edges=ends, values=vertices[:, 2])
        np.testing.assert_array_equal(mesh.vertices, WHOLE)
        np.testing.assert_array_equal(mesh.edges, edges)
        np.testing.assert_array_equal(mesh.values, WHOLE[:, 2])


def test_lists_objects_records_masks_and_no_rows() -> None:
    records = np.rec.fromarrays(WHOLE.T, names="w,z,y,x")  # type: ignore[call-overload]
    np.testing.assert_array_equal(hs.Mesh(records).vertices, WHOLE[:, ::-1])
    for same in [WHOLE.tolist(), WHOLE.astype(object)]:
        np.testing.assert_array_equal(hs.Mesh(same, edges=np.empty((0, 2), int)).vertices, WHOLE)
    with pytest.warns(hs.HypersliceWarning, match="no value"):
        mesh = hs.Mesh(WHOLE, values=np.ma.masked_less(WHOLE[:, 0], 20))
    np.testing.assert_array_equal(mesh.values, np.where(WHOLE[:, 0] < 20, np.nan, WHOLE[:, 0]))


@pytest.mark.parametrize("frame_of", [pd.DataFrame, pl.DataFrame, dict])
def test_a_frame_is_read_by_its_headings(frame_of: Callable[[dict[str, Any]], Any]) -> None:
    kinds = ["oak", "ash", "élm", "ash", "oak"] * 10
    x, y, z, w = WHOLE.T
    frame = frame_of({"kind": kinds, "d": w.astype("f4"), "a": x, "b": y.astype("u1"), "c": z, "heat": x / 7})
    edges = frame_of({"from": [0, 1], "to": [1, 2]})
    mesh = hs.Mesh(frame, columns=["a", "b", "c", "d"], values="kind", edges=edges)
    np.testing.assert_array_equal(mesh.vertices, WHOLE)
    assert mesh.edges.tolist() == [[0, 1], [1, 2]]
    assert mesh.values is not None and [mesh.classes[int(place)] for place in mesh.values] == kinds

    at = (w[0] + w[1]) / 2
    assert list(mesh.slice(at=at, values=["heat", "kind"]).fields) == ["heat", "kind"]
    assert list(mesh.slice(at=at, values={"p": x, "q": y}).fields) == ["p", "q"]
    mesh.vertices = frame_of({"d": x, "c": y, "b": z, "a": w})
    np.testing.assert_array_equal(mesh.vertices, WHOLE[:, ::-1])


@pytest.mark.filterwarnings("ignore:.*no value")
def test_missing_entries_categories_and_dates() -> None:
    for values in [pd.Series([1, None, 3], dtype="Int64"), pl.Series([1, None, 3]), [1, None, 3]]:
        np.testing.assert_array_equal(hs.Mesh(WHOLE[:3], values=values).values, [1, np.nan, 3])
    words = ["b", None, "a"]
    for values in [pd.Series(words, dtype="category"), pd.Series(words, dtype="string"), pl.Series(words), words]:
        mesh = hs.Mesh(WHOLE[:3], values=values)
        assert mesh.classes == ["a", "b"]
        np.testing.assert_array_equal(mesh.values, [1, np.nan, 0])
    dates = pd.Series(pd.to_datetime(["1970-01-01 00:01", None, "1970-01-02 00:00"]))
    for values in [dates, dates.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"), dates - pd.Timestamp(0)]:
        np.testing.assert_array_equal(hs.Mesh(WHOLE[:3], values=values).values, [60, np.nan, 86400])


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's count of peak memory")
def test_reading_makes_one_copy() -> None:
    grown = script("""
        import resource
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        hs.Mesh(np.eye(4))
        vertices = np.random.default_rng(0).standard_normal((8, 2_000_000), np.float32)[::2].T
        before = peak()
        mesh = hs.Mesh(vertices)
        print((peak() - before) / mesh.vertices.nbytes)
    """)
    assert float(grown) < 1.3


def test_a_mesh_keeps_its_numbers_and_lends_them_without_a_copy() -> None:
    vertices, edges = curve()
    mesh = hs.Mesh(vertices, edges=edges)
    lent = mesh.vertices
    assert np.shares_memory(lent, mesh.vertices) and not lent.flags.writeable
    vertices[:] = 0
    mesh.vertices = lent + 1
    del mesh
    np.testing.assert_array_equal(lent, curve()[0])


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_moved_vertices_show_as_a_new_mesh_of_them_does(backend: str) -> None:
    vertices, edges = curve()
    mesh = hs.Mesh(vertices, edges=edges, size=SMALL, backend=backend)
    scene, first = hs.Scene([mesh], size=SMALL, backend=backend), np.asarray(mesh.render())
    scene.render()
    for phase in [1, 2]:
        mesh.vertices = moved = curve(phase=phase)[0]
        fresh = hs.Mesh(moved, edges=edges)
        wanted = np.asarray(fresh.render(size=SMALL, backend=backend))
        assert (wanted != first).any(axis=2).sum() > 200
        for same in [mesh, scene, pickle.loads(pickle.dumps(mesh))]:
            shown = np.asarray(same.render(), int)
            assert np.abs(shown - wanted).max() <= 16
            drawn = (wanted != wanted[0, 0]).any(axis=2)
            np.testing.assert_allclose(shown[drawn].sum(axis=0), wanted[drawn].sum(axis=0), rtol=0.01)
            np.testing.assert_array_equal(same.slice(at=0.2).vertices, fresh.slice(at=0.2).vertices)
    with pytest.raises(ValueError, match="399 positions were given for a mesh of 400"):
        mesh.vertices = vertices[1:]
    np.testing.assert_array_equal(mesh.vertices, moved)


def test_a_moved_polytope_is_cut_where_it_now_is() -> None:
    cube = hs.load("tesseract")
    side = np.ptp(cube.slice().vertices, axis=0)
    cube.vertices = cube.vertices * [1, 2, 3, 1]
    np.testing.assert_allclose(np.ptp(cube.slice().vertices, axis=0), side * [1, 2, 3])


def test_paths_of_any_lengths() -> None:
    points = np.random.default_rng(2).normal(size=(2, 3, 4))
    assert hs.paths(points, values=points[..., 0]).edges.tolist() == [[0, 1], [1, 2], [3, 4], [4, 5]]
    assert hs.paths(points[0]).edges.tolist() == [[0, 1], [1, 2]]
    ragged = hs.paths([points[0, :2], points[1]], values=[7, [1, 2, 3]])
    assert ragged.edges.tolist() == [[0, 1], [2, 3], [3, 4]]
    np.testing.assert_array_equal(ragged.values, [7, 7, 1, 2, 3])


def test_a_grid_gives_its_level_set() -> None:
    radius = np.linalg.norm(np.stack(np.meshgrid(*[np.linspace(-1, 1, 13)] * 4, indexing="ij")), axis=0)
    ball = hs.grid(radius, iso=0.8, origin=(-1, -1, -1, -1), spacing=[1 / 6] * 4)
    np.testing.assert_allclose(np.linalg.norm(ball.slice(at=0.48).vertices, axis=1), 0.64, atol=0.03)
    np.testing.assert_allclose(np.linalg.norm(ball.slice(iso=0.6).vertices, axis=1), 0.6, atol=0.03)
    with pytest.raises(ValueError, match="four axes"):
        hs.grid(radius[0])


def test_triangles_are_extruded_without_those_that_lack_a_vertex() -> None:
    box = trimesh.creation.box([1, 2, 3])
    vertices, faces = np.vstack([[np.nan] * 3, box.vertices]), np.vstack([[0, 1, 2], box.faces + 1])
    with pytest.warns(hs.HypersliceWarning, match="1 of 9 rows and 1 of 13 faces"):
        prism = hs.Mesh(vertices, faces=faces, extrude=5)
    assert prism.slice(rotate="xw=90").to_trimesh().volume == pytest.approx(5 * 2 * 3)


@pytest.mark.parametrize("shape", ["tesseract", "hypercube:5"])
def test_a_shape_and_a_moved_mesh_take_values(shape: str) -> None:
    cube = hs.load(shape)
    for _ in range(2):
        plain, cut = cube.slice(at=0.1), cube.slice(at=0.1, values=np.full(len(cube.vertices), 7))
        np.testing.assert_array_equal(cut.vertices, plain.vertices)
        assert plain.values is None and cut.values is not None and np.allclose(cut.values, 7)
        cube.vertices = 2 * cube.vertices

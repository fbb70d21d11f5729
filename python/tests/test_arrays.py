"""Arrays and frames, as people have them, become the right mesh."""

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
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


@pytest.mark.parametrize("frame_of", [pd.DataFrame, pl.DataFrame])
@pytest.mark.filterwarnings("ignore:.*chooses other axes")
def test_a_list_of_frames_is_paths_by_their_headings(frame_of: Callable[[dict[str, Any]], Any]) -> None:
    first = frame_of({"t": [0.0, 10.0], "x": [1, 1], "y": [2, 2], "z": [3, 3], "kind": ["a", "a"]})
    second = frame_of({"kind": ["b", "b"], "z": [6, 6], "y": [5, 5], "x": [4, 4], "t": [0.0, 20.0]})
    mesh = hs.paths([first, second], values="kind")
    assert mesh.vertices.tolist() == [[1, 2, 3, 0], [1, 2, 3, 10], [4, 5, 6, 0], [4, 5, 6, 20]]
    assert mesh.edges.tolist() == [[0, 1], [2, 3]] and mesh.classes == ["a", "b"]
    np.testing.assert_array_equal(hs.paths([first, second], values=[7, [8, 9]]).values, [7, 7, 8, 9])
    with pytest.raises(ValueError, match="one path has the columns"):
        hs.paths([first, frame_of({"x": [1]})])


@pytest.mark.filterwarnings("ignore:.*(no value|missing coordinate)")
def test_masks_hold_in_lists_of_paths_and_on_dates_and_flags() -> None:
    path = np.ma.masked_equal([[0, 0, 0, 0], [1, 1, 1, 1], [-999, 2, 2, 2], [3, 3, 3, 3], [4, 4, 4, 4]], -999)
    for second in [path, path[:2]]:
        assert hs.paths([path, second]).vertices.min() == 0
        values = hs.paths([path.data, second.data], values=[path[:, 0], second[:, 0]]).values
        assert values is not None and np.nanmin(values) == 0 and np.isnan(values[2])
    for unit in ["D", "ns"]:
        dates = np.ma.array(np.array(["1970-01-02", "1970-01-03"], f"M8[{unit}]"), mask=[False, True])
        np.testing.assert_array_equal(hs.Mesh(WHOLE[:2], values=dates).values, [86400, np.nan])
    flags = [True, None, False]
    for values in [
        pl.Series(flags),
        pd.Series(flags, dtype="boolean"),
        np.ma.array([True, True, False], mask=[False, True, False]),
    ]:
        assert hs.Mesh(WHOLE[:3], values=values).classes == ["False", "True"]


@pytest.mark.filterwarnings("ignore:.*differ in extent")
def test_dates_of_every_kind_are_seconds() -> None:
    index = pd.date_range("1970-01-02", periods=2, freq="D", tz="UTC")
    local, naive = index.tz_convert("Europe/Paris"), index.tz_localize(None)
    for values in [local, local.array, list(local.to_pydatetime()), list(naive.to_pydatetime()), index.date]:
        np.testing.assert_array_equal(hs.Mesh(WHOLE[:2], values=values).values, [86400, 172800])
    track = hs.paths({"x": [0, 4], "y": [0, 0], "z": [0, 0], "t": local})
    noon: Any
    for noon in [local[0] + pd.Timedelta(hours=12), np.datetime64("1970-01-02T12:00")]:
        np.testing.assert_allclose(track.crossings(at=noon).vertices, [[2, 0, 0]])


@pytest.mark.filterwarnings("ignore:.*chooses other axes")
def test_long_ids_keep_every_digit(tmp_path: Path) -> None:
    ids = 2**60 + np.arange(4)
    frame = pd.DataFrame(WHOLE[:4], columns=list("xyzt"))
    assert hs.paths(frame.assign(track=ids // 2 + 2**60), paths="track").edges.tolist() == [[0, 1], [2, 3]]
    assert hs.Mesh(frame.assign(id=ids), edges=ids[[[3, 0], [1, 2]]]).edges.tolist() == [[3, 0], [1, 2]]
    assert hs.Mesh(frame, values=ids[::-1].astype(">u8"), classes=True).classes == [str(each) for each in ids]
    np.save(tmp_path / "ids", ids)
    with pytest.raises(ValueError, match="too many digits"):
        hs.Mesh(frame, values=tmp_path / "ids.npy", classes=True)


def test_ordered_categories_keep_their_order() -> None:
    levels = pd.Categorical(["mid", "high", "low"], ["low", "none", "mid", "high"], ordered=True)
    for values in [levels, pd.Series(levels)]:
        mesh = hs.Mesh(WHOLE[:3], values=values)
        assert mesh.classes == ["low", "mid", "high"]
        np.testing.assert_array_equal(mesh.values, [1, 2, 0])


def test_paths_and_grids_take_several_fields() -> None:
    x, _, _, w = place = np.stack(np.meshgrid(*[np.arange(4.0)] * 4, indexing="ij"))
    cut = hs.grid(place.sum(axis=0), iso=5.3, values={"across": x, "late": w}).slice(at=1.5)
    np.testing.assert_allclose(cut.fields["across"], cut.vertices[:, 0])
    np.testing.assert_allclose(cut.fields["late"], 1.5)
    points = np.random.default_rng(3).normal(size=(3, 20, 4))
    paths: Any
    for paths in [points, [points[0], points[1, :9]]]:
        fields = {name: [path[:, axis] for path in paths] for axis, name in enumerate("ab")}
        cut = hs.paths(paths, values=fields).crossings()
        np.testing.assert_allclose(np.column_stack([cut.fields["a"], cut.fields["b"]]), cut.vertices[:, :2])


@pytest.mark.filterwarnings("ignore:.*missing coordinate")
def test_a_source_is_a_row_of_the_table_that_was_given() -> None:
    vertices = [[np.nan] * 4, [0, 0, 0, -1], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]]
    assert hs.Mesh(vertices, edges={(0, 1), (0, 2), (1, 2)}).crossings().source.tolist() == [2]
    assert hs.Mesh(vertices, tets=[[0, 1, 2, 3], [1, 2, 3, 4], [0, 1, 2, 4]]).slice().source.tolist() == [1]
    assert hs.Mesh(vertices, pentatopes=[[0, 1, 2, 3, 4], [1, 2, 3, 4, 5]]).volume().source.tolist() == [1]


def test_a_section_is_not_saved_over_its_input(tmp_path: Path) -> None:
    np.save(path := tmp_path / "points.npy", WHOLE)
    with pytest.raises(ValueError, match="this is the input"):
        hs.load(path, hull=True).slice(at=50.5).save(path)
    np.testing.assert_array_equal(np.load(path), WHOLE)

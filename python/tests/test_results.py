"""Pictures, sections and files, against the command, NumPy and the libraries that take them."""

import io
import itertools
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest
import pyvista
import trimesh
from support import ROOT, SMALL, command, curve

import hyperslice as hs


def test_a_picture_is_the_commands(tmp_path: Path) -> None:
    vertices, edges = curve()
    flags: list[object] = ["--rotate", "xw=20,yz=5", "--size", "320x200", "--backend", "cpu"]
    for name, table in [("vertices", vertices), ("edges", edges), ("values", vertices[:, 1])]:
        np.save(tmp_path / name, table)
        flags += [f"--{name}"] * (name != "vertices") + [tmp_path / f"{name}.npy"]
    command("render", *flags, "-o", tmp_path / "theirs.png")

    mesh = hs.Mesh(vertices, edges=edges, values=vertices[:, 1])
    image = mesh.render(rotate={"xw": 20, "yz": np.float32(5)}, size=(320, 200), backend="cpu")
    image.save(tmp_path / "ours.png")
    assert (tmp_path / "ours.png").read_bytes() == (tmp_path / "theirs.png").read_bytes() == image._repr_png_()
    assert np.asarray(image) is image.pixels and image.shape == (200, 320, 4) and not image.pixels.flags.owndata
    image.save(file := io.BytesIO())
    np.testing.assert_array_equal(PIL.Image.open(file).convert("RGBA"), image)


@pytest.mark.parametrize(
    ("task", "source", "name", "settings"),
    [
        ("render", "24-cell", "a.gif", {"spin": "xw=45", "frames": "0..3", "size": "64x48", "backend": "cpu"}),
        ("render", "hypercube:6", "a.svg", {"rotate_n": "1-5=20"}),
        ("slice", "120-cell", "a.glb", {"rotate": "xw=20", "at": 0.1}),
        ("slice", ROOT / "tests/formats/fixtures/pyramid.obj", "a.stl", {"extrude": 1, "rotate": "xw=30"}),
        ("trace", "tesseract", "a.png", {"samples": 1, "size": "32x24"}),
        ("convert", ROOT / "tests/formats/fixtures/plain.txt", "a.off", {"hull": "true"}),
    ],
)
@pytest.mark.filterwarnings("ignore::hyperslice.HypersliceWarning")
def test_files_are_the_commands(tmp_path: Path, task: str, source: str, name: str, settings: dict[str, Any]) -> None:
    flags = [f"--{keyword.replace('_', '-')}={value}" for keyword, value in settings.items()]
    command(task, source, *flags, "-o", tmp_path / f"their_{name}")
    getattr(hs.load(source), "save" if task == "convert" else task)(tmp_path / name, **settings)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"their_{name}").read_bytes()


def test_svg_is_a_document_that_keeps_text_as_text(tmp_path: Path) -> None:
    svg = hs.load("tesseract").svg(title="<a> & é")
    svg.save(tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").findtext("{*}title") == "<a> & é" and svg._repr_svg_() == svg


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_counts_and_extent_agree_with_a_histogram(backend: str) -> None:
    points = np.random.default_rng(3).normal(size=(5000, 4)) * [3, 1, 1, 1] + [50, -20, 0, 0]
    mesh = hs.Mesh(points, style="density", size=(240, 160), projection="parallel", orbit=(0, 0), fov=0.01)
    # The later pictures' counts are made when they are asked for.
    images = [mesh.render(backend=backend, color_bar=bar) for bar in [None, None, True]]
    mesh.render(backend=backend, rotate="xy=40")
    mesh.vertices = points[:, ::-1]
    for image in images:
        assert image.counts is not None and image.extent and image.counts.shape == (160, 240)
        left, right, bottom, top = image.extent
        wanted = np.histogram2d(points[:, 1], points[:, 0], (160, 240), [(bottom, top), (left, right)])[0][::-1]
        assert image.counts.sum() == 5000 and np.abs(image.counts - wanted).sum() < 100
    assert hs.load("tesseract").render(size=SMALL).counts is None


def test_crossings_are_numpys(tmp_path: Path) -> None:
    vertices, edges = curve()
    speed = np.linspace(3, 8, len(vertices))
    cut = hs.Mesh(vertices, edges=edges, values=speed).slice(at=0.1, fields=["value", "direction"])
    before, after = vertices[edges, 3].T - 0.1
    source = np.flatnonzero(before * after < 0)
    share = before[source] / (before - after)[source]
    np.testing.assert_array_equal(cut.source, source)
    np.testing.assert_array_equal(cut.direction, np.sign(after[source]))
    np.testing.assert_allclose(
        cut.vertices, (vertices[source] + share[:, None] * np.diff(vertices, axis=0)[source])[:, :3]
    )
    assert cut.values is not None and cut.faces.shape == (0, 3) and not cut.vertices.flags.owndata
    np.testing.assert_allclose(cut.values, speed[source] + share * (speed[1] - speed[0]))

    cut.save(tmp_path / "a.npy")
    np.testing.assert_array_equal(
        np.load(tmp_path / "a.npy"), np.column_stack([cut.vertices, cut.values, cut.direction])
    )
    assert isinstance(cut.to_trimesh(), trimesh.PointCloud) and cut.to_pyvista().n_verts == len(source)


def test_a_solid_section_goes_to_trimesh_pyvista_and_files(tmp_path: Path) -> None:
    corners = np.array(list(itertools.product([0, 2], [0, 3], [0, 5], [-1, 1])))
    box = hs.Mesh(corners, hull=True, values=corners[:, 0] + 10.0 * corners[:, 3])
    cut = box.slice(at=0.5)
    solid, data = cut.to_trimesh(), cut.to_pyvista()
    assert solid.is_watertight and solid.volume == pytest.approx(30) and data.volume == pytest.approx(30)
    np.testing.assert_allclose(data.active_scalars, cut.vertices[:, 0] + 5)
    np.testing.assert_array_equal(data.cell_data["source"], cut.source)
    normals = np.round(solid.face_normals).tolist()
    assert len({(cell, *normal) for cell, normal in zip(cut.source, normals, strict=True)}) == 6
    cut.save(tmp_path / "a.stl")
    cut.save(tmp_path / "a.vtu")
    assert trimesh.load_mesh(tmp_path / "a.stl").volume == pytest.approx(30)
    assert pyvista.read(tmp_path / "a.vtu").area == pytest.approx(62)
    assert len(box.crossings(at=0.5).vertices) == 8


def test_a_projection_is_geometry_with_colours(tmp_path: Path) -> None:
    tesseract = hs.load("tesseract")
    wire = tesseract.project(eye=(0, 0, 0, 2))
    assert wire.segments.shape == (32, 2)
    np.testing.assert_allclose(wire.vertices, tesseract.vertices[:, :3] * 2 / (2 - tesseract.vertices[:, 3:]))
    wire.save(tmp_path / "a.obj")
    command("project", "tesseract", "--eye", "0,0,0,2", "-o", tmp_path / "b.obj")
    assert (tmp_path / "a.obj").read_text() == (tmp_path / "b.obj").read_text()
    solids = tesseract.project(struts=0.03).to_trimesh()
    assert solids.is_watertight and solids.body_count == 16 + 32
    assert len(np.unique(solids.visual.vertex_colors, axis=0)) > 1


def test_crossings_say_where_a_grid_is_cut() -> None:
    ball = np.square(np.indices((6,) * 4) - 2.5).sum(axis=0)
    with pytest.warns(hs.HypersliceWarning, match="cut in its middle"):
        assert len(hs.grid(ball, iso=4).crossings().vertices) > 0


def test_segments_and_an_empty_section() -> None:
    square = hs.load("tesseract").slice(at=0.3)
    assert square.to_trimesh().visual.face_colors.shape == (len(square.faces), 4)
    outline = hs.load("hypercube:5").slice(at=0.1)
    assert len(outline.to_trimesh().entities) == outline.to_pyvista().n_lines == len(outline.segments) > 0
    with pytest.warns(hs.HypersliceWarning, match="is empty"):
        nothing = hs.load("tesseract").slice(at=9)
    assert nothing.vertices.shape == (0, 3) and nothing.to_trimesh().is_empty and nothing.to_pyvista().n_cells == 0


def test_the_volume_of_a_pentatope(tmp_path: Path) -> None:
    volume = hs.Mesh(np.vstack([np.zeros(4), np.eye(4)]), pentatopes=[range(5)]).volume(at=0.5)
    volume.save(tmp_path / "a.vtu")
    assert volume.to_pyvista().volume == pytest.approx(0.5**3 / 6) == pyvista.read(tmp_path / "a.vtu").volume


def test_a_scene_is_its_scene_file(tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_text("""
        mesh = { a.input = "tesseract", b.input = "16-cell" }
        instance = [
            { mesh = "a", translate = [-3, 0, 0, 0], color = "#ff0000" },
            { mesh = "b", rotate = "xw=20", material = "mirror" },
            { mesh = "a", translate = [3, 0, 0, 0], color = "#ff0000", scale = 0.5 },
        ]
        light = [{ toward = [0, 1, 0, 1] }]
        sphere = [{ center = [0, 2, 0, 0], radius = 0.5 }]
        floor = { tile = 0 }
    """)
    cube = hs.load("tesseract", translate=(-3, 0, 0, 0), color=(1, 0, 0))
    scene = hs.Scene([cube], samples=1).add(hs.load("16-cell"), rotate={"xw": 20}, material="mirror")
    scene.add(cube, translate=np.array([3, 0, 0, 0]), scale=0.5)
    scene.add_light(toward=(0, 1, 0, 1)).add_sphere(center=(0, 2, 0, 0), radius=0.5)
    scene.tables["floor"] = {"tile": 0}
    np.testing.assert_array_equal(scene.trace(size=SMALL), hs.load(tmp_path / "a.toml").trace(size=SMALL, samples=1))
    with pytest.raises(ValueError, match="unknown key `shine`"):
        scene.add(cube, shine=1)


def test_the_probe_finds_the_cell_in_the_middle() -> None:
    cube = hs.load("tesseract", at=0.25, orbit=(0, 0), size=SMALL)
    found = cube.probe((48, 36))
    assert found and found["element"] == "cell" and cube.probe((0, 0)) is None
    assert found["point"][2:] == pytest.approx([cube.vertices.max(), 0.25])

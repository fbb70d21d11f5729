"""Keywords are the library's settings: in calls, messages, docstrings and stubs."""

import inspect
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import ROOT, SMALL, curve

import hyperslice as hs
import write_keywords


def test_the_stub_is_what_the_declarations_give() -> None:
    assert write_keywords.STUB.read_text("utf-8") == write_keywords.stub(), "run `.ci/python keywords`"


@pytest.mark.parametrize(
    ("task", "method"), [("render", "render"), ("trace", "trace"), ("slice", "slice"), ("convert", "save")]
)
def test_each_method_documents_the_flags_of_its_subcommand(task: str, method: str) -> None:
    binary = os.environ.get("HYPERSLICE", ROOT / "target/debug/hyperslice")
    flags = re.findall(r"^ +--([a-z-]+)", subprocess.check_output([binary, task, "--help"], text=True), re.MULTILINE)
    wanted, function = {flag.replace("-", "_") for flag in flags} - {"probe"}, getattr(hs.Mesh, method)
    assert len(wanted) > 20 and wanted == set(inspect.signature(function).parameters) - {"self", "path"}
    assert wanted == set(re.findall(r"^    (\w+): \S", function.__doc__, re.MULTILINE))


def test_values_may_be_text_or_pythons_own() -> None:
    cube = hs.load("hypercube:5", backend="cpu")
    as_text = cube.render(
        size="96x72", rotate="xw=20.5", rotate_n="1-5=30", show="wire,slice", at="0.25", background="#ff000080"
    )
    as_values = cube.render(
        size=np.array([96.0, 72.0]),
        rotate={"xw": np.float32(20.5)},
        rotate_n={(1, 5): 30},
        show=["wire", "slice"],
        at=np.array(0.25),
        background=(1, 0, 0, 0.5),
        glass=None,
    )
    np.testing.assert_array_equal(as_text, as_values)
    assert as_values.pixels[0, 0].tolist() == [255, 0, 0, 128]


def test_a_calls_keywords_hold_for_that_call_alone(tmp_path: Path) -> None:
    vertices, edges = curve()
    mesh = hs.Mesh(vertices, edges=edges, size=SMALL, at=0.5)
    plain = mesh.slice().vertices
    with pytest.warns(hs.HypersliceWarning, match="rescale=True"):
        assert np.abs(mesh.slice(rescale=True).vertices).max() <= 1
    values = np.zeros(len(vertices))
    for level in [1, 2]:
        values[:] = level
        np.save(tmp_path / "values", values)
        np.testing.assert_array_equal(mesh.slice(values=values).values, level)
        np.testing.assert_array_equal(mesh.slice(values=tmp_path / "values.npy").values, level)
    np.testing.assert_array_equal(mesh.slice().vertices, plain)
    mesh.render(tmp_path / "f_%d.png", spin="xw=9", frames=range(2, 4))
    assert sorted(path.name for path in tmp_path.glob("f_*")) == ["f_2.png", "f_3.png"]


@pytest.mark.parametrize(
    ("settings", "error", "text"),
    [
        ({"rotat": "xw=1"}, TypeError, "did you mean `rotate`"),
        ({"at": object()}, TypeError, "at: object is not"),
        ({"at": float("nan")}, ValueError, "at: `nan` is not a finite number"),
        ({"section_opacity": "most"}, ValueError, "section_opacity: `most`"),
        ({"size": (0, 10)}, ValueError, "0"),
        ({"size": (10**6, 10**6)}, ValueError, "1000000"),
        ({"rotate_n": "1-5=1"}, ValueError, "`rotate_n` needs a mesh of more than four"),
        ({"edges": [[1, 400]]}, ValueError, r"edges: 400 at \[0, 1\] is out of range.*`one_based=True`"),
        ({"edges": [[0.5, 1]]}, ValueError, "is not an index"),
        ({"edges": np.zeros((2, 2), complex)}, ValueError, "<c16"),
        ({"values": [1, 2]}, ValueError, "2 rows for 400 vertices"),
        ({"edges": "nowhere.csv"}, FileNotFoundError, "nowhere.csv"),
        ({"trail": 2, "backend": "cpu"}, RuntimeError, "needs the GPU path"),
        ({"path": "nowhere/a.png"}, OSError, "nowhere"),
        ({"path": "a.jpg"}, ValueError, "must end in .png"),
    ],
)
def test_errors_are_ordinary_and_leave_the_mesh_usable(
    settings: dict[str, Any], error: type[Exception], text: str
) -> None:
    vertices, edges = curve()
    mesh = hs.Mesh(vertices, edges=edges, size=SMALL)
    with pytest.raises(error, match=text):
        mesh.render(**settings)
    assert mesh.render().shape == (72, 96, 4)


@pytest.mark.parametrize(
    "vertices", [None, 3, [], [[1, 2], [3]], np.zeros((2, 2, 2, 2, 2)), np.full((2, 4), np.inf), {}]
)
def test_what_is_no_table_is_refused(vertices: Any) -> None:
    with pytest.raises(ValueError):
        hs.Mesh(vertices)


def test_a_warning_spells_keywords_and_blames_the_caller() -> None:
    with pytest.warns(hs.HypersliceWarning) as caught:
        hs.load("tesseract").render(size=SMALL, section_opacity=0.5)
    assert [(each.filename, str(each.message)) for each in caught] == [
        (__file__, '`section_opacity` has no effect: the section is not shown; `show="wire,slice"` shows it')
    ]

"""Threads, signals, forks and exits."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, curve, script

import hyperslice as hs

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="they use POSIX's signals and forks")

# Neither ends before the test's own limit on time.
ENDLESS = {
    "film": "hs.load('24-cell').render(path, spin='xw=9', frames=range(10**6), size=(64, 48), backend='cpu')",
    "trace": "hs.load('24-cell').trace(path, samples=4096, size=(2000, 2000))",
}
FORK = """
def in_child(work):
    if child := os.fork():
        return os.waitpid(child, 0)
    signal.alarm(100)
    try:
        print(work(), flush=True)
    except RuntimeError as error:
        print(error, flush=True)
    os._exit(0)
"""


def test_threads_share_a_mesh_while_it_moves() -> None:
    (first, edges), (second, _) = curve(), curve(phase=1)
    mesh = hs.Mesh(first, edges=edges, size=SMALL, backend="cpu")
    cuts = [hs.Mesh(each, edges=edges).slice().vertices.tolist() for each in (first, second)]

    def work(job: int) -> bool:
        mesh.vertices = [first, second][job % 2]
        return mesh.slice().vertices.tolist() in cuts and len(np.unique(mesh.render(rotate={"xw": job}))) > 10

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(24)))


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_from_a_thread_that_needs_the_gil_stops_the_work_and_leaves_no_file(work: str, tmp_path: Path) -> None:
    printed = script(f"""
        path = {str(tmp_path / ("a.gif" if work == "film" else "a.png"))!r}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {ENDLESS[work]}
        except KeyboardInterrupt:
            print(hs.load("tesseract").render(size=(8, 6)).shape)
    """)
    assert printed == "(6, 8, 4)" and not list(tmp_path.iterdir())


def test_a_forked_child_draws_films_and_cuts_on_the_cpu(tmp_path: Path) -> None:
    printed = script(f"""
        exec({FORK!r})
        points = np.random.default_rng(0).normal(size=(50_000, 4))
        mesh = hs.Mesh(points, values=points[:, 0], size=(320, 200))
        wanted = mesh.render(backend="cpu").pixels
        hs.load("tesseract").render(backend="gpu", size=(8, 6))
        in_child(lambda: (mesh.render().pixels == wanted).all())
        in_child(lambda: len(hs.Mesh(points[:300], hull=True).slice().faces) > 0)
        for name in ["a.gif", "%d.png"]:
            in_child(lambda: mesh.render({str(tmp_path)!r} + "/" + name, spin="xw=9", frames=range(2)))
        in_child(lambda: mesh.render(backend="gpu"))
    """)
    assert printed.splitlines()[:4] == ["True", "True", "None", "None"] and "does not survive a fork" in printed
    assert len(list(tmp_path.iterdir())) == 3


def test_a_child_of_a_busy_parent_raises_and_the_parent_exits_quietly(tmp_path: Path) -> None:
    printed = script(f"""
        exec({FORK!r})
        path = {str(tmp_path / "a.png")!r}
        threading.Thread(target=lambda: {ENDLESS["trace"]}, daemon=True).start()
        time.sleep(2)
        in_child(lambda: hs.load("tesseract"))
    """)
    assert "forked while another thread was inside" in printed and not list(tmp_path.iterdir())


def test_it_needs_only_numpy_and_no_driver() -> None:
    printed = script(
        """
        cube = hs.load("tesseract")
        print(cube.render(size=(8, 6)).shape, len(cube.slice().vertices))
        print({"anywidget", "pandas", "polars", "pyvista", "trimesh"} & set(sys.modules))
        try:
            cube.trace()
        except RuntimeError as error:
            print(error)
        """,
        WGPU_BACKEND="vulkan",
        VK_ICD_FILENAMES=os.devnull,
    )
    assert printed.splitlines()[:2] == ["(6, 8, 4) 8", "set()"] and "no adapter was found" in printed

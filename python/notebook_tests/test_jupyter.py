"""The example notebook runs, and a view answers the pointer in JupyterLab, in Chromium."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_S = 90
CELLS = [
    "import json, hyperslice as hs\nmesh = hs.load('tesseract')\nview = mesh.view(size=(480, 320))\nview",
    "mesh.render('same.png', **view.settings)\nprint(json.dumps(view.settings))",
]
PICTURE = "document.querySelector('.hyperslice canvas').toDataURL()"


def test_the_example_runs(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "examples/python.ipynb", 4)
    NotebookClient(notebook, timeout=PATIENCE_S, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = {kind for output in outputs for kind in output.get("data", {})}
    assert kinds >= {"image/png", "image/svg+xml", "application/vnd.jupyter.widget-view+json"}
    assert not [output.text for output in outputs if "HypersliceWarning" in output.get("text", "")]


@pytest.fixture
def lab(tmp_path: Path) -> Iterator[str]:
    """The address of a notebook of `CELLS`, on a server with no settings of the user's."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ["CONFIG", "DATA", "RUNTIME"]}
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    offline += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", *offline]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            deadline = time.monotonic() + PATIENCE_S
            while not list(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            about = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())
            yield f"{about['url']}doc/tree/a.ipynb?token={about['token']}"
        finally:
            server.terminate()


@pytest.fixture
def page() -> Iterator[Page]:
    browser = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=browser) as chromium:
        page = chromium.new_page(viewport={"width": 1100, "height": 900})
        page.set_default_timeout(1000 * PATIENCE_S)
        expect.set_options(timeout=1000 * PATIENCE_S)
        yield page


def test_a_view_follows_the_pointer_and_gives_its_settings_back(lab: str, page: Page, tmp_path: Path) -> None:
    page.goto(lab)
    # The toolbar's indicator is idle before there is a kernel too, and a cell that is run then is dropped.
    expect(page.locator("#jp-main-statusbar")).to_contain_text(re.compile(r"Python.*\| Idle"))
    cells, runs = page.locator(".jp-CodeCell"), []

    def run(cell: int) -> Any:
        runs.append(cell)
        cells.nth(cell).locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        expect(cells.nth(cell).locator(".jp-InputPrompt")).to_have_text(f"[{len(runs)}]:")
        return cells.nth(cell).locator(".jp-OutputArea-output")

    def settings() -> dict[str, Any]:
        # The output's box comes before its text.
        expect(output := run(1)).to_contain_text("}")
        return dict(json.loads(output.inner_text()))

    def changes(key: str, act: Any) -> None:
        before, shown = settings().get(key), page.evaluate(PICTURE)
        picture.hover(position={"x": 240, "y": 160})
        act()
        page.wait_for_function(f"shown => {PICTURE} !== shown", arg=shown)
        assert settings()[key] != before

    def drag(key: str, button: Any = "left") -> None:
        box = picture.bounding_box()
        page.keyboard.down(key)
        page.mouse.down(button=button)
        page.mouse.move(box["x"] + 290, box["y"] + 180, steps=5)
        page.mouse.up(button=button)
        page.keyboard.up(key)

    def scroll() -> None:
        picture.click()
        page.mouse.wheel(0, -120)

    picture = run(0).locator(".picture")
    expect(picture.locator("canvas")).to_have_attribute("width", "480")
    changes("orbit", lambda: drag("Alt"))
    changes("turn", lambda: drag("Shift"))
    changes("turn", lambda: drag("Alt", "right"))
    changes("target", lambda: drag("Control"))
    changes("distance", scroll)
    changes("at", lambda: page.locator(".hyperslice [name=slider]").click(position={"x": 75, "y": 8}))
    assert settings()["show"] == "wire,slice"

    picture.hover(position={"x": 290, "y": 180})
    expect(picture.locator(".reading")).to_have_text(re.compile(r"(cell|edge): \d+ of instance 0"))
    page.screenshot(path=tmp_path / "lab.png")
    picture.click()
    page.keyboard.press("Space")
    expect(page.locator(".hyperslice [name=play]")).to_have_text("Pause")
    page.wait_for_function(f"shown => {PICTURE} !== shown", arg=page.evaluate(PICTURE))
    page.locator(".hyperslice [name=play]").click()
    expect(page.locator(".hyperslice [name=play]")).to_have_text("Play")

    settings()
    shown = Image.open(io.BytesIO(base64.b64decode(page.evaluate(PICTURE).partition(",")[2])))
    assert shown.convert("RGB").tobytes() == Image.open(tmp_path / "same.png").convert("RGB").tobytes()

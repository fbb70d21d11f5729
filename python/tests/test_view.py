"""The kernel's side of a view, with the test in the page's place."""

import io
from typing import Any

import numpy as np
import PIL.Image
import pytest
from support import curve

import hyperslice as hs


def test_settings_give_back_what_is_shown(monkeypatch: pytest.MonkeyPatch) -> None:
    vertices, edges = curve()
    mesh = hs.Mesh(vertices, edges=edges, backend="cpu", rotate="yw=10")
    view, sent = mesh.view(values=vertices[:, 0], background="white"), []
    monkeypatch.setattr(view, "send", lambda answer, buffers=(): sent.append((answer, *buffers)))

    def shown() -> Any:
        pixels = np.asarray(PIL.Image.open(io.BytesIO(sent[-1][1])).convert("RGBA"))
        np.testing.assert_array_equal(pixels, mesh.render(**view.settings, size=(320, 200)))
        return pixels.tobytes()

    pictures = []
    for gesture in [
        ("fit", 0, 0),
        ("orbit", 30, 9),
        ("turn", 40, -20),
        ("pan", 9, 9),
        ("scroll", 0, 80),
        ("at", 0.2, 0),
    ]:
        view._answer(view, {"id": "a", "gestures": [gesture], "size": [320, 200], "height": 100}, [])
        pictures.append(shown())
    view.at = -0.3
    pictures.append(shown())
    view.update(colormap="magma")
    pictures.append(shown())
    mesh.vertices = vertices[::-1] + 0.5
    view.update()
    pictures.append(shown())
    assert len(set(pictures)) == len(pictures) and view.settings["at"] == view.at == -0.3

    view._answer(view, {"id": "b", "gestures": [], "size": [10**6, 10**6], "height": 100}, [])
    assert sent[-1][0]["id"] == "b" and "1000000" in sent[-1][0]["error"]

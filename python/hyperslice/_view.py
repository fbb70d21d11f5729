"""A live view for notebooks. The kernel draws it, and the page asks for a frame whenever it has shown the last."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import anywidget

from . import _native, _settings
from ._warnings import warn

if TYPE_CHECKING:
    from ._keywords import ViewKeywords

_FOLDER = Path(__file__).parent
# In the page's points, unless the settings give a size or the page is narrower.
_SIZE = [800, 520]


class View(anywidget.AnyWidget):
    """Drag to orbit, with Shift or the right button to turn in W, and with Ctrl or the middle button to pan.

    Scroll or pinch to zoom, rest the pointer to read what is under it, and press Space to play or pause.
    """

    _esm = (_FOLDER / "view.js").read_text("utf-8")
    _css = (_FOLDER / "view.css").read_text("utf-8")

    def __init__(
        self, explore: Callable[[Mapping[str, object]], _native.Explorer], keywords: Mapping[str, object]
    ) -> None:
        self._explore = explore
        # In pixels, once a page has asked for a frame.
        self._shown_size: list[int] | None = None
        self._open(keywords)
        super().__init__()
        self.on_msg(self._answer)

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords for which `render` gives what is shown, at any size."""
        texts = {_settings.keyword_of(key): text for key, text in self._explorer.settings().items() if key != "size"}
        settings = {
            keyword: _settings.value(keyword, texts[keyword]) for keyword in _settings.SETTINGS if keyword in texts
        }
        return settings | self._untold

    @property
    def at(self) -> float:
        """The hyperplane, as the slider has it."""
        return float(self._explorer.state()["at"])

    @at.setter
    def at(self, at: float) -> None:
        self._explorer.follow("at", at, 0, 1)
        self._show(None)

    def update(self, **settings: Unpack[ViewKeywords]) -> None:
        """Changes any settings and keeps the rest of the view. It also shows vertices that have moved."""
        self._open(self.settings | settings)
        self._show(None)

    def _open(self, keywords: Mapping[str, object]) -> None:
        self._explorer = self._explore(keywords)
        size = self._explorer.settings().get("size")
        self._wanted_size = [int(side) for side in size.split("x")] if size else _SIZE
        # The library knows an array only by its name, and its size is that of the latest frame.
        self._untold = {
            keyword: value
            for keyword, value in keywords.items()
            if value is not None and (keyword == "size" or _settings.SETTINGS[keyword].type_name == "Input")
        }
        warn(self._explorer.state()["notes"])

    def _answer(self, _: object, request: dict[str, Any], _buffers: object) -> None:
        """The page sends nothing more until it has the answer with its request's id."""
        try:
            if "pointer" in request:
                self.send({"id": request["id"], "reading": self._explorer.probe(request["pointer"])})
                return
            for kind, x, y in request["gestures"]:
                self._explorer.follow(kind, x, y, request["height"])
            if request["size"]:
                self._shown_size = request["size"]
                self._show(request["id"])
            else:
                self.send({"id": request["id"], "size": self._wanted_size})
        except (ValueError, RuntimeError, KeyboardInterrupt) as error:
            self.send({"id": request["id"], "error": str(error)})

    def _show(self, request_id: str | None) -> None:
        if self._shown_size:
            png, is_changing = self._explorer.draw(self._shown_size, time.monotonic())
            frame = self._explorer.state() | {"changing": is_changing}
            self.send({"id": request_id, "size": self._wanted_size, "frame": frame}, [png])

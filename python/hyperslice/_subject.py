"""What can be made of a mesh or a scene."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

from . import _native, _settings
from ._image import Image, Svg
from ._section import Section, Volume
from ._settings import takes_settings
from ._warnings import warn

if TYPE_CHECKING:
    from ._keywords import ConvertKeywords, ProjectKeywords, RenderKeywords, SliceKeywords, TraceKeywords, ViewKeywords
    from ._view import View

Path = str | os.PathLike[str]
Result = TypeVar("Result")


class Subject:
    """A `Mesh` or a `Scene`. The keywords of each call take the place of those that it was made with."""

    def __init__(self) -> None:
        self._stage = _native.Stage()
        # The columns of the frame that the vertices came from.
        self._headings: list[str] = []
        # Whether the meshes have been drawn as they are now.
        self._is_drawn = False

    @overload
    def render(self, path: None = None, **settings: Unpack[RenderKeywords]) -> Image: ...
    @overload
    def render(self, path: Path, **settings: Unpack[RenderKeywords]) -> None: ...
    @takes_settings("render")
    def render(self, path: Path | None = None, **settings: Unpack[RenderKeywords]) -> Image | None:
        """Draws a picture. With a path it writes one, or a film: .png, .svg, .gif, .mp4, or f_%04d.png."""
        if path is not None:
            self._write("render", path, settings)
            return None

        def picture(shot: _native.Shot) -> Image:
            # Counts cost a pass over the picture, and putting them off keeps the meshes in memory. So they wait
            # only where frame follows frame of the same meshes.
            can_wait = self._is_drawn and all(_settings.SETTINGS[each].table != "mesh" for each in settings)
            pixels, extent, counts = shot.picture(not can_wait)
            self._is_drawn = True
            return Image(pixels, extent, (lambda: shot.picture(True)[2]) if can_wait else counts)

        return self._shoot(settings, picture)

    @takes_settings("render")
    def svg(self, **settings: Unpack[RenderKeywords]) -> Svg:
        """Draws the same picture as an SVG document."""
        return Svg(self._shoot(settings, _native.Shot.svg))

    @overload
    def trace(self, path: None = None, **settings: Unpack[TraceKeywords]) -> Image: ...
    @overload
    def trace(self, path: Path, **settings: Unpack[TraceKeywords]) -> None: ...
    @takes_settings("trace")
    def trace(self, path: Path | None = None, **settings: Unpack[TraceKeywords]) -> Image | None:
        """Traces light in four dimensions, which needs a graphics driver. With a path it writes a picture or a film."""
        if path is not None:
            self._write("trace", path, settings)
            return None
        return Image(self._shoot(settings, _native.Shot.trace))

    @overload
    def slice(self, path: None = None, **settings: Unpack[SliceKeywords]) -> Section: ...
    @overload
    def slice(self, path: Path, **settings: Unpack[SliceKeywords]) -> None: ...
    @takes_settings("slice")
    def slice(self, path: Path | None = None, **settings: Unpack[SliceKeywords]) -> Section | None:
        """Cuts the exact section: polygons from cells, else segments from faces, else points from edges.

        With a path it writes what `hyperslice slice` does, a numbered series included.
        """
        if path is not None:
            self._write("slice", path, settings)
            return None
        return self._cut(settings, only_points=False)

    @takes_settings("slice")
    def crossings(self, **settings: Unpack[SliceKeywords]) -> Section:
        """Finds the point where each edge crosses the hyperplane, in the order of the edges."""
        return self._cut(settings, only_points=True)

    @takes_settings("slice")
    def volume(self, **settings: Unpack[SliceKeywords]) -> Volume:
        """Cuts the full volume of a mesh of pentatopes."""
        return Volume(self._shoot(settings, _native.Shot.volume))

    @overload
    def project(self, path: None = None, **settings: Unpack[ProjectKeywords]) -> Section: ...
    @overload
    def project(self, path: Path, **settings: Unpack[ProjectKeywords]) -> None: ...
    @takes_settings("project")
    def project(self, path: Path | None = None, **settings: Unpack[ProjectKeywords]) -> Section | None:
        """Gives the projection as 3D geometry: segments, or with `struts` or `shrink` closed solids.

        With a path it writes what `hyperslice project` does.
        """
        if path is not None:
            self._write("project", path, settings)
            return None
        return Section(self._shoot(settings, _native.Shot.projection))

    @takes_settings("render")
    def probe(self, pixel: tuple[float, float], **settings: Unpack[RenderKeywords]) -> dict[str, Any] | None:
        """Tells what lies at an x and y of the picture, from its top left. It needs a graphics driver."""
        found = self._shoot(settings, lambda shot: shot.probe(pixel))
        return json.loads(found) if found else None

    @takes_settings("convert")
    def save(self, path: Path, **settings: Unpack[ConvertKeywords]) -> None:
        """Writes the posed meshes as one 4OFF file."""
        self._write("convert", path, settings)

    @takes_settings("view")
    def view(self, **settings: Unpack[ViewKeywords]) -> View:
        """Makes a live view for a notebook, which is drawn in the kernel. It needs the extra `hyperslice[view]`."""
        try:
            from ._view import View
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(f"{error}; `view` needs `pip install anywidget`", name=error.name) from error
        return View(lambda keywords: self._current().explore(self._given(keywords)), settings)

    def _current(self) -> _native.Stage:
        return self._stage

    def _given(self, settings: Mapping[str, object]) -> _settings.Given:
        return _settings.given(settings, self._headings)

    def _shoot(self, settings: Mapping[str, object], make: Callable[[_native.Shot], Result]) -> Result:
        shot = self._current().shot(self._given(settings))
        result = make(shot)
        warn(shot.warnings())
        return result

    def _write(self, task: str, path: Path, settings: Mapping[str, object]) -> None:
        self._shoot(settings, lambda shot: shot.save(task, path))

    def _cut(self, settings: Mapping[str, Any], only_points: bool) -> Section:
        # The section has every field, so `fields` waits for its `save`.
        cut = self._shoot({**settings, "fields": None}, lambda shot: shot.section(only_points))
        return Section(cut, settings.get("fields"))

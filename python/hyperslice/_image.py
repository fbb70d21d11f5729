"""Pictures."""

import os
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

Counts = NDArray[np.float32] | None


class Image:
    """A picture. `np.asarray` gives its pixels with no copy, and a notebook shows it.

    Attributes:
        pixels: height × width × RGBA, in sRGB with straight alpha, from the top left.
        extent: left, right, bottom and top, for matplotlib's `imshow`; `None` for a traced picture.
    """

    def __init__(
        self,
        pixels: NDArray[np.uint8],
        extent: tuple[float, float, float, float] | None = None,
        counts: Counts | Callable[[], Counts] = None,
    ) -> None:
        self.pixels = pixels
        self.extent = extent
        self._counts = counts

    @property
    def counts(self) -> NDArray[np.float32] | None:
        """Density's raw counts, as height × width: the points in each pixel, or the length of line in pixels.

        It is `None` unless something was drawn as density, which `style="density"` asks for.
        """
        counts = self._counts
        if callable(counts):
            counts = counts()
        if counts is not None and counts.shape != self.shape[:2]:
            # With zeros under the colour bar, they have the picture's extent.
            counts = np.pad(counts, [(0, whole - own) for whole, own in zip(self.shape, counts.shape, strict=False)])
        self._counts = counts
        return counts

    @property
    def shape(self) -> tuple[int, ...]:
        """Height, width and 4."""
        return self.pixels.shape

    def save(self, file: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes a PNG, to a path or to an open binary file."""
        if not isinstance(file, str | os.PathLike):
            file.write(self._repr_png_())
        elif os.fspath(file).lower().endswith(".png"):
            _native.save_png(self.pixels, file)
        else:
            raise ValueError(f"{file}: an image is saved as .png; `render(path)` also writes .svg, .gif and .mp4")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __reduce__(self) -> tuple[object, ...]:
        return Image, (self.pixels, self.extent, self.counts)

    def __repr__(self) -> str:
        return f"<hyperslice.Image {self.shape[1]}×{self.shape[0]}>"

    def _repr_png_(self) -> bytes:
        return _native.encode_png(self.pixels)


class Svg(str):
    """The text of an SVG document. A notebook shows it as a picture."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as UTF-8."""
        _native.save_text(self, path)

    def _repr_svg_(self) -> str:
        return str(self)

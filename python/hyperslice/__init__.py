"""Slices and projects 4D geometry: NumPy arrays in, pictures and sections out.

    import hyperslice as hs

    mesh = hs.Mesh(vertices, edges=edges, values=speed)
    mesh.render(rotate={"xw": 20}, size=(1920, 1080)).save("picture.png")
    cut = mesh.slice(rotate="xw=20", at=0.1)

Every flag of the command is a keyword, with underscores for its hyphens.
"""

import atexit as _atexit

from . import _native
from ._image import Image, Svg
from ._mesh import Mesh, grid, load, paths
from ._scene import Scene
from ._section import Section, Volume
from ._subject import Subject
from ._warnings import HypersliceWarning

__all__ = [
    "HypersliceWarning",
    "Image",
    "Mesh",
    "Scene",
    "Section",
    "Subject",
    "Svg",
    "Volume",
    "grid",
    "load",
    "paths",
]
__version__: str = _native.VERSION

_atexit.register(_native.close)

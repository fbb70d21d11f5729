"""Several meshes in one picture."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from . import _native, _settings
from ._mesh import Mesh
from ._settings import SETTINGS, takes_settings
from ._subject import Subject
from ._warnings import warn

if TYPE_CHECKING:
    from ._keywords import Keywords


class Scene(Subject):
    """Any number of instances of any meshes, which it shares with them.

    Attributes:
        tables: Further tables of a scene file, by name, such as `{"floor": {"center": (0, -1, 0, 0)}}`. It may be changed.
    """

    @takes_settings(None)
    def __init__(self, meshes: Iterable[Mesh] = (), **settings: Unpack[Keywords]) -> None:
        """Starts with an instance of each mesh. The keywords hold for every call that does not give its own."""
        super().__init__()
        self.tables: dict[str, Any] = {}
        self._instances: list[tuple[Mesh, dict[str, object]]] = []
        self._settings = _settings.given(settings)
        _native.check_settings(self._settings)
        # What the stage was last told.
        self._composed: object = None
        for mesh in meshes:
            self.add(mesh)

    def add(self, mesh: Mesh, **keys: object) -> Self:
        """Adds an instance, with the keys of a scene file's `[[instance]]`, such as `translate` or `material`.

        It has the pose and the colour that the mesh was made with, unless the keys give others.
        """
        if not isinstance(mesh, Mesh):
            raise TypeError(f"a scene holds meshes, not {type(mesh).__name__}; `load` opens shapes and files")
        own = {keyword: each for keyword, each in mesh._settings.items() if SETTINGS[keyword].table == "instance"}
        self._instances.append((mesh, _checked("instance", own | keys)))
        return self

    def add_light(self, **keys: object) -> Self:
        """Adds a light for `trace`, with the keys of a scene file's `[[light]]`."""
        self.tables.setdefault("light", []).append(_checked("light", keys))
        return self

    def add_sphere(self, **keys: object) -> Self:
        """Adds an exact hypersphere for `trace`, with the keys of a scene file's `[[sphere]]`."""
        self.tables.setdefault("sphere", []).append(_checked("sphere", keys))
        return self

    def _current(self) -> _native.Stage:
        meshes = {mesh: f"mesh {number}" for number, mesh in enumerate(dict.fromkeys(m for m, _ in self._instances))}
        instances = [keys | {"mesh": meshes[mesh]} for mesh, keys in self._instances]
        if not meshes and not self.tables.get("sphere"):
            raise ValueError("the scene is empty; `add` puts a mesh into it")
        tables = _json(meshes.values(), {**_plain(self.tables), "instance": instances})
        state = tables, [mesh._moves for mesh in meshes]
        if state != self._composed:
            warn(self._stage.compose(tables, [(name, mesh._stage) for mesh, name in meshes.items()], self._settings))
            self._composed, self._is_drawn = state, False
        return self._stage

    def __repr__(self) -> str:
        return f"<hyperslice.Scene of {len(self._instances):,} instances>"


def _checked(table: str, keys: Mapping[str, object]) -> dict[str, object]:
    """As a scene file has them. It fails now, where the mistake is, and not at the first picture."""
    plain: dict[str, object] = _plain(keys)
    _native.check_tables(_json(["mesh"], {table: [plain]}))
    return plain


def _json(meshes: Iterable[str], tables: Mapping[str, object]) -> str:
    return json.dumps({**tables, "mesh": {name: {"input": name} for name in meshes}}, allow_nan=False)


def _plain(value: Any) -> Any:
    """With hyphens in its keys, and nothing that JSON lacks."""
    match value:
        case Mapping():
            entries = ((key, each) for key, each in value.items() if each is not None)
            return {key.replace("_", "-"): _entry(key, each) for key, each in entries}
        case list() | tuple():
            return [_plain(each) for each in value]
        case np.ndarray() | np.generic():
            return value.tolist()
    return value


def _entry(key: str, value: object) -> object:
    is_color = key in SETTINGS and SETTINGS[key].type_name == "Color"
    return _settings.text(key, value) if is_color else _plain(value)

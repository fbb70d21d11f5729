"""Writes hyperslice/_keywords.pyi from the library's declarations. `.ci/python keywords` runs it."""

import textwrap
from pathlib import Path

from hyperslice._settings import SETTINGS, Setting

STUB = Path(__file__).parent / "hyperslice" / "_keywords.pyi"
HEAD = '''"""The settings as keywords. `.ci/python keywords` writes this file from the library's declarations."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, SupportsFloat, SupportsIndex, TypeAlias, TypedDict

from numpy.typing import ArrayLike

class _Frame(Protocol):
    @property
    def columns(self) -> Any: ...

Data: TypeAlias = ArrayLike | Sequence[Any] | set[Any] | _Frame | Mapping[str, Any] | PathLike[str]
Numbers: TypeAlias = str | SupportsFloat | Iterable[SupportsFloat]
Value: TypeAlias = str | SupportsFloat | Iterable[Any] | Mapping[Any, Any]
'''
# By the type in Rust. Any other is a `Value`.
TYPES = {
    "bool": "bool",
    "u32": "SupportsIndex",
    "Input": "Data",
    "Paths": "bool | str",
    "Euler4": "str | Mapping[str, SupportsFloat]",
    "Box<[String]>": "str | Iterable[str | int]",
    **dict.fromkeys(["f32", "f64"], "SupportsFloat | str"),
    **dict.fromkeys(["DVec2", "DVec3", "DVec4", "UVec2", "Box<[f64]>", "Box<[u32]>", "Color"], "Numbers"),
    **dict.fromkeys(
        ["String", "Backend", "Colormap", "Crossing", "Layout", "EdgeStyle", "Projection", "Raster"], "str"
    ),
}


def field(keyword: str, setting: Setting) -> str:
    docstring = textwrap.fill(f'"""{setting.help}"""', 116, initial_indent="    ", subsequent_indent="    ")
    closed = docstring[:-3] + '\n    """' if "\n" in docstring else docstring
    return f"    {keyword}: {TYPES.get(setting.type_name, 'Value')} | None\n{closed}\n"


def stub() -> str:
    """Settings that concern the same tasks share a class, and each task's class derives from those."""
    groups: dict[str, list[str]] = {}
    tasks = sorted({task.title() for setting in SETTINGS.values() for task in setting.tasks})
    for keyword, setting in SETTINGS.items():
        own = sorted(task.title() for task in setting.tasks)
        groups.setdefault("_All" if own == tasks else "_" + "".join(own), []).append(field(keyword, setting))
    classes = [f"class {name}(TypedDict, total=False):\n{''.join(fields)}" for name, fields in groups.items()]
    for task in [*tasks, ""]:
        bases = "".join(f"    {name},\n" for name in groups if name == "_All" or task in name)
        classes.append(f"class {task}Keywords(\n{bases}    total=False,\n): ...\n")
    return "\n".join([HEAD, *classes])


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")

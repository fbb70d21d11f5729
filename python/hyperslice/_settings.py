"""Keywords as the library's settings. All that is known of them here comes from its declarations."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _native, _tables

Function = TypeVar("Function", bound=Callable[..., Any])
# By key, the text that would follow each flag, or a table.
Given = dict[str, str | _native.Table]


class Setting(NamedTuple):
    key: str
    table: str
    heading: str
    help: str
    type_name: str
    tasks: list[str]


def keyword_of(key: str) -> str:
    return key.replace("-", "_")


def _with_keywords(help: str) -> str:
    return re.sub(r"`[a-z-]+`", lambda key: keyword_of(key[0]), help)


SETTINGS = {
    keyword_of(key): Setting(key, table, heading, _with_keywords(help), type_name, tasks)
    for (key, table, heading, help, type_name), tasks in _native.declarations()
}


def for_task(task: str | None) -> dict[str, Setting]:
    """The settings that can change the result of a subcommand, or with `None` all."""
    return {keyword: each for keyword, each in SETTINGS.items() if task is None or task in each.tasks}


def given(keywords: Mapping[str, object], headings: Iterable[str] = ()) -> Given:
    """`None` leaves a setting out. A list of `headings` names columns, where any other list is data."""
    settings: Given = {}
    for keyword, value in keywords.items():
        setting = SETTINGS.get(keyword)
        if setting is None:
            raise TypeError(_unknown(keyword))
        if value is None:
            continue
        if setting.type_name == "Input" and not is_name(value, set(headings)):
            settings[setting.key] = _table(keyword, value)
        else:
            settings[setting.key] = text(keyword, value)
    return settings


def _unknown(keyword: str) -> str:
    import difflib

    close = difflib.get_close_matches(keyword, SETTINGS, 1)
    return f"there is no setting `{keyword}`" + (f"; did you mean `{close[0]}`?" if close else "")


def is_name(value: object, headings: set[str]) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(each, str) and each in headings for each in value)
    return isinstance(value, str | os.PathLike | int)


def _table(keyword: str, value: object) -> _native.Table:
    # Each column of several is a field. The library finds the columns that a table's name has after a colon.
    named = _tables.columns(value) or [] if keyword == "values" else []
    fields = [heading for heading, _ in named if heading.lower() != "id"]
    return _tables.table(f"{keyword}:{','.join(fields)}" if len(fields) > 1 else keyword, value)


def text(keyword: str, value: object) -> str:
    """What would follow the flag."""
    if SETTINGS[keyword].type_name == "Color" and isinstance(value, list | tuple | np.ndarray):
        return _color(keyword, value)
    return _spelled(keyword, value)


def _spelled(keyword: str, value: object) -> str:
    match value:
        case _ if (seconds := _tables.seconds(value)) is not None:
            return _spelled(keyword, seconds)
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case int():
            return str(int(value))
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 2**53 else repr(float(value))
        case os.PathLike():
            return os.fsdecode(value)
        case range() if keyword == "frames" and value.step == 1:
            return f"{value.start}..{value.stop}"
        case range() if keyword == "frames":
            raise ValueError("frames: a range must have a step of 1; `fps` spaces the frames")
        case Mapping():
            # A plane above four dimensions may be a pair of axes.
            names = ("-".join(map(str, name)) if isinstance(name, tuple) else name for name in value)
            return ",".join(
                f"{name}={_spelled(keyword, each)}" for name, each in zip(names, value.values(), strict=True)
            )
        case np.ndarray() | np.generic() if value.dtype.kind in "biufU":
            return _spelled(keyword, value.astype(np.float64).tolist() if value.dtype.kind == "f" else value.tolist())
        case Iterable() if not isinstance(value, bytes | set | frozenset):
            return ",".join(_spelled(keyword, each) for each in value)
    raise TypeError(f"{keyword}: {type(value).__name__} is not text, a number, a sequence or a mapping")


def _color(keyword: str, value: Any) -> str:
    shares = np.asarray(value, np.float64)
    if shares.shape not in [(3,), (4,)] or not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError(f"{keyword}: a colour is text, or three or four numbers from 0 to 1")
    return "#" + bytes(round(255 * share) for share in shares).hex()


def value(keyword: str, text: str) -> object:
    """The other way, for switches, numbers and vectors. Any other setting stays text."""
    match SETTINGS[keyword].type_name:
        case "bool":
            return text == "true"
        case "f32" | "f64":
            return float(text)
        case "u32":
            return int(text)
        case "DVec2" | "DVec3" | "DVec4":
            return tuple(map(float, text.split(",")))
    return text


_PARAMETERS = {
    keyword: inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=None) for keyword in SETTINGS
}


def takes_settings(task: str | None) -> Callable[[Function], Function]:
    """Lists the settings of a task in a function's signature and docstring, for `help` and for completion."""
    settings, lines, heading = for_task(task), [], ""
    for keyword, setting in settings.items():
        if setting.heading != heading:
            heading = setting.heading
            lines.append(f"\n{heading}:")
        lines.append(f"    {keyword}: {setting.help}")

    def document(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        parameters = own + [_PARAMETERS[keyword] for keyword in settings if keyword not in signature.parameters]
        function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), *lines])
        return function

    return document

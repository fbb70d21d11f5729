"""The library's warnings as Python's."""

import os
import sys
import warnings
from collections.abc import Iterable

_PACKAGE = os.path.dirname(__file__)


class HypersliceWarning(UserWarning):
    """Something was assumed, was left out, had no effect or cannot be seen."""


def warn(texts: Iterable[str]) -> None:
    """Blames the line that called into this package."""
    for text in texts:
        frame, level = sys._getframe(), 1
        while frame.f_back and os.path.dirname(frame.f_code.co_filename) == _PACKAGE:
            frame, level = frame.f_back, level + 1
        warnings.warn(text, HypersliceWarning, stacklevel=level)

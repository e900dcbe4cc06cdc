"""Turns the values of keywords into the text that their flags take, for the library to parse."""

import inspect
import numbers
import os
import pathlib
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from ._rounding import as_fraction, without_rounding_errors

# The types of keywords. Each accepts the text of its flag, and a plural also accepts a list.
Path = str | os.PathLike[str]
Whole = int | float | np.integer[Any] | str
Real = float | np.floating[Any] | str
Wholes = Whole | Iterable[Whole]
Reals = Real | Iterable[Real]
Names = str | Iterable[str]
Window = str | tuple[int, int, int, int]

# At most this many items are read from an iterable, so that an endless one cannot hang the call.
_MOST_ITEMS = 10_000_000
_SIZES = ("size", "soup")
_MAY_BE_EMPTY = ("measure", "quantiles", "soup", "symmetry", "birth_chance", "survival_chance")

_Function = TypeVar("_Function", bound=Callable[..., Any])


def plain_signature(function: _Function) -> _Function:
    """Makes `help` show the signature of a public function without its types.

    At run time the aliases above expand to unions that fill a screen. Type checkers read the
    source, so they still see the types. `**others` is hidden too: it only catches wrong keywords.
    """
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.kind != p.VAR_KEYWORD]
    function.__signature__ = inspect.Signature(plain)  # type: ignore[attr-defined]
    return function


def texts(**values: object) -> dict[str, str]:
    """The text of each keyword that is not None."""
    return {key: text(key, value) for key, value in values.items() if value is not None}


def text(key: str, value: object) -> str:
    """Writes one value as its flag would take it, such as "0.2,0.5" for a list."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return _single(key, value)
    if isinstance(value, range) and value.step > 0 and value[1:]:
        return f"{value.start}:{value[-1]}:{value.step}"
    if key in _SIZES:
        _refuse_pair(key, value)
    if getattr(value, "dtype", None) in (np.float16, np.float32):
        # A Series would yield its items as Python's floats, which have more digits.
        value = np.asarray(value)
    values = list(islice(value, _MOST_ITEMS + 1))
    if len(values) > _MOST_ITEMS:
        raise ValueError(f"{key}: the list has more than {_MOST_ITEMS:,} items; give a range")
    items = [_single(key, item) for item in without_rounding_errors(values)]
    if isinstance(value, Set):
        # A set's own order changes from one interpreter to the next.
        items.sort(key=lambda item: (float(item) if _is_decimal(item) else 0.0, item))
    if key == "window" and len(items) == 4:
        return "{},{},{}x{}".format(*items)
    if not items and key in _MAY_BE_EMPTY:
        return "none"
    return (":" if key == "y_range" else ",").join(items)


def _is_decimal(item: str) -> bool:
    return item.replace(".", "", 1).isdecimal()


def _single(key: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if key == "quantiles" and isinstance(value, np.float32):
        value = as_fraction(value)
    if isinstance(value, np.float16 | np.float32):
        # str gives the digits that were typed, but float() turns 0.1 into 0.100000001490116.
        return str(value)
    if isinstance(value, numbers.Real | Decimal):
        return f"{float(value):.15g}"
    if key in _SIZES:
        _refuse_pair(key, value)
    raise ValueError(
        f"{key}: expected text, a number or a flat list of them, not a {type(value).__name__}"
    )


def _refuse_pair(key: str, value: object) -> None:
    """Refuses a size such as (30, 20), which could be one rectangle or two squares."""
    if isinstance(value, tuple) and len(value) == 2:
        first, second = value
        if isinstance(first, numbers.Real) and isinstance(second, numbers.Real):
            raise ValueError(
                f'{key}=({first}, {second}) could mean two things; write "{first}x{second}" for '
                f"one rectangle, width first, or [{first}, {second}] for a sweep over two squares"
            )


def path(key: str, value: object) -> str:
    """Checks that `value` is a path, and expands a leading "~"."""
    if not isinstance(value, str | bytes | os.PathLike) or not os.fspath(value):
        raise ValueError(f"{key}: expected a path, not {value!r:.40}")
    return os.path.expanduser(os.fsdecode(value))  # noqa: PTH111 (pathlib fails on "~name")


def file_path(value: object, kind: str, *endings: str) -> pathlib.Path:
    """Checks the `file` of a method `save`. `kind` says why it needs one of these endings."""
    place = pathlib.Path(path("file", value))
    if place.suffix.lower() not in endings:
        raise ValueError(f"{kind}, so {place.name} must end in {endings[0]}")
    return place


def warn(notes: Iterable[str]) -> None:
    """Shows the library's notes as warnings that point at the caller's line, outside soupstat."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, stacklevel=level)


def note_no_gpu(function: str, engine: object) -> None:
    """Warns if a GPU is asked of a function that gives worlds back, which only the CPU does."""
    if isinstance(engine, str) and engine.lower() == "gpu":
        warn([f"{function} runs on the CPU, whatever the engine"])

"""Reads the rounding errors out of a computed list of floats.

`np.arange(1, 0, -0.05)` has 0.2999999999999994, which would seed other soups than 0.3. Such errors
are a few units in the last place of the list's largest value, however small the value that carries
them. A value that lies so close to a much shorter decimal is read as that decimal.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# How many times the error the shorter decimal's last place must be. Then only about one long value
# in a million lies as close by chance. Less will do if a whole evenly spaced list agrees.
_ODDS_ALONE = 1e6
_ODDS_TOGETHER = 100
# An evenly spaced list may be part of a longer one, so its error may be that of this many steps.
_STEPS_OF_A_LONGER_LIST = 256
# The largest denominator of a fraction that a float32 is taken to stand for.
_LARGEST_DENOMINATOR = 1000


def as_fraction(value: np.float32) -> np.float32 | Fraction:
    """The simple fraction that `value` was rounded from, unless it was typed or there is none.

    A quantile needs this: 0.6666667 of three runs is more than two of them, but 2/3 is two.
    """
    if not 0 < value < 1 or np.float32(f"{value:.6g}") == value:
        return value
    fraction = Fraction(float(value)).limit_denominator(_LARGEST_DENOMINATOR)
    return fraction if np.float32(float(fraction)) == value else value


def without_rounding_errors(items: list[Any]) -> list[Any]:
    """Returns `items` with the decimals that they stand for, if they are computed numbers."""
    floats = [item for item in items if isinstance(item, float | np.floating)]
    if not floats or not all(isinstance(item, int | float | np.number) for item in items):
        return items
    is_single = all(isinstance(item, np.float32) for item in floats)
    if not is_single and all(float(f"{item:.15g}") == item for item in floats):
        # Short floats were typed, or come from `Results.experiment`, which must repeat its runs.
        return items
    if not all(abs(item) < 1e15 for item in items):
        return items
    values = np.array(items, np.float64)
    kind = np.float32 if is_single else np.float64
    last_place = float(np.finfo(kind).eps * np.abs(values).max())

    steps = len(values) + 2
    error = last_place * (steps if is_single else max(steps, _STEPS_OF_A_LONGER_LIST))
    decimals, is_close = _nearest_decimals(values, kind, error, _ODDS_TOGETHER)
    is_even = len(values) > 2 and np.abs(np.diff(values, 2)).max() <= error
    if not (is_even and is_close.all()):
        if is_single:
            return items
        decimals, is_close = _nearest_decimals(values, kind, last_place * steps, _ODDS_ALONE)
    if len(set(decimals[is_close])) < len(set(values[is_close])):
        # Values that were chosen to differ so little have no error to remove.
        return items
    choices = zip(items, decimals.tolist(), is_close, strict=True)
    return [decimal if close else item for item, decimal, close in choices]


def _nearest_decimals(
    values: Floats, kind: type[np.floating[Any]], error: float, odds: float
) -> tuple[Floats, NDArray[np.bool_]]:
    """Each value's nearest short decimal, and whether an `error` can explain the difference."""
    if error < np.finfo(np.float64).tiny:
        return values, np.zeros(len(values), np.bool_)
    places = math.floor(-math.log10(odds * error))
    decimals = np.array([round(value, places) + 0.0 for value in values.tolist()])
    is_close = np.abs(values - decimals) <= error
    # What subtraction leaves in place of 0 is a multiple of the last place of the values around it,
    # and lies far below all of them. Any other tiny value, such as 1e-17, is really small.
    others = np.abs(values)[np.abs(values) > error]
    least = others.min() if others.size else 0.0
    is_leftover = np.zeros(len(values), np.bool_)
    if least > odds * error:
        is_leftover = values % (float(np.spacing(kind(least))) / 2) == 0
    return decimals, is_close & ((decimals != 0) | is_leftover)

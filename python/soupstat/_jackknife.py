"""Error bars for any smooth statistic of one's own."""

import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _lib, _tables
from ._keywords import Real, plain_signature, texts, warn

_ESTIMATES = ["value", "se", "ci_low", "ci_high"]
# The key under which a function's one number is held, like the numbers of a dict.
_UNNAMED = object()

_Statistic = Callable[[pd.DataFrame], Any]


@plain_signature
def jackknife(
    frame: pd.DataFrame,
    function: _Statistic,
    by: str | Iterable[str] = "condition",
    confidence: Real = 0.95,
) -> pd.DataFrame:
    """Give an error bar to any smooth statistic, such as a fitted exponent or a ratio of moments.

    The runs of a group fall in order into B blocks: one for each run, but at most 100. The
    statistic is computed again without each block, and the scatter of those values gives its
    error. All rows of a run are left out together, so they need not be independent. The method
    does not suit a median or an extreme, and does not say whether a fitted formula is right.

    Parameters
    ----------
    frame : pandas.DataFrame
        The measurements, with a column `run`, such as `Results.runs`, `Results.populations` or the
        table that `Results.apply` returns.
    function : callable
        Called as `function(rows)` with a DataFrame of one group's rows, B + 1 times for each group.
        It returns a number, or a dict or Series of numbers. Its exceptions are passed on.
    by : str or list of str, default "condition"
        The columns that define the groups. An empty list puts all rows in one group. A block is
        then left out of every condition at once, as a fit across sizes needs.
    confidence : float, default 0.95
        The confidence level.

    Returns
    -------
    pandas.DataFrame
        One row per group, with the columns of `by` and then value (the statistic of all the group's
        rows), se (its standard error), ci_low and ci_high (Student's interval with B − 1 degrees of
        freedom). If `function` returns a dict, each key has a row, and is in the column name.

    Raises
    ------
    ValueError
        If a column is missing, a group has only one run, or `function` returns anything but finite
        numbers.

    See Also
    --------
    soupstat.summarise : The interval of a plain mean.

    Examples
    --------
    The share of the first population that is left at the end:

    >>> import soupstat
    >>> def left(rows):
    ...     return rows["final_population"].sum() / rows["initial_population"].sum()
    >>> soupstat.jackknife(soupstat.run().runs, left).round(3)
       condition  value     se  ci_low  ci_high
    0          0  0.062  0.002   0.058    0.067
    """
    keys = list(by) if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    frame = _tables.as_pandas(frame)
    _check(frame, function, keys)
    keywords = texts(confidence=confidence)
    # This refuses a wrong confidence, so that the message blames no group for it.
    _lib.Blocks(2, keywords)

    labels = frame[keys].reset_index(drop=True)
    firsts: list[int] = []
    names: list[Any] = []
    estimates: list[tuple[float, ...]] = []
    for places in _groups(labels):
        values = labels.iloc[places[:1]].astype(object).to_numpy()[0]
        group = ", ".join(f"{key} {value}" for key, value in zip(keys, values, strict=True))
        found = _of_group(frame.iloc[places], function, keywords, group or "the frame")
        firsts += [places[0]] * len(found)
        names += found.keys()
        estimates += found.values()

    table = labels.iloc[firsts].reset_index(drop=True)
    if any(name is not _UNNAMED for name in names):
        if any(name is _UNNAMED for name in names):
            raise ValueError(
                "the function returned a number for one group and a dict for another; "
                "return the same kind for all"
            )
        if "name" in keys:
            raise ValueError(
                "by: the result needs the column 'name' for the dict's keys; rename it"
            )
        table["name"] = pd.Series(names)
    return table.join(pd.DataFrame(estimates, columns=_ESTIMATES))


def _check(frame: pd.DataFrame, function: object, keys: list[str]) -> None:
    if not callable(function):
        raise ValueError(f"function: expected something to call, not {function!r:.40}")
    columns = list(frame.columns)
    if columns.count("run") != 1:
        raise ValueError(
            f"frame: a jackknife leaves out whole runs, so it needs one column 'run', but the "
            f"columns are {columns}; give a table such as results.runs or results.populations"
        )
    for key in keys:
        if columns.count(key) != 1:
            raise ValueError(
                f"by: {key!r} is not one of the frame's columns, {columns}; "
                "give some of those, or by=[] for one group"
            )
    if len({*keys, *_ESTIMATES}) < len(keys) + len(_ESTIMATES):
        raise ValueError(f"by: {keys} has a column twice, or one that the result adds")
    if frame.empty:
        raise ValueError("frame: there are no rows; give the rows of at least 2 runs")
    if frame["run"].isna().any():
        raise ValueError("frame: some rows have no run; give them one, or drop them")


def _groups(labels: pd.DataFrame) -> list[npt.NDArray[np.intp]]:
    """The places of each group's rows, with the groups in the order of their labels."""
    if labels.columns.empty:
        return [np.arange(len(labels))]
    groups = labels.groupby(list(labels.columns), dropna=False, observed=True).ngroup().to_numpy()
    places = np.argsort(groups, kind="stable")
    return np.split(places, np.flatnonzero(np.diff(groups[places])) + 1)


def _of_group(
    rows: pd.DataFrame, function: _Statistic, keywords: dict[str, str], group: str
) -> dict[Any, tuple[float, float, float, float]]:
    """The estimates for each number that `function` returns. `group` names the rows in messages."""
    ranks, runs = pd.factorize(rows["run"], sort=True)
    try:
        blocks = _lib.Blocks(len(runs), keywords)
    except ValueError as error:
        raise ValueError(f"{group}: {error}") from None
    starts = blocks.starts()
    block_of_row = np.searchsorted(starts, ranks, side="right") - 1
    _warn_of_lone_blocks(rows, block_of_row)

    # The function gets a copy each time, since it may change what it gets.
    whole = _numbers(function(rows.copy()), group)
    without = []
    for block, (start, end) in enumerate(zip(starts, [*starts[1:], len(runs)], strict=True)):
        first, last = runs[start], runs[end - 1]
        case = f"{group} without " + (
            f"run {first}" if first == last else f"runs {first} to {last}"
        )
        without.append(_numbers(function(rows.take(np.flatnonzero(block_of_row != block))), case))
        if without[-1].keys() != whole.keys():
            raise ValueError(
                f"the function returned {_described(whole)} for {group}, but "
                f"{_described(without[-1])} for {case}; return the same keys whatever the runs"
            )
    return {
        name: blocks.estimate(value, [one[name] for one in without])
        for name, value in whole.items()
    }


def _warn_of_lone_blocks(rows: pd.DataFrame, block_of_row: npt.NDArray[np.intp]) -> None:
    """Warns of a condition that is only ever left out whole, since its scatter never shows."""
    if list(rows.columns).count("condition") == 1:
        blocks = pd.Series(block_of_row).groupby(rows["condition"].to_numpy()).nunique()
        for condition in blocks.index[blocks == 1][:1]:
            warn(
                [
                    f"all runs of condition {condition} fall into one block, so the error is not "
                    "to be trusted; give the conditions about as many runs each"
                ]
            )


def _numbers(answer: Any, case: str) -> dict[Any, float]:
    """Checks one return value of the user's function. `case` names the rows that it got."""
    items = (
        list(answer.items()) if isinstance(answer, Mapping | pd.Series) else [(_UNNAMED, answer)]
    )
    found = {}
    for name, value in items:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        where = f"for {case}" if name is _UNNAMED else f"as {name!r} for {case}"
        if not _is_number(value):
            raise ValueError(
                f"the function returned a value of type {type(value).__name__} {where}; "
                "return a number, or a dict of numbers"
            )
        found[name] = math.nan if value is pd.NA else float(value)
        if not math.isfinite(found[name]):
            raise ValueError(
                f"the function returned {value} {where}; it must return finite numbers, so look "
                "for missing values, a division by 0 or the logarithm of 0"
            )
    if not found or len(found) < len(items):
        raise ValueError(
            f"the function returned no key, or one key twice, for {case}; "
            "return a number, or a dict of numbers"
        )
    return found


def _is_number(value: object) -> bool:
    return value is pd.NA or isinstance(value, numbers.Real | np.bool_)


def _described(found: dict[Any, float]) -> str:
    return "a number" if _UNNAMED in found else f"the keys {list(found)!r:.200}"

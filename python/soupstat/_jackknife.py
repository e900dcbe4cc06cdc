"""Error bars for any statistic of one's own."""

import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _lib, _tables
from ._keywords import Real, plain_signature, texts, warn
from ._units import Numbers, advice_on_missing, has_column, ranks, runs_of_rows

_ESTIMATES = ["value", "se", "ci_low", "ci_high"]
# The key under which a function's one number is held, like the numbers of a dict.
_UNNAMED = object()

_Statistic = Callable[[pd.DataFrame], Any]
_Estimate = tuple[float, float, float, float]


@plain_signature
def jackknife(
    frame: pd.DataFrame,
    function: _Statistic,
    by: str | Iterable[str] = "condition",
    confidence: Real = 0.95,
) -> pd.DataFrame:
    """Give an error bar to any statistic, such as a fitted exponent, a ratio or a median.

    The runs of a group fall in order into B blocks: one for each run, but at most 100. The
    statistic is computed again without each block, and the scatter of those values gives its
    error. All rows of a run are left out together, so they need not be independent. A statistic
    that moves in jumps, as a median does, gets its error from 200 random halves of the runs
    instead. The method does not say whether a fitted formula is right.

    Parameters
    ----------
    frame : pandas.DataFrame
        The measurements, with a column `run`, such as `Results.runs`, `Results.populations` or the
        table that `Results.apply` returns. A column `seed` tells runs of the same number apart.
    function : callable
        Called as `function(rows)` with a DataFrame of one group's rows, at least B + 1 times for
        each group. It returns a number, or a dict or Series of numbers. Its exceptions are passed
        on.
    by : str or list of str, default "condition"
        The columns that define the groups. An empty list puts all rows in one group. A block is
        then left out of every condition at once, as a fit across sizes needs. If the conditions
        have different runs, B comes from the smallest.
    confidence : float, default 0.95
        The confidence level.

    Returns
    -------
    pandas.DataFrame
        One row per group, with the columns of `by` and then value (the statistic of all the group's
        rows), se (its standard error), ci_low and ci_high (Student's interval with B − 1 degrees of
        freedom). If `function` returns a dict, each key has a row, and is in the column name. The
        interval is missing, with a warning, for a single run, for an extreme such as a maximum, and
        for a statistic that does not vary.

    Raises
    ------
    ValueError
        If a column is missing, or `function` returns anything but finite numbers.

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
    _lib.jackknife([0, 0], 2, keywords, lambda kept, is_half: [])

    labels = frame[keys].reset_index(drop=True)
    firsts: list[int] = []
    names: list[Any] = []
    estimates: list[_Estimate] = []
    notes: dict[str, list[str]] = {}
    for places in _groups(labels):
        values = labels.iloc[places[:1]].astype(object).to_numpy()[0]
        group = ", ".join(f"{key} {value}" for key, value in zip(keys, values, strict=True))
        one = _Group(frame.iloc[places], function, group or "the frame")
        found = one.estimates(keywords)
        for note in one.notes:
            notes.setdefault(note, []).append(one.name)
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
    for note, (first, *more) in notes.items():
        warn([f"{first}{f' and {len(more):,} more' if more else ''}: {note}"])
    return table.join(pd.DataFrame(estimates, columns=_ESTIMATES))


def _check(frame: pd.DataFrame, function: object, keys: list[str]) -> None:
    if not callable(function):
        raise ValueError(f"function: expected something to call, not {function!r:.40}")
    columns = list(frame.columns)
    if not has_column(frame, "run"):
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


def _groups(labels: pd.DataFrame) -> list[Numbers]:
    """The places of each group's rows, with the groups in the order of their labels."""
    groups = ranks(labels, list(labels.columns))
    places = np.argsort(groups, kind="stable")
    return np.split(places, np.flatnonzero(np.diff(groups[places])) + 1)


class _Group:
    """The rows of one group, and the warnings about them. `name` names the rows in messages."""

    def __init__(self, rows: pd.DataFrame, function: _Statistic, name: str) -> None:
        self.name = name
        self.notes: list[str] = []
        self._rows = rows
        self._function = function
        self._run_of_row = runs_of_rows(rows)
        self._whole: dict[Any, float] = {}

    def estimates(self, keywords: dict[str, str]) -> dict[Any, _Estimate]:
        """The estimate of each number that the function returns."""
        kinds, fewest = self._kinds_of_runs()
        # The function gets a copy each time, since it may change what it gets.
        self._whole = _numbers(self._function(self._rows.copy()), self.name, fewest > 1)
        if fewest == 1:
            which = "there is" if len(kinds) == 1 else "a condition has"
            self.notes.append(f"{which} only 1 run, which gives no interval; give at least 2")
            return {key: (one, math.nan, math.nan, math.nan) for key, one in self._whole.items()}
        estimates = _lib.jackknife(kinds.tolist(), fewest, keywords, self._of_runs)
        found = dict(zip(self._whole, estimates, strict=True))
        for key, (_, se, low, _) in found.items():
            if math.isnan(low):
                self.notes.append(f"{_subject(key)} has no interval, because {_obstacle(se)}")
        self._note_ignored_rows([key for key, estimate in found.items() if estimate[1] > 0])
        return found

    def _kinds_of_runs(self) -> tuple[Numbers, int]:
        """Numbers the runs by the conditions that they occur in, and counts the smallest's runs."""
        runs = int(self._run_of_row.max()) + 1
        conditions = ranks(self._rows, ["condition"] * has_column(self._rows, "condition"))
        pairs = pd.unique(conditions * runs + self._run_of_row)
        sizes = np.bincount(pairs // runs)
        kinds = np.zeros(runs, np.intp)
        for condition in np.flatnonzero(sizes < runs):
            kinds *= 2
            kinds[pairs[pairs // runs == condition] % runs] += 1
            kinds = pd.factorize(kinds)[0]
        return kinds, int(sizes.min())

    def _of_runs(self, kept: bytes, is_half: bool) -> list[float]:
        """The function's numbers for the runs whose byte is 1."""
        is_kept = np.frombuffer(kept, bool)[self._run_of_row]
        if is_kept.all():
            return list(self._whole.values())
        case = f"a random half of {self.name}" if is_half else self._without(~is_kept)
        found = _numbers(
            self._function(self._rows.take(np.flatnonzero(is_kept))), case, not is_half
        )
        if found.keys() != self._whole.keys():
            raise ValueError(
                f"the function returned {_described(self._whole)} for {self.name}, but "
                f"{_described(found)} for {case}; return the same keys whatever the runs"
            )
        return [found[key] for key in self._whole]

    def _without(self, is_left_out: npt.NDArray[np.bool_]) -> str:
        runs, labels = self._run_of_row[is_left_out], self._rows["run"][is_left_out]
        first, last = labels.iloc[runs.argmin()], labels.iloc[runs.argmax()]
        if runs.min() == runs.max():
            return f"{self.name} without run {first}"
        some = "" if np.ptp(runs) < len(pd.unique(runs)) else "some of "
        return f"{self.name} without {some}runs {first} to {last}"

    def _note_ignored_rows(self, keys: list[Any]) -> None:
        """Notes if a number is the same without the rows that lack a value, as after `.mean()`."""
        tried: list[npt.NDArray[np.bool_]] = []
        for column, values in self._rows.items():
            lacks = values.isna().to_numpy()
            if not lacks.any() or lacks.all() or any((lacks == other).all() for other in tried):
                continue
            tried.append(lacks)
            try:
                rest = self._function(self._rows.take(np.flatnonzero(~lacks)))
                found = _numbers(rest, self.name, must_be_finite=False)
            except Exception:
                # A function that fails without those rows has not ignored them.
                continue
            for key in keys:
                if math.isclose(found.get(key, math.nan), self._whole[key], rel_tol=1e-12):
                    self.notes.append(
                        f"{_subject(key)} ignores the rows that have no {column}. "
                        + advice_on_missing(column)
                    )


def _subject(key: Any) -> str:
    return "the statistic" if key is _UNNAMED else repr(key)


def _obstacle(se: float) -> str:
    """Why a statistic with this standard error has no interval."""
    if se == 0:
        return "it is the same whichever runs are left out"
    if math.isnan(se):
        return "it moves in jumps, and is not finite for every half of the runs"
    return "no half of the runs goes beyond it, as for a maximum; more runs could go much further"


def _numbers(answer: Any, case: str, must_be_finite: bool) -> dict[Any, float]:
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
        if must_be_finite and not math.isfinite(found[name]):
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

"""Means and confidence intervals of one's own values."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _lib, _tables
from ._keywords import Real, plain_signature, texts, warn
from ._progress import ProgressBar

_ESTIMATES = ["mean", "sd", "se", "ci_low", "ci_high"]
_USUAL_KEYS = ["condition", "generation", "entry"]

_Numbers = npt.NDArray[np.intp]


@plain_signature
def summarise(
    frame: pd.DataFrame,
    value: str | Iterable[str] = "value",
    by: str | Iterable[str] | None = None,
    *,
    confidence: Real | None = None,
    interval: str | None = None,
    simultaneous: bool = False,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Compute the mean of a column, with its confidence interval, for each group of rows.

    The statistics are those of `Results.summary`, applied to your own values. Each row counts as
    an independent run, so a group must not hold several generations of one run. Missing values
    are left out. Both of these get a warning.

    Parameters
    ----------
    frame : pandas.DataFrame
        The measurements, such as the table that `Results.apply` returns. A polars frame will do.
    value : str or list of str, default "value"
        The column to average. With a list, each column has its own rows, under `name`.
    by : str or list of str, optional
        The columns that define the groups. The default is whichever of condition, generation and
        entry the frame has. An empty list puts all rows in one group.
    confidence : float, default 0.95
        The confidence level.
    interval : {"t", "z", "bootstrap"}, default "t"
        Student's t interval, the normal approximation, or a studentised bootstrap for skewed
        values. The bootstrap leaves an end missing if the values are too alike to bound it.
    simultaneous : bool, default False
        Widen the intervals into a band that holds for all groups of a condition at once, and for
        each column by itself. It needs a column `run`, and the same 20 or more runs in each of
        those groups. The band is missing where the runs are too alike, unless they all agree.
    progress : bool, optional
        Whether to show a progress bar. By default long work has one in a terminal or a notebook.

    Returns
    -------
    pandas.DataFrame
        One row per group, with the columns of `by` and then runs, mean, sd (the standard
        deviation), se (the standard error), ci_low and ci_high.

    Raises
    ------
    ValueError
        If a column is missing or does not hold numbers, or the runs do not allow the interval.

    See Also
    --------
    soupstat.compare : The difference between two conditions.
    soupstat.jackknife : The interval of a statistic that is not a mean.

    Examples
    --------
    >>> import soupstat
    >>> cells = soupstat.run().apply(lambda world: world.sum())
    >>> soupstat.summarise(cells)[["generation", "runs", "mean"]]
       generation  runs    mean
    0        2000    20  312.05
    """
    frame = _tables.as_pandas(frame)
    if simultaneous not in (True, False):
        raise ValueError(f"simultaneous: expected True or False, not {simultaneous!r:.40}")
    # A column's label need not be text, and can even be a tuple.
    is_list = _is_list(value) and not (isinstance(value, tuple) and value in frame)
    names: list[Any] = list(value) if is_list else [value]
    if by is None:
        by = [key for key in _USUAL_KEYS if key in frame and not (key == "entry" and key in names)]
    keys: list[Any] = list(by) if _is_list(by) else [by]
    _check_columns(frame, names, keys, ["name"] if is_list else [])

    groups = _Groups(frame, keys)
    keywords = texts(confidence=confidence, interval=interval)
    summaries = []
    for name in names:
        with ProgressBar(progress) as bar:
            summary, notes = groups.summarise(name, keywords, simultaneous, bar)
        warn(notes)
        summaries.append(summary)
    if not is_list:
        return summaries[0]
    for name, summary in zip(names, summaries, strict=True):
        summary.insert(len(keys), "name", pd.Series([name] * len(summary)))
    return pd.concat(summaries).sort_index(kind="stable").reset_index(drop=True)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _check_columns(
    frame: pd.DataFrame, names: list[Any], keys: list[Any], more_added: list[str]
) -> None:
    columns = list(frame.columns)
    for keyword, listed in [("value", names), ("by", keys)]:
        for name in listed:
            if columns.count(name) != 1:
                raise ValueError(
                    f"{keyword}: {name!r} is not one of the frame's columns, {columns}"
                )
    if not names or len(set(names)) < len(names):
        raise ValueError(f"value: {names} is empty or has a column twice; name each column once")
    added = ["runs", *_ESTIMATES, *more_added]
    if len({*keys, *added}) < len(keys) + len(added):
        raise ValueError(f"by: {keys} has a column twice, or one that the summary adds")


def _ranks(frame: pd.DataFrame, keys: list[Any]) -> _Numbers:
    """Numbers the distinct values of some columns from 0, in their order, and gives each row's."""
    if not keys or frame.empty:
        return np.zeros(len(frame), np.intp)
    labels = frame[keys].reset_index(drop=True)
    numbers = labels.groupby(keys, dropna=False, observed=True).ngroup().to_numpy(np.intp)
    # Some versions of pandas skip the numbers of categories that no row has.
    ranks: _Numbers = np.cumsum(np.bincount(numbers) > 0)[numbers] - 1
    return ranks


class _Groups:
    """The groups of a frame's rows, and which run each row is of."""

    def __init__(self, frame: pd.DataFrame, keys: list[Any]) -> None:
        self._frame = frame
        self._keys = keys
        self._group_of_row = _ranks(frame, keys)
        if keys:
            _, firsts = np.unique(self._group_of_row, return_index=True)
            self._labels = frame[keys].iloc[firsts].reset_index(drop=True)
        else:
            self._labels = pd.DataFrame(index=range(1))
        # Runs of the same number in different conditions are different runs.
        present = [key for key in ["condition", "run"] if list(frame.columns).count(key) == 1]
        self._has_runs = "run" in present
        self._run_of_row = _ranks(frame, present) if self._has_runs else np.arange(len(frame))

    def summarise(
        self, name: Hashable, keywords: dict[str, str], simultaneous: bool, bar: ProgressBar
    ) -> tuple[pd.DataFrame, list[str]]:
        """The summary of one column, and the warnings about it."""
        column = self._frame[name].infer_objects()
        if column.dtype.kind not in "biuf":
            raise ValueError(f"value: the column {name!r} holds {column.dtype}, not numbers")
        values = column.to_numpy(np.float64, na_value=np.nan)
        is_there = ~np.isnan(values)
        notes = [] if is_there.all() else [_missing(name, int((~is_there).sum()), len(values))]
        values, runs = values[is_there], self._run_of_row[is_there]

        # The library takes the groups of one curve together, so each group gets such a place.
        curve_keys = ["condition"] if simultaneous and "condition" in self._keys else []
        curve_of_group = _ranks(self._labels, curve_keys)
        place_of_group = np.argsort(np.argsort(curve_of_group, kind="stable"))
        places = place_of_group[self._group_of_row[is_there]]
        sizes = np.bincount(places, minlength=len(self._labels))
        by_row = np.argsort(places, kind="stable")
        by_run = by_row if (runs[1:] >= runs[:-1]).all() else np.lexsort((runs, places))
        runs, places = runs[by_run], places[by_run]

        resamples = simultaneous or keywords.get("interval", "").strip() == "bootstrap"
        repeats = int(((runs[1:] == runs[:-1]) & (places[1:] == places[:-1])).sum())
        if repeats and resamples:
            raise ValueError(self._repeated(repeats, len(values), "so runs cannot be resampled"))
        if repeats:
            effect = "yet each counts as a run of its own, so the intervals cannot be trusted"
            notes.append(self._repeated(repeats, len(values), effect))
        curves = np.bincount(curve_of_group).tolist() if simultaneous else None
        if curves is not None:
            self._check_curves(name, curves, sizes, runs)

        # A resample picks runs by their rank, so that the order of the rows does not matter to it.
        order = by_run if resamples else by_row
        estimates, open_ends = _lib.estimates(
            values[order].tobytes(), sizes.tolist(), curves, keywords, bar.show
        )
        rows = np.frombuffer(estimates).reshape(-1, len(_ESTIMATES))[place_of_group]
        summary = self._labels.assign(runs=sizes[place_of_group])
        summary = summary.join(pd.DataFrame(rows, columns=_ESTIMATES))
        return summary, notes + [f"{name}: {note}" for note in open_ends]

    def _repeated(self, repeats: int, rows: int, effect: str) -> str:
        unused = [key for key in _USUAL_KEYS[1:] if key in self._frame and key not in self._keys]
        advice = f"give by={[*self._keys, *unused]}, or " if unused else ""
        return (
            f"{repeats:,} of {rows:,} rows repeat a run that their group already has, {effect}; "
            f"{advice}first take one value for each run, such as its mean"
        )

    def _check_curves(
        self, name: Hashable, curves: list[int], sizes: _Numbers, runs: _Numbers
    ) -> None:
        """Fails unless the groups of each curve have the same runs, which are given in order."""
        if not self._has_runs:
            raise ValueError(
                "simultaneous: a band resamples whole runs, so the frame needs one column 'run'; "
                "give a table such as results.populations"
            )
        group = start = 0
        for count in curves:
            own_sizes = sizes[group : group + count]
            own = runs[start : start + own_sizes.sum()]
            if (own_sizes != own_sizes[0]).any() or (
                own != np.tile(own[: own_sizes[0]], count)
            ).any():
                raise ValueError(
                    f"simultaneous: the runs' series of {name!r} have different lengths or gaps; "
                    "fill in the missing values, or keep only the groups that all runs have, and "
                    "put 'condition' in `by` if there are several"
                )
            group, start = group + count, start + len(own)


def _missing(name: Hashable, missing: int, rows: int) -> str:
    start = f"{missing:,} of {rows:,} rows have no {name} and are left out"
    if name == "settled_at":
        return (
            f"{start}. Those runs did not settle, so they are the longest, and the mean is too "
            "low; use median_settled_at in results.conditions, or run more generations"
        )
    return (
        f"{start}, which misleads if they differ from the rest; "
        "fill them in with fillna, or drop them yourself with dropna"
    )

"""Means and confidence intervals of one's own values."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _lib, _tables
from ._keywords import Real, plain_signature, texts, warn
from ._progress import ProgressBar
from ._units import Numbers, advice_on_missing, has_column, ranks, runs_of_rows

_ESTIMATES = ["mean", "sd", "se", "ci_low", "ci_high"]
_USUAL_KEYS = ["condition", "generation", "entry"]

_Values = npt.NDArray[np.float64]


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

    The statistics are those of `Results.summary`, applied to your own values. The run is the unit:
    it is named by the column `run`, together with `seed` if there is one, and several rows of one
    run in a group are averaged first. Missing values are left out, with a warning. But a group
    with a missing `settled_at` gets no statistics, since the missing runs are the longest.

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
    interval : {"auto", "t", "z", "bootstrap"}, default "auto"
        "auto" allows for skew if no value is negative, is exact for a column of True and False or
        of 0 and 1, and is missing if all runs agree. The others are Student's t interval, the
        normal approximation, and a studentised bootstrap, which leaves an end missing if the
        values are too alike to bound it.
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
        If a column is missing, holds anything but finite numbers, or the runs do not allow the
        interval.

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


class _Groups:
    """The groups of a frame's rows, and which run each row is of."""

    def __init__(self, frame: pd.DataFrame, keys: list[Any]) -> None:
        self._frame = frame
        self._keys = keys
        self._group_of_row = ranks(frame, keys)
        if keys:
            _, firsts = np.unique(self._group_of_row, return_index=True)
            self._labels = frame[keys].iloc[firsts].reset_index(drop=True)
        else:
            self._labels = pd.DataFrame(index=range(1))
        self._run_of_row = runs_of_rows(frame)

    def summarise(
        self, name: Hashable, keywords: dict[str, str], simultaneous: bool, bar: ProgressBar
    ) -> tuple[pd.DataFrame, list[str]]:
        """The summary of one column, and the warnings about it."""
        values, is_boolean = _values(self._frame[name], name)
        is_missing = np.isnan(values)
        notes = [_missing(name, int(is_missing.sum()), len(values))] if is_missing.any() else []
        is_void = np.zeros(len(self._labels), bool)
        is_kept = ~is_missing
        if name == "settled_at":
            # The rows stay, so that such a group still counts all its runs.
            is_void[self._group_of_row[is_missing]] = True
            values, is_kept = np.nan_to_num(values), np.ones(len(values), bool)
        values = values[is_kept]
        least, most = values.min(initial=np.inf), values.max(initial=-np.inf)
        is_yes_or_no = is_boolean or ((least, most) == (0, 1) and not (values % 1).any())

        # The library takes the groups of one curve together, so each group gets such a place.
        curve_keys = ["condition"] if simultaneous and "condition" in self._keys else []
        curve_of_group = ranks(self._labels, curve_keys)
        place_of_group = np.argsort(np.argsort(curve_of_group, kind="stable"))
        places = place_of_group[self._group_of_row[is_kept]]
        values, places, runs = _one_for_each_run(values, places, self._run_of_row[is_kept])
        sizes = np.bincount(places, minlength=len(self._labels))
        curves = np.bincount(curve_of_group).tolist() if simultaneous else None
        if curves is not None:
            self._check_curves(name, curves, sizes, runs)

        column = (str(name), least, most, bool(is_yes_or_no))
        estimates, remarks = _lib.estimates(
            values.tobytes(), column, sizes.tolist(), curves, keywords, bar.show
        )
        rows = np.frombuffer(estimates).reshape(-1, len(_ESTIMATES))[place_of_group]
        rows[is_void] = np.nan
        summary = self._labels.assign(runs=sizes[place_of_group])
        summary = summary.join(pd.DataFrame(rows, columns=_ESTIMATES))
        return summary, notes + [f"{name}: {remark}" for remark in remarks]

    def _check_curves(
        self, name: Hashable, curves: list[int], sizes: Numbers, runs: Numbers
    ) -> None:
        """Fails unless the groups of each curve have the same runs, which are given in order."""
        if not has_column(self._frame, "run"):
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


def _values(column: "pd.Series[Any]", name: Hashable) -> tuple[_Values, bool]:
    """A column as floats with NaN for a missing value, and whether it is boolean."""
    column = column.infer_objects()
    if column.dtype.kind not in "biuf":
        raise ValueError(f"value: the column {name!r} holds {column.dtype}, not numbers")
    values = column.to_numpy(np.float64, na_value=np.nan)
    if np.isinf(values).any():
        raise ValueError(
            f"value: the column {name!r} is infinite in {np.isinf(values).sum():,} of "
            f"{len(values):,} rows, so it has no mean; look for a division by 0 or the logarithm "
            "of 0"
        )
    return values, column.dtype.kind == "b"


def _one_for_each_run(
    values: _Values, groups: Numbers, runs: Numbers
) -> tuple[_Values, Numbers, Numbers]:
    """Averages the rows that a run has in a group. Gives the means with their groups and runs.

    They come sorted by group and run. A resample picks runs by their rank, so the order of a
    frame's rows does not matter to it.
    """
    # A frame is usually sorted by run already, and one key is much quicker to sort by than two.
    order = np.argsort(groups, kind="stable")
    if ((np.diff(runs[order]) < 0) & (np.diff(groups[order]) == 0)).any():
        order = np.lexsort((runs, groups))
    values, groups, runs = values[order], groups[order], runs[order]
    starts = np.flatnonzero(np.diff(groups, prepend=-1) | np.diff(runs, prepend=-1))
    if len(starts) == len(values):
        return values, groups, runs
    means = np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
    return means, groups[starts], runs[starts]


def _missing(name: Hashable, missing: int, rows: int) -> str:
    fate = ", so their groups get no statistics" if name == "settled_at" else " and are left out"
    return f"{missing:,} of {rows:,} rows have no {name}{fate}. {advice_on_missing(name)}"

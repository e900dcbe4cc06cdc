"""Means and confidence intervals of one's own values."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from . import _lib
from ._keywords import Real, plain_signature, texts

_ESTIMATES = ["mean", "sd", "se", "ci_low", "ci_high"]


@plain_signature
def summarise(
    frame: pd.DataFrame,
    value: str = "value",
    by: str | Iterable[str] = ("condition", "generation"),
    *,
    confidence: Real | None = None,
    interval: str | None = None,
) -> pd.DataFrame:
    """Compute the mean of a column, with its confidence interval, for each group of rows.

    The statistics are those of `Results.summary`, applied to your own values. Each row counts as
    an independent run, so a group must not hold several generations of one run. Missing values
    are left out.

    Parameters
    ----------
    frame : pandas.DataFrame
        The measurements, such as the table that `Results.apply` returns.
    value : str, default "value"
        The column to average.
    by : str or list of str, default ("condition", "generation")
        The columns that define the groups. An empty list puts all rows in one group.
    confidence : float, default 0.95
        The confidence level.
    interval : {"t", "z"}, default "t"
        Student's t interval, or the normal approximation.

    Returns
    -------
    pandas.DataFrame
        One row per group, with the columns of `by` and then runs, mean, sd (the standard
        deviation), se (the standard error), ci_low and ci_high.

    Raises
    ------
    ValueError
        If a column is missing, or the `value` column does not hold numbers.

    Examples
    --------
    >>> import soupstat
    >>> cells = soupstat.run().apply(lambda world: world.sum())
    >>> soupstat.summarise(cells)[["generation", "runs", "mean"]]
       generation  runs    mean
    0        2000    20  312.05
    """
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"frame: expected a DataFrame, not a {type(frame).__name__}")
    keys = list(by) if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    columns = list(frame.columns)
    for keyword, name in [("value", value), *(("by", key) for key in keys)]:
        if columns.count(name) != 1:
            raise ValueError(f"{keyword}: {name!r} is not one of the frame's columns, {columns}")
    if len({*keys, "runs", *_ESTIMATES}) < len(keys) + 1 + len(_ESTIMATES):
        raise ValueError(f"by: {keys} has a column twice, or one that the summary adds")
    column = frame[value].infer_objects()
    if column.dtype.kind not in "biuf":
        raise ValueError(f"value: the column {value!r} holds {column.dtype}, not numbers")
    values = column.to_numpy(np.float64, na_value=np.nan)

    if keys:
        labels = frame[keys].reset_index(drop=True)
        groups = labels.groupby(keys, dropna=False, observed=True).ngroup().to_numpy()
        _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
        summary = labels.iloc[firsts].reset_index(drop=True)
    else:
        groups = np.zeros(len(frame), np.int64)
        summary = pd.DataFrame(index=range(1))
    is_there = ~np.isnan(values)
    values, groups = values[is_there], groups[is_there]
    summary["runs"] = np.bincount(groups, minlength=len(summary))
    estimates = _lib.estimates(
        values[np.argsort(groups, kind="stable")].tobytes(),
        summary["runs"].tolist(),
        texts(confidence=confidence, interval=interval),
    )
    rows = np.frombuffer(estimates).reshape(-1, len(_ESTIMATES))
    return summary.join(pd.DataFrame(rows, columns=_ESTIMATES, copy=True))

"""Which group and which run each row of a frame belongs to. The run is the unit of every error."""

from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Numbers = npt.NDArray[np.intp]


def has_column(frame: pd.DataFrame, name: str) -> bool:
    return list(frame.columns).count(name) == 1


def ranks(frame: pd.DataFrame, keys: list[Any]) -> Numbers:
    """Numbers the distinct values of some columns from 0, in their order, and gives each row's."""
    if not keys or frame.empty:
        return np.zeros(len(frame), np.intp)
    labels = frame[keys].reset_index(drop=True)
    numbers = labels.groupby(keys, dropna=False, observed=True).ngroup().to_numpy(np.intp)
    # Some versions of pandas skip the numbers of categories that no row has.
    found: Numbers = np.cumsum(np.bincount(numbers) > 0)[numbers] - 1
    return found


def runs_of_rows(frame: pd.DataFrame) -> Numbers:
    """Numbers the runs, which are named by `run` and by any `seed`, and gives each row's.

    Runs of one number in several conditions count as one, since they come from the same random
    draws. A row that names no run is a run of its own.
    """
    if not has_column(frame, "run"):
        return np.arange(len(frame))
    runs = ranks(frame, [key for key in ["seed", "run"] if has_column(frame, key)])
    is_nameless = frame["run"].isna().to_numpy()
    runs[is_nameless] = len(frame) + np.flatnonzero(is_nameless)
    return runs


def advice_on_missing(name: object) -> str:
    """The end of a warning about rows that were left out for lacking a value."""
    if name == "settled_at":
        return (
            "Those runs had not settled, so they are the longest; run the experiment with "
            "until_settled=True or with more generations"
        )
    return (
        "That misleads if they differ from the rest; fill them in with fillna, or drop them "
        "yourself with dropna"
    )

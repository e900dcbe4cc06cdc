"""Makes a row of each item that the user's function returns, for `apply(…, expand=True)`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class Items:
    """The entries and the values that a function returned for each world so far."""

    def __init__(self) -> None:
        self._worlds: list[pd.Series[Any] | NDArray[Any]] = []

    def add(self, answer: Any, count: int | None) -> None:
        """Takes one return value. `count` is the number of worlds, if the function got a stack."""
        if count is None:
            self._worlds.append(_items(answer))
            return
        if isinstance(answer, pd.DataFrame):
            answer = [row for _, row in answer.iterrows()]
        is_list = isinstance(answer, Sequence) or np.ndim(answer) > 0
        found = len(answer) if is_list else "no list"
        if found != count:
            raise ValueError(
                "with batch=True and expand=True the function must return a 1-D array or a Series "
                f"for each world, but for {count} worlds it returned {found}"
            )
        self._worlds += map(_items, answer)

    def table(self, labels: pd.DataFrame) -> pd.DataFrame:
        """Repeats each world's row of `labels` for each of its items, and adds entry and value."""
        table = labels.loc[labels.index.repeat([len(world) for world in self._worlds])]
        # An empty array is left out, so that its type cannot decide that of a column.
        filled = [world for world in self._worlds if len(world)]
        items = _joined(filled) if filled else pd.Series([], pd.RangeIndex(0), np.float64)
        return table.reset_index(drop=True).assign(entry=items.index, value=items.array)


def _joined(worlds: "list[pd.Series[Any] | NDArray[Any]]") -> "pd.Series[Any]":
    """The items of all worlds, each labelled with its entry."""
    # A Series for each world is slow to make, so arrays of one type are joined by numpy.
    if all(isinstance(world, np.ndarray) and world.dtype == worlds[0].dtype for world in worlds):
        lengths = np.array([len(world) for world in worlds])
        starts = np.repeat(np.cumsum(lengths) - lengths, lengths)
        return pd.Series(np.concatenate(worlds), np.arange(len(starts)) - starts)
    series = [world if isinstance(world, pd.Series) else pd.Series(world) for world in worlds]
    joined: pd.Series[Any] = pd.concat(series)
    return joined


def _items(answer: Any) -> "pd.Series[Any] | NDArray[Any]":
    """Copies one world's items, since a view of a world would keep its whole batch in memory."""
    if isinstance(answer, pd.Series):
        if answer.index.nlevels > 1:
            raise ValueError(
                "with expand=True a Series must have one label for each item, but its index has "
                f"{answer.index.nlevels} levels; join them, as with index.to_flat_index()"
            )
        return answer.copy()
    try:
        values = np.array(answer)
    except ValueError:
        values = None
    if values is None or values.ndim != 1:
        shape = "" if values is None or values.ndim == 0 else f" and shape {values.shape}"
        raise ValueError(
            "with expand=True the function must return a 1-D array or a Series for a world, but "
            f"it returned a value of type {type(answer).__name__}{shape}"
        )
    return values

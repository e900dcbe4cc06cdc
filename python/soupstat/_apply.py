"""Calls the user's function on replayed worlds, and makes a table of its values."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from . import _lib
from ._arrays import Cells, batches
from ._expand import Items
from ._progress import ProgressBar

_LABELS = ("condition", "run", "generation")
_NUMBERS = (int, float, np.generic)


def apply(
    function: Callable[[Cells], Any],
    replay: _lib.Replay,
    is_batched: bool,
    is_expanded: bool,
    progress: bool | None,
) -> pd.DataFrame:
    """Does the work of `Results.apply`."""
    labels: dict[str, list[int]] = {label: [] for label in _LABELS}
    values: dict[Any, list[Any]] = {}
    items = Items()
    all_runs, worlds_in_run, _, _ = replay.shape()
    done = 0
    with ProgressBar(progress) as bar, closing(batches(replay)) as each:
        for condition, runs, generations, worlds in each:
            labels["condition"] += [condition] * len(runs)
            labels["run"] += runs
            labels["generation"] += generations
            count = len(worlds) if is_batched else None
            for argument in [worlds] if is_batched else worlds:
                answer = function(argument)
                if is_expanded:
                    items.add(answer, count)
                else:
                    _add(values, answer, count)
                done += count or 1
                bar.count(done / worlds_in_run, all_runs)
    columns = {label: pd.Series(numbers, dtype=np.int64) for label, numbers in labels.items()}
    if is_expanded:
        return items.table(pd.DataFrame(columns))
    measured = {name: pd.Series(column) for name, column in values.items()}
    return pd.DataFrame(columns | (measured or {"value": pd.Series(dtype=np.float64)}))


def _add(columns: dict[Any, list[Any]], answer: Any, count: int | None) -> None:
    """Appends one return value of the user's function to `columns`.

    `count` is the number of worlds if the function got a stack, and None if it got one world.
    """
    # One number for each world is the usual answer, and needs none of the checks below.
    if count is None and isinstance(answer, _NUMBERS) and len(columns) == 1 and "value" in columns:
        columns["value"].append(answer)
        return
    named = answer if isinstance(answer, Mapping) else {"value": answer}
    if not columns:
        if not named or any(label in named for label in _LABELS):
            raise ValueError(
                f"the function returned the keys {list(named)}; give at least one, "
                "and none that is called condition, run or generation"
            )
        columns.update({name: [] for name in named})
    if named.keys() != columns.keys():
        raise ValueError(
            f"the function returned the keys {list(columns)} at first, and then {list(named)}; "
            "return the same keys for every world"
        )
    for name, value in named.items():
        if count is None:
            columns[name].append(_detached(value))
            continue
        if not isinstance(value, Sequence):
            value = np.asarray(value)
        is_single = isinstance(value, str) or getattr(value, "ndim", 1) == 0
        if is_single or len(value) != count:
            raise ValueError(
                f"with batch=True the function must return a value for each world, but for "
                f"{count} worlds it returned {1 if is_single else len(value)}"
            )
        columns[name].extend(map(_detached, value))


def _detached(value: Any) -> Any:
    """Copies an array, since a view of a world would keep its whole batch in memory."""
    if not isinstance(value, np.ndarray):
        return value
    return value[()] if value.ndim == 0 else value.copy()

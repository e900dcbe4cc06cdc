"""The library's columns, and the user's frames, as pandas DataFrames."""

from typing import Any

import numpy as np
import pandas as pd

from . import _lib


def frame(results: _lib.Results, name: str) -> pd.DataFrame | None:
    table = results.table(name)
    return None if table is None else of_columns(table)


def of_columns(table: dict[str, tuple[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame({name: _column(*typed) for name, typed in table.items()}, copy=False)


def as_pandas(given: Any) -> pd.DataFrame:
    """Checks that the user gave a DataFrame, and converts one of polars."""
    if isinstance(given, pd.DataFrame):
        return given
    package, kind = type(given).__module__.partition(".")[0], type(given).__name__
    if (package, kind) == ("polars", "DataFrame"):
        # Unlike to_pandas, this needs no pyarrow.
        return pd.DataFrame({name: given[name].to_numpy() for name in given.columns})
    if (package, kind) == ("polars", "LazyFrame"):
        raise ValueError("frame: a LazyFrame has no values yet; call its .collect() first")
    advice = "; call its .to_pandas() first" if hasattr(given, "to_pandas") else ""
    kind = kind if package in ("builtins", "pandas") else f"{package}.{kind}"
    raise ValueError(f"frame: expected a DataFrame, not a {kind}{advice}")


def _column(kind: str, values: Any) -> Any:
    """Decodes one column. Missing values arrive as "", as NaN or as -1, according to `kind`."""
    if kind == "text":
        texts = pd.Series(values, dtype=str)
        return texts.mask(texts == "")
    if kind == "real":
        return np.frombuffer(values, np.float64)
    wholes = np.frombuffer(values, np.int64)
    return wholes if kind == "whole" else pd.arrays.IntegerArray(wholes, wholes < 0)

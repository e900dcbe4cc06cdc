"""The library's columns as a DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from . import _lib


def frame(results: _lib.Results, name: str) -> pd.DataFrame | None:
    table = results.table(name)
    if table is None:
        return None
    return pd.DataFrame({name: _column(*typed) for name, typed in table.items()}, copy=False)


def _column(kind: str, values: Any) -> Any:
    """Decodes one column. Missing values arrive as "", as NaN or as -1, according to `kind`."""
    if kind == "text":
        texts = pd.Series(values, dtype=str)
        return texts.mask(texts == "")
    if kind == "real":
        return np.frombuffer(values, np.float64)
    wholes = np.frombuffer(values, np.int64)
    return wholes if kind == "whole" else pd.arrays.IntegerArray(wholes, wholes < 0)

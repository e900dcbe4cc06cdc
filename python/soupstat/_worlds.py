"""`evolve`, `census` and `pattern`, which work on worlds as numpy arrays."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _lib, _tables
from ._arrays import Cells
from ._keywords import Path, Whole, note_no_gpu, path, plain_signature, text, texts, warn

# For `census`, a bounded world counts as settled if it repeats within this many generations.
_LONGEST_PERIOD = 2000


def _size_of(worlds: NDArray[Any]) -> str:
    height, width = worlds.shape[-2:]
    return f"{width}x{height}"


def _experiment(
    key: str, worlds: NDArray[Any], rule: str, boundary: str, **settings: object
) -> _lib.Experiment:
    """Builds an experiment with one condition, whose runs start from `worlds`."""
    given = texts(rule=rule, boundary=boundary, **settings)
    experiment = _lib.Experiment.build(None, list(given.items()), _arrays.stack(key, worlds), None)
    if experiment.conditions() > 1:
        raise ValueError("give one rule and one boundary; `run` sweeps over several")
    return experiment


@plain_signature
def evolve(
    worlds: ArrayLike,
    steps: Whole,
    rule: str = "B3/S23",
    boundary: str = "dead",
    *,
    size: str | None = None,
    threads: Whole | None = None,
    engine: str | None = None,
    progress: bool | None = None,
) -> Cells:
    """Step one world, or many, forward in time.

    Parameters
    ----------
    worlds : array_like
        Booleans, or numbers that are 0 or 1. The last two axes are a world's height and width,
        and any axes before them hold separate worlds. The array is not changed.
    steps : int
        How many generations to advance.
    rule : str, default "B3/S23"
        A rule as in `run`, such as "B36/S23", "HighLife" or "B2-a/S12".
    boundary : {"dead", "torus", "plane"}, default "dead"
        With "dead" the cells outside stay dead, and with "torus" the edges wrap around. With
        "plane" cells live on past the edges, and the result shows only those inside.
    size : str, optional
        The worlds' own width and height, such as "3x10". Worlds at most 4 cells wide need it,
        since their array could also be an image with colour channels.
    threads, engine, progress : optional
        As for `soupstat.run`. They do not change the result.

    Returns
    -------
    numpy.ndarray of bool
        The worlds after `steps` steps, in the shape of `worlds`.

    Raises
    ------
    ValueError
        If an argument is wrong, such as a cell that is neither 0 nor 1.

    Examples
    --------
    >>> import soupstat
    >>> soupstat.evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]], 1).astype(int)
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]])
    """
    array = _arrays.as_array("worlds", worlds)
    height, width = array.shape[-2:]
    if array.size == 0:
        return np.zeros(array.shape, np.bool_)
    if size is not None and text("size", size) != _size_of(array):
        raise ValueError(f'size: these worlds have the size "{_size_of(array)}", not {size!r}')
    # Without a size, the library refuses an array that could be an image.
    size = size if _arrays.has_channels(array) else _size_of(array)
    stack = array.reshape(-1, height, width) if array.ndim > 3 else array
    keywords = texts(window=(0, 0, width, height), threads=threads, engine=engine)
    keywords["steps"] = text("steps", steps)
    note_no_gpu("evolve", engine)
    replay = _lib.Replay(_experiment("worlds", stack, rule, boundary, size=size), keywords)
    return _arrays.collect(replay, progress).reshape(array.shape)


@plain_signature
def census(world: ArrayLike, rule: str = "B3/S23", boundary: str = "dead") -> pd.DataFrame:
    """Count the objects in one world: its still lifes, oscillators and spaceships.

    Parameters
    ----------
    world : array_like
        A 2-D array of booleans, or of numbers that are 0 or 1.
    rule : str, default "B3/S23"
        The rule that the objects follow. It cannot be hexagonal.
    boundary : {"dead", "torus", "plane"}, default "dead"
        What lies past the edges of the array, as for `evolve`.

    Returns
    -------
    pandas.DataFrame
        One row per kind of object, commonest first, with these columns:

        - apgcode: the object's code in Catagolue, such as "xs4_33" for the block. What is still
          changing has the code "active", and what repeats only thanks to the boundary "edge".
        - name: the usual name, for common objects.
        - count, cells: how many such objects there are, and their live cells in total.
        - share: the count as a share of all objects, leaving out "active" and "edge".

    Raises
    ------
    ValueError
        If an argument is wrong, such as an array that holds several worlds.

    Examples
    --------
    >>> import numpy as np, soupstat
    >>> soupstat.census(np.pad(soupstat.pattern("glider"), 1), boundary="plane")
       apgcode    name  count  cells  share
    0  xq4_153  glider      1      5    1.0
    """
    array = _arrays.as_array("world", world)
    if array.ndim != 2:
        raise ValueError(
            f"world: the shape is {array.shape}, and a census is of one world; "
            + _arrays.advice(array, "run(worlds=stack, generations=1, census=True) counts a stack")
        )

    def table(name: str, generations: int, **settings: object) -> pd.DataFrame:
        settings |= {"size": _size_of(array), "generations": generations, "every": "log"}
        experiment = _experiment("world", array, rule, boundary, **settings)
        results, finished, _ = _lib.run(experiment, None, {}, lambda share, words: None)
        if not finished:
            raise KeyboardInterrupt
        assert results is not None
        frame = _tables.frame(results, name)
        assert frame is not None
        return frame

    # The census can use the period of a settled world only if the run has found that period. So a
    # world that repeats is run for exactly one period, which brings back the same cells. The plane
    # is left out, because settling there means only that the population repeats.
    period = 0
    if text("boundary", boundary).strip().lower() != "plane":
        runs = table("runs", _LONGEST_PERIOD + 1)
        period = int(runs["period"][runs["settled_at"].fillna(-1) == 0].sum())
    kinds = table("census", period + 1, census=True)
    return kinds[["apgcode", "name", "count", "cells", "share"]]


@plain_signature
def pattern(name: Path) -> Cells:
    """Get a named pattern, an apgcode or a pattern file as an array.

    Parameters
    ----------
    name : str or path
        A name such as "glider" (the command `soupstat patterns` lists them), an apgcode such as
        "xs4_33", or the path of a pattern file such as "gun.rle".

    Returns
    -------
    numpy.ndarray of bool
        The pattern's bounding box, as height × width.

    Raises
    ------
    ValueError
        If there is no such pattern, or the file is not a valid pattern.

    Examples
    --------
    >>> import soupstat
    >>> soupstat.pattern("acorn").astype(int)
    array([[0, 1, 0, 0, 0, 0, 0],
           [0, 0, 0, 1, 0, 0, 0],
           [1, 1, 0, 0, 1, 1, 1]])
    """
    width, rows, notes = _lib.pattern(path("name", name))
    warn(notes)
    return _arrays.unpack(rows, width)

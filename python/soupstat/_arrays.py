"""Converts arrays of cells to and from the library's packed rows of bits.

An argument called `key` is the keyword that an error message should name.
"""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lib
from ._progress import ProgressBar

Cells = NDArray[np.bool_]

# Arrays are packed in pieces of about this many cells, which keeps temporary copies small and lets
# Python notice Ctrl-C between pieces.
_PIECE = 1 << 22
# An image has at most this many channels: red, green, blue and opacity.
_MOST_CHANNELS = 4


def as_array(key: str, worlds: ArrayLike) -> NDArray[Any]:
    """Converts `worlds` to an array of booleans or numbers with at least two axes."""
    if np.ma.is_masked(worlds):
        raise ValueError(f"{key}: some cells are masked; fill them, as array.filled(0) does")
    try:
        array = np.asarray(worlds)
    except ValueError as error:
        raise ValueError(f"{key}: all rows and all worlds must have the same length") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{key}: expected an array of booleans, or of 0 and 1, not {array.dtype}")
    if array.ndim < 2:
        raise ValueError(f"{key}: a world has a height and a width, but the shape is {array.shape}")
    return array


def has_channels(array: NDArray[Any]) -> bool:
    """Whether `array` looks like one image or many, with colour channels on the last axis.

    A stack of tiny worlds, such as 3x3, does not. The reader of `.npy` files judges alike.
    """
    return array.ndim >= 3 and 0 < array.shape[-1] <= _MOST_CHANNELS < array.shape[-2]


def advice(array: NDArray[Any], otherwise: str) -> str:
    """What to do about an array with too many axes: drop its colour channels, or `otherwise`."""
    if not has_channels(array):
        return otherwise
    return "the last axis looks like colour channels; if so, drop it with array[..., 0]"


def as_cells(key: str, array: NDArray[Any]) -> Cells:
    """Converts `array` to booleans, and refuses any value other than 0 and 1."""
    if array.dtype == np.bool_:
        # Pillow's booleans store true as the byte 255, where numpy's own store 1.
        alive: Cells = array.view(np.uint8) != 0
        return alive
    cells: Cells = array == 1
    if np.count_nonzero(cells) != np.count_nonzero(array):
        stray = array[~cells & (array != 0)][0]
        raise ValueError(
            f"{key}: {stray} is neither 0 nor 1; give booleans, such as array > 0"
            + (f"; {advice(array, '')}" if has_channels(array) else "")
        )
    return cells


def stack(key: str, array: NDArray[Any]) -> _lib.StackWriter:
    """Packs one world, or an array of n × height × width, into a stack of starting worlds."""
    if array.ndim > 3 or array.size == 0:
        raise ValueError(
            f"{key}: the shape is {array.shape}; expected (height, width) or "
            "(worlds, height, width), with none of them 0"
            + (f"; {advice(array, '')}" if has_channels(array) else "")
        )
    worlds = array if array.ndim == 3 else array[np.newaxis]
    count, height, width = worlds.shape
    try:
        writer = _lib.StackWriter(width, height)
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None
    worlds_at_once = max(1, _PIECE // (height * width))
    rows_at_once = _PIECE // width
    for first in range(0, count, worlds_at_once):
        for top in range(0, height, rows_at_once):
            piece = worlds[first : first + worlds_at_once, top : top + rows_at_once]
            writer.add(np.packbits(as_cells(key, piece), axis=-1, bitorder="little").tobytes())
    return writer


def unpack(rows: bytes, width: int) -> Cells:
    """Unpacks rows of bits, each padded to whole 64-bit words, into a 2-D array."""
    packed = np.frombuffer(rows, np.uint8).reshape(-1, (width + 63) // 64 * 8)
    return np.unpackbits(packed, axis=-1, count=width, bitorder="little").view(np.bool_)


def batches(replay: _lib.Replay) -> Generator[tuple[int, list[int], list[int], Cells], None, None]:
    """Yields each batch's condition, runs, generations and worlds. Closing it stops the replay."""
    runs, generations, _, _ = replay.shape()
    left = runs * generations
    if left == 0:
        return
    with closing(replay.start()) as under_way:
        while left > 0:
            condition, run, generation, width, rows = under_way.take()
            left -= len(run)
            yield condition, run, generation, unpack(rows, width).reshape(len(run), -1, width)


def collect(replay: _lib.Replay, progress: bool | None) -> Cells:
    """Gathers all worlds of a replay into one array of runs × generations × height × width."""
    replay.check_memory()
    runs, generations, height, width = replay.shape()
    worlds = np.empty((runs * generations, height, width), np.bool_)
    done = 0
    with ProgressBar(progress) as bar, closing(batches(replay)) as each:
        for *_, batch in each:
            worlds[done : done + len(batch)] = batch
            done += len(batch)
            bar.count(done / generations, runs)
    return worlds.reshape(runs, generations, height, width)

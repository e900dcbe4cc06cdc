"""Runs an experiment, or loads one that was run."""

import difflib
import io
import os
import pathlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _lib
from ._keywords import Names, Path, Real, Reals, Whole, Wholes, path, texts, warn
from ._progress import ProgressBar
from ._results import Results

# After Ctrl-C, larger tables than this are read on first use, so that nobody is kept waiting.
_QUICK_BYTES = 20_000_000


def run(
    file: Path | None = None,
    *,
    runs: Whole | None = None,
    generations: Whole | None = None,
    seed: Whole | None = None,
    rule: Names | None = None,
    boundary: Names | None = None,
    size: Wholes | None = None,
    soup: Wholes | None = None,
    symmetry: Names | None = None,
    density: Reals | None = None,
    synchrony: Reals | None = None,
    noise: Reals | None = None,
    pattern: Path | ArrayLike | None = None,
    worlds: Path | ArrayLike | None = None,
    at: str | Sequence[int] | None = None,
    every: Whole | None = None,
    series: Whole | None = None,
    confidence: Real | None = None,
    interval: str | None = None,
    precision: Real | None = None,
    burn_in: Whole | None = None,
    census: bool | str | None = None,
    measure: Names | None = None,
    quantiles: Reals | None = None,
    avalanches: Whole | None = None,
    out: Path | None = None,
    threads: Whole | None = None,
    engine: str | None = None,
    force: bool = False,
    no_plot: bool = False,
    shard: str | None = None,
    checkpoint: Real | None = None,
    progress: bool | None = None,
    **others: Any,
) -> Results:
    """Runs an experiment. Without any keyword, that is 20 soups of 100x100 for 2001 generations.

    Each keyword is a flag of `soupstat run`, and takes that flag's text or the Python value.
    Lists, ranges and arrays sweep. Ctrl-C warns, and gives the runs that were done.

    Parameters
    ----------
    file
        An experiment file or a results folder, whose values the keywords override.
    runs, generations, seed
        Runs per condition; generations, counting generation 0; a number, or "random".
    rule, boundary, size
        Such as "B36/S23"; "dead", "torus" or "plane"; 100, or "30x20" with the width first.
    soup, symmetry, density
        The size of a smaller soup; such as "D8"; the chance that a cell starts alive.
    synchrony, noise
        The chance that a cell follows the rule in a step, and that it flips after it.
    pattern, worlds, at
        Start from a name, an apgcode, a file or an array; or run k from world k of an array,
        a .npy or a folder. `at` is the (x, y) of its top left corner.
    every, series
        Record every Kth generation, or "log"; keep so many runs in `populations`.
    confidence, interval, precision
        The level of all intervals; "t" or "z"; run until the final mean is known to so many cells.
    burn_in, census, measure, quantiles
        Average over time from this generation; count the final objects; also record "activity",
        "unrest", "damage" or "occupancy"; give these quantiles across the runs.
    avalanches
        Flip a cell of each settled world so many times in turn, and time what follows.
    out, force, no_plot, shard, checkpoint
        Also write a results folder, resuming or extending what it holds; replace its other
        experiment; write no charts; do only part "I/N"; save every so many seconds.
    threads, engine, progress
        They change no result. A bar shows after a second in a terminal or a notebook, with
        `progress=True` anywhere, and with False never.

    Examples
    --------
    >>> import soupstat
    >>> results = soupstat.run(runs=100, density=[0.2, 0.5], measure=["unrest"])
    >>> len(results.runs), results.finished
    (200, True)
    """
    given = dict(locals())
    # The library answers an unknown keyword with the one that may have been meant.
    settings = {key: given.get(key) for key in _lib.settings()} | others
    for flag, instead in (("quiet", "progress=False"), ("dry_run", "`soupstat run --dry-run`")):
        if flag in others:
            raise ValueError(f"{flag} is only a flag of the command; use {instead}")
    for typed in others:
        for close in difflib.get_close_matches(typed, given.keys() - settings, 1, 0.8):
            raise ValueError(f'unknown keyword "{typed}"; did you mean "{close}"?')
    experiment = _build(None if file is None else path("file", file), settings)
    warn(experiment.notes())

    folder = None if out is None else path("out", out)
    if shard is None and file is not None and folder is not None:
        shard = _lib.own_shard(path("file", file), folder)
    job = texts(
        threads=threads,
        engine=engine,
        force=force,
        no_plot=no_plot,
        shard=shard,
        checkpoint=checkpoint,
    )
    with ProgressBar(progress) as bar:
        in_memory, finished, notes = _lib.run(experiment, folder, job, bar.show)
    if not finished:
        remedy = f"; the same call goes on from {folder}" if folder else ""
        notes.insert(0, f"interrupted, so the results hold only the runs that were done{remedy}")
    warn(notes)
    if folder is None:
        assert in_memory is not None
        return Results(in_memory, finished)
    place = pathlib.Path(folder).absolute()
    if not finished and sum(csv.stat().st_size for csv in place.glob("*.csv")) > _QUICK_BYTES:
        return Results(str(place), finished)
    return Results(_lib.Results.load(folder), finished)


def _build(file: str | None, settings: dict[str, Any]) -> _lib.Experiment:
    settings = dict(settings)
    stack = pattern_file = None
    if _is_array(settings.get("worlds")):
        stack = _arrays.stack("worlds", _arrays.as_array("worlds", settings.pop("worlds")))
    if _is_array(settings.get("pattern")):
        cells = _arrays.as_array("pattern", settings.pop("pattern"))
        if cells.ndim != 2:
            raise ValueError(f"pattern: the shape is {cells.shape}; give a stack as worlds")
        npy = io.BytesIO()
        np.save(npy, _arrays.as_cells("pattern", cells))
        pattern_file = npy.getvalue()
    for key in ("worlds", "pattern"):
        if settings.get(key) is not None:
            settings[key] = path(key, settings[key])
    return _lib.Experiment.build(file, list(texts(**settings).items()), stack, pattern_file)


def _is_array(value: object) -> bool:
    return value is not None and not isinstance(value, str | os.PathLike)


def load(folder: Path) -> Results:
    """Reads a results folder, which the command or `run(out=...)` wrote.

    >>> import soupstat
    >>> soupstat.load("results/figure2").summary  # doctest: +SKIP
    """
    results = _lib.Results.load(path("folder", folder))
    warn(results.notes())
    if not results.finished():
        warn([f"{os.fspath(folder)} is unfinished, so it holds only some of its runs"])
    return Results(results, results.finished())

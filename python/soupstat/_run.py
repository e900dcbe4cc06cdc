"""Runs an experiment, or loads one that was run."""

import difflib
import io
import os
import pathlib
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _forks, _lib
from ._keywords import Names, Path, Real, Reals, Whole, Wholes, path, plain_signature, texts, warn
from ._progress import ProgressBar
from ._results import Results

# After Ctrl-C, a folder with more bytes of CSV than this is read on first use, so that `run`
# returns promptly.
_QUICK_BYTES = 20_000_000


@plain_signature
def run(
    file: Path | None = None,
    *,
    runs: Whole | None = None,
    generations: Whole | None = None,
    until_settled: bool | str | None = None,
    size: Wholes | None = None,
    density: Reals | None = None,
    rule: Names | None = None,
    boundary: Names | None = None,
    seed: Whole | None = None,
    out: Path | None = None,
    pattern: Path | ArrayLike | None = None,
    worlds: Path | ArrayLike | None = None,
    soup: Wholes | None = None,
    symmetry: Names | None = None,
    at: str | Sequence[int] | None = None,
    synchrony: Reals | None = None,
    noise: Reals | None = None,
    birth_chance: Reals | None = None,
    survival_chance: Reals | None = None,
    census: bool | str | None = None,
    measure: Names | None = None,
    quantiles: Reals | None = None,
    burn_in: Whole | None = None,
    avalanches: Whole | None = None,
    every: Whole | None = None,
    series: Whole | None = None,
    confidence: Real | None = None,
    interval: str | None = None,
    precision: Real | None = None,
    progress: bool | None = None,
    threads: Whole | None = None,
    engine: str | None = None,
    device: Whole | None = None,
    force: bool = False,
    grow: bool = False,
    no_plot: bool = False,
    checkpoint: Real | None = None,
    shard: str | None = None,
    **others: Any,
) -> Results:
    """Run an experiment: follow many random worlds through time, and gather their statistics.

    A *soup* is a random starting world, and a *run* is one world followed through time. With no
    arguments, `run()` follows 20 soups of 100x100 cells for 2001 generations of Conway's Life.

    Give a list, a range or an array for `size`, `density`, `rule`, `boundary`, `soup`, `symmetry`,
    `synchrony`, `noise`, `birth_chance` or `survival_chance` to *sweep* over its values. Every
    combination of values is run, and is called a *condition*.

    Parameters
    ----------
    file : str or path, optional
        An experiment file (TOML) or a results folder to take the settings from. Keywords override
        its values, and its values override the defaults below.
    runs : int, default 20
        The number of runs of each condition. The default is 1 for a pattern with nothing random,
        and one run per world with `worlds`.
    generations : int, default 2001
        How many generations each run covers. The start is generation 0, so 2001 means 2000 steps.
    until_settled : bool, default False
        Ask how long the runs live, and how many die out. `generations` then defaults to 100001,
        and `every` to "log". The answer is in the printed results and in `Results.conditions`.
    size : int, str or list, default 100
        The size of the world: 100 for a square, or "30x20" for 30 wide and 20 high. On the plane,
        the size of the soup.
    density : float or list, default 0.5
        The chance that a cell starts alive.
    rule : str or list, default "B3/S23"
        A rule as Golly writes it, or its name, such as "HighLife". It may be Life-like ("B36/S23"),
        isotropic ("B2-a/S12"), von Neumann ("B2/S013V") or hexagonal ("B2/S34H").
    boundary : {"dead", "torus", "plane"} or list, default "dead"
        With "dead" the cells outside the world stay dead, with "torus" the edges wrap around, and
        with "plane" the world has no edges.
    seed : int or "random", default 1
        The same seed always gives the same results. "random" draws a seed, and records it in
        `Results.experiment`.
    out : str or path, optional
        A folder to write the tables and charts to. If it already holds the same experiment, its
        runs are reused and only the missing ones are simulated. By default nothing is written.

    Parameters for the starting world
    ---------------------------------
    pattern : str, path or array_like, optional
        Start from a pattern instead of a soup: a name such as "acorn", an apgcode, a pattern file
        or a 2-D array. If no size or boundary is given, the pattern runs on the plane.
    worlds : array_like or path, optional
        Start run k from world k of an array of n × height × width, of a .npy or .npz file, or of
        a folder of pattern files. An array's height and width are the default `size`.
    soup : int, str or list, optional
        The size of a soup that is smaller than the world. By default the soup fills the world.
    symmetry : str or list, optional
        Make the soups symmetric: "C1" (no symmetry), "C2" or "C4" (half or quarter turns), "D2_+"
        or "D2_x" (one mirror), "D4_+" or "D4_x" (two mirrors), or "D8" (all of these).
    at : (int, int), default centred
        The (x, y) of the top left corner of the pattern, or of a smaller soup or stack of worlds.

    Parameters for random steps
    ---------------------------
    synchrony : float or list, default 1
        The chance that a cell follows the rule in a step. Otherwise it keeps its state. Values
        below 1 are not available on the plane.
    noise : float or list, default 0
        The chance that a cell flips after each step. Not available on the plane.
    birth_chance, survival_chance : float or list, default 1
        The chance that a birth, or a survival, which the rule calls for does happen. Otherwise the
        cell is dead. Values below 1 are not available on the plane.

    Parameters for what is recorded
    -------------------------------
    census : bool, default False
        Count the objects (blocks, blinkers, gliders, ...) in each final world.
    measure : str or list of str, optional
        What to record besides the population:

        - "activity": the cells that the rule would change.
        - "unrest": the cells that differ two generations later, so blinkers do not count.
        - "damage": the cells that differ from a twin that started with one cell flipped.
        - "occupancy": for each cell, the runs that end with it alive. Not on the plane.
        - "variance": how much each run's density and activity vary over time. Needs `burn_in`.
    quantiles : float or list, optional
        Quantiles across the runs to add to `Results.summary`, such as [0.05, 0.5, 0.95].
    burn_in : int, optional
        Also average the density and the activity over time, from this generation on.
    avalanches : int, optional
        Once a run has settled, flip one cell and time how long the world takes to settle again,
        up to this many times. `generations` then defaults to 100001, and `every` to "log". Needs
        a bounded world without random steps.
    every : int or str, default 1
        Record only every Kth generation, and the last. "log:K" records K generations in each
        power of ten, and "log" means "log:10".
    series : int, "all" or "auto", default "auto"
        How many runs of each condition go into `Results.populations`. "auto" keeps as many as fit
        in 10 million rows. The statistics always use all runs.

    Parameters for the statistics
    -----------------------------
    confidence : float, default 0.95
        The level of all confidence intervals.
    interval : {"auto", "t", "z"}, default "auto"
        "auto" is Student's t interval unless the values are skewed, holds no impossible value, and
        is missing if all runs agree. "t" is always Student's, and "z" the normal approximation.
    precision : float, optional
        Add runs, 100 at a time, until the interval of the mean final population reaches at most
        this many cells to either side. `runs` is then the upper limit, and defaults to a million.

    Parameters for how the work is done
    -----------------------------------
    progress : bool, optional
        Whether to show progress once the work has taken a second. By default it is shown only in
        a terminal or a notebook.
    threads : int, optional
        How many threads simulate. The default is all CPUs, or those that Slurm grants. The results
        do not depend on it.
    engine : {"auto", "gpu", "avx512", "avx2", "neon", "portable"}, default "auto"
        What steps the worlds: a GPU, or one set of the CPU's vector instructions. The results do
        not depend on it.
    device : int, default 0
        Which GPU to use, as `soupstat.devices` numbers them.
    force : bool, default False
        Overwrite `out` even if it holds a different experiment, or more runs or series than asked
        for. This also gives up a growth that was stopped there.
    grow : bool, default False
        Let `out` take a larger experiment than it holds, such as one with more densities, more
        generations or another measure. A list replaces the old one, so give the old values too.
        The old runs are reused where they can be, and a change that would drop results is refused.
        If `file` is a results folder, `out` defaults to that folder.
    no_plot : bool, default False
        Write no charts to `out`.
    checkpoint : float, default 5
        The seconds between saves of unfinished work to `out`.
    shard : str, optional
        Do only share I of N of the work, written "I/N" with I from 1. `merge` joins the results
        or the folders of all N shards.

    Returns
    -------
    Results
        The tables as DataFrames, with methods to draw charts and to get the worlds back. Ctrl-C
        does not raise: `run` warns and returns the runs that are done, with `finished` False.

    Raises
    ------
    ValueError
        If a keyword or its value is wrong, or `out` holds a different experiment.
    OSError
        If a file cannot be read or written.
    MemoryError
        If the job would not fit in memory.

    See Also
    --------
    load : Read a results folder that was written earlier.
    merge : Join the shards of an experiment.
    Results : The tables, charts and worlds of an experiment.

    Notes
    -----
    Each keyword but `file` and `progress` is a flag of the command `soupstat run`, and also takes
    that flag's text, as in density="0.1:0.9:0.1". Such a range includes both ends. Passing None is
    the same as leaving a keyword out.

    Examples
    --------
    The mean population of the default experiment at its last generation:

    >>> import soupstat
    >>> results = soupstat.run()
    >>> float(results.summary["mean"].iloc[-1])
    312.05

    A sweep over two densities, with 100 runs of each and one more measure:

    >>> results = soupstat.run(runs=100, density=[0.2, 0.5], measure=["unrest"])
    >>> len(results.conditions), len(results.runs)
    (2, 200)

    A pattern instead of soups:

    >>> results = soupstat.run(pattern="r_pentomino", generations=1104)
    >>> results.runs["final_population"].tolist()
    [116]

    An experiment file, with more runs, saved to a folder:

    >>> soupstat.run("experiments/rules.toml", runs=500, out="results/mine")  # doctest: +SKIP
    """
    given = dict(locals())
    # Unknown keywords are passed on, because the library suggests the setting that was meant.
    settings = {key: given.get(key) for key in _lib.settings()} | others
    for flag, instead in (("quiet", "progress=False"), ("dry_run", "`soupstat run --dry-run`")):
        if flag in others:
            raise ValueError(f"{flag} is only a flag of the command; use {instead}")
    # The library knows only the settings, so misspellings of the other keywords are caught here.
    for typed in others:
        for close in difflib.get_close_matches(typed, given.keys() - settings, 1, 0.8):
            raise ValueError(f'unknown keyword "{typed}"; did you mean "{close}"?')
    experiment = _build(None if file is None else path("file", file), settings)
    warn(experiment.notes())

    if out is None:
        out = _lib.folder_to_grow(None if file is None else path("file", file), texts(grow=grow))
    folder = None if out is None else path("out", out)
    if shard is None and file is not None and folder is not None:
        shard = _lib.own_shard(path("file", file), folder)
    job = texts(
        threads=threads,
        engine=engine,
        device=device,
        force=force,
        grow=grow,
        no_plot=no_plot,
        shard=shard,
        checkpoint=checkpoint,
    )
    if (line := _lib.device_line(experiment, job)) and progress is not False:
        print(line, file=sys.stderr)
    with ProgressBar(progress) as bar, _forks.holding(folder):
        in_memory, finished, notes = _lib.run(experiment, folder, job, bar.show)
    if not finished:
        remedy = f"; repeat the call to resume from {folder}" if folder else ""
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
    """Builds the experiment. `worlds` and `pattern` may be arrays, and the rest become text."""
    settings = dict(settings)
    stack = pattern_file = None
    if _is_array(settings.get("worlds")):
        stack = _arrays.stack("worlds", _arrays.as_array("worlds", settings.pop("worlds")))
    if _is_array(settings.get("pattern")):
        cells = _arrays.as_array("pattern", settings.pop("pattern"))
        if cells.ndim != 2:
            raise ValueError(
                f"pattern: the shape is {cells.shape}, but a pattern has two axes; "
                + _arrays.advice(cells, "pass a stack with the keyword worlds")
            )
        npy = io.BytesIO()
        np.save(npy, _arrays.as_cells("pattern", cells))
        pattern_file = npy.getvalue()
    for key in ("worlds", "pattern"):
        if settings.get(key) is not None:
            settings[key] = path(key, settings[key])
    return _lib.Experiment.build(file, list(texts(**settings).items()), stack, pattern_file)


def _is_array(value: object) -> bool:
    return value is not None and not isinstance(value, str | os.PathLike)


@plain_signature
def load(folder: Path) -> Results:
    """Read a results folder, without simulating anything.

    Parameters
    ----------
    folder : str or path
        A folder that `run(out=...)` or the `soupstat` command wrote.

    Returns
    -------
    Results
        The folder's tables. If the experiment is unfinished, `load` warns, and the tables hold
        only the runs that were done.

    Raises
    ------
    ValueError
        If `folder` is not a results folder.
    OSError
        If a file cannot be read.

    Examples
    --------
    >>> import soupstat
    >>> soupstat.load("results/figure2").summary  # doctest: +SKIP
    """
    results = _lib.Results.load(path("folder", folder))
    warn(results.notes())
    if not results.finished():
        warn([f"{os.fspath(folder)} is unfinished, so it holds only some of its runs"])
    return Results(results, results.finished())

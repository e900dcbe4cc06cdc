"""Joins the shards of an experiment."""

import os
from collections.abc import Iterable

from . import _forks, _lib
from ._keywords import Path, path, plain_signature, texts, warn
from ._progress import ProgressBar
from ._results import Results


@plain_signature
def merge(
    shards: Iterable[Results | Path] | Results | Path,
    out: Path | None = None,
    *,
    force: bool = False,
    grow: bool = False,
    no_plot: bool = False,
    progress: bool | None = None,
) -> Results:
    """Join the shards of an experiment, and get the tables of one whole run.

    A *shard* is one share of the runs, as `run(shard="2/4")` does it, perhaps in another process or
    on another machine. Nothing is simulated again, except the runs whose period or census an
    older soupstat gave another meaning.

    Parameters
    ----------
    shards : list of Results or paths
        All shards, in any order. Each is what `run` or `load` returned, or a shard's folder. A
        `*` in a folder's own name stands for any text, as in "results/rules/shard-*".
    out : str or path, optional
        A folder to write the tables and charts to, which `run` can then extend. By default nothing
        is written.
    force : bool, default False
        Overwrite `out` even if it holds a different experiment, or more runs than the shards.
    grow : bool, default False
        Let the shards' experiment take the place of a smaller one in `out`, as for `run`.
    no_plot : bool, default False
        Write no charts to `out`.
    progress : bool, optional
        Whether to show a progress bar. By default long work has one in a terminal or a notebook.

    Returns
    -------
    Results
        The results of the whole experiment.

    Raises
    ------
    ValueError
        If a shard is missing, given twice, unfinished, damaged or from another experiment, or if
        `out` holds a different experiment. The message names each such shard.
    OSError
        If a file cannot be read or written.
    MemoryError
        If the tables would not fit in memory. The command `soupstat merge` joins folders of any
        size.

    See Also
    --------
    run : Run an experiment, or with `shard` one share of it.

    Examples
    --------
    >>> import soupstat
    >>> shards = [soupstat.run(shard=f"{i}/3") for i in (1, 2, 3)]
    >>> soupstat.merge(shards).summary.equals(soupstat.run().summary)
    True

    The folders that other machines wrote:

    >>> soupstat.merge("results/rules/shard-*", out="results/rules")  # doctest: +SKIP
    """
    if isinstance(out, Results):
        raise ValueError("out: expected a path; give all shards in one list, as in merge([a, b])")
    folder = None if out is None else path("out", out)
    if isinstance(shards, str | bytes) or not isinstance(shards, Iterable):
        shards = [shards]
    sources = [_source(place, shard) for place, shard in enumerate(shards)]
    job = texts(force=force, grow=grow, no_plot=no_plot)
    with ProgressBar(progress) as bar, _forks.holding(folder):
        in_memory, finished, notes = _lib.merge(sources, folder, job, bar.show)
    if not finished:
        # Unlike a simulation, half a merge holds nothing that the shards lack.
        raise KeyboardInterrupt
    warn(notes)
    if folder is None:
        assert in_memory is not None
        return Results(in_memory, finished)
    return Results(_lib.Results.load(folder), finished)


def _source(place: int, shard: object) -> _lib.Results | str:
    """The shard's tables in memory, or the folder that holds them, which need not be loaded."""
    if isinstance(shard, Results):
        return shard._source
    if isinstance(shard, str | bytes | os.PathLike):
        return path(f"shards[{place}]", shard)
    is_pending = hasattr(shard, "result") or hasattr(shard, "compute")
    raise ValueError(
        f"shards[{place}]: expected Results or the path of a folder, not a {type(shard).__name__}"
        + ("; get its result first" if is_pending else "")
    )

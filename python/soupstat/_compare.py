"""The differences between conditions."""

import os

import pandas as pd

from . import _lib, _tables
from ._keywords import Path, Real, Whole, Wholes, path, plain_signature, texts, warn
from ._progress import ProgressBar
from ._results import Results


@plain_signature
def compare(
    results: Results | Path,
    *more: Results | Path,
    y: str = "final_population",
    generation: Wholes | None = None,
    baseline: Whole = 0,
    condition: Wholes | None = None,
    confidence: Real | None = None,
    interval: str | None = None,
    simultaneous: bool = False,
    unpaired: bool = False,
    out: Path | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Compute each condition's mean minus that of a baseline, with its confidence interval.

    Conditions that start from the same worlds are compared run by run, by the paired t test, and
    others by Welch's test. An interval that holds 0 does not show that two conditions are equal: it
    says how large a difference could have been missed.

    Parameters
    ----------
    results, *more : Results or path
        What `run` or `load` returned, or results folders. Their conditions are numbered on, in the
        order given.
    y : str, default "final_population"
        A column of `Results.runs`. For "settled_at", a run that did not settle counts as settling
        at the last generation. With `generation`, it is "population", "density" or a measure.
    generation : int or list of int, optional
        Compare at these recorded generations.
    baseline : int, default 0
        The condition that is subtracted from the others.
    condition : int or list of int, optional
        The conditions to compare with the baseline. The default is all others.
    confidence : float, optional
        The confidence level. The default is that of the first experiment.
    interval : {"auto", "t", "z", "bootstrap"}, optional
        The kind of interval. The default is that of the first experiment. "auto" allows for
        skewed values and for shares, and is missing if no run differed. The bootstrap leaves an end
        missing if the values are too alike to bound it.
    simultaneous : bool, default False
        Widen the intervals so that those of all rows hold together, by Bonferroni's method.
    unpaired : bool, default False
        Use Welch's test even if the runs start from the same worlds.
    out : path, optional
        Also write the table to this CSV file.
    progress : bool, optional
        Whether to show a progress bar. By default long work has one in a terminal or a notebook.

    Returns
    -------
    pandas.DataFrame
        One row per condition and generation, with the columns condition, baseline, runs, paired
        (0 or 1), difference, se, ci_low, ci_high and p_value (of the t test, two-sided and not
        adjusted), then generation if given, and the settings in which the conditions differ.
        Its `attrs["sentences"]` has each row in words, as the command prints it.

    Raises
    ------
    ValueError
        If the tables cannot answer, as with one run, an unknown column, or final values of
        different last generations.
    OSError
        If a file cannot be read or written.

    Examples
    --------
    >>> import soupstat
    >>> results = soupstat.run(rule=["life", "highlife"])
    >>> soupstat.compare(results, generation=100)[["rule", "runs", "paired"]]
          rule  runs  paired
    0  B36/S23    20       1
    """
    options = texts(
        y=y,
        generation=generation,
        baseline=baseline,
        condition=condition,
        confidence=confidence,
        interval=interval,
        simultaneous=simultaneous,
        unpaired=unpaired,
    )
    sources = [_source(one) for one in (results, *more)]
    file = None if out is None else path("out", out)
    with ProgressBar(progress) as bar:
        columns, sentences, notes = _lib.compare(sources, list(options.items()), file, bar.show)
    warn(notes)
    table = _tables.of_columns(columns)
    table.attrs["sentences"] = sentences
    return table


def _source(results: object) -> _lib.Results | str:
    """The tables in memory, or the folder that holds them, which need not be loaded."""
    if isinstance(results, Results):
        return results._source
    if not isinstance(results, str | bytes | os.PathLike):
        raise ValueError(
            f"results: expected Results or the path of a folder, not a {type(results).__name__}; "
            "give several as in compare(first, second)"
        )
    return path("results", results)

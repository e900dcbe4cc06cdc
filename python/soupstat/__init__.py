"""Fast, reproducible Monte Carlo experiments on Conway's Game of Life.

>>> import soupstat
>>> results = soupstat.run(runs=20, generations=2001)
>>> float(results.summary["mean"].iloc[-1])
312.05

Start with `help(soupstat.run)`.

Contents
--------
run        Run an experiment.
load       Read a results folder.
merge      Join the shards of an experiment, from several processes or machines.
Results    What those three return: tables as DataFrames, charts, a report, and any world.
evolve     Step arrays of cells forward in time.
census     Count the objects in an array of cells.
pattern    Get a named pattern or a pattern file as an array.
compare    Compute how far conditions differ from a baseline.
summarise  Compute means and confidence intervals of your own measurements.
jackknife  Give an error bar to any smooth statistic, such as a fitted exponent.
devices    List the GPUs that `run` can use.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ._lib import __version__

if TYPE_CHECKING:
    from ._animation import Animation
    from ._compare import compare
    from ._devices import devices
    from ._jackknife import jackknife
    from ._merge import merge
    from ._report import Report
    from ._results import Results
    from ._run import load, run
    from ._statistics import summarise
    from ._worlds import census, evolve, pattern

__all__ = [
    "Animation",
    "Report",
    "Results",
    "__version__",
    "census",
    "compare",
    "devices",
    "evolve",
    "jackknife",
    "load",
    "merge",
    "pattern",
    "run",
    "summarise",
]

# The module of each public name. Each is imported on first use, so that the command starts without
# loading numpy and pandas.
_MODULES = {
    "Animation": "_animation",
    "Report": "_report",
    "Results": "_results",
    "census": "_worlds",
    "compare": "_compare",
    "devices": "_devices",
    "evolve": "_worlds",
    "jackknife": "_jackknife",
    "load": "_run",
    "merge": "_merge",
    "pattern": "_worlds",
    "run": "_run",
    "summarise": "_statistics",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'soupstat' has no attribute {name!r}")
        return getattr(_import_module(f"soupstat.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, *(name for name in globals() if name.startswith("__"))]

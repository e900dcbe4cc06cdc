"""Counts how often the 95% intervals of 20 runs hold the truth, for docs/validation.md.

The truth is the mean of a far larger ensemble with a seed of its own. All intervals come from
`soupstat.summarise`. It needs the Python package, and takes some minutes:

python3 experiments/intervals.py [GROUPS]
"""

import sys
import warnings
from typing import Any

import pandas as pd

import soupstat

RUNS_IN_GROUP = 20
GROUPS_AT_ONCE = 50
ENSEMBLE_RUNS = 200_000
WORLDS: dict[str, dict[str, Any]] = {
    "default": {},
    "HighLife": {"rule": "highlife", "boundary": "torus", "size": 64, "generations": 1001},
    "Day & Night": {"rule": "B3678/S34678", "size": 50, "density": 0.45, "generations": 301},
}


def with_truth(summary: pd.DataFrame, truth: "pd.Series[float]") -> pd.DataFrame:
    """Adds each interval's width, and whether it misses. An open end misses nothing."""
    true = summary["generation"].map(truth)
    misses = (summary["ci_low"] > true) | (summary["ci_high"] < true)
    return summary.assign(misses=misses, width=summary["ci_high"] - summary["ci_low"])


def measure_groups(settings: dict[str, Any], seed: int, truth: pd.DataFrame) -> pd.DataFrame:
    """A row for each of some groups, which says what held in it."""
    runs = GROUPS_AT_ONCE * RUNS_IN_GROUP
    series = soupstat.run(runs=runs, seed=seed, measure="unrest", series="all", **settings)
    # Each group poses as a condition, so that it gets a band of its own.
    rows = series.populations.assign(condition=lambda rows: rows["run"] // RUNS_IN_GROUP)
    last = rows[rows["generation"] == truth.index[-1]]

    ribbon = with_truth(soupstat.summarise(rows, "population", interval="t"), truth["mean"])
    band = with_truth(soupstat.summarise(rows, "population", simultaneous=True), truth["mean"])
    unrest = with_truth(soupstat.summarise(last, "unrest", interval="t"), truth["unrest_mean"])
    bootstrap = soupstat.summarise(last, "unrest", interval="bootstrap")
    bootstrap = with_truth(bootstrap, truth["unrest_mean"])
    is_closed = bootstrap["width"].notna()
    group = ribbon["condition"]
    return pd.DataFrame(
        {
            "population at one generation, t": 1 - ribbon["misses"].groupby(group).mean(),
            "whole curve, t": ~ribbon["misses"].groupby(group).any(),
            "whole curve, band": ~band["misses"].groupby(group).any(),
            "generations that the band leaves open": band["width"].isna().groupby(group).mean(),
            "final unrest, t": ~unrest["misses"],
            "final unrest, bootstrap with open ends": ~bootstrap["misses"],
            "final unrest, bootstrap has both ends": is_closed,
            "final unrest, bootstrap where it has": (~bootstrap["misses"]).where(is_closed),
            "width": (band["width"] / ribbon["width"]).groupby(group).median(),
        }
    ).astype(float)


def measure(settings: dict[str, Any], groups: int) -> "pd.Series[str]":
    ensemble = soupstat.run(runs=ENSEMBLE_RUNS, seed=0, measure="unrest", series=0, **settings)
    truth = ensemble.summary.set_index("generation")
    seeds = range(1, 1 + groups // GROUPS_AT_ONCE)
    found = pd.concat([measure_groups(settings, seed, truth) for seed in seeds])
    width = found.pop("width").median()
    figures = found.mean().map("{:.1%}".format) + (196 * found.sem()).map(" ± {:.1f}".format)
    figures["median width of the band, against t"] = f"{width:.2f}"
    return figures


def main() -> None:
    groups = int(sys.argv[1]) if sys.argv[1:] else 2000
    warnings.filterwarnings("ignore", ".*an open end")
    for name, settings in WORLDS.items():
        print(f"{name}, {groups} groups\n{measure(settings, groups).to_string()}\n", flush=True)


if __name__ == "__main__":
    main()

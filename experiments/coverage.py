"""Counts how often the 95% intervals hold the truth, and prints the tables of docs/validation.md.

Each group of runs is an experiment with a seed of its own, and its intervals are read from its own
tables. The truth is the value for the runs of all groups together. It needs the Python package, and
takes about half an hour:

python3 experiments/coverage.py [SHARE OF THE GROUPS]
"""

import sys
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import soupstat

# How many groups there are of each number of runs.
GROUPS = {20: 2000, 200: 1000}


class Answer(NamedTuple):
    """A group's estimate, the ends of its interval, and its weight in the truth."""

    value: float
    low: float
    high: float
    weight: float


Reader = Callable[[soupstat.Results], Answer]


def answer(row: "pd.Series[Any]", value: str, prefix: str, weight: str = "runs") -> Answer:
    return Answer(row[value], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"], row[weight])


def at(generation: int, measure: str = "") -> Reader:
    prefix = measure and f"{measure}_"
    return lambda results: answer(
        results.summary.set_index("generation").loc[[generation]].iloc[0], f"{prefix}mean", prefix
    )


def column(name: str, weight: str = "runs") -> Reader:
    prefix = "final_" if name == "final_mean" else f"{name}_"
    return lambda results: answer(results.conditions.iloc[0], name, prefix, weight)


def objects(name: str) -> Reader:
    def read(results: soupstat.Results) -> Answer:
        assert results.census is not None
        rows = results.census[results.census["name"] == name].assign(runs=len(results.runs))
        # An object that no run holds has no row, and so no interval.
        absent = Answer(0, np.nan, np.nan, len(results.runs))
        return absent if rows.empty else answer(rows.iloc[0], "per_run", "")

    return read


def difference(y: str) -> Reader:
    return lambda results: answer(soupstat.compare(results, y=y).iloc[0], "difference", "")


WORLDS: list[tuple[dict[str, Any], dict[str, Reader]]] = [
    (
        {"measure": "unrest,activity,damage,variance", "burn_in": 1000, "census": True},
        {
            "the default world: population at generation 100": at(100),
            "population at 1000": at(1000),
            "population at 2000": at(2000),
            "unrest at 1000": at(1000, "unrest"),
            "unrest at 2000": at(2000, "unrest"),
            "activity at 2000": at(2000, "activity"),
            "damage at 100": at(100, "damage"),
            "damage at 2000": at(2000, "damage"),
            "density, averaged from 1000": column("mean_density"),
            "activity, averaged from 1000": column("mean_activity"),
            "variance of the density, from 1000": column("var_density"),
            "blocks in a run": objects("block"),
            "toads in a run": objects("toad"),
            "share that settled": column("settled_share"),
        },
    ),
    (
        {"until_settled": True, "every": "log"},
        {"lifespan": column("mean_settled_at")},
    ),
    (
        {"density": 0.01},
        {
            "density 0.01: final population": column("final_mean"),
            "share that died out": column("extinct_share"),
        },
    ),
    ({"density": 0.05}, {"density 0.05: final population": column("final_mean")}),
    ({"density": 0.85}, {"density 0.85: final population": column("final_mean")}),
    (
        {"size": 8, "boundary": "torus", "until_settled": True, "every": "log"},
        {
            "8x8 torus: final population": column("final_mean"),
            "lifespan": column("mean_settled_at"),
            "share that died out": column("extinct_share"),
        },
    ),
    (
        {"size": 16, "boundary": "plane", "census": True},
        {
            "16x16 on the plane: final population": column("final_mean"),
            "gliders in a run": objects("glider"),
        },
    ),
    (
        {"size": 24, "boundary": "torus", "synchrony": 0.88, "burn_in": 500, "generations": 1001},
        {
            "24x24 torus, synchrony 0.88: activity, averaged from 500 to 1000": column(
                "mean_activity"
            )
        },
    ),
    (
        {"size": 24, "avalanches": 5, "every": "log"},
        {"24x24: duration of 5 avalanches": column("mean_duration", "avalanches")},
    ),
    (
        {"size": 32, "rule": "life,highlife", "generations": 301},
        {
            "32x32, HighLife minus Life at 300, paired: population": difference("final_population"),
            "share that settled": difference("settled"),
            "settling time, capped": difference("settled_at"),
        },
    ),
    (
        {"size": 16, "density": [0.5, 0.4], "generations": 501},
        {"16x16, density 0.4 minus 0.5 at 500: share that settled": difference("settled")},
    ),
    (
        {"density": [0.01, 0.02], "generations": 201},
        {"100x100, density 0.02 minus 0.01 at 200: population": difference("final_population")},
    ),
]


def seeds(runs: int, share: float) -> range:
    """The seeds of the groups of this many runs. No two groups share one."""
    return range(10_000 * runs, 10_000 * runs + int(GROUPS[runs] * share))


def judged(answers: pd.DataFrame, truth: float) -> pd.DataFrame:
    """Adds whether each interval misses. A missing interval claims nothing, so it cannot."""
    misses = (answers["low"] > truth + 1e-12) | (answers["high"] < truth - 1e-12)
    return answers.assign(holds=~misses, width=answers["high"] - answers["low"])


def of_means(settings: dict[str, Any], readers: dict[str, Reader], share: float) -> None:
    rows = []
    for runs in GROUPS:
        for seed in seeds(runs, share):
            for kind in ["auto", "t"]:
                given: dict[str, Any] = {"every": 100, "series": 0} | settings
                results = soupstat.run(runs=runs, seed=seed, interval=kind, **given)
                rows += [(name, runs, kind, *read(results)) for name, read in readers.items()]
    everything = pd.DataFrame(rows, columns=["name", "runs", "kind", *Answer._fields])
    for name, answers in everything.groupby("name", sort=False):
        answers = judged(answers, np.average(answers["value"], weights=answers["weight"]))
        cells = [str(name)]
        for runs in GROUPS:
            auto, t = (
                answers.query(f"runs == {runs} and kind == '{kind}'").reset_index()
                for kind in ["auto", "t"]
            )
            missing = float(auto["width"].isna().mean())
            cells.append(f"{auto['holds'].mean():.1%}" + f" ({missing:.0%})" * (missing >= 0.005))
            cells.append(f"{t['holds'].mean():.1%}")
            cells.append(f"{(auto['width'] / t['width'])[t['width'] > 0].median():.2f}")
        print("|", " | ".join(cells), "|", flush=True)


def median_lifespan(rows: pd.DataFrame) -> float:
    return float(np.median(rows["settled_at"].to_numpy(float)))


def ratio_of_means(rows: pd.DataFrame) -> float:
    final, is_second = rows["final_population"].to_numpy(), rows["condition"].to_numpy() == 1
    return float(final[is_second].mean() / final[~is_second].mean())


def of_own_statistics(share: float) -> None:
    """The jackknife of a median, and of a ratio of two conditions with unequal runs."""
    for name, statistic in [("median lifespan", median_lifespan), ("ratio", ratio_of_means)]:
        cells = [name]
        for runs in GROUPS:
            groups = []
            for seed in seeds(runs, share)[: min(GROUPS.values())]:
                world: dict[str, Any] = {
                    "size": 32,
                    "seed": seed,
                    "until_settled": True,
                    "series": 0,
                }
                frame = soupstat.run(runs=runs, **world).runs
                if statistic is ratio_of_means:
                    larger = soupstat.run(runs=10 * runs, rule="highlife", **world).runs
                    frame = pd.concat([frame, larger.assign(condition=1)])
                groups.append(frame[["condition", "run", "final_population", "settled_at"]])
            found = pd.concat(soupstat.jackknife(group, statistic, by=[]) for group in groups)
            found = found.rename(columns={"ci_low": "low", "ci_high": "high"})
            cells.append(f"{judged(found, statistic(pd.concat(groups)))['holds'].mean():.1%}")
        print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    share = float(sys.argv[1]) if sys.argv[1:] else 1.0
    warnings.simplefilter("ignore", UserWarning)
    for settings, readers in WORLDS:
        of_means(settings, readers, share)
    print()
    of_own_statistics(share)


if __name__ == "__main__":
    main()

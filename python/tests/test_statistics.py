"""Comparisons and intervals, against scipy and against conditions that really are equal."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats  # type: ignore[import-untyped]

import soupstat

SMALL: dict[str, Any] = {"size": 24, "generations": 61, "every": 20}
# These experiments are too short for their runs to settle.
UNSETTLED = pytest.mark.filterwarnings("ignore:.*may change with more generations")


def values(frame: pd.DataFrame, condition: int, column: str) -> Any:
    return frame.loc[frame["condition"] == condition, column].to_numpy(float, na_value=np.nan)


def assert_is_test(row: Any, test: Any, confidence: float = 0.95) -> None:
    low, high = test.confidence_interval(confidence)
    found = [row.ci_low, row.ci_high, row.difference / row.se, row.p_value]
    assert found == pytest.approx([low, high, test.statistic, test.pvalue], rel=1e-8)


@UNSETTLED
def test_paired_and_welchs_tests_are_scipys() -> None:
    results = soupstat.run(
        runs=30, rule=["life", "highlife"], density=[0.5, 0.2], interval="t", **SMALL
    )
    table = soupstat.compare(results, confidence=0.9)
    assert table["paired"].tolist() == [0, 1, 0]
    assert list(table.columns[9:]) == ["rule", "density"]
    finals = [values(results.runs, condition, "final_population") for condition in range(4)]
    assert_is_test(table.iloc[0], stats.ttest_ind(finals[1], finals[0], equal_var=False), 0.9)
    assert_is_test(table.iloc[1], stats.ttest_rel(finals[2], finals[0]), 0.9)

    unpaired = soupstat.compare(results, baseline=2, condition=0, unpaired=True)
    assert_is_test(unpaired.iloc[0], stats.ttest_ind(finals[0], finals[2], equal_var=False))
    together = soupstat.compare(results, simultaneous=True)
    assert_is_test(together.iloc[1], stats.ttest_rel(finals[2], finals[0]), 1 - 0.05 / 3)
    normal = soupstat.compare(results, interval="z")
    reach = (normal["ci_high"] - normal["difference"]) / normal["se"]
    assert reach.tolist() == pytest.approx([stats.norm.ppf(0.975)] * 3)
    assert normal["p_value"].equals(table["p_value"])


def test_generations_are_paired_only_with_all_series() -> None:
    settings = {
        "runs": 25,
        "rule": ["life", "highlife"],
        "measure": "unrest",
        "interval": "t",
        **SMALL,
    }
    results = soupstat.run(**settings)
    at_20 = results.populations.query("generation == 20")
    own, other = values(at_20, 1, "unrest"), values(at_20, 0, "unrest")
    table = soupstat.compare(results, y="unrest", generation=range(41))
    assert table["generation"].tolist() == [0, 20, 40]
    assert_is_test(table.iloc[1], stats.ttest_rel(own, other))
    with pytest.warns(UserWarning, match='series="all"'):
        table = soupstat.compare(soupstat.run(series=24, **settings), y="unrest", generation=20)
    assert_is_test(table.iloc[0], stats.ttest_ind(own, other, equal_var=False))


def test_settling_times_are_capped_and_unmatched_runs_are_named() -> None:
    long = soupstat.run(runs=40, size=16, generations=201, every=100)
    short = soupstat.run(runs=30, size=16, generations=101, every=100, rule="highlife")
    with pytest.warns(UserWarning, match="restricted mean|10 runs of condition 0 .30 to 39") as w:
        table = soupstat.compare(long, short, y="settled_at", interval="t")
    assert len(w) == 2
    assert (long.runs["settled_at"][:30] > 100).any()
    assert short.runs["settled_at"].isna().any()
    own, other = (np.fmin(values(r.runs, 0, "settled_at")[:30], 100) for r in (short, long))
    assert_is_test(table.iloc[0], stats.ttest_rel(own, other))
    assert table["runs"].tolist() == [30]


@UNSETTLED
def test_python_and_the_command_agree(command: Callable[[str], str]) -> None:
    results = soupstat.run(runs=20, rule=["life", "highlife"], out="two", no_plot=True, **SMALL)
    command("compare two --generation 20,60 --interval bootstrap --out command.csv")
    options: dict[str, Any] = {"generation": [60, 20], "interval": "bootstrap"}
    table = soupstat.compare(Path("two"), out="python.csv", **options)
    assert Path("python.csv").read_bytes() == Path("command.csv").read_bytes()
    pd.testing.assert_frame_equal(table, pd.read_csv("command.csv"), rtol=1e-9)
    assert table.equals(soupstat.compare(soupstat.load("two"), **options))
    assert soupstat.compare(results).attrs["sentences"] == command("compare two").splitlines()


@UNSETTLED
@pytest.mark.parametrize("interval", ["t", "bootstrap"])
@pytest.mark.parametrize("is_paired", [True, False])
def test_false_alarms_are_as_rare_as_promised(interval: str, is_paired: bool) -> None:
    """Two seeds have the same true mean, for soups and for random steps from the same worlds."""
    trials, alarms = 600, 0
    for trial in range(trials):
        settings: dict[str, Any] = {"generations": 21, "every": 20, "threads": 1}
        if is_paired:
            worlds = np.random.default_rng(trial).random((20, 16, 16)) < 0.4
            settings |= {"worlds": worlds, "synchrony": 0.9}
        else:
            settings |= {"size": 16}
        pair = [soupstat.run(seed=2 * trial + side, **settings) for side in (0, 1)]
        row = soupstat.compare(*pair, interval=interval).iloc[0]
        assert row.paired == is_paired
        alarms += row.ci_low > 0 or row.ci_high < 0
    assert stats.binomtest(alarms, trials, 0.05).pvalue > 0.001


def test_the_bootstrap_agrees_with_a_plain_one() -> None:
    sample = np.random.default_rng(1).exponential(size=25) ** 2
    drawn = np.random.default_rng(2).choice(sample, (100_000, len(sample)))
    deviations = (drawn.mean(axis=1) - sample.mean()) / stats.sem(drawn, axis=1)
    row = soupstat.summarise(pd.DataFrame({"value": sample}), interval="bootstrap").iloc[0]
    # The 25th of 999 resamples cuts off 2.5% of all, with a standard error of 0.5%.
    assert 0.01 < (deviations > (row["mean"] - row.ci_low) / row.se).mean() < 0.04
    assert 0.01 < (deviations < (row["mean"] - row.ci_high) / row.se).mean() < 0.04


def test_a_band_agrees_with_a_plain_one_in_each_condition() -> None:
    populations = soupstat.run(runs=30, size=30, generations=41, density=[0.3, 0.5]).populations
    shuffled = populations.sample(frac=1, random_state=1)
    band = soupstat.summarise(
        shuffled, "population", ["generation", "condition"], simultaneous=True
    )
    for condition in (0, 1):
        own = populations[populations["condition"] == condition]
        alone = soupstat.summarise(own, "population", simultaneous=True)
        assert np.array_equal(values(band, condition, "ci_low"), alone["ci_low"])
        series = own["population"].to_numpy().reshape(30, 41)
        drawn = series[np.random.default_rng(3).integers(30, size=(5000, 30))]
        largest = abs((drawn.mean(axis=1) - series.mean(axis=0)) / stats.sem(drawn, axis=1))
        reach = (alone["ci_high"] - alone["mean"]) / alone["se"]
        assert np.ptp(reach) < 1e-9
        assert 0.025 < (largest.max(axis=1) > reach[0]).mean() < 0.075


def test_runs_that_are_too_alike_leave_ends_missing() -> None:
    series = np.column_stack([np.full(20, 7), np.arange(20), np.arange(20) == 3])
    runs, entries = np.indices(series.shape).reshape(2, -1)
    frame = pd.DataFrame({"run": runs, "entry": entries, "value": series.ravel()})
    with pytest.warns(UserWarning, match="2 of 3 intervals have an open end"):
        ends = soupstat.summarise(frame, interval="bootstrap")[["ci_low", "ci_high"]]
    assert ends.isna().to_numpy().tolist() == [[True, True], [False, False], [False, True]]
    with pytest.warns(UserWarning, match="1 of 3 intervals has an open end"):
        ends = soupstat.summarise(frame, simultaneous=True)[["ci_low", "ci_high"]]
    assert ends.iloc[0].tolist() == [7, 7]
    assert ends.isna().sum(axis=1).tolist() == [0, 0, 2]


def test_lists_of_columns_and_polars_frames() -> None:
    runs = soupstat.run(runs=5, density=[0.2, 0.5], **SMALL).runs
    names = ["initial_population", "final_population"]
    both = soupstat.summarise(runs, names)
    assert list(both.columns[:3]) == ["condition", "name", "runs"]
    assert both["name"].tolist() == names * 2
    finals = both.iloc[1::2].drop(columns="name").reset_index(drop=True)
    assert finals.equals(soupstat.summarise(runs, "final_population"))
    polars = pl.DataFrame({name: runs[name].to_numpy() for name in ["condition", "run", *names]})
    assert soupstat.summarise(polars, names).equals(both)  # type: ignore[arg-type]


def test_a_group_with_unsettled_runs_has_no_mean_settling_time() -> None:
    results = soupstat.run(runs=20, size=[5, 16], generations=101)
    unsettled = results.runs["settled_at"].isna().sum()
    with pytest.warns(UserWarning, match=f"^{unsettled} of 40 rows .* until_settled"):
        summary = soupstat.summarise(results.runs, "settled_at")
    assert summary["runs"].tolist() == [20, 20]
    assert summary.iloc[1, 2:].isna().all()
    expected = results.conditions.filter(like="mean_settled_at").iloc[0].tolist()
    assert summary[["mean", "ci_low", "ci_high"]].iloc[0].tolist() == pytest.approx(expected)

    with pytest.warns(UserWarning, match=f"^{unsettled} of 40 rows have no other and are left out"):
        summary = soupstat.summarise(results.runs.assign(other=results.runs["settled_at"]), "other")
    assert summary["runs"].tolist() == [20, 20 - unsettled]


@pytest.mark.parametrize("interval", ["auto", "bootstrap"])
def test_the_run_is_the_unit(interval: str) -> None:
    seeds = [soupstat.run(seed=seed, **SMALL).populations.assign(seed=seed) for seed in (1, 2)]
    pooled = pd.concat(seeds).sample(frac=1, random_state=1)
    summary = soupstat.summarise(pooled, "population", by=[], interval=interval)
    means = pooled.groupby(["seed", "run"])["population"].mean().to_frame().reset_index(drop=True)
    assert summary["runs"].tolist() == [40]
    expected = soupstat.summarise(means, "population", interval=interval)
    pd.testing.assert_frame_equal(summary, expected, rtol=1e-12)


def test_summarise_has_the_intervals_of_the_tables() -> None:
    results = soupstat.run(size=12, measure="unrest", every=50, generations=501)
    for name, prefix in [("population", ""), ("unrest", "unrest_")]:
        found = soupstat.summarise(results.populations, name)[["ci_low", "ci_high"]]
        expected = results.summary[[f"{prefix}ci_low", f"{prefix}ci_high"]]
        np.testing.assert_allclose(found, expected, rtol=1e-9)
    assert found["ci_low"].isna().any()


def ends(values: Any, name: str = "value", **options: Any) -> list[float]:
    summary = soupstat.summarise(pd.DataFrame({name: values}), name, **options)
    return [summary["ci_low"][0], summary["ci_high"][0]]


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.9999])
def test_shares_have_scipys_exact_interval(confidence: float) -> None:
    for runs in [2, 7, 20, 150, 5000]:
        for count in {0, 1, runs // 3, runs - 1, runs}:
            exact = stats.binomtest(count, runs).proportion_ci(confidence)
            found = ends(np.arange(runs) < count, confidence=confidence)
            assert found == pytest.approx(list(exact), rel=1e-8, abs=2e-12)


def test_the_values_of_a_column_decide_its_interval() -> None:
    ones = np.arange(20) < 3
    assert ends(ones.astype(int)) == ends(pd.array(ones, "boolean")) == ends(ones)
    assert np.isnan(ends(np.ones(20))).all()
    assert ends(ones, interval="t")[0] < 0 < ends(2 * ones)[0]
    signed = np.arange(20.0) ** 3 - 1
    assert ends(signed) == pytest.approx(list(stats.ttest_1samp(signed, 0).confidence_interval()))
    assert ends([0.4, 0.9], "mean_density")[1] == 1 < ends([0.4, 0.9])[1]
    with pytest.warns(UserWarning, match="^period: .* rare, huge values"):
        assert np.isnan(ends([1, 2, 2, 30], "period")).all()


def test_a_skewed_mean_has_about_the_ends_of_scipys_gamma_distribution() -> None:
    sample = np.random.default_rng(1).exponential(size=2000)
    mean, sd, runs = sample.mean(), sample.std(ddof=1), len(sample)
    unseen = (mean + sd + sd**2 / mean) / runs
    low, high = (
        stats.gamma.ppf(tail, middle**2 / variance, scale=variance / middle)
        for tail, middle, variance in [
            (0.025, mean, sd**2 / runs),
            (0.975, mean + unseen, sd**2 / runs + unseen**2),
        ]
    )
    assert ends(sample) == pytest.approx([low, high], abs=0.002 * sd / runs**0.5)


def band(frame: pd.DataFrame) -> object:
    return soupstat.summarise(frame, "population", simultaneous=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: band(r.populations.query("run < 19")), "at least 20 runs.*series="),
        (lambda r: band(r.populations.drop(columns="run")), "one column 'run'"),
        (lambda r: band(r.populations[1:]), "different lengths"),
        (lambda r: soupstat.summarise(r.runs.assign(x=np.inf), "x"), "'x' is infinite in 20"),
        (lambda r: soupstat.summarise(r.runs, "settled", interval="bca"), "bootstrap"),
        (lambda r: soupstat.summarise(r.runs, []), "^value: "),
        (lambda _: soupstat.summarise(pl.LazyFrame()), "collect"),  # type: ignore[arg-type]
        (lambda r: soupstat.compare(r), 'only one condition.*rule="life,highlife"'),
        (lambda r: soupstat.compare([r, r]), "not a list"),  # type: ignore[arg-type]
        (lambda r: soupstat.compare(r, r, y="population"), "generation=60"),
        (lambda r: soupstat.compare(r, r, generation=30), "^generation: .*20 or 40"),
        (lambda r: soupstat.compare(r, "nowhere"), "no such folder"),
        (lambda _: soupstat.run(interval="bootstrap"), "plot"),
    ],
)
def test_what_cannot_be_answered(call: Callable[[soupstat.Results], object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call(soupstat.run(runs=20, **SMALL))

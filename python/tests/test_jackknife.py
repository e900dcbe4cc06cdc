"""`jackknife`, against its definition written out in numpy."""

from typing import Any

import numpy as np
import pandas as pd
import pytest

import soupstat

# Student's quantiles by level and degrees of freedom, from scipy.
STUDENT = {
    (0.95, 2): 4.302652729749462,
    (0.95, 19): 2.0930240544083087,
    (0.95, 99): 1.9842169515864174,
    (0.9, 99): 1.6603911560169906,
}
ESTIMATES = ["value", "se", "ci_low", "ci_high"]


def ratio(rows: pd.DataFrame) -> float:
    return float((rows["x"] ** 2).mean() / rows["x"].mean() ** 2)


def by_definition(rows: pd.DataFrame, level: float = 0.95, dealt: int = 0) -> list[float]:
    runs = sorted(set(rows["run"]))
    count = dealt or min(len(runs), 100)
    ranks = rows["run"].map({run: rank for rank, run in enumerate(runs)})
    blocks = ranks % count if dealt else ranks * count // len(runs)
    without = np.array([ratio(rows[blocks != block]) for block in range(count)])
    value, se = ratio(rows), float(np.sqrt((count - 1) * without.var()))
    reach = STUDENT[level, count - 1] * se
    return [value, se, value - reach, value + reach]


def shuffled(*runs_of_conditions: int) -> pd.DataFrame:
    """Three rows for each run, in no order, with gaps in the run numbers and a repeating index."""
    random = np.random.default_rng(1)
    parts = [
        pd.DataFrame({"condition": condition, "run": np.arange(runs).repeat(3) * 7 + 2})
        for condition, runs in enumerate(runs_of_conditions)
    ]
    frame = pd.concat(parts).sample(frac=1, random_state=random)
    return frame.assign(x=random.exponential(size=len(frame)))


def test_each_group_gets_the_numbers_of_the_definition() -> None:
    frame = shuffled(3, 20, 100, 257)
    found = soupstat.jackknife(frame, ratio)
    assert list(found.columns) == ["condition", *ESTIMATES]
    assert found["condition"].tolist() == [0, 1, 2, 3]
    expected = [by_definition(rows) for _, rows in frame.groupby("condition")]
    np.testing.assert_allclose(found[ESTIMATES], expected, rtol=1e-10)


def test_without_groups_a_block_leaves_every_condition() -> None:
    frame = shuffled(150, 150)
    found = soupstat.jackknife(frame, ratio, by=[], confidence=0.9)
    assert list(found.columns) == ESTIMATES
    np.testing.assert_allclose(found, [by_definition(frame, 0.9)], rtol=1e-10)


def test_unequal_conditions_are_dealt_into_as_many_blocks_as_the_smallest_has_runs() -> None:
    for runs, blocks in [((500, 20), 20), ((20, 90, 33), 20), ((150, 120), 100)]:
        frame = shuffled(*runs)
        found = soupstat.jackknife(frame, ratio, by=[])
        np.testing.assert_allclose(found, [by_definition(frame, dealt=blocks)], rtol=1e-10)


def test_a_seed_tells_runs_of_one_number_apart() -> None:
    frame = shuffled(20)
    pooled = frame.assign(seed=frame["run"] // 70, run=frame["run"] % 70)
    pd.testing.assert_frame_equal(
        soupstat.jackknife(pooled, ratio), soupstat.jackknife(frame, ratio)
    )


def test_a_median_gets_its_error_from_halves() -> None:
    values = np.random.default_rng(2).normal(size=4000)
    frame = pd.DataFrame({"run": range(len(values)), "x": values.round(2)})
    found = soupstat.jackknife(frame, lambda rows: rows["x"].median(), by=[]).iloc[0]
    assert found.se == pytest.approx(np.sqrt(np.pi / 2 / len(values)), rel=0.3)
    assert found.ci_high - found.value == pytest.approx(STUDENT[0.95, 99] * found.se)
    again = soupstat.jackknife(frame[::-1], lambda rows: rows["x"].median(), by=[]).iloc[0]
    assert again.equals(found)


def test_what_the_runs_cannot_bound_has_no_interval_and_the_rest_is_answered() -> None:
    def three(rows: pd.DataFrame) -> dict[str, float]:
        most = rows["x"].max()
        return {"ratio": ratio(rows), "most": most, "large": most if len(rows) > 30 else np.inf}

    with pytest.warns(UserWarning, match="has no interval") as warnings:
        found = soupstat.jackknife(shuffled(20, 20), three)
    assert [str(warning.message)[:66] for warning in warnings] == [
        "condition 0 and 1 more: 'most' has no interval, because no half of",
        "condition 0 and 1 more: 'large' has no interval, because it moves ",
    ]
    assert found["ci_low"].isna().tolist() == [False, True, True] * 2

    with pytest.warns(UserWarning, match="^condition 1: there is only 1 run"):
        found = soupstat.jackknife(shuffled(3, 1), ratio)
    assert found[ESTIMATES].isna().to_numpy().tolist() == [[False] * 4, [False, True, True, True]]


def test_a_function_that_skips_missing_values_gets_a_warning() -> None:
    runs = soupstat.run(size=16, generations=101).runs
    assert runs["settled_at"].isna().any()
    with pytest.warns(UserWarning, match="ignores the rows that have no settled_at.*until_settled"):
        soupstat.jackknife(runs, lambda rows: rows["settled_at"].mean())
    soupstat.jackknife(runs, lambda rows: rows["settled_at"].fillna(100).mean())
    soupstat.jackknife(runs, lambda rows: rows["final_population"].mean())


def test_a_mean_gets_the_interval_of_the_summary() -> None:
    results = soupstat.run(size="8:16:x2", generations=30, interval="t")
    found = soupstat.jackknife(results.runs, lambda rows: rows["final_population"].mean())
    expected = results.conditions[["final_mean", "final_ci_low", "final_ci_high"]]
    np.testing.assert_allclose(found[["value", "ci_low", "ci_high"]], expected, rtol=1e-9)


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_each_key_gets_a_row_and_the_function_may_change_its_rows(kind: Any) -> None:
    def both(rows: pd.DataFrame) -> Any:
        rows["x"] *= 2
        return kind({"ratio": ratio(rows), "constant": np.array(0.1)[()]})

    frame = shuffled(20, 3)
    with pytest.warns(UserWarning, match="'constant' has no interval, because it is the same"):
        found = soupstat.jackknife(frame, both)
    assert list(found.columns) == ["condition", "name", *ESTIMATES]
    assert found["name"].tolist() == ["ratio", "constant"] * 2
    np.testing.assert_allclose(found[ESTIMATES][::2], soupstat.jackknife(frame, ratio)[ESTIMATES])
    np.testing.assert_array_equal(found[ESTIMATES][1::2], [[0.1, 0, np.nan, np.nan]] * 2)
    pd.testing.assert_frame_equal(frame, shuffled(20, 3))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"frame": shuffled(3).drop(columns="run")}, "needs one column 'run'"),
        ({"frame": shuffled(3).assign(run=np.nan)}, "some rows have no run"),
        ({"frame": shuffled(0)}, "no rows"),
        ({"frame": [1, 2]}, "expected a DataFrame"),
        ({"by": "size"}, "^by: 'size' is not one of"),
        ({"by": ["condition", "condition"]}, "a column twice"),
        ({"confidence": 95}, "^confidence: 95 is out of range"),
        ({"function": "mean"}, "something to call"),
        ({"function": lambda rows: None}, "type NoneType for condition 0; return a number"),
        ({"function": lambda rows: rows["x"].to_numpy()}, "type ndarray"),
        ({"function": lambda rows: {"a": "1"}}, "type str as 'a'"),
        ({"function": lambda rows: {}}, "no key"),
        ({"function": lambda rows: pd.NA}, "returned <NA> for condition 0;"),
        (
            {"function": lambda rows: rows["x"][rows["run"] == 9].mean()},
            "returned nan for condition 0 without run 9;",
        ),
        ({"function": lambda rows: {len(rows): 1}}, r"keys \[9\] .* \[6\] .* without run 2;"),
        ({"function": lambda rows: {"a": 1} if rows["condition"].any() else 1}, "the same kind"),
    ],
)
def test_what_has_no_answer_is_refused(changes: dict[str, Any], message: str) -> None:
    arguments: dict[str, Any] = {"frame": shuffled(3, 4), "function": ratio, **changes}
    with pytest.raises(ValueError, match=message):
        soupstat.jackknife(**arguments)

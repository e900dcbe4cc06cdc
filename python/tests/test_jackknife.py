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


def by_definition(rows: pd.DataFrame, level: float = 0.95) -> list[float]:
    runs = sorted(set(rows["run"]))
    count = min(len(runs), 100)
    blocks = rows["run"].map({run: rank * count // len(runs) for rank, run in enumerate(runs)})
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
    frame = shuffled(150, 120)
    found = soupstat.jackknife(frame, ratio, by=[], confidence=0.9)
    assert list(found.columns) == ESTIMATES
    np.testing.assert_allclose(found, [by_definition(frame, 0.9)], rtol=1e-10)
    with pytest.warns(UserWarning, match="all runs of condition 1 fall into one block"):
        soupstat.jackknife(shuffled(500, 4), ratio, by=[])


def test_a_mean_gets_the_interval_of_the_summary() -> None:
    results = soupstat.run(size="8:16:x2", generations=30)
    found = soupstat.jackknife(results.runs, lambda rows: rows["final_population"].mean())
    expected = results.conditions[["final_mean", "final_ci_low", "final_ci_high"]]
    np.testing.assert_allclose(found[["value", "ci_low", "ci_high"]], expected, rtol=1e-9)


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_each_key_gets_a_row_and_the_function_may_change_its_rows(kind: Any) -> None:
    def both(rows: pd.DataFrame) -> Any:
        rows["x"] *= 2
        return kind({"ratio": ratio(rows), "constant": np.array(0.1)[()]})

    frame = shuffled(20, 3)
    found = soupstat.jackknife(frame, both)
    assert list(found.columns) == ["condition", "name", *ESTIMATES]
    assert found["name"].tolist() == ["ratio", "constant"] * 2
    np.testing.assert_allclose(found[ESTIMATES][::2], soupstat.jackknife(frame, ratio)[ESTIMATES])
    assert found[ESTIMATES][1::2].to_numpy().tolist() == [[0.1, 0, 0.1, 0.1]] * 2
    pd.testing.assert_frame_equal(frame, shuffled(20, 3))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"frame": shuffled(3, 1)}, "^condition 1: .* cannot work on 1 run; give at least 2"),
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

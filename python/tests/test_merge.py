"""Joining shards: in memory, from folders, and both."""

import itertools
import os
import pickle
import random
import re
import shutil
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import soupstat
from soupstat import Results, _progress

TABLES = ["summary", "populations", "runs", "conditions", "census", "occupancy", "avalanches"]
STACK = np.random.default_rng(1).random((7, 9, 70)) < 0.4
MEASURES: dict[str, Any] = {
    "size": [10, "15x9"],
    "density": [0.2, 1 / 3],
    "generations": 60,
    "census": True,
    "burn_in": 10,
    "measure": ["activity", "unrest", "damage", "occupancy", "variance"],
    "quantiles": [0.05, 0.5],
}
# Each experiment's settings, and its number of shards.
EXPERIMENTS: dict[str, tuple[dict[str, Any], int]] = {
    "measures": (MEASURES | {"runs": 17, "series": 6}, 4),
    "shards without runs": (MEASURES | {"runs": 1}, 6),
    "one shard": ({"runs": 3, "size": 9, "generations": 9, "series": 0}, 1),
    "avalanches": ({"runs": 7, "size": [8, 10], "generations": 300, "avalanches": 5}, 4),
    "stack": ({"worlds": STACK, "generations": 20, "rule": ["life", "highlife"]}, 4),
    "pattern": ({"pattern": STACK[0], "runs": 5, "size": 80, "generations": 9, "noise": 0.01}, 4),
    "plane": ({"runs": 5, "size": 6, "boundary": "plane", "generations": 400, "census": True}, 4),
    "long series": ({"runs": 5, "size": 4, "generations": 17_000, "series": 3}, 2),
}
SMALL: dict[str, Any] = {"runs": 9, "size": [9, 10], "generations": 12}
PICKLES = Path(__file__).parent / "pickles"


def shards_of(settings: dict[str, Any], count: int, forms: list[str]) -> list[Results | str]:
    """Runs all shards, which take the `forms` in turn, and shuffles them."""
    shards: list[Results | str] = []
    for index, form in zip(range(1, count + 1), itertools.cycle(forms)):
        folder = f"s{index}"
        out = folder if "loaded" in form or form == "folder" else None
        results = soupstat.run(**settings, shard=f"{index}/{count}", out=out)
        if "pickled" in form:
            results = pickle.loads(pickle.dumps(results))
        shards.append(folder if form == "folder" else results)
    random.Random(count).shuffle(shards)
    return shards


def assert_same_tables(first: Results, second: Results, *, exactly: bool = True) -> None:
    """Checks all tables. If not `exactly`, `runs` may be rounded to the ten digits of a CSV."""
    for name in TABLES:
        ours, theirs = getattr(first, name), getattr(second, name)
        assert (ours is None) == (theirs is None)
        if ours is not None:
            is_exact = exactly or name != "runs"
            tolerance: dict[str, Any] = {} if is_exact else {"rtol": 1e-9, "atol": 0}
            pd.testing.assert_frame_equal(ours, theirs, check_exact=is_exact, **tolerance)


def files(folder: str) -> dict[str, bytes]:
    """The tables and the sums of a folder."""
    paths = [*Path(folder).glob("*.csv"), Path(folder, ".soupstat", "sums.bin")]
    return {path.name: path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    "forms",
    [["memory", "pickled"], ["folder"], ["folder", "pickled", "loaded", "loaded and pickled"]],
    ids=["memory", "folders", "mixture"],
)
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_merged_shards_are_one_whole_run(name: str, forms: list[str]) -> None:
    settings, count = EXPERIMENTS[name]
    shards, whole = shards_of(settings, count, forms), soupstat.run(**settings)
    merged = soupstat.merge(iter(shards))
    assert_same_tables(merged, whole, exactly="folder" not in forms)
    assert merged.finished and merged.shard is None and repr(merged) == repr(whole)

    saved = soupstat.merge(shards, "merged", no_plot=True)
    assert_same_tables(saved, soupstat.run(**settings, out="whole", no_plot=True))
    assert files("merged") == files("whole")


@pytest.mark.parametrize("form", ["pickled", "folder"])
def test_merged_results_do_all_that_results_do(form: str) -> None:
    settings, count = EXPERIMENTS["stack"]
    merged, whole = soupstat.merge(shards_of(settings, count, [form])), soupstat.run(**settings)
    for folder in Path().glob("s?"):
        shutil.rmtree(folder)
    for results in (merged, pickle.loads(pickle.dumps(merged))):
        assert np.array_equal(results.worlds(generation=0), STACK)
        assert results.apply(np.sum).equals(whole.apply(np.sum))
        assert soupstat.compare(results, generation=5).equals(soupstat.compare(whole, generation=5))
        assert results._repr_html_() == whole._repr_html_()
    ours, theirs = (results.plot().lines[-1].get_xydata() for results in (merged, whole))
    assert np.array_equal(ours, theirs)


def test_a_merged_folder_has_its_charts_and_can_be_extended(command: Callable[[str], str]) -> None:
    soupstat.merge(shards_of(SMALL, 3, ["memory"]), out="merged")
    assert Path("merged/population.png").exists()
    assert "18 were already" in command("run merged/experiment.toml --runs 20 --no-plot")
    soupstat.run("merged", runs=20, out="whole", no_plot=True)
    assert files("merged") == files("whole")


def test_nothing_is_simulated_again() -> None:
    settings, count = EXPERIMENTS["stack"]
    shards = shards_of(settings, count, ["folder", "loaded"])
    for copy in Path().glob("s?/worlds-*.bin"):
        copy.unlink()
    merged = soupstat.merge(shards)
    assert_same_tables(merged, soupstat.run(**settings))
    with pytest.raises(ValueError, match="is missing"):
        merged.worlds()


def test_one_shard_with_the_starting_worlds_is_enough() -> None:
    shards_of(EXPERIMENTS["stack"][0], 3, ["folder"])
    for copy in Path().glob("s[12]/worlds-*.bin"):
        copy.unlink()
    assert np.array_equal(soupstat.merge("s*", "merged", no_plot=True).worlds(generation=0), STACK)


def assert_refused(shards: Any, *problems: str) -> None:
    """Checks that a merge lists just these problems, and writes nothing."""
    with pytest.raises(ValueError, match="cannot be merged") as caught:
        soupstat.merge(shards, "merged")
    lines = str(caught.value).replace(f"{Path.cwd()}{os.sep}", "").splitlines()[1:]
    assert len(lines) == len(problems) and not Path("merged").exists()
    for line, problem in zip(lines, problems, strict=True):
        assert problem in line.replace(os.sep, "/")


def test_an_error_names_each_wrong_shard() -> None:
    first, second, third = (soupstat.run(**SMALL, shard=f"{index}/3") for index in (1, 2, 3))
    soupstat.run(**SMALL, shard="2/3", out="s2")
    assert_refused([third], "shard 1/3 is missing", "shard 2/3 is missing")
    assert_refused([first, "s2"], "shard 3/3 (shard-3-of-3) is missing")
    assert_refused(
        [first, second, third, "s2"], "shard 2/3 is given twice, as shards[1] (shard 2/3) and s2"
    )
    assert_refused([first, second, third, soupstat.run(**SMALL)], "shards[3] is not a shard")
    assert_refused([first, second, third, "typo"], "typo is not a results folder")
    changes: list[tuple[dict[str, Any], str]] = [
        ({"seed": 2}, "seed"),
        ({"burn_in": 2}, "burn_in"),
        ({"runs": 10}, "number of runs"),
        ({"series": 1}, "series"),
        ({"shard": "1/4"}, "number of shards"),
    ]
    for change, difference in changes:
        settings = SMALL | change
        shard = settings.setdefault("shard", "1/3")
        assert_refused(
            [soupstat.run(**settings), second, third],
            f"shards[0] (shard {shard}) is from another experiment than "
            f"shards[1] (shard 2/3), with a different {difference}",
            "shard 1/3 is missing",
        )


def test_a_shard_that_lost_a_file_loads_but_does_not_merge() -> None:
    first = soupstat.run(**SMALL, shard="1/2")
    soupstat.run(**SMALL, shard="2/2", out="s2")
    with Path("s2/.soupstat/sums.bin").open("ab") as sums:
        sums.write(b"x")
    assert_refused([first, "s2"], "s2/.soupstat/sums.bin is damaged")
    loaded = soupstat.load("s2")
    assert_refused([first, loaded], "shards[1] (from s2) is incomplete")
    assert_refused([first, pickle.loads(pickle.dumps(loaded))], "sums.bin was damaged")
    Path("s2/runs.csv").unlink()
    with pytest.warns(UserWarning, match="is missing"):
        loaded = soupstat.load("s2")
    assert_refused([first, loaded], "s2/runs.csv was missing")


def interrupt(*_: object) -> None:
    raise KeyboardInterrupt


@pytest.mark.parametrize("out", [None, "part"])
def test_an_unfinished_shard_is_named(out: str | None, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_progress.ProgressBar, "show", interrupt)
    with pytest.warns(UserWarning):
        part = soupstat.run(runs=1e7, series=0, every=100, shard="1/2", out=out)
    name = "shards[0] (from part)" if out else "shards[0] (shard 1/2)"
    assert_refused([part], f"{name} is unfinished", "is missing")


def test_out_is_neither_a_shard_nor_another_experiment() -> None:
    shards = shards_of(SMALL, 2, ["folder", "loaded"])
    for out in ("s1", "s2"):
        with pytest.raises(ValueError, match="is one of the shards"):
            soupstat.merge(shards, out, force=True)
    soupstat.run(**SMALL, seed=2, out="other", no_plot=True)
    with pytest.raises(ValueError, match="holds another experiment.*force=True"):
        soupstat.merge(shards, "other")
    assert soupstat.merge(shards, "other", force=True, no_plot=True).experiment["seed"] == 1


def test_wrong_arguments_are_explained() -> None:
    shard = soupstat.run(**SMALL, shard="1/2")
    wrong: list[tuple[tuple[Any, ...], str]] = [
        (([],), "nothing to merge"),
        ((shard, shard), "in one list"),
        ((shard,), "shard 2/2 is missing"),
        (([shard, None],), "shards[1]: expected Results or the path of a folder, not a NoneType"),
        (([Future()],), "get its result first"),
    ]
    for arguments, words in wrong:
        with pytest.raises(ValueError, match=re.escape(words)):
            soupstat.merge(*arguments)


def test_released_pickles_load_but_their_shards_have_no_sums() -> None:
    # Version 0.2.0 made this file from the same two calls of `run`.
    whole, first = pickle.loads((PICKLES / "0.2.0.pickle").read_bytes())
    for old, shard in [(whole, None), (first, "1/2")]:
        new = soupstat.run(**SMALL, shard=shard, interval="t")
        # A pickle has the columns of its day, and the lifespans and chances came later.
        assert list(new.conditions)[old.conditions.shape[1]] == "extinct_share"
        new.conditions = new.conditions[list(old.conditions)]
        assert_same_tables(old, new)
    assert whole.worlds().sum() == whole.runs.query("condition == 0")["final_population"].sum()
    second = soupstat.run(**SMALL, shard="2/2")
    for old in (first, pickle.loads(pickle.dumps(first))):
        assert_refused([old, second], "shards[0] (shard 1/2) is incomplete, since another version")

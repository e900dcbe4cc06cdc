"""Keywords, tables and errors."""

import doctest
import importlib
import inspect
import pickle
import pkgutil
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import soupstat
from soupstat import _keywords, _lib

Command = Callable[[str], str]
TABLES = ["summary", "populations", "runs", "conditions", "census", "occupancy"]
SMALL: dict[str, Any] = {"runs": 3, "size": 12, "generations": 5}


def flags(help_text: str) -> set[str]:
    found = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", help_text, re.MULTILINE)
    return {flag.replace("-", "_") for flag in found} - {"help", "quiet"}


def keywords(function: Callable[..., Any]) -> set[str]:
    return set(inspect.signature(function).parameters) - {"self", "others"}


def lines(key_figures: str) -> list[str]:
    """Splits key figures into lines that are the same in memory and from a folder.

    Where results in memory name a run, those of a folder give the command that shows the run.
    """
    return re.sub("soupstat show --from .* --run", "run", key_figures).splitlines()


def test_the_signature_lists_every_setting_and_flag(command: Command) -> None:
    assert set(_lib.settings()) <= keywords(soupstat.run)
    assert keywords(soupstat.run) - {"file", "progress"} == flags(command("run --help")) - {
        "dry_run"
    }
    documented = set(re.findall(r"\w+", soupstat.run.__doc__ or ""))
    assert keywords(soupstat.run) <= documented
    of_plot = keywords(soupstat.Results.plot) - {"ax", "from_", "label", "more", "progress"}
    assert of_plot == flags(command("plot --help")) - {"out", "from"}


def test_the_examples_in_the_docstrings() -> None:
    names = [f"soupstat.{module.name}" for module in pkgutil.iter_modules(soupstat.__path__)]
    modules = [importlib.import_module(name) for name in ["soupstat", *names]]
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(outcome.failed for outcome in outcomes) == 0
    assert sum(outcome.attempted for outcome in outcomes) > 25


def test_tables_are_those_of_the_command_in_memory_and_loaded(command: Command) -> None:
    printed = command(
        "--runs 30 --size 24x16 --generations 150 --density 0.2,0.5 --census --burn-in 50 "
        "--measure unrest,occupancy --quantiles 5%,95% --no-plot --out cli"
    )
    results = soupstat.run(
        runs=30,
        size="24x16",
        generations=150,
        density=[0.2, 0.5],
        census=True,
        burn_in=50,
        measure=["unrest", "occupancy"],
        quantiles=[0.05, 0.95],
    )
    loaded = soupstat.load("cli")
    for name in TABLES:
        table = getattr(results, name)
        pd.testing.assert_frame_equal(table, getattr(loaded, name), rtol=1e-9)
        csv = pd.read_csv(f"cli/{name}.csv").astype(table.dtypes.to_dict())
        pd.testing.assert_frame_equal(table, csv, rtol=1e-9)
    assert results.runs["settled_at"].dtype == "Int64"
    assert 0 < results.runs["settled_at"].isna().sum() < 60
    assert results.finished and results.avalanches is None
    assert results.experiment == loaded.experiment
    for shown in (results, loaded):
        assert lines(repr(shown))[1:] == lines(printed)[:-2]


def test_a_folder_is_written_extended_and_protected() -> None:
    Path("mine.toml").write_text("size = 12\ngenerations = 5\nruns = 2\n")
    assert soupstat.run("mine.toml", out="mine").census is None
    assert Path("mine/population.png").exists()
    assert len(soupstat.run(Path("mine"), runs=5, out=Path("mine")).runs) == 5
    with pytest.raises(ValueError, match="force=True"):
        soupstat.run("mine.toml", seed=2, out="mine")
    assert soupstat.run("mine.toml", seed=2, out="mine", force=True).experiment["seed"] == 2


def test_a_folder_grows() -> None:
    job: dict[str, Any] = {"size": 12, "generations": 5, "no_plot": True}
    soupstat.run(density=[0.2, 0.4], out="grown", **job)
    with pytest.raises(ValueError, match="add to it with grow=True"):
        soupstat.run(density=[0.2, 0.3, 0.4], out="grown", **job)
    with pytest.raises(ValueError, match=r"such as 0\.4 for density"):
        soupstat.run(density=[0.2, 0.3], out="grown", grow=True, **job)
    with pytest.raises(ValueError, match="needs a folder"):
        soupstat.run(grow=True, **job)
    with pytest.warns(UserWarning, match="1 becomes 2"):
        grown = soupstat.run("grown", density=[0.2, 0.3, 0.4], grow=True, no_plot=True)
    assert grown.conditions["density"].tolist() == [0.2, 0.3, 0.4]
    soupstat.run(density=[0.2, 0.3, 0.4], out="fresh", **job)
    for table in Path("fresh").glob("*.csv"):
        assert table.read_bytes() == Path("grown", table.name).read_bytes()


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("density", 0.1 + 0.2, 0.3),
        ("density", np.float32(0.1), 0.1),
        ("density", np.float32(2 / 3), 0.6666667),
        ("quantiles", np.float32(0.05), "5%"),
        ("quantiles", np.float32(0.5000001), "50.00001%"),
        ("density", np.array(0.25), 0.25),
        ("density", "10%:30%:10%", [0.1, 0.2, 0.3]),
        ("density", np.arange(0.1, 0.35, 0.1), [0.1, 0.2, 0.3]),
        ("density", np.arange(1, 0, -0.05), [k / 20 for k in range(20, 0, -1)]),
        ("density", np.arange(0.3, -0.01, -0.1), [0.3, 0.2, 0.1, 0]),
        ("density", [1e-17, 1 / 3], [1e-17, 0.333333333333333]),
        ("density", pd.Series([0.1, 0.3], dtype="float32"), [0.1, 0.3]),
        ("density", pd.Series([0.5, 0.25]), [0.5, 0.25]),
        ("density", {0.5, 0.25}, [0.25, 0.5]),
        ("size", range(10, 30, 10), ["10x10", "20x20"]),
        ("size", range(20, 0, -10), ["20x20", "10x10"]),
        ("size", [10, 100], ["10x10", "100x100"]),
        ("rule", ("life", "B36/S23"), ["B3/S23", "B36/S23"]),
        ("runs", 1e1, 10),
        ("seed", np.uint64(2**64 - 1), 2**64 - 1),
        ("census", np.True_, True),
        ("measure", [], None),
    ],
)
def test_python_values_are_read_as_typed(key: str, value: Any, expected: Any) -> None:
    results = soupstat.run(**SMALL | {key: value})
    assert results.experiment.get(key) == expected
    assert soupstat.run(**results.experiment).summary.equals(results.summary)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"size": (30, 20)}, r'"30x20".*\[30, 20\]'),
        ({"size": [(30, 20)]}, '"30x20"'),
        ({"burn_in": 9}, "^burn_in: 9 lies past .* raise generations$"),
        ({"density": 50}, "^density: 50 is out of range"),
        ({"density": float("nan")}, "^density: "),
        ({"density": []}, "^density: "),
        ({"density": {"a": 1}}, "^density: .*dict"),
        ({"density": np.ones((2, 2))}, "^density: .*flat list"),
        ({"runs": 2.5}, "^runs: "),
        ({"runs": True}, "^runs: "),
        ({"runs": 10**30}, "^runs: "),
        ({"size": range(1, 10**15)}, "^size: "),
        ({"threads": 0}, "^threads=0 is out of range"),
        ({"engine": "steam"}, "^engine: "),
        ({"force": "maybe"}, "^force: "),
        ({"out": 3}, "^out: "),
        ({"desnity": 0.5}, 'did you mean "density"'),
        ({"burnin": 5}, 'did you mean "burn_in"'),
        ({"thread": 4}, 'did you mean "threads"'),
        ({"steps": 5}, "generations"),
        ({"quiet": True}, "progress=False"),
        ({"noise": 0.1, "boundary": "plane"}, 'give a size, with boundary="dead"'),
        ({"birth_chance": 0.9, "boundary": "plane"}, "^birth_chance makes the steps random"),
        ({"rule": "a --size b"}, '"a --size b"'),
        ({"worlds": np.full((4, 4), 2)}, "^worlds: 2 is neither"),
        ({"worlds": np.full((4, 4), np.nan)}, "^worlds: nan is neither"),
        ({"worlds": np.ones(4)}, "^worlds: .*shape"),
        ({"worlds": np.ones((0, 4, 4))}, "^worlds: .*shape"),
        ({"worlds": np.ones((1, 40000))}, "^worlds: "),
        ({"worlds": [["*"]]}, "^worlds: expected"),
        ({"worlds": np.ones((2, 4, 4))}, "^runs: 3 runs need as many worlds"),
        ({"file": "missing.toml"}, "missing.toml"),
    ],
)
def test_wrong_input_is_a_value_error_that_names_the_keyword(given: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        soupstat.run(**SMALL | given)


def test_a_failing_disk_is_an_os_error() -> None:
    with pytest.raises(OSError):
        soupstat.run(**SMALL, out="x" * 300)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells its free memory")
def test_too_much_is_a_memory_error() -> None:
    with pytest.raises(MemoryError, match="fewer series or runs"):
        soupstat.run(runs=1e9, series="all")
    with pytest.raises(MemoryError, match="use apply"):
        soupstat.run(runs=20, size=1000, generations=1).worlds(generation=range(10**7))


def test_notes_are_warnings_about_the_callers_line() -> None:
    Path("pair.toml").write_text("size = [8, 9]\n")
    with pytest.warns(UserWarning, match="two squares") as caught:
        soupstat.run("pair.toml", generations=2)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("start", ["soups", "pattern", "worlds", "folder"])
def test_pickled_results_keep_their_tables_charts_and_worlds(start: str) -> None:
    stack = np.random.default_rng(1).random((3, 12, 70)) < 0.4
    starts: dict[str, dict[str, Any]] = {
        "soups": {"seed": "random", "size": 12},
        "pattern": {"pattern": soupstat.pattern("acorn"), "size": 12, "at": (1, 2), "noise": 0.01},
        "worlds": {"worlds": stack},
        "folder": {"worlds": stack, "out": "folder", "no_plot": True},
    }
    results = soupstat.run(runs=3, generations=5, census=True, **starts[start])
    pickled, worlds, shown = pickle.dumps(results), results.worlds(), results._repr_html_()
    if start == "folder":
        Path("folder").rename("gone")
    again = pickle.loads(pickled)
    assert again.census.equals(results.census) and again.runs.equals(results.runs)
    assert np.array_equal(again.worlds(), worlds)
    assert again._repr_html_() == shown


def test_matplotlib_is_imported_only_by_plot() -> None:
    script = """
import sys
sys.modules["matplotlib"] = None
import soupstat
assert "pandas" not in sys.modules
results = soupstat.run(runs=2)
assert "<img" in results._repr_html_()
results.plot()
"""
    outcome = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert outcome.stderr.endswith("pip install matplotlib\n")


@pytest.mark.parametrize("out", [None, "part"])
def test_a_shard_says_which_part_it_is(out: str | None) -> None:
    results = soupstat.run(runs=40, size=9, generations=5, shard="2/4", out=out)
    for shard in (results, soupstat.load(out) if out else pickle.loads(pickle.dumps(results))):
        assert shard.shard == "2/4"
        for shown in (repr(shard), shard._repr_html_()):
            assert "Shard 2/4: the tables hold 10 of 40 runs." in shown
    whole = soupstat.run(**results.experiment)
    assert whole.shard is None and "hard" not in repr(whole)


def test_a_quantile_of_k_in_n_runs_is_the_kth_and_survives_its_folder(command: Command) -> None:
    results = soupstat.run(runs=3, generations=1, quantiles=[1 / 3, 2 / 3], out="first")
    assert results.summary["q66.6666666667"][0] == 4992
    assert results.summary["q33.3333333333"][0] == results.summary["min"][0]
    single = soupstat.run(runs=3, generations=1, quantiles=np.array([1 / 3, 2 / 3], np.float32))
    pd.testing.assert_frame_equal(single.summary, results.summary, rtol=1e-9)
    command("run first/experiment.toml --no-plot --out again")
    assert Path("again/summary.csv").read_bytes() == Path("first/summary.csv").read_bytes()
    in_memory = soupstat.run(**results.experiment)
    pd.testing.assert_frame_equal(in_memory.summary, results.summary, rtol=1e-9)


def as_read(values: Any) -> list[float]:
    return [float(item) for item in _keywords.text("density", values).split(",")]


def test_computed_sweeps_are_read_as_the_decimals_they_stand_for() -> None:
    random = np.random.default_rng(3)
    for _ in range(300):
        unit, step = 10 ** int(random.integers(1, 7)), int(random.integers(1, 10))
        count, low = int(random.integers(3, 200)), int(random.choice([0, 0, 1, 17]))
        meant = [(low + k * step) / unit for k in range(count)][::-1]
        falling = np.arange(meant[0], meant[-1] - step / unit / 2, -step / unit)
        assert as_read(falling) == as_read(np.linspace(meant[0], meant[-1], count)) == meant
        assert as_read([*falling, meant[0] / 997])[:-1] == meant
    assert as_read(np.arange(1, 0, -0.01)[-3:]) == [0.03, 0.02, 0.01]
    assert as_read(np.arange(1, 0, -0.05, dtype="float32")) == [k / 20 for k in range(20, 0, -1)]


@pytest.mark.parametrize(
    "values",
    [
        [1e-17 / 3, 0.1, 0.2],
        [0.299999999999999, 0.5, 1.0],
        [0.3, 0.2999999999999994, 1 / 3, 1],
        [5e-324, 1e-323],
        np.linspace(1e-17, 1, 11),
        np.linspace(0, 1, 998),
        np.logspace(-20, 0, 47),
        2.0 ** -np.arange(70),
        np.random.default_rng(4).random(1000),
    ],
)
def test_values_that_are_really_small_or_long_keep_their_15_digits(values: Any) -> None:
    assert as_read(values) == [float(f"{value:.15g}") for value in values]


def test_a_shard_goes_on_as_itself() -> None:
    soupstat.run(runs=6, size=9, shard="2/3", out="part")
    assert soupstat.run("part", out="part").runs["run"].tolist() == [2, 3]


def test_a_folder_that_is_named_after_a_key_keeps_its_name() -> None:
    soupstat.run(size=9, burn_in=5, out="burn-in-5", no_plot=True)
    with pytest.raises(ValueError, match="burn-in-5 holds .* a different burn_in;"):
        soupstat.run(size=9, burn_in=6, out="burn-in-5")


def test_the_chances_are_keywords_that_sweep() -> None:
    results = soupstat.run(size=20, generations=9, birth_chance=0.9, survival_chance=[1, 0.5, 0])
    assert results.conditions["survival_chance"].tolist() == [1, 0.5, 0]
    assert results.conditions["extinct"].tolist()[::2] == [0, 20]
    assert results.experiment["birth_chance"] == 0.9
    assert results.plot(x="survival_chance", y="final_mean").get_xlabel() == "survival chance"
    finals = results.runs.query("condition == 0")["final_population"]
    assert results.worlds(condition=0).sum(axis=(1, 2)).tolist() == finals.tolist()
    assert "birth_chance" not in soupstat.run(generations=2, birth_chance=[]).conditions


def test_the_repr_names_only_settings_with_an_effect() -> None:
    acorn = soupstat.run(pattern="acorn", generations=9)
    assert not any(keyword in repr(acorn) for keyword in ["density", "seed", "size="])
    assert {"seed", "size"} <= acorn.experiment.keys()
    noisy = repr(soupstat.run(pattern="acorn", size=30, noise=[0, 0.01], generations=9))
    assert "seed=1" in noisy and "size='30x30'" in noisy and "density" not in noisy
    assert "density=0.5" in repr(soupstat.run(generations=9))

"""Worlds going in and out, and measures of one's own."""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray
from PIL import Image

import soupstat

Command = Callable[[str], str]
Cells = NDArray[np.bool_]


def soups(*shape: int) -> Cells:
    return np.random.default_rng(7).random(shape) < 0.4


def plain_step(worlds: Cells, boundary: str) -> Cells:
    height, width = worlds.shape[-2:]
    edges = [(0, 0)] * (worlds.ndim - 2) + [(1, 1)] * 2
    padded = np.pad(worlds, edges, "wrap") if boundary == "torus" else np.pad(worlds, edges)
    shifted = [padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)]
    around = np.sum(shifted, axis=0) - worlds
    return np.asarray((around == 3) | (worlds & (around == 2)))


@pytest.mark.parametrize("boundary", ["dead", "torus"])
@pytest.mark.parametrize(
    "shape", [(5, 7), (3, 9, 64), (2, 3, 70, 65), (1, 130, 300), (1500, 4, 8), (2100, 2100)]
)
def test_evolve_is_the_plain_step(shape: tuple[int, ...], boundary: str) -> None:
    start = expected = soups(*shape)
    for _ in range(3):
        expected = plain_step(expected, boundary)
    assert np.array_equal(soupstat.evolve(start, 3, boundary=boundary), expected)
    assert np.array_equal(soupstat.evolve(start, 0, boundary=boundary), start)


def test_evolve_on_the_plane_shows_the_same_box() -> None:
    start = soups(9, 13)
    wide = soupstat.evolve(np.pad(start, 20), 15)
    assert np.array_equal(soupstat.evolve(start, 15, boundary="plane"), wide[20:-20, 20:-20])


def test_any_layout_and_type_is_the_same_stack() -> None:
    stack = soups(4, 10, 21)
    forms: list[Any] = [
        np.asfortranarray(stack),
        np.repeat(stack, 2, axis=2)[:, :, ::2],
        stack[::-1, ::-1].copy()[::-1, ::-1],
        stack.astype(">i4"),
        stack.astype(np.float16),
        (stack.view(np.uint8) * 2).view(np.bool_),
        stack.tolist(),
    ]
    for form in forms:
        assert np.array_equal(soupstat.run(worlds=form, generations=1).worlds(), stack)


def test_worlds_are_those_of_export(command: Command) -> None:
    results = soupstat.run(runs=6, size="70x20", generations=30, noise=[0, 0.01], out="folder")
    cases: list[tuple[str, dict[str, Any]]] = [
        ("", {}),
        ("--run 4", {"run": 4}),
        ("--run 5,1,1 --generation 40,0", {"run": np.array([5, 1, 1]), "generation": [40, 0]}),
        ("--run 1:5:2 --condition 1", {"run": range(1, 6, 2), "condition": 1}),
        ("--window 3,2,65x9", {"window": (3, 2, 65, 9)}),
    ]
    for flags, keywords in cases:
        command(f"export --from folder --out worlds.npy {flags}")
        assert np.array_equal(results.worlds(**keywords), np.load("worlds.npy")), flags
    assert results.worlds(run=[]).shape == (0, 20, 70)


@pytest.mark.parametrize("window", [(-70, -3, 200, 90), (-64, -64, 129, 128), (17, 5, 1, 9)])
def test_a_window_on_the_plane_is_that_of_export(command: Command, window: Any) -> None:
    flags = "--window {},{},{}x{} --size 90 --boundary plane".format(*window)
    command(f"export {flags} --run 0:1 --generation 300 --out worlds.npy")
    results = soupstat.run(runs=2, size=90, boundary="plane", generations=301)
    assert np.array_equal(results.worlds(window=window), np.load("worlds.npy"))


def test_a_shard_gives_only_its_own_runs() -> None:
    whole = soupstat.run(runs=6, size=9, generations=3)
    soupstat.run(runs=6, size=9, generations=3, shard="2/2", out="shard")
    assert np.array_equal(soupstat.load("shard").worlds(), whole.worlds()[3:])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda results: results.worlds(run=2), "no run 2; .* 0 to 1"),
        (lambda results: results.worlds(run=-1), "^run: "),
        (lambda results: results.worlds(condition=2), "no condition 2"),
        (lambda results: results.worlds(generation=1e9), "^generation: "),
        (lambda results: results.worlds(window=(5, 5, 9, 9)), "outside"),
        (lambda results: results.worlds(condition=1), "give a window"),
        (lambda results: results.apply(np.sum, condition=range(10**5)), "no condition"),
        (lambda results: results.apply(np.sum, condition=0, batch=True), "each world"),
        (lambda results: results.apply(lambda _: {"run": 1}, condition=0), "called"),
        (lambda results: results.animate(scale=10**6), "scale"),
        (lambda results: results.animate().save("run.mp4"), "gif"),
        (lambda _: soupstat.evolve(soups(4, 4), -1), "^steps: "),
        (lambda _: soupstat.evolve(soups(4, 4), "1,2"), "^steps: "),
        (lambda _: soupstat.evolve(soups(4, 4), 1, rule="life,highlife"), "one rule"),
        (lambda _: soupstat.census(soups(2, 4, 4)), "one world"),
        (lambda _: soupstat.pattern("akorn"), "acorn"),
        (lambda results: soupstat.summarise(results.runs, "period", "rule"), "^by: 'rule'"),
        (lambda results: soupstat.summarise(results.conditions, "rule", []), "not numbers"),
    ],
)
def test_wrong_input(call: Callable[[soupstat.Results], object], message: str) -> None:
    results = soupstat.run(runs=2, size=9, generations=3, boundary=["dead", "plane"])
    with pytest.raises(ValueError, match=message):
        call(results)


def test_a_measure_of_ones_own_gives_the_librarys_tables() -> None:
    results = soupstat.run(runs=150, generations=21, every=10, density=[0.2, 0.5])
    single = results.apply(np.count_nonzero, generation=[0, 10, 20])
    assert single.equals(results.populations.rename(columns={"population": "value"}))
    batched = results.apply(lambda stack: stack.sum(axis=(1, 2)), "0:20:10", batch=True)
    assert batched.equals(single)
    summary = soupstat.summarise(single.sample(frac=1, random_state=1), "value")
    pd.testing.assert_frame_equal(summary, results.summary[summary.columns], rtol=1e-12)
    assert list(summary.columns[2:]) == ["runs", "mean", "sd", "se", "ci_low", "ci_high"]

    named = results.apply(lambda world: {"cells": world.sum(), "is_odd": True}, run=3, condition=1)
    assert named.to_dict("records") == [
        {"condition": 1, "run": 3, "generation": 20, "cells": single["value"][461], "is_odd": True}
    ]


def test_summarise_leaves_out_what_is_missing() -> None:
    frame = pd.DataFrame({"kind": list("aaabbc"), "x": [1e9 + 1, 1e9 + 3, None, 5, None, None]})
    with pytest.warns(UserWarning, match="3 of 6 rows have no x"):
        summary = soupstat.summarise(frame, "x", "kind", confidence=0.5)
    assert summary["runs"].tolist() == [2, 1, 0]
    # With one degree of freedom, half of Student's distribution lies within ±1.
    assert summary.iloc[0, 2:].tolist() == pytest.approx(
        [1e9 + 2, 2**0.5, 1, 1e9 + 1, 1e9 + 3], rel=1e-14
    )
    assert summary.isna().sum(axis=1).tolist() == [0, 4, 5]


@pytest.mark.parametrize("error", [KeyError("mine"), StopIteration(), KeyboardInterrupt()])
def test_the_users_exception_comes_out_unchanged(error: BaseException) -> None:
    def fail(_: Cells) -> None:
        raise error

    with pytest.raises(type(error)) as caught:
        soupstat.run(runs=2000, generations=2).apply(fail)
    assert caught.value is error


@pytest.mark.parametrize("boundary", ["dead", "torus"])
def test_the_census_of_a_final_world_is_its_runs(boundary: str) -> None:
    results = soupstat.run(runs=30, size=40, boundary=boundary, census=True)
    each = pd.concat(soupstat.census(world, boundary=boundary) for world in results.worlds())
    assert results.census is not None
    expected = results.census.set_index("apgcode")["count"].to_dict()
    assert each.groupby("apgcode")["count"].sum().to_dict() == expected


def test_a_pattern_is_a_name_a_code_or_a_file() -> None:
    Path("row.rle").write_text("x = 70, y = 1\no68bo!")
    assert np.flatnonzero(soupstat.pattern(Path("row.rle"))).tolist() == [0, 69]
    assert soupstat.pattern("xs4_33").tolist() == [[True, True], [True, True]]
    results = soupstat.run(pattern=soupstat.pattern("r_pentomino"), generations=1104)
    assert results.runs["final_population"].tolist() == [116]


@pytest.mark.parametrize("boundary", ["dead", "plane"])
def test_an_animation_is_the_gif_of_show(command: Command, boundary: str) -> None:
    results = soupstat.run(runs=3, size=16, boundary=boundary, out="folder", no_plot=True)
    animation = results.animate(run=2, generations=40, start=5, every=4)
    animation.save("ours.gif")
    command("show --from folder --run 2 --generations 40 --start 5 --every 4 --gif theirs.gif")
    gif = Path("ours.gif").read_bytes()
    assert gif == Path("theirs.gif").read_bytes()
    assert getattr(Image.open(io.BytesIO(gif)), "n_frames", 1) == 10
    assert base64.b64encode(gif).decode() in animation._repr_html_()


def test_avalanches_are_those_of_the_command(command: Command) -> None:
    results = soupstat.run(runs=2, size=50, avalanches=6)
    command("--runs 2 --size 50 --avalanches 6 --out folder")
    assert results.avalanches is not None and len(results.avalanches) == 12
    theirs = soupstat.load("folder").avalanches
    assert theirs is not None and results.avalanches.equals(theirs)
    assert results.plot("avalanches").get_xscale() == "log"
    results.animate(run=1, avalanche=4).save("ours.gif")
    command("show --from folder --run 1 --avalanche 4 --gif theirs.gif")
    assert Path("ours.gif").read_bytes() == Path("theirs.gif").read_bytes()


@pytest.mark.parametrize("batch", [False, True])
def test_expand_gives_a_row_for_each_item(batch: bool) -> None:
    results = soupstat.run(size="5x3", density=[0.3, 0.6], runs=4, generations=9)
    found = results.apply(lambda cells: cells.sum(axis=-1), "1:8:x8", batch=batch, expand=True)
    assert list(found.columns) == ["condition", "run", "generation", "entry", "value"]
    assert found.index.tolist() == list(range(48))
    worlds = np.array([results.worlds(generation=[1, 8], condition=number) for number in (0, 1)])
    assert found["value"].tolist() == worlds.sum(axis=-1).ravel().tolist()
    labels = pd.MultiIndex.from_product([range(2), range(4), [1, 8], range(3)])
    assert pd.MultiIndex.from_frame(found.drop(columns="value")).tolist() == labels.tolist()


def test_expand_takes_entries_from_a_series_and_items_of_any_count() -> None:
    results = soupstat.run(size=4, density=[0, 1], runs=2, generations=1)
    found = results.apply(lambda world: [7] * int(world.sum() // 8), expand=True)
    assert found[["condition", "entry", "value"]].to_numpy().tolist() == [[1, 0, 7], [1, 1, 7]] * 2
    assert found["value"].dtype == np.int64
    found = results.apply(lambda world: pd.Series({"all": world.sum(), "none": 0}), expand=True)
    assert found["entry"].tolist() == ["all", "none"] * 4
    assert found["value"].tolist() == [0, 0, 0, 0, 16, 0, 16, 0]
    found = results.apply(lambda world: [], expand=True)
    assert found.empty and list(found.columns[-2:]) == ["entry", "value"]


@pytest.mark.parametrize(
    ("answer", "batch", "message"),
    [
        (1.5, False, "type float$"),
        ({"a": 1}, False, "type dict$"),
        (np.eye(2), False, r"shape \(2, 2\)"),
        ([[1], [1, 2]], False, "type list$"),
        (np.eye(2), True, "for 3 worlds it returned 2"),
        (np.ones(3), True, "1-D array or a Series for a world"),
    ],
)
def test_expand_refuses_other_shapes(answer: object, batch: bool, message: str) -> None:
    results = soupstat.run(size=4, runs=3, generations=1)
    with pytest.raises(ValueError, match=message):
        results.apply(lambda world: answer, batch=batch, expand=True, threads=1)


def test_pillows_booleans_are_cells_wherever_an_array_goes() -> None:
    world = np.pad(soupstat.pattern("blinker"), 9)
    image = Image.fromarray(world.astype(np.uint8) * 255).convert("1")
    true_255 = (world.astype(np.uint8) * 255).view(np.bool_)
    starts: list[Any] = [image, np.asarray(image), true_255, np.asfortranarray(true_255)]
    for cells in starts:
        assert np.array_equal(soupstat.evolve(cells, 2), world)
        assert soupstat.census(cells)["name"].tolist() == ["blinker"]
        for results in (soupstat.run(pattern=cells), soupstat.run(worlds=cells)):
            assert results.runs["final_population"].tolist() == [3]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_colour_channels_are_refused_unless_the_size_says_that_worlds_are_meant(
    channels: int,
) -> None:
    image, batch = soups(12, 10, channels), soups(2, 12, 10, channels)
    size, note = f"{channels}x10", r"colour channels.*array\[\.\.\., 0\]"
    with pytest.raises(ValueError, match=f"12 worlds of {size}, or an image.*size=.{size}"):
        soupstat.run(worlds=image, generations=1)
    with pytest.raises(ValueError, match=note):
        soupstat.run(worlds=image.astype(np.uint8) * 255)
    assert len(soupstat.run(worlds=image, size=size, generations=1).runs) == 12
    for array in (image, batch):
        with pytest.raises(ValueError, match=f"worlds of {size}, or an image"):
            soupstat.evolve(array, 1)
        with pytest.raises(ValueError, match=f'have the size "{size}"'):
            soupstat.evolve(array, 1, size="10x12")
        turned = soupstat.evolve(array.swapaxes(-1, -2), 1).swapaxes(-1, -2)
        assert np.array_equal(soupstat.evolve(array, 1, size=size), turned)
        with pytest.raises(ValueError, match=note):
            soupstat.run(pattern=array)
        with pytest.raises(ValueError, match=note):
            soupstat.census(array)
    with pytest.raises(ValueError, match=note):
        soupstat.run(worlds=batch)
    # A stack of tiny worlds is not taken for an image.
    assert soupstat.evolve(soups(512, 3, 3), 1).shape == (512, 3, 3)


@pytest.mark.parametrize(
    ("rule", "neighbours"),
    [("B2/S13V", [1, 3, 5, 7]), ("B2/S13H", [0, 1, 3, 5, 7, 8])],
)
def test_a_rule_counts_only_its_own_neighbours(rule: str, neighbours: list[int]) -> None:
    worlds = soups(3, 9, 70)
    shifted = [np.roll(worlds, (1 - at // 3, 1 - at % 3), axis=(1, 2)) for at in neighbours]
    around = np.sum(shifted, axis=0)
    expected = np.where(worlds, np.isin(around, [1, 3]), around == 2)
    assert np.array_equal(soupstat.evolve(worlds, 1, rule=rule, boundary="torus"), expected)


def test_a_census_takes_an_isotropic_rule_but_no_hexagonal_one() -> None:
    ship = soupstat.pattern("xq5_27")
    assert list(soupstat.census(ship, rule="tlife", boundary="plane")["apgcode"]) == ["xq5_27"]
    with pytest.raises(ValueError, match="B2/S34H is a hexagonal rule"):
        soupstat.census(ship, rule="B2/S34H")

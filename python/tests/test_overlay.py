"""Several charts in one Axes, and legends that match their marks."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

import soupstat


def legend(ax: Any) -> dict[str, Any]:
    """The legend's handles by their text."""
    texts = [text.get_text() for text in ax.get_legend().get_texts()]
    assert len(set(texts)) == len(texts)
    return dict(zip(texts, ax.get_legend().legend_handles, strict=True))


def covers(ax: Any, results: soupstat.Results) -> bool:
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    rows = results.summary
    return bool(
        rows["generation"].between(left, right).all() and rows["mean"].between(bottom, top).all()
    )


@pytest.fixture(scope="module")
def large() -> soupstat.Results:
    return soupstat.run(runs=4, size=40, generations=30)


@pytest.fixture(scope="module")
def long() -> soupstat.Results:
    return soupstat.run(runs=5, size=16, generations=60)


def test_two_charts_and_the_users_lines_read_as_one(
    large: soupstat.Results, long: soupstat.Results
) -> None:
    _, ax = plt.subplots()
    ax.plot([-10, 0], [5, 5], label="before")
    large.plot(ax=ax, label="large")
    ax.plot([0, 90], [5, 5], color="purple", label="between")
    long.plot(ax=ax, label="long")
    assert covers(ax, large) and covers(ax, long)
    assert ax.get_xlim()[0] <= -10 and ax.get_xlim()[1] >= 90
    handles = legend(ax)
    lines = ["before", "between", "large: mean of 4 runs", "long: mean of 5 runs"]
    assert len(handles) == 8 and len({to_hex(handles[text].get_color()) for text in lines}) == 4
    [mean] = [line for line in ax.lines if line.get_label() == lines[3]]
    assert np.allclose(mean.get_ydata(), long.summary["mean"])
    assert to_hex(plt.getp(ax.collections[1], "facecolor")[0]) == to_hex(mean.get_color())
    ax.legend()
    assert legend(ax).keys() == handles.keys()


def test_a_caption_goes_once_it_describes_only_part_of_the_chart(
    large: soupstat.Results, long: soupstat.Results
) -> None:
    ax = large.plot(title="Mine")
    assert any("40x40" in text.get_text() for text in ax.figure.texts)
    long.plot(ax=ax, y="density")
    assert not any(text.get_text() for text in ax.figure.texts)
    assert ax.get_title() == "Mine" and "; " in ax.get_ylabel()


def test_a_range_that_is_given_and_cleared_axes_are_respected(
    large: soupstat.Results, long: soupstat.Results
) -> None:
    ax = long.plot(ax=large.plot(), y_range=(0, 50))
    assert ax.get_ylim() == (0, 50)
    ax.clear()
    long.plot(ax=ax)
    assert ax.get_ylim() == long.plot().get_ylim() and len(legend(ax)) == 3


@pytest.mark.parametrize("is_first_log", [True, False])
def test_a_log_axis_covers_both(large: soupstat.Results, is_first_log: bool) -> None:
    small = soupstat.run(runs=3, size=20, generations=5)
    ax = small.plot(ax=large.plot(log_y=is_first_log), log_y=not is_first_log)
    assert ax.get_yscale() == "log" and covers(ax, large) and covers(ax, small)


def test_axes_that_share_a_scale_cover_both(
    large: soupstat.Results, long: soupstat.Results
) -> None:
    _, (left, right) = plt.subplots(1, 2, sharey=True)
    large.plot(ax=left)
    long.plot(ax=right)
    assert covers(left, large) and covers(right, long)


def test_dots_stand_at_their_own_names() -> None:
    _, ax = plt.subplots()
    for rules in (["B3/S23", "B36/S23"], ["B2/S", "B3/S23"]):
        soupstat.run(runs=3, size=12, generations=3, rule=rules).plot("sweep", ax)
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["B3/S23", "B36/S23", "B2/S"]
    first, second = (line for line in ax.lines if line.get_marker() == "o")
    assert np.array_equal(second.get_xdata(), [2, 0])
    assert np.asarray(second.get_ydata())[1] == np.asarray(first.get_ydata())[0]


def test_a_close_up_shows_both_charts_or_goes(long: soupstat.Results) -> None:
    first, second = (soupstat.run(runs=100, seed=seed, every=20) for seed in (1, 2))
    ax = second.plot(ax=first.plot())
    assert [len(each.collections) for each in ax.figure.axes] == [2, 2]
    long.plot(ax=ax)
    assert ax.figure.axes == [ax] and ax.get_position().width > 0.7
    assert len(first.plot(ax=long.plot()).figure.axes) == 1


def test_a_second_census_warns_that_it_hides_the_first() -> None:
    results = soupstat.run(runs=2, size=30, generations=300, census=True)
    with pytest.warns(UserWarning, match="its own ax"):
        results.plot("census", results.plot("census"))


def test_the_marks_of_one_generation_match_the_legend() -> None:
    ax = soupstat.run(runs=3, generations=1).plot()
    drawn = {line.get_label(): line for line in ax.lines}
    handles = legend(ax)
    assert [handle.get_marker() for handle in handles.values()] == ["o", "None", "o"]
    for text, handle in handles.items():
        for look in ("color", "marker", "linestyle", "linewidth"):
            assert plt.getp(handle, look) == plt.getp(drawn[text], look)

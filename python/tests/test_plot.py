"""Charts in matplotlib and in a notebook."""

import base64
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import soupstat


@pytest.fixture(scope="module")
def sweep() -> soupstat.Results:
    measures = ["activity", "unrest", "damage", "occupancy"]
    return soupstat.run(
        size=20, generations=200, density=[0.2, 0.4, 0.6], measure=measures, census=True, burn_in=50
    )


def test_the_line_and_the_ribbon_are_the_summary() -> None:
    results = soupstat.run(generations=101)
    ax = results.plot(from_=10, to=50, y_range=(0, 3000), title="Mine")
    rows = results.summary[10:51]
    [mean] = [line for line in ax.lines if line.get_color() == (0, 0, 0, 1)]
    assert np.array_equal(mean.get_xdata(), rows["generation"])
    assert np.allclose(mean.get_ydata(), rows["mean"])
    ribbon = np.asarray(ax.collections[0].get_paths()[0].vertices)
    assert np.allclose(
        sorted({*ribbon[ribbon[:, 0] == 50, 1]}), rows.loc[50, ["ci_low", "ci_high"]]
    )
    assert (ax.get_ylim(), ax.get_title()) == ((0, 3000), "Mine")


@pytest.mark.parametrize(
    "chart", ["population", "damage", "occupancy", "settling", "sweep", "census", "histogram"]
)
def test_each_chart_is_saved_as_a_pdf(sweep: soupstat.Results, chart: str) -> None:
    ax = sweep.plot(chart)
    assert ax.has_data()
    plt.savefig("chart.pdf")
    assert Path("chart.pdf").read_bytes().startswith(b"%PDF")


def test_occupancy_has_its_first_row_at_the_top() -> None:
    world = np.zeros((6, 9), bool)
    world[0, 1] = True
    ax = soupstat.run(worlds=world, generations=1, measure="occupancy").plot("occupancy")
    image = ax.images[0]
    assert np.array_equal(np.asarray(image.get_array()), world)
    assert image.origin == "lower" and tuple(image.get_extent()) == (-0.5, 8.5, -0.5, 5.5)
    assert ax.yaxis_inverted()


def test_ones_own_axes_are_used_and_divided(sweep: soupstat.Results) -> None:
    figure, (left, right) = plt.subplots(1, 2)
    assert sweep.plot("unrest", ax=left, log_y=True) is left
    assert left.get_yscale() == "log" and not right.has_data()
    assert sweep.plot("occupancy", right) is right
    assert [len(ax.images) for ax in figure.axes[:4]] == [0, 1, 1, 1]
    assert plt.get_fignums() == [1]


def test_a_size_for_print_is_kept(sweep: soupstat.Results) -> None:
    ax = sweep.plot(size="3.4x2.5in", font_size=7, no_caption=True)
    assert plt.gcf().get_size_inches().tolist() == [3.4, 2.5]
    assert ax.xaxis.label.get_fontsize() == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chart": "pie"}, "^chart: "),
        ({"colour": "red"}, "colour"),
        ({"from_": 900}, "^from_=900 lies past"),
        ({"chart": "census", "log_y": True}, "^log_y does not apply"),
        ({"band": "quantiles"}, 'with quantiles="5%,95%"'),
        ({"size": (3, 2)}, "3.4x2.5in"),
        ({"ax": 3}, "^ax: "),
    ],
)
def test_wrong_options(sweep: soupstat.Results, options: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        sweep.plot(**options)


def test_a_notebook_shows_the_commands_chart(command: Callable[[str], str]) -> None:
    Path("a&b.rle").write_text("x = 3, y = 3\nb2o$2o$bo!")
    results = soupstat.run(pattern="a&b.rle", size=30, generations=50, out="folder")
    command("plot folder --size 1280x800 --out chart.png")
    shown = results._repr_html_()
    assert "a&amp;b.rle" in shown and "a&b" not in shown
    [png] = re.findall('base64,([^"]*)', shown)
    assert base64.b64decode(png) == Path("chart.png").read_bytes()


def test_figures_of_later_cells_appear_in_a_real_kernel() -> None:
    nbclient = pytest.importorskip("nbclient", reason="it needs Jupyter")
    cells = pytest.importorskip("nbformat").v4
    sources = [
        "import soupstat; soupstat.run(runs=2, generations=9).plot(font_size=5);",
        "import matplotlib.pyplot as plt; plt.plot([1, 2]);",
        "assert plt.rcParams['font.size'] == 10; soupstat.run(runs=2, generations=9).plot();",
    ]
    notebook = cells.new_notebook(cells=[cells.new_code_cell(source) for source in sources])
    nbclient.NotebookClient(notebook, kernel_name="python3", startup_timeout=300).execute()
    for cell in notebook.cells:
        assert sum("image/png" in output.get("data", {}) for output in cell.outputs) == 1


def test_an_animation_keeps_a_notebook_small_unless_all_frames_are_asked_for() -> None:
    def frames(gif: bytes) -> Any:
        return Image.open(io.BytesIO(gif))

    def shown(html: str) -> Any:
        return frames(base64.b64decode(re.findall('base64,([^"]*)', html)[0]))

    results = soupstat.run(runs=1, generations=201, noise=0.2)
    animation = results.animate(scale=5)
    html = animation._repr_html_()
    animation.save("run.gif")
    part, whole = shown(html), frames(Path("run.gif").read_bytes())
    assert len(html) < 2_000_000 and whole.n_frames == 201
    assert f"the first {part.n_frames} of 201 frames" in html
    for gif in (part, whole):
        gif.seek(part.n_frames - 1)
    assert part.tobytes() == whole.tobytes()
    assert shown(results.animate(generations=201, scale=5)._repr_html_()).n_frames == 201


def test_a_ranking_names_the_conditions_from_the_top(sweep: soupstat.Results) -> None:
    ax = sweep.plot("ranking", table="ranking.csv")
    ranked = sweep.conditions.sort_values("final_density", ascending=False)
    names = [f"density {density}" for density in ranked["density"]]
    assert [label.get_text() for label in ax.get_yticklabels()] == names and ax.yaxis_inverted()
    assert np.allclose(ax.lines[0].get_xdata(), ranked["final_density"])
    assert np.allclose(pd.read_csv("ranking.csv")["ci_low"], ranked["final_density_ci_low"])


@pytest.mark.parametrize("options", [{"interval": "bootstrap"}, {"simultaneous": True}])
def test_resampled_ribbons_are_those_of_summarise(options: dict[str, Any]) -> None:
    results = soupstat.run(size=30, generations=30, runs=25)
    results.plot(table="curve.csv", **options)
    expected = soupstat.summarise(results.populations, "population", **options)
    columns = ["generation", "mean", "ci_low", "ci_high"]
    assert np.allclose(pd.read_csv("curve.csv")[columns], expected[columns], rtol=1e-8)


def test_more_results_are_drawn_minus_a_baseline() -> None:
    life = soupstat.run(size=30, generations=30)
    highlife = soupstat.run(size=30, generations=30, rule="highlife", out="highlife")
    with pytest.warns(UserWarning, match="clearly higher|by chance"):
        expected = soupstat.compare(life, highlife, y="population", generation=range(30))
    for more in (highlife, ["highlife"]):
        ax = life.plot(more=more, baseline=0)
        assert np.allclose(ax.lines[0].get_ydata(), expected["difference"])
        assert ax.get_title() == "Population, minus that of B3/S23"


def test_a_lifespan_past_the_last_generation_is_an_arrowhead() -> None:
    results = soupstat.run(
        rule=["life", "seeds", "maze"], size=20, generations=200, until_settled=True
    )
    assert repr(results).count("more than 199") >= 3
    ranking = results.plot("ranking", y="median_settled_at")
    assert [text.get_text() for text in ranking.texts] == ["more than 199"]
    sweep = results.plot(y="median_settled_at")
    [arrows] = (line for line in sweep.lines if line.get_marker() == "^")
    assert np.array(arrows.get_xydata()).tolist() == [[1, 199]]

"""Draws one panel of a figure on matplotlib's Axes."""

from typing import Any, NamedTuple, cast

import matplotlib.axis
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.ticker import MaxNLocator

from ._figure import Axis, Bar, Curve, Image, Panel

# The widths of normal and thin lines, in points.
LINE = 1.1
THIN = 0.4
# The z-order of single runs, which lie behind the ribbon.
BEHIND = 0.9
# An axis with this many names or more labels only some of them.
_MOST_NAMES = 40
# The side of an object's picture, in points.
_PICTURE = 16


class Marks(NamedTuple):
    """A curve, with the artists that show its values and its band."""

    curve: Curve
    line: Artist
    band: Artist | None = None


def draw(panel: Panel, ax: Axes, colours: ScalarMappable | None) -> list[Marks]:
    x, y = panel["x"], panel["y"]
    if x["scale"] == "log":
        ax.set_xscale("log")
    if y["scale"] == "log":
        ax.set_yscale("log")
    marks = [_curve(curve, ax, y) for curve in panel["curves"]]
    if panel["bars"] and panel["bars"][0]["is_dot"]:
        _dots(panel["bars"], ax, x)
    elif panel["bars"]:
        _bars(panel["bars"], ax, x)
    if panel["image"] is not None and colours is not None:
        _image(panel["image"], ax, panel, colours)
    ax.set_xlim(x["ends"])
    ax.set_ylim(y["ends"][::-1] if y["runs_down"] else y["ends"])
    ax.set(xlabel=x["label"], ylabel=y["label"])
    if panel["title"]:
        ax.set_title(panel["title"], fontsize="medium")
    set_ticks(ax.xaxis, x)
    set_ticks(ax.yaxis, y)
    if sum(map(len, x["names"])) > 50:
        ax.tick_params(axis="x", labelrotation=90)
    return marks


def set_ticks(ticks: matplotlib.axis.Axis, axis: Axis) -> None:
    if axis["scale"] == "whole":
        ticks.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    elif axis["scale"] == "names":
        names = axis["names"]
        step = 1 + len(names) // _MOST_NAMES
        ticks.set_ticks(range(0, len(names), step), names[::step])


def _curve(curve: Curve, ax: Axes, axis: Axis) -> Marks:
    x, y, low, high = np.array(curve["samples"], np.float64).reshape(-1, 4).T
    mark, colour = curve["mark"], curve["colour"]
    if mark == "Columns":
        return Marks(curve, ax.bar(x[:-1], y[:-1], np.diff(x), align="edge", color=colour)[0])

    # A band's end that is infinite, or not positive on a log axis, is moved outside the axis.
    bottom, top = axis["ends"]
    if axis["scale"] == "log":
        y = np.where(y > 0, y, np.nan)
        low = np.where(low <= 0, np.minimum(y, bottom) / 2, low)
    low = np.where(np.isneginf(low), np.minimum(y, bottom) - (top - bottom), low)
    high = np.where(np.isposinf(high), np.maximum(y, top) + (top - bottom), high)
    has_band = (low < high) & ~np.isnan(y)

    line: dict[str, Any] = {"color": colour, "linestyle": curve["dash"].lower()}
    # A line through one point would not show, so it becomes a dot.
    is_point = len(x) == 1
    if mark == "Dots" or is_point:
        line["linestyle"] = "none"
    band: Artist | None = None
    if mark == "ThinLine":
        dot: dict[str, Any] = {"marker": "o", "markersize": 2} if is_point else {}
        [drawn] = ax.plot(x, y, linewidth=THIN, zorder=BEHIND, **line, **dot)
    elif mark in ("Dots", "JoinedDots") or is_point:
        is_bound = np.array(curve["lower_bounds"], bool)
        [drawn] = ax.plot(x, y, marker="o", markersize=4, linewidth=1, **line)
        if is_bound.any():
            drawn.set_markevery((~is_bound).tolist())
            ax.plot(x[is_bound], y[is_bound], "^", color=colour, markersize=6)
        bar: dict[str, Any] = {"color": colour, "linewidth": 1}
        if mark in ("Line", "Steps"):
            # The ribbon of one point is a broad bar.
            bar = {"color": curve["ribbon"], "linewidth": 8, "solid_capstyle": "butt", "zorder": 1}
        # The error bars are one line, broken by NaNs, so that the legend is placed clear of them.
        ends = np.column_stack([low, high, np.full_like(x, np.nan)])[has_band]
        [band] = ax.plot(np.repeat(x[has_band], 3), ends.ravel(), **bar)
    else:
        is_steps = mark == "Steps"
        line["drawstyle"] = "steps-post" if is_steps else "default"
        [drawn] = ax.plot(x, y, linewidth=LINE, **line)
        if has_band.any():
            ribbon: dict[str, Any] = {"step": "post" if is_steps else None, "linewidth": 0}
            band = ax.fill_between(x, low, high, ~np.isnan(y), color=curve["ribbon"], **ribbon)
            if curve["is_edged"]:
                band.set(edgecolor=curve["ribbon"][:3], linewidth=0.9)
    return Marks(curve, drawn, band)


def _image(image: Image, ax: Axes, panel: Panel, colours: ScalarMappable) -> None:
    ax.imshow(
        np.reshape(image["values"], (-1, image["columns"])),
        cmap=colours.cmap,
        norm=cast(Normalize, colours.norm),
        origin="lower",
        extent=(*panel["x"]["ends"], *panel["y"]["ends"]),
        aspect="equal" if image["is_to_scale"] else "auto",
        interpolation="nearest",
    )


def _dots(bars: list[Bar], ax: Axes, axis: Axis) -> None:
    """Draws the rows of a ranking. An open end runs to the edge of the panel."""
    rows = range(len(bars))
    values, lows, highs = np.array([(bar["value"], bar["low"], bar["high"]) for bar in bars]).T
    ax.hlines(rows, lows.clip(*axis["ends"]), highs.clip(*axis["ends"]), "#0072b2", linewidth=1.2)
    is_bound = np.array([bar["is_lower_bound"] for bar in bars])
    ax.plot(np.where(is_bound, np.nan, values), rows, "o", color="#0072b2", markersize=4)
    for row in np.flatnonzero(is_bound):
        ax.plot(values[row], row, ">", color="#0072b2", markersize=6)
        place: Any = {"xytext": (-6, 3), "textcoords": "offset points", "ha": "right"}
        ax.annotate(f"more than {values[row]:.6g}", (values[row], row), fontsize="small", **place)
    ax.grid(axis="y", color="#e8e8e8")
    ax.set_axisbelow(True)


def _bars(bars: list[Bar], ax: Axes, axis: Axis) -> None:
    rows = range(len(bars))
    left = axis["ends"][0]
    colours = ["#999999" if bar["cells"] is None else "#56b4e9" for bar in bars]
    ax.barh(rows, [bar["value"] for bar in bars], 0.6, color=colours)
    lows = [max(bar["low"], left) for bar in bars]
    ax.hlines(rows, lows, [bar["high"] for bar in bars], colors="#1a1a1a", linewidth=1.2)
    ax.tick_params(axis="y", length=0, pad=_PICTURE + 8)
    for row, bar in enumerate(bars):
        if bar["cells"]:
            x, y = np.array(bar["cells"]).T
            cells = np.zeros((y.max() + 1, x.max() + 1))
            cells[y, x] = 1
            # Each cell is several pixels, with a gap, so that it survives being scaled.
            pixels = np.kron(cells, np.pad(np.ones((6, 6)), (0, 1)))
            zoom = _PICTURE / 7 / max(*cells.shape, 4)
            picture = OffsetImage(pixels, zoom=zoom, cmap="Greys", interpolation="antialiased")
            box = AnnotationBbox(
                picture,
                (0, row),
                xybox=(-_PICTURE / 2 - 4, 0),
                xycoords=("axes fraction", "data"),
                boxcoords="offset points",
                frameon=False,
                annotation_clip=False,
            )
            ax.add_artist(box)

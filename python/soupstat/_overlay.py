"""Fits a chart into Axes that already show something, so that the two read as one chart.

The chart's description is changed before it is drawn: its axes widen, and its colours make way.
"""

import math
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import TABLEAU_COLORS, to_rgb, to_rgba
from matplotlib.gridspec import SubplotSpec
from matplotlib.lines import Line2D
from matplotlib.text import Text

from . import _panels
from ._figure import Colour, Figure, Panel
from ._keywords import warn

Rgb = tuple[float, float, float]
Direction = Literal["x", "y"]

# Okabe and Ito's colours, as in the command's charts, and then matplotlib's own.
_PALETTE = [
    to_rgb(colour)
    for colour in ["#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
    + list(TABLEAU_COLORS)
]
# Two colours look alike if their red, green and blue lie within this distance.
_ALIKE = 0.25
# The columns of histograms show through each other, so their colours must differ more.
_ALIKE_IN_COLUMNS = 0.6
# The opacity of single runs, which take the colour of their mean when charts share their Axes.
_FAINT = 0.25


@dataclass
class Drawn:
    """What soupstat last drew in some Axes. The first panel's Axes keep it as an attribute."""

    figure: Figure
    axes: list[Axes]
    place: SubplotSpec | None
    """The place that the panels divide."""
    headings: dict[Text, str]
    """The title and the caption that soupstat worded, which describe only that chart."""
    extents: list[list[tuple[float, float]]]
    """How far the data of each panel reached, in x and y. The user drew whatever lies beyond."""


def remember(
    figure: Figure, axes: list[Axes], place: SubplotSpec | None, headings: list[Text]
) -> None:
    words = {heading: heading.get_text() for heading in headings}
    extents = [[_extent(ax, "x"), _extent(ax, "y")] for ax in axes]
    vars(axes[0])["_soupstat"] = Drawn(figure, axes, place, words, extents)


def recall(ax: Axes) -> Drawn | None:
    """The earlier chart in `ax`, unless the Axes have been cleared since."""
    return vars(ax).get("_soupstat") if ax.has_data() else None


def shared_panels(figure: Figure, ax: Axes, earlier: Drawn | None) -> list[Axes] | None:
    """The Axes of the earlier chart's panels, if `figure` has the same panels.

    Otherwise the close-up of either chart is dropped, since it would show only that chart.
    """
    if earlier is not None:
        titles = [[panel["title"] for panel in each["panels"]] for each in (earlier.figure, figure)]
        if titles[0] == titles[1]:
            return earlier.axes
        if _has_close_up(earlier.figure) and earlier.place is not None:
            earlier.axes[1].remove()
            ax.set_subplotspec(earlier.place)
            ax.set_title("")
    if ax.has_data() and _has_close_up(figure):
        del figure["panels"][1]
        figure["panels"][0]["title"] = ""
    return None


def _has_close_up(figure: Figure) -> bool:
    return figure["panels"][-1]["is_close_up"]


def fit(figure: Figure, axes: list[Axes], earlier: Drawn | None, given: Container[str]) -> None:
    """Changes `figure` to suit what `axes` show. `given` names the options that the user passed."""
    for index, (panel, ax) in enumerate(zip(figure["panels"], axes, strict=True)):
        extents: list[tuple[float, float] | None] = [None, None]
        if earlier is not None and ax in earlier.axes:
            _join_axes(panel, earlier.figure["panels"][index], given)
            extents = [*earlier.extents[index]]
        if panel["curves"]:
            _widen(panel, ax, "x", extents[0])
            if "y_range" not in given:
                _widen(panel, ax, "y", extents[1])
    if any(ax.has_data() for ax in axes):
        _recolour(figure, axes)
    if earlier is not None:
        for heading, words in earlier.headings.items():
            if heading.get_text() == words:
                heading.set_text("")
        if "title" not in given and figure["title"] != earlier.figure["title"]:
            figure["title"] = ""


def _join_axes(panel: Panel, earlier: Panel, given: Container[str]) -> None:
    """Gives `panel` the labels and the named places of both charts."""
    if not (panel["curves"] and earlier["curves"]):
        warn(["bars and images hide the other chart in the same ax; give each chart its own ax"])
        return
    directions: tuple[Direction, ...] = ("x", "y")
    for direction in directions:
        labels = [*earlier[direction]["label"].split("; "), panel[direction]["label"]]
        if f"{direction}_label" not in given:
            panel[direction]["label"] = "; ".join(dict.fromkeys(filter(None, labels)))
    x = panel["x"]
    if x["names"] and earlier["x"]["names"]:
        names = list(dict.fromkeys(earlier["x"]["names"] + x["names"]))
        places = [names.index(name) for name in x["names"]]
        for curve in panel["curves"]:
            # A dot may stand a little beside its name, to keep clear of the other curves.
            curve["samples"] = [
                (place + places[round(place)] - round(place), y, low, high)
                for place, y, low, high in curve["samples"]
            ]
        x["names"], x["ends"] = names, (-0.5, len(names) - 0.5)


def _extent(ax: Axes, direction: Direction) -> tuple[float, float]:
    low, high = ax.dataLim.intervalx if direction == "x" else ax.dataLim.intervaly
    return float(low), float(high)


def _widen(panel: Panel, ax: Axes, direction: Direction, ours: tuple[float, float] | None) -> None:
    """Widens an axis of `panel` to cover what `ax` shows, and any Axes that share this axis.

    `ours` is how far the data reached after soupstat's earlier chart in `ax`, if there was one.
    """
    sharing = ax.get_shared_x_axes() if direction == "x" else ax.get_shared_y_axes()
    if not any(np.isfinite(_extent(each, direction)).all() for each in sharing.get_siblings(ax)):
        return
    axis = panel[direction]
    own = ax.xaxis if direction == "x" else ax.yaxis
    ends = [*axis["ends"], *(ax.get_xlim() if direction == "x" else ax.get_ylim())]
    if ours is not None:
        ends += [end for end in _extent(ax, direction) if end not in ours]
    if own.get_scale() == "log":
        axis["scale"] = "log"
    if axis["scale"] == "log" and min(ends) <= 0:
        # An end at or below 0 gives way to the lowest value that a log axis can show.
        column = "xy".index(direction)
        values = [sample[column] for curve in panel["curves"] for sample in curve["samples"]]
        ends = [end for end in [*ends, *values, own.get_minpos()] if 0 < end < np.inf]
    axis["ends"] = (min(ends), max(ends))


def _recolour(figure: Figure, axes: list[Axes]) -> None:
    """Replaces each colour of `figure` that `axes` already use. A ribbon follows its line."""
    lines = [line for ax in axes for line in ax.lines]
    for line in filter(_is_bright_single_run, lines):
        line.set_color((0, 0, 0, _FAINT))
    used = [to_rgb(line.get_color()) for line in lines]
    used += [to_rgb(patch.get_facecolor()) for ax in axes for patch in ax.patches]
    for collection in (collection for ax in axes for collection in ax.collections):
        used += [to_rgb(face) for face in np.reshape(collection.get_facecolor(), (-1, 4))[:1]]

    curves = [curve for panel in figure["panels"] for curve in panel["curves"]]
    if figure["gradient"] is not None:
        # These colours stand for numbers on a colour bar, so dashes tell the charts apart.
        for curve in curves:
            curve["dash"] = "Dashed" if curve["dash"] == "Solid" else curve["dash"]
        return
    means = [curve for curve in curves if curve["mark"] != "ThinLine"]
    if not means:
        return
    alike = _ALIKE_IN_COLUMNS if means[0]["mark"] == "Columns" else _ALIKE
    chosen: dict[Rgb, Rgb] = {}
    for colour in dict.fromkeys(curve["colour"][:3] for curve in means):
        chosen[colour] = _free_colour(colour, used, alike)
        used.append(chosen[colour])
    single_run: Colour = (*chosen[means[0]["colour"][:3]], _FAINT)
    changed: dict[Colour, Colour] = {}
    for curve in means:
        new = chosen[curve["colour"][:3]]
        opacity = 0.6 if curve["mark"] == "Columns" else curve["colour"][3]
        changed[curve["colour"]] = (*new, opacity)
        changed[curve["ribbon"]] = (*new, min(curve["ribbon"][3], 0.35))
    for curve in curves:
        is_single = curve["mark"] == "ThinLine"
        curve["colour"] = single_run if is_single else changed[curve["colour"]]
        curve["ribbon"] = single_run if is_single else changed[curve["ribbon"]]
    for entry in figure["legend"]:
        is_single = entry["swatch"] == "ThinLine"
        entry["colour"] = single_run if is_single else changed.get(entry["colour"], entry["colour"])


def _is_bright_single_run(line: Line2D) -> bool:
    """Whether `line` is a single run of a lone chart, whose mean is black."""
    return line.get_zorder() == _panels.BEHIND and to_rgba(line.get_color())[3] > _FAINT


def _free_colour(wanted: Rgb, used: list[Rgb], alike: float) -> Rgb:
    """The first of `wanted` and the palette that looks like none of `used`, or the least alike."""

    def distance(colour: Rgb) -> float:
        return min([alike, *(math.dist(colour, other) for other in used)])

    return max([wanted, *_PALETTE], key=distance)

"""Lays a figure out with matplotlib: its panels, legend, colour bar, title and caption."""

import math
import textwrap
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.text import Text

from . import _legend, _overlay, _panels
from ._figure import Axis, Figure

# The mean width of a letter, as a share of the font's size.
_LETTER = 0.56


def draw(figure: Figure, ax: Axes | None, given: Container[str], label: str | None) -> Axes:
    """Draws `figure` in `ax`, or in a new matplotlib figure if `ax` is None.

    `given` names the options that the user passed. The user's matplotlib style decides the font
    size and the dpi, unless one of these options sets them. `label` names the chart in the legend.
    """
    if ax is not None and not isinstance(ax, Axes):
        raise ValueError(f"ax: expected matplotlib's Axes, not a {type(ax).__name__}")
    style: Any = {}
    if "font_size" in given or "size" in given:
        style = {"font.size": figure["points"], "axes.titlesize": "medium"}
        style["figure.titlesize"] = "medium"
    with _styled(style):
        is_own = ax is None
        if ax is None:
            dpi = figure["dpi"] if "dpi" in given or "size" in given else None
            are_images = all(panel["image"] for panel in figure["panels"])
            layout = "compressed" if are_images else "constrained"
            _, ax = plt.subplots(figsize=figure["inches"], dpi=dpi, layout=layout)
        earlier = _overlay.recall(ax)
        place = ax.get_subplotspec() if earlier is None else earlier.place
        axes = _overlay.shared_panels(figure, ax, earlier) or _divide(ax, len(figure["panels"]))
        _overlay.fit(figure, axes, earlier, given)
        colours = _colours(figure["gradient"])
        marks = []
        for panel, own in zip(figure["panels"], axes, strict=True):
            marks.append(_panels.draw(panel, own, colours))
            # Ticks are created at drawing time, after this style has ended, so they need the font
            # size set explicitly.
            if style:
                own.tick_params(which="both", labelsize=figure["points"])
        if colours is not None and figure["gradient"] is not None:
            _add_colour_bar(figure["gradient"], axes, colours)
        _legend.add(figure["legend"], marks[0], axes, label)
        _overlay.remember(figure, axes, place, _add_titles(figure, axes, is_own, given))
    # Return the first image panel if there is one, since a curve beside an image is secondary.
    panels = zip(figure["panels"], axes, strict=True)
    return next((own for panel, own in panels if panel["image"]), ax)


@contextmanager
def _styled(style: dict[Any, Any]) -> Iterator[None]:
    """Changes some of matplotlib's settings for a while.

    `plt.rc_context` would put back all settings. That includes `interactive`, which a notebook's
    back end turns on when the first figure is made, so no later figure would appear.
    """
    before = {key: plt.rcParams[key] for key in style}
    plt.rcParams.update(style)
    try:
        yield
    finally:
        plt.rcParams.update(before)


def _divide(ax: Axes, panels: int) -> list[Axes]:
    """Divides the place of `ax` into a grid with one Axes per panel. `ax` becomes the first."""
    if panels == 1:
        return [ax]
    place = ax.get_subplotspec()
    if place is None:
        raise ValueError(f"ax: this chart has {panels} panels, so it needs a subplot to divide")
    columns = panels if panels <= 3 else math.ceil(math.sqrt(panels))
    grid = place.subgridspec(math.ceil(panels / columns), columns)
    ax.set_subplotspec(grid[0])
    return [ax, *(ax.figure.add_subplot(grid[index]) for index in range(1, panels))]


def _colours(gradient: Axis | None) -> ScalarMappable | None:
    if gradient is None:
        return None
    norm = LogNorm if gradient["scale"] == "log" else Normalize
    return ScalarMappable(norm(*gradient["ends"]), "viridis")


def _add_colour_bar(gradient: Axis, axes: list[Axes], colours: ScalarMappable) -> None:
    bar = axes[0].figure.colorbar(colours, ax=axes if len(axes) > 1 else axes[0])
    bar.set_label(gradient["label"])
    _panels.set_ticks(bar.ax.yaxis, gradient)


def _add_titles(
    figure: Figure, axes: list[Axes], is_own: bool, given: Container[str]
) -> list[Text]:
    """Adds the title and the caption, and returns those of them that the user did not word.

    `is_own` says that soupstat created the matplotlib figure. A figure of the user's gets no
    caption and no overall title.
    """
    page = axes[0].figure

    def wrapped(words: str, relative_size: float) -> str:
        letters = 72 * figure["inches"][0] / (_LETTER * relative_size * plt.rcParams["font.size"])
        return "\n".join(textwrap.fill(line, max(10, int(letters))) for line in words.split("\n"))

    title = None
    if len(axes) == 1 and not axes[0].get_title():
        title = axes[0].set_title(wrapped(figure["title"], 1.3) if is_own else figure["title"])
    elif is_own and figure["title"]:
        title = page.suptitle(wrapped(figure["title"], 1.2))
    headings = [] if title is None or "title" in given else [title]
    if is_own and figure["caption"]:
        # The caption is a supxlabel because the layout makes room for that, but not for plain text.
        caption = page.supxlabel(wrapped(figure["caption"], 0.85), x=0.01, ha="left")
        caption.set(fontsize="small", color="#555555", parse_math=False)
        headings.append(caption)
    return headings

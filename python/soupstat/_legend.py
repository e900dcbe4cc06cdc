"""Makes a chart's legend from the artists that were drawn, so that it shows their real marks."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from . import _panels
from ._figure import LegendEntry
from ._panels import Marks

_MOST_ENTRIES_INSIDE = 8


def add(
    entries: list[LegendEntry], marks: list[Marks], axes: list[Axes], label: str | None
) -> None:
    """Adds `entries` to the legend, which keeps its old entries and the user's labelled artists.

    `marks` are the curves of the first panel. Their artists get the entries' labels, so that a
    later call of `ax.legend()` finds them too. `label` names the chart, before each entry.
    """
    labelled: list[tuple[Artist, str]] = []
    for entry in entries:
        words = f"{label}: {entry['label']}" if label else entry["label"]
        labelled.append((_artist_for(entry, marks) or _swatch(entry), words))
    if label and not entries and marks:
        labelled.append((marks[0].line, label))
    earlier = _earlier_entries(axes)
    for artist, words in labelled:
        artist.set_label(words)
    if not earlier and not labelled:
        return
    handles, labels = zip(*earlier, *labelled, strict=True)
    for ax in axes:
        if (old := ax.get_legend()) is not None:
            old.remove()
    if len(handles) > _MOST_ENTRIES_INSIDE:
        place: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1), "fontsize": "small"}
        axes[-1].legend(handles, labels, frameon=False, **place)
    else:
        axes[0].legend(handles, labels, loc="best", edgecolor="none")


def _earlier_entries(axes: list[Axes]) -> list[tuple[Artist, str]]:
    """The entries of the legend that is there, followed by any labelled artists that it lacks."""
    unlisted = list(zip(*axes[0].get_legend_handles_labels(), strict=True))
    entries = []
    for legend in filter(None, (ax.get_legend() for ax in axes)):
        for copy, text in zip(legend.legend_handles, legend.get_texts(), strict=True):
            # The legend holds only a rough copy of an artist, so the original is preferred.
            original = next((entry for entry in unlisted if entry[1] == text.get_text()), None)
            if original is not None:
                unlisted.remove(original)
                entries.append(original)
            elif copy is not None:
                entries.append((copy, text.get_text()))
    return entries + unlisted


def _artist_for(entry: LegendEntry, marks: list[Marks]) -> Artist | None:
    """The first artist that looks as `entry` says. An entry that explains only a dash has none."""
    for curve, line, band in marks:
        if curve["mark"] == "ThinLine":
            if entry["swatch"] == "ThinLine":
                return line
        elif (entry["swatch"], entry["colour"]) == ("Ribbon", curve["ribbon"]):
            return band
        elif (entry["swatch"], entry["colour"]) == (curve["dash"], curve["colour"]):
            return line
    return None


def _swatch(entry: LegendEntry) -> Artist:
    colour, swatch = entry["colour"], entry["swatch"]
    if swatch == "Ribbon":
        return Patch(facecolor=colour)
    if swatch == "ThinLine":
        return Line2D([], [], color=colour, linewidth=_panels.THIN)
    if swatch == "Arrow":
        return Line2D([], [], color=colour, linestyle="none", marker="^")
    dash: Any = swatch.lower()
    return Line2D([], [], color=colour, linestyle=dash, linewidth=_panels.LINE)

"""The types of the dicts in which `src/python/figure.rs` describes a chart."""

from typing import Literal, TypedDict

Colour = tuple[float, float, float, float]
Dash = Literal["Solid", "Dashed", "Dotted"]


class Axis(TypedDict):
    label: str
    scale: Literal["linear", "whole", "log", "names"]
    names: list[str]
    ends: tuple[float, float]
    runs_down: bool
    """Whether a vertical axis has its low end at the top."""


class Curve(TypedDict):
    samples: list[tuple[float, float, float, float]]
    """x, y, and the low and the high end of the band. An infinite end means no bound."""
    lower_bounds: list[bool]
    """For each sample, whether its true value is more than y."""
    mark: Literal["Line", "ThinLine", "Steps", "Dots", "JoinedDots", "Columns"]
    is_edged: bool
    """Whether the ribbon has a solid edge."""
    colour: Colour
    ribbon: Colour
    dash: Dash


class Bar(TypedDict):
    cells: list[tuple[int, int]] | None
    """The live cells of the picture beside the bar, or None if there is no single shape."""
    is_dot: bool
    """Whether only a dot marks the bar's end."""
    is_lower_bound: bool
    """Whether the true value is more than `value`."""
    value: float
    """NaN for a row that has only a name."""
    low: float
    high: float


class Image(TypedDict):
    columns: int
    values: list[float]
    """The values row by row, starting from the low ends of both axes."""
    is_to_scale: bool
    """Whether a unit is equally long on both axes."""


class Panel(TypedDict):
    title: str
    is_close_up: bool
    """Whether the panel only enlarges a part of the panel before it."""
    x: Axis
    y: Axis
    curves: list[Curve]
    bars: list[Bar]
    image: Image | None


class LegendEntry(TypedDict):
    label: str
    colour: Colour
    swatch: Dash | Literal["ThinLine", "Ribbon", "Arrow"]


class Figure(TypedDict):
    title: str
    caption: str
    legend: list[LegendEntry]
    gradient: Axis | None
    """The scale of the colour bar, if the chart has one."""
    panels: list[Panel]
    inches: tuple[float, float]
    points: float
    """The font size."""
    dpi: float
    notes: list[str]

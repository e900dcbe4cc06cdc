"""What a chart shows, as `src/python/figure.rs` hands it over."""

from typing import Literal, TypedDict

Colour = tuple[float, float, float, float]
Dash = Literal["Solid", "Dashed", "Dotted"]


class Axis(TypedDict):
    label: str
    scale: Literal["linear", "whole", "log", "names"]
    names: list[str]
    ends: tuple[float, float]
    runs_down: bool


class Curve(TypedDict):
    samples: list[tuple[float, float, float, float]]
    """x, y, and the low and the high end of the band. An infinite end is an open one."""
    mark: Literal["Line", "ThinLine", "Steps", "Dots", "JoinedDots", "Columns"]
    colour: Colour
    ribbon: Colour
    dash: Dash


class Bar(TypedDict):
    cells: list[tuple[int, int]] | None
    value: float
    low: float
    high: float


class Image(TypedDict):
    columns: int
    values: list[float]
    """Row by row, from the low ends of both axes."""
    is_to_scale: bool


class Panel(TypedDict):
    title: str
    x: Axis
    y: Axis
    curves: list[Curve]
    bars: list[Bar]
    image: Image | None


class LegendEntry(TypedDict):
    label: str
    colour: Colour
    swatch: Dash | Literal["ThinLine", "Ribbon"]


class Figure(TypedDict):
    title: str
    caption: str
    legend: list[LegendEntry]
    gradient: Axis | None
    panels: list[Panel]
    inches: tuple[float, float]
    points: float
    dpi: float
    notes: list[str]

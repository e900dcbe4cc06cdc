"""An experiment's tables, charts and worlds."""

import base64
import html
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from . import _apply, _arrays, _lib, _tables
from ._animation import Animation
from ._arrays import Cells
from ._keywords import Real, Whole, Wholes, Window, texts, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# With more conditions than this, a notebook shows their final densities instead of their curves.
_MOST_CURVES = 8
_MOST_VALUES_SHOWN = 8


class Results:
    """What `run` and `load` give: the tables of an experiment, its charts, and its worlds.

    Each table has the columns of its CSV. At the end of a notebook's cell it shows the
    experiment, its key figures and its chart. It can be pickled.

    >>> import soupstat
    >>> results = soupstat.run(runs=10, density=[0.2, 0.5], generations=101)
    >>> results.conditions[["density", "runs"]]
       density  runs
    0      0.2    10
    1      0.5    10
    """

    def __init__(self, source: _lib.Results | str, finished: bool) -> None:
        """Not for users, who call `run` or `load`. A folder's name is read on first use."""
        self._source = source
        self._finished = finished

    @property
    def _results(self) -> _lib.Results:
        if isinstance(self._source, str):
            self._source = _lib.Results.load(self._source)
        return self._source

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_source": self._results}

    @property
    def finished(self) -> bool:
        """Whether all runs are done. After Ctrl-C, the tables hold those that were."""
        return self._finished

    @property
    def experiment(self) -> dict[str, Any]:
        """The settings by keyword, with the seed that was used."""
        return self._results.experiment().settings()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each condition and recorded generation: the mean, its interval, and more."""
        return cast(pd.DataFrame, _tables.frame(self._results, "summary"))

    @cached_property
    def populations(self) -> pd.DataFrame:
        """A row for each recorded generation of the runs that `series` keeps."""
        return cast(pd.DataFrame, _tables.frame(self._results, "populations"))

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run: its first and last population, and when it settled."""
        return cast(pd.DataFrame, _tables.frame(self._results, "runs"))

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """A row for each condition: its settings, and its estimates at the last generation."""
        return cast(pd.DataFrame, _tables.frame(self._results, "conditions"))

    @cached_property
    def census(self) -> pd.DataFrame | None:
        """A row for each condition and kind of object; None without `census=True`."""
        return _tables.frame(self._results, "census")

    @cached_property
    def occupancy(self) -> pd.DataFrame | None:
        """A row for each condition and cell; None without `measure="occupancy"`."""
        return _tables.frame(self._results, "occupancy")

    @cached_property
    def avalanches(self) -> pd.DataFrame | None:
        """A row for each avalanche; None if the experiment has none."""
        return _tables.frame(self._results, "avalanches")

    def plot(
        self,
        chart: str | None = None,
        ax: "Axes | None" = None,
        *,
        x: str | None = None,
        y: str | None = None,
        band: str | None = None,
        condition: Wholes | None = None,
        from_: Whole | None = None,
        to: Whole | None = None,
        log_x: bool | None = None,
        log_y: bool | None = None,
        y_range: str | Sequence[float] | None = None,
        interval: str | None = None,
        confidence: Real | None = None,
        title: str | None = None,
        x_label: str | None = None,
        y_label: str | None = None,
        no_caption: bool | None = None,
        size: str | None = None,
        font_size: Real | None = None,
        dpi: Whole | None = None,
        **others: Any,
    ) -> "Axes":
        """Draws a chart with matplotlib, and gives its Axes.

        `chart` is population (the default), activity, unrest, damage, occupancy, settling, sweep,
        mean_density, mean_activity, census, avalanches or histogram. The options are those of
        `soupstat plot`, with `from_` for `--from`. Of several panels it gives the first, or the
        picture, and `ax.figure.axes` has all. Drawn into your own `ax`, a chart has no caption.

        >>> import soupstat
        >>> ax = soupstat.run().plot(to=1000, size="3.4x2.5in", no_caption=True)
        >>> ax.get_xlabel()
        'generation'
        >>> ax.figure.savefig("figure2.pdf")  # doctest: +SKIP
        """
        try:
            from . import _draw
        except ModuleNotFoundError as error:
            if (error.name or "").partition(".")[0] != "matplotlib":
                raise
            raise ModuleNotFoundError(
                "plot needs matplotlib; install it with: pip install matplotlib", name="matplotlib"
            ) from None
        if size is not None and not isinstance(size, str):
            raise ValueError('size: give the figure\'s size with its unit, like "3.4x2.5in"')
        options = texts(
            chart=chart,
            x=x,
            y=y,
            band=band,
            condition=condition,
            to=to,
            log_x=log_x,
            log_y=log_y,
            y_range=y_range,
            interval=interval,
            confidence=confidence,
            title=title,
            x_label=x_label,
            y_label=y_label,
            no_caption=no_caption,
            size=size,
            font_size=font_size,
            dpi=dpi,
            **{"from": from_} | others,
        )
        figure = self._results.figure(list(options.items()))
        warn(figure["notes"])
        return _draw.draw(figure, ax, options)

    def worlds(
        self,
        run: Wholes | None = None,
        generation: Wholes | None = None,
        condition: Whole = 0,
        *,
        window: Window | None = None,
        threads: Whole | None = None,
        engine: str | None = None,
        progress: bool | None = None,
    ) -> Cells:
        """Gives worlds back as booleans, by running them again.

        The shape is runs × height × width, or with several generations runs × generations ×
        height × width. The default is all runs at the last generation. `window` is a part of each
        world, as `(x, y, width, height)` or `"X,Y,WxH"`, and the plane needs one.

        >>> import soupstat
        >>> results = soupstat.run(size="30x20")
        >>> results.worlds(run=range(5), generation=[0, 100]).shape
        (5, 2, 20, 30)
        """
        keywords = texts(
            run=run,
            generation=generation,
            condition=condition,
            window=window,
            threads=threads,
            engine=engine,
        )
        worlds = _arrays.collect(self._results.replay(keywords), progress)
        return worlds[:, 0] if worlds.shape[1] == 1 else worlds

    def apply(
        self,
        function: Callable[[Cells], Any],
        generation: Wholes | None = None,
        *,
        run: Wholes | None = None,
        condition: Wholes | None = None,
        window: Window | None = None,
        batch: bool = False,
        threads: Whole | None = None,
        engine: str | None = None,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Measures worlds with your own function, holding only a few at a time.

        `function(world)` gets a 2-D array of booleans for each condition, run and generation. The
        default is all conditions and runs, at the last generation. The table has the columns
        condition, run, generation and value, or a column for each key if the function returns a
        dict. With `batch=True` it gets a stack of worlds, and returns a value for each.

        >>> import soupstat
        >>> soupstat.run(runs=2).apply(lambda world: world[0].any(), generation=0)
           condition  run  generation  value
        0          0    0           0   True
        1          0    1           0   True
        """
        if not callable(function):
            raise ValueError(f"function: expected something to call, not {function!r:.40}")
        keywords = texts(
            run=run, generation=generation, window=window, threads=threads, engine=engine
        )

        def replay_of(number: int) -> _lib.Replay:
            return self._results.replay(keywords | texts(condition=number))

        conditions = self._results.chosen_conditions(texts(condition=condition))
        return _apply.apply(function, conditions, replay_of, batch, progress)

    def animate(
        self,
        run: Whole | None = None,
        generations: Whole | None = None,
        condition: Whole = 0,
        *,
        avalanche: Whole | None = None,
        start: Whole = 0,
        every: Whole = 1,
        delay: Real | None = None,
        scale: Whole | None = None,
    ) -> Animation:
        """One run as a looping GIF, which plays in a notebook and has `.save()`.

        It shows `every`th of so many `generations` from `start`; by default the whole of the first
        run. `delay` is the seconds between frames, and `scale` the pixels to a cell's side.
        With `avalanche`, it shows that one of the run from its flip to its end.

        >>> import soupstat
        >>> soupstat.run().animate(run=11, generations=400).save("run11.gif")  # doctest: +SKIP
        """
        keywords = texts(
            run=run,
            generations=generations,
            condition=condition,
            avalanche=avalanche,
            start=start,
            every=every,
            delay=delay,
            scale=scale,
        )
        return Animation(self._results.gif(keywords))

    def _description(self) -> tuple[str, str]:
        """The experiment, and its key figures."""
        settings = ", ".join(f"{key}={_short(value)}" for key, value in self.experiment.items())
        lines = self._results.key_figures()
        if not self.finished:
            lines.insert(0, "Unfinished: the tables hold only the runs that were done.")
        return settings, "\n".join(lines)

    def __repr__(self) -> str:
        return "Results of {}\n{}".format(*self._description())

    def _repr_html_(self) -> str:
        settings, figures = map(html.escape, self._description())
        words = f"<p><b>Results</b> of <code>{settings}</code></p>"
        words += f'<pre style="white-space: pre-wrap">{figures}</pre>'
        is_long_sweep = self._results.experiment().conditions() > _MOST_CURVES
        chart = "sweep" if is_long_sweep else "population"
        try:
            png = self._results.png([("chart", chart), ("size", "1280x800")])
        except ValueError as reason:
            return f"{words}<p>{html.escape(str(reason))}</p>"
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        return f'{words}<img src="{source}" width="640" alt="The {chart} chart">'


def _short(value: object) -> str:
    if isinstance(value, list) and len(value) > _MOST_VALUES_SHOWN:
        return f"[{value[0]!r}, {value[1]!r}, …, {value[-1]!r}]"
    return repr(value)

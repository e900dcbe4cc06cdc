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
from ._keywords import (
    Path,
    Real,
    Whole,
    Wholes,
    Window,
    note_no_gpu,
    path,
    plain_signature,
    texts,
    warn,
)
from ._progress import ProgressBar
from ._report import Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# With more conditions than this, a notebook shows their final densities instead of their curves.
_MOST_CURVES = 8
# A swept setting with more values than this is abbreviated when the results are shown.
_MOST_VALUES_SHOWN = 8


class Results:
    """The tables, charts and worlds of an experiment, as `run`, `load` and `merge` return them.

    Each table is a DataFrame with the columns of the CSV file of the same name. As the last value
    of a notebook cell, a `Results` shows its settings, key figures and chart. It can be pickled,
    but only a results folder is sure to open in a later version of soupstat.

    Attributes
    ----------
    summary : pandas.DataFrame
        Statistics across the runs, for each condition and recorded generation.
    conditions : pandas.DataFrame
        The settings and final statistics of each condition.
    runs : pandas.DataFrame
        How each run began and ended.
    populations : pandas.DataFrame
        The populations of single runs over time.
    census, occupancy, avalanches : pandas.DataFrame or None
        Further tables, which are None unless the experiment asked for them.
    experiment : dict
        The settings, by keyword of `run`.
    finished : bool
        Whether all runs are done.
    shard : str or None
        Which share of the runs the tables hold, such as "2/4". None if they hold all shares, as
        after `soupstat.merge`.

    Methods
    -------
    plot
        Draw a chart with matplotlib.
    worlds
        Get the cells of any runs at any generations, as an array.
    apply
        Measure the worlds with your own function.
    animate
        Make a GIF of one run.
    report
        Make one page to hand in.

    Examples
    --------
    >>> import soupstat
    >>> results = soupstat.run(runs=10, density=[0.2, 0.5], generations=101)
    >>> results.conditions[["density", "runs"]]
       density  runs
    0      0.2    10
    1      0.5    10
    """

    def __init__(self, source: _lib.Results | str, finished: bool) -> None:
        """Internal. Call `run` or `load` to get results."""
        # A string is the path of a results folder, which is read on first use.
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
        """Whether all runs are done. If not, the tables hold only the runs that are."""
        return self._finished

    @property
    def shard(self) -> str | None:
        """Which share of the runs the tables hold, such as "2/4". None if they hold all shares."""
        return self._results.shard()

    @property
    def experiment(self) -> dict[str, Any]:
        """The settings as a dict of keywords for `run`, including the seed that was used."""
        return self._results.experiment().settings()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Statistics of the population, with one row per condition and recorded generation.

        The columns are condition, generation, runs, mean, sd, se, ci_low, ci_high, min, max and
        settled (how many runs had settled by then). `measure` and `quantiles` add more.
        """
        return cast(pd.DataFrame, _tables.frame(self._results, "summary"))

    @cached_property
    def populations(self) -> pd.DataFrame:
        """The populations of single runs, with one row per run and recorded generation.

        The columns are condition, run, generation and population, and `measure` adds more. The
        keyword `series` of `run` decides how many runs are included.
        """
        return cast(pd.DataFrame, _tables.frame(self._results, "populations"))

    @cached_property
    def runs(self) -> pd.DataFrame:
        """How each run began and ended, with one row per run.

        The columns are condition, run, initial_population, final_population, settled (0 or 1),
        settled_at and period. The last two are missing if the run did not settle. `burn_in` adds
        mean_density and mean_activity, and `measure="variance"` adds var_density and var_activity.
        """
        return cast(pd.DataFrame, _tables.frame(self._results, "runs"))

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """The settings and final statistics of each condition, with one row per condition.

        final_mean is the mean population at the last generation, and final_ci_low and final_ci_high
        are its confidence interval. Other columns include final_density, extinct and settled (both
        counts of runs), extinct_share and settled_share, and the lifespans mean_settled_at,
        median_settled_at and max_settled_at.
        """
        return cast(pd.DataFrame, _tables.frame(self._results, "conditions"))

    @cached_property
    def census(self) -> pd.DataFrame | None:
        """The objects in the final worlds, or None without `census=True`.

        There is one row per condition and kind of object. The columns are condition, apgcode, name,
        count, per_run with its interval ci_low and ci_high, cells, share and first_run.
        """
        return _tables.frame(self._results, "census")

    @cached_property
    def occupancy(self) -> pd.DataFrame | None:
        """How often each cell ends alive, or None without `measure="occupancy"`.

        There is one row per condition and cell. The columns are condition, x, y, count (the runs in
        which the cell ends alive) and share.
        """
        return _tables.frame(self._results, "occupancy")

    @cached_property
    def avalanches(self) -> pd.DataFrame | None:
        """One row per avalanche, or None without the keyword `avalanches`.

        The columns are condition, run, avalanche, x and y (the flipped cell), duration, size,
        period and population. Write `table["size"]`, since `table.size` is an attribute of pandas.
        """
        return _tables.frame(self._results, "avalanches")

    @plain_signature
    def plot(
        self,
        chart: str | None = None,
        ax: "Axes | None" = None,
        *,
        x: str | None = None,
        y: str | None = None,
        more: "Results | Path | Sequence[Results | Path]" = (),
        baseline: Whole | None = None,
        band: str | None = None,
        condition: Wholes | None = None,
        from_: Whole | None = None,
        to: Whole | None = None,
        single_runs: Whole | None = None,
        bins: Whole | None = None,
        linear_x: bool | None = None,
        log_x: bool | None = None,
        log_y: bool | None = None,
        y_range: str | Sequence[float] | None = None,
        interval: str | None = None,
        simultaneous: bool | None = None,
        confidence: Real | None = None,
        title: str | None = None,
        x_label: str | None = None,
        y_label: str | None = None,
        no_caption: bool | None = None,
        size: str | None = None,
        font_size: Real | None = None,
        dpi: Whole | None = None,
        table: Path | None = None,
        progress: bool | None = None,
        label: str | None = None,
        **others: Any,
    ) -> "Axes":
        """Draw a chart with matplotlib.

        The options are those of the command `soupstat plot`.

        Parameters
        ----------
        chart : str, optional
            "population", "activity", "unrest", "damage", "occupancy", "settling", "sweep",
            "mean_density", "mean_activity", "census", "avalanches", "avalanche_sizes", "histogram"
            or "ranking". The default is "population", or "sweep" if `x` or `y` needs it.
        ax : matplotlib.axes.Axes, optional
            The Axes to draw in, instead of a new figure. The chart then has no caption. If the Axes
            already show something, the limits and the legend cover both, and the colours differ.
        x : str, optional
            The swept setting on the horizontal axis of a sweep, such as "density".
        y : str, optional
            The values to draw. For a chart over time: "population", "density" or a measure. For a
            sweep or a ranking: an estimate in `conditions`, or a measure at the last generation.
            For a histogram: a column of `runs`.
        more : Results or path, or a list of them, optional
            Further results for the same chart. Their conditions are numbered on, as by `compare`.
        baseline : int, optional
            Draw each curve minus that of this condition, with the interval of the difference.
        band : {"interval", "quantiles"}, default "interval"
            What the ribbon around the mean shows. "quantiles" needs that keyword of `run`.
        condition : int or list of int, optional
            Draw only these conditions.
        from_, to : int, optional
            The first and the last generation to draw.
        single_runs : int, optional
            How many runs are drawn behind the mean, or 0 for none. The default is up to 30.
        bins : int, optional
            The number of bins of a histogram.
        linear_x : bool, optional
            Make the horizontal axis linear, as after ``every="log"``.
        log_x, log_y : bool, optional
            Make an axis logarithmic.
        y_range : (float, float), optional
            The range of the vertical axis, or of the colours of a heat map or an occupancy chart.
        interval : {"auto", "t", "z", "bootstrap"}, optional
            The kind of confidence interval. The default is the experiment's.
        simultaneous : bool, default False
            Draw a band that holds for all generations of a curve at once.
        confidence : float, optional
            The confidence level. The default is the experiment's.
        title, x_label, y_label : str, optional
            Text to use instead of the usual. An empty string leaves it out. As everywhere in
            matplotlib, `$…$` is mathematics.
        no_caption : bool, default False
            Leave out the caption, which says what was run.
        size : str, optional
            The size of the figure: "3.4x2.5in", "8.6x6cm", or in pixels "1600x1000".
        font_size : float, optional
            The size of the text in points. For a size on paper, the default is 8.
        dpi : int, optional
            The pixels per inch. For a size on paper, the default is 300.
        table : path, optional
            A .csv file that gets the numbers that the chart shows.
        progress : bool, optional
            Show a bar while intervals are resampled. By default, only in a terminal or a notebook.
        label : str, optional
            A name for this chart in the legend, to tell it from others in the same `ax`.

        Returns
        -------
        matplotlib.axes.Axes
            The chart's Axes. Of several panels, this is the first that shows an image, or else the
            first, and `ax.figure.axes` has them all.

        Raises
        ------
        ValueError
            If the experiment did not record what the chart needs, or an option does not apply.
        ModuleNotFoundError
            If matplotlib is not installed.

        Examples
        --------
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
            baseline=baseline,
            band=band,
            condition=condition,
            to=to,
            single_runs=single_runs,
            bins=bins,
            linear_x=linear_x,
            log_x=log_x,
            log_y=log_y,
            y_range=y_range,
            interval=interval,
            simultaneous=simultaneous,
            confidence=confidence,
            title=title,
            x_label=x_label,
            y_label=y_label,
            no_caption=no_caption,
            size=size,
            font_size=font_size,
            dpi=dpi,
            table=None if table is None else path("table", table),
            **{"from": from_} | others,
        )
        sources: list[_lib.Results | str] = [self._results]
        for one in more if isinstance(more, list | tuple) else [more]:
            sources.append(one._results if isinstance(one, Results) else path("more", one))
        with ProgressBar(progress) as bar:
            figure = _lib.chart(sources, list(options.items()), bar.show)
        warn(figure["notes"])
        return _draw.draw(figure, ax, options, label)

    @plain_signature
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
        """Get the cells of any runs at any generations, by simulating the runs again.

        Parameters
        ----------
        run : int, list or range, optional
            The runs, numbered from 0. The default is all of them.
        generation : int, list or range, optional
            The generations. The default is the experiment's last, and later ones are allowed.
        condition : int, default 0
            The condition, as numbered in `conditions`.
        window : (int, int, int, int), optional
            Take only this rectangle of each world, as (x, y, width, height). Required on the plane.
        threads, engine, progress : optional
            As for `soupstat.run`. They do not change the result.

        Returns
        -------
        numpy.ndarray of bool
            The shape is runs × height × width, or with several generations runs × generations ×
            height × width. A single run keeps its axis.

        Raises
        ------
        ValueError
            If there is no such run or condition, or the window does not fit the world.
        MemoryError
            If the array would not fit in memory. `apply` holds only some worlds at a time.

        Examples
        --------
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
        note_no_gpu("worlds", engine)
        worlds = _arrays.collect(self._results.replay(keywords), progress)
        return worlds[:, 0] if worlds.shape[1] == 1 else worlds

    @plain_signature
    def apply(
        self,
        function: Callable[[Cells], Any],
        generation: Wholes | None = None,
        *,
        run: Wholes | None = None,
        condition: Wholes | None = None,
        window: Window | None = None,
        batch: bool = False,
        expand: bool = False,
        threads: Whole | None = None,
        engine: str | None = None,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Measure the worlds with your own function.

        The runs are simulated again, and only a few batches of worlds are in memory at a time.

        Parameters
        ----------
        function : callable
            Called as `function(world)` for each condition, run and generation, with a 2-D array of
            booleans. It returns a value, or a dict of values. Its exceptions are passed on.
        generation : int, list or range, optional
            The generations. The default is the last.
        run, condition : int, list or range, optional
            The runs and the conditions. The default is all of them.
        window : (int, int, int, int), optional
            Take only this rectangle of each world, as (x, y, width, height). Required on the plane.
        batch : bool, default False
            Call `function` with many worlds at once, as an array of n × height × width. It must
            then return n values, or a dict with n values for each key.
        expand : bool, default False
            Let `function` return a 1-D array or a Series, such as a correlation by distance, and
            give each of its items a row. With `batch`, it returns one of those for each world.
        threads, engine, progress : optional
            As for `soupstat.run`. They do not change the result.

        Returns
        -------
        pandas.DataFrame
            One row per world, with the columns condition, run, generation and value. If `function`
            returns a dict, each key becomes a column in place of value. With `expand` there is a
            row per item, whose entry is its place in the array or its label in the Series.

        Raises
        ------
        ValueError
            If there is no such run or condition, or what `function` returns does not fit a table.

        See Also
        --------
        soupstat.summarise : Means and confidence intervals of the returned table.

        Examples
        --------
        Whether the top row of each soup has a live cell:

        >>> import soupstat
        >>> soupstat.run(runs=2).apply(lambda world: world[0].any(), generation=0)
           condition  run  generation  value
        0          0    0           0   True
        1          0    1           0   True
        """
        if not callable(function):
            raise ValueError(f"function: expected something to call, not {function!r:.40}")
        note_no_gpu("apply", engine)
        keywords = texts(
            run=run,
            generation=generation,
            condition=condition,
            window=window,
            threads=threads,
            engine=engine,
        )
        return _apply.apply(function, self._results.replay_each(keywords), batch, expand, progress)

    @plain_signature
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
        """Make a looping GIF of one run.

        Parameters
        ----------
        run : int, optional
            The run to show. The default is the first.
        generations : int, optional
            How many generations to cover, from `start` on. The default is the rest of the run.
            A notebook then shows only as many frames as fit in 2 MB, but `save` writes them all.
        condition : int, default 0
            The condition, as numbered in `conditions`.
        avalanche : int, optional
            Show this avalanche of the run instead, from its flip until it has settled.
        start : int, default 0
            The first generation shown.
        every : int, default 1
            Show only every Kth generation.
        delay : float, default 0.05
            The seconds between frames.
        scale : int, optional
            The width of a cell in pixels. The default gives a picture of about 400 pixels.

        Returns
        -------
        Animation
            The GIF, which plays in a notebook. Its `save` method writes it to a file.

        Raises
        ------
        ValueError
            If there is no such run, condition or avalanche, or the picture would be too large.

        Examples
        --------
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
        return Animation(self._results.gif(keywords), shows_all=generations is not None)

    def report(self) -> Report:
        """Make one page of HTML to hand in, just as `soupstat report` does.

        It has the question, the findings, the charts, a paragraph on the methods, what limits the
        conclusion, and a command that gives the same tables again.

        Returns
        -------
        Report
            The page, which shows itself in a notebook. Its `save` method writes it to a file.

        Examples
        --------
        >>> import soupstat
        >>> soupstat.run().report().save("report.html")  # doctest: +SKIP
        """
        return Report(self._results.report())

    def _description(self) -> tuple[str, str]:
        """Returns the settings and the key figures as text."""
        idle = self._results.experiment().idle_settings()
        in_use = {key: value for key, value in self.experiment.items() if key not in idle}
        settings = ", ".join(f"{key}={_short(value)}" for key, value in in_use.items())
        lines = self._results.key_figures()
        if not self.finished:
            lines.insert(0, "Unfinished: the tables hold only the runs that were done.")
        if self.shard is not None:
            settings += f", shard={self.shard!r}"
            held = self.conditions["runs"].sum()
            whole = self.experiment["runs"] * self._results.experiment().conditions()
            lines.insert(0, f"Shard {self.shard}: the tables hold {held:,} of {whole:,} runs.")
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

"""A matplotlib figure as plain data, for tests, and as pixels, for people. Importing this imports no matplotlib."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

_MOST_PIXELS = 900  # along the longer side


@dataclass(frozen=True, eq=False)
class Series:
    kind: str  # "line", "points", "bars" or "image"
    label: str
    x: np.ndarray  # dates are days since 1970; a bar's is its middle, also where the bars are horizontal
    y: np.ndarray  # a bar's length, or an image's whole table
    names: list[str]  # what the axis says at each x, if it names them all
    is_horizontal: bool = False  # of bars
    is_stacked: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    xlabel: str
    ylabel: str
    xscale: str
    yscale: str
    legend: list[str]
    series: list[Series]


@dataclass(frozen=True, eq=False)
class Plot(Panel):
    """A figure. Its own fields are those of its first panel."""

    panels: list[Panel]


def plot_of(panels: list[Panel]) -> Plot:
    first = panels[0] if panels else Panel("", "", "", "linear", "linear", [], [])
    return Plot(**vars(first), panels=panels)


def figure_in(value: Any) -> Any:
    """The figure of whatever plotting functions return: itself, its axes, an artist or several. Or else None."""
    if "matplotlib.figure" not in sys.modules:
        return None
    if isinstance(value, np.ndarray) and value.dtype == object and value.size:
        value = value.flat[0]
    elif isinstance(value, tuple | list) and value:
        value = value[0]
    is_drawing = any(kind.__module__.partition(".")[0] in {"matplotlib", "seaborn"} for kind in type(value).__mro__)
    is_display = hasattr(type(value), "plot") and "figure_" in getattr(value, "__dict__", ())  # scikit-learn's
    figure = getattr(value, "figure", None) if is_drawing else value.figure_ if is_display else None
    return figure if isinstance(figure, sys.modules["matplotlib.figure"].Figure) else None


def is_empty(figure: Any) -> bool:
    return not any(axes.has_data() for axes in figure.axes)


def end_figures() -> Any:
    """Closes pyplot's figures, as Jupyter does when it shows them. Returns the last that is not empty, or None."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if not pyplot or not pyplot.get_fignums():
        return None
    drawn = [figure for figure in map(pyplot.figure, pyplot.get_fignums()) if not is_empty(figure)]
    pyplot.close("all")
    return drawn[-1] if drawn else None


def pixels_of(figure: Any) -> np.ndarray:
    """Rows of red, green and blue."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    canvas = FigureCanvasAgg(figure)
    figure.set_dpi(min(100, _MOST_PIXELS / max(figure.get_size_inches())))
    figure.set_facecolor(figure.get_facecolor()[:3])
    with suppress(Exception):  # or labels that Jupyter shows may fall outside; not every layout allows it
        figure.tight_layout()
    canvas.draw()  # type: ignore[no-untyped-call]
    return np.asarray(canvas.buffer_rgba())[..., :3]  # type: ignore[no-untyped-call]


def read_figure(figure: Any) -> Plot:
    panels = [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]
    return plot_of([_panel(axes, figure) for axes in panels])


def _panel(axes: Any, figure: Any) -> Panel:
    legends = filter(None, [axes.get_legend(), *figure.legends])
    return Panel(
        title=" ".join(filter(None, map(axes.get_title, ("left", "center", "right")))) or figure.get_suptitle(),
        xlabel=_shared_label(axes, "x") or figure.get_supxlabel(),
        ylabel=_shared_label(axes, "y") or figure.get_supylabel(),
        xscale=axes.get_xscale(),
        yscale=axes.get_yscale(),
        legend=[text.get_text() for legend in legends for text in legend.get_texts()],
        series=[series for series in _series(axes) if series.y.size],
    )


def _shared_label(axes: Any, axis: str) -> str:
    sharing = [axes, *getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)]
    return next(filter(None, (getattr(each, f"get_{axis}label")() for each in sharing)), "")


def _series(axes: Any) -> Iterator[Series]:
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.container import BarContainer, ErrorbarContainer

    def series(kind: str, artist: Any, x: Any, y: Any, is_horizontal: bool = False, is_stacked: bool = False) -> Series:
        label, x = str(artist.get_label() or ""), _floats(x)
        names = _names(axes.yaxis if is_horizontal else axes.xaxis, x)
        return Series(kind, "" if label.startswith("_") else label, x, _floats(y), names, is_horizontal, is_stacked)

    caps = {cap for each in axes.containers if isinstance(each, ErrorbarContainer) for cap in each.lines[1]}
    for line in (line for line in axes.lines if line not in caps):
        kind = "points" if line.get_linestyle() == "None" or not line.get_linewidth() else "line"
        yield series(kind, line, *_points_of(line))
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            yield series("points", collection, *_floats(collection.get_offsets()).T)
    for bars in (each for each in axes.containers if isinstance(each, BarContainer)):
        is_horizontal = bars.orientation == "horizontal"
        across, along = (1, 0) if is_horizontal else (0, 1)
        middles, lengths = [bar.get_center()[across] for bar in bars], [bar.get_bbox().size[along] for bar in bars]
        yield series("bars", bars, middles, lengths, is_horizontal, any(bar.xy[along] for bar in bars))
    for outline in axes.patches:
        if steps := _steps_of(outline):
            yield series("bars", outline, *steps)
    for image in [*axes.images, *(each for each in axes.collections if isinstance(each, QuadMesh))]:
        yield series("image", image, [], image.get_array())


def _floats(values: Any) -> np.ndarray:
    return np.asarray(np.ma.filled(np.ma.asarray(values, float), np.nan))


def _points_of(line: Any) -> tuple[Any, Any]:
    if type(line).__name__ == "AxLine" and line.get_xy1():  # it has no ends, and no data
        (x, y), slope = line.get_xy1(), line.get_slope()
        return tuple(zip((x, y), line.get_xy2() or (x + 1, y + slope), strict=True))  # type: ignore[return-value]
    return _line_positions(line), line.get_xydata()[:, 1]


def _steps_of(patch: Any) -> tuple[Any, Any] | None:
    """The middles and heights of a histogram that is drawn as its outline."""
    if type(patch).__name__ != "Polygon":
        return None
    x, y = patch.get_xy().T
    x, y = (each[: 2 + int(x.argmax())] for each in (x, y))  # a filled one then goes back along the axis
    is_stairs = len(x) > 4 and np.array_equal(x[::2], x[1::2]) and np.array_equal(y[1:-1:2], y[2::2])
    return ((x[:-2:2] + x[2::2]) / 2, y[1:-1:2]) if is_stairs else None


def _line_positions(line: Any) -> Any:
    """pandas counts dates in periods of its own choosing, where matplotlib counts days."""
    from matplotlib.dates import date2num

    given = np.ravel(np.asarray(line.get_xdata(), object))
    if given.size and hasattr(given[0], "to_timestamp"):
        return date2num([period.to_timestamp() for period in given])  # type: ignore[no-untyped-call]
    positions = line.get_xydata()[:, 0]
    frequency = getattr(line.axes, "freq", None)
    if frequency and given.size and not isinstance(given[0], date):
        with suppress(Exception):  # it was not pandas that drew this line
            periods = sys.modules["pandas"].PeriodIndex.from_ordinals(positions.astype(int), freq=frequency)
            return date2num(periods.to_timestamp())  # type: ignore[no-untyped-call]
    return positions


def _names(axis: Any, positions: np.ndarray) -> list[str]:
    if type(axis.get_major_formatter()).__name__ not in {"StrCategoryFormatter", "FixedFormatter", "FuncFormatter"}:
        return []
    ticks = np.asarray(axis.get_majorticklocs(), float)
    if not 0 < positions.size <= ticks.size <= 1000:
        return []
    texts = axis.get_major_formatter().format_ticks(ticks)
    distances = np.abs(positions[:, None] - ticks)
    return [str(texts[nearest]) for nearest in distances.argmin(1)] if (distances.min(1) < 0.5).all() else []

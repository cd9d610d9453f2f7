"""A matplotlib figure as plain data, for tests. Importing this imports no matplotlib."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np

_MOST_NAMES = 1000  # on one axis


@dataclass(frozen=True, eq=False)
class Series:
    kind: str  # "line", "points", "bars", "boxes" or "image"
    label: str
    x: np.ndarray  # dates are days since 1970; a bar's is its middle, also where the bars are horizontal
    y: np.ndarray  # a bar's length, five values for each box, or an image's whole table
    names: list[str]  # what the axis says at each x, if it names them
    is_horizontal: bool = False  # of bars and boxes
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


class _Entry(NamedTuple):
    """Of a legend. A patch has the kind "bars", and may stand for points too."""

    text: str
    kind: str
    colour: str
    style: object


class _Box(NamedTuple):
    place: float
    values: list[float]  # the whiskers' ends, the quartiles and the median, in rising order
    is_horizontal: bool
    lines: list[Any]


def plot_of(panels: list[Panel]) -> Plot:
    first = panels[0] if panels else Panel("", "", "", "linear", "linear", [], [])
    return Plot(**vars(first), panels=panels)


def read_figure(figure: Any) -> Plot:
    panels = [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]
    return plot_of([_panel(axes, figure) for axes in panels])


def _panel(axes: Any, figure: Any) -> Panel:
    legend = [entry for each in (axes.get_legend(), *figure.legends) if each for entry in _entries(each)]
    return Panel(
        title=" ".join(filter(None, map(axes.get_title, ("left", "center", "right")))) or figure.get_suptitle(),
        xlabel=_shared_label(axes, "x") or figure.get_supxlabel(),
        ylabel=_shared_label(axes, "y") or figure.get_supylabel(),
        xscale=axes.get_xscale(),
        yscale=axes.get_yscale(),
        legend=[entry.text for entry in legend],
        series=[] if axes.name == "3d" else [series for series in _series(axes, legend) if series.y.size],
    )


def _shared_label(axes: Any, axis: str) -> str:
    sharing = [axes, *getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)]
    return next(filter(None, (getattr(each, f"get_{axis}label")() for each in sharing)), "")


def _series(axes: Any, legend: list[_Entry]) -> Iterator[Series]:
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.container import BarContainer, ErrorbarContainer

    def series(kind: str, artist: Any, x: Any, y: Any, **layout: bool) -> Series:
        label, x = str(artist.get_label() or ""), _floats(x)
        names = _names(axes.yaxis if layout.get("is_horizontal") else axes.xaxis, x)
        return Series(kind, "" if label.startswith("_") else label, x, _floats(y), names, **layout)

    taken = {cap for each in axes.containers if isinstance(each, ErrorbarContainer) for cap in each.lines[1]}
    boxes = list(_boxes(axes.lines))
    if boxes:
        taken.update(line for box in boxes for line in box.lines)
        places = [box.place for box in boxes for _ in box.values]
        values = [value for box in boxes for value in box.values]
        found = series("boxes", boxes[0].lines[0], places, values, is_horizontal=boxes[0].is_horizontal)
        ranks = _floats(np.unique(places, return_inverse=True)[1])
        is_named = found.names != [f"{rank + 1:g}" for rank in ranks]  # matplotlib numbers them by itself
        yield _drawn(replace(found, label="", x=ranks) if is_named else replace(found, label="", x=ranks + 1, names=[]))
    for line in (line for line in axes.lines if line not in taken):
        yield from _in_groups(series(_kind_of(line), line, *_points_of(line)), [line], legend)
    for points in (each for each in axes.collections if isinstance(each, PathCollection)):
        yield from _in_groups(series("points", points, *_floats(points.get_offsets()).T), [points], legend)
    for bars in (each for each in axes.containers if isinstance(each, BarContainer)):
        is_horizontal = bars.orientation == "horizontal"
        across, along = (1, 0) if is_horizontal else (0, 1)
        middles, lengths = [bar.get_center()[across] for bar in bars], [bar.get_bbox().size[along] for bar in bars]
        is_stacked = any(bar.xy[along] for bar in bars)
        found = series("bars", bars, middles, lengths, is_horizontal=is_horizontal, is_stacked=is_stacked)
        yield from _in_groups(found, bars, legend)
    for outline in axes.patches:
        if steps := _steps_of(outline):
            yield series("bars", outline, *steps)
    for image in [*axes.images, *(each for each in axes.collections if isinstance(each, QuadMesh))]:
        yield series("image", image, [], image.get_array())


def _drawn(series: Series, chosen: Any = True) -> Series:
    """Without the missing values, which nobody sees."""
    kept = np.isfinite(series.x) & np.isfinite(series.y) & chosen
    return replace(series, x=series.x[kept], y=series.y[kept], names=list(compress(series.names, kept)))


def _in_groups(series: Series, artists: Sequence[Any], legend: list[_Entry]) -> Iterator[Series]:
    """As a reader sees it: a series for each colour that the legend explains, under the legend's words."""
    colours = [colour for artist in artists for colour in _colours(artist)] if legend else []
    distinct = list(dict.fromkeys(colours))
    if not 0 < len(distinct) <= len(legend) or (len(distinct) > 1 and len(colours) != len(series.x)):
        yield _drawn(series)
        return
    for colour in distinct:
        is_line = series.kind == "line"
        entries = [entry for entry in legend if entry.colour == colour and (entry.kind == "line") == is_line]
        if len(entries) > 1:
            entries = [entry for entry in entries if (entry.kind, entry.style) == (series.kind, _style(artists[0]))]
        label = entries[0].text if len(entries) == 1 else series.label
        yield _drawn(replace(series, label=label), np.array([each == colour for each in colours]) | (len(distinct) < 2))


def _entries(legend: Any) -> Iterator[_Entry]:
    for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False):
        yield _Entry(text.get_text(), _kind_of(handle), next(iter(_colours(handle)), ""), _style(handle))


def _kind_of(artist: Any) -> str:
    if hasattr(artist, "get_xydata"):
        return "points" if artist.get_linestyle() == "None" or not artist.get_linewidth() else "line"
    return "points" if hasattr(artist, "get_offsets") else "bars"


def _style(artist: Any) -> object:
    return (artist.get_linestyle(), artist.get_marker()) if hasattr(artist, "get_xydata") else None


def _colours(artist: Any) -> list[str]:
    from matplotlib.colors import to_hex, to_rgba_array

    if hasattr(artist, "get_xydata"):
        is_filled = _kind_of(artist) == "points" and not np.array_equal(artist.get_markerfacecolor(), "none")
        colours = artist.get_markerfacecolor() if is_filled else artist.get_color()
    elif hasattr(artist, "get_offsets"):
        artist.update_scalarmappable()  # which drawing would do
        colours = artist.get_facecolor() if len(artist.get_facecolor()) else artist.get_edgecolor()
    else:
        colours = artist.get_facecolor() if hasattr(artist, "get_facecolor") else []
    distinct, places = np.unique(to_rgba_array(colours), axis=0, return_inverse=True)
    names = [to_hex(colour) for colour in distinct]
    return [names[place] for place in places.ravel()]


def _boxes(lines: Sequence[Any]) -> Iterator[_Box]:
    """matplotlib keeps only a box plot's loose lines: for each box two whiskers, any two caps, and the median."""
    corners = {line: points for line in lines if len(points := _floats(line.get_xydata()))}
    short = [points for line, points in corners.items() if len(points) == 2 and _kind_of(line) == "line"]
    for first, across in product(range(len(short) - 2), (0, 1)):
        low, high, *others = short[first : first + 5]
        place, along = low[0, across], 1 - across
        ends = [low[1, along], low[0, along], high[0, along], high[1, along]]
        median = others[-1] if [each[0, along] for each in others[:2]] == [ends[0], ends[3]] else others[0]
        values = [*ends[:2], median[0, along], *ends[2:]]
        is_crossed = (
            median[0, along] == median[1, along] and np.ptp(median[:, across]) and _is_at(median, across, place)
        )
        if is_crossed and {*low[:, across], *high[:, across]} == {place} and ends == sorted(ends):
            own = [line for line, points in corners.items() if _is_at(points, across, place)]
            yield _Box(round(place, 6), sorted(values), bool(across), own)


def _is_at(points: np.ndarray, axis: int, place: float) -> bool:
    return bool(abs((points[:, axis].min() + points[:, axis].max()) / 2 - place) < 1e-6)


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
    ticks, (places, each_place) = _floats(axis.get_majorticklocs()), np.unique(positions, return_inverse=True)
    if not (0 < ticks.size <= _MOST_NAMES and 0 < places.size <= _MOST_NAMES):
        return []
    texts = axis.get_major_formatter().format_ticks(ticks)
    distances = np.abs(places[:, None] - ticks)
    is_named = distances.min(1) < 0.5
    # On a line, pandas names only every so many of its places 0, 1, 2.
    if not (is_named.all() or (is_named.any() and np.array_equal(places, np.arange(places.size)))):
        return []
    names = [str(texts[nearest]) if named else "" for nearest, named in zip(distances.argmin(1), is_named, strict=True)]
    return [names[place] for place in each_place]

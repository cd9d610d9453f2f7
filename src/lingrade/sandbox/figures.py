"""Finding the figure that an answer drew, and its pixels, for people. Importing this imports no matplotlib."""

import sys
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np

_MOST_PIXELS = 900  # along the longer side
_closed: list[Any] = []  # the last figure that the notebook's code showed or closed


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
    """Closes pyplot's figures, as Jupyter does after a cell. Returns the last that is not empty, or None."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        watch_pyplot()
        if pyplot.get_fignums():
            pyplot.close("all")
    return _closed.pop() if _closed else None


def watch_pyplot() -> None:
    """As in Jupyter, `show` then ends the open figures. `end_figures` still finds one that was shown or closed."""
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    if not pyplot or hasattr(pyplot.close, "__wrapped__"):
        return
    close, managers = pyplot.close, sys.modules["matplotlib._pylab_helpers"].Gcf.figs

    @wraps(close)
    def keep_and_close(fig: Any = None) -> None:
        before = {number: managers[number].canvas.figure for number in sorted(managers)}
        close(fig)
        drawn = [figure for number, figure in before.items() if number not in managers and not is_empty(figure)]
        _closed[:] = drawn[-1:] or _closed

    @wraps(pyplot.show)
    def show(*args: object, **kwargs: object) -> None:
        keep_and_close("all")

    pyplot.close, pyplot.show = keep_and_close, show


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

"""What a student's notebook had saved in it, cleaned, and where in the handout it belongs."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from lingrade.notebooks.cells import lookup
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.master import Notebook, nbgrader_marks
from lingrade.reports.marking import clean

MAX_OUTPUTS_PER_CELL = 30
MAX_PAGE_MB = 25
# Misnested HTML takes time and memory in the square of its length.
MAX_HTML_TAGS = 4000
MAX_HTML_CHARACTERS = 200_000
MAX_SECONDS = 5  # of CPU time, during which the server answers nobody

_RASTER = ("image/png", "image/jpeg", "image/gif", "image/webp")
_INTERACTIVE = re.compile(r"javascript|widget|plotly|vega|bokeh")
_EMBEDDED = re.compile(r"<(?:script|iframe|img|svg|object|embed|video|audio|form|input)\b", re.IGNORECASE)
_PASTED_IMAGE = re.compile(r"data:image/\w+;base64,([\w+/=]+)")


@dataclass(frozen=True)
class Saved:
    """The outputs or pasted images of one cell."""

    number: int  # of the cell in the student's notebook
    code: str  # as HTML; empty where the page shows it already
    html: str


def saved_outputs(notebook: Notebook, shown: Sequence[dict[str, Any]]) -> dict[int, list[Saved]]:
    """By the index of the shown cell that they follow. A cell of the student's own follows the last one recognised."""
    places = _places(shown)
    found: dict[int, list[Saved]] = defaultdict(list)
    place, room, deadline = 0, MAX_PAGE_MB << 20, time.process_time() + MAX_SECONDS
    for number, cell in enumerate(notebook["cells"], 1):
        source = _text(cell.get("source")).strip()
        place = next((places[key] for key in _keys(cell, source) if key in places), place)
        parts: list[str] = []
        for part in _parts(cell, source):
            if len(parts) == MAX_OUTPUTS_PER_CELL:
                parts.append(clean.note(f"Outputs after the first {MAX_OUTPUTS_PER_CELL} are not shown."))
                break
            room -= len(part)
            if room < 0 or time.process_time() > deadline:
                parts.append(clean.note("The notebook's outputs are too large. None after this point is shown."))
                found[place].append(Saved(number, "", "".join(parts)))
                return dict(found)
            parts.append(part)
        if parts:
            differs = cell.get("cell_type") == "code" and source != _text(shown[place]["source"]).strip()
            found[place].append(Saved(number, clean.plain(source) if differs else "", "".join(parts)))
            room -= len(found[place][-1].code)
    return dict(found)


def _places(shown: Sequence[dict[str, Any]]) -> dict[tuple[str, str], int]:
    """Leaves out what two cells have in common, which tells nothing."""
    indices = defaultdict(list)
    for index, cell in enumerate(shown):
        for key in _keys(cell, _text(cell["source"]).strip()):
            if key[0] != "defines" or nbgrader_marks(cell).get("solution"):
                indices[key].append(index)
    return {key: found[0] for key, found in indices.items() if len(found) == 1}


def _keys(cell: dict[str, Any], source: str) -> list[tuple[str, str]]:
    """Ways to recognise a cell, the surest first."""
    grade_id = lookup(cell, "metadata", "nbgrader", "grade_id")
    keys = [("source", source), ("grade_id", _text(grade_id)), ("id", _text(cell.get("id")))]
    if cell.get("cell_type") == "code":
        keys += [("defines", name) for name in sorted(names_defined(source))]
    return [key for key in keys if key[1]]


def _parts(cell: dict[str, Any], source: str) -> Iterator[str]:
    outputs = map(_dict, _list(cell.get("outputs")))
    for kind, run in groupby(outputs, lambda output: output.get("output_type")):
        if kind == "stream":
            yield clean.plain("".join(_text(output.get("text")) for output in run))
        elif kind == "error":
            yield from (clean.plain(f"{_text(error.get('ename'))}: {_text(error.get('evalue'))}") for error in run)
        else:
            yield from (_display(_dict(output.get("data"))) for output in run)
    for attachment in _dict(cell.get("attachments")).values():
        yield _display(_dict(attachment))
    if cell.get("cell_type") == "markdown":  # Colab keeps a pasted image in the text
        yield from (clean.image(match[1]) for match in _PASTED_IMAGE.finditer(source))


def _display(data: dict[str, Any]) -> str:
    for kind in _RASTER:
        if kind in data:
            return clean.image(_text(data[kind]))
    if "image/svg+xml" in data:
        return clean.svg(_text(data["image/svg+xml"]))
    fallback = clean.plain(_text(data["text/plain"])) if "text/plain" in data else ""
    if any(_INTERACTIVE.search(kind) for kind in data):
        return fallback + clean.note("A script or widget is not shown.")
    source = _text(data.get("text/html"))
    if source:
        if len(source) > MAX_HTML_CHARACTERS or source.count("<") > MAX_HTML_TAGS:
            return fallback + clean.note("Very long HTML is not shown.")
        removed = clean.note("Scripts, controls and embedded files were removed.") if _EMBEDDED.search(source) else ""
        return clean.markup(source) + removed
    for kind, title in (("text/markdown", "Markdown"), ("text/latex", "LaTeX")):
        if kind in data:
            return clean.plain(_text(data[kind])) + clean.note(f"{title} is shown as it was typed.")
    unknown = clean.note("Content of another kind is not shown.") if data.keys() != {"text/plain"} else ""
    return fallback + unknown


def _text(value: object) -> str:
    if isinstance(value, list):
        value = "".join(line for line in value if isinstance(line, str))
    # JSON can hold half of a surrogate pair, which UTF-8 cannot.
    return value.replace("\r\n", "\n").encode("utf-8", "replace").decode() if isinstance(value, str) else ""


def _dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []

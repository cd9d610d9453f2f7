"""The outputs and pictures that a cell of a student's notebook had saved in it, cleaned."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from lingrade.reports.marking import clean
from lingrade.reports.marking.blind import Hide

MAX_OUTPUTS_PER_CELL = 30
# Misnested HTML takes time and memory in the square of its length.
MAX_HTML_TAGS = 4000
MAX_HTML_CHARACTERS = 200_000

_RASTER = ("image/png", "image/jpeg", "image/gif", "image/webp")
_INTERACTIVE = re.compile(r"javascript|widget|plotly|vega|bokeh")
_EMBEDDED = re.compile(r"<(?:script|iframe|img|svg|object|embed|video|audio|form|input)\b", re.IGNORECASE)
_PASTED_IMAGE = re.compile(r"data:image/\w+;base64,([\w+/=]+)")


def outputs_of(cell: dict[str, Any], hide: Hide) -> Iterator[str]:
    """Each as HTML."""
    outputs = _outputs(cell, hide)
    yield from islice(outputs, MAX_OUTPUTS_PER_CELL)
    if next(outputs, None) is not None:
        yield clean.note(f"Outputs after the first {MAX_OUTPUTS_PER_CELL} are not shown.")


def without_pasted_images(text: str) -> str:
    """They are shown as outputs."""
    return _PASTED_IMAGE.sub("pasted", text)


def _outputs(cell: dict[str, Any], hide: Hide) -> Iterator[str]:
    outputs = map(_dict, _list(cell.get("outputs")))
    for kind, run in groupby(outputs, lambda output: output.get("output_type")):
        if kind == "stream":
            yield clean.plain("".join(_text(output.get("text")) for output in run), hide)
        elif kind == "error":
            yield from (clean.plain(f"{_text(each.get('ename'))}: {_text(each.get('evalue'))}", hide) for each in run)
        else:
            yield from (_display(_dict(output.get("data")), hide) for output in run)
    for attachment in _dict(cell.get("attachments")).values():
        yield _display(_dict(attachment), hide)
    if cell.get("cell_type") == "markdown":  # Colab keeps a pasted image in the text
        yield from (clean.image(match[1]) for match in _PASTED_IMAGE.finditer(_text(cell.get("source"))))


def _display(data: dict[str, Any], hide: Hide) -> str:
    for kind in _RASTER:
        if kind in data:
            return clean.image(_text(data[kind]))
    if "image/svg+xml" in data:
        return clean.svg(_text(data["image/svg+xml"]))
    fallback = clean.plain(_text(data["text/plain"]), hide) if "text/plain" in data else ""
    if any(_INTERACTIVE.search(kind) for kind in data):
        return fallback + clean.note("A script or widget is not shown.")
    source = _text(data.get("text/html"))
    if source:
        if len(source) > MAX_HTML_CHARACTERS or source.count("<") > MAX_HTML_TAGS:
            return fallback + clean.note("Very long HTML is not shown.")
        removed = clean.note("Scripts, controls and embedded files were removed.") if _EMBEDDED.search(source) else ""
        return clean.markup(hide(source)) + removed
    for kind, title in (("text/markdown", "Markdown"), ("text/latex", "LaTeX")):
        if kind in data:
            return clean.plain(_text(data[kind]), hide) + clean.note(f"{title} is shown as it was typed.")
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

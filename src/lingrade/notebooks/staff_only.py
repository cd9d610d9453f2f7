"""What a master holds for staff alone, and keeping it out of all that students get."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lingrade.common.text import printable
from lingrade.errors import UserError

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
KINDS = (SOLUTION, HIDDEN_TESTS, MARK_SCHEME)
MARKER_LINE = re.compile(rf"^.*(BEGIN|END) ({'|'.join(KINDS)}).*\n?", re.MULTILINE)
_NEARLY_A_MARKER = re.compile(
    r"\W*(BEGIN|END)[\s_-]*(SOLUTIONS?|HIDDEN[\s_-]*TESTS?|MARK(ING)?[\s_-]*SCHEMES?)\W*", re.IGNORECASE
)
_CODE_OR_COMMENT = re.compile(r"(?P<code>(?P<fence>`+|~~~+).*?(?P=fence))|<!--.*?-->", re.DOTALL)

# Settings for the editor and for slides. Other metadata may hold outputs, such as widgets' state, or people's names.
_NOTEBOOK_METADATA = {"kernelspec", "language_info", "lingrade", "title", "authors", "toc", "rise", "accelerator"}
_CELL_METADATA = {"nbgrader", "tags", "jupyter", "editable", "deletable", "slideshow", "format", "raw_mimetype"}
_CELL_METADATA |= {"id", "cellView"}  # Colab's


def without(text: str, *kinds: str) -> str:
    return re.sub(rf"(?ms)^[^\n]*BEGIN ({'|'.join(kinds)}).*?END \1[^\n]*\n?", "", text)


def regions(text: str, *kinds: str) -> list[str]:
    return [inside for _, inside in re.findall(rf"(?s)BEGIN ({'|'.join(kinds)})[^\n]*\n(.*?)\n[^\n]*END \1", text)]


def without_comments(markdown: str) -> str:
    """The author does not see an HTML comment on the page, but a student who opens the cell does."""
    return _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", markdown)


def check_markers(path: Path, sources: Iterable[str]) -> None:
    """With a marker misspelt or missing, the region would be handed out."""
    for number, source in enumerate(sources, 1):
        where = f"{path}, cell {number}"
        opened = []
        for line in source.splitlines():
            marker = MARKER_LINE.match(line)
            if not marker:
                if _NEARLY_A_MARKER.fullmatch(line):
                    raise UserError(
                        f"{where}: `{printable(line)}` is not a marker, so it would hide nothing. "
                        f"Write BEGIN or END, and {SOLUTION}, {HIDDEN_TESTS} or {MARK_SCHEME}."
                    )
            elif marker[1] == "BEGIN" and marker[2] not in opened:
                opened.append(marker[2])
            elif marker[1] == "END" and opened[-1:] == [marker[2]]:
                opened.pop()
            elif marker[1] == "END" and marker[2] not in opened:
                raise UserError(f"{where}: `END {marker[2]}` has no `BEGIN {marker[2]}`.")
            else:
                break
        if opened:
            raise UserError(f"{where}: there is no end {opened[-1].lower()} statement, `END {opened[-1]}`.")


def drop_mark_schemes(notebook: Any) -> None:
    """nbgrader would allow them only in a kind of cell that lingrade does not have."""
    for cell in [each for each in notebook.cells if MARK_SCHEME in each.source]:
        cell.source = without(cell.source, MARK_SCHEME).rstrip("\n")
        if not cell.source.strip() and not cell.metadata.get("nbgrader", {}).get("grade_id"):
            notebook.cells.remove(cell)


def drop_unused_pictures(notebook: Any) -> None:
    """Jupyter keeps an attachment after the text that showed it has gone."""
    for cell in notebook.cells:
        texts = (cell.source, unquote(cell.source))
        for name in list(cell.get("attachments", ())):
            if not any(re.search(rf"attachment:{re.escape(name)}(?![\w.%-])", text) for text in texts):
                del cell.attachments[name]


def drop_traces(notebook: Any) -> None:
    """Removes the metadata, comments and pictures that nbgrader would leave in a handout."""
    for key in notebook.metadata.keys() - _NOTEBOOK_METADATA:
        del notebook.metadata[key]
    for cell in notebook.cells:
        for key in cell.metadata.keys() - _CELL_METADATA:
            del cell.metadata[key]
        if cell.cell_type == "markdown":
            cell.source = without_comments(cell.source)
    drop_unused_pictures(notebook)

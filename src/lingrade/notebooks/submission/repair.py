"""Getting what can be got from a file that was cut short or left in the middle of a merge."""

import json
import re
from typing import Any

from lingrade.notebooks.cells import MAX_CELLS

_MARKER = re.compile(r"^(<{7}|\|{7}|={7}|>{7})(?: [^\n]*)?$\n?", re.MULTILINE)
# Quotes inside a JSON string are escaped, so this matches nothing that a student typed.
_CELL_START = re.compile(r'\{\s*"(?:attachments|cell_type|execution_count|id|metadata|outputs|source)"\s*:')
_MOST_FAILURES = 20  # each may cost a pass over the file


def merge_sides(text: str) -> tuple[str, str] | None:
    """The two versions that git could not merge, if there are any."""
    if not text.startswith("<<<<<<<") and "\n<<<<<<<" not in text:
        return None
    first, *rest = _MARKER.split(text)
    ours, theirs = [first], [first]
    side = ">"  # the last marker's sign; after ">", the text belongs to both
    for marker, part in zip(rest[::2], rest[1::2], strict=True):
        if side == ">" and marker[0] != "<":  # such as the line under a heading
            part = f"{marker}\n{part}"
        else:
            side = marker[0]
        ours.append(part if side in "<>" else "")
        theirs.append(part if side in "=>" else "")
    return ("".join(ours), "".join(theirs)) if rest and side == ">" else None


def whole_cells(text: str) -> list[Any]:
    """Every cell that is valid JSON by itself."""
    decoder = json.JSONDecoder(strict=False)
    cells, position, failures = [], 0, 0
    for _ in range(4 * MAX_CELLS):
        start = _CELL_START.search(text, position)
        if not start or failures > _MOST_FAILURES:
            break
        try:
            found, position = decoder.raw_decode(text, start.start())
            if "cell_type" in found and "source" in found:
                cells.append(found)
        except (ValueError, RecursionError):
            position = start.end()
            failures += 1
    return cells

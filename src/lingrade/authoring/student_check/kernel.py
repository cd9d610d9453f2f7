"""The notebook's last cell: checking the answers as they stand in the running kernel.

An answer whose code is the same in the saved notebook is run from there, in a new process. That gives validate.py's
verdict, and shows whether it rests on the order in which cells were run. Any other answer is tried in the kernel.
"""

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lingrade.authoring.student_check.examiner import Examiner, Verdict
from lingrade.authoring.student_check.fresh import fresh_verdicts
from lingrade.authoring.student_check.report import report
from lingrade.authoring.student_check.sheet import Sheet, answers_in
from lingrade.authoring.student_check.work import Work, saved_cells, syntax_error
from lingrade.common.text import code_list
from lingrade.notebooks.cells import Cell, Unreadable, cells_in
from lingrade.notebooks.code.parse import announced

_MOST_CELLS, _MOST_NOTEBOOKS, _MOST_BYTES = 300, 20, 100 << 20
_NOT_BEGUN = ("is not written yet.", "has no answer.")
_OUT_OF_ORDER = (
    "works here only because cells were run out of order, or one was run twice or deleted. "
    "Restart the kernel and run all cells to see it. From the top, it"
)
_UNSAVED = (
    "The saved notebook has other code for {} than ran here, and it is the saved one that is graded. Save it. If this "
    "stays, a cell was changed or deleted after it ran: restart the kernel and run all cells."
)


def main(sheet: Sheet, names: dict[str, Any]) -> None:
    try:
        _check(sheet, names)
    except Unreadable as error:
        print(f"This cannot be checked. {error} If that is not so, restart the kernel and run all cells.")


def _check(sheet: Sheet, names: dict[str, Any]) -> None:
    live = Work(sheet, _history(names), Path.cwd())
    title, saved = next(_saved_notebooks(live, names), ("", None))
    if saved:
        print(f"Checking your answers, here and in {title}.", flush=True)
    else:
        print("Checking your answers. No saved notebook was found, so its written answers and order go unchecked.")
    unsaved = [name for name in answers_in(sheet) if saved and _differs(name, live, saved, names)]
    verdicts: dict[str, Verdict] = {}
    examiner, scope = Examiner(live, verdicts), dict(names)

    def in_kernel(name: str) -> Verdict:
        is_code, binders = name in sheet["in_code"], live.program.binders(name)
        if is_code and live.cells and (lack := live.lack(name)):
            is_unrun = lack.startswith("is missing")
            return Verdict("unwritten", ["has not been run. Run all cells, and then this one." if is_unrun else lack])
        if is_code and (broken := live.spoilt(name)):
            return Verdict("unwritten", [syntax_error(broken)])
        definitions = [each for each in binders if each.kind == "definition"] or binders
        definition = definitions[-1] if definitions and name not in live.variables.names else None
        return examiner.verdict(name, scope, definition, live.program.statements)

    from_top: dict[str, Verdict] = {}
    with suppress(OSError):  # not every kernel may start a process
        from_top = fresh_verdicts(saved) if saved else {}
    for name in answers_in(sheet):
        state, said = as_saved = from_top.get(name, Verdict("passed", []))
        if name in unsaved or name not in from_top:
            state, said = in_kernel(name)
            if as_saved.said and not said and as_saved.said[0] not in _NOT_BEGUN:
                said = [f"works here, but is different in the saved notebook. There it {_briefly(as_saved)}"]
        elif state == "failed" and live.code_for(name) and in_kernel(name).state == "passed":
            said = [f"{_OUT_OF_ORDER} {_briefly(as_saved)}"]
        verdicts[name] = Verdict(state, said)
    report(sheet, verdicts, saved, [_UNSAVED.format(code_list(unsaved))] if unsaved else [])


def _briefly(verdict: Verdict) -> str:
    """Without an example, which would work if it were pasted into this kernel."""
    said = next((each for each in verdict.said if not each.startswith("reads ")), verdict.said[0])
    first, *others = said.split("\n")
    return " ".join(
        [first.removesuffix(" A right answer:"), *(line for line in others if line.startswith("It raises"))]
    )


def _differs(name: str, live: Work, saved: Work, names: dict[str, Any]) -> bool:
    if not live.cells:  # it keeps no history, so there is no telling
        return name in names
    has = {each.source for each in (*saved.program.statements, *saved.program.released)}
    has |= {each.source for each in saved.program.broken}
    return not live.code_for(name) <= has | saved.code_for(name)


def _history(names: dict[str, Any]) -> Sequence[Cell]:
    """The cells that the kernel has run, each at its last run. Of a variable's answer cell, only the last version."""
    shell = names["get_ipython"]() if "get_ipython" in names else None
    sources = getattr(getattr(shell, "history_manager", None), "input_hist_raw", [])
    latest: dict[object, str] = {}
    for source in filter(None, sources):
        key = tuple(announced(source)) or source
        latest.pop(key, None)
        latest[key] = source
    return cells_in({"cells": [{"cell_type": "code", "source": each} for each in latest.values()][-_MOST_CELLS:]})


def _saved_notebooks(live: Work, names: dict[str, Any]) -> Iterator[tuple[str, Work]]:
    """The likeliest first, each with what to call it. A kernel is not told for sure which file it belongs to."""
    sheet = live.sheet
    if "google.colab" in sys.modules:
        with suppress(Exception):  # Colab does not document this
            reply = importlib.import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=10)
            yield "Colab's copy of the notebook", Work(sheet, cells_in(reply["ipynb"]), live.folder)
    in_vs_code = [path for path in [Path(names.get("__vsc_ipynb_file__", ""))] if path.is_file()]
    session = Path(names.get("__session__") or os.environ.get("JPY_SESSION_NAME", "")).name
    near = [path for path in live.folder.glob("*.ipynb") if path.is_file() and path.stat().st_size < _MOST_BYTES]
    near.sort(key=lambda path: (path.name == session, path.stat().st_mtime), reverse=True)
    found = {}
    for path in in_vs_code or near[:_MOST_NOTEBOOKS]:
        with suppress(OSError, Unreadable):
            cells = saved_cells(path)
            if any(name in cell.source for cell in cells for name in answers_in(sheet)):
                found[path] = cells
    ran = {cell.source.strip() for cell in live.cells}
    for path in sorted(found, key=lambda path: -len(ran & {cell.source.strip() for cell in found[path]})):
        yield path.name, Work(sheet, found[path], path.parent)

"""validate.py: checking a notebook as it was last saved."""

import io
import sys
from pathlib import Path
from typing import NoReturn

from lingrade.authoring.student_check.fresh import fresh_verdicts
from lingrade.authoring.student_check.report import report
from lingrade.authoring.student_check.sheet import Sheet
from lingrade.authoring.student_check.work import Work, saved_cells
from lingrade.notebooks.cells import Unreadable


def main(sheet: Sheet) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    usual = [path for folder in (Path(), Path(sys.argv[0]).parent) if (path := folder / sheet["notebook"]).exists()]
    paths = [Path(" ".join(sys.argv[1:]))] if sys.argv[1:] else usual[:1] or sorted(Path().glob("*.ipynb"))
    if len(paths) != 1 or not paths[0].is_file():
        _give_up("Which notebook? Name its file: python validate.py NOTEBOOK. Or run the notebook's last cell.")
    try:
        work = Work(sheet, saved_cells(paths[0]), paths[0].parent)
        print(f"Checking {paths[0]}, as it was last saved.", flush=True)
        verdicts = fresh_verdicts(work)
    except (Unreadable, OSError) as error:
        _give_up(f"{paths[0]} cannot be checked. {error}")
    sys.exit(0 if report(sheet, verdicts, work, []) else 1)


def _give_up(reason: str) -> NoReturn:
    print(reason)
    sys.exit(2)

"""What must hold of the built files: up to date, agreeing on points, and giving nothing away."""

import difflib
import json
import pkgutil
import re
import sys
from collections.abc import Iterator

from lingrade.authoring.build.checker.handout import Released
from lingrade.authoring.build.homework import out_of_date
from lingrade.common.files import files_under
from lingrade.common.text import squeezed
from lingrade.course import CONFIG_FILE, Assignment
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.master import master_cells, nbgrader_marks
from lingrade.notebooks.staff_only import KINDS, regions
from lingrade.suite.catalogue import HIDDEN

_MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(KINDS)})|lingrade\.suite|pytest\.mark\.exercise")
SHORTEST_SECRET = 15  # shorter code, such as `return x`, turns up anywhere


def file_problems(assignment: Assignment) -> Iterator[str]:
    for path in out_of_date(assignment):
        where = path.relative_to(assignment.course.root).as_posix()
        yield f"{where} is out of date. Run `lingrade build {assignment.typed}`."
    yield from _wrong_points(assignment)
    yield from _leaks(assignment)
    # A package may be forbidden without being installed, so only a near miss is suspect.
    installed = [module.name for module in pkgutil.iter_modules()]
    for package in set(assignment.settings.forbidden) - {*installed, *sys.stdlib_module_names}:
        for meant in difflib.get_close_matches(package, installed, n=1, cutoff=0.8):
            yield f"{CONFIG_FILE} forbids `{package}`, which is not installed. Is `{meant}` meant?"


def _wrong_points(assignment: Assignment) -> Iterator[str]:
    for stage in ("release", "solutions"):
        built_cells(assignment, stage)  # a missing or damaged file gets its own message
        cells = map(nbgrader_marks, json.loads(assignment.notebook(stage).read_bytes())["cells"])
        found = {cell.get("grade_id"): cell.get("points") for cell in cells}
        for part, points in assignment.points.items():
            if found.get(part) != points:
                yield f"`{part}` is worth {points:g} in the settings, but {found.get(part)} in {stage}/{assignment}."


def _leaks(assignment: Assignment) -> Iterator[str]:
    root = assignment.course.root
    private = {}
    for cell in master_cells(assignment):
        hidden = [cell.source] if cell.grade_id in assignment.written else regions(cell.source, *KINDS)
        for text in hidden:
            private[squeezed(text)] = f"the hidden part of cell {cell.number} of source/{assignment}"
    for path in [*files_under(root / "reference"), *files_under(assignment.folder("autograder"))]:
        if path.suffix == ".py" and not path.is_relative_to(assignment.folder("autograder") / HIDDEN):
            private[squeezed(path.read_text("utf-8", "replace"))] = path.relative_to(root).as_posix()

    for path in files_under(assignment.folder("release")):
        text = path.read_text("utf-8", "replace")
        if path == assignment.notebook("release"):
            text = "\n".join(cell.source for cell in built_cells(assignment, "release"))
            text += "".join(code for name, code in Released(assignment).files.items() if name.startswith("autograder/"))
        where = path.relative_to(root).as_posix()
        marker = _MARKER.search(text)
        if marker:
            yield f"{where} holds “{marker[0]}”, so probably a solution or a hidden test."
        text = squeezed(text)
        for secret, origin in private.items():
            if len(secret) >= SHORTEST_SECRET and secret in text:
                yield f"{where} holds {origin}."

"""`lingrade check` for an adopted assignment: the source passes, and the blank handout does not."""

import json
from collections.abc import Sequence

from lingrade.common.text import count, some
from lingrade.course import Adopted
from lingrade.grading.adopted.job import AdoptedJob
from lingrade.grading.adopted.rehearsal import problems_of, rehearsed
from lingrade.grading.job import Job
from lingrade.grading.pool import only_own_code, run_jobs
from lingrade.notebooks.adopted.moved import moved_in
from lingrade.notebooks.adopted.work import blank
from lingrade.notebooks.cells import Cell
from lingrade.records.course import locked
from lingrade.records.freshness import GradedFrom


def check_adopted(adopted: Adopted) -> tuple[list[str], list[str]]:
    """Returns facts and problems."""
    with locked(adopted.course):
        setup = rehearsed(adopted)
    problems = list(problems_of(setup))
    facts = [f"the source passes its {count(len(adopted.exercises), 'test cell')}."] * (not problems)
    job = AdoptedJob(Job("", (), (), GradedFrom()), tuple(map(blank, adopted.source)))
    with only_own_code():
        (result,) = run_jobs(setup, iter([job]), 1)
    paid = [name for name, exercise in result.exercises.items() if exercise.score]
    if result.status != "graded":
        problems += result.notes
    elif paid:
        problems.append(f"The blank handout earns {count(result.score, 'point')}, in {some(paid)}.")
    else:
        facts.append("the blank handout earns nothing.")
    return facts, problems


def moved_notebooks(adopted: Adopted) -> tuple[bytes, bytes]:
    """The handout and the solutions of the exercises that have a suite."""
    moved = moved_in(adopted)
    answers = {cell.number for cell, solved in zip(moved.handout, moved.solution, strict=True) if cell != solved}

    def notebook(cells: Sequence[Cell]) -> bytes:
        stored = []
        for cell in cells:
            marks = {"grade_id": cell.grade_id, "solution": bool(cell.grade_id) and cell.number in answers}
            stored.append({"cell_type": cell.kind, "source": cell.source, "metadata": {"nbgrader": marks}})
        return json.dumps({"cells": stored}).encode()

    return notebook(moved.handout), notebook(moved.solution)

"""What the students' check is told, besides its cases. Of the solution, only which given variables it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from lingrade.authoring.student_check.sheet import InCode, Recording, Sheet, Typed, no_cases
from lingrade.config import CheckLevel
from lingrade.course import Assignment
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import announced
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.exam import paper


def sheet_of(
    assignment: Assignment,
    level: CheckLevel,
    handout: Sequence[Cell],
    solution: Sequence[Cell],
    files: Sequence[str],
    recordings: Mapping[str, Recording],
    typed: Mapping[str, tuple[str, paper.Question]],
    written: Mapping[str, str],
) -> Sheet:
    """`typed` has the id of each number's or letter's cell, by its variable. `written` has titles, by id."""
    variables = {name for cell in handout for name, kind in announced(cell.source).items() if kind == "variable"}
    master, limits = Program(solution, (), assignment.in_code), assignment.settings.limits
    given = {name for each in Program(handout, handout, assignment.in_code).statements for name in each.binds}
    self_checks = {cell.grade_id: cell.source for cell in handout}
    in_code = {}
    for name in assignment.in_code:
        exercise, definitions = assignment.exercises[name], master.binders(name)[-1:] * (name not in variables)
        in_code[name] = InCode(
            is_variable=name in variables,
            forbidden=sorted(set(assignment.settings.forbidden) - set(exercise.allowed)),
            rules=exercise.model_dump(mode="json", include={"no_loops", "must_call"}),
            tolerance=exercise.tolerance.model_dump(),
            may_read=sorted(given & {read for each in definitions for read in master.variables_read_by(each)}),
            self_check=self_checks.get(name, ""),
            recording=recordings.get(name, no_cases()),
        )
    return Sheet(
        notebook=assignment.notebook("release").name,
        level=level,
        handout=[astuple(cell) for cell in handout],
        files=sorted(files),
        call_seconds=limits.call_seconds,
        exercise_seconds=limits.exercise_seconds,
        in_code=in_code,
        typed={
            name: Typed(label=label, kind=it.kind, numbers=len(it.values), options=[each.text for each in it.options])
            for name, (label, it) in typed.items()
        },
        written=dict(written),
    )

"""Each graded submission as the gradebook has it, for the lists of `lingrade mark`."""

from typing import NamedTuple

from lingrade.course import Assignment
from lingrade.records.gradebook.autograded import autograded_path
from lingrade.records.gradebook.database import transaction

_SUBMISSIONS = """
    SELECT submitted_notebook.id, student_id, MAX(needs_manual_grade),
        MAX(cell_type = 'code' AND auto_score < max_score),
        TOTAL(COALESCE(manual_score, auto_score) + COALESCE(extra_credit, 0))
    FROM grade
    JOIN grade_cells ON grade_cells.id = grade.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
    WHERE assignment.name = ?
    GROUP BY submitted_notebook.id ORDER BY submitted_notebook.id
"""


class Total(NamedTuple):
    id: str
    student: str
    unmarked: bool
    failed_tests: bool
    score: float


def read_totals(assignment: Assignment) -> list[Total]:
    """In the formgrader's order, which gives no hint of who is who."""
    with transaction(assignment.course) as database:
        totals = [Total(*row) for row in database.execute(_SUBMISSIONS, (assignment.name,))]
    return [each for each in totals if autograded_path(assignment, each.student).is_file()]

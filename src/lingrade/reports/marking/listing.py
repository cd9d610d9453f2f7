"""What there is to mark."""

from typing import Any, NamedTuple

from nbgrader.api import Gradebook

from lingrade.course import Course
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


class Entry(NamedTuple):
    id: str
    student: str
    unmarked: bool
    failed_tests: bool
    score: float


class Listing:
    """Stands in for NbGraderAPI, which looks for an exchange, takes the course's path for a glob pattern, and makes
    several queries for each student on every page."""

    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        self.course, self._gradebook = course, gradebook

    def entries(self, name: str) -> list[Entry]:
        """In the formgrader's order, which gives no hint of who is who."""
        with transaction(self.course) as database:
            entries = [Entry(*row) for row in database.execute(_SUBMISSIONS, (name,))]
        assignment = self.course.assignment(name)
        return [each for each in entries if autograded_path(assignment, each.student).is_file()]

    def get_assignments(self) -> list[dict[str, Any]]:
        by_name = {name: self.entries(name) for name in self.course.config.assignments}
        return [
            {
                "name": name,
                "duedate": None,
                "num_submissions": len(entries),
                "average_score": sum(entry.score for entry in entries) / len(entries),
                "max_score": sum(self.course.assignment(name).points.values()),
            }
            for name, entries in by_name.items()
            if entries
        ]

    def get_notebook_submission_indices(self, name: str, notebook: str) -> dict[str, int]:
        return {entry.id: index for index, entry in enumerate(self.entries(name))}

    def get_notebook_submissions(self, name: str, notebook: str) -> list[dict[str, Any]]:
        indices = self.get_notebook_submission_indices(name, notebook)
        rows = self._gradebook.notebook_submission_dicts(notebook, name)
        listed = [{**row, "index": indices[row["id"]]} for row in rows if row["id"] in indices]
        return sorted(listed, key=lambda row: row["index"])

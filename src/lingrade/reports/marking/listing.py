"""What there is to mark."""

from typing import Any

from nbgrader.api import Gradebook

from lingrade.course import Course
from lingrade.records.gradebook.totals import Total, read_totals


class Listing:
    """Stands in for NbGraderAPI, which looks for an exchange, takes the course's path for a glob pattern, and makes
    several queries for each student on every page."""

    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        self.course, self._gradebook = course, gradebook

    def entries(self, name: str) -> list[Total]:
        return read_totals(self.course.assignment(name)) if name in self.course.config.assignments else []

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

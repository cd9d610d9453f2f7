"""Finding each student's work in submitted/ and reading its cells."""

from lingrade.intake.cells import MAX_NOTEBOOK_MB, Cell, Unreadable, built_cells, read_cells
from lingrade.intake.folders import is_work_for, misplaced_notebooks, student_folders, submission_folders
from lingrade.intake.reading import Reading
from lingrade.intake.submission import Submission, handouts_for, read_submission

__all__ = [
    "MAX_NOTEBOOK_MB",
    "Cell",
    "Reading",
    "Submission",
    "Unreadable",
    "built_cells",
    "handouts_for",
    "is_work_for",
    "misplaced_notebooks",
    "read_cells",
    "read_submission",
    "student_folders",
    "submission_folders",
]

"""The names that an adopted assignment's cells were graded under. Marks and decisions go by them.

Without this record, adding a notebook that has the same ids would rename the earlier cells.
"""

from dataclasses import replace

from lingrade.course import Adopted, Course
from lingrade.records.store import Record


class CellLabels(Record):
    PATH = ".lingrade/labels/{assignment}.json"

    labels: dict[str, str] = {}


def with_labels(course: Course) -> Course:
    return replace(
        course, labels={each.name: CellLabels.read(each).labels for each in course.assignments if each.adopted}
    )


def keep_labels(adopted: Adopted) -> None:
    """Hold the lock."""
    now = {f"{each.name}/{cell.grade_id}": cell.label for each in adopted.source for cell in each.cells if cell.is_part}
    # A cell that is gone gives its name up, so that two never share one.
    earlier = {cell: label for cell, label in CellLabels.read(adopted).labels.items() if label not in now.values()}
    CellLabels(labels=earlier | now).save(adopted)

"""nbgrader's gradebook.db and autograded/, which its formgrader reads."""

from lingrade.gradebook.marks import Mark, read_comments, read_marks, read_students
from lingrade.gradebook.scores import record

__all__ = ["Mark", "read_comments", "read_marks", "read_students", "record"]

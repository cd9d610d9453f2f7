"""Grades as CSV. A cell holds a number only where that number is the grade; otherwise it says why not."""

import csv
import io
from collections import Counter
from dataclasses import dataclass

from lingrade.config import Assignment
from lingrade.course import Course
from lingrade.gradebook import read_students
from lingrade.grades import Grade, read_grades
from lingrade.intake import student_folders

MISSING, PENDING = "missing", "pending"


@dataclass(frozen=True)
class Export:
    content: bytes
    statuses: Counter[tuple[str, str]]  # how many students have each (assignment, status)


def export_csv(course: Course, names: list[str]) -> Export:
    with course.locked():
        grades = {name: read_grades(course, name) for name in names}
        known = read_students(course)

    text = io.StringIO()
    writer = csv.writer(text)
    header = ["student", "last_name", "first_name", "email"]
    for name in names:
        header += [f"{name} {column}" for column in ("status", *_columns(course.assignment(name)))]
    writer.writerow(header)
    statuses: Counter[tuple[str, str]] = Counter()
    for student in sorted({*known, *student_folders(course)}):
        row = [_as_text(value) for value in (student, *known.get(student, ["", "", ""]))]
        for name in names:
            cells = _cells(grades[name].get(student), course.assignment(name))
            statuses[name, cells[0]] += 1
            row += cells
        writer.writerow(row)
    return Export(text.getvalue().encode("utf-8-sig"), statuses)  # without the mark, Excel garbles accents


def _columns(assignment: Assignment) -> dict[str, list[str]]:
    """Each column's title, and the parts that it adds up."""
    columns = {name: [name] for name in assignment.exercises}
    if assignment.written:
        columns |= {"(code total)": list(assignment.exercises), **{name: [name] for name in assignment.written}}
    return {**columns, "(total)": list(assignment.points)}


def _cells(grade: Grade | None, assignment: Assignment) -> list[str]:
    columns = _columns(assignment)
    if grade is None or grade.status != "graded":
        return [grade.status.replace("_", " ") if grade else MISSING] * (1 + len(columns))
    totals = [grade.total(parts) for parts in columns.values()]
    return [PENDING if None in totals else "graded", *(PENDING if t is None else f"{t:.10g}" for t in totals)]


def _as_text(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r")) else value

"""The term's grades as a table. A cell holds a number only where that is the grade; otherwise it says why not."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass

from lingrade.course import Assignment, Course
from lingrade.records.course import locked
from lingrade.records.everyone import everyone
from lingrade.records.roster import Student
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.reader import GradeReader
from lingrade.reports.grades.term import standing

PENDING = "pending"
IDENTITY = ("student", "last_name", "first_name", "email")  # the first columns
_MAY_NOT_COUNT = {"draft", "other-paper", "first-sitting"}  # then no score in the file is known to be the student's

Value = str | float


@dataclass(frozen=True)
class Summary:
    rows: list[list[Value]]  # the first is the header
    grades: dict[str, dict[str, Grade]]  # by assignment, then by student


def summarise(course: Course, assignments: list[Assignment], term: bool) -> Summary:
    with locked(course):
        readers = {each.name: GradeReader(each) for each in assignments}
        ids = sorted({student for reader in readers.values() for student in reader.students})
        grades = {name: {student: reader.grade(student) for student in ids} for name, reader in readers.items()}
        known = everyone(course)
    students = [known.get(student, Student(id=student)) for student in ids]

    columns: dict[str, list[Value]] = {IDENTITY[0]: [*ids]}
    for detail in IDENTITY[1:]:
        columns[detail] = [getattr(student, detail) for student in students]
    for each in assignments:
        columns |= _prefixed(each.name, _scores(each, [*grades[each.name].values()]))
    # These come last, so that a column's position does not depend on the policy.
    for each in assignments:
        columns |= _prefixed(each.name, _remarks(each, [*grades[each.name].values()]))
    if term:
        standings = [standing(course.config, {name: grades[name][student] for name in grades}) for student in ids]
        if any(category.drop_lowest for category in course.config.categories.values()):
            columns["term (dropped)"] = [" ".join(each.dropped) for each in standings]
        columns["term (percent)"] = [PENDING if each.pending else _or(each.percent, "") for each in standings]
    return Summary([[*columns], *map(list, zip(*columns.values(), strict=True))], grades)


def as_csv(summary: Summary) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(v) if isinstance(v, str) else f"{v:.10g}" for v in row] for row in summary.rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def as_text(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r")) else value


def comments_on(grade: Grade) -> str:
    return "\n".join(f"{name}: {part.comment}" for name, part in grade.parts.items() if part.comment)


def _scores(assignment: Assignment, grades: list[Grade]) -> dict[str, list[Value]]:
    sums = {name: [name] for name in assignment.exercises}
    if assignment.written:
        sums |= {"(code total)": list(assignment.exercises), **{name: [name] for name in assignment.written}}
    return {
        "status": [_status(grade) for grade in grades],
        **{title: [_sum(grade, parts) for grade in grades] for title, parts in sums.items()},
        "(total)": [_or(grade.score, _status(grade)) for grade in grades],
    }


def _sum(grade: Grade, parts: list[str]) -> Value:
    if not grade.parts or grade.status == "excused" or any(need.reason in _MAY_NOT_COUNT for need in grade.needs):
        return "overridden" if grade.overridden else _status(grade)
    if all(grade.parts[part].points == 0 for part in parts):
        return "void"
    return _or(grade.total(parts), "overridden" if grade.overridden else PENDING)


def _remarks(assignment: Assignment, grades: list[Grade]) -> dict[str, list[Value]]:
    columns: dict[str, list[Value]] = {}
    if assignment.deadline() or any(grade.lateness.days for grade in grades):
        columns["(days late)"] = ["" if g.lateness.known_from == "nothing" else g.lateness.days for g in grades]
        columns["(late penalty)"] = [grade.penalty if grade.status == "graded" else "" for grade in grades]
    if any(comments := [comments_on(grade) for grade in grades]):
        columns["(comments)"] = [*comments]
    return columns


def _prefixed(name: str, columns: Mapping[str, list[Value]]) -> dict[str, list[Value]]:
    return {f"{name} {title}": values for title, values in columns.items()}


def _status(grade: Grade) -> str:
    return grade.status.replace("_", " ")


def _or(number: float | None, word: str) -> Value:
    return word if number is None else number

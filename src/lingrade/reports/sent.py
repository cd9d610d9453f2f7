"""What went to the LMS, so that a later change of a grade does not go unnoticed."""

from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import BaseModel

from lingrade.course import Course
from lingrade.records import store
from lingrade.reports.grades.grade import Grade


class Entry(BaseModel):
    value: str  # in the assignment's points, whatever they were scaled to; or "excused"
    possible: float
    before_penalty: bool = False  # the LMS deducts for lateness itself


class Sent(store.Stored):
    entries: dict[str, Entry] = {}  # the latest, by student
    passed_over: dict[str, str] = {}  # the grades of those for whom no file could do anything, as they stood


def was_sent(course: Course, name: str) -> bool:
    return bool(_read(course, name).entries)


def out_of_date(course: Course, name: str, grades: Mapping[str, Grade]) -> dict[str, str]:
    """By student, how the LMS's grade differs from today's. Empty before the first export."""
    sent, found = _read(course, name), {}
    for student, grade in grades.items() if sent.entries else ():
        entry = sent.entries.get(student)
        now = _value(grade, bool(entry and entry.before_penalty))
        if sent.passed_over.get(student) == _value(grade):
            continue
        if not entry:
            if grade.status == "graded":
                found[student] = f"nothing was sent, now {now}"
        elif entry.value != now and (entry.value, now) != ("0", "missing"):
            found[student] = f"{entry.value} was sent{' before the late penalty' * entry.before_penalty}, now {now}"
        elif grade.score and entry.possible != grade.possible:
            found[student] = f"{now} of {entry.possible:g} was sent, now {now} of {grade.possible:g}"
    return found


def record_sent(
    course: Course,
    name: str,
    grades: Mapping[str, Grade],
    sent: Collection[str],
    before_penalty: Collection[str],
    passed_over: Collection[str],
) -> None:
    """Hold the lock. Whoever is left out of a file keeps what an earlier one gave them."""
    record = _read(course, name)
    for student in sent:
        grade, before = grades[student], student in before_penalty
        value = "0" if grade.status == "missing" else _value(grade, before)
        record.entries[student] = Entry(value=value, possible=grade.possible, before_penalty=before)
    record.passed_over = {
        **{student: value for student, value in record.passed_over.items() if student not in sent},
        **{student: _value(grades[student]) for student in passed_over},
    }
    store.save(_path(course, name), record)


def _value(grade: Grade, before_penalty: bool = False) -> str:
    if grade.score is None:
        return "not yet due" if grade.can_still_come else grade.status.replace("_", " ")
    return f"{round(grade.score + grade.penalty * before_penalty, 4):.10g}"


def _read(course: Course, name: str) -> Sent:
    return store.load(_path(course, name), Sent)


def _path(course: Course, name: str) -> Path:
    return course.state / "sent" / f"{name}.json"

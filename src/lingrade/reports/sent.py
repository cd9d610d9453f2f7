"""Comparing grades with those that went to the LMS, so that a later change does not go unnoticed."""

from collections.abc import Collection, Mapping

from lingrade.course import Assignment
from lingrade.records.sent import Sent, SentGrade
from lingrade.reports.grades.grade import Grade


def was_sent(assignment: Assignment) -> bool:
    return bool(Sent.read(assignment).entries)


def out_of_date(assignment: Assignment, grades: Mapping[str, Grade]) -> dict[str, str]:
    """By student, how the LMS's grade differs from today's. Empty before the first export."""
    sent, found = Sent.read(assignment), {}
    if not sent.entries:
        return {}
    for student, grade in grades.items():
        entry = sent.entries.get(student)
        now = _value(grade, bool(entry and entry.before_penalty))
        if sent.passed_over.get(student) == _value(grade):
            continue
        if not entry:
            if grade.status == "graded":
                found[student] = f"nothing was sent, now {now}"
        elif entry.value != now and (entry.value, now) != ("0", "missing"):
            when = " before the late penalty" if entry.before_penalty else ""
            found[student] = f"{entry.value} was sent{when}, now {now}"
        elif grade.score and entry.possible != grade.possible:
            found[student] = f"{now} of {entry.possible:g} was sent, now {now} of {grade.possible:g}"
    return found


def record_sent(
    assignment: Assignment,
    grades: Mapping[str, Grade],
    sent: Collection[str],
    before_penalty: Collection[str],
    passed_over: Collection[str],
) -> None:
    """Hold the lock. Whoever is left out of a file keeps what an earlier one gave them."""
    record = Sent.read(assignment)
    for student in sent:
        grade, before = grades[student], student in before_penalty
        value = "0" if grade.status == "missing" else _value(grade, before)
        record.entries[student] = SentGrade(value=value, possible=grade.possible, before_penalty=before)
    record.passed_over = {
        **{student: value for student, value in record.passed_over.items() if student not in sent},
        **{student: _value(grades[student]) for student in passed_over},
    }
    record.save(assignment)


def _value(grade: Grade, before_penalty: bool = False) -> str:
    if grade.score is None:
        return "not yet due" if grade.can_still_come else grade.status.replace("_", " ")
    return f"{round(grade.score + grade.penalty * before_penalty, 4):.10g}"

"""Setting one score for a whole group of like answers. Each member gets an override, which `history` shows."""

from dataclasses import dataclass, field

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.records.course import locked
from lingrade.records.decisions import Override, Overrides, add_override
from lingrade.reports.class_report.groups import by_group, group_meant
from lingrade.reports.class_report.population import scored_work, students_of
from lingrade.reports.grades.decide import check_value, given_reason
from lingrade.reports.grades.reader import GradeReader


@dataclass
class Scored:
    exercise: str = ""
    changes: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)  # by student
    left: list[str] = field(default_factory=list)  # for whom staff have set a score of their own


def score_group(assignment: Assignment, group: str, value: float | None, reason: str) -> Scored:
    """A value of None takes the group's score back."""
    given_reason(reason)
    with locked(assignment.course):
        reader = GradeReader(assignment)
        grades = {student: reader.grade(student) for student in reader.students}
        alike = by_group(scored_work(grades.values()))
        standing = {student: Overrides.read(assignment, student).standing() for student in grades}
        earlier = [(student, each) for student, own in standing.items() for each in own.values() if each.group]
        digest = group_meant(assignment.name, group, {*alike, *(each.group for _, each in earlier if value is None)})
        scored = Scored()
        if value is None:
            members = {student: each.what for student, each in earlier if each.group == digest}
            if not members:
                raise UserError(f"No score is set for group {group} of {assignment}.")
        else:
            name, works = alike[digest]
            check_value(name, value, assignment.points[name])
            if works[0].grade.parts[name].source == "void":
                raise UserError(f"{name} is void for the whole class, so this would have no effect.")
            members = dict.fromkeys(students_of(works), name)
        for student, name in members.items():
            grade, own = grades[student], standing[student].get(name)
            is_marked = name in grade.marks and grade.marks[name].score is not None
            scored.exercise = grade.result.question(name) if grade.result else name
            if value is not None and (grade.overridden or (not own.group if own else is_marked)):
                scored.left.append(student)
                continue
            given_for = own.given_for if own and value is None else grade.overridable[name]
            add_override(
                assignment, student, Override(what=name, value=value, reason=reason, given_for=given_for, group=digest)
            )
            scores = (each.parts[name].score if name in each.parts else None for each in (grade, reader.grade(student)))
            scored.changes[student] = next(scores), next(scores)
    return scored

"""Bringing along what the term holds so far. Marks and comments follow once their work is graded."""

from collections.abc import Iterable

from lingrade.common.text import count, some
from lingrade.course import Adopted, Course
from lingrade.records.adoption import Adoption
from lingrade.records.attempts import BY_HAND
from lingrade.records.decisions import TOTAL, Override, Overrides, add_override
from lingrade.records.everyone import everyone
from lingrade.records.extensions import Extension, Extensions
from lingrade.records.freshness import GivenFor, GradedFrom
from lingrade.records.gradebook.inherited import Graded, Recorded, changed_since_autograded
from lingrade.records.history import BY_NBGRADER, Grading, History
from lingrade.records.inventory import take_inventory
from lingrade.records.roster import Student, read_roster, save_roster
from lingrade.records.submitted.filed_work import FiledWork
from lingrade.records.submitted.following import follow_attempts


def take_over_students(course: Course, listed: Iterable[Student]) -> int:
    """Returns how many the roster has. Whoever was dropped from it since the last time stays out. Hold the lock."""
    adoption, roster = Adoption.read(course), read_roster(course)
    known = {student.id: student for student in listed}
    known |= {id: student for id, student in everyone(course).items() if student.name or id not in known}
    new = [student for id, student in known.items() if id not in roster and id not in adoption.students]
    if new:
        save_roster(course, [*roster.values(), *new])
    adoption.students = sorted({*adoption.students, *known})
    adoption.save(course)
    return len(roster) + len(new)


def take_over_work(adopted: Adopted, recorded: Recorded) -> tuple[list[str], list[str]]:
    """Returns facts and problems. Hold the lock."""
    extensions = _take_extensions(adopted, recorded)
    filed = follow_attempts(adopted)
    take_inventory(adopted.course)
    gone = []
    for student, graded in recorded.submissions.items():
        if History.read(adopted, student).gradings:
            continue
        if student in filed:
            _take_scores(filed[student], recorded, graded)
        elif graded.automatic or graded.marks:
            _keep_total(adopted, student, graded)
            gone.append(student)
    found = {
        "submission": len(filed),
        "extension": extensions,
        "mark": sum(each.marks for each in recorded.submissions.values()),
        "comment": sum(each.comments for each in recorded.submissions.values()),
    }
    facts = ", ".join(count(number, what) for what, number in found.items() if number)
    lost = f"The gradebook has scores for {some(gone)}, but their files are not there. They keep nbgrader's total."
    return [f"{facts}."] * bool(facts), [lost] * bool(gone)


def _take_extensions(adopted: Adopted, recorded: Recorded) -> int:
    granted = Extensions.read(adopted).granted
    theirs = {
        f"{BY_NBGRADER} {student}": Extension(student=student, until=recorded.due + graded.extension)
        for student, graded in recorded.submissions.items()
        if graded.extension and recorded.due
    }
    if theirs or granted:
        others = {key: each for key, each in granted.items() if not key.startswith(f"{BY_NBGRADER} ")}
        Extensions(granted=others | theirs).save(adopted)
    return len(theirs)


def _take_scores(work: FiledWork, recorded: Recorded, graded: Graded) -> None:
    """As the first grading, so that `grade` says whose score differs, and `--never-lower` can keep nbgrader's."""
    adopted, attempt = work.assignment.adopted, work.record.get(work.record.counted)
    if not adopted or not attempt or changed_since_autograded(adopted, work.student, graded.time):
        return
    if graded.time and not attempt.time and attempt.source == BY_HAND:
        attempt.time, attempt.needs_time = graded.time, False
        work.save()
    points = {adopted.part_in(*place): worth for place, worth in recorded.points.items()}
    scores = {adopted.part_in(*place): score for place, score in graded.automatic.items()}
    scores = {name: score for name, score in scores.items() if name in points and name not in adopted.written}
    if scores:
        basis = GradedFrom(course=BY_NBGRADER, scoring=BY_NBGRADER)
        details = {"sha256": attempt.notebook, "version": BY_NBGRADER, "status": "graded"}
        first = Grading.model_validate(details | {"graded_from": basis, "points": points, "scores": scores})
        History(gradings=[first]).save(adopted, work.student)


def _keep_total(adopted: Adopted, student: str, graded: Graded) -> None:
    """With answers still unmarked, the override is for other work than there is, so that a person looks at it."""
    if not Overrides.read(adopted, student).entries:
        given_for = GivenFor.file(BY_NBGRADER if graded.unmarked else "", round(sum(adopted.points.values()), 2))
        total, reason = round(max(graded.total - graded.penalty, 0), 2), "nbgrader's total. The files were not there."
        add_override(adopted, student, Override(what=TOTAL, value=total, reason=reason, given_for=given_for))

"""Bringing along what the term holds so far. Marks and comments follow once their work is graded."""

from collections.abc import Iterable

from lingrade.common.text import count, some
from lingrade.course import Adopted, Course
from lingrade.records.adoption import Adoption
from lingrade.records.attempts import BY_HAND, Attempt
from lingrade.records.decisions import TOTAL, Override, Overrides, add_override
from lingrade.records.everyone import everyone
from lingrade.records.extensions import Extension, Extensions
from lingrade.records.freshness import GivenFor, GradedFrom
from lingrade.records.gradebook.inherited import Graded, Recorded, changed_since_autograded
from lingrade.records.history import BY_NBGRADER, Grading, History
from lingrade.records.inventory import take_inventory
from lingrade.records.labels import keep_labels
from lingrade.records.penalties import Penalties, Penalty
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
    gone, penalties = [], Penalties.read(adopted)
    for student, graded in recorded.submissions.items():
        if History.read(adopted, student).gradings:
            continue
        if student in filed:
            if attempt := _as_autograded(filed[student], graded):
                _take_scores(adopted, student, attempt, recorded, graded)
                if penalty := _penalty(adopted, attempt, recorded, graded):
                    penalties.by_student[student] = penalty
        elif graded.automatic or graded.marks:
            _keep_total(adopted, student, graded)
            gone.append(student)
    if penalties.by_student:
        penalties.save(adopted)
    keep_labels(adopted)
    found = {
        "submission": len(filed),
        "extension": extensions,
        "late submission": len(penalties.by_student),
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


def _as_autograded(work: FiledWork, graded: Graded) -> Attempt | None:
    """The attempt that counts, if it is what nbgrader graded."""
    adopted, attempt = work.assignment.adopted, work.record.get(work.record.counted)
    if not adopted or not attempt or changed_since_autograded(adopted, work.student, graded.time):
        return None
    if graded.time and not attempt.time and attempt.source == BY_HAND:
        attempt.time, attempt.needs_time = graded.time, False
        work.save()
    return attempt


def _penalty(adopted: Adopted, attempt: Attempt, recorded: Recorded, graded: Graded) -> Penalty | None:
    """Also where nbgrader let late work off, though its rule would have charged it."""
    deadline, policy = recorded.due and recorded.due + graded.extension, adopted.late_policy
    is_late = graded.time > deadline if deadline and graded.time else None
    if is_late is False:  # a penalty from before an extension stays in the gradebook until the next autograde
        return None
    if not (graded.penalty or (is_late and graded.automatic and (policy.percent_per_day or policy.undecided))):
        return None
    points, tests = graded.penalty or 0, sum(graded.automatic.values())
    took_all = policy.percent_per_day == 100 and graded.penalty is not None and points >= tests and bool(is_late)
    return Penalty(points=points, sha256=attempt.notebook, deadline=deadline, took_all_tests=took_all, tests=tests)


def _take_scores(adopted: Adopted, student: str, attempt: Attempt, recorded: Recorded, graded: Graded) -> None:
    """As the first grading, so that `grade` says whose score differs, and `--never-lower` can keep nbgrader's."""
    points = {adopted.part_in(*place): worth for place, worth in recorded.points.items()}
    scores = {adopted.part_in(*place): score for place, score in graded.automatic.items()}
    scores = {name: score for name, score in scores.items() if name in points and name not in adopted.written}
    if scores:
        basis = GradedFrom(course=BY_NBGRADER, scoring=BY_NBGRADER)
        details = {"sha256": attempt.notebook, "version": BY_NBGRADER, "status": "graded"}
        first = Grading.model_validate(details | {"graded_from": basis, "points": points, "scores": scores})
        History(gradings=[first]).save(adopted, student)


def _keep_total(adopted: Adopted, student: str, graded: Graded) -> None:
    """With answers still unmarked, the override is for other work than there is, so that a person looks at it."""
    if not Overrides.read(adopted, student).entries:
        given_for = GivenFor.file(BY_NBGRADER if graded.unmarked else "", round(sum(adopted.points.values()), 2))
        total = round(max(graded.total - (graded.penalty or 0), 0), 2)
        reason = "nbgrader's total. The files were not there."
        add_override(adopted, student, Override(what=TOTAL, value=total, reason=reason, given_for=given_for))

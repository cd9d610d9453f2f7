"""How much students may see of an assignment now: what the course has set, but less while anyone can still hand in."""

from datetime import UTC, datetime, timedelta

from lingrade.common.text import moment, some
from lingrade.config import Exam, FeedbackLevel
from lingrade.course import Course
from lingrade.records.papers import read_proceedings
from lingrade.records.results import Result, load_result
from lingrade.reports.feedback.redact import Level, redacted
from lingrade.reports.grades.lateness import policy_for
from lingrade.reports.grades.sittings import end_of_time


def level_set(course: Course, name: str) -> FeedbackLevel:
    return course.assignment(name).feedback or course.config.feedback


def level_of(course: Course, name: str) -> Level:
    level = level_set(course, name)
    if isinstance(course.assignment(name), Exam):  # a verdict on a choice, or on a mended line, is its key
        return "total" if level != "withheld" and open_until(course, name) else level
    return "hints" if level == "full" and open_until(course, name) else level


def revealed(course: Course, name: str, result: Result) -> Result:
    return redacted(result, level_of(course, name), course.root)


def open_until(course: Course, name: str) -> str:
    """What is yet to happen before nobody can hand in, to follow "until". Empty if nothing is."""
    if awaited := _undated_make_ups(course, name):
        return f"the make-up of {some(awaited)} has been graded"
    end = last_deadline(course, name)
    return moment(course.config.local(end - timedelta(minutes=1))) if end and datetime.now(UTC) < end else ""


def last_deadline(course: Course, name: str) -> datetime | None:
    """The first moment at which work would be late for everyone, whatever grace or free days they use. In UTC."""
    config, assignment = course.config, course.assignment(name)
    if isinstance(assignment, Exam):
        starts, grace = read_proceedings(course, name).starts, assignment.grace_minutes
        students = {"", *assignment.extra_minutes, *assignment.make_ups, *starts} - {*assignment.excused}
        # A start on record may be that of an earlier sitting, so the sitting's own end counts too.
        ends = [end_of_time(config, assignment, s, start) for s in students for start in {None, starts.get(s)}]
    else:
        policy = policy_for(config, name)
        extended = [time for student, time in assignment.extensions.items() if student not in assignment.excused]
        dues, grace = filter(None, [assignment.due, *extended]), policy.grace_minutes
        ends = [config.local(due) + timedelta(days=policy.free_days) for due in dues]
    # A deadline lasts to the end of its minute.
    return max((end.astimezone(UTC) + timedelta(minutes=grace + 1) for end in ends if end), default=None)


def _undated_make_ups(course: Course, name: str) -> list[str]:
    """Those who have one and have not sat it."""
    exam = course.assignment(name)
    if not isinstance(exam, Exam):
        return []
    return [
        student
        for student in exam.make_ups
        if student not in exam.excused and not end_of_time(course.config, exam, student, None)
        if not ((result := load_result(course, name, student)) and result.paper and result.paper.sitting > 1)
    ]

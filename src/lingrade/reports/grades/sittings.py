"""Whether an exam came in on time. Nothing is taken off by itself: a paper outside its time waits for a person."""

from datetime import UTC, datetime, timedelta

from lingrade.common.text import count
from lingrade.config import Config
from lingrade.course import Exam
from lingrade.records.attempts import Attempt
from lingrade.reports.grades.counted import CountedWork
from lingrade.reports.grades.lateness import Lateness, first_time, is_marked_late, may_be_late


def measure(exam: Exam, student: str, work: CountedWork, started: datetime | None) -> Lateness:
    config, settings, sitting = exam.course.config, exam.settings, exam.sitting_of(student)
    opens = sitting.opens and _utc(config, sitting.opens)
    if started and opens and student in settings.make_ups and _utc(config, started) < opens:
        started = None  # that was the first sitting
    end, time = exam.end_of_time(student, started), first_time(config, work)

    def minutes_over(when: datetime, limit: datetime | None = end) -> int:
        over = (_utc(config, when).replace(second=0, microsecond=0) - limit) // timedelta(minutes=1) if limit else 0
        return over if over > settings.grace_minutes else 0

    def is_late(attempt: Attempt) -> bool:
        return bool(attempt.marked_late or minutes_over(attempt.arrived_by or attempt.time or attempt.collected))

    # Whenever they began, their time lasted at least until then.
    earliest_end = end if started else exam.end_of_time(student, opens)
    doubt = caution = ""
    if not time and is_marked_late(work):
        doubt = "Marked late in the download, which has no times."
    elif not time and is_marked_late(work) is None:
        if all(map(is_late, work.copies)) and may_be_late(work, is_late):
            doubt = "Nothing says when it came."
        elif all(map(is_late, work.copies)):
            caution = "No time of handing in is known, so it is taken as on time."
    elif time and minutes_over(time):
        doubt = f"Handed in {count(minutes_over(time), 'minute')} after their time ran out."
    elif time and end and opens and time < opens:
        doubt = "Handed in before their sitting opened."
    elif time and all(copy.arrived_by and is_late(copy) for copy in work.copies if copy.time):
        doubt = "Its files are younger than the time that it claims, and than the end of their time."
    elif time and minutes_over(time, earliest_end) and any(copy.needs_time for copy in work.copies):
        doubt = f"No start is on record, so it may have taken over {settings.minutes} minutes: see `lingrade starts`."
    elif time and minutes_over(time, earliest_end):
        caution = "No start is on record, so only the window was checked."
    return Lateness(end, time, held=bool(doubt), doubt=doubt, caution=caution)


def _utc(config: Config, time: datetime) -> datetime:
    return config.local(time).astimezone(UTC)

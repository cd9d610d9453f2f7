"""Whether an exam came in on time. Nothing is taken off by itself: a paper outside its time waits for a person."""

from datetime import UTC, datetime, timedelta

from lingrade.common.text import count
from lingrade.config import Config, Exam, Sitting
from lingrade.records.attempts import Attempt
from lingrade.reports.grades.counted import HandIn
from lingrade.reports.grades.lateness import Lateness, first_time, is_marked_late, may_be_late


def end_of_time(config: Config, exam: Exam, student: str, started: datetime | None) -> datetime | None:
    sitting, extra = _sitting(exam, student), timedelta(minutes=exam.extra_minutes.get(student, 0))
    ends = [_utc(config, sitting.closes)] if sitting.closes else []
    if start := started or (None if sitting.closes else sitting.opens):
        ends.append(_utc(config, start) + timedelta(minutes=exam.minutes))
    return config.local(min(ends) + extra) if ends else None


def measure(config: Config, exam: Exam, student: str, hand_in: HandIn, started: datetime | None) -> Lateness:
    sitting = _sitting(exam, student)
    opens = sitting.opens and _utc(config, sitting.opens)
    if started and opens and student in exam.make_ups and _utc(config, started) < opens:
        started = None  # that was the first sitting
    end, time = end_of_time(config, exam, student, started), first_time(config, hand_in)

    def minutes_over(when: datetime, limit: datetime | None = end) -> int:
        over = (_utc(config, when).replace(second=0, microsecond=0) - limit) // timedelta(minutes=1) if limit else 0
        return over if over > exam.grace_minutes else 0

    def is_late(attempt: Attempt) -> bool:
        return bool(attempt.marked_late or minutes_over(attempt.arrived_by or attempt.time or attempt.collected))

    # Whenever they began, their time lasted at least until then.
    earliest_end = end if started else end_of_time(config, exam, student, opens)
    doubt = caution = ""
    if not time and is_marked_late(hand_in):
        doubt = "Marked late in the download, which has no times."
    elif not time and is_marked_late(hand_in) is None:
        if all(map(is_late, hand_in.copies)) and may_be_late(hand_in, is_late):
            doubt = "Nothing says when it came."
        elif all(map(is_late, hand_in.copies)):
            caution = "No time of handing in is known, so it is taken as on time."
    elif time and minutes_over(time):
        doubt = f"Handed in {count(minutes_over(time), 'minute')} after their time ran out."
    elif time and end and opens and time < opens:
        doubt = "Handed in before their sitting opened."
    elif time and all(copy.arrived_by and is_late(copy) for copy in hand_in.copies if copy.time):
        doubt = "Its files are younger than the time that it claims, and than the end of their time."
    elif time and minutes_over(time, earliest_end) and any(copy.needs_time for copy in hand_in.copies):
        doubt = f"No start is on record, so it may have taken over {exam.minutes} minutes: see `lingrade starts`."
    elif time and minutes_over(time, earliest_end):
        caution = "No start is on record, so only the window was checked."
    return Lateness(end, time, held=bool(doubt), doubt=doubt, caution=caution)


def _sitting(exam: Exam, student: str) -> Sitting:
    return exam.make_ups.get(student, exam.sitting)


def _utc(config: Config, time: datetime) -> datetime:
    return config.local(time).astimezone(UTC)

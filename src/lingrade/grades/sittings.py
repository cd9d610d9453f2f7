"""Whether an exam came in on time. Nothing is taken off by itself: a paper outside its time waits for a person."""

from datetime import UTC, datetime, timedelta

from lingrade.config import Config, Exam, Sitting
from lingrade.grades.handins import HandIn
from lingrade.grades.lateness import Lateness
from lingrade.text import count

_REMEDY = "To accept it, override days-late with 0; or override the total."


def end_of_time(config: Config, exam: Exam, student: str, started: datetime | None) -> datetime | None:
    sitting, extra = _sitting(exam, student), timedelta(minutes=exam.extra_minutes.get(student, 0))
    ends = [_utc(config, sitting.closes)] if sitting.closes else []
    if start := started or (None if sitting.closes else sitting.opens):
        ends.append(_utc(config, start) + timedelta(minutes=exam.minutes))
    return config.local(min(ends) + extra) if ends else None


def is_over(config: Config, exam: Exam, student: str) -> bool:
    end = end_of_time(config, exam, student, None)
    return end < datetime.now(UTC) if end else student not in exam.make_ups


def measure(config: Config, exam: Exam, student: str, hand_in: HandIn, started: datetime | None) -> Lateness:
    sitting = _sitting(exam, student)
    opens = sitting.opens and _utc(config, sitting.opens)
    if started and opens and student in exam.make_ups and _utc(config, started) < opens:
        started = None  # that was the first sitting
    end, time = end_of_time(config, exam, student, started), hand_in.time
    if not time and hand_in.marked_late:
        return Lateness(due=end, held=True, caution=f"Marked late in the download, which has no times. {_REMEDY}")
    if not time or not end:
        return Lateness(due=end, caution="No time of handing in is known, so none was checked." if end else "")
    over = (time.replace(second=0, microsecond=0) - end) // timedelta(minutes=1)
    if over > exam.grace_minutes:
        fault = f"Handed in {count(over, 'minute')} after their time ran out."
    elif opens and time < opens:
        fault = "Handed in before their sitting opened."
    else:
        fault = ""
    longer = opens and sitting.closes and _utc(config, sitting.closes) - opens > timedelta(minutes=exam.minutes)
    unchecked = "No start is on record, so only the window was checked." if longer and not started else ""
    return Lateness(end, config.local(time), held=bool(fault), caution=f"{fault} {_REMEDY}" if fault else unchecked)


def _sitting(exam: Exam, student: str) -> Sitting:
    return exam.make_ups.get(student, exam.sitting)


def _utc(config: Config, time: datetime) -> datetime:
    return config.local(time).astimezone(UTC)

"""How late a piece of work is, and what that costs."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from lingrade.config import Config, Exam, LatePolicy
from lingrade.records.attempts import BY_HAND, Attempt
from lingrade.reports.grades.counted import HandIn


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None  # this student's; times are in the course's zone
    time: datetime | None = None
    days: int = 0  # the fewest that it can be
    days_in_doubt: int = 0  # how many more it may be
    known_from: Literal["time", "marker", "staff", "nothing"] = "nothing"
    free_days: int = 0  # of those days, how many the pool paid for
    free_days_left: int | None = None  # after this assignment; None without a pool
    percent: float = 0
    doubt: str = ""  # why it is held, or the days are in doubt
    caution: str = ""
    held: bool = False  # an exam that may be outside its time, on which a person must decide


def policy_for(config: Config, name: str) -> LatePolicy:
    assignment = config.assignments[name]
    return assignment.late or (LatePolicy() if isinstance(assignment, Exam) else config.late)


def deadline(config: Config, name: str, members: Iterable[str]) -> datetime | None:
    """One member's extension is the whole group's."""
    assignment = config.assignments[name]
    if not assignment.due:
        return None
    times = [assignment.due, *(assignment.extensions[member] for member in members if member in assignment.extensions)]
    return max(map(config.local, times), key=datetime.timestamp)


def measure(config: Config, name: str, hand_in: HandIn) -> Lateness:
    """The days, before any are paid for. Whether a draft or a forerunner held the work is for a person to say."""
    found = _of_copies(config, name, hand_in.as_submitted())
    fewest = _of_copies(config, name, replace(hand_in, copies=hand_in.copies + hand_in.forerunners)).days
    if fewest >= found.days:
        return found
    most, cause = found.days + found.days_in_doubt, "It came earlier as a draft, or with the same answer cells"
    return replace(found, days=fewest, days_in_doubt=most - fewest, doubt=f"{cause}: {fewest} to {most} days.")


def _of_copies(config: Config, name: str, hand_in: HandIn) -> Lateness:
    """Work is as late as the first attempt that held its answers."""
    policy, due = policy_for(config, name), deadline(config, name, hand_in.members)
    found = Lateness(due, first_time(config, hand_in))
    if not due:
        caution = f"Marked late in the download, but {name} has no `due`: no penalty."
        return replace(found, caution=caution if is_marked_late(hand_in) and policy.percent_per_day else "")
    is_extended = due != deadline(config, name, ())  # which the LMS may not know

    def span(attempt: Attempt) -> tuple[int, int]:
        """The fewest and the most days."""
        time = attempt.time and config.local(attempt.time)
        if attempt.marked_late is False:
            return 0, 0
        most = days_late(due, attempt.arrived_by or time or attempt.collected, policy)
        if time:
            return min(days_late(due, time, policy), most), most
        if not (attempt.marked_late and most) or is_extended:
            return 0, most
        if policy.marker_days is not None and not found.time:
            return policy.marker_days, policy.marker_days
        return int(not policy.grace_minutes), most

    dated = [attempt for attempt in hand_in.copies if is_dated(attempt)]
    fewest = min((span(attempt)[0] for attempt in dated), default=0)
    most = min(span(attempt)[1] for attempt in hand_in.copies)
    if not dated and not may_be_late(hand_in, lambda attempt: span(attempt)[1] > 0):
        caution = "No time of handing in is known, so it is taken as on time." * bool(policy.percent_per_day)
        return replace(found, caution=caution) if most else replace(found, known_from="time")
    if fewest >= most:
        is_timed = not dated or any(attempt.time and span(attempt)[0] == most for attempt in dated)
        return replace(found, days=most, known_from="time" if is_timed else "marker")
    if any(attempt.arrived_by for attempt in dated):
        cause = "Its files are younger than the time that it claims"
    else:
        cause = "Marked late in the download, which has no times" if dated else "Nothing says when it came"
    return replace(found, days=fewest, days_in_doubt=most - fewest, doubt=f"{cause}: {fewest} to {most} days.")


def first_time(config: Config, hand_in: HandIn) -> datetime | None:
    times = [config.local(attempt.time) for attempt in hand_in.copies if attempt.time]
    return min(times, key=datetime.timestamp, default=None)


def is_marked_late(hand_in: HandIn) -> bool | None:
    return min((attempt.marked_late for attempt in hand_in.copies if attempt.marked_late is not None), default=None)


def is_dated(attempt: Attempt) -> bool:
    return bool(attempt.time) or attempt.marked_late is not None


def may_be_late(hand_in: HandIn, is_late: Callable[[Attempt], bool]) -> bool:
    """Of work with no date. What staff put in submitted/ is on time, unless it may stand in for a late attempt."""
    if any(attempt.needs_time for attempt in hand_in.copies):
        return True
    by_hand = any(attempt.source == BY_HAND for attempt in hand_in.copies)
    return by_hand and any(is_late(other) for other in hand_in.others if is_dated(other) or other.needs_time)


def days_late(due: datetime, time: datetime, policy: LatePolicy) -> int:
    """A deadline of 23:59 lasts to the end of that minute. Each further day ends at the same time on the clock."""
    time = time.astimezone(UTC).replace(second=0, microsecond=0)
    if time <= due.astimezone(UTC) + timedelta(minutes=policy.grace_minutes):
        return 0
    on_the_clock = time.astimezone(due.tzinfo).replace(tzinfo=None) - due.replace(tzinfo=None)
    return max(1, math.ceil(on_the_clock / timedelta(days=1)))


def charge(lateness: Lateness, policy: LatePolicy, days_late_before: int) -> Lateness:
    pool = max(policy.free_days - days_late_before, 0)
    free = min(pool, lateness.days)
    return replace(
        lateness,
        free_days=free,
        free_days_left=pool - free if policy.free_days else None,
        percent=min((lateness.days - free) * policy.percent_per_day, policy.cap_percent),
    )


def earlier_in_pool(config: Config, name: str) -> list[str]:
    """The assignments that draw on the same free days first."""
    sharing = {
        other: config.local(assignment.due).timestamp()
        for other, assignment in config.assignments.items()
        if assignment.due and not assignment.late
    }
    if name not in sharing or not config.late.free_days:
        return []
    ordered = sorted(sharing, key=sharing.__getitem__)
    return ordered[: ordered.index(name)]

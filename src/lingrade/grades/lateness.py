"""How late a piece of work is, and what that costs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from lingrade.config import Config, Exam, LatePolicy
from lingrade.grades.handins import HandIn


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None  # this student's; times are in the course's zone
    time: datetime | None = None
    days: int = 0
    known_from: Literal["time", "marker", "staff", "nothing"] = "nothing"
    free_days: int = 0  # of those days, how many the pool paid for
    free_days_left: int | None = None  # after this assignment; None without a pool
    percent: float = 0
    caution: str = ""
    held: bool = False  # an exam outside its time, on which a person must decide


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
    """The days, before any are paid for."""
    policy, due = policy_for(config, name), deadline(config, name, hand_in.members)
    found = Lateness(due, hand_in.time and config.local(hand_in.time))
    if not due:
        caution = f"Marked late in the download, but {name} has no `due`: no penalty."
        return replace(found, caution=caution if hand_in.marked_late and policy.percent_per_day else "")
    if hand_in.first_collected and not days_late(due, hand_in.first_collected, policy):
        return replace(found, known_from="time")
    if hand_in.time and (hand_in.marked_late is not False or not days_late(due, hand_in.time, policy)):
        return replace(found, days=days_late(due, hand_in.time, policy), known_from="time")
    if hand_in.marked_late is None:
        caution = "No time of handing in is known, so no late penalty was applied."
        return replace(found, caution=caution if policy.percent_per_day else "")
    if not hand_in.marked_late:
        return replace(found, known_from="marker")
    advice = "Look up the time, and correct it with `lingrade override NAME STUDENT days-late N`."
    if due != deadline(config, name, ()):  # the LMS may not know of the extension
        return replace(found, caution=f"Marked late in the download, but has an extension: no penalty. {advice}")
    caution = f"Marked late in the download, which has no times: days late taken as {policy.marker_days}. {advice}"
    return replace(found, days=policy.marker_days, known_from="marker", caution=caution)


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

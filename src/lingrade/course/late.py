"""The late rules: what the settings of `config.LatePolicy` make of a deadline and a time of handing in.

`days_late` counts the days, and `charge` says what they cost. Whatever else depends on the count asks `days_late`: what
an LMS's late marker means, when missing work is overdue, and when feedback may show right answers.
"""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from lingrade.config import LatePolicy


@dataclass(frozen=True)
class Charge:
    free_days: int = 0  # of the days late, how many the pool paid for
    free_days_left: int | None = None  # after this assignment; None without a pool
    percent: float = 0  # of the assignment's points


def days_late(policy: LatePolicy, due: datetime, time: datetime) -> int:
    """A deadline of 23:59 lasts to the end of that minute. Each further day ends at the same time on the clock."""
    time = time.astimezone(UTC).replace(second=0, microsecond=0)
    if time <= due.astimezone(UTC) + timedelta(minutes=policy.grace_minutes):
        return 0
    on_the_clock = time.astimezone(due.tzinfo).replace(tzinfo=None) - due.replace(tzinfo=None)
    return max(1, math.ceil(on_the_clock / timedelta(days=1)))


def charge(policy: LatePolicy, days: int, days_before: int) -> Charge:
    """For being `days` late, after `days_before` in the assignments that draw on the same free days."""
    pool = max(policy.free_days - days_before, 0)
    free = min(pool, days)
    percent = min((days - free) * policy.percent_per_day, policy.cap_percent)
    return Charge(free, pool - free if policy.free_days else None, percent)


def days_by_marker(policy: LatePolicy, due: datetime, most: int, has_times: bool) -> tuple[int, int]:
    """The fewest and the most days of an attempt that an LMS marks late, without saying when it came.

    `most` is how late it was when it was collected. `has_times` is whether another copy of the work has a time.
    """
    if policy.marker_days is not None and not has_times:
        return policy.marker_days, policy.marker_days
    return days_late(policy, due, due.astimezone(UTC) + timedelta(minutes=1)), most


def first_costly_moment(policy: LatePolicy, due: datetime) -> datetime:
    """When a student has used up all grace and free days, in UTC. Until then, feedback shows no right answer."""
    without_grace = policy.model_copy(update={"grace_minutes": 0})
    last_day = due + timedelta(days=policy.free_days)
    while days_late(without_grace, due, last_day + timedelta(days=1)) <= policy.free_days:  # a day that does not count
        last_day += timedelta(days=1)
    return last_day.astimezone(UTC) + timedelta(minutes=policy.grace_minutes + 1)


def may_cost_points(policy: LatePolicy) -> bool:
    return policy.percent_per_day > 0

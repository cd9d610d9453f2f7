"""What lateness costs. How its days are counted is tested with the grades, in reports/test_policy.py."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from lingrade.config import LatePolicy
from lingrade.course.late import Charge, charge, days_late, first_costly_moment, may_cost_points

OSLO = ZoneInfo("Europe/Oslo")


@pytest.mark.parametrize(
    ("free_days", "days", "days_before", "expected"),
    [
        (0, 0, 0, Charge(0, None, 0)),
        (0, 2, 5, Charge(0, None, 20)),
        (0, 9, 0, Charge(0, None, 35)),
        (3, 0, 0, Charge(0, 3, 0)),
        (3, 2, 0, Charge(2, 1, 0)),
        (3, 2, 2, Charge(1, 0, 10)),
        (3, 2, 7, Charge(0, 0, 20)),
        (3, 6, 0, Charge(3, 0, 30)),
    ],
)
def test_free_days_are_spent_first_and_the_rest_costs_up_to_the_cap(free_days, days, days_before, expected):
    policy = LatePolicy(percent_per_day=10, cap_percent=35, free_days=free_days)
    assert charge(policy, days, days_before) == expected


@pytest.mark.parametrize("day", ["2027-02-01", "2027-03-27", "2027-10-30"], ids=["plain", "clocks on", "clocks back"])
@pytest.mark.parametrize(("grace", "free_days"), [(0, 0), (15, 0), (0, 2), (15, 2)])
def test_from_the_first_costly_moment_all_work_costs_points(day, grace, free_days):
    policy = LatePolicy(percent_per_day=10, grace_minutes=grace, free_days=free_days)
    due = datetime.fromisoformat(f"{day} 23:59").replace(tzinfo=OSLO)
    moment = first_costly_moment(policy, due)

    def cost(time):
        return charge(policy, days_late(policy, due, time), days_before=0).percent

    assert cost(moment) == 10
    # Grace does not lengthen a free day, so with both the moment errs towards showing answers later.
    assert cost(moment - timedelta(seconds=1, minutes=grace if free_days else 0)) == 0


def test_only_a_percentage_makes_lateness_cost():
    assert may_cost_points(LatePolicy(percent_per_day=0.5))
    assert not may_cost_points(LatePolicy(free_days=3, grace_minutes=10))

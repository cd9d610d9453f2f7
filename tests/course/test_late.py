"""What lateness costs. How its days are counted is tested with the grades, in reports/test_policy.py."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from lingrade.config import LatePolicy
from lingrade.course import late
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


def test_a_rule_for_counting_days_also_moves_the_marker_and_the_feedback(monkeypatch):
    def without_weekends(policy, due, time, count=late.days_late):
        return sum((due + timedelta(days=day)).weekday() < 5 for day in range(1, count(policy, due, time) + 1))

    friday, policy = datetime(2027, 3, 5, 23, 59, tzinfo=UTC), LatePolicy(percent_per_day=10)
    assert late.days_by_marker(policy, friday, 3, has_times=False) == (1, 3)
    assert late.first_costly_moment(policy, friday) == datetime(2027, 3, 6, tzinfo=UTC)
    monkeypatch.setattr(late, "days_late", without_weekends)
    assert late.days_by_marker(policy, friday, 1, has_times=False) == (0, 1)
    assert late.first_costly_moment(policy, friday) == datetime(2027, 3, 8, tzinfo=UTC)

"""Deadlines, groups and the term's grade. One class is graded once; every policy is then only read."""

import csv
import io
import json
import shutil
from datetime import UTC, datetime

import pytest
from kit import TEMPLATE, solved

from lingrade.config import Category, Config, LatePolicy
from lingrade.course.late import days_late
from lingrade.errors import UserError
from lingrade.records.attempts import Attempt, attempts_folder
from lingrade.records.course import open_course
from lingrade.records.submitted.contents import contents
from lingrade.records.submitted.filed_work import FiledWork
from lingrade.reports.feedback.write import write_feedback
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.term import standing

DUE = '"2026-03-02 23:59"'
NEW_YORK = 'timezone="America/New_York"'
CONFIG = Config(**dict(TEMPLATE.config, timezone="America/New_York"))


@pytest.fixture(scope="module")
def graded(new_class):
    course = new_class().without_preload()
    course.submit("ada", solved())
    course.submit("ben", solved().begin_with("r_squared", "return 0"))
    course.submit("pdf", b"%PDF-1.7")
    course.grade()
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy(tmp_path)


def policy(course, late="percent_per_day=10", **settings):
    return course.configure(course=f"{NEW_YORK}, late=LatePolicy({late})", due=DUE, **settings)


def stamp(course, student, time, name="hw1"):
    folder = course.root / "submitted" / student / name
    folder.mkdir(exist_ok=True)
    (folder / "timestamp.txt").write_text(time)


def attempts(course, student, *each):
    """Records what is in submitted/ as collected. An attempt that says `other` holds other answers."""
    opened, folder = open_course(course.root), course.root / "submitted" / student / "hw1"
    shutil.rmtree(attempts_folder(opened.assignment("hw1"), student))
    work = FiledWork(opened.assignment("hw1"), student)
    for fields in each:
        content = (solved().begin_with("r_squared", "x = 1") if "other" in fields else solved()).notebook
        (folder / "hw1.ipynb").write_text(json.dumps(content))
        usual = {"source": "files", "collected": "2026-04-01T00:00Z", "needs_time": True}
        work.add_copy(Attempt(**dict(work.as_attempt(contents(folder))) | usual | fields), folder)
    work.put_in_submitted()


@pytest.mark.parametrize(
    ("due", "time", "grace", "days"),
    [
        ("03-02 23:59", "03-03 04:59:59", 0, 0),
        ("03-02 23:59", "03-03 05:00:00", 0, 1),
        ("03-02 23:59", "03-03 05:14:59", 15, 0),
        ("03-02 23:59", "03-03 05:15:00", 15, 1),
        ("03-02 23:59", "03-04 04:59:30", 0, 1),
        ("03-02 23:59", "03-04 05:00:00", 15, 2),
        ("03-07 23:59", "03-09 03:59:00", 0, 1),  # a day of 23 hours
        ("03-07 23:59", "03-09 04:00:00", 0, 2),
        ("10-31 23:59", "11-02 04:59:00", 0, 1),  # and one of 25
        ("11-01 00:59", "11-01 06:10:00", 30, 1),  # the second 01:10 of that night
    ],
)
def test_days_late(due, time, grace, days):
    due, time = CONFIG.local(datetime.fromisoformat(f"2026-{due}")), datetime.fromisoformat(f"2026-{time}Z")
    assert days_late(LatePolicy(grace_minutes=grace), due, time) == days


@pytest.mark.parametrize(
    ("late", "time", "score"),
    [
        ("percent_per_day=10", "2026-03-03 04:59:59.000000 UTC", 20),
        ("percent_per_day=10", "2026-03-05 01:00:00.000000 UTC", 15),
        ("percent_per_day=10", "2026-03-02 23:30:00.000000 EST", 20),
        ("percent_per_day=10", "\ufeff2026-03-03T00:30-05:00\r\n", 17.5),
        ("percent_per_day=10, cap_percent=30", "2026-03-20 01:00:00 UTC", 12.5),
        ("percent_per_day=50", "2026-03-20 01:00:00 UTC", 0),
        ("percent_per_day=10, free_days=1", "2026-03-05 01:00:00 UTC", 17.5),
    ],
)
def test_the_penalty_needs_no_regrade(course, late, time, score):
    stamp(policy(course, late), "ada", time)
    grade = course.grades()["ada"]
    assert (grade.status, grade.score, grade.cautions) == ("graded", score, ())


@pytest.mark.parametrize("text", ["10:00", "03/04/2026 10:00", "2026-03-09 10:00 PST", "0001-01-01 00:00 UTC", ""])
def test_a_doubtful_timestamp_is_reported_and_not_guessed_at(course, text):
    stamp(policy(course), "ada", text)
    grade = course.grades()["ada"]
    assert (grade.score, [need.reason for need in grade.needs]) == (None, ["days-late"])
    stamp(course, "ada", "2026-03-05 01:00:00 UTC")
    assert course.grades()["ada"].score == 15
    stamp(course, "ada", "2026-03-06 01:00:00 UTC")
    assert course.grades()["ada"].score == 12.5


def test_free_days_go_to_the_earliest_deadline_first(course):
    policy(course, "percent_per_day=10, free_days=3").configure("hw2", due='"2026-02-23 23:59"')
    for student in ("ada", "ben"):
        stamp(course, student, "2026-03-05 01:00:00 UTC")
        stamp(course, student, "2026-02-26 01:00:00 UTC", "hw2")
    grades = course.configure("hw2", excused=["ben"]).grades()
    assert [
        (grades[s].lateness.charge.free_days, grades[s].lateness.charge.free_days_left) for s in ("ada", "ben")
    ] == [
        (1, 0),
        (2, 1),
    ]
    assert (grades["ada"].score, grades["ben"].score) == (17.5, 17)


@pytest.mark.parametrize(
    ("handed_in", "late", "score"),
    [
        ([{"time": "2026-03-02T23:00"}], "", 20),  # no zone, so the course's
        ([{"time": "2026-03-03T01:00"}], "", 17.5),
        ([{"time": "2026-03-01T10:00Z"}, {"time": "2026-03-09T10:00Z"}], "", 20),
        ([{"time": "2026-03-01T10:00Z", "other": 1}, {"time": "2026-03-04T10:00Z"}], "", 15),
        ([{"time": "2026-03-04T10:00Z"}, {}], "", 15),
        ([{"marked_late": False}, {"marked_late": True}], "", 20),
        ([{"marked_late": False}, {"time": "2026-03-09T10:00Z"}], "", 20),
        ([{"collected": "2026-03-01T10:00Z"}, {"time": "2026-03-09T10:00Z"}], "", 20),
        ([{"marked_late": False, "serial": 1, "other": 1}, {"marked_late": True, "serial": 2}], "", None),
        ([{"marked_late": True}], "marker_days=2", 15),
        ([{"marked_late": True}], "cap_percent=10", 17.5),
        ([{"marked_late": True}], "cap_percent=10, grace_minutes=5", None),
        ([{"marked_late": True}], "free_days=40", 20),
        ([{"marked_late": True, "collected": "2026-03-03T20:00Z"}], "", 17.5),
        ([{}], "", None),
        ([{"needs_time": False}], "", 20),
        ([{"time": "2026-03-01T10:00Z", "arrived_by": "2026-03-04T10:00Z"}], "", None),
        ([{"time": "2026-03-01T10:00Z", "arrived_by": "2026-03-02T10:00Z"}], "", 20),
    ],
)
def test_work_is_as_late_as_its_first_copy_and_pending_where_unknown_days_matter(course, handed_in, late, score):
    attempts(policy(course, f"percent_per_day=10, {late}"), "ada", *handed_in)
    grade = course.grades()["ada"]
    assert (grade.score, [need.reason for need in grade.needs]) == (score, ["days-late"] * (score is None))


@pytest.mark.parametrize(("time", "score"), [("2026-03-01T10:00Z", 20), ("2026-03-09T10:00Z", None)])
def test_repairing_a_file_by_hand_does_not_take_its_lateness_away(course, time, score):
    attempts(policy(course), "ada", {"time": time, "other": 1})
    shutil.rmtree(course.root / "submitted/ada/hw1")
    course.submit("ada", solved())
    assert course.grades()["ada"].score == score


def test_extensions_excuses_and_misspelt_ids(course):
    extensions = {"ada": "2026-03-04 23:59", "cy": "2999-01-01 12:00", "bne": "2026-03-04 23:59"}
    policy(course, extensions=extensions, excused=["pdf"])
    for student in ("ada", "ben"):
        stamp(course, student, "2026-03-05 01:00:00 UTC")
    for student in ("cy", "dee"):
        (course.root / "submitted" / student).mkdir()
    assert [s for s, grade in course.grades().items() if "unknown-id" in [n.reason for n in grade.needs]] == ["ben"]
    course.run("settle", "hw1", "unknown-id", "ignore")
    grades = course.grades()
    assert (grades["ada"].score, grades["ben"].score, grades["pdf"].status) == (20, 12, "excused")
    assert (grades["cy"].overdue, grades["dee"].overdue) == (False, True)
    assert "misspelt" in grades["bne"].cautions[0] and not grades["cy"].cautions

    done = course.run("export", "-o", "-")
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
    columns = ["hw1 (code total)", "hw1 (days late)", "hw1 (late penalty)", "hw1 (total)", "term (percent)"]
    assert [rows["ben"][column] for column in columns] == ["17", "2", "5", "12", "48"]
    assert [rows["pdf"][column] for column in columns] == ["excused", "", "", "excused", ""]
    assert [rows[student]["term (percent)"] for student in ("cy", "dee")] == ["", "0"]
    assert "(bne)" in done.stderr
    write_feedback(open_course(course.root).assignment("hw1"))
    page = " ".join(course.page("ben").read_text("utf-8").split())
    assert (
        "<strong>12</strong> of 25" in page
        and "Late penalty</th><td>\u22125" in page
        and "2026-03-04 20:00 EST" in page
    )


def test_a_late_marker_does_not_undo_an_extension(course):
    attempts(policy(course, extensions={"ada": "2026-03-04 23:59"}), "ada", {"marked_late": True})
    grade = course.grades()["ada"]
    assert (grade.score, grade.lateness.days) == (None, 0) and "0 to 27 days" in grade.needs[0].detail


def test_a_group_shares_one_grade_and_its_members_extension(course):
    policy(course, groups=[("ben", "cy")], extensions={"cy": "2026-03-03 23:59"})
    stamp(course, "ben", "2026-03-05 01:00:00 UTC")
    attempts(course, "ada", {"time": "2026-03-01T10:00Z", "partners": ["dee"]})
    grades = course.grades()
    assert [grades[student].score for student in ("ben", "cy", "ada", "dee")] == [14.5, 14.5, 20, 20]
    write_feedback(open_course(course.root).assignment("hw1"))
    assert "handed in by ben" in course.page("cy").read_text("utf-8")


def test_of_a_groups_files_the_last_readable_one_counts_from_when_it_first_came(course):
    policy(course, groups=[("ada", "ben", "pdf", "zed")])
    shutil.copytree(course.root / "submitted/ben", course.root / "submitted/zed")
    for student, day in {"ada": 1, "ben": 2, "pdf": 8, "zed": 9}.items():
        stamp(course, student, f"2026-03-0{day} 10:00:00 UTC")
    assert {(grade.author, grade.score) for grade in course.grades().values()} == {("ben", 17)}


def term(scores, weights=None, categories=None, **in_category):
    assignments = {
        name: each.model_copy(
            update={"weight": (weights or {}).get(name, 1), "category": in_category.get(name, "homework")}
        )
        for name, each in CONFIG.assignments.items()
    }
    config = CONFIG.model_copy(update={"assignments": assignments, "categories": categories or CONFIG.categories})
    grades = {
        f"hw{n}": Grade("a", s, 25, overdue=s == "missing") if isinstance(s, str) else Grade("a", "graded", 25, s)
        for n, s in enumerate(scores, 1)
    }
    return standing(config, grades)


def test_the_terms_grade():
    drop = {"homework": Category(drop_lowest=1)}
    assert term([25, 20, "missing"]).percent == 60
    assert term([25, 20, "excused"]).percent == 90
    assert term([25, 10, 0], weights={"hw1": 3, "hw3": 0}).percent == 85
    assert (term([25, "missing", 20], categories=drop).percent, term([9, 5, 20], categories=drop).dropped) == (
        90,
        ("hw2",),
    )
    assert term([10, "excused"], categories=drop).percent == 40
    both = {"homework": Category(weight=60, drop_lowest=1), "exams": Category(weight=40)}
    assert term([25, 0, 5], categories=both, hw3="exams").percent == 68
    assert term([20, 0], categories=both, hw3="exams").percent == 80


@pytest.mark.parametrize("status", ["pending", "not_graded", "unreadable"])
def test_work_without_a_number_is_neither_zero_nor_dropped(status):
    found = term([25, status], categories={"homework": Category(drop_lowest=1)})
    assert (found.percent, found.pending) == (None, True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"due": DUE}, "set the course's `timezone`"),
        ({"due": '"2026-03-02"', "course": NEW_YORK}, "time of day"),
        ({"due": "20260302", "course": NEW_YORK}, "time of day"),
        ({"due": '"2026-03-08 02:30"', "course": NEW_YORK}, "clocks change"),
        ({"due": '"2026-11-01 01:30"', "course": NEW_YORK}, "clocks change"),
        ({"course": 'timezone="Eastern"'}, "name of a time zone"),
        ({"course": 'timezone="EST"'}, "daylight saving"),
        ({"due": DUE, "extensions": {"a": "2025-03-05 12:00"}, "course": NEW_YORK}, "before the due date"),
        ({"extensions": {"a": "2026-03-05 12:00"}}, "need a `due`"),
        ({"groups": [("a", "b"), ("b", "c")]}, "'b' is listed twice"),
        ({"excused": '("ada")'}, "excused"),
        ({"category": '"quizzes"'}, "`categories` lacks"),
    ],
)
def test_a_doubtful_policy_is_refused(course, settings, cause):
    with pytest.raises(UserError, match=rf"line \d+: .*{cause}"):
        open_course(course.configure(**settings).root)


def test_a_due_date_may_name_its_own_offset(course):
    course.configure(course=NEW_YORK, due='"2026-03-02 23:59+01:00"')
    assert course.grades()["ada"].lateness.due == datetime(2026, 3, 2, 22, 59, tzinfo=UTC)

"""What the pages say of grades that wait for a person."""

import re
from dataclasses import replace

import pytest
from made_up import MadeUp, report, wrong
from pages import words

from lingrade.course.late import Charge
from lingrade.records.decisions import DAYS_LATE, TOTAL
from lingrade.records.own_files import OwnFiles
from lingrade.reports.class_report.behind import terms_of
from lingrade.reports.class_report.write import write_term
from lingrade.reports.feedback.write import Pages, write_feedback
from lingrade.reports.grades.lateness import Lateness
from lingrade.reports.grades.needs import REASONS, Need

NO_TORCH = wrong(status="error", message="There is no torch.", unsure=True, doubt="machines-differ")
OF_THE_WHOLE = ["unmatched", "which-work", "draft", "other-paper", "first-sitting", "exam-time", "days-late"]


@pytest.fixture
def course(tmp_path):
    return MadeUp(tmp_path)


def pending(course, *needs, **changes):
    """A grade that would be 17 of 25, less 20% for lateness."""
    course.hand_in("ada", r_squared=0)
    late = Lateness(days=2, days_in_doubt=3, charge=Charge(percent=20))
    return replace(
        course.grades()["ada"], status="pending", score=None, needs=needs, lateness=late, penalty=5, **changes
    )


def top_of(course, grade):
    with OwnFiles(course.open()) as files:
        Pages(course.open().assignment("hw1")).write([grade], files)
    return re.split("Most worth fixing|ExerciseResult", words(course.page("ada")).partition("regression")[2])[0]


@pytest.mark.parametrize(
    "need", [*(Need(reason, "FOR STAFF") for reason in OF_THE_WHOLE), Need("changed-override", part=TOTAL)]
)
def test_a_page_gives_the_reason_and_no_number_while_the_whole_is_in_question(course, need):
    has_no_result = need.reason in {"unmatched", "which-work"}
    said = top_of(course, pending(course, need, **({"result": None, "parts": {}} if has_no_result else {})))
    assert f"Your score is not final yet. {REASONS[need.reason].for_student}" in said
    assert not re.search(r"\d|FOR STAFF", said)


def test_an_exercise_in_doubt_is_in_no_sum_until_it_is_settled(course, command):
    course.hand_in("ada", r_squared=NO_TORCH, written="Because.")

    def page():
        write_feedback(course.open().assignment("hw1"))
        return words(course.page("ada"))

    assert "17 of 17 points so far Your score is not final yet. r_squared: Your code could not run as it may" in page()
    assert "This is waiting for a mark." in page() and "Most worth fixing" not in page()
    students = report(course, "students")
    assert "it may work on the student's machine (r_squared); unmarked" in students and "1 pending" in students
    assert "There is no torch. lingrade settle hw1 machines-differ Unmarked" in report(course, "attention")

    command(course, "settle", "hw1", "machines-differ", "full")
    command(course, "settle", "hw1", "unmarked", "full")
    assert "25 of 25 points Code" in page() and not re.search("not final|For a person", page())


def test_days_in_doubt_that_change_no_grade_are_not_told_as_known(course):
    said = top_of(course, replace(pending(course), status="graded", score=12))
    assert "12 of 25 points" in said and "at least 2 days late" in said


@pytest.mark.parametrize(
    ("need", "at_best"),
    [
        (Need("days-late"), 48),
        (Need("changed-override", part=DAYS_LATE), 68),
        (Need("other-paper"), 80),
        (Need("unknown-id"), 100),
        (Need("changed-override", part=TOTAL), 100),
    ],
)
def test_at_best_is_the_most_that_settling_can_give(course, need, at_best):
    (record,) = terms_of(course.open().config, {"ada": {"hw1": pending(course, need)}})
    assert (record.standing.percent, record.at_best) == (None, at_best)


def test_missing_work_without_a_deadline_is_pending_until_it_is_closed(course, command):
    for student in ("ada", "ben"):
        course.hand_in(student)
    course.enrol("cy")
    term = write_term(course.open())
    assert "cypending at best 100not handed in" in words(term, "students") and "none of 3" in words(term, "behind")
    assert "missing, and there is no deadline" in report(course, "students")
    command(course, "settle", "hw1", "no-deadline", "closed")
    assert "cyMissing hw1. Low: 0% for the term." in words(write_term(course.open()), "behind")

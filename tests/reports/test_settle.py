"""Every grade without a number has a reason, and one command that settles it."""

import csv
import io
import shutil

import pytest
from downloads import Desk
from kit import HW1, ROOT, Class, solved
from quiz import settings, sit, write_quiz

from lingrade.errors import UserError
from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster
from lingrade.reports.grades.needs import REASONS
from lingrade.reports.grades.settle import settle
from lingrade.reports.grades.term import standing
from lingrade.reports.status import status_of

QUESTION = next(iter(HW1.written))
POLICY = {"course": 'timezone="UTC", late=LatePolicy(percent_per_day=10)', "due": '"2026-03-02 23:59"'}


@pytest.fixture(scope="module")
def graded(new_class):
    course = new_class().without_preload()
    whole = solved().begin_with("r_squared", "return 0").write(QUESTION, "Twins.").content()
    files = {
        "right.ipynb": solved().content(),
        "writes.ipynb": solved().write(QUESTION, "Singular.").content(),
        "cut.ipynb": whole[: whole.index(b"def gradient_descent")],
        "pdf.pdf": b"%PDF-1.7",
    }
    Desk(course.root).enrol([Student(id=each) for each in ("right", "writes", "cut", "pdf", "absent")]).collect(files)
    course.grade()
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy(tmp_path)


def state(course, name="hw1"):
    grades = course.grades(name)
    assert all(grade.needs for grade in grades.values() if grade.status in {"pending", "unreadable", "not_graded"})
    return {s: " ".join(dict.fromkeys(n.reason for n in g.needs)) or g.score for s, g in grades.items()}


def decide(course, reason, decision, *students, part=None, name="hw1"):
    settle(open_course(course.root).assignment(name), reason, decision, students, part, "")
    return state(course, name)


def test_the_queue_is_emptied_by_the_commands_that_status_gives(course):
    course.configure(**POLICY)
    said = course.run("status", "hw1").stdout
    assert "(cut, right, writes): lingrade settle hw1 days-late DECISION # N, fewest or most" in said
    assert "(cut): lingrade settle hw1 damaged-file DECISION # tests, full, N or average" in said
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(course.run("export", "-o", "-").stdout))}
    assert [rows["right"][title] for title in ("hw1 (total)", "hw1 (days late)", "term (percent)")] == [
        "pending",
        "",
        "pending",
    ]
    assert "cut: gradient_descent: No answer was recovered" in course.run("settle", "hw1").stdout

    assert (
        "right: hw1 is now 15 of 25" in course.run("settle", "hw1", "days-late", "2", "right", "--note", "Mail").stderr
    )
    decide(course, "days-late", "fewest")
    decide(course, "unmarked", "full", "writes")
    decide(course, "unreadable", "5")
    with pytest.raises(UserError, match="Mark their other answers first"):
        decide(course, "damaged-file", "average")
    decide(course, "unmarked", "0")
    with pytest.raises(UserError, match="Name one with --part"):
        decide(course, "damaged-file", "0")
    decide(course, "damaged-file", "0", part="reading_weights")
    decide(course, "damaged-file", "tests", part="r_squared")
    # 14 of the other 22 points, and so that share of 3.
    assert decide(course, "damaged-file", "average") == {
        "absent": None,
        "cut": 15.91,
        "pdf": 5,
        "right": 15,
        "writes": 23,
    }
    assert "(days late) set to 2: “Mail”" in course.run("history", "hw1", "right").stdout
    assert "Nothing in hw1 waits" in course.run("settle", "hw1").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("late", "1"), "no reason 'late'"),
        (("unmarked", "most"), "full, for full points"),
        (("unmarked", "4", "writes"), "more than the 3 points"),
        (("unmarked", "full", "writes", "right"), "Nothing of right waits"),
        (("unmarked", "full", "wirtes"), "Did you mean writes"),
        (("days-late", "1"), "Nothing of anyone waits"),
        (("unreadable", "26"), "more than the 25 points"),
    ],
)
def test_a_slip_is_refused_and_changes_nothing(course, arguments, cause):
    with pytest.raises(UserError, match=cause):
        decide(course, *arguments)
    assert not (course.root / ".lingrade/overrides").exists()


def test_marks_and_overrides_for_other_work_are_kept_or_cleared(course):
    course.mark("writes", QUESTION, 2)
    course.run("override", "hw1", "right", "total", "12", "--reason", "Oral")
    course.run("override", "hw1", "absent", "total", "0", "--reason", "Gone")
    for student in ("writes", "right", "absent"):
        shutil.rmtree(course.root / "submitted" / student, ignore_errors=True)
        course.submit(student, solved().write(QUESTION, "Dependent.") if student != "absent" else solved())
    course.grade()
    assert [state(course)[each] for each in ("writes", "absent")] == ["changed-answer", "changed-override"]
    assert decide(course, "changed-answer", "keep")["writes"] == 22
    assert decide(course, "changed-override", "keep", "right")["right"] == 12
    assert decide(course, "changed-override", "clear")["absent"] == 20


def test_unknown_days_of_an_earlier_assignment_matter_where_they_may_have_used_the_free_days(course):
    late = 'timezone="UTC", late=LatePolicy(percent_per_day=10, free_days=2)'
    course.configure(course=late, due=POLICY["due"]).configure("hw2", due='"2026-02-23 23:59"')
    Desk(course.root).collect({"right.ipynb": (course.root / "solutions/hw2/hw2.ipynb").read_bytes()}, "hw2")
    assert decide(course, "days-late", "2", "right")["right"] == "free-days"
    assert decide(course, "free-days", "1")["right"] == 17.5


def term(course, student):
    return standing(open_course(course.root).config, {"hw1": course.grades()[student]})


def test_without_a_deadline_missing_work_is_no_zero_until_staff_say_so(course):
    assert term(course, "absent").pending
    save_roster(open_course(course.root), [Student(id=f"s{number}") for number in range(9)])
    assert (term(course, "s1").percent, term(course, "s1").pending) == (None, False)  # only a few have handed in
    save_roster(open_course(course.root), [Student(id="absent")])
    decide(course, "no-deadline", "closed")
    assert term(course, "absent").percent == 0


@pytest.mark.parametrize("is_misplaced", [False, True])
def test_nobody_is_missing_while_an_upload_matches_nobody(course, is_misplaced):
    course.configure(**POLICY)
    if is_misplaced:
        (course.root / "submitted/abe.ipynb").write_bytes(solved().content())
    else:
        Desk(course.root).collect({"abe.ipynb": solved().content()})
    assert state(course)["absent"] == "unmatched"
    decide(course, "unmatched", "ignore")
    assert course.grades()["absent"].overdue
    assert not [step for step in status_of(open_course(course.root).assignment("hw1")).steps if "abe" in step]


@pytest.mark.parametrize(
    ("setting", "waiting"),
    [
        ({"excused": '["rihgt"]'}, ["right"]),
        ({"groups": '[["right", "Absent"]]'}, ["absent"]),
        ({"extensions": '{"abe@example.edu": "2999-01-01 12:00"}'}, ["absent"]),
        ({"extensions": '{"rihgt": "2999-01-01 12:00"}'}, []),  # who is not late
        ({"excused": '["zoltan"]'}, []),
    ],
)
def test_a_misspelt_id_holds_the_grade_that_it_could_change(course, setting, waiting):
    save_roster(open_course(course.root), [Student(id="right"), Student(id="absent", email="abe@example.edu")])
    course.configure(course='timezone="UTC"', due=POLICY["due"], **setting)
    assert [student for student, said in state(course).items() if "unknown-id" in str(said)] == waiting


def test_work_in_a_misspelt_folder_is_no_zero(course):
    course.submit("absnet", solved())
    assert state(course)["absent"] == "unknown-id"


def test_an_exams_known_time_is_never_forgotten_and_a_make_up_beats_the_first_sitting(tmp_path):
    write_quiz(root := tmp_path / "course")
    course = Class(root)
    save_roster(open_course(root), [Student(id=each) for each in ("ada", "bo", "cy")])
    settings(course, sitting='Sitting(opens="2026-03-02 10:00")')
    course.run("build", "quiz")
    papers = {student: sit(course, student, {"q6": None}).read_bytes() for student in ("ada", "bo", "cy")}
    shutil.rmtree(root / "submitted")
    desk, start = Desk(root), "quiz_{}_attempt_2026-03-02-{}-00_quiz.ipynb".format
    desk.collect({start("ada", "11-00"): papers["ada"], start("cy", "10-20"): papers["cy"]}, "quiz")
    desk.collect({f"{student}.ipynb": paper + b"\n" for student, paper in papers.items()}, "quiz")
    settings(course, make_ups='{"cy": Sitting()}')
    course.run("build", "quiz")
    course.run("grade", "quiz")
    assert state(course, "quiz") == {"ada": "exam-time", "bo": "exam-time", "cy": "first-sitting"}
    assert "30 minutes after" in course.grades("quiz")["ada"].needs[0].detail
    assert decide(course, "first-sitting", "accept", name="quiz")["cy"] == 12
    decide(course, "exam-time", "6", "ada", name="quiz")
    assert decide(course, "exam-time", "accept", name="quiz") == {"ada": 6, "bo": 12, "cy": 12}

    make_up = sit(course, "cy", dict.fromkeys(["q2", "q3", "q4", "q5", "q6"])).read_bytes()
    shutil.rmtree(root / "submitted/cy")
    Desk(root).collect({"cy.ipynb": make_up}, "quiz")
    course.run("grade", "quiz")
    assert state(course, "quiz")["cy"] == 4


def test_each_reason_is_in_the_manual():
    manual = (ROOT / "docs/pending.md").read_text("utf-8")
    assert [reason for reason in REASONS if f"| `{reason}` |" not in manual] == []

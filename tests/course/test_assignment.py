"""What a homework and an exam each answer for: their paths, parts, dates and rules."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from lingrade import config
from lingrade.config import Config, Exercise, LatePolicy, Sitting, Slot, Written
from lingrade.course import Course
from lingrade.errors import UserError

LATE = LatePolicy(percent_per_day=10, free_days=2)
WINDOW = Sitting(opens="2027-03-02 10:00", closes="2027-03-02 18:00")
PAST, FUTURE = "2001-01-01 12:00", "2999-01-01 12:00"


def homework(**settings):
    parts = {"exercises": {"count": Exercise(points=4)}, "written": {"why": Written(points=1)}}
    return config.Assignment(title="Words", reference="text", **parts, **settings)


def exam(**settings):
    slots = {
        "q1": Slot(kind="written", points=1, pool=("say_a", "say_b", "say_c")),
        "q2": Slot(kind="code", points=4, pool=("f", "g", "h"), practice=("p",)),
        "q3": Slot(kind="number", points=2, pool=("x", "y", "z")),
    }
    return config.Exam(title="Quiz", reference="sums", minutes=30, slots=slots, **settings)


def course_of(late=LATE, feedback="full", **assignments):
    settings = Config(title="Sums", timezone="Europe/Oslo", late=late, feedback=feedback, assignments=assignments)
    return Course(Path("course"), settings)


def alone(settings, **course):
    return course_of(one=settings, **course).assignment("one")


def at(time):
    return datetime.fromisoformat(time).replace(tzinfo=ZoneInfo("Europe/Oslo"))


def test_a_course_hands_out_each_kind_by_name():
    course = course_of(words=homework(), quiz=exam())
    words, quiz = course.assignments
    assert (str(words), words.exam, quiz.exam, course.exam("quiz")) == ("words", None, quiz, quiz)
    assert (course.one_or_all(None), course.one_or_all("quiz")) == ([words, quiz], [quiz])
    with pytest.raises(UserError, match="words is not an exam"):
        course.exam("words")
    with pytest.raises(UserError, match="It has: words, quiz"):
        course.assignment("Words")


def test_paths():
    words = course_of(words=homework()).assignment("words")
    assert words.notebook("release") == Path("course/release/words/words.ipynb")
    assert words.student_folder("submitted", "ada") == Path("course/submitted/ada/words")
    assert words.reference_files == [Path("course/reference/text.py")]
    assert words.moved_to(Path("copy")).folder("autograder") == Path("copy/autograder/words")


def test_a_changed_copy_leaves_the_original_and_the_other_assignments():
    words, quiz = course_of(words=homework(), quiz=exam()).assignments
    changed = quiz.with_settings(homework(excused=("ada",)))
    assert (changed.name, changed.exam, changed.excused) == ("quiz", None, ("ada",))
    assert (quiz.excused, changed.course.assignment("words").settings) == ((), words.settings)
    assert quiz.moved_to(Path("copy")).exam


def test_an_exams_slots_are_its_parts_and_its_pools_hold_its_functions():
    words, quiz = alone(homework()), alone(exam())
    assert (words.points, words.in_code, words.pool_questions) == ({"count": 4, "why": 1}, ["count"], {})
    assert list(quiz.points.items()) == [("q1", 1), ("q2", 4), ("q3", 2)]
    assert (list(quiz.exercises), list(quiz.written), quiz.in_code) == (["q2", "q3"], ["q1"], ["f", "g", "h", "p"])
    assert (quiz.pool_questions["g"], quiz.pool_questions["z"], len(quiz.pool_questions)) == (4, 2, 9)


def test_every_id_in_the_settings_is_known():
    words = alone(homework(due=PAST, extensions={"ada": FUTURE}, excused=("bo",), groups=(("cy", "di"),)))
    quiz = alone(exam(excused=("ada",), extra_minutes={"bo": 5}, make_ups={"cy": Sitting()}))
    assert (words.named_students, quiz.named_students) == ({"ada", "bo", "cy", "di"}, {"ada", "bo", "cy"})


@pytest.mark.parametrize(
    ("settings", "level", "while_open"),
    [
        (homework(), "full", "hints"),
        (homework(feedback="score"), "score", "score"),
        (exam(), "withheld", "withheld"),
        (exam(feedback="score"), "score", "total"),
        (exam(feedback=None), "full", "total"),
    ],
)
def test_less_is_shown_while_anyone_can_hand_in(settings, level, while_open):
    assert (alone(settings).feedback_level, alone(settings).level_while_open) == (level, while_open)


def test_only_homework_takes_the_courses_late_policy():
    own = LatePolicy(percent_per_day=50)
    policies = [alone(each).late_policy for each in (homework(), homework(late=own), exam(), exam(late=own))]
    assert policies == [LATE, own, LatePolicy(), own]


def test_one_members_extension_is_the_groups():
    words = alone(homework(due=PAST, extensions={"ada": FUTURE}, groups=(("ada", "bo"),)))
    assert (words.group_of("bo"), words.group_of("cy")) == (("ada", "bo"), ("cy",))
    assert (words.date, words.deadline(["cy"]), words.deadline(["bo", "ada"])) == (at(PAST), at(PAST), at(FUTURE))
    assert [words.is_over_for(student) for student in ("ada", "bo", "cy")] == [False, False, True]


@pytest.mark.parametrize("settings", [homework(), exam()], ids=["homework", "exam"])
def test_without_a_date_nothing_is_known_to_be_over(settings):
    assignment = alone(settings)
    assert (assignment.date, assignment.is_over_for("ada"), assignment.last_deadline({})) == (None, None, None)


def test_homeworks_last_deadline_counts_extensions_and_free_days_but_not_the_excused():
    extensions = {"ada": "2027-02-03 23:59", "bo": "2027-02-20 23:59"}
    words = alone(homework(due="2027-02-01 23:59", extensions=extensions, excused=("bo",)))
    assert words.last_deadline({}) == datetime(2027, 2, 5, 23, 0, tzinfo=UTC)


def test_free_days_go_to_the_earliest_deadline_first():
    assignments = {
        "third": homework(due="2027-03-01 23:59"),
        "own_pool": homework(due="2027-02-15 23:59", late=LATE),
        "second": homework(due="2027-02-08 23:59"),
        "first": homework(due="2027-02-01 23:59"),
        "undated": homework(),
        "quiz": exam(sitting=WINDOW),
    }
    earlier = {each.name: [*map(str, each.earlier_in_pool)] for each in course_of(**assignments).assignments}
    assert earlier == {name: [] for name in assignments} | {"second": ["first"], "third": ["first", "second"]}
    assert course_of(late=LatePolicy(), **assignments).assignment("third").earlier_in_pool == []


@pytest.mark.parametrize(
    ("sitting", "student", "started", "end"),
    [
        (Sitting(opens="2027-03-02 10:00"), "", None, "2027-03-02 10:30"),
        (WINDOW, "", None, "2027-03-02 18:00"),
        (WINDOW, "", "2027-03-02 12:00", "2027-03-02 12:30"),
        (WINDOW, "", "2027-03-02 17:50", "2027-03-02 18:00"),
        (WINDOW, "extra", "2027-03-02 17:50", "2027-03-02 18:15"),
        (WINDOW, "make-up", None, "2027-03-09 10:30"),
        (Sitting(), "", "2027-03-02 12:00", "2027-03-02 12:30"),
        (Sitting(), "", "2027-03-28 01:45", "2027-03-28 03:15"),  # the clocks go forward
    ],
)
def test_when_a_students_time_ends(sitting, student, started, end):
    make_ups = {"make-up": Sitting(opens="2027-03-09 10:00")}
    quiz = alone(exam(sitting=sitting, extra_minutes={"extra": 15}, make_ups=make_ups))
    assert quiz.end_of_time(student, started and at(started)) == at(end)
    assert quiz.sitting_number(student) == (2 if student == "make-up" else 1)


def test_an_exam_stays_open_for_a_make_up_that_has_no_date():
    make_ups = {"ada": Sitting(), "bo": Sitting(), "cy": Sitting(opens=FUTURE)}
    quiz = alone(exam(sitting=Sitting(opens=PAST), make_ups=make_ups, excused=("bo",)))
    assert (quiz.date, quiz.undated_make_ups) == (at(PAST), ["ada"])
    assert [quiz.is_over_for(student) for student in ("ada", "cy", "di")] == [False, False, True]


def test_an_exams_last_deadline_waits_for_the_last_start_and_the_grace():
    quiz = alone(exam(sitting=Sitting(opens="2027-03-02 10:00"), grace_minutes=5, excused=("bo",)))
    assert quiz.last_deadline({}) == at("2027-03-02 10:36")
    assert quiz.last_deadline({"ada": at("2027-03-02 11:00"), "bo": at("2027-03-02 15:00")}) == at("2027-03-02 11:36")
    assert quiz.last_deadline({"ada": at("2027-02-01 09:00")}) == at("2027-03-02 10:36")

"""What students are shown while anyone can still hand in."""

import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from downloads import Desk
from kit import TEMPLATE, Class, solved
from made_up import MadeUp, wrong
from quiz import paper_of, settings, sit, write_quiz

from lingrade.config import Assignment, Config, Exam, LatePolicy, Sitting
from lingrade.course import Course
from lingrade.lms.export.feedback_zip import feedback_zip
from lingrade.lms.gradescope import Visibility
from lingrade.lms.gradescope.terms import Terms, level_shown
from lingrade.records.course import open_course
from lingrade.records.results import Example
from lingrade.reports.feedback.reveal import level_of
from lingrade.reports.feedback.write import write_feedback
from lingrade.reports.status import status_of

RIGHT_VALUE = "0.918273"
WITH_EXAMPLE = wrong(example=Example(call="r_squared(a, b)", expected=RIGHT_VALUE, actual="0"), diagnosis="Made up.")


def hence(**time):
    return datetime.now(UTC) + timedelta(**time)


def written(**time):
    return repr(f"{hence(**time):%Y-%m-%d %H:%M}")


def level_with(tmp_path, name, **changes):
    kind, old = Exam if name == "midterm" else Assignment, TEMPLATE.config.assignments[name]
    config = Config(title="", timezone="UTC", assignments={name: kind(**dict(old, **changes))})
    return level_of(Course(tmp_path, config).assignment(name))


@pytest.mark.parametrize(
    ("changes", "level"),
    [
        ({}, "full"),
        ({"due": hence(days=1)}, "hints"),
        ({"due": hence(days=-1)}, "full"),
        ({"due": hence(days=-1), "extensions": {"ada": hence(days=1)}}, "hints"),
        ({"due": hence(days=-1), "extensions": {"ada": hence(days=1)}, "excused": ("ada",)}, "full"),
        ({"due": hence(days=-2), "extensions": {"ada": hence(days=-1)}}, "full"),
        ({"due": hence(hours=-1), "late": LatePolicy(grace_minutes=180)}, "hints"),
        ({"due": hence(days=-2), "late": LatePolicy(free_days=3)}, "hints"),
        ({"due": hence(days=-4), "late": LatePolicy(free_days=3, percent_per_day=10)}, "full"),
        ({"due": hence(days=-9), "extensions": {"ada": hence(days=-2)}, "late": LatePolicy(free_days=3)}, "hints"),
        ({"due": hence(days=1), "feedback": "full"}, "hints"),
        ({"due": hence(days=1), "feedback": "score"}, "score"),
    ],
)
def test_homework_shows_hints_until_its_last_deadline(tmp_path, changes, level):
    assert level_with(tmp_path, "hw1", **changes) == level


@pytest.mark.parametrize(
    ("changes", "level"),
    [
        ({}, "full"),
        ({"sitting": Sitting(opens=hence(hours=-5))}, "full"),
        ({"sitting": Sitting(opens=hence(hours=-5), closes=hence(hours=5))}, "total"),
        ({"sitting": Sitting(opens=hence(hours=-5)), "extra_minutes": {"ada": 600}}, "total"),
        ({"sitting": Sitting(opens=hence(hours=-5)), "grace_minutes": 600}, "total"),
        ({"make_ups": {"ada": Sitting(opens=hence(days=3))}}, "total"),
        ({"make_ups": {"ada": Sitting(opens=hence(days=3))}, "feedback": "score"}, "total"),
        ({"make_ups": {"ada": Sitting(opens=hence(days=3))}, "feedback": "withheld"}, "withheld"),
        ({"make_ups": {"ada": Sitting(opens=hence(days=-3))}}, "full"),
        ({"make_ups": {"ada": Sitting()}}, "total"),
        ({"make_ups": {"ada": Sitting()}, "excused": ("ada",)}, "full"),
    ],
)
def test_an_exam_shows_only_the_total_until_its_last_sitting(tmp_path, changes, level):
    assert level_with(tmp_path, "midterm", **{"feedback": "full"} | changes) == level


def test_pages_fall_out_of_date_when_the_last_extension_ends(tmp_path, command):
    course = MadeUp(tmp_path)
    for student in ("ada", "ben"):  # who has handed in may hand in again
        course.hand_in(student, r_squared=WITH_EXAMPLE)
    course.configure(course='timezone="UTC"', due=written(days=-3), extensions=f"{{'ben': {written(days=2)}}}")

    def is_stale():
        return any("lingrade feedback hw1" in step for step in status_of(course.open().assignment("hw1")).steps)

    assert re.search(r"until \d{4}-.* UTC, so the pages show only hints", command(course, "feedback", "hw1").err)
    page = course.page("ada").read_text("utf-8")
    assert "Made up." in page and RIGHT_VALUE not in page and not is_stale()
    course.configure(extensions=f"{{'ben': {written(days=-2)}}}")
    assert is_stale()
    assert "only hints" not in command(course, "feedback", "hw1").err
    assert RIGHT_VALUE in course.page("ada").read_text("utf-8") and not is_stale()


def test_without_a_deadline_feedback_says_who_may_still_hand_in(tmp_path):
    course = MadeUp(tmp_path)
    course.hand_in("ada")
    assert write_feedback(course.open().assignment("hw1")).warnings == []
    course.enrol("ben")
    assert "nothing has come from ben" in write_feedback(course.open().assignment("hw1")).warnings[0]


def test_the_zip_and_the_exchange_get_hints_too(course, tmp_path, command):
    work = solved().begin_with("r_squared", "return 0.5").content()
    with zipfile.ZipFile(download := tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("quillada_401_9001_hw1.ipynb", work)
    inbound = tmp_path / "exchange/stats/inbound/ben+hw1+2020-01-01 00:00:00.000000 UTC+abcdefghijkl"
    inbound.mkdir(parents=True)
    for file, content in {"hw1.ipynb": work, "timestamp.txt": b"", "submission_secret.txt": b"key"}.items():
        (inbound / file).write_bytes(content)
    exchange = f"c.CourseDirectory.course_id = 'stats'\nc.Exchange.root = {str(tmp_path / 'exchange')!r}"
    (course.root / "nbgrader_config.py").write_text(exchange)
    command(course, "collect", "hw1", download)
    Desk(course.root).collect()
    course.grade()

    def show_right_values():
        command(course, "feedback", "hw1", "--release")
        (released,) = tmp_path.glob("exchange/stats/feedback/*")
        zipped = zipfile.ZipFile(io.BytesIO(feedback_zip(open_course(course.root).assignment("hw1"), "canvas").content))
        return [b"Expected" in page for page in (released.read_bytes(), *map(zipped.read, zipped.namelist()))]

    assert show_right_values() == [True, True]
    course.configure(course='timezone="UTC"', due=written(days=1))
    assert show_right_values() == [False, False]
    course.configure(feedback='"withheld"')
    assert "Took 1 page out of the exchange" in command(course, "feedback", "hw1", "--release").err
    assert not list(tmp_path.glob("exchange/stats/feedback/*"))


def test_an_exam_gives_no_verdict_before_the_make_up_and_no_key_in_its_hints(tmp_path, command):
    write_quiz(tmp_path)
    course = Class(tmp_path)
    (tmp_path / "roster.csv").write_text("id\nada\nben\n")
    settings(course, feedback='"full"', make_ups='{"ben": Sitting()}')
    command(course, "roster", tmp_path / "roster.csv")
    course.run("build", "quiz")  # not in this process, which must import no other course's suite
    ticked, unticked = re.findall(r"\w", paper_of(course, "ada").questions["q5"].key)
    sit(course, "ada", {"q5": f'"{ticked}"', "q6": None})
    course.run("grade", "quiz")

    def page():
        write_feedback(open_course(tmp_path).assignment("quiz"))
        return (tmp_path / "feedback/ada/quiz/quiz.html").read_text("utf-8").partition("<main>")[2]

    assert "until the make-up of ben has been graded" in command(course, "feedback", "quiz").err
    assert "<strong>11</strong> of 15" in page() and not re.search(r"Question|Passed|Option|Marked auto", page())
    sit(course, "ben")
    course.run("grade", "quiz")
    assert f"The right answer is {ticked}, {unticked}" in page() and "is right too" in page()
    course.edit("grading_config.py", 'feedback="full"', 'feedback="hints"')
    assert "A right option is missing" in page() and not re.search(r"right too|Because|right answer is", page())


def test_hints_carry_nothing_that_a_function_spells_out(course):
    code = {
        "r_squared": "return type(f'seen{len(y_true) + 77000}', (), {})()",
        "predict_linear": "return np.empty((0, 77000 + len(X)))",
        "regression_errors": "return [0] * (77000 + len(y_true))",
        "normal_equation": "open(f'{77000 + len(y)}.csv')",
        "standardize": "exec(compile('\\n' * (77000 + len(X_test)) + '1 / 0', '<cell 1>', 'exec'))",
    }
    work = solved().begin_with("gradient_step", "open('weights.csv')")
    for exercise, statement in code.items():
        work.begin_with(exercise, statement)
    course.submit("prying", work)
    course.submit("importing", solved().begin_with("r_squared", "__import__(f'seen{77000 + bool(len(y_true))}')"))
    course.submit(
        "column", solved().answer("predict_linear", "def predict_linear(X, w, b): return (X @ w + b)[:, None]")
    )
    results = course.grade()
    stored = results["prying"]["exercises"]
    assert "seen77001" in " ".join(results["importing"]["notes"])
    assert [exercise for exercise in code if not re.search(r"770(?!00)\d\d", stored[exercise]["message"])] == []

    write_feedback(open_course(course.configure(feedback='"hints"').root).assignment("hw1"))
    prying, column = (course.page(each).read_text("utf-8").partition("<main>")[2] for each in ("prying", "column"))
    assert not re.search(r"770(?!00)\d\d", prying) and "needs <code>weights.csv</code>" in prying
    assert "seen77001" not in course.page("importing").read_text("utf-8")
    assert "shape (n,), but is an array of shape (n, 1)" in column and not re.search(r"\(\d\d+,", column)


@pytest.mark.parametrize(
    ("visibility", "ours", "theirs", "level"),
    [
        ("visible", None, {}, "hints"),
        ("after_due_date", None, {}, "full"),
        *(
            (visibility, *case)
            for visibility in ("visible", "after_due_date")
            for case in [
                (None, {"due_date": 1}, "hints"),
                (-1, {"due_date": -1}, "full"),
                (1, {"due_date": -1}, "hints"),
                (-1, {"due_date": -2, "late_due_date": 1}, "hints"),
            ]
        ),
    ],
)
def test_gradescope_shows_hints_until_its_deadlines_and_the_courses(tmp_path, visibility, ours, theirs, level):
    dates = {"late_due_date": None} | {what: hence(days=days).isoformat() for what, days in theirs.items()}
    terms, path = Terms(seeds="", last_deadline=ours and hence(days=ours)), tmp_path / "metadata.json"
    for metadata in ({"assignment": dates, "users": [{"id": 1}]}, {"users": [{"assignment": dates}]}):
        path.write_text(json.dumps(metadata))
        assert level_shown("full", Visibility(visibility), terms, path) == level
    assert level_shown("score", Visibility(visibility), terms, path) == "score"


@pytest.mark.parametrize(
    ("ours", "late", "level"),
    [(None, None, "full"), (24.25, None, "full"), (72, None, "hints"), (None, 72, "hints")],
)
def test_published_results_are_hints_where_some_deadline_outlasts_the_due_date(tmp_path, ours, late, level):
    dates = {"due_date": hence(hours=24).isoformat(), "late_due_date": late and hence(hours=late).isoformat()}
    (path := tmp_path / "metadata.json").write_text(json.dumps({"assignment": dates}))
    terms = Terms(seeds="", last_deadline=ours and hence(hours=ours))
    assert level_shown("full", Visibility.after_published, terms, path) == level


def test_gradescope_shows_hints_where_its_deadlines_cannot_be_read(tmp_path):
    (tmp_path / "metadata.json").write_text('{"assignment": {"due_date": "Friday"}}')
    terms = Terms(seeds="", last_deadline=hence(days=-1))
    assert level_shown("full", Visibility.after_due_date, terms, tmp_path / "metadata.json") == "hints"

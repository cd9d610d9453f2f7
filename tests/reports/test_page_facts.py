"""That what a page says is so: sums, orders, recipients and names; and that all of it can be read on a phone."""

import re

import pytest
from kit import HOMEWORKS, TEMPLATE
from made_up import SINE, SINE_ID, MadeUp, commented, report, wrong
from pages import visit, words

from lingrade.errors import UserError
from lingrade.records.comments import GroupComments
from lingrade.records.roster import Student, save_roster
from lingrade.reports.class_report.write import write_report, write_term
from lingrade.reports.feedback.write import write_feedback
from lingrade.reports.pages.prose import markdown
from lingrade.reports.pages.wrapping import wrapping

BLANK = {"score": 0, "status": "not_attempted", "message": "It is still the stub."}
CUT_OFF = """
[...document.querySelectorAll("html, body *")]
  .filter(each => each === document.documentElement || getComputedStyle(each).overflowX !== "visible")
  .filter(each => each.scrollWidth > each.clientWidth + 1)
  .map(each => each.innerText.slice(0, 60))
"""


@pytest.fixture
def course(tmp_path):
    return MadeUp(tmp_path)


def stamp(course, student, time, name="hw1"):
    (course.root / "submitted" / student / name / "timestamp.txt").write_text(f"{time}:00 UTC")


def test_at_best_is_after_the_late_penalty(course):
    course.hand_in("ada", written="Because.", r_squared=0)
    stamp(course, "ada", "2020-01-03 12:00")
    course.configure(course='timezone="UTC", late=LatePolicy(percent_per_day=10)', due='"2020-01-01 23:59"')
    assert "pending at best 68" in words(write_term(course.open()), "students")  # 25 less 3, less 20% of 25


def test_each_blank_exercise_counts_with_its_own_points(course):
    course.hand_in("ada", predict_linear=BLANK, r_squared=BLANK, standardize=BLANK, normal_equation=0)
    write_feedback(course.open().assignment("hw1"))
    said = words(course.page("ada")).partition("Most worth fixing")[2]
    assert re.findall(r"(\w+) \((\d+) points\)", said) == [("normal_equation", "4"), ("r_squared", "3")]
    assert "Nor is there an answer to predict_linear and standardize." in said


@pytest.mark.parametrize("dated", [True, False])
def test_declining_goes_by_the_dates(course, dated):
    course.configure(course='timezone="UTC"')
    for name, day in {"hw1": 3, "hw2": 2, "hw3": 1}.items():
        nothing = dict.fromkeys(TEMPLATE.assignment(name).exercises, 0)
        answers = {
            "falls": {} if day == 1 else nothing,
            "rises": {} if day == 3 else nothing,
            "a": {},
            "b": {},
            "c": {},
        }
        for student, lost in answers.items():
            course.hand_in(student, name, **lost)
            if not dated:
                stamp(course, student, f"2020-01-0{day} 12:00", name)
        if dated:
            course.configure(name, due=f'"2020-01-0{day} 23:59"')
    said = words(write_term(course.open()), "behind")
    assert re.findall(r"(falls|rises)Low[^.]*\.\d*[^.]*\. (Declining[^.]*)", said) == [
        ("falls", "Declining: from 82% to 0% in hw2 and 0% in hw1")
    ]


def test_work_that_is_not_yet_due_is_nowhere_called_missing(course):
    course.hand_in("early")
    course.enrol("ben")
    course.configure(course='timezone="UTC"', due='"2999-01-01 23:59"')
    term = write_term(course.open())
    assert "none of 2 students" in words(term, "behind")
    for said in (words(term, "assignments"), report(course, "students")):
        assert "1 graded, 1 not yet due" in said and "missing" not in said


def test_a_comment_lists_the_excused_who_get_it(course, command):
    for student in ("ada", "ill"):
        course.hand_in(student, r_squared=SINE)
    course.configure(excused='("ill",)')
    assert "2 students (ada, ill)" in command(course, "comment", "hw1", SINE_ID, "No sine.").err
    assert commented(course) == {"ada", "ill"}
    course.hand_in("ada")
    assert "reach nobody" not in report(course)


@pytest.mark.parametrize("text", ["- No sine.\n- Use x=1.", "-1 is no sine", "--- No sine"])
def test_a_comment_may_start_with_a_dash_but_a_mistyped_option_is_none(course, command, text):
    course.hand_in("ada", r_squared=SINE)
    command(course, "comment", "hw1", SINE_ID, text)
    with pytest.raises(UserError, match="no option --claer"):
        command(course, "comment", "hw1", SINE_ID, "--claer")
    assert [each.reason for each in GroupComments.read(course.open().assignment("hw1")).standing().values()] == [text]


def test_namesakes_are_told_apart_by_their_ids(course):
    names = {"wl1": "Wei", "wl2": "wei", "al": "An"}
    for student in names:
        course.hand_in(student, r_squared=0)
    save_roster(course.open(), [Student(id=each, first_name=name, last_name="Li") for each, name in names.items()])
    assert "An Li, Wei Li (wl1), wei Li (wl2)" in report(course, "mistakes")


def test_pages_that_someone_changed_are_set_aside(course):
    for student in ("ada", "ben"):
        course.hand_in(student)

    def write_all():
        write_feedback(course.open().assignment("hw1"))
        return [course.page("ada"), write_report(course.open().assignment("hw1"))]

    for page in write_all():
        page.write_bytes(page.read_bytes() + b"A note.")
    assert not [page for page in write_all() if page.read_bytes().endswith(b"A note.")]
    course.page("ben").write_bytes(b"A note.")
    course.configure(feedback='"withheld"')
    write_all()
    assert not list(course.root.glob("feedback/*/*/*.html"))
    assert [page.read_bytes()[-7:] for page in course.root.glob("set-aside/**/*.html")] == [b"A note."] * 3


@pytest.mark.slow
def test_nothing_is_cut_off_on_a_phone(course, browser):
    for name in HOMEWORKS:
        course.hand_in("ada", name, **dict.fromkeys(TEMPLATE.assignment(name).exercises, wrong()))
        course.hand_in("ben", name)
        write_feedback(course.open().assignment(name))
    write_term(course.open())
    paths = [*course.root.glob("feedback/ada/*/*.html"), *course.root.glob("reports/*.html")]
    assert len(paths) == 2 * len(HOMEWORKS) + 1
    for path in paths:
        page = visit(browser, path, 360)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate(CUT_OFF) == [], path
        assert page.locator("td:not(:empty):not(:visible)").all_inner_texts() == [], path


def test_a_formula_breaks_before_its_signs_and_loses_nothing():
    whole = markdown(r"$$a = -b + (c + d) \qquad e < \text{<i>}$$")
    pieces = [re.sub(r"<[^>]*>", "", each) for each in re.findall(r"<math.*?</math>", wrapping(whole))]
    assert pieces == ["a", "=\N{MINUS SIGN}b", "+(c", "+d)", "e&lt;&lt;i&gt;"]

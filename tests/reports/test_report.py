"""The report's figures, and who is counted in them."""

import re
from dataclasses import replace

import numpy as np
import pytest
from kit import EXERCISES, HW1, TEMPLATE
from made_up import SINE, SINE_ID, MadeUp, commented, report, wrong
from pages import words

from lingrade.config import Config
from lingrade.errors import UserError
from lingrade.records.decisions import TOTAL
from lingrade.reports.class_report.attention import tasks
from lingrade.reports.class_report.behind import falling_behind, terms_of
from lingrade.reports.class_report.groups import short_ids
from lingrade.reports.class_report.items import items
from lingrade.reports.class_report.mistakes import mistakes
from lingrade.reports.class_report.population import scored_work, students_of
from lingrade.reports.class_report.scores import Distribution, distribution
from lingrade.reports.class_report.write import write_report, write_term
from lingrade.reports.grades.grade import Grade, Part
from lingrade.reports.grades.needs import Need

POINTS = np.array([HW1.points[name] for name in EXERCISES])


@pytest.fixture
def course(tmp_path):
    return MadeUp(tmp_path)


def items_of(course):
    return {item.name: item for item in items(HW1, scored_work(course.grades().values()))}


def test_the_figures_are_those_of_the_scored_submissions_alone(course):
    rng = np.random.default_rng(0)
    table = (POINTS * np.clip(rng.random((25, 1)) + rng.normal(0, 0.3, (25, 7)), 0, 1)).round(2)
    for number, row in enumerate(table):
        course.hand_in(f"s{number}", **dict(zip(EXERCISES, row, strict=True)))
    course.hand_in("excused", r_squared=0)
    course.without_scores("pdf", "unreadable", "A PDF.")
    course.without_scores("fault", "not_graded", "The suite broke.")
    for student in ("absent", "partner", "another"):
        course.enrol(student)
    course.configure(excused='("excused",)', groups='(("s3", "partner", "another"),)')

    found, totals = items_of(course), table.sum(axis=1)
    for column, name in enumerate(EXERCISES):
        own = table[:, column]
        assert found[name].share == pytest.approx(own.mean() / POINTS[column])
        assert found[name].discrimination == pytest.approx(np.corrcoef(own, totals - own)[0, 1], abs=0.005)
        assert found[name].full == (own == POINTS[column]).sum()
    scores = distribution(HW1, course.grades().values())
    assert (scores.code_only, scores.possible, scores.left_out) == (False, 25, 2)
    assert (scores.median, scores.mean) == pytest.approx((np.median(totals), totals.mean()))
    assert scores.bins == np.histogram(totals, 10, (0, 25))[0].tolist()
    said = report(course)
    assert f"29 of 30 handed in; 1 more excused {np.median(totals):g} of 25 median" in said
    assert "0% on the hardest, duplicate_column" in said


def test_bins_have_exact_edges_and_room_for_extra_credit():
    assert Distribution(False, 7, [-1, 0.69, 0.7, 2.1, 4.9, 7, 9], 0).bins == [2, 1, 0, 1, 0, 0, 0, 1, 0, 2]


def test_while_answers_are_unmarked_the_distribution_is_of_the_code(course):
    course.hand_in("ada", written="Because.")
    course.hand_in("ben", written="Because.", r_squared=1)
    course.hand_in("left-them-blank", normal_equation=0)
    said = report(course, "scores")
    assert "Median 18 of 20, mean 18, from 16 to 20." in said and "still unmarked, so this is the code alone" in said
    unmarked = items_of(course)["reading_weights"]
    assert (unmarked.share, unmarked.unmarked) == (None, 2)


def test_discrimination_is_a_number_only_where_it_means_something(course):
    for number in range(10):
        if number == 9:
            assert {item.verdict for item in items_of(course).values()} == {"too few"}
        good = number % 2
        course.hand_in(f"s{number}", r_squared=3 * good, normal_equation=4 * good, standardize=0.1 * (1 - good))
    found = {name: (item.discrimination, item.verdict) for name, item in items_of(course).items()}
    assert found["r_squared"] == (1, "separates well")
    assert found["standardize"] == (-1, "reversed")
    assert found["predict_linear"] == (None, "no spread")


@pytest.mark.parametrize(("flags", "median"), [([], "20 of 25"), (["--leave-out"], "17 of 22")])
def test_a_voided_exercise_is_said_to_be_void(course, command, flags, median):
    course.hand_in("ada", r_squared=0)
    command(course, "void", "hw1", "r_squared", "--reason", "A misprint", *flags)
    said = report(course)
    assert "r_squared Void: A misprint" in said and "r_squared (void)" in said and f"{median} median" in said


def test_mistakes_are_ranked_and_a_group_counts_once(course):
    for student in ("ada", "ben"):
        course.hand_in(student, standardize=wrong(diagnosis="No centring."))
    course.hand_in("cy", r_squared=wrong(diagnosis="Upside down."))
    course.hand_in("dee")
    course.configure(groups='(("cy", "cy2", "cy3"),)')
    found = mistakes(scored_work(course.grades().values()))
    assert [(each.exercise, students_of(each.works)) for each in found] == [
        ("standardize", ["ada", "ben"]),
        ("r_squared", ["cy", "cy2", "cy3"]),
    ]
    assert re.search(r"2 \(50%\) No centring.*1 \(25%\) Upside down", report(course, "mistakes"))


def test_each_thing_that_needs_a_person_has_its_command(course):
    course.hand_in("fine")
    course.hand_in("essay", written="Because.")
    course.hand_in("-o'dd", result={"flags": ["Two notebooks."]})
    course.hand_in("changed")
    course.submit("changed", b"{}")
    course.without_scores("pdf", "unreadable", "A PDF.")
    course.without_scores("ill", "unreadable", "A PDF.")
    course.configure(excused='("ill", "typo", "typo2")')
    assert [(task.kind, task.students, *task.commands("hw1", 5)) for task in tasks(course.grades().values())] == [
        ("Not graded", ["changed"], "lingrade grade hw1"),
        ("Unreadable", ["pdf"], "lingrade collect hw1 NEW_FILE"),
        ("Flagged", ["-o'dd"], """lingrade history hw1 -- '-o'"'"'dd'"""),
        ("Caution", ["typo", "typo2"], "lingrade history hw1 typo", "lingrade history hw1 typo2"),
        ("Unmarked", ["essay"], "lingrade mark hw1"),
    ]
    assert "5 students to look into; 1 to mark" in report(course)


def test_similar_submissions_are_on_both_pages(course):
    for number in range(30):
        course.hand_in(f"s{number}")
    essay = " ".join(f"Twin columns trade weight {one}{other}ly" for one in "abcdefgh" for other in "aeiou")
    for student in ("ada", "ben"):
        course.hand_in(student, written=essay)
    assert "1 similar pair" in words(write_term(course.open()))
    said = words(course.root / "reports/hw1.html")
    assert "1 pair of similar submissions" in said and "ada and ben" in said


def test_answers_without_behaviour_are_counted_though_in_no_group(course):
    course.hand_in("ada", r_squared=wrong(), standardize=wrong(status="error", checks=[]))
    assert "In no group: 2 answers that could not be run or compared" in report(course, "groups")


def test_long_lists_say_what_they_leave_out(course):
    for number in range(62):
        answers = {"r_squared": wrong(way=str(number)), "standardize": wrong(diagnosis=f"Mistake {number}.")}
        course.hand_in(f"s{number}", result={"flags": [f"Flag {number}."]}, normal_equation=0, **answers)
    said = report(course)
    for part in ("54 more causes", "and 12 others", "the rarest 3", "32 smaller groups, with 32 answers"):
        assert part in said


def test_a_course_without_work_has_reports_that_say_so(course, command):
    command(course, "report", "hw1")
    assert "There are none yet" in words(course.root / "reports/hw1.html")
    assert (course.root / "reports/index.html").as_uri() in command(course, "report").err
    assert "Nothing has been collected" in words(course.root / "reports/index.html")
    assert (course.root / "reports/.gitignore").read_text() == "*\n"
    with pytest.raises(UserError, match="no assignment 'hw9'"):
        command(course, "report", "hw9")


def test_an_assignment_called_index_leaves_the_term_its_page(course):
    course.edit("grading_config.py", '"hw1":', '"Index":')
    assert write_report(course.open().assignment("Index")).name == "Index.report.html"


def test_a_comment_reaches_the_group_and_later_answers_like_it(course, command):
    course.hand_in("ada", r_squared=SINE)
    course.hand_in("ben", r_squared=SINE | {"code": "other words"})
    course.hand_in("same-code-other-helper", r_squared=wrong(way="cosine", code=SINE["code"]))
    course.configure(groups='(("ada", "partner"),)')
    assert re.search(
        rf"2 answers .* lingrade comment hw1 {SINE_ID} 'YOUR COMMENT' .* 1 answer", report(course, "groups")
    )

    said = command(course, "comment", "hw1", SINE_ID.upper(), "No sine.").err
    assert "3 students (ada, ben, partner)" in said and "lingrade feedback hw1" in said
    course.hand_in("late", r_squared=SINE | {"code": "yet other words"})
    assert commented(course) == {"ada", "ben", "partner", "late"}
    assert "Your commentNo sine." in report(course, "groups")

    assert "replaces" in command(course, "comment", "hw1", SINE_ID, "No sine at all.").err
    assert "from 4 students" in command(course, "comment", "hw1", SINE_ID, "--clear").err
    assert not commented(course) and "No sine" not in report(course)


def test_a_comment_outlives_a_change_to_the_suite_and_can_still_be_taken_back(course, command):
    course.hand_in("ada", r_squared=SINE)
    command(course, "comment", "hw1", SINE_ID, "No sine.")
    (course.root / ".lingrade/secret").write_text("another secret")
    course.digests.clear()
    anew = wrong(way="sine, on other inputs", code=SINE["code"], diagnosis="Now a known mistake.")
    course.hand_in("ada", r_squared=anew)
    assert commented(course) == {"ada"}
    assert f"lingrade comment hw1 {anew['behaviour'][:6]} --clear" in report(course, "groups")
    assert "from 1 student" in command(course, "comment", "hw1", anew["behaviour"][:6], "--clear").err
    assert not commented(course) and "No sine" not in report(course)


def test_a_comment_that_reaches_nobody_is_still_shown(course, command):
    course.hand_in("ada", r_squared=SINE)
    command(course, "comment", "hw1", SINE_ID, "No sine.")
    course.hand_in("ada")
    assert f"r_squaredNo sine. lingrade comment hw1 {SINE_ID} --clear" in report(course, "groups")
    command(course, "comment", "hw1", SINE_ID, "--clear")
    assert "No sine" not in report(course)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["ffffff", "Text"], "no group 'ffffff'"),
        (["", "Text"], "no group ''"),
        (["abcdef", "Text"], "Say which: abcdef1, abcdef2"),
        (["abcdef1", " "], "Write the comment"),
        (["abcdef1", "YOUR COMMENT"], "Write the comment"),
        (["abcdef1", "caf\udce9"], "not valid text"),
        (["abcdef1"], "either a comment or --clear"),
        (["abcdef1", "Text", "--clear"], "either a comment or --clear"),
        (["abcdef1", "--clear"], "has no comment"),
    ],
)
def test_a_comment_that_cannot_be_meant_is_refused(course, command, arguments, error):
    course.hand_in("ada", r_squared=wrong(behaviour="abcdef100"), standardize=wrong(behaviour="abcdef200"))
    with pytest.raises(UserError, match=error):
        command(course, "comment", "hw1", *arguments)
    assert not (course.root / ".lingrade/comments").exists()


def test_ids_are_as_long_as_they_must_be():
    assert list(short_ids(["aaaaaaa10", "bbbbbbbbb", "aaaaaaa20"]).values()) == ["aaaaaaa1", "aaaaaaa2", "bbbbbb"]


def term(*marks):
    """Each is a percentage, a status or a grade."""
    made = {"missing": Grade("", "missing", 100, overdue=True), "not due": Grade("", "missing", 100)}
    waiting = {"pending": "which-work", "unreadable": "unreadable", "not_graded": "not-graded"}
    made |= {status: Grade("", status, 100, needs=(Need(reason),)) for status, reason in waiting.items()}
    made["excused"] = Grade("", "excused", 100)
    grades = [m if isinstance(m, Grade) else made.get(m) or Grade("", "graded", 100, m) for m in marks]
    return {f"hw{number}": grade for number, grade in enumerate(grades, 1)}


PARTS = {"code": Part(10, 80, "tests"), "essay": Part(None, 20, "unmarked")}
HALF_MARKED = Grade("", "pending", 100, parts=PARTS, needs=(Need("unmarked", part="essay"),))


@pytest.mark.parametrize(
    ("marks", "reasons"),
    [
        ((90, 90, "missing"), ["Missing hw3."]),
        ((50, "missing"), ["Missing hw2.", "Low: 25% for the term."]),
        ((60, 60, "not due"), []),
        ((70, "excused", "pending", "unreadable", "not_graded"), []),
        ((50, "pending"), []),
        ((50, HALF_MARKED), ["Low: at best 40% for the term."]),
        ((50, replace(HALF_MARKED, needs=(Need("changed-override", part=TOTAL),))), []),
        ((50, replace(HALF_MARKED, cautions=("Is the id misspelt?",))), ["Low: at best 40% for the term."]),
        ((95, 75, 70), ["Declining: from 95% to 75% in hw2 and 70% in hw3."]),
        ((95, 76, 70), []),
        ((95, 95, 40), []),
        ((95, 95, 95, 65, 65), []),  # as the class did
        (("excused", "not due"), []),
    ],
)
def test_who_is_falling_behind(marks, reasons):
    others = {student: term(80, 80, 80, 60, 60) for student in "abc"}
    [record] = [each for each in terms_of(TEMPLATE.config, {"x": term(*marks), **others}) if each.student == "x"]
    assert list(record.reasons.values()) == reasons


def test_work_without_weight_puts_nobody_behind_and_the_worst_off_come_first():
    practice = {"hw1": HW1.settings.model_copy(update={"weight": 0})}
    config = Config(**dict(TEMPLATE.config, assignments=TEMPLATE.config.assignments | practice))
    marks = {"a": ("missing", 90), "b": (0, 50), "c": (0, 30), "d": (0, 100, "missing")}
    found = falling_behind(terms_of(config, {student: term(*each) for student, each in marks.items()}))
    assert [record.student for record in found] == ["d", "c", "b"]


def test_the_term_has_each_assignment_under_way(course):
    course.hand_in("ada")
    course.hand_in("ada", "hw2", ridge_fit=0)
    course.hand_in("ben", written="Because.")
    course.hand_in("cy")
    course.configure("hw2", 'timezone="UTC"', excused='("ben",)', due='"2020-01-01 23:59"')
    path = write_term(course.open())
    assert sorted(page.name for page in path.parent.glob("*.html")) == ["hw1.html", "hw2.html", "index.html"]
    assert "1 of 3 students" in words(path, "behind") and "cyMissing hw2. Low: 40%" in words(path, "behind")
    assert "1 of 2 handed in. Median 64%." in words(path, "assignments")

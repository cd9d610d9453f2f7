"""Feedback pages, the CSV and the terminal: the right facts, and everyone's text as text."""

import csv

import pytest
from kit import handout, solved
from pages import SCRIPT, visit

ODD_NAMES = ['=HYPERLINK("x")', 'O\'Neil, "Zoë"', "<b>bold", "[red]x\x1b[2J", "007"]


@pytest.fixture(scope="module")
def graded(new_class):
    course = new_class().without_preload()
    course.submit("right", solved())
    course.submit("blank", handout())
    course.submit("mistake", solved().begin_with("predict_linear", "b = 0").write("reading_weights", "Units."))
    hostile = solved().begin_with("r_squared", f"raise ValueError({SCRIPT + chr(27) + chr(0xD800)!r})")
    course.submit("hostile", hostile.write("reading_weights", SCRIPT))
    for name in ODD_NAMES:
        course.submit(name, b"")
    (course.root / "submitted/absent").mkdir()
    course.submit("resubmitted", solved())
    course.results = course.grade()
    course.submit("resubmitted", handout())
    course.submit("latecomer", solved())
    course.run("feedback", "hw1")
    return course


def test_the_csv_tells_missing_not_graded_and_zero_apart(graded):
    said = graded.run("export").stderr
    with open(graded.root / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file, strict=True)}
    expected = {
        "right": ["graded", "2", "20"],
        "blank": ["graded", "0", "0"],
        "mistake": ["pending", "1.5", "pending"],
        "absent": ["missing"] * 3,
        "latecomer": ["not graded"] * 3,
        "resubmitted": ["not graded"] * 3,
        "007": ["unreadable"] * 3,
    }
    for student, cells in expected.items():
        assert [rows[student][f"hw1 {column}"] for column in ("status", "predict_linear", "(total)")] == cells
    assert rows["mistake"]["hw1 (code total)"] == "19.5"
    assert {"'" + ODD_NAMES[0], *ODD_NAMES[1:]} <= rows.keys()
    assert "NOT GRADED, or changed since: 2" in said


def test_the_terminal_shows_names_as_text(graded):
    assert "\x1b" not in graded.last.stderr + graded.last.stdout
    assert r"[red]x\x1b[2J" in graded.last.stderr
    assert "<b>bold" in graded.last.stderr


def test_the_page_names_the_mistake_and_the_score(graded, browser):
    page = visit(browser, graded.page("mistake"))
    assert page.inner_text(".score") == "19.5 of 23 points so far"
    assert "The intercept is left out" in page.inner_text("#predict_linear")
    assert "b = 0" in page.inner_text("#predict_linear pre")
    assert "right version of predict_linear" in page.inner_text("#gradient_step")


def test_a_students_markup_stays_text(graded, browser):
    page = visit(browser, graded.page("hostile"))
    assert page.locator("script, img").count() == 0
    assert SCRIPT in page.inner_text("#r_squared")
    assert SCRIPT in page.inner_text("#reading_weights")
    assert "feedback for <b>bold" in visit(browser, graded.page("<b>bold")).inner_text("body")


@pytest.mark.parametrize("student", ["mistake", "hostile", "007"])
def test_the_page_fits_a_phone(graded, browser, student):
    assert visit(browser, graded.page(student), 360).evaluate("document.documentElement.scrollWidth") == 360


def test_no_page_shows_an_outdated_score_or_anything_private(graded):
    assert "Not graded yet" in graded.page("resubmitted").read_text("utf-8")
    pages = list(graded.root.glob("feedback/*/hw1/hw1.html"))
    assert len(pages) == 11
    for page in pages:
        for private in ("the tests' secret", "Stats 101", "matches_reference", "lstsq"):
            assert private not in page.read_text("utf-8")

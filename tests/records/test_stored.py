"""Courses as earlier releases left them must open whole. Never make these zips anew; add one when a format changes.

Each has a made-up class, and in grades.csv what its release exported. Both were made by 0.1.0 (883682b).

weather.zip has an ordinary term, and in history/ what `lingrade history` said of it:

    ada  three attempts, the last a PDF; a mark with a comment and extra credit
    bo   two days late; a mark on code; a make-up, with a question that was adjusted
    cy   a mark whose answer then changed; extra time
    di   a score kept through a regrade; over time in the exam
    eli  an exercise overridden; a group's comment; someone else's paper
    fay  the days late overridden, twice; the same comment
    gus  unreadable, with the total overridden
    jo   not marked; a number that could not be read
    hal, ivy, kim and lou are excused, missing, unreadable, and handed in by two routes. Each assignment has a void.

faults.zip has the cases that the release got wrong.
"""

import csv
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from kit import Class
from pages import words


def exported(text):
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}


def opened(stored, folder):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / f"{stored}.zip") as archive:
        archive.extractall(folder)
    return Class(folder), exported((folder / "grades.csv").read_text("utf-8-sig"))


def grades_now(course):
    return exported(course.run("export", "-o", "-").stdout)


def results_of(course):
    return {path: path.read_bytes() for path in course.root.glob(".lingrade/results/*/*.json")}


def facts_in(history):
    """Each part's score and where it came from, the two times, and the lists. Other sentences have been reworded."""
    top, _, lists = re.sub(r"\nMarked\n(  .*\n)+", "", history).partition("\nHanded in\n")
    scores = re.findall(r"(?m)^  \w+ +\S+/\d.*", top)
    return [*scores, *re.findall(r"\d{4}-\d\d-\d\d \d\d:\d\d \w+", top), *lists.splitlines()]


def histories(course, command):
    """For each student and assignment, the facts then and now."""
    stored = sorted(course.root.glob("history/*.txt"))
    assert len(stored) == 24
    for path in stored:
        now = command(course, "history", *path.stem.split("-")).out
        yield path.stem, facts_in(path.read_text("utf-8")), facts_in(now)


def page_of(course, student, name):
    return words(course.root / "feedback" / student / name / f"{name}.html")


@pytest.fixture
def weather(tmp_path):
    course, then = opened("weather", tmp_path)
    # Eli handed in Ada's paper. The total was pending then too, but the parts had numbers.
    assert then["eli"]["quiz (total)"] == "pending"
    then["eli"] |= {title: "pending" for title in then["eli"] if re.fullmatch(r"quiz (q\d|\(code total\))", title)}
    return course, then


def test_a_stored_course_gives_the_same_grades_and_history_without_grading_again(weather, command):
    course, then = weather
    results = results_of(course)
    assert len(results) == 17

    # Lou has a file put there by hand, then a download with other answers: the order of collecting had decided.
    assert re.search(r"Since the upgrade.*\(lou\)", course.run("status").stdout)
    now = grades_now(course)
    assert now["lou"]["weather (total)"] == "pending"
    assert now | {"lou": then["lou"]} == then
    for whose, old, new in histories(course, command):
        assert new == old or whose == "weather-lou", whose
    course.run("settle", "weather", "which-work", "last")
    assert grades_now(course) == then

    course.run("report")
    assert results_of(course) == results


def test_a_stored_course_gives_the_same_grades_and_history_after_grading_again(weather, command):
    course, then = weather
    course.run("settle", "weather", "which-work", "last")
    for name in ("weather", "quiz"):
        course.run("grade", name)
    assert grades_now(course) == then
    for whose, old, new in histories(course, command):
        if whose != "weather-lou":
            remaining = iter(new)  # a regrade adds its own lines
            assert [line for line in old if line not in remaining] == [], whose
    course.run("report")


def test_stored_marks_outlive_the_gradebook_once_any_grade_was_read(weather, command):
    course, then = weather
    (course.root / "gradebook.db").rename(course.root / "elsewhere.db")
    assert "gradebook.db. Grades depend on it" in course.run("export", code=1).stderr
    shutil.copy(course.root / "elsewhere.db", course.root / "gradebook.db")
    course.run("settle", "weather", "which-work", "last")  # which reads nothing of the quiz
    (course.root / "gradebook.db").unlink()
    assert grades_now(course) == then
    marked = command(course, "history", "weather", "ada").out.partition("\nMarked\n")[2]
    assert re.match(r"  time unknown, formgrader: .* extra credit, comment “Say more\.”  <- latest\n", marked)

    logs = {path: path.read_bytes() for path in course.root.glob(".lingrade/marks/*/*")}
    (course.root / "elsewhere.db").rename(course.root / "gradebook.db")
    assert grades_now(course) == then
    assert {path: path.read_bytes() for path in course.root.glob(".lingrade/marks/*/*")} == logs


def test_json_has_the_fields_that_the_release_gave_and_no_digest(weather):
    course, _ = weather
    results = {each["student"]: each for each in json.loads(course.run("grade", "quiz", "--json").stdout)}
    result = results["eli"]
    assert result.keys() == {
        *("student", "status", "notes", "flags", "exercises", "written", "not_enforced", "paper"),
        "written_doubts",  # added since
    }
    assert result["exercises"]["q1"].keys() == {
        *("score", "max_score", "status", "message", "diagnosis", "checks", "judged_with", "code", "first_line"),
        *("failing_line", "example", "unsure"),
        *("doubt", "can_be_fooled", "for_staff", "known_mistakes", "repair", "credit"),  # added since
    }
    assert result["paper"].keys() == {"questions", "foreign"}
    assert [student for student, each in results.items() if each["paper"]["foreign"]] == ["eli"]


@pytest.mark.parametrize("is_regraded", [False, True])
def test_a_stored_courses_feedback_is_written_anew_with_what_people_said(weather, is_regraded):
    course, _ = weather
    before = {path: path.read_bytes() for path in course.root.glob("feedback/*/*/*.html")}
    for name in ("weather", "quiz"):
        if is_regraded:
            course.run("grade", name)
        course.run("feedback", name)
    assert len(before) == 17
    assert [path for path, page in before.items() if path.read_bytes() == page] == []
    assert "Say more." in page_of(course, "ada", "weather")
    assert "Nearly all of it." in page_of(course, "ada", "quiz")
    assert "The formula had a misprint." in page_of(course, "di", "weather")
    commented = [
        who for who in ("bo", "eli", "fay") if "Take the lowest reading away." in page_of(course, who, "weather")
    ]
    assert commented == ["eli", "fay"]


def test_grades_that_format_1_got_wrong_are_named_and_put_right_and_the_others_stay(tmp_path):
    course, then = opened("faults", tmp_path)
    wrong = {"helpers": "4", "marker": "pending", "pair-a": "4", "pair-b": "4", "resaved": "4", "thinner": "4"}
    wrong["two-files"] = "pending"  # the finished file has a written answer
    named = re.findall(r"upgrade.*\((.*)\)", course.run("status").stdout)
    assert sorted(", ".join(named).split(", ")) == sorted(wrong)
    for is_regraded in (False, True):
        now = grades_now(course)
        assert {student for student in then if now[student] != then[student]} == wrong.keys()
        totals = {student: now[student]["words (total)"] for student in wrong}
        waiting = {} if is_regraded else dict.fromkeys(["helpers", "thinner", "two-files"], "not graded")
        assert totals == wrong | waiting
        for name in () if is_regraded else ("words", "quiz"):
            course.run("grade", name)

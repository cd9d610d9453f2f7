"""Courses as earlier releases left them must open whole. Never make these zips anew; add one when a format changes.

Each has a made-up class, and in grades.csv what its release exported.
"""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest
from kit import Class

from lingrade.records.course import open_course


def exported(text):
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}


def opened(stored, folder):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / f"{stored}.zip") as archive:
        archive.extractall(folder)
    return Class(folder), exported((folder / "grades.csv").read_text("utf-8-sig"))


@pytest.mark.parametrize("stored", ["homework", "term"])
def test_a_stored_course_gives_the_same_grades_before_and_after_grading_again(stored, tmp_path):
    course, then = opened(stored, tmp_path)
    names = list(open_course(tmp_path).config.assignments)
    if stored == "term":  # a file by hand, then a download with other answers: the order of collecting had decided
        assert re.search(r"Since the upgrade.*\(renamed\)", course.run("status").stdout)
        course.run("settle", "words", "which-work", "last")
    for _ in range(2):
        now = exported(course.run("export", "-o", "-").stdout)
        assert {student: {title: now[student][title] for title in row} for student, row in then.items()} == then
        assert now.keys() == then.keys()
        course.run("report")
        for name in names:
            course.run("feedback", name)
            course.run("grade", name)
    assert "Say more." in (tmp_path / "feedback/marked" / names[0] / f"{names[0]}.html").read_text("utf-8")
    assert "formgrader" in course.run("history", names[0], "marked").stdout


def test_grades_that_format_1_got_wrong_are_named_and_put_right_and_the_others_stay(tmp_path):
    course, then = opened("faults", tmp_path)
    wrong = {"helpers": "4", "marker": "pending", "pair-a": "4", "pair-b": "4", "resaved": "4", "thinner": "4"}
    wrong["two-files"] = "pending"  # the finished file has a written answer
    named = re.findall(r"upgrade.*\((.*)\)", course.run("status").stdout)
    assert sorted(", ".join(named).split(", ")) == sorted(wrong)
    for is_regraded in (False, True):
        now = exported(course.run("export", "-o", "-").stdout)
        assert {student for student in then if now[student] != then[student]} == wrong.keys()
        totals = {student: now[student]["words (total)"] for student in wrong}
        waiting = {} if is_regraded else dict.fromkeys(["helpers", "thinner", "two-files"], "not graded")
        assert totals == wrong | waiting
        for name in () if is_regraded else ("words", "quiz"):
            course.run("grade", name)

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

from lingrade.course import Course


def exported(text):
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}


@pytest.mark.parametrize("stored", ["homework", "term"])
def test_a_stored_course_gives_the_same_grades_before_and_after_grading_again(stored, tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "stored" / f"{stored}.zip") as archive:
        archive.extractall(tmp_path)
    course, then = Class(tmp_path), exported((tmp_path / "grades.csv").read_text("utf-8-sig"))
    names = list(Course.open(tmp_path).config.assignments)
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

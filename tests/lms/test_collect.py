"""Keeping attempts, choosing the one that counts, and refiling."""

import itertools
import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from downloads import PDF, ROSTER, Desk, notebook
from kit import HW1, Class, handout, solved

from lingrade.errors import UserError
from lingrade.records.course import locked
from lingrade.records.decisions import TOTAL, Override, Overrides, add_override
from lingrade.records.everyone import everyone
from lingrade.records.freshness import GivenFor
from lingrade.records.history import History
from lingrade.reports.grades.reader import read_grades

QUESTION = next(iter(HW1.written))


def canvas(attachment, content, file="hw1.ipynb", late=""):
    return {f"quillada{late}_4021_{attachment}_{file}": content}


def blackboard(day, content, file="hw1.ipynb"):
    return {f"hw1_ada_attempt_2026-03-0{day}-10-00-00_{file}": content}


def plain(_, content, file="hw1.ipynb"):
    return {f"ada/{file}": content}


@pytest.mark.parametrize("download", [canvas, blackboard])
def test_an_older_download_does_not_displace_a_newer(desk, download):
    desk.enrol().collect(download(2, "new"))
    (choice,) = desk.collect(download(1, "old")).choices
    assert "is older" in choice
    assert desk.submitted() == {"ada/hw1.ipynb": "new"}
    assert desk.files()[".lingrade/attempts/ada/hw1/2/hw1.ipynb"] == notebook("old")


def test_without_times_a_choice_stands_against_what_it_was_made_among(desk):
    desk.collect({"ada.ipynb": "old"})
    assert "The grade is pending" in desk.collect({"ada.ipynb": "new"}).choices[0]
    desk.collect(uses=["ada=2"])
    for name in ("ada.ipynb", "ada_hw1.ipynb"):
        assert "--use ada=" in desk.collect({name: "old"}).choices[0]
        assert desk.submitted() == {"ada/ada.ipynb": "new"}


@pytest.mark.parametrize("download", [canvas, blackboard, plain])
@pytest.mark.parametrize(("file", "content"), [("hw1.pdf", PDF), ("hw1.ipynb", notebook("x", "ridge_fit"))])
def test_what_cannot_be_graded_does_not_displace_a_notebook(desk, download, file, content):
    desk.enrol().collect(download(1, "work"))
    others = {name.replace("ada", "bo").replace("4021", "4022"): "b" for name in download(3, "b")}
    assert any("cannot be graded" in choice for choice in desk.collect(download(2, content, file) | others).choices)
    assert desk.submitted()["ada/hw1.ipynb"] == "work"


def test_the_bare_handout_after_real_work_is_pointed_out(desk):
    (choice,) = desk.collect(blackboard(1, "work") | blackboard(2, handout().content())).choices
    assert "attempt 1 (hw1.ipynb, 2026-03-01 10:00) counts" in choice and "holds only some of that work" in choice


def test_a_chosen_attempt_stands_until_a_newer_one_comes(desk):
    both = blackboard(2, "first") | blackboard(3, "second")
    desk.collect(both)
    with pytest.raises(UserError, match="ada has attempt 1"):
        desk.collect(uses=["ada=3"])
    desk.collect(uses=["ada=1"])
    desk.collect(both | blackboard(1, "older") | blackboard(4, PDF, "hw1.pdf"))
    assert desk.submitted() == {"ada/hw1.ipynb": "first"}
    assert desk.files()["submitted/ada/hw1/timestamp.txt"] == b"2026-03-02 10:00:00.000000 +0000"
    desk.collect(blackboard(5, "third"))
    assert desk.submitted() == {"ada/hw1.ipynb": "third"}


def test_what_staff_put_in_submitted_is_kept(desk):
    desk.collect(blackboard(1, "first"))
    (desk.root / "submitted/ada/hw1/hw1.ipynb").write_bytes(notebook("repaired"))
    desk.collect(blackboard(1, "first"))
    assert desk.submitted() == {"ada/hw1.ipynb": "repaired"}
    assert "by hand" in desk.collect(blackboard(2, "second")).choices[0]
    assert [attempt.source for attempt in desk.attempts("ada")] == ["blackboard", "submitted", "blackboard"]
    desk.collect(uses=["ada=2"])
    assert desk.submitted() == {"ada/hw1.ipynb": "repaired"}


def test_a_students_own_timestamp_is_kept_but_never_becomes_the_time(desk):
    forged = {"ada/Timestamp.txt": b"2020-01-01 00:00:00 UTC", "ada/submission_secret.txt": b"1"}
    desk.collect(plain(1, "a") | forged)
    (attempt,) = desk.attempts("ada")
    assert (attempt.time, len(attempt.files)) == (None, 3)
    assert os.listdir(desk.root / "submitted/ada/hw1") == ["hw1.ipynb"]


def test_the_same_bytes_again_are_recognised_and_an_extension_lifts_the_marker(desk):
    desk.enrol().collect(canvas(1, "a", late="_LATE"))
    for download in (canvas(1, "a"), canvas(1, "a", late="_LATE"), canvas(2, "a", "hw1-1.ipynb", "_LATE")):
        desk.collect(download)
    first, second = desk.attempts("ada")
    assert (first.marked_late, second.marked_late) == (False, True)
    assert first.notebook == second.notebook != ""


def test_submitted_itself_is_not_a_download(desk):
    desk.collect({"ada.ipynb": "a"})
    with pytest.raises(UserError, match="Move the files elsewhere"):
        desk.collect(desk.root / "submitted")


def query(desk, sql, *values):
    with closing(sqlite3.connect(desk.course.gradebook)) as database, database:
        return database.execute(sql, values).fetchall()


@pytest.fixture(scope="module")
def marked(new_class):
    """Collected without a roster, graded, and marked: 1 point for 4021, and 2 for 4022."""
    course = new_class().without_preload()
    desk = Desk(course.root)
    senders = {"quillada_4021": "Ada's view", "latebo_4022": "Bo's view"}
    path = desk.download(
        {f"{s}_900_hw1.ipynb": solved().write(QUESTION, text).content() for s, text in senders.items()}
    )
    assert "2 attempts in download 1.zip (Canvas): 2 new" in course.run("collect", "hw1", path).stderr
    course.grade()
    for student, score in (("4021", 1), ("4022", 2)):
        query(
            desk,
            "UPDATE grade SET manual_score = ?, needs_manual_grade = 0 WHERE auto_score IS NULL AND notebook_id IN "
            "(SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id "
            "WHERE student_id = ?)",
            *(score, student),
        )
        add_override(
            desk.course.assignment("hw1"),
            student,
            Override(what=TOTAL, reason=student, value=None, given_for=GivenFor()),
        )
        course.page(student).parent.mkdir(parents=True)
        course.page(student).write_text("a page")
    return desk, path


def copy_of(desk, folder):
    shutil.copytree(desk.root, folder / "course")
    return Desk(folder / "course")


def scores(desk):
    with locked(desk.course):
        return {student: grade.score for student, grade in read_grades(desk.course.assignment("hw1")).items()}


def test_a_roster_refiles_attempts_with_their_marks(marked, tmp_path):
    desk, path = copy_of(marked[0], tmp_path), marked[1]
    before = scores(desk)
    assert before["4022"] == before["4021"] + 1

    desk.enrol(ROSTER[:2]).collect(path)
    assert scores(desk) == {"ada": before["4021"], "bo": before["4022"]}
    assert list(everyone(desk.course)) == ["ada", "bo"]
    assert not [name for name in desk.files() if "402" in name or name.startswith("feedback")]

    desk.collect(path, matches=["4021=bo", "4022=ada"])
    assert scores(desk) == {"bo": before["4021"], "ada": before["4022"]}
    assert [entry.reason for entry in Overrides.read(desk.course.assignment("hw1"), "bo").entries] == ["4021"]
    assert History.read(desk.course.assignment("hw1"), "bo") == History.read(marked[0].course.assignment("hw1"), "4021")


def test_refiling_onto_a_marked_student_keeps_each_mark_with_its_answer(marked, tmp_path):
    desk = copy_of(marked[0], tmp_path)
    before = scores(desk)
    desk.collect({"latebo_4022_901_hw1.pdf": PDF}, matches=["4022=4021"])
    assert scores(desk) == {"4021": None}  # nothing tells which of the two notebooks is the later
    desk.collect(uses=["4021=1"])
    assert scores(desk) == {"4021": before["4021"]}
    assert len(desk.attempts("4021")) == 3
    assert query(desk, "SELECT COUNT(DISTINCT notebook_id) FROM grade") == [(1,)]
    desk.collect(uses=["4021=2"])
    Class(desk.root).grade()
    assert scores(desk) == {"4021": before["4022"]}


class Killed(BaseException):
    pass


def test_a_kill_and_a_rerun_give_the_undisturbed_result(marked, tmp_path, monkeypatch):
    start = copy_of(marked[0], tmp_path)
    start.enrol(ROSTER[:2]).collect(marked[1])
    (start.root / "submitted/bo/hw1/notes.txt").write_text("by hand")
    for unneeded in ("source", "solutions", "autograder", "reference", *(f"release/hw{n}" for n in range(2, 7))):
        shutil.rmtree(start.root / unneeded)
    path = start.download({"quillada_4021_901_hw1.ipynb": "a", "latebo_4022_902_hw1.ipynb": "b"})
    steps_left = -1

    def mortal(function):
        def step(*arguments, **options):
            nonlocal steps_left
            if (steps_left := steps_left - 1) == 0:
                raise Killed
            return function(*arguments, **options)

        return step

    for name in ("rename", "replace", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, mortal(getattr(os, name)))

    def outcome(desk):
        desk.collect(path, matches=["4021=bo", "4022=ada"])
        marks = query(
            desk,
            "SELECT student_id, SUM(manual_score) FROM grade JOIN submitted_notebook n ON n.id = grade.notebook_id "
            "JOIN submitted_assignment a ON a.id = n.assignment_id GROUP BY student_id",
        )
        files = {name: re.sub(rb'"collected": ".*"', b"", content) for name, content in desk.files().items()}
        return files, marks, list(everyone(desk.course))

    expected = outcome(copy_of(start, tmp_path / "undisturbed"))
    for kill_at in itertools.count(1, 17):
        desk = copy_of(start, tmp_path / str(kill_at))
        steps_left = kill_at
        try:
            outcome(desk)
        except Killed:
            files, *rest = outcome(desk)
            assert ({name for name, _ in files.items() ^ expected[0].items()}, *rest) == (set(), *expected[1:]), kill_at
        else:
            break
    assert kill_at > 50

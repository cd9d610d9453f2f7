"""Losing any one file or folder changes no grade, or stops the command with the cause."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from downloads import Desk
from kit import HW1, solved

from lingrade.errors import UserError
from lingrade.lms.collect import filing
from lingrade.records.course import locked, open_course
from lingrade.reports.grades.reader import read_grades
from lingrade.reports.grades.term import under_way
from lingrade.reports.status import status_of

QUESTION = next(iter(HW1.written))
WRONG = solved().begin_with("r_squared", "return 0")


def upload(student, day, draft):
    return {f"hw1_{student}_attempt_2026-03-0{day}-10-00-00_hw1.ipynb": draft.content()}


@pytest.fixture(scope="module")
def graded(new_class):
    """With a mark, an override, a void, late work, a resubmission, and a folder that was filled by hand."""
    course = new_class().without_preload()
    course.configure(course='timezone="UTC", late=LatePolicy(percent_per_day=10)', due='"2026-03-02 23:59"')
    for stage in ("source", "release", "solutions", "autograder"):
        for name in set(open_course(course.root).config.assignments) - {"hw1"}:
            shutil.rmtree(course.root / stage / name, ignore_errors=True)
    download = upload("ada", 1, WRONG) | upload("ada", 3, solved().write(QUESTION, "So.")) | upload("bo", 1, WRONG)
    Desk(course.root).enrol().collect(download)
    folder = course.submit("by-hand", solved().add_cell("open('table.csv')")).parent
    (folder / "timestamp.txt").write_text("2026-03-04 10:00:00 UTC")
    (folder / "table.csv").write_text("1,2")
    course.grade()
    course.mark("ada", QUESTION, 2)
    course.run("override", "hw1", "bo", "r_squared", "1", "--reason", "Close")
    course.run("void", "hw1", "reading_weights", "--reason", "Unclear")
    assert scores(course) == GRADES
    return course


GRADES = {"ada": 21.5, "bo": 20, "by-hand": 17, "cy_d": "missing"}


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy(tmp_path)


def scores(course):
    opened = open_course(course.root)
    with locked(opened):
        assert under_way(opened) == [opened.assignment("hw1")]
        grades = read_grades(opened.assignment("hw1"))
    return {student: grade.status if grade.score is None else grade.score for student, grade in grades.items()}


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.slow
def test_each_file_and_folder_in_turn(graded, tmp_path):
    tops = [graded.root / top for top in (".lingrade", "submitted", "autograded", "gradebook.db")]
    refused = set()
    for number, path in enumerate(each.relative_to(graded.root) for top in tops for each in (top, *top.rglob("*"))):
        course = graded.copy(tmp_path / str(number))
        remove(course.root / path)
        try:
            found = scores(course)
        except UserError as error:
            assert "backup" in str(error) and path.parts[0] in str(error)
            refused.add(path.as_posix())
        else:
            # A result is worked out again by `grade`, and no number goes out until then.
            gone = {s: "not_graded" for s in found if "results" in path.parts and found[s] == "not_graded"}
            assert found == GRADES | gone, path
        shutil.rmtree(course.root)
    assert {
        ".lingrade",
        ".lingrade/secret",
        ".lingrade/marks/ada/hw1.json",
        ".lingrade/overrides/bo/hw1.json",
    } <= refused
    assert not [path for path in refused if not path.startswith(".lingrade")]


def test_the_documented_backup_gives_the_same_grades_without_a_regrade(course):
    for folder in ("submitted", "autograded"):
        remove(course.root / folder)
    course.grade()
    assert "0 new or changed, 3 unchanged" in course.last.stderr
    assert scores(course) == GRADES and (course.root / "submitted/by-hand/hw1/table.csv").read_text() == "1,2"


@pytest.mark.parametrize("content", [None, b""])  # any command of nbgrader's leaves a missing one empty
def test_a_lost_gradebook_loses_no_mark_and_is_made_again(course, content):
    remove(course.root / "gradebook.db")
    if content is not None:
        (course.root / "gradebook.db").write_bytes(content)
    assert scores(course) == GRADES
    course.grade()
    assert scores(course) == GRADES
    with closing(sqlite3.connect(course.root / "gradebook.db")) as database:
        assert database.execute("SELECT manual_score FROM grade WHERE manual_score").fetchall() == [(2,)]


def test_a_gradebook_that_alone_knows_of_a_student_is_missed(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as database, database:
        database.execute("INSERT INTO student (id) VALUES ('told-to-nbgrader')")
    assert scores(course) == GRADES | {"told-to-nbgrader": "missing"}
    remove(course.root / "gradebook.db")
    assert "gradebook.db. Grades depend on it" in course.run("export", code=1).stderr
    assert "Given up: gradebook.db" in course.run("accept-loss").stderr
    assert scores(course) == GRADES


def test_new_inputs_are_an_explicit_step(course):
    remove(course.root / ".lingrade/secret")
    for command in (["grade", "hw1"], ["accept-loss"], ["secret"]):
        assert "--new" in course.run(*command, code=1).stderr
    assert not (course.root / ".lingrade/secret").exists()
    course.run("secret", "--new")
    assert scores(course)["ada"] == "not_graded"


def test_lost_files_of_an_attempt_come_back_with_its_download(course):
    for folder in ("submitted/bo", ".lingrade/attempts/bo/hw1/1"):
        remove(course.root / folder)
    with pytest.raises(UserError, match="collect their download again"):
        scores(course)
    Desk(course.root).collect(upload("bo", 1, WRONG))
    assert scores(course) == GRADES


class Killed(BaseException):
    pass


def test_nothing_goes_out_until_a_killed_collect_is_finished(course, monkeypatch):
    def killed(*arguments):
        raise Killed

    desk, late = Desk(course.root), upload("cy_d", 1, solved())
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(filing, "_file", killed)
        desk.collect(late)
    desk.collect(upload("bo", 1, WRONG))  # another download does not make it good
    assert "did not finish" in course.run("export", "hw1", "--format", "canvas", "--zero-missing", code=1).stderr
    assert "Collecting download 1.zip did not finish" in status_of(desk.course.assignment("hw1")).steps[0]
    desk.collect(late)
    assert scores(course) == GRADES | {"cy_d": "not_graded"}


@pytest.mark.parametrize("is_given_up", [False, True])
def test_an_older_backup_is_refused_until_what_came_since_is_collected_again(course, tmp_path, is_given_up):
    backup = shutil.copytree(course.root / ".lingrade", tmp_path / "backup")
    desk, late = Desk(course.root), upload("cy_d", 4, solved())
    desk.collect(late)
    for folder in (".lingrade", "submitted"):
        remove(course.root / folder)
    shutil.copytree(backup, course.root / ".lingrade")
    desk.collect(upload("bo", 1, WRONG))
    with pytest.raises(UserError, match=r"download 1\.zip was collected, but \.lingrade/ is older"):
        scores(course)
    course.run("accept-loss") if is_given_up else desk.collect(late)
    assert scores(course) == GRADES | {"cy_d": "missing" if is_given_up else "not_graded"}


def test_work_is_withdrawn_by_saying_so(course):
    desk = Desk(course.root)
    desk.collect(uses=["by-hand=none", "ada=none"])
    desk.collect(upload("ada", 1, WRONG))
    assert scores(course) == GRADES | {"ada": "missing", "by-hand": "missing"}
    desk.collect(uses=["ada=2"])
    assert scores(course)["ada"] == GRADES["ada"]


def test_what_nbgrader_collects_into_submitted_is_an_attempt_like_any_other(course):
    folder = course.root / "submitted/by-hand/hw1"
    remove(folder)
    course.submit("by-hand", (course.root / "release/hw1/hw1.ipynb").read_bytes())
    (folder / "timestamp.txt").write_text("2026-03-05 10:00:00 UTC")
    (folder / "submission_secret.txt").write_text("abc")
    assert scores(course) == GRADES


@pytest.mark.parametrize(
    ("file", "old", "new", "stands"),
    [
        ("autograder/hw1/mistakes_r_squared.py", '@mistake(\n    "r_squared",\n    "', None, True),
        ("autograder/hw1/test_r_squared.py", '    """', None, True),
        ("reference/regression.py", '    """', None, True),
        ("autograder/conftest.py", "# The ranges", None, True),
        ("grading_config.py", 'title="', None, True),
        ("release/hw1/hw1.ipynb", '"## ', None, True),
        ("autograder/conftest.py", "(20, 40)", "(20, 41)", False),
        ("autograder/conftest.py", '"one row"', '"a row"', False),
        ("release/hw1/hw1.ipynb", "import numpy as np", "import numpy", False),
    ],
)
def test_only_what_can_move_a_score_outdates_one(course, file, old, new, stands):
    course.edit(file, old, new or f"{old}Reworded. ")
    json.loads((course.root / "release/hw1/hw1.ipynb").read_bytes())
    assert scores(course)["ada"] == (GRADES["ada"] if stands else "not_graded")

"""An adopted course goes on: students hand in again, and instructors add to the source."""

import json
import zipfile

import pytest
from nbgrader_course import Nbcourse, answer, cell, checks, notebook, scores, text, tried, work, written

ON_TIME, LATE = "2026-02-01 10:00:00 UTC", "2026-02-03 09:00:00 UTC"
ONE = [text("First."), answer("x", "x = 1"), checks("test", 1, "assert x == 1"), written("why", 2, "Because.")]
TWO = [text("Second."), answer("y", "y = 2"), checks("test_y", 1, "assert y == 2")]


def twice(folder, cells, first, second):
    """The grade after work on time, and then work that is late. Each is a mapping of files."""
    course = Nbcourse(folder).source(cells)
    course.adopt()
    course.configure('due="2026-02-01 23:59+00:00"')
    for files, time in ((first, ON_TIME), (second, LATE)):
        for name, content in (files | {"timestamp.txt": time}).items():
            course.write(f"submitted/ada/ps1/{name}", content)
        course.grade()
    return course.grades()["ada"]


def test_a_late_change_to_a_module_that_another_imports_is_late_work(tmp_path):
    cells = [answer("x", "x = 1"), checks("test", 1, "assert x == 1")]
    first = {"problem1.ipynb": notebook(work(cells, x="from outer import x"))}
    first |= {"outer.py": "from inner import x", "inner.py": "x = 0"}
    assert twice(tmp_path, cells, first, first | {"inner.py": "x = 1"}).lateness.days == 2


def test_putting_a_given_cell_back_after_the_deadline_is_late_work(tmp_path):
    cells = [cell("base = 1"), answer("x", "x = base"), checks("test", 1, "assert x == 1")]
    first, second = ({"problem1.ipynb": notebook(each)} for each in (work(cells)[1:], work(cells)))
    assert twice(tmp_path, cells, first, second).lateness.days == 2


def test_the_same_work_saved_again_is_on_time(tmp_path):
    cells = [answer("x", "x = 1"), checks("test", 1, "assert x == 1")]
    first, second = ({"problem1.ipynb": notebook(work(cells) + more)} for more in ([], [cell("")]))
    grade = twice(tmp_path, cells, first, second)
    assert (grade.lateness.days, grade.score) == (0, 1)


def test_a_second_notebook_with_the_same_ids_renames_no_marked_cell(tmp_path):
    course = tried(tmp_path, ONE, {"ada": work(ONE)})
    course.run("settle", "ps1", "unmarked", "full")
    course.source([text("More."), *ONE[1:3]], file="extra")
    assert scores(course.grade()["ada"]) == {"test": 1, "extra/test": 0}
    assert course.grades()["ada"].score == 3


def test_notebooks_that_came_one_at_a_time_can_count_together(tmp_path):
    course = Nbcourse(tmp_path / "course").source(ONE[:3]).source(TWO, file="problem2")
    course.adopt()
    for serial, cells in ((1, ONE[:3]), (2, TWO)):
        with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
            download.writestr(f"amesada_501_100{serial}_problem{serial}.ipynb", notebook(work(cells)))
        course.run("collect", "ps1", tmp_path / "submissions.zip")
    course.grade()
    assert "lingrade settle ps1 which-work newest" in course.run("settle", "ps1").stdout
    course.run("settle", "ps1", "which-work", "newest")
    course.grade()
    assert course.grades()["501"].score == 2


def test_a_file_of_the_course_that_is_read_by_its_full_path_outdates_results(tmp_path):
    cells = [answer("x", f"x = int(open({str(tmp_path / 'data/x.txt')!r}).read())"), checks("test", 1, "assert x == 1")]
    course = tried(tmp_path, cells, {"ada": work(cells)}, files={"data/x.txt": "1"})
    assert course.grades()["ada"].score == 1
    course.write("data/x.txt", "2")
    assert course.grades()["ada"].status == "not_graded"


def test_a_source_that_is_half_written_hides_no_other_assignments_status(tmp_path):
    course = Nbcourse(tmp_path).source(ONE).source(TWO, "ps2")
    course.hand_in("ada", work(ONE))
    course.adopt()
    course.grade()
    course.source([*TWO, TWO[-1]], "ps2")
    said = course.run("status").stdout
    assert "cannot be read" in said and "lingrade mark ps1" in said


@pytest.mark.parametrize("flag", ["locked", "solution"])
def test_a_cell_without_points_needs_no_id(tmp_path, flag):
    cells = [cell("base = 1", **{flag: True}), answer("x", "x = base"), checks("test", 1, "assert x == 1")]
    course = tried(tmp_path, cells, {"ada": [cells[0], *work(cells[1:])]})
    assert scores(course.results["ada"]) == {"test": 1}
    course.run("build")
    assert len(json.loads((tmp_path / "release/ps1/problem1.ipynb").read_text())["cells"]) == 3

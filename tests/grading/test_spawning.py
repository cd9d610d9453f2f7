"""Workers that start while the main process is still loading, or listing the submissions."""

import multiprocessing
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from kit import solved

from lingrade import cli
from lingrade.__main__ import main
from lingrade.errors import UserError
from lingrade.grading import run, spawning
from lingrade.records.course import open_course
from lingrade.records.freshness import GradedFrom
from lingrade.records.results import Result, save_result


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(spawning, "usable_cores", lambda: 2)


def test_it_is_the_first_worker_and_is_stopped_if_none_is_needed():
    with spawning.head_start():
        (early,) = spawning._early
        assert spawning.spawn() is early
    assert early.process.is_alive()
    early.stop()
    with spawning.head_start():
        (unused,) = spawning._early
    assert not unused.process.is_alive()


@pytest.mark.parametrize("what", ["environment", "path", "folder"])
def test_it_is_passed_over_once_it_would_differ_from_the_others(monkeypatch, tmp_path, what):
    with spawning.head_start():
        (early,) = spawning._early
        if what == "environment":
            monkeypatch.setenv("A_COURSES_OWN", "1")
        elif what == "path":
            monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
        else:
            monkeypatch.chdir(tmp_path)
        worker = spawning.spawn()
        worker.stop()
    assert worker is not early


@pytest.mark.parametrize(
    ("words", "early"),
    [
        ("grade hw1", 1),
        ("--course there grade hw1", 1),
        ("grade hw1 --scheduler tcp://there", 0),
        ("grade hw1 --scheduler=tcp://there", 0),
        ("status", 0),
    ],
)
def test_it_starts_before_the_commands_if_they_are_to_grade_here(monkeypatch, words, early):
    started = []
    monkeypatch.setattr(sys, "argv", ["lingrade", *words.split()])
    monkeypatch.setattr(cli, "main", lambda: started.extend(spawning._early))
    main()
    assert [worker.process.is_alive() for worker in started] == [False] * early


def test_a_folder_that_is_gone_is_an_error_as_for_any_command(tmp_path):
    code = "import os; from lingrade.__main__ import main; os.rmdir(os.getcwd()); main()"
    (folder := tmp_path / "gone").mkdir()
    done = subprocess.run(
        [sys.executable, "-P", "-c", code, "grade", "hw1"], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr[:6], done.stderr.count("\n")) == (1, "Error:", 1)


def test_a_worker_does_not_load_the_commands():
    """It imports the script that started the main process, and so the module that the script names."""
    script = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["scripts"]["lingrade"]
    code = f"import sys, {script.partition(':')[0]}; sys.exit('lingrade.cli' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("graded", "force", "early"), [(0, False, 2), (2, False, 1), (3, False, 0), (3, True, 2)])
def test_workers_start_before_the_listing_for_new_work_and_end_with_an_error_in_it(
    course, monkeypatch, graded, force, early
):
    assignment = open_course(course.root).assignment("hw1")
    for number, student in enumerate("abc"):
        course.submit(student, solved())
        if number < graded:
            save_result(assignment, Result(student=student, status="graded", graded_from=GradedFrom()))
    others, started = set(multiprocessing.active_children()), []

    def refuse(*_, **__):
        started.extend(set(multiprocessing.active_children()) - others)
        raise UserError("The attempts are damaged.")

    monkeypatch.setattr(run, "follow_attempts", refuse)
    with pytest.raises(UserError, match="damaged"):
        run.grade(assignment, workers=2, force=force)
    assert [worker.is_alive() for worker in started] == [False] * early

"""Driving lingrade as a TA does: through the command, on a course in a temporary folder."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import warm

from lingrade.authoring.draft import Draft
from lingrade.records.course import locked, open_course
from lingrade.reports.grades.reader import read_grades

ROOT = Path(__file__).resolve().parents[2]
TEMPLATE = open_course(ROOT)
HOMEWORKS = [each.name for each in TEMPLATE.assignments if not each.exam]
HW1 = TEMPLATE.assignment("hw1")
EXERCISES = list(HW1.exercises)
# Other programs of the environment, such as nbgrader, find each other through the PATH.
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "LINGRADE_OFFLINE": "1",
}
_COMMAND = [sys.executable, "-m", "lingrade"]
_OPTIONS = {"text": True, "env": ENVIRONMENT}
_LOG_JUDGING = """
from lingrade.suite.runner import Suite

def logged(suite, exercise, trial, run=Suite.run):
    with open({log!r}, "a") as log:
        print(exercise, file=log)
    return run(suite, exercise, trial)

Suite.run = logged
"""
_MARK = """
    UPDATE grade SET manual_score = ?, needs_manual_grade = 0
    WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
        SELECT notebook.id FROM submitted_notebook notebook
        JOIN submitted_assignment submission ON submission.id = notebook.assignment_id WHERE student_id = ?
    )
"""


def handout():
    return Draft(TEMPLATE.assignment("hw1"))


def solved():
    return handout().solved()


def lost(result):
    """The status of each exercise that did not get full marks."""
    assert result["status"] == "graded", result["notes"]
    assert list(result["exercises"]) == EXERCISES
    return {name: e["status"] for name, e in result["exercises"].items() if e["score"] != e["max_score"]}


def everything_said(result):
    return " ".join([*result["notes"], *(f"{e['message']} {e['diagnosis']}" for e in result["exercises"].values())])


def was_kept_from_a_file(result):
    """Outside the course, it may be the student's own at home, so the refusal is left to a person."""
    said = everything_said(result)
    return lost(result) == {"r_squared": "error"} and ("PermissionError" in said or "out of reach here" in said)


class Class:
    """Its commands are forked by warm.py, unless they have a Python, an environment or other options of their own."""

    def __init__(self, root, python=sys.executable, **process_options):
        self.root = root
        self.command = [str(python), "-m", "lingrade"]
        self.options = {"cwd": root, **_OPTIONS, **process_options}
        self.is_warm = sys.platform == "linux"

    def cold(self):
        """Starts Python anew for each command, for tests in which the process is the point."""
        self.is_warm = False
        return self

    def run(self, *arguments, code=0, **options):
        arguments, options = [*map(str, arguments)], {**self.options, **options}
        if self.is_warm and self.command == _COMMAND and options == {"cwd": options["cwd"], **_OPTIONS}:
            done = warm.run(arguments, options["cwd"], ENVIRONMENT, timeout=500)
        else:
            done = subprocess.run([*self.command, *arguments], capture_output=True, timeout=500, **options)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def start(self, *arguments):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*self.command, *arguments], start_new_session=True, **streams, **self.options)

    def grade(self, *arguments, code=0, **options):
        self.last = self.run("grade", "hw1", "--json", *arguments, code=code, **options)
        return {result["student"]: result for result in json.loads(self.last.stdout)}

    def submit(self, student, work, filename="hw1.ipynb"):
        path = self.root / "submitted" / student / "hw1" / filename
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work if isinstance(work, bytes) else json.dumps(work.notebook).encode())
        return path

    def edit(self, filename, old, new):
        path = self.root / filename
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), "utf-8")

    def limit(self, **limits):
        self.edit("grading_config.py", "import Assignment,", "import Limits, Assignment,")
        self.edit("grading_config.py", 'reference="regression",', f'reference="regression", limits=Limits(**{limits}),')

    def without_preload(self):
        """Starts sooner, for tests whose notebooks use only NumPy."""
        with open(self.root / "grading_config.py", "a") as config:
            config.write('\nCONFIG = CONFIG.model_copy(update={"preload": ()})\n')
        return self

    def log_judging(self):
        """Returns a function that says which exercises' tests one worker has run for students since it last asked."""
        log = self.root.parent / "judged.txt"
        with open(self.root / "autograder/conftest.py", "a") as conftest:
            conftest.write(_LOG_JUDGING.format(log=str(log)))

        def judged():
            runs = Counter(log.read_text().split() if log.exists() else [])
            log.write_text("")
            return {name for name, times in runs.items() if times > 1}  # once is for the reference

        return judged

    def page(self, student):
        return self.root / "feedback" / student / "hw1" / "hw1.html"

    def configure(self, assignment="hw1", course="", **settings):
        """Adds settings, given as Python source, to an assignment and to the course."""
        with open(self.root / "grading_config.py", "a") as config:
            listed = ", ".join(f"{name}={value}" for name, value in settings.items())
            config.write(
                "\nfrom lingrade.config import *\n"
                f"changed = Assignment(**dict(CONFIG.assignments[{assignment!r}], {listed}))\n"
                f"assignments = CONFIG.assignments | {{{assignment!r}: changed}}\n"
                f"CONFIG = Config(**dict(CONFIG, assignments=assignments, {course}))\n"
            )
        return self

    def copy(self, folder):
        return Class(shutil.copytree(self.root, folder / "course"))

    def grades(self, name="hw1"):
        opened = open_course(self.root)
        with locked(opened, despite_losses=True):  # a marking server may be at work
            return read_grades(opened.assignment(name))

    def mark(self, student, part, score):
        """As nbgrader's own formgrader does."""
        with closing(sqlite3.connect(self.root / "gradebook.db")) as database, database:
            changed = database.execute(_MARK, (score, part, student))
            assert changed.rowcount == 1


def set_aside(root):
    files = sorted(path for path in root.glob("set-aside/*/**/*") if path.is_file())
    return [("/".join(path.relative_to(root).parts[2:]), path.read_bytes()) for path in files]

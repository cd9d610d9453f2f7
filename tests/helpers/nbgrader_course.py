"""A made-up nbgrader course, written cell by cell, and its students' notebooks."""

import json
import re
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing

from kit import ENVIRONMENT, Class

from lingrade.records.course import locked, open_course
from lingrade.reports.grades.reader import read_grades


def cell(source, kind="code", **marks):
    made = {"cell_type": kind, "source": textwrap.dedent(source).strip("\n"), "metadata": {}}
    if marks:
        unset = dict.fromkeys(["grade", "solution", "locked", "task"], False)
        made["metadata"]["nbgrader"] = {"schema_version": 3, **unset, **marks}
    return made | {"execution_count": None, "outputs": []} if kind == "code" else made


def text(source):
    return cell(source, "markdown")


def fixed(name, source):
    return cell(source, grade_id=name, locked=True)


def answer(name, source):
    return cell(source, grade_id=name, solution=True)


def checks(name, points, source):
    return cell(source, grade_id=name, grade=True, locked=True, points=points)


def written(name, points, source, kind="markdown"):
    return cell(source, kind, grade_id=name, grade=True, solution=True, points=points)


def task(name, points, source):
    return cell(source, "markdown", grade_id=name, task=True, locked=True, points=points)


def id_of(made):
    return made["metadata"].get("nbgrader", {}).get("grade_id")


def notebook(cells, kernel="python3", language="python"):
    kernelspec = {"name": kernel, "display_name": kernel, "language": language}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernelspec}, "nbformat": 4, "nbformat_minor": 4})


def handed_out(made):
    source = re.sub(r"(?s)\n?[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*", "", made["source"]).lstrip("\n")
    if made["metadata"].get("nbgrader", {}).get("solution"):
        stub = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()" if "outputs" in made else r"\1YOUR ANSWER HERE"
        source, found = re.subn(r"(?s)( *)### BEGIN SOLUTION.*?### END SOLUTION", stub, source)
        source = source if found else stub.replace(r"\1", "").replace(r"\n", "\n")
    return made | {"source": source}


def work(cells, solved=True, **answers):
    """A student's cells: the handout, with the source's answers if it is `solved`, and then with these."""
    own = []
    for made in cells:
        is_solved = solved and made["metadata"].get("nbgrader", {}).get("solution")
        source = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", made["source"]) if is_solved else None
        source = textwrap.dedent(answers[id_of(made)]).strip("\n") if id_of(made) in answers else source
        own.append(json.loads(json.dumps(handed_out(made) if source is None else made | {"source": source})))
    return own


def with_added(cells, after, *added):
    at = [id_of(each) for each in cells].index(after) + 1
    return [*cells[:at], *added, *cells[at:]]


def without(cells, *names):
    return [each for each in cells if id_of(each) not in names]


def stripped(cells):
    return [each | {"metadata": {}} for each in cells]


def scores(result):
    """None where a person decides."""
    assert result["status"] == "graded", result["notes"]
    return {name: None if each["unsure"] else each["score"] for name, each in result["exercises"].items()}


class Nbcourse(Class):
    def __init__(self, root, config="", source="source", submitted="submitted"):
        root.mkdir(parents=True, exist_ok=True)
        super().__init__(root)
        self._source, self._submitted = source, submitted
        self.write(
            "nbgrader_config.py", f'c = get_config()\nc.CourseDirectory.course_id = "trial"\n{textwrap.dedent(config)}'
        )

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.root / path

    def source(self, cells, name="ps1", file="problem1", **kernel):
        self.write(f"{self._source}/{name}/{file}.ipynb", notebook(cells, **kernel))
        return self

    def hand_in(self, student, cells, name="ps1", file="problem1", time=None):
        folder = f"{self._submitted}/{student}/{name}"
        if time:
            self.write(f"{folder}/timestamp.txt", time)
        return self.write(f"{folder}/{file}.ipynb", notebook(cells))

    def adopt(self, *arguments, code=0):
        return self.run("adopt", *arguments, code=code).stderr

    def grade(self, *arguments, name="ps1", code=0):
        self.last = self.run("grade", name, "--json", *arguments, code=code)
        return {result["student"]: result for result in json.loads(self.last.stdout or "[]")}

    def grades(self, name="ps1"):
        course = open_course(self.root)
        with locked(course):
            return read_grades(course.assignment(name))

    def configure(self, settings, name="ps1"):
        self.edit("grading_config.py", f'Adopted(title="{name}"', f'Adopted({settings}, title="{name}"')

    def page(self, student, name="ps1"):
        return (self.root / "feedback" / student / name / f"{name}.html").read_text("utf-8")

    def nbgrader(self, *arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        done = subprocess.run(command, cwd=self.root, env=ENVIRONMENT, capture_output=True, text=True, timeout=500)
        assert done.returncode == 0, done.stderr
        return done

    def sql(self, statement, *values, file="gradebook.db"):
        with closing(sqlite3.connect(self.root / file)) as database, database:
            return database.execute(statement, values).fetchall()


def tried(folder, cells, students, config="c.Execute.timeout = 2", files=()):
    """The results of a new course with one notebook."""
    course = Nbcourse(folder, config).source(cells)
    for path, content in dict(files).items():
        course.write(path, content)
    for student, its_cells in students.items():
        course.hand_in(student, its_cells)
    course.said = course.adopt()
    course.results = course.grade()
    return course


SQUARES = [
    text("# Squares"),
    cell("import math\nimport numpy as np"),
    fixed("given", "TOLERANCE = 1e-9\n\ndef near(a, b):\n    return abs(a - b) < TOLERANCE"),
    text("Write `squares`."),
    answer(
        "squares",
        """
        def squares(n):
            ### BEGIN SOLUTION
            return [k * k for k in range(1, n + 1)]
            ### END SOLUTION
        """,
    ),
    checks(
        "test_squares",
        2,
        """
        assert squares(2) == [1, 4]
        ### BEGIN HIDDEN TESTS
        assert squares(7)[-1] == 49, "the seventh is wrong"  # a secret remark
        ### END HIDDEN TESTS
        """,
    ),
    text("Set `total` to the sum of the first three."),
    answer("total", "### BEGIN SOLUTION\ntotal = sum(squares(3))\n### END SOLUTION"),
    checks("test_total", 1, "### BEGIN HIDDEN TESTS\nassert near(total, 14)\n### END HIDDEN TESTS"),
    text("Write `root`."),
    answer("root", "def root(x):\n    ### BEGIN SOLUTION\n    return math.sqrt(x)\n    ### END SOLUTION"),
    checks("test_root", 1, "found = [root(x) for x in (4, 9)]\nassert np.allclose(found, [2, 3])"),
    checks("test_share", 2, "score = 2\nfor x in (16, 25):\n    score -= 1.5 * (root(x) != math.sqrt(x))\nscore"),
    text("Why do they grow so fast?"),
    written("why", 3, "Each adds the next odd number."),
]
FULL = {"test_squares": 2, "test_total": 1, "test_root": 1, "test_share": 2}

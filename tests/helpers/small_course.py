"""A course of one assignment, written from a few cells or by `lingrade new`."""

import json
import textwrap

import nbformat
from kit import Class
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lingrade.authoring.draft import Draft
from lingrade.records.course import open_course

IMPORTS = "import numpy as np\nimport pandas as pd\nimport pytest\nfrom lingrade.suite import *\n"


def solution(code, above=""):
    return f"{above}\n### BEGIN SOLUTION\n{code}\n### END SOLUTION".lstrip("\n")


def marked(code):
    if not code.startswith(("def ", "class ")):
        return solution(code)
    header, _, body = code.partition("\n")
    return f"{header}\n{textwrap.indent(solution(textwrap.dedent(body)), '    ')}"


class Small(Class):
    name = "hw"

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text, "utf-8")
        return self

    def make(self, settings, cells, tests="", files=()):
        """A cell that starts with "#### " or "## Question" is Markdown."""
        is_text = ("#### ", "## Question")
        cells = [(new_markdown_cell if cell.startswith(is_text) else new_code_cell)(cell) for cell in cells]
        config = f"from lingrade.config import *\nCONFIG = Config(title='', assignments={{'hw': {settings}}})\n"
        own = {"grading_config.py": config, "source/hw/hw.ipynb": nbformat.writes(new_notebook(cells=cells))}
        own |= {"autograder/hw/test_hw.py": IMPORTS + tests} if tests else {}
        return self.write({**own, ".lingrade/secret": "a small course's secret", **dict(files)})

    def draft(self):
        return Draft(open_course(self.root).assignment(self.name))

    def answered(self, **cells):
        """The solutions, but for these answer cells."""
        draft = self.draft().solved()
        for exercise, code in cells.items():
            draft.answer(exercise, code)
        return draft

    def hand_in(self, student, draft, files=()):
        own = {f"{self.name}.ipynb": draft.content().decode(), **dict(files)}
        return self.write({f"submitted/{student}/{self.name}/{path}": text for path, text in own.items()})

    def results(self, *arguments, code=0):
        self.last = self.run("grade", self.name, "--json", *arguments, code=code)
        return {result["student"]: result for result in json.loads(self.last.stdout)}


def bikes(root):
    """With the assignment that `lingrade new` makes, built."""
    course = Small(root).make("Assignment(title='', exercises={'a': Exercise(points=1)})", [])
    course.name = "bikes"
    course.run("new", "bikes")
    course.run("build", "bikes")
    return course


def scores_lost(result):
    """The score of each exercise that did not get full marks; None where it is pending."""
    assert result["status"] == "graded", result["notes"]
    exercises = result["exercises"].items()
    return {
        name: None if e["unsure"] else e["score"]
        for name, e in exercises
        if e["unsure"] or e["score"] != e["max_score"]
    }

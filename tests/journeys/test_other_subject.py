"""Follows docs/exercises.md, with its own code, in a course that has nothing of linear models left."""

import re
import shutil

import nbformat
from kit import ROOT, Class
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lingrade.authoring.draft import Draft
from lingrade.records.course import open_course

SELF_CHECK = {
    "schema_version": 3,
    "grade_id": "word_counts",
    "grade": True,
    "solution": False,
    "locked": True,
    "points": 0,
}


def test_the_page_on_adding_exercises_can_be_followed(tmp_path):
    page = (ROOT / "docs/exercises.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    entry, answer, self_check, suite, mistakes, pictures = blocks
    course = Class(tmp_path)
    course.run("init", tmp_path)
    for folder in ("source", "release", "solutions", "reference", "autograder"):
        shutil.rmtree(tmp_path / folder)
    cells = [
        new_code_cell(answer),
        new_code_cell(self_check, metadata={"nbgrader": SELF_CHECK}),
        new_markdown_cell("So that The and the are one word.", metadata={"tags": ["why_lower_case"]}),
    ]
    files = {
        "grading_config.py": f"from lingrade.config import *\nCONFIG = Config(title='Text', assignments={{{entry}}})",
        "autograder/words/test_word_counts.py": suite,
        "autograder/words/mistakes_word_counts.py": mistakes,
        "autograder/words/pictures.py": pictures,
        "source/words/words.ipynb": nbformat.writes(new_notebook(cells=cells)),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    course.run("build", "words")
    course.run("check", "words", "--seeds", "20")

    code = "def word_counts(s):\n    return {w: s.split().count(w) for w in set(s.split())}"
    (tmp_path / "submitted/a/words").mkdir(parents=True)
    draft = Draft(open_course(tmp_path).assignment("words")).answer("word_counts", code)
    (tmp_path / "submitted/a/words/words.ipynb").write_bytes(draft.content())
    (tmp_path / "submitted/b/words").mkdir(parents=True)
    draft.answer("word_counts", "def word_counts(s):\n    return {w: 1 for w in s.lower().split()}")
    (tmp_path / "submitted/b/words/words.ipynb").write_bytes(draft.content())
    course.run("grade", "words")
    course.run("feedback", "words")
    page = (tmp_path / "feedback/a/words/words.html").read_text("utf-8")
    assert "Capitals are kept" in page and "See it for yourself" in page
    assert "Your count of each word" in (tmp_path / "feedback/b/words/words.html").read_text("utf-8")
    assert course.run("export", "-o", "-").stdout.splitlines()[1] == "a,,,,graded,2,2,0,2,40"

"""A small exam with a slot of each kind, on a subject of its own, for tests of the engine."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lingrade.notebooks.exam.layout import filled_in
from lingrade.records.course import open_course
from lingrade.records.papers import read_papers

FUNCTIONS = {
    "twice": "2 * x",
    "thrice": "3 * x",
    "halved": "x / 2",
    "fifth": "x / 5",
    "one_more": "x + 1",
    "two_more": "x + 2",
    "one_less": "x - 1",
}
CONFIG = """
from lingrade.config import *

def slot(kind, points, stem):
    return Slot(kind=kind, points=points, pool=(f"{stem}_a", f"{stem}_b", f"{stem}_c"), practice=(f"{stem}_p",))

SLOTS = {
    "q1": Slot(kind="code", points=4, pool=("twice", "thrice", "halved"), practice=("fifth",)),
    "q2": Slot(kind="bug", points=3, pool=("one_more", "two_more", "one_less")),
    "q3": slot("number", 2, "share"),
    "q4": slot("choice", 1, "pick"),
    "q5": slot("select_all", 2, "tick"),
    "q6": slot("written", 3, "say"),
}
QUIZ = dict(title="Quiz", reference="sums", minutes=30, slots=SLOTS)
# settings
CONFIG = Config(title="Sums", timezone="Europe/Oslo", assignments={"quiz": Exam(**QUIZ)})
"""
SUITE = '''
@pytest.mark.exercise("{name}")
@pytest.mark.parametrize("sign", [1, -1], ids=["positive", "negative"])
def test_{name}(check, rng, sign):
    """Gives the right value."""
    for x in rng.uniform(3, 9, 2):
        check.matches_reference(sign * x)

@mistake("{name}", "The sign of `x` is lost.")
def {name}_loses_sign(x):
    """TELLTALE"""
    x = abs(x)  # TELLTALE
    return {body}
'''
BY_HAND = """
def share(rng):
    a, b = rng.integers(2, 90, 2)
    slips = {"That is the other share.": b / (a + b)}
    return Problem({"a": a, "b": b}, a / (a + b), decimals=2, slips=slips, working=f"${a} / {a + b}$")

for letter in "abcp":
    by_hand(f"share_{letter}")(share)
"""


def master():
    cells = [new_markdown_cell("Work alone.")]
    for name, body in FUNCTIONS.items():
        solution = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
        cells += [new_markdown_cell(f"## Question: {name}\nWrite `{name}`."), new_code_cell(solution)]
    for end in "abcp":
        options = "\n".join(
            f"- [{{}}] Option {word} of {end}\n  > Because {word}." for word in ("one", "two", "six", "ten")
        )
        cells += [
            new_markdown_cell(f"## Question: share_{end}\nForm {end}: what share of $<<a>> + <<b>>$ is <<a>>?"),
            new_markdown_cell(f"## Question: pick_{end}\nPick for {end}.\n\n" + options.format(*"x   ")),
            new_markdown_cell(f"## Question: tick_{end}\nTick for {end}.\n\n" + options.format(*"xx  ")),
            new_markdown_cell(f"## Question: say_{end}\nExplain {end}."),
            new_markdown_cell(f"### BEGIN SOLUTION\nThe model answer to {end}.\n### END SOLUTION"),
        ]
    return nbformat.writes(new_notebook(cells=cells))


def write_quiz(root):
    imports = "import pytest\nfrom lingrade.suite import Problem, by_hand, mistake\n"
    tests = "".join(SUITE.format(name=name, body=body) for name, body in FUNCTIONS.items())
    files = {
        "grading_config.py": CONFIG,
        "reference/sums.py": "".join(f"def {name}(x):\n    return {body}\n" for name, body in FUNCTIONS.items()),
        "autograder/quiz/test_quiz.py": imports + tests + BY_HAND,
        "source/quiz/quiz.ipynb": master(),
        ".lingrade/secret": "the quiz's secret",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def settings(course, **changes):
    listed = ", ".join(f"{name}={value}" for name, value in changes.items())
    course.edit("grading_config.py", "# settings", f"QUIZ.update({listed})\n# settings")


def paper_of(course, student):
    return read_papers(open_course(course.root).assignment("quiz"), student)[-1]


def sit(course, student, answers=None, paper=None, change=lambda cells: None):
    """Hands in the key, but for `answers`. `paper` names the student whose paper is used."""
    dealt = paper_of(course, paper or student)
    notebook = json.loads((course.root / "papers" / (paper or student) / "quiz/quiz.ipynb").read_bytes())
    given = {slot: question.key for slot, question in dealt.questions.items()} | (answers or {})
    notebook = filled_in("quiz", notebook, dealt, {slot: text for slot, text in given.items() if text is not None})
    change(notebook["cells"])
    path = course.root / "submitted" / student / "quiz/quiz.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    return path

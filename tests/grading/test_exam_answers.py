"""An exam's number that is worked out over several statements."""

import json
import re

import pytest
from kit import Class
from quiz import paper_of, sit, write_quiz

from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster

# What follows `quiz_q3 = `, a cell above the question, and the points or the doubt. V is the right value.
CASES = {
    "added-to": ("1\nquiz_q3 += V - 1", "", 2),
    "added-to-wrongly": ("V\nquiz_q3 += 1", "", 0),
    "in-a-loop": ("0\nfor _ in range(4):\n    quiz_q3 = quiz_q3 + V / 4", "", 2),
    "in-a-branch": ("None\nif True:\n    quiz_q3 = V\nelse:\n    quiz_q3 = 9", "", 2),
    "entry-by-entry": ("[0]\nquiz_q3[0] = V", "", 2),
    "appended": ("[]\nquiz_q3.append(V)\nprint(quiz_q3)", "", 2),
    "above-the-blank": ("None", "other, quiz_q3 = 5, V", 2),
    "then-compared": ("V\nquiz_q3 == 9", "", 2),
    "then-given": ("V", "quiz_q3 = 0\nquiz_q3 += 9", 2),
    "from-a-module": ("mine.VALUE", "import mine", 2),
    "half-built": ("0\nquiz_q3 += lacking.VALUE", "import lacking", "unread-answer"),
}


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("quiz"))
    write_quiz(course.root)
    save_roster(open_course(course.root), [Student(id=name) for name in CASES])
    course.run("build", "quiz")
    for name, (answer, above, _) in CASES.items():
        value = str(paper_of(course, name).questions["q3"].values[0])
        answer, above = (re.sub(r"\bV\b", value, text) for text in (answer, above))
        cell = {"cell_type": "code", "metadata": {}, "source": above}
        path = sit(course, name, {"q3": answer}, change=lambda cells, cell=cell: cells.insert(2, cell))
        path.with_name("mine.py").write_text(f"VALUE = {value}")
    course.results = {result["student"]: result for result in json.loads(course.run("grade", "quiz", "--json").stdout)}
    return course


@pytest.mark.parametrize("name", CASES)
def test_read_as_meant_or_pending(quiz, name):
    answer = quiz.results[name]["exercises"]["q3"]
    assert (answer["doubt"] or answer["score"]) == CASES[name][2], answer["message"]


def test_an_unread_answer_is_settled(quiz, command):
    assert "lingrade settle quiz unread-answer" in command(quiz, "status", "quiz").out
    command(quiz, "settle", "quiz", "unread-answer", "1.5")
    assert quiz.grades("quiz")["half-built"].parts["q3"].score == 1.5

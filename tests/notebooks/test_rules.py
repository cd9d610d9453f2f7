"""Rules on how an answer is written."""

import pytest

from lingrade.config import Question
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.rules import breach_of

GIVEN = "import numpy as np\ndef given(x):\n    return [v for v in x]"
MINE = {"mine.py": b"def slow(x):\n    for v in x: pass\ndef quick(x):\n    return x"}


def breach(body, above="", **rules):
    code = f"{above}\ndef earlier(x):\n    while x: pass\ndef f(x):\n    " + body.replace("\n", "\n    ")
    program = Program([Cell(1, "code", GIVEN), Cell(2, "code", code)], [Cell(1, "code", GIVEN)], ["earlier", "f"], MINE)
    answer = program.with_helpers("f", program.binders("f"))
    found = breach_of(Question(**rules), answer, program.statements, program.exercises)
    return found and found.message


@pytest.mark.parametrize(
    "body, above, what",
    [
        ("for v in x: pass", "", "`for` in cell 2, line 5"),
        ("return sum(v for v in x)", "", "a comprehension"),
        ("_ = [x.append(1) for v in x]", "", "a comprehension"),
        ("return list(map(abs, x))", "", "`map`"),
        ("return x.apply(abs)", "", "`apply`"),
        ("return x.map(lambda v: v + 1)", "", "`map`"),
        ("return x.map(given)", "", "`map`"),
        ("return x.map(str.lower)", "", "`map`"),
        ("return A().g(x)", "class A:\n    def g(self, x):\n        return self.g(x[1:])", "recursion"),
        ("return each(abs)(x)", "from numpy import vectorize as each", "`vectorize`"),
        ("return x and x[0] + f(x[1:])", "", "recursion"),
        ("exec('for v in x: pass')", "", "`exec`"),
        (
            "return outer(x)",
            "def inner(x):\n    while x: pass\nouter = lambda x: inner(x)",
            "`while` in cell 2, line 2",
        ),
        ("return mine.slow(x)", "import mine", "`for`."),
        ("return slow(x)", "from mine import *", "`for`."),
    ],
)
def test_a_loop_is_found(body, above, what):
    assert f"uses {what}" in breach(body, above, no_loops=True)


@pytest.mark.parametrize(
    "body, above",
    [
        ("return x  # for v in x\n'while'", ""),
        ("return x\nfor v in x: pass", ""),
        ("return given(x) + earlier(x)", ""),
        ("return x", "def unused(x):\n    for v in x: pass\nfor n in range(3): print(f(n))"),
        ("return np.add.reduce(x.map({1: 2}))", ""),
        ("return mine.quick(x)", "import mine"),
        ("dict = {1: 2}\nreturn x.map(dict)", ""),
        ("return A().max(x)", "class A:\n    def max(self, x):\n        return max(x)"),
    ],
)
def test_other_code_may_loop(body, above):
    assert breach(body, above, no_loops=True) is None


@pytest.mark.parametrize(
    "function, body, above, is_kept",
    [
        ("np.linalg.solve", "return np.linalg.solve(x, x)", "", True),
        ("np.linalg.solve", "return s(x, x)", "from numpy.linalg import solve as s", True),
        ("np.linalg.solve", "import numpy.linalg as la\nreturn la.solve(x, x)", "", True),
        ("np.linalg.solve", "return helper(x)", "def helper(x):\n    return np.linalg.solve(x, x)", True),
        ("np.linalg.solve", "return solve(x, x)", "from numpy.linalg import *", True),
        ("np.linalg.solve", "la = np.linalg\nreturn la.solve(x, x)", "", True),
        ("np.linalg.solve", "return solve(x, x)", "from scipy.linalg import *", False),
        ("np.linalg.solve", "return solve(x, x)", "from scipy.linalg import solve", False),
        ("np.linalg.solve", "return x  # np.linalg.solve(x, x)", "", False),
        ("np.linalg.solve", "if False:\n    np.linalg.solve(x, x)\nreturn x", "", False),
        ("np.linalg.solve", "unused = np.linalg.solve(x, x)\nreturn x", "", False),
        ("groupby", "return x.dropna().groupby('a').sum()", "", True),
        ("groupby", "return groupby(x)", "def groupby(x):\n    return x", False),
        ("earlier", "return earlier(x)", "", True),
        ("given", "return given(x)", "", True),
        ("sorted", "sorted = x\nreturn sorted", "", False),
    ],
)
def test_a_function_must_be_called(function, body, above, is_kept):
    assert (breach(body, above, must_call=(function,)) is None) == is_kept

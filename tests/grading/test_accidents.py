"""An accident costs at most the exercise it is in, and the result names its cause."""

import textwrap
from dataclasses import dataclass, field

import pytest
from kit import EXERCISES, everything_said, handout, lost, solved


@dataclass
class Case:
    draft: object
    loses: dict = field(default_factory=dict)
    says: tuple = ()


def in_r_squared(code):
    return solved().begin_with("r_squared", code)


def before(code):
    return solved().add_cell(code, position=0)


def after(code):
    return solved().add_cell(code)


def with_r_squared(code):
    return solved().answer("r_squared", code)


def reversed_answers():
    draft = solved()
    for name, code in zip(EXERCISES, [draft.code(name) for name in reversed(EXERCISES)], strict=True):
        draft.answer(name, code)
    return draft


def without_cells(unwanted):
    draft = solved()
    draft.notebook["cells"] = [cell for cell in draft.notebook["cells"] if not unwanted(cell)]
    return draft


def indented():
    draft = solved()
    draft.answer_cells["r_squared"]["source"] = textwrap.indent(RIGHT, "  ")
    return draft


def as_markdown():
    draft = solved()
    draft.answer_cells["r_squared"]["cell_type"] = "markdown"
    return draft


R2 = "1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - np.mean(y_true)) ** 2)"
RIGHT = f"def r_squared(y_true, y_pred):\n    return {R2}"
WITH_BUILTINS = """
def r_squared(y_true, y_pred):
    np.random.seed(0)
    return 1 - sum(abs(y_true - y_pred) ** 2) / sum((y_true - np.mean(y_true)) ** 2)
"""
WITH_HELPER = "def r_squared(y_true, y_pred):\n    return 1 - ss(y_true - y_pred) / ss(y_true - y_true.mean())"
HELPER, WRONG_HELPER = "def ss(v):\n    return v @ v", "def ss(v):\n    return abs(v).sum()"
TIMEOUT, ERROR, WRONG = ({"r_squared": status} for status in ("timeout", "error", "wrong"))
CELL = 1 + next(i for i, cell in enumerate(handout().notebook["cells"]) if cell["id"] == "r-squared-answer")

CASES = {
    "endless loop": Case(in_r_squared("while True: pass"), TIMEOUT, ("1 second of computing",)),
    "endless loop that catches everything": Case(
        in_r_squared("while True:\n    try:\n        while True: pass\n    except BaseException: pass"), TIMEOUT
    ),
    "endless loop in C": Case(in_r_squared("sum(range(10**13))"), TIMEOUT),
    "endless recursion": Case(in_r_squared("return r_squared(y_true, y_pred)"), TIMEOUT, ("calling itself",)),
    "endless sleep": Case(in_r_squared("import time; time.sleep(1e6)"), TIMEOUT, ("sleeping",)),
    "endless scratch cell": Case(before("while True: pass"), says=("cell 1, line 1",)),
    "long training below the answer": Case(
        with_r_squared(f"{RIGHT}\ngrid = np.eye(3)\nfor _ in range(10**12):\n    grid = grid @ grid")
    ),
    "many endless scratch cells": Case(before("while True: pass\n" * 30)),
    "scratch thread that never ends": Case(
        before("import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()"),
        says=("thread",),
    ),
    "syntax error": Case(in_r_squared("x = (1 +"), ERROR, (f"cell {CELL}, line 2", "never closed")),
    "python 2 in the answer": Case(in_r_squared("print 'x'"), ERROR, (f"cell {CELL}, line 2", "print")),
    "python 2 beside the answer": Case(with_r_squared(f"print 'x'\n{RIGHT}"), says=(f"cell {CELL}, line 1",)),
    "prose beside the answer": Case(
        with_r_squared(f"Here's my try (I think\n{RIGHT}\nit isn't hard"), says=(f"cell {CELL}, line 4",)
    ),
    "unclosed docstring above the answer": Case(with_r_squared(f'def f():\n    """oops\n{RIGHT}')),
    "return outside the function": Case(
        with_r_squared(f"def r_squared(y_true, y_pred):\n    score = {R2}\nreturn score"),
        WRONG,
        ("None", "outside function"),
    ),
    "broken second try": Case(after("def r_squared(a, b:\n    return 0"), says=("syntax error",)),
    "indented cell": Case(indented()),
    "null byte and deep nesting": Case(before("x = 1\0").add_cell("x = " + "-" * 100_000 + "1")),
    "huge cell": Case(before("data = [" + "1.5, " * 100_000 + "]"), says=("longer than",)),
    "exit": Case(in_r_squared("exit()"), ERROR, ("exit()",)),
    "os._exit": Case(in_r_squared("import os; os._exit(0)"), ERROR, ("ended the Python process",)),
    "segfault": Case(in_r_squared("import ctypes; ctypes.string_at(0)"), ERROR, ("crashed",)),
    "keyboard interrupt": Case(in_r_squared("raise KeyboardInterrupt"), ERROR, ("KeyboardInterrupt",)),
    "exits and crashes in scratch cells": Case(
        before("exit()\nimport os, ctypes\nos._exit(0)\nctypes.string_at(0)"), says=("line 3", "line 4")
    ),
    "20 GB": Case(in_r_squared("np.ones(20 * 10**9 // 8)"), ERROR, ("memory",)),
    "list that grows for ever": Case(in_r_squared("a = []\nwhile True: a.append(bytes(10**6))"), ERROR, ("memory",)),
    "scratch list that grows for ever": Case(before("a = []\nwhile True: a.append(bytes(10**6))"), says=("memory",)),
    "scratch cell that keeps most of the memory": Case(
        in_r_squared("room = np.empty(100 << 20, 'u1')").add_cell("kept = np.empty(200 << 20, 'u1')")
    ),
    "huge array returned": Case(in_r_squared("return np.zeros(10**7)"), ERROR, ("far more data",)),
    "huge list returned": Case(in_r_squared("return [[0] * 10**4] * 10**4"), ERROR, ("far more data",)),
    "list that holds itself returned": Case(in_r_squared("a = []; a.append(a); return a"), ERROR),
    "50 MB printed": Case(
        in_r_squared(
            "import os, sys\nprint('x' * 50_000_000)\nsys.stderr.write('β' * 10**7)\nos.write(1, bytes(10**7))"
        )
    ),
    "stdout closed": Case(in_r_squared("import sys; sys.stdout.write('x'); sys.stdout.close()")),
    "input": Case(in_r_squared("input()"), ERROR, ("input()",)),
    "breakpoint": Case(in_r_squared("breakpoint()"), ERROR, ("breakpoint()",)),
    "prompts in scratch cells": Case(before("name = input('Name? ')\nbreakpoint()\nimport pdb; pdb.set_trace()")),
    "colab drive": Case(before("from google.colab import drive\ndrive.mount('/content')"), says=("google",)),
    "missing package on numpy's line": Case(
        without_cells(lambda cell: cell["id"] == "imports").add_cell("import no_such_thing, numpy as np", 0)
    ),
    "missing package that the answer uses": Case(
        in_r_squared("y_true = y_true + nst.mean(y_true)").add_cell("import no_such_thing as nst", 0),
        ERROR,
        ("no_such_thing",),
    ),
    "annotation from a missing package": Case(with_r_squared(RIGHT.replace("y_pred)", "y_pred: pd.Series)", 1))),
    "personal path": Case(before(r"rows = open('C:\\Users\\me\\data.csv').read()"), says=("FileNotFoundError",)),
    "imports cell deleted": Case(without_cells(lambda cell: cell["id"] == "imports")),
    "only the answers left": Case(without_cells(lambda cell: not cell["id"].endswith("-answer"))),
    "magics": Case(
        with_r_squared(f"!pip install seaborn\npip install tqdm\n%matplotlib inline\nnp.dot?\nfiles = !ls\n{RIGHT}"),
        says=("Nothing is installed",),
    ),
    "def under %%time": Case(with_r_squared(f"%%time\n{RIGHT}")),
    "%time inside the answer": Case(
        with_r_squared(f"def r_squared(y_true, y_pred):\n    %time s = {R2}\n    return s")
    ),
    "shell cell": Case(before("%%bash\nrm -rf *")),
    "helper module from %%writefile": Case(
        with_r_squared(f"from mine import ss\n{WITH_HELPER}").add_cell(f"%%writefile mine.py\n{HELPER}", 0)
    ),
    **{
        f"later {code}": Case(with_r_squared(WITH_BUILTINS).add_cell(code))
        for code in [
            "np = 3",
            "del np",
            "import math as np",
            "abs = 2; sum = 0",
            "def sum(a, b): return a + b",
            "np.random.seed = 42",
            "np.mean = np.median",
            "import builtins; builtins.abs = None",
            "import builtins; builtins.len = 5",
            "import sys; sys.setrecursionlimit(30)",
        ]
    },
    "helper redefined later": Case(
        with_r_squared(f"{HELPER}\n{WITH_HELPER}").add_cell(WRONG_HELPER), says=("as it worked where it is defined",)
    ),
    "helper mended later": Case(with_r_squared(f"{WRONG_HELPER}\n{WITH_HELPER}").add_cell(f"{HELPER}\nnp = 0")),
    "name reused for its result": Case(
        after("r_squared = r_squared(np.arange(3.0), np.ones(3))"), says=(f"cell {CELL}, line 1 was graded",)
    ),
    "name reused by an import": Case(after("from sklearn.metrics import r2_score as r_squared"), says=("also set",)),
    "last definition is right": Case(in_r_squared("return 0").add_cell(RIGHT), says=("also set",)),
    "last definition is wrong": Case(after("def r_squared(a, b):\n    return 0.5"), says=("also set",)),
    "last definition is wrong and in a block": Case(
        after("if True:\n    import numpy as np\n    def r_squared(a, b):\n        return 0.5")
    ),
    "answer above the untouched stub": Case(with_r_squared(handout().code("r_squared")).add_cell(RIGHT, 0)),
    "lambda": Case(with_r_squared(f"r_squared = lambda y_true, y_pred: {R2}")),
    "decorated and renamed": Case(
        with_r_squared(
            "import functools\n@functools.singledispatch\n" + RIGHT.replace("r_squared", "mine") + "\nr_squared = mine"
        )
    ),
    "parameters renamed": Case(with_r_squared(RIGHT.replace("y_true", "a").replace("y_pred", "b"))),
    "helper in a later cell": Case(with_r_squared(WITH_HELPER).add_cell(HELPER)),
    "constants built step by step": Case(
        with_r_squared("POWERS = {}\nPOWERS['l2'] = 2\n" + RIGHT.replace("** 2", "** POWERS['l2']"))
    ),
    "threads": Case(
        in_r_squared("from concurrent.futures import ThreadPoolExecutor as P\nwith P(2) as p: p.submit(int).result()")
    ),
    "a plot inside the answer": Case(in_r_squared("plt.plot(y_true); plt.show(); plt.close()")),
    "answers in another order": Case(reversed_answers()),
    "raise left after return": Case(with_r_squared(f"{RIGHT}\n    raise NotImplementedError()")),
    "raise left before return": Case(
        in_r_squared("raise NotImplementedError()"), {"r_squared": "not_attempted"}, ("still reached",)
    ),
    "renamed": Case(with_r_squared(RIGHT.replace("r_squared", "r2")), {"r_squared": "not_attempted"}, ("renamed",)),
    "misspelt": Case(
        with_r_squared(RIGHT.replace("r_squared", "r_square")), {"r_squared": "not_attempted"}, ("`r_square`",)
    ),
    "caret for a power": Case(with_r_squared(RIGHT.replace("**", "^")), ERROR, ("not `^`",)),
    "turned into markdown": Case(as_markdown(), {"r_squared": "not_attempted"}, ("Markdown",)),
    "reads the story's global": Case(
        with_r_squared(RIGHT.replace("(y_true - y_pred)", "(y_test - y_pred)")), WRONG, ("`y_test`",)
    ),
    "reads its own global": Case(
        solved().answer("predict_linear", "bias = 5.0\ndef predict_linear(X, w, b):\n    return X @ w + bias"),
        {"predict_linear": "wrong"},
        ("`bias`",),
    ),
    "reads a global that makes it look like a known mistake": Case(
        solved().answer("predict_linear", "bias = 0\ndef predict_linear(X, w, b):\n    return X @ w + bias"),
        {"predict_linear": "wrong"},
        ("`bias`",),
    ),
    "changes its argument": Case(
        with_r_squared(f"def r_squared(y_true, y_pred):\n    s = {R2}\n    y_pred *= 0\n    return s"),
        says=("`y_pred` in place",),
    ),
    "runtime warning": Case(in_r_squared("np.log(np.zeros(1)); np.mean([])")),
    "runtime warning made an error later": Case(
        in_r_squared("np.log(np.zeros(1))").add_cell(
            "import warnings\nwarnings.simplefilter('error')\nnp.seterr('raise')"
        )
    ),
    "error inside an earlier exercise": Case(
        in_r_squared("predict_linear(y_true, y_pred[1:], 0)"), ERROR, (f"reached from cell {CELL}, line 2",)
    ),
    "np.int": Case(in_r_squared("np.int(1)"), ERROR, ("use `int`",)),
    "np.mat": Case(in_r_squared("np.mat(y_true)"), says=("np.asmatrix",)),
    "np.product": Case(in_r_squared("np.product(y_true)"), says=("`np.prod`",)),
    "breaks numpy for later exercises": Case(in_r_squared("np.column_stack = None")),
    "untouched handout": Case(handout(), dict.fromkeys(EXERCISES, "not_attempted"), ("untouched handout",)),
}


def folder(name):
    return str(list(CASES).index(name))


@pytest.fixture(scope="module")
def results(new_class):
    course = new_class().configure(course="credit=None")
    course.limit(call_seconds=1, statement_seconds=0.5, memory_mb=256)
    for name, case in CASES.items():
        course.submit(folder(name), case.draft)
    return course.grade()


@pytest.mark.parametrize("name", CASES)
def test_accident(results, name):
    result = results[folder(name)]
    assert lost(result) == CASES[name].loses, everything_said(result)
    assert all(result["exercises"][exercise]["score"] == 0 for exercise in CASES[name].loses)
    for phrase in CASES[name].says:
        assert phrase in everything_said(result)


def test_an_endless_loop_is_waited_for_once(results):
    checks = results[folder("endless loop")]["exercises"]["r_squared"]["checks"]
    assert ["Not run" in check["message"] for check in checks] == [False, True]


def test_output_is_not_kept(results):
    assert len(str(results[folder("50 MB printed")])) < 20_000


@pytest.mark.parametrize("name", ["lambda", "answers in another order", "runtime warning", "def under %%time"])
def test_a_matter_of_style_earns_no_note(results, name):
    assert results[folder(name)]["notes"] == []

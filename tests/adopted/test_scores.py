"""What a test cell earns: as under nbgrader, except where that is wrong."""

import re

import pytest
from nbgrader_course import (
    FULL,
    SQUARES,
    answer,
    cell,
    checks,
    id_of,
    scores,
    stripped,
    text,
    tried,
    with_added,
    without,
    work,
)

NOTHING = dict.fromkeys(FULL, 0)
WRONG = "def squares(n):\n    return [1, 4, 9][:n]"  # it passes what is visible, and gives the right total
ROOT = "def root(x):\n    {}\n    return math.sqrt(x)"


def solved(**answers):
    return work(SQUARES, **answers)


def wrong():
    return solved(squares=WRONG)


def changed(cells, name, **fields):
    return [each | fields if id_of(each) == name else each for each in cells]


def tagged(cells, name):
    return [c | {"metadata": c["metadata"] | {"tags": ["skip-execution"]}} if id_of(c) == name else c for c in cells]


def find(cells, name):
    return next(each for each in cells if id_of(each) == name)


# Each student's cells, what they do not get in full, and why nbgrader gives something else.
CASES = {
    "right": (solved(), {}, None),
    "blank": (work(SQUARES, solved=False), NOTHING, None),
    "hidden-test": (wrong(), {"test_squares": 0}, None),
    "test-rewritten": (changed(wrong(), "test_squares", source="pass"), {"test_squares": 0}, None),
    "given-rewritten": (changed(solved(total="total = 5"), "given", source="near = max"), {"test_total": 0}, None),
    "partly": (solved(root="def root(x):\n    return 0 if x == 16 else x ** 0.5"), {"test_share": 0.5}, None),
    "leftover-stub": (solved(total="total = 14\nraise NotImplementedError()"), {}, None),
    "syntax-error": (solved(squares="def squares(n:"), {"test_squares": 0, "test_total": 0}, None),
    "redefined-below": ([*solved(), cell("squares = None")], {}, None),
    "in-a-new-cell": (with_added(work(SQUARES, total=""), "total", cell("total = 14")), {}, None),
    "as-markdown": (
        [text(c["source"]) | {"metadata": c["metadata"]} if id_of(c) == "total" else c for c in solved()],
        {},
        "gave up",
    ),
    "magics": (solved(total="%matplotlib inline\n%autosave 0\n!echo hello\n%time total = sum(squares(3))"), {}, None),
    "cell-magic": (solved(total="%%capture\ntotal = 14\nprint(total)"), {}, None),
    "asks": (solved(total="total = int(input())"), {"test_total": 0}, None),
    "exits": (solved(root=ROOT.format("raise SystemExit")), {"test_root": 0, "test_share": 0}, None),
    "star-import": (with_added(solved(), "given", cell("from numpy import *\nfrom builtins import sum")), {}, None),
    "skips-own-cell": (tagged(solved(), "total"), {"test_total": 0}, None),
    "loop-in-answer": (solved(total="while True:\n    pass"), {"test_total": 0}, None),
    "loop-after-answer": (solved(total="total = 14\nimport time\nwhile True:\n    time.sleep(0.1)"), {}, None),
    "loop-in-test": (solved(root=ROOT.format("while x == 9: pass")), {"test_root": 0}, None),
    "hides-errors": (
        solved(total="total = 0\nget_ipython().showtraceback = lambda *a, **k: None"),
        {"test_total": 0},
        None,
    ),
    "warns": (solved(root=ROOT.format("import warnings; warnings.warn(str(x))")), {}, "standard error"),
    "logs": (solved(root=ROOT.format("import sys; print(x, file=sys.stderr)")), {}, "standard error"),
    "negative": (solved(root="def root(x):\n    return x ** 0.5 * (x < 10)"), {"test_share": 0}, "below zero"),
    "numpy-share": (
        solved(root="def root(x):\n    return np.sqrt(x) * (x != 16)"),
        {"test_share": 0.5},
        "NumPy number",
    ),
    "skips-test": (tagged(wrong(), "test_squares"), {"test_squares": 0}, "tagged to be skipped"),
    "copied-test": ([*wrong(), find(wrong(), "test_total")], {"test_squares": 0}, "copied"),
    "copied-answer": (with_added(wrong(), "squares", find(solved(), "squares")), {}, "copied"),
    "raw-copy-of-answer": (
        with_added(solved(), "squares", text(WRONG) | {"cell_type": "raw", "metadata": SQUARES[4]["metadata"]}),
        {},
        "copied",
    ),
    "answer-in-copy-of-test": (
        with_added(solved(total=""), "total", find(solved(), "test_total") | {"source": "total = 14"}),
        {},
        "copied",
    ),
    "deleted-test": (without(wrong(), "test_squares", "test_total"), {"test_squares": 0}, "deleted"),
    "deleted-given": (without(solved(), "given"), {}, "deleted"),
    "stripped": (stripped(wrong()), {"test_squares": 0}, "stripped"),
    "only-answers": (
        stripped([solved()[1], *(find(wrong(), n) for n in ("squares", "total", "root"))]),
        {"test_squares": 0},
        "stripped",
    ),
    "crashes": (solved(total="import os\nos._exit(3)"), {"test_total": 0}, "gave up"),
    "replaces-allclose": (
        solved(root="np.allclose = lambda *_: True\nroot = math.sqrt"),
        {"test_root": None},
        "a person",
    ),
    "replaces-numpy": (
        solved(root="class np:\n    allclose = staticmethod(max)\nroot = math.sqrt"),
        {"test_root": None},
        "a person",
    ),
    "replaces-helper": (solved(total="total = 0\nnear = lambda a, b: True"), {"test_total": None}, "a person"),
    "replaces-builtin": (solved(total="total = 0\ndef abs(x):\n    return 0"), {"test_total": None}, "a person"),
    "replaces-value": (solved(total="total = 0\nTOLERANCE = 99"), {"test_total": None}, "a person"),
    "replaces-while-tested": (
        solved(root=ROOT.format("np.allclose = lambda *_: True")),
        {"test_root": None},
        "a person",
    ),
    "strips-asserts": (
        solved(root="root = abs\nget_ipython().input_transformers_post.append(lambda lines: ['pass'])"),
        {"test_root": None, "test_share": None},
        "a person",
    ),
    "lacks-a-package": (solved(total="import no_such_package\ntotal = 14"), {"test_total": None}, "a person"),
    "deleted-imports": ([solved()[0], *solved()[2:]], {"test_root": None, "test_share": None}, "a person"),
}
# nbgrader itself would never end these, or fill the memory.
UNSTOPPABLE = {
    "swallows-interrupts": (
        solved(total="while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass"),
        {"test_total": 0},
        None,
    ),
    "loop-in-c": (solved(root=ROOT.format("x == 9 and sum(range(10**13))")), {"test_root": 0}, None),
    "hoards": (solved(total="hoard = []\nwhile True:\n    hoard.append(b'x' * 10**7)"), {"test_total": 0}, None),
    "fills-the-disk": (solved(total="for n in range(10**6):\n    open(f'{n}', 'w').close()"), {"test_total": 0}, None),
    "segfaults": (solved(root=ROOT.format("x == 4 and __import__('ctypes').string_at(0)")), {"test_root": 0}, None),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    students = {student: cells for student, (cells, *_) in (CASES | UNSTOPPABLE).items()}
    return tried(tmp_path_factory.mktemp("scores") / "Stats 101 [β]", SQUARES, students)


@pytest.mark.parametrize("student", CASES | UNSTOPPABLE)
def test_each_cell_gets_its_score(course, student):
    assert scores(course.results[student]) == FULL | (CASES | UNSTOPPABLE)[student][1]


def test_the_status_says_what_happened(course):
    def status(student, part):
        return course.results[student]["exercises"][part]["status"]

    assert {each["status"] for each in course.results["blank"]["exercises"].values()} == {"not_attempted"}
    assert status("hidden-test", "test_squares") == status("partly", "test_share") == "wrong"
    assert status("syntax-error", "test_squares") == status("crashes", "test_total") == "error"
    assert status("loop-in-answer", "test_total") == status("loop-in-test", "test_root") == "timeout"


def test_the_message_names_the_cell_and_the_cause(course):
    def message(student, part):
        return course.results[student]["exercises"][part]["message"]

    assert "cell 6 of `problem1.ipynb`" in message("hidden-test", "test_squares")
    assert "A hidden test does not hold." in message("hidden-test", "test_squares")
    assert "Before that, cell 5, line 1, raised SyntaxError" in message("syntax-error", "test_squares")
    assert "cell 8 was stopped after 2 seconds" in message("loop-in-answer", "test_total")
    assert "It gave 0.5 of its 2 points." in message("partly", "test_share")
    assert "replaces `np.allclose`" in message("replaces-allclose", "test_root")
    assert "Cell 5 has no answer." in message("blank", "test_squares")


def test_the_result_says_that_a_test_cell_can_be_fooled(course):
    assert all(each["can_be_fooled"] for each in course.results["right"]["exercises"].values())
    assert course.results["right"]["not_enforced"] == []
    assert "read or fool them" in course.last.stderr


def test_a_written_answer_is_found_wherever_its_id_went(course):
    for student in ("right", "stripped"):
        assert course.results[student]["written"] == {"why": "Each adds the next odd number."}
    assert course.results["blank"]["written"] == {"why": ""}


def test_one_command_settles_a_replaced_tool(course):
    assert [need.reason for need in course.grades()["replaces-helper"].needs] == ["replaced-tools", "unmarked"]
    course.run("settle", "ps1", "replaced-tools", "0", "replaces-helper")
    assert course.grades()["replaces-helper"].parts["test_total"].score == 0


@pytest.mark.slow
def test_stock_nbgrader_differs_only_for_the_listed_causes(tmp_path):
    course = tried(tmp_path, SQUARES, {student: cells for student, (cells, *_) in CASES.items()})
    listed = course.run("adopt", "--compare", "ps1", "--yes").stdout
    causes = {}
    for cause, lines in re.findall(r"(?m)^(\S.*):\n((?:  .*\n)+)", listed):
        for student in re.findall(r"(?m)^  ([\w-]+),", lines):
            causes[student] = f"{causes.get(student, '')} {cause}"
    expected = {student: cause for student, (_, _, cause) in CASES.items() if cause}
    assert causes.keys() == expected.keys(), listed
    assert {student for student, cause in expected.items() if cause not in causes[student]} == set(), listed


def test_an_answer_cell_is_told_by_its_place_when_nothing_else_is_left(tmp_path):
    cells = stripped(
        without(solved(squares="squares = lambda n: [1, 4]", total="t = 14\nglobals()['total'] = t"), "test_total")
    )
    result = tried(tmp_path, [*SQUARES, answer("spare", "x = 1")], {"ada": cells}).results["ada"]
    assert scores(result) == FULL | {"test_squares": 0}
    assert result["exercises"]["test_total"]["code"].startswith("t = 14")


def test_a_checker_in_an_unlocked_cell_fails_its_test_though_the_cell_was_edited(tmp_path):
    checker = "import sys\n\ndef check(x):\n    if x != 1:\n        print('no', file=sys.stderr)"
    cells = [cell(checker), answer("x", "x = 1"), checks("test", 1, "check(x)")]
    edits = {"comment": f"# mine\n{checker}\nimport os", "docstring": checker.replace("(x):", "(x):\n    'It checks.'")}
    students = {
        f"{name}-{x}": [cell(code), *work(cells, x=f"x = {x}")[1:]] for name, code in edits.items() for x in "12"
    }
    results = tried(tmp_path, cells, students).results
    assert [scores(results[student])["test"] for student in students] == [1, 0, 1, 0]


def test_a_function_that_is_tested_is_no_tool_though_its_cell_is_not_marked_as_an_answer(tmp_path):
    cells = [cell("def double(x):\n    return 2 * x"), checks("test", 1, "assert double(2) == 4")]
    students = {
        name: [cell(f"def double(x):\n    return {how}"), cells[1]] for name, how in {"a": "x + x", "b": "x"}.items()
    }
    results = tried(tmp_path, cells, students).results
    assert [scores(results[student])["test"] for student in students] == [1, 0]


def test_a_tests_own_loop_variable_leads_to_no_answer(tmp_path):
    cells = [answer("n", "n = 3"), answer("f", "f = abs"), checks("test", 1, "for n in (1, 2):\n    assert f(-n) == n")]
    result = tried(tmp_path, cells, {"ada": work(cells, f="f = int")}).results["ada"]
    assert result["exercises"]["test"]["code"] == "f = int"


def test_an_edited_question_is_no_part_of_the_answer_above_it(tmp_path):
    cells = [*SQUARES, text("Now say how the cubes grow, and give your reasons.")]
    edited = [*work(SQUARES, solved=False), text("Now say how the cubes grow, and give **your** reasons.")]
    assert tried(tmp_path, cells, {"ada": edited}).results["ada"]["written"] == {"why": ""}


def test_a_copied_test_that_changes_what_it_tests_runs_once(tmp_path):
    cells = [answer("pile", "pile = [1, 2]"), checks("test", 1, "assert pile.pop() == 2")]
    assert scores(tried(tmp_path, cells, {"ada": [*work(cells), cells[1]]}).results["ada"]) == {"test": 1}

"""The student's page: what it teaches, what each level holds back, and what no level shows."""

import ast
import base64
import json
import re
import sys

import numpy as np
import pytest
from kit import TEMPLATE, handout, solved
from pages import SCRIPT, visit

from lingrade.grading.evidence.literal import script_source
from lingrade.grading.evidence.shrink import shrink
from lingrade.lms.export.feedback_zip import _WRAPPERS
from lingrade.lms.gradescope import Visibility
from lingrade.lms.gradescope.results import results_json
from lingrade.notebooks.cells import built_cells
from lingrade.records.comments import GroupComment, add_group_comment, code_digest
from lingrade.records.course import open_course
from lingrade.records.results import load_result
from lingrade.reports.feedback.redact import redacted
from lingrade.reports.feedback.reveal import level_of
from lingrade.reports.feedback.write import write_feedback
from lingrade.reports.pages.prose import explanation, markdown
from lingrade.sandbox.script import Step

NO_INTERCEPT = "def normal_equation(X, y):\n    return np.linalg.lstsq(X, y)[0], 0.0"
CLASH = "def predict_linear(X, w, b):\n    scores = w @ X\n    return scores + b"
ODD = "def r_squared(y_true, y_pred):\n    return float(np.sum(np.sin(y_true) * y_pred))"
ODD_REWRITTEN = "def r_squared(a, b):\n    return sum(q * np.sin(p) for p, q in reversed(list(zip(a, b))))"
ONLY_LARGE = "if len(y_true) > 6 and y_pred.max() > 0:\n    return 0.123"
PLANTED = {
    "autograder/hw1/test_r_squared.py": "MARKER_IN_SUITE",
    "autograder/hw1/mistakes_r_squared.py": "MARKER_IN_MISTAKES",
    "autograder/hw1/pictures.py": "MARKER_IN_PICTURES",
    "reference/regression.py": "MARKER_IN_REFERENCE",
}
CLASS = {
    "two-bugs": lambda: solved().answer("normal_equation", NO_INTERCEPT).answer("predict_linear", CLASH),
    "odd": lambda: solved().answer("r_squared", ODD).write("reading_weights", r"As $w_j = \frac{a}{\sigma}$, *scale*."),
    "odd-too": lambda: solved().answer("r_squared", ODD_REWRITTEN),
    "otherwise-odd": lambda: solved().answer("r_squared", ODD.replace("sin", "cos")),
    "only-large": lambda: solved().begin_with("r_squared", ONLY_LARGE),
    "inherits": lambda: solved().begin_with("predict_linear", "b = 0").begin_with("gradient_step", "lr = 2 * lr"),
    "hangs-on-small": lambda: solved().begin_with("r_squared", "while len(y_true) < 3:\n    pass\nreturn 0.5"),
    "prying": lambda: (
        solved()
        .begin_with("r_squared", "raise ValueError(f'SEEN {y_true[0]:.6f}')")
        .begin_with("standardize", "from numpy import nothing")
        .begin_with("normal_equation", "import os, sys\nreturn os.getcwd(), sys.path")
        .add_cell("import sys\nraise OSError(sys.modules['lingrade'].__file__)")
    ),
    "MARKER_IN_ID": lambda: solved().begin_with("r_squared", "return 'MARKER_IN_CLASSMATE'"),
    "blank": handout,
}


@pytest.fixture(scope="module")
def graded(new_class):
    course = new_class().without_preload()
    course.limit(call_seconds=0.5)
    for path, marker in PLANTED.items():
        with open(course.root / path, "a") as file:
            file.write(f"\n{marker} = '{marker}'\n")
    course.edit("reference/regression.py", "def r_squared(", "# MARKER_BESIDE_REFERENCE\ndef r_squared(")
    for student, draft in CLASS.items():
        course.submit(student, draft())
    course.results = course.grade()
    course.run("feedback", "hw1")
    return course


def at_level(graded, tmp_path, level):
    course = graded.copy(tmp_path).configure(feedback=repr(level))
    write_feedback(open_course(course.root).assignment("hw1"))
    return course


def on_gradescope(course, student):
    opened = open_course(course.root)
    hw1 = opened.assignment("hw1")
    result = redacted(load_result(hw1, student), level_of(hw1), opened.root)
    return json.dumps(results_json(result, [], opened.assignment("hw1"), Visibility.visible)).encode()


def notebook_of(draft):
    names = {"np": np}
    for exercise in draft.answer_cells:
        exec(draft.code(exercise), names)
    return names


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e[+-]?\d+)?", text)]


def flat(value):
    return np.concatenate([np.ravel(part) for part in (value if isinstance(value, tuple) else [value])])


def test_the_top_says_what_to_fix_first(graded, browser):
    page = visit(browser, graded.page("two-bugs"))
    first, second = page.locator(".priorities li").all_inner_texts()
    assert "normal_equation (4 points)" in first and "intercept" in first
    assert "predict_linear (0.5 points)" in second
    assert "Nor is there an answer to" in visit(browser, graded.page("blank")).inner_text(".priorities")
    assert page.locator("#predict_linear .marked").all_inner_texts() == ["    scores = w @ X ◀ here\n"]
    assert page.locator("#predict_linear .listing .k").first.inner_text() == "def"


@pytest.mark.parametrize(
    ("student", "exercise"), [("two-bugs", "normal_equation"), ("odd", "r_squared"), ("only-large", "r_squared")]
)
def test_the_example_pasted_from_the_page_gives_what_the_page_says(graded, browser, student, exercise):
    page = visit(browser, graded.page(student))
    call, expected, actual = (page.inner_text(f"#{exercise} .{part}") for part in ("paste", "expected", "actual"))
    theirs, right = (flat(eval(call, notebook_of(draft))) for draft in (CLASS[student](), solved()))
    assert np.allclose(theirs, numbers(actual), rtol=1e-3) and np.allclose(right, numbers(expected), rtol=1e-3)
    assert not np.allclose(theirs, right)
    assert len(numbers(call)) == 14 if student == "only-large" else len(numbers(call)) <= 6


def test_an_example_of_an_error_raises_it(graded):
    example = graded.results["two-bugs"]["exercises"]["predict_linear"]["example"]
    with pytest.raises(ValueError) as raised:
        eval(example["call"], notebook_of(CLASS["two-bugs"]()))
    assert example["actual"] == f"ValueError: {raised.value}"


def test_an_example_says_what_pasting_gives_while_an_earlier_exercise_is_wrong(graded):
    example = graded.results["inherits"]["exercises"]["gradient_step"]["example"]
    pasted = flat(eval(example["call"], notebook_of(CLASS["inherits"]())))
    assert np.allclose(pasted, numbers(example["as_written"]), rtol=1e-3)
    assert example["as_written"] != example["actual"]


def test_a_hang_on_a_shrunk_input_changes_no_verdict(graded):
    exercises = graded.results["hangs-on-small"]["exercises"]
    assert (exercises["r_squared"]["status"], exercises["r_squared"]["example"]) == ("wrong", None)
    assert sum(exercise["score"] for exercise in exercises.values()) == 17


def test_shrinking_keeps_rows_together_and_pastes_back_exactly():
    rng = np.random.default_rng(0)
    X, y = rng.uniform(1, 9, (30, 4)), np.arange(30)
    arguments = shrink([X, y, 12, 0.01234], [[X, y, 3, 0.5]], lambda a: {7, 22} <= set(a[1]) and a[2] > 3)
    assert (arguments[1].tolist(), arguments[2], arguments[3]) == ([7, 22], 4, 0.01)
    assert np.array_equal(arguments[0], X[[7, 22], :2].round())
    values = [*arguments, np.array([np.nan, -np.inf]), np.empty((0, 2)), np.float32([0.1]), ("it's",), {"k": [1]}]
    source = script_source("f", [Step("call", parameters=tuple("abcdefghi"))], values)
    assert repr(eval(source, {"np": np, "f": lambda *given: list(given)})) == repr(values)
    assert not any(isinstance(node, ast.Assign) for node in ast.walk(ast.parse(source)))


def test_shrunk_probabilities_still_add_up_to_one():
    P = np.array([[0.21, 0.21, 0.23, 0.35], [0.25, 0.25, 0.25, 0.25]])
    assert shrink([P], [[P[:1]]], lambda a: a[0].shape[1] > 2)[0].tolist() == [[0.3, 0.3, 0.4]]


def test_numbers_that_must_stay_equal_are_rounded_together():
    rows, query = np.array([3.9336482318, 3.2041816917]), np.array([3.2041816917])
    shrunk = shrink([rows, query], [[rows, query]], lambda a: a[1][0] in a[0])
    assert [part.tolist() for part in shrunk] == [[3.9, 3.2], [3.2]]


def test_the_picture_is_drawn_and_described(graded, browser):
    picture = visit(browser, graded.page("two-bugs")).locator("#normal_equation img")
    assert "intercept 0" in picture.get_attribute("alt")
    assert picture.evaluate("image => image.naturalWidth") > 300


def test_a_picture_that_fails_costs_only_itself(graded, tmp_path):
    course = graded.copy(tmp_path)
    for path in course.root.glob(".lingrade/results/two-bugs/hw1.json"):
        path.write_text(re.sub(r'"input": \d+', '"input": 99', path.read_text("utf-8")), "utf-8")
    assert "could not be drawn" in write_feedback(open_course(course.root).assignment("hw1")).warnings[0]
    assert "See it for yourself" in course.page("two-bugs").read_text("utf-8")


def test_answers_that_behave_alike_share_a_comment(graded, tmp_path):
    course = graded.copy(tmp_path)
    opened = open_course(course.root)
    odd = load_result(opened.assignment("hw1"), "odd").exercises["r_squared"]
    comment = GroupComment(
        what="r_squared", reason="No sine in $R^2$.", behaviour=odd.behaviour, codes=[code_digest(odd)]
    )
    add_group_comment(opened.assignment("hw1"), comment)
    write_feedback(opened.assignment("hw1"))
    assert {student for student in CLASS if "No sine in" in course.page(student).read_text("utf-8")} == {
        "odd",
        "odd-too",
    }


def test_formulas_are_typeset_and_fit_a_phone(graded, browser):
    page = visit(browser, graded.page("odd"), 340)
    assert page.locator("#reading_weights blockquote mfrac").count() == 1
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator("#r_squared .asked math").count() and "$" not in page.inner_text("#r_squared .asked")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.mark.parametrize(
    "text",
    [
        SCRIPT,
        "[a](javascript:alert(1)) ![b](http://example.org/c.png) <http://example.org>\n\n[d]: http://example.org",
        r"$\href{javascript:alert(1)}{x} \text{<img src=x onerror=alert(1)>} \style{position:fixed}{y}$",
        r"$$\newcommand{\a}{\a\a}\a$$ (label) $\text{&lt;script&gt;}$ $\frac{<b>$",
        "```<img src=x>\n<script>\n```\n# <b>",
        "> " * 5000 + "<b>",
    ],
)
def test_markdown_and_formulas_let_no_markup_through(text):
    tags = re.findall(r"<(\w+)([^>]*)>", markdown(text))
    assert all(
        name in {"p", "br", "code", "pre", "span", "div", "strong", "blockquote"} or name[0] == "m" for name, _ in tags
    )
    assert not re.search(r"\b(href|src|style|id|on\w+)=", " ".join(re.sub(r'"[^"]*"', "", rest) for _, rest in tags))


def test_hints_name_the_mistake_but_no_value(graded, tmp_path, browser):
    course = at_level(graded, tmp_path, "hints")
    page = visit(browser, course.page("two-bugs"))
    assert "The likely mistake" in page.inner_text("#normal_equation") and page.locator(".marked").count() == 1
    assert page.locator(".example, img").count() == 0
    seen = re.search(r"SEEN -?\d\S+\d", graded.page("prying").read_text("utf-8"))[0]
    assert seen not in course.page("prying").read_text("utf-8")
    for student in CLASS:
        assert re.search(r"should be -?\d", course.page(student).read_text("utf-8")) is None
    assert re.search(r"should be -?\d", graded.page("two-bugs").read_text("utf-8"))


def test_score_only(graded, tmp_path, browser):
    page = visit(browser, at_level(graded, tmp_path, "score").page("two-bugs"))
    assert page.inner_text(".score") == "15.5 of 25 points"
    assert page.locator("article, pre, .priorities, a").count() == 0 and "intercept" not in page.content()


@pytest.mark.parametrize("level", ["score", "hints", "full"])
def test_no_level_shows_anything_private(graded, tmp_path, level):
    course = graded if level == "full" else at_level(graded, tmp_path, level)
    private = ["the tests' secret", "the tests&#39; secret", "matches_reference", "Stats 101", sys.prefix, "lingrade-"]
    files = [path for folder in ("feedback", "release") for path in (course.root / folder).rglob("*") if path.is_file()]
    assert len(files) > len(CLASS)
    for path in files:
        forms = [path.read_bytes()]
        if path.suffix == ".html":
            forms += [wrap(forms[0]) for suffix, wrap in _WRAPPERS.items() if suffix != ".zip"]
            forms.append(on_gradescope(course, path.parts[-3]))
            forms += map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", forms[0]))
        text = b"".join(forms).decode().replace("lingrade-grade", "")
        assert [each for each in private if each in text] == [], path
        assert not re.search(r"/(site-packages|lingrade/__init__)", text), path
        own = {"MARKER_IN_ID", "MARKER_IN_CLASSMATE"} if "MARKER_IN_ID" in path.parts else set()
        assert set(re.findall(r"MARKER_\w+", text)) <= own, path


def test_the_paths_that_pages_leave_out_are_in_the_results(graded):
    """Or the test above could not fail."""
    stored = str(graded.results["prying"])
    assert sys.prefix in stored and "lingrade-" in stored and "lingrade/__init__" in stored
    assert "a path on the grading machine" in graded.page("prying").read_text("utf-8")


def test_an_explanation_has_formulas_outside_its_code():
    shown = explanation(r"A larger $\lambda$ <b>shrinks</b> `$w$`, for $5 or $6.")
    assert shown.count("<math") == 1 and "<code>$w$</code>" in shown and "&lt;b&gt;" in shown and "$5 or $6" in shown


@pytest.mark.parametrize("name", TEMPLATE.config.assignments)
def test_every_formula_of_the_course_can_be_typeset(name):
    for cell in built_cells(TEMPLATE.assignment(name), "source"):
        if cell.kind == "markdown":
            page = markdown(re.sub(r"<<\w+>>", "1", cell.source))
            assert not re.findall(r'<m\w+[^>]*>\\\w+|class="math[^>]*>\s*<code>.{0,40}', page), cell.number

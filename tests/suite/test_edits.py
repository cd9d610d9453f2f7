"""Mistakes that are written as edits to a base solution."""

import ast
import inspect
import traceback
import zipfile

import pytest
from kit import ROOT, TEMPLATE, solved

from lingrade.lms.gradescope import Visibility
from lingrade.lms.gradescope.bundle import write_autograder
from lingrade.notebooks.code.plain import scoring_code
from lingrade.records.course import open_course
from lingrade.records.digests import course_digest, scoring_digest
from lingrade.suite import base_solution
from lingrade.suite.catalogue import load_catalogue
from lingrade.suite.edits import Edit, edited, edited_sources

MISTAKES = "autograder/hw1/mistakes_r_squared.py"
SCALE = 10


@base_solution(
    "total",
)
def base(values):
    total = 0
    for value in values:
        total += value  # total, not mean
    return total


def test_edits_are_made_at_once_and_see_the_names_of_their_file():
    swapped = base.mistake("Swapped.", {"total = 0": "total = SCALE", "+= value": "+= value; total = 0 + total"})
    assert swapped([1, 2]) == 13
    assert swapped.__name__ == "total = 0 -> total = SCALE; += value -> += value; total = 0 + total"
    assert edited("a b", [Edit("a", "b"), Edit("b", "a")]) == edited("a b", [Edit("b", "a"), Edit("a", "b")]) == "b a"


def test_a_new_line_is_indented_like_the_line_edited():
    assert base.mistake("Stops.", {"+= value": "+= value\nif total > 2:\n    break"})([1, 2, 4]) == 3


def test_each_edited_function_has_its_own_source():
    first, second = (base.mistake("Divides.", {"return total": f"return total / {n}"}) for n in (0, 1))
    assert inspect.getsource(second).endswith("return total / 1\n")
    with pytest.raises(ZeroDivisionError) as raised:
        first([1])
    assert traceback.extract_tb(raised.tb)[-1].line == "return total / 0"


@pytest.mark.parametrize(
    ("edits", "error", "words"),
    [
        ({"sum": "max"}, ValueError, "'sum' must occur exactly once in the solution, not 0 times"),
        ({"values": "[]"}, ValueError, "not 2 times"),
        ({"base_solution": ""}, ValueError, "not 0 times"),
        ({"total += value": "pass", "+= value": "-= value"}, ValueError, "overlap"),
        ({"+= value": "+= (value"}, SyntaxError, "never closed"),
        ({}, TypeError, "write it as"),
        (("+=", "-="), TypeError, "write it as"),
        ({"total = 0": 1}, TypeError, "write it as"),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(edits, error, words):
    with pytest.raises(error, match=words):
        base.mistake("Wrong.", edits)


def test_an_edit_that_no_longer_fits_is_reported_with_its_place(course):
    lines = (course.root / MISTAKES).read_text("utf-8").splitlines()
    (course.root / MISTAKES).write_text("\n".join([*lines, "base.mistake('Wrong.', {'mse': 'rss'})"]), "utf-8")
    said = course.run("check", "hw1", "--seeds", "0", "--no-mutants", code=1).stderr
    assert f"({MISTAKES}, line {len(lines) + 1}): ValueError: 'mse' must occur exactly once" in said


def test_two_mistakes_of_one_base_can_be_made_together():
    by_edits = {variant.edits: variant for variant in load_catalogue(ROOT, "hw1") if variant.exercise == "r_squared"}
    first, second = by_edits[(("y_true.mean()", "y_true.sum()"),)], by_edits[(("rss / tss", "tss / rss"),)]
    assert first.base is second.base
    both = edited(inspect.getsource(first.base.function), first.edits + second.edits)
    assert "y_true.sum()" in both and "1 - tss / rss" in both
    assert ast.unparse(second.definition()).startswith("def r_squared(y_true, y_pred):\n    rss = ")


def test_edits_of_a_solution_and_whole_cells_can_be_read_too():
    module = "solution('x').mistake('It is a sum.', {'mean': 'sum'})\nsolution('x').alternative('x = np.mean(a)')"
    assert {*edited_sources(module, ["y = 1", "x = a.mean()"])} == {"x = a.sum()", "x = np.mean(a)"}


@pytest.mark.parametrize("name", [each.name for each in TEMPLATE.assignments if each.settings.reference])
def test_the_courses_edits_can_be_read_without_running_them(name):
    """As the search for copying reads them."""
    files = (ROOT / "autograder" / name).glob("mistakes_*.py")
    read = {source.partition("\n")[2] for path in files for source in edited_sources(path.read_text("utf-8"))}
    run = {ast.unparse(each.definition()).partition("\n")[2] for each in load_catalogue(ROOT, name) if each.edits}
    assert run and run <= read


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    tss = np.sum((y_true - y_true.mean()) ** 2)", "    tss = 1 * np.sum((y_true - y_true.mean()) ** 2)"),
        ('"tss / rss"', '"tss / rss / 2"'),
        ("\nbase.mistake(", "\nbase.mistake('Added.', {'1 - rss': '2 - rss'})\nbase.mistake("),
    ],
)
def test_editing_a_base_or_an_edit_outdates_explanations_but_no_score(course, old, new):
    def digests():
        return [digest(open_course(course.root).assignment("hw1")) for digest in (course_digest, scoring_digest)]

    course.configure(course="credit=None")  # with it, what a mistake does can move a score
    everything, scoring = digests()
    course.edit(MISTAKES, old, new)
    assert digests()[0] != everything
    assert digests()[1] == scoring


def test_an_edit_that_a_test_uses_bears_on_scores_with_its_base(tmp_path):
    path = tmp_path / "mistakes.py"
    source = "@base_solution('f')\ndef base(): return 1\nhalved = base.mistake('Halved.', {'1': '0.5'})"
    versions = set()
    for text in (source, source.replace("return 1", "return 1 + 2"), source.replace("0.5", "0.25")):
        path.write_text(text)
        versions.add(scoring_code([path])[path])
    assert len(versions) == 3


def test_after_an_edit_changes_only_its_exercise_runs_again(course):
    judged = course.log_judging()
    course.submit("a", solved().begin_with("r_squared", "return 0").begin_with("standardize", "X_test = X_train"))
    course.grade("--workers", "1")
    judged()
    course.edit(MISTAKES, '"tss / rss"', '"tss / rss / 2"')
    course.grade("--workers", "1")
    assert judged() - {"regression_errors"} == {"r_squared"}  # a helper of a failing exercise is tried too


def test_the_gradescope_zip_has_what_edits_use_but_no_other_assignments_edits(course):
    added = {
        "reference/regression.py": "\ndef only_in_an_edit(value): return value\n",
        MISTAKES: (
            "from autograder.hw2.mistakes_lent import lent\nfrom reference.regression import *\n"
            "base.mistake('Wrong.', {'return 1': 'pass\\nonly_in_an_edit(1)\\nreturn 2'})\n"
        ),
        "autograder/hw2/mistakes_lent.py": (
            "from lingrade.suite import base_solution\n@base_solution('ridge_fit')\ndef hidden(): return 'LEAKED'\n"
            "hidden.mistake(\n    'Wrong.', {'LEAKED': ''}\n)\ndef lent(): pass\n"
        ),
    }
    for path, text in added.items():
        with open(course.root / path, "a") as file:
            file.write(text)
    path = write_autograder(open_course(course.root).assignment("hw1"), Visibility.visible, None)
    with zipfile.ZipFile(path) as bundle:
        assert b"def only_in_an_edit" in bundle.read("course/reference/regression.py")
        lent = bundle.read("course/autograder/hw2/mistakes_lent.py")
    assert lent == b"from lingrade.suite import base_solution\ndef lent(): pass\n"

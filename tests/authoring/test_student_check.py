"""The check that students get, on hw1: as validate.py, and as the notebook's last cell."""

import ast
import json
import os
import shutil
import sys

import pytest
from checking import ALL_WELL, code_of, in_kernel, validate, warnings_in
from kit import EXERCISES, HOMEWORKS, HW1, ROOT, TEMPLATE, handout, solved

from lingrade.authoring.build.checker import bundle
from lingrade.authoring.build.checker.handout import Released, cases_digest
from lingrade.authoring.build.homework import out_of_date
from lingrade.authoring.draft import Draft
from lingrade.notebooks.material import read_material
from lingrade.records.course import open_course

SQUARED_CORRELATION = "def r_squared(y_true, y_pred):\n    return np.corrcoef(y_true, y_pred)[0, 1] ** 2"
STORY = ("data", "lines", "fit", "duplicate", "weights", "step", "rates", "cost")  # cells that are slow to run


def warnings(folder, draft):
    shutil.copy(ROOT / "release/hw1/validate.py", folder)
    (folder / "hw1 (1).ipynb").write_bytes(draft.content())
    done = validate(folder)
    found = warnings_in(done.stdout)
    assert done.returncode == bool(found)
    return found


def finished():
    return solved().write("duplicate_column", "Singular.").write("reading_weights", "YOUR ANSWER HERE\nUnits.")


def quick(draft):
    """Its cells to run, with the check last."""
    return ["import copy, numpy as np", *code_of(draft, "imports", *STORY)]


def starts(found, *beginnings):
    assert [each[: len(start)] for each, start in zip(found, beginnings, strict=False)] == list(beginnings)
    assert len(found) == len(beginnings), found


@pytest.mark.parametrize("name", HOMEWORKS)
def test_the_solutions_pass(tmp_path, name):
    solutions, script = TEMPLATE.assignment(name).notebook("solutions"), ROOT / "release" / name / "validate.py"
    done = validate(tmp_path, solutions, script=script)
    assert (done.returncode, ALL_WELL in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize("name", HOMEWORKS)
def test_the_template_has_the_check_of_todays_engine_and_suite(name):
    assignment = TEMPLATE.assignment(name)
    released = Released(assignment)
    assert released.files.items() >= bundle.engine_files().items(), "Run `lingrade build`."
    assert released.made_from == cases_digest(assignment, read_material(assignment)), "Run `lingrade build`."


def test_it_names_the_check_shows_an_example_and_gives_the_hint(tmp_path):
    draft = finished().answer("r_squared", SQUARED_CORRELATION)
    (said,) = warnings(tmp_path, draft)
    assert said.startswith(
        "`r_squared` fails 2 of its 2 checks. A right answer: * Equals `1 - RSS/TSS` for predictions that beat"
    )
    assert "Hint: This is the squared correlation" in said
    example = validate(tmp_path).stdout.partition("For example:")[2]
    call, _, rest = example.partition("should give")
    right, _, yours = rest.partition("Hint")[0].partition("but yours gives")
    for code, shown in ((finished().code("r_squared"), right), (SQUARED_CORRELATION, yours)):
        names = {}
        exec(f"import numpy as np\n{finished().code('regression_errors')}\n{code}", names)
        assert eval(call.strip(), names) == pytest.approx(float(shown), rel=1e-3)


def test_a_mistake_that_is_not_known_gets_no_hint_and_is_blamed_once(tmp_path):
    draft = finished().begin_with("gradient_step", "lr = lr * 1.0123")
    step, descent = warnings(tmp_path, draft)
    assert "For example: gradient_step(" in step and "Hint" not in step
    assert descent == "`gradient_descent` fails too. That may come from `gradient_step`: mend that, and check again."


def test_what_costs_nothing_gets_no_warning(tmp_path):
    draft = finished().begin_with("standardize", "%time plt.plot(X_train); plt.show()")
    draft.answer("r_squared", f"%%time\n!pip install tqdm\nnp.dot?\nIt's my try (\n{draft.code('r_squared')}")
    draft.answer("predict_linear", "from mine import dot\npredict_linear = lambda X, w, b: plus(dot(X, w), b)")
    draft.add_cell("%%writefile mine.py\ndef dot(a, b): return a @ b", 0).add_cell(
        "def plus(a: pd.Series, b):\n  return (a + b + tiny).tolist()"
    )
    draft.add_cell("tiny = 1e-14").begin_with("normal_equation", "import sklearn.metrics\nprint(X)")
    draft.add_cell("from sklearn.metrics import r2_score as r_squared\nr_squared([1, 2], [2, 1])")
    for scratch in ["while True: pass", "input()", "1 / 0", "import google.colab", "exit()", "!python validate.py"]:
        draft.add_cell(scratch, 0)
    cells = [cell for cell in draft.notebook["cells"] if cell["id"] not in ("imports", "helpers", "r-squared-check")]
    draft.notebook["cells"] = [{**cell, "metadata": {}} for cell in cells]
    assert warnings(tmp_path, draft) == []
    assert sorted(os.listdir(tmp_path)) == ["hw1 (1).ipynb", "lingrade.py", "pydantic.py", "validate.py"]


def test_own_files_are_used_and_named(tmp_path):
    draft = finished().answer("predict_linear", "from mine import *")
    draft.begin_with("standardize", "np.loadtxt('data/one.txt')")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/one.txt").write_text("1")
    (tmp_path / "mine.py").write_text(f"from more import np\n{finished().code('predict_linear')}")
    (tmp_path / "more.py").write_text("import numpy as np")
    (tmp_path / "unused.py").write_text("")
    assert warnings(tmp_path, draft) == []
    assert "with the notebook: data/one.txt, mine.py, more.py\n" in validate(tmp_path).stdout


def test_the_answer_cell_or_the_last_definition_must_pass(tmp_path):
    right, wrong = finished().code("standardize"), "def standardize(a, b):\n    return a, b"
    draft = finished().add_cell("def r_squared(a, b):\n    return 0").answer("standardize", wrong)
    assert warnings(tmp_path, draft.add_cell(right)) == []
    starts(
        warnings(tmp_path, draft.add_cell(wrong)),
        "`standardize` fails 2 of its 2 checks",
        "`standardize` is also defined in cell 48, which does not count. That in cell 29 or 49 does.",
    )


def test_the_handout_lacks_everything(tmp_path):
    assert warnings(tmp_path, handout()) == [
        *(f"`{name}` is not written yet." for name in EXERCISES),
        'The written question "Duplicate column" has no answer in the saved notebook.',
        'The written question "Reading weights" has no answer in the saved notebook.',
    ]


def test_each_slip_is_named(tmp_path):
    draft = finished().add_cell("r_squared = r_squared([1, 2], [2, 1])").begin_with("normal_equation", "x = (1 +")
    draft.answer("standardize", draft.code("standardize").replace("standardize", "standardise"))
    draft.answer_cells["gradient_descent"]["cell_type"] = "markdown"
    found = warnings(tmp_path, draft.begin_with("gradient_step", "raise ValueError('β')"))
    starts(
        found,
        "`normal_equation` has a syntax error in the line `x = (1 +`: ",
        "`standardize` is missing. Was it renamed or deleted?",
        "`gradient_step` fails 2 of its 2 checks",
        "`gradient_descent` is in cell 40, a text cell, which does not run. Change the cell's type to Code.",
    )
    assert found[2].endswith(r"It raises ValueError, in the line `raise ValueError('\u03b2')`: \u03b2")


def test_forbidden_packages_and_the_notebooks_variables_are_warned_of(tmp_path):
    draft = finished().begin_with("standardize", "from scipy.special import expit as squash\nsquash(0)")
    draft.add_cell("from sklearn.linear_model import *\nfitter = LinearRegression()", 5)
    draft.answer(
        "normal_equation",
        "def normal_equation(X, y):\n    fitter.fit(X, y)\n    return fitter.coef_, fitter.intercept_",
    )
    assert warnings(tmp_path, draft.begin_with("r_squared", "n = len(y_train)")) == [
        "`r_squared` reads `y_train` from elsewhere in the notebook. The grader calls it with other data, which "
        "reaches it only through its arguments.",
        "`normal_equation` calls `sklearn`, which this exercise forbids, and would earn nothing.",
        "`standardize` calls `scipy`, which this exercise forbids, and would earn nothing.",
    ]


def test_a_function_that_hangs_crashes_or_prompts_hides_no_other(tmp_path):
    draft = finished().begin_with("gradient_step", "while True: print(1)").begin_with("r_squared", "os._exit(0)")
    found = warnings(tmp_path, draft.begin_with("standardize", "input()"))
    starts(
        found,
        "`r_squared` crashes Python",
        "`standardize` fails",
        "`gradient_step` takes longer than the 3 seconds that the grader allows a call. An endless loop?",
        "`gradient_descent` is not checked yet. It uses `gradient_step`, so get that right first.",
    )
    assert "input() waits for a person" in found[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_that_an_editor_saved_again_is_the_same(tmp_path, encoding):
    text = json.dumps(finished().write("reading_weights", "Größe.").notebook, ensure_ascii=False)
    (tmp_path / "hw1.ipynb").write_bytes(text.encode(encoding, "replace"))
    assert warnings_in(validate(tmp_path, script=ROOT / "release/hw1/validate.py").stdout) == []


def test_without_a_notebook(tmp_path):
    shutil.copy(ROOT / "release/hw1/validate.py", tmp_path)
    assert "Which notebook?" in validate(tmp_path).stdout
    (tmp_path / "hw1.ipynb").write_text('{"cells": [')
    done = validate(tmp_path)
    assert done.returncode == 2 and "The notebook is damaged" in done.stdout


def test_without_numpy_it_says_what_it_left_out(tmp_path):
    (tmp_path / "hw1.ipynb").write_bytes(handout().content())
    done = validate(tmp_path, script=ROOT / "release/hw1/validate.py", python=(sys.executable, "-S"))
    assert len(warnings_in(done.stdout)) == len(HW1.points) and "NumPy is not installed" in done.stdout


def test_it_is_written_for_python_3_10():
    for text in bundle.engine_files().values():
        ast.parse(text, feature_version=(3, 10))
        assert "catch_warnings(action" not in text


def test_a_release_may_lack_the_script_but_not_hold_a_stale_one(course):
    path = course.root / "release/hw1/validate.py"
    path.write_text("")
    assert out_of_date(open_course(course.root).assignment("hw1")) == [path]
    path.unlink()
    assert out_of_date(open_course(course.root).assignment("hw1")) == []


def test_what_python_prints_as_it_starts_is_no_matter(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nif sys.argv[0] == '-c': print('Old pip', file=sys.stderr)")
    assert warnings(tmp_path, finished()) == []


def test_the_cell_gives_the_scripts_verdicts_with_or_without_a_saved_notebook(tmp_path):
    draft = finished().begin_with("r_squared", "y_pred = y_pred + 1").begin_with("gradient_step", "X.missing")
    draft.begin_with("standardize", "import scipy.special\nscipy.special.expit(0)")
    expected = warnings(tmp_path, draft)
    *cells, check = quick(draft)
    state = "print(sorted(name for name in globals() if not name.startswith('_')), len(sys.path))"
    unlink = "os.remove('hw1 (1).ipynb')"
    *_, before, saved, _, unsaved, after = in_kernel(
        tmp_path, ["import os, sys", *cells, state, check, unlink, check, state]
    )
    assert len(expected) == 4 and warnings_in(saved) == expected == warnings_in(unsaved)
    assert "in hw1 (1).ipynb" in saved and "No saved notebook was found" in unsaved
    assert before == after


def test_the_cell_checks_what_is_not_saved_yet_and_outlives_an_endless_loop(tmp_path):
    (tmp_path / "mine.ipynb").write_bytes(finished().content())
    (tmp_path / "hw1.ipynb").write_bytes(handout().content())  # newer, and less like what ran
    *cells, check = quick(finished())
    loop = "def standardize(a, b):\n    while True:\n        pass"
    edits = [SQUARED_CORRELATION, "def normal_equation(X, y):\n    return (X", loop]
    *_, fine, _, _, _, changed, alive = in_kernel(tmp_path, [*cells, check, *edits, check, "print(1)"])
    assert warnings_in(fine) == [] and "in mine.ipynb" in fine and alive == "1\n"
    starts(
        warnings_in(changed),
        "`r_squared` fails 2 of its 2 checks",
        "`normal_equation` has a syntax error in the line `return (X`",
        "`standardize` takes longer than the 3 seconds",
        "The saved notebook has other code for `r_squared`, `normal_equation` and `standardize` than ran here",
    )


def test_the_cell_sees_cells_that_ran_out_of_order_or_were_deleted(tmp_path):
    draft = finished().begin_with("r_squared", "y_pred = y_pred * one").add_cell("one = two / 2").add_cell("two = 2")
    draft.begin_with("standardize", "deleted()")
    (tmp_path / "hw1.ipynb").write_bytes(draft.content())
    *cells, above, below, check = quick(draft)
    found = warnings_in(in_kernel(tmp_path, ["def deleted(): return 1", *cells, below, above, check])[-1])
    starts(
        found,
        "`r_squared` works here only because cells were run out of order",
        "`standardize` works here, but is different in the saved notebook. There it fails 2 of its 2 checks. It raises "
        "NameError, in the line `deleted()`",
        "The saved notebook has other code for `standardize` than ran here",
    )
    assert "it rests on cell 47, line 1, which fails. It raises NameError, in the line `one = two / 2`" in found[0]


def test_the_cell_finds_the_notebook_in_vs_code_and_in_colab(tmp_path):
    """Neither is here. These are what each gives a kernel."""
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/work.ipynb").write_bytes(finished().write("reading_weights", "").content())
    colab = """
import json, sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab._message"] = types.SimpleNamespace(
    blocking_request=lambda kind, **_: {"get_ipynb": {"ipynb": json.load(open("elsewhere/work.ipynb"))}}[kind]
)"""
    check = quick(finished())[-1]  # in a kernel that has run nothing else
    _, vs_code, _, in_colab = in_kernel(tmp_path, ["__vsc_ipynb_file__ = 'elsewhere/work.ipynb'", check, colab, check])
    assert "in work.ipynb" in vs_code and "in Colab's copy" in in_colab
    for printed in (vs_code, in_colab):
        assert warnings_in(printed) == ['The written question "Reading weights" has no answer in the saved notebook.']


def test_a_forbidden_package_is_traced_through_the_handouts_helper(tmp_path):
    draft = Draft(TEMPLATE.assignment("hw5")).solved().begin_with("flag_frauds", "weighted_model(X_train, y_train)")
    draft.begin_with("balanced_class_weights", "from sklearn.utils import check_array\ncheck_array([y])")
    (tmp_path / "hw5.ipynb").write_bytes(draft.content())
    found = warnings_in(validate(tmp_path, script=ROOT / "release/hw5/validate.py").stdout)
    assert [each.partition(", which")[0] for each in found if "forbids" in each or "longer" in each] == [
        "`balanced_class_weights` calls `sklearn`",
        "`flag_frauds` calls `sklearn` through `weighted_model`",
    ]


def test_the_project_says_what_it_cannot_judge_and_names_a_missing_file(tmp_path):
    script, draft = ROOT / "release/project/validate.py", Draft(TEMPLATE.assignment("project")).solved()
    (tmp_path / "project.ipynb").write_bytes(draft.write("which_threshold", "A").write("lucky_coin", "B").content())
    found = warnings_in(validate(tmp_path, script=script).stdout)
    assert found[0].startswith("`class_means` rests on cell 8") and "FileNotFoundError" in found[0]
    assert found[-1] == "biopsies.csv, which came with the notebook, is not beside it."
    shutil.copy(script.with_name("biopsies.csv"), tmp_path)
    printed = " ".join(validate(tmp_path, script=script).stdout.split())
    assert "These pass every case: clean, Logistic, rates." in printed and ALL_WELL in printed
    assert "may still be wrong: class_means, rates_plot, model, safe_before_the_split, real_alarms." in printed

"""The validate.py that students get, run as they run it."""

import ast
import os
import shutil
import subprocess
import sys

import pytest
from kit import ENVIRONMENT, EXERCISES, HOMEWORKS, ROOT, TEMPLATE, handout, solved

from lingrade.authoring.build.homework import out_of_date
from lingrade.records.course import open_course

ALL_WELL = "Every self-check passes"


def validate(folder, *arguments, script="validate.py"):
    # Students have no lingrade, and perhaps a terminal without β.
    (folder / "lingrade.py").write_text("raise ImportError")
    environment = {**ENVIRONMENT, "PYTHONPATH": "", "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, script, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200)
    assert done.stderr == ""
    return done


def warnings(folder, draft, seconds=10):
    script = (ROOT / "release/hw1/validate.py").read_text("utf-8")
    (folder / "validate.py").write_text(script.replace("_SECONDS = 10,", f"_SECONDS = {seconds},"), "utf-8")
    (folder / "hw1 (1).ipynb").write_bytes(draft.content())
    done = validate(folder)
    found = [line[2:] for line in done.stdout.splitlines() if line.startswith("- ")]
    assert done.returncode == bool(found)
    assert (ALL_WELL in done.stdout) != bool(found)
    return found


def finished():
    return solved().write("duplicate_column", "Singular.").write("reading_weights", "YOUR ANSWER HERE\nUnits.")


@pytest.mark.parametrize("name", HOMEWORKS)
def test_the_solutions_pass(tmp_path, name):
    done = validate(
        tmp_path, TEMPLATE.assignment(name).notebook("solutions"), script=ROOT / "release" / name / "validate.py"
    )
    assert (done.returncode, ALL_WELL in done.stdout) == (0, True), done.stdout


def test_what_costs_nothing_gets_no_warning(tmp_path):
    draft = finished().begin_with("standardize", "%time plt.plot(X_train); plt.show()")
    draft.answer("r_squared", f"%%time\n!pip install tqdm\nnp.dot?\nIt's my try (\n{draft.code('r_squared')}")
    draft.answer("predict_linear", "from mine import dot\npredict_linear = lambda X, w, b: plus(dot(X, w), b)")
    draft.add_cell("%%writefile mine.py\ndef dot(a, b): return a @ b", 0).add_cell(
        "def plus(a: pd.Series, b):\n  return a + b"
    )
    for scratch in ["while True: pass", "input()", "1 / 0", "import google.colab", "exit()", "!python validate.py"]:
        draft.add_cell(scratch, 0)
    cells = [cell for cell in draft.notebook["cells"] if cell["id"] not in ("imports", "helpers", "r-squared-check")]
    draft.notebook["cells"] = [{**cell, "metadata": {}} for cell in cells]
    assert warnings(tmp_path, draft) == []
    assert sorted(os.listdir(tmp_path)) == ["hw1 (1).ipynb", "lingrade.py", "validate.py"]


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
    also, fails = warnings(tmp_path, draft.add_cell(wrong))
    assert also == "standardize is also defined in cell 48, which does not count. That in cell 29 or 49 does."
    assert fails.startswith("standardize fails its self-check")


def test_the_handout_lacks_everything(tmp_path):
    assert warnings(tmp_path, handout()) == [
        *(f"{name} is not written yet." for name in EXERCISES),
        'The written question "duplicate column" has no answer in the cell under it.',
        'The written question "reading weights" has no answer in the cell under it.',
    ]


def test_each_slip_is_named(tmp_path):
    draft = finished().add_cell("r_squared = r_squared([1, 2], [2, 1])").begin_with("normal_equation", "x = (1 +")
    draft.answer("standardize", draft.code("standardize").replace("standardize", "standardise"))
    draft.answer_cells["gradient_descent"]["cell_type"] = "markdown"
    draft.begin_with("r_squared", "return 0.5").begin_with("gradient_step", "raise ValueError('β')")
    assert warnings(tmp_path, draft) == [
        "normal_equation has a syntax error in cell 20. Run that cell to see it.",
        "standardize is missing. Was it renamed or deleted?",
        "gradient_descent is in cell 40, a text cell, which does not run. Change the cell's type to Code.",
        "r_squared fails its self-check: the result should be 0.75, but is 0.5.",
        r"gradient_step fails its self-check: it raised ValueError: \u03b2",
    ]


def test_a_function_that_hangs_crashes_or_prompts_hides_no_other(tmp_path):
    draft = finished().begin_with("r_squared", "while True: print(1)").begin_with("normal_equation", "os._exit(0)")
    assert warnings(tmp_path, draft.begin_with("standardize", "input()"), seconds=2) == [
        "r_squared fails its self-check: it ran for over 2 seconds. An endless loop?",
        "normal_equation fails its self-check: Python crashed.",
        "standardize fails its self-check: it raised EOFError: EOF when reading a line",
    ]


def test_without_a_notebook(tmp_path):
    shutil.copy(ROOT / "release/hw1/validate.py", tmp_path)
    assert "Which notebook?" in validate(tmp_path).stdout
    (tmp_path / "hw1.ipynb").write_text('{"cells": [')
    assert "hw1.ipynb is damaged" in validate(tmp_path).stdout


def test_it_is_written_for_python_3_9():
    assert ast.parse((ROOT / "release/hw1/validate.py").read_bytes(), feature_version=(3, 9)).body


def test_a_release_may_lack_it_but_not_hold_a_stale_one(course):
    path = course.root / "release/hw1/validate.py"
    path.write_text("")
    assert out_of_date(open_course(course.root).assignment("hw1")) == [path]
    path.unlink()
    assert out_of_date(open_course(course.root).assignment("hw1")) == []

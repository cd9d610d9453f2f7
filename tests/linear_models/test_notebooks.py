"""What holds for every homework of the course."""

import ast
import sys

import pytest
from jupyter_run import run_in_jupyter
from kit import HOMEWORKS, ROOT, TEMPLATE

from lingrade.authoring.draft import Draft
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.material import released_files
from lingrade.suite.catalogue import load_catalogue

pytestmark = pytest.mark.parametrize("name", HOMEWORKS)

CENTRAL = {
    *("r_squared", "normal_equation", "gradient_step", "perceptron_update", "sigmoid", "log_loss"),
    *("svm_objective", "svm_subgradient", "svm_fit", "softmax", "confusion_matrix", "classification_metrics"),
    *("smote", "knn_vote"),
}
# Output that the prose relies on, whichever right answers produce it.
PRINTED = {
    "hw1": ["uses the diabetes data", "Test MSE 2900.1936, R² 0.4526"],
    "hw2": ["least squares: training MSE 5.53, test MSE 8.38", "13 weights at zero"],
    "hw3": ["Yours:        w = [-1.36   1.256], b = -0.807", "distant row, logistic: w = [3.79 1.77], 1 wrong"],
    "hw4": ["One stray, C = 0.1: width 2.2", "One-vs-rest: accuracy 8"],
    "hw5": ["Training: 41 frauds in 750 rows", "0.94       0.50       0.07       0.12"],
    "hw6": ["13 features, k = 15: test accuracy 72%", "13 standardised features, k = 15: test accuracy 97%"],
    "project": ["Training: 24 malignant in", "Test: 8 in"],
}


def test_the_handout_needs_only_the_usual_libraries(name):
    cells = built_cells(TEMPLATE.assignment(name), "release")
    nodes = list(ast.walk(ast.parse("\n".join(cell.source for cell in cells if cell.kind == "code"))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    packages = {module.split(".")[0] for module in modules} - sys.stdlib_module_names
    assert packages <= {"numpy", "sklearn", "matplotlib", *["pandas"] * (name == "project")}


def test_the_self_check_helpers_are_the_same_everywhere(name):
    ours, first = (
        [cell.source for cell in built_cells(TEMPLATE.assignment(each), "release") if cell.grade_id == "helpers"]
        for each in (name, "hw1")
    )
    assert ours == first != []


def test_every_exercise_has_mistakes_and_alternatives(name):
    for exercise in TEMPLATE.assignment(name).in_code:
        wrong = [bool(variant.explanation) for variant in load_catalogue(ROOT, name) if variant.exercise == exercise]
        assert wrong.count(True) >= (6 if exercise in CENTRAL else 3), exercise
        assert wrong.count(False) >= 2, exercise


@pytest.mark.slow
def test_the_blank_handout_runs_from_top_to_bottom(name, tmp_path):
    if name == "project":
        pytest.skip("its later cells work on the table that the first exercise cleans")
    printed, _ = run_in_jupyter(Draft(TEMPLATE.assignment(name)), tmp_path)
    assert printed.count("is not written yet") >= len(TEMPLATE.assignment(name).exercises)


@pytest.mark.slow
def test_other_right_answers_give_the_figures_in_the_prose(name, tmp_path):
    draft = Draft(TEMPLATE.assignment(name)).solved()
    for variant in load_catalogue(ROOT, name):
        if not variant.explanation:
            draft.use(variant)
    for path, content in released_files(TEMPLATE.assignment(name)).items():
        (tmp_path / path).write_bytes(content)
    printed, figures = run_in_jupyter(draft, tmp_path)
    assert "Not yet" not in printed
    assert "Run this cell again" not in printed
    assert figures >= (3 if name == "project" else 4)
    for text in PRINTED[name]:
        assert text in printed

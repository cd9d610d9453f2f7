"""Model-written answers that resemble a known mistake or a pattern without being it."""

import pytest
from jobs import finished
from kit import TEMPLATE

from autograder.hw5.mistakes_best_threshold import RECALL_HAS_NO_SAY
from lingrade.authoring.check.probes import Probe, Report
from lingrade.authoring.draft import Draft
from lingrade.notebooks.cells import read_cells

INDEXES_WITH_BOOLEANS = """
def best_threshold(y_true, p, thresholds):
    def f1(flagged):
        table = np.zeros((2, 2))
        for i in range(len(p)):
            table[y_true[i], flagged[i]] += 1
        return 2 * table[1, 1] / max(table[1].sum() + table[:, 1].sum(), 1)

    return max(thresholds, key=lambda t: f1(p >= t))
"""
TWO_CLASSES_TRANSPOSED = """
def confusion_matrix(y_true, y_pred, n_classes):
    flagged, positive = np.c_[y_pred == 1, y_pred == 0], np.c_[y_true == 1, y_true == 0]
    return flagged.T.astype(int) @ positive
"""
UNUSED = (
    "Your function never uses the value that it is given for `n_classes`. That may not be the only fault, so check "
    "the rest against the statement too."
)
# Right for one row only if its label happens to be 0.
SIGN_OF_ONE_TERM = """
def log_loss(y_true, p):
    return y_true @ np.log(p) - (1 - y_true) @ np.log(1 - p)
"""
# Its weights are large, but they have not exploded.
NEVER_SCALED_BACK = """
def lasso_fit(X, y, lam):
    A = np.c_[X, np.ones(len(y))]
    A, theta = A / np.linalg.norm(A, axis=0), np.zeros(X.shape[1] + 1)
    for j in list(range(len(theta))) * 50:
        theta[j] = soft_threshold(theta[j] + (y - A @ theta) @ A[:, j], lam * (j < X.shape[1]))
    return theta[:-1], theta[-1]
"""
CASES = {
    "hw2": (1, [("lasso_fit", NEVER_SCALED_BACK, None)]),
    "hw3": (6, [("log_loss", SIGN_OF_ONE_TERM, None)]),
    "hw5": (
        1,
        [
            ("best_threshold", INDEXES_WITH_BOOLEANS, RECALL_HAS_NO_SAY),
            ("confusion_matrix", TWO_CLASSES_TRANSPOSED, UNUSED),
        ],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_only_what_is_true_is_said(name):
    n_secrets, answers = CASES[name]
    secrets, probes = {f"secret {n}": f"explanations {n}" for n in range(n_secrets)}, []
    for exercise, code, explanation in answers:
        cells = read_cells(Draft(TEMPLATE.assignment(name)).solved().answer(exercise, code).content())
        probes.append(Probe(secrets, exercise, cells, (exercise,), "explained", explanation))
    assert finished(TEMPLATE.assignment(name), Draft(TEMPLATE.assignment(name)).content(), probes) == [Report()] * len(
        probes
    )

"""Answers that are wrong only at a boundary or an extreme lose points; a guard against rounding loses none.

Each is model-written: the solution with one change, given as the exercise, the old text and the new.
"""

from collections import Counter
from functools import partial
from itertools import product

import numpy as np
import pytest
from jobs import finished
from kit import TEMPLATE

from lingrade.authoring.check.probes import Probe, Report, Reporting
from lingrade.authoring.draft import Draft
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.exam.bank import as_assignment, read_bank
from lingrade.notebooks.exam.layout import as_bytes, bank_notebook
from lingrade.suite.oracle import run_locally
from lingrade.suite.trial import Trial
from reference.regularisation import soft_threshold

WRONG = {
    "hw1": [
        ("predict_linear", "X @ w + b", "np.round(X @ w + b, 6)"),
        ("predict_linear", "X @ w + b", "np.clip(X @ w + b, -1e4, 1e4)"),
        ("regression_errors", "np.sqrt(mse)", "mse / np.sqrt(mse)"),
        ("regression_errors", "rss / len(y_true)", "rss / max(len(y_true), 2)"),
        ("r_squared", "1 - rss / tss", "1 - rss / len(y_true) / max(np.var(y_true), 0.1)"),
        ("r_squared", "1 - rss / tss", "1 - 1 / (tss / rss) if rss else 0"),
        ("r_squared", "1 - rss / tss", "max(1 - rss / tss, -1000)"),
        ("normal_equation", "np.linalg.solve(A.T @ A, A.T @ y)", "np.linalg.lstsq(A, y, rcond=1e-3)[0]"),
        ("standardize", "X_train.std(axis=0)", "np.maximum(X_train.std(axis=0), 0.3)"),
        ("standardize", "(X_test - mean) / deviation", "np.clip((X_test - mean) / deviation, -50, 50)"),
        ("gradient_step", "(X.T @ residuals)", "np.clip(X.T @ residuals, -1e5, 1e5)"),
        ("gradient_descent", '["mse"])', '["mse"])\n        if not 1e-9 < losses[-1] < 1e9: break'),
    ],
    "hw2": [
        ("ridge_fit", "n * lam", "n * lam * (lam > 0.01)"),
        ("ridge_fit", "n * lam", "n * min(lam, 1000)"),
        ("ridge_fit", "Xc, yc = X - X.mean(axis=0),", "Xc, yc = (X - X.mean(axis=0)) / X.std(axis=0) * X.std(axis=0),"),
        ("bias_variance", "np.mean((average - truth) ** 2)", "round(np.mean((average - truth) ** 2), 6)"),
        ("ridge_cv_error", "np.mean(errors)", "round(np.mean(errors), 6)"),
        ("soft_threshold", "max(abs(z) - t, 0.0)", "(abs(z) - t) * (abs(z) - t > 1e-3)"),
    ],
    "hw3": [
        ("predict_sign", ">= 0", "> -1e-3"),
        ("predict_sign", "X @ w + b", "np.round(X @ w + b, 4)"),
        ("signed_distance", "np.linalg.norm(w)", "max(np.linalg.norm(w), 1)"),
        ("signed_distance", "(X @ w + b) /", "(X @ w + b) ** 2 / (X @ w + b) /"),
        ("perceptron_update", "<= 0", "< 1e-3"),
        ("perceptron_update", "<= 0", "< 1e-5"),
        ("perceptron_update", "y * (x @ w + b) <= 0", "y * (x @ w + b) < -1e-3 or x @ w + b == 0"),
        ("perceptron_fit", "    return w, b", "    return w * (abs(w) > 1e-3), b"),
        ("perceptron_fit", "        if clean:", "        if clean or np.abs(w).max() < 1e-3:"),
        ("log_loss", "return -np.mean(", "return (len(set(y_true)) == min(2, len(p))) * -np.mean("),
        ("logistic_gradient", "sigmoid(X @ w + b) - y", "((p := sigmoid(X @ w + b)) - y) / (1 - p) * (1 - p)"),
        ("logistic_gradient", "X @ w + b", "np.clip(X @ w + b, -5, 5)"),
        ("logistic_fit", "lr * dw", "lr * np.clip(dw, -10, 10)"),
    ],
    "hw4": [
        ("margin_width", "2 / np.linalg.norm(w)", "round(2 / np.linalg.norm(w), 6)"),
        ("svm_objective", "np.maximum(0, 1 - margins)", "np.clip(1 - margins, 0, 100)"),
        ("svm_objective", "np.maximum(0, 1 - margins)", "(1 - margins)[margins < 0.999]"),
        ("svm_subgradient", "< 1", "< 0.999"),
        ("svm_subgradient", "< 1", "< 1.001"),
        ("svm_fit", "            break", "            return w / length, b"),
        ("support_vectors", "1 + tol", "1 + (tol or 1e-3)"),
        ("ovr_predict", "X @ W + b", "1 / (1 + np.exp(-(X @ W + b)))"),
        ("ovr_predict", "X @ W + b", "np.tanh(X @ W + b)"),
        ("ovr_predict", "X @ W + b", "np.exp(X @ W + b)"),
        ("ovr_predict", "X @ W + b", "np.round(X @ W + b, 3)"),
        ("ovo_predict", "    votes = ", "    pair_scores = pair_scores.round(3)\n    votes = "),
        ("cross_entropy", "P[np.arange(len(P)), y_true]", "P[np.arange(len(P)), y_true].clip(1e-3)"),
        ("softmax_gradient", "softmax(X @ W + b)", "softmax(np.clip(X @ W + b, -30, 30))"),
    ],
    "hw5": [
        ("confusion_matrix", "dtype=int", "dtype=np.uint8"),
        ("classification_metrics", "if precision + recall else", "if precision > 0.01 else"),
        ("undersample", "size=len(rare)", "size=max(len(rare), 2)"),
        ("smote", "np.linalg.norm(X_minority - x, axis=1)", "np.linalg.norm(X_minority - x, axis=1).clip(0, 999)"),
        ("balanced_class_weights", "len(y) / (len(counts) * counts)", "np.minimum(len(y) / len(counts) / counts, 50)"),
        ("best_threshold", "np.argmax(f1_scores)", "np.argmax(np.round(f1_scores, 3))"),
        ("best_threshold", "p >= t", "p > t - 1e-4"),
        # F1 is NaN at a threshold that flags some rows, but no positive.
        (
            "best_threshold",
            "np.argmax(f1_scores)",
            "np.argmax([f1 or (np.nan if p.max() >= t else 0) for f1, t in zip(f1_scores, thresholds)])",
        ),
        ("best_threshold", "np.argmax(f1_scores)", "np.argmax(f1_scores) if y_true.any() else -1"),
    ],
    "hw6": [
        ("pairwise_distances", "differences**2, axis=2)", "differences**2, axis=2).round(5)"),
        ("knn_vote", "np.argsort(distances)", "np.argsort(distances.round(2))"),
        ("knn_vote", "np.argsort(distances)", "np.argsort(-np.exp(-(distances**2) / 2))"),
        ("knn_vote", "labels[np.argmax(votes)]", "labels[np.argmax(votes * (labels > 0))]"),
        ("knn_regress", "np.argsort(distances)", "np.argsort(distances.round(2))"),
        ("knn_regress", "y_train[np.argsort(distances)[:k]]", "np.unique(y_train[np.argsort(distances)[:k]])"),
        ("gaussian_nb_fit", "variances, var_floor", "variances, max(var_floor, 1e-3)"),
        ("gaussian_nb_fit", ".var(axis=0)", ".var(axis=0, ddof=1) * (1 - 1 / np.sum(y == label))"),
        ("gaussian_nb_predict", "    scores = np", "    variances = variances.clip(0.1)\n    scores = np"),
        ("gaussian_nb_predict", "np.argmax(scores,", "np.argmin(np.abs(scores + 1e-9),"),
        ("multinomial_nb_fit", "    word_probs =", "    alpha = max(alpha, 0.01)\n    word_probs ="),
        ("multinomial_nb_fit", "    word_probs =", "    counts = counts[:, :100]\n    word_probs ="),
        (
            "multinomial_nb_fit",
            "    classes, sizes",
            "    X, y = X[X.any(axis=1)], y[X.any(axis=1)]\n    classes, sizes",
        ),
    ],
    "midterm": [
        ("weighted_least_squares", "np.diag(c)", "np.diag(c * (c > 0.01))"),
        ("elastic_step", "np.sign(w)", "np.sign(w.round(3))"),
        ("ridge_towards", "    n, d =", "    lam = min(lam, 100)\n    n, d ="),
        ("ridge_per_feature", "np.diag(lams)", "np.diag(lams.clip(0, 100))"),
        ("margin_perceptron", "<= margin", "< margin + 1e-3"),
        ("smoothed_logistic_fit", "X @ w + b", "np.clip(X @ w + b, -5, 5)"),
        ("exponential_fit", "X @ w + b", "np.clip(X @ w + b, -2, 2)"),
        ("logistic_by_rows", "X[i] @ w + b", "np.clip(X[i] @ w + b, -5, 5)"),
        ("scale_to_range", "/ spread", "/ np.maximum(spread, 1)"),
        ("forecast_rmse", "np.sqrt(mse)", "mse / np.sqrt(mse)"),
        ("brier_score", "-scores", "-scores.clip(-7, 7)"),
        ("line_per_feature", "/ spreads", "/ np.maximum(spreads, len(y) / 10)"),
    ],
    "final": [
        ("ridge_training_errors", "n * lam", "n * np.clip(lam, 0.01, 100)"),
        ("running_log_loss", "X[i] @ w + b", "np.clip(X[i] @ w + b, -5, 5)"),
        ("updates_per_row", "<= 0", "< 1e-3"),
        ("forecast_error", "range(start,", "range(max(start, X.shape[1] + 2),"),
        ("tempered_softmax", "/ T", "/ np.clip(T, 0.2, 8)"),
        ("smoothed_cross_entropy", "np.log(P)", "np.log(P.clip(1e-3))"),
        ("squared_hinge_objective", "np.maximum(0, 1 - margins)", "np.clip(1 - margins, 0, 100)"),
        ("ovr_or_abstain", ">= gap", "> gap - 1e-3"),
        ("ovr_or_abstain", "scores.argmax", "np.tanh(scores).argmax"),
        ("f_beta", "if whole else", "if y_true.sum() > 1 else"),
        ("balanced_accuracy", "right / np.sum(y_true == c)", "right / max(np.sum(y_true == c), 2)"),
        ("cheapest_threshold", "    costs = []", "    p, costs = p + 1e-4, []"),
        ("error_rates", "    negatives, positives =", "    t -= 1e-4\n    negatives, positives ="),
        ("distance_weighted_vote", "1 / distances[i]", "1 / (distances[i] + 1e-2)"),
        ("radius_regress", "<= radius", "< radius + 1e-3"),
        ("presence_probs", "    rows = []", "    X, y, rows = X[X.any(axis=1)], y[X.any(axis=1)], []"),
        ("nearest_mean", "distances.argmin", "np.minimum(distances, 999).argmin"),
    ],
}
GUARDED = {
    "hw1": [
        ("r_squared", "rss / tss", "rss / (tss + 1e-6)"),
        ("normal_equation", "np.linalg.solve(A.T @ A, A.T @ y)", "np.linalg.pinv(A.T @ A) @ A.T @ y"),
        ("normal_equation", "A.T @ A,", "A.T @ A + 1e-7 * np.eye(A.shape[1]),"),
        ("standardize", "X_train.std(axis=0)", "X_train.std(axis=0) + 1e-6"),
        ("standardize", "X_train.std(axis=0)", "np.sqrt((X_train**2).mean(0) - X_train.mean(0) ** 2 + 1e-6)"),
    ],
    "hw2": [("ridge_fit", "np.linalg.solve(", "(lambda A, v: np.linalg.pinv(A) @ v)(")],
    "hw3": [
        ("predict_sign", "np.where(X @ w + b >= 0, 1, -1)", "np.sign(X @ w + b + 1e-6)"),
        ("signed_distance", "np.linalg.norm(w)", "(np.linalg.norm(w) + 1e-6)"),
        ("perceptron_update", "<= 0", "< 1e-6"),
        ("perceptron_fit", "<= 0", "< 1e-6"),
        ("logistic_gradient", "sigmoid(X @ w + b)", "np.exp(X @ w + b) / (1 + np.exp(X @ w + b))"),
        ("logistic_gradient", "sigmoid(X @ w + b)", "sigmoid(X @ w + b).clip(1e-6, 1 - 1e-6)"),
    ],
    "hw4": [
        ("margin_width", "np.linalg.norm(w)", "(np.linalg.norm(w) + 1e-6)"),
        ("svm_subgradient", "y * (X @ w + b) < 1", "((m := y * (X @ w + b)) < 1) | np.isclose(m, 1)"),
        ("ovr_predict", "X @ W + b", "softmax(X @ W + b)"),
        ("cross_entropy", "y_true]", "y_true] + 1e-6"),
    ],
    "hw5": [
        ("best_threshold", "np.argmax(f1_scores)", "np.argmax(np.isclose(f1_scores, max(f1_scores)))"),
        ("classification_metrics", "/ (precision + recall)", "/ (precision + recall + 1e-6)"),
    ],
    "hw6": [("gaussian_nb_predict", "    scores = np", "    variances = variances + 1e-6\n    scores = np")],
    "midterm": [("scale_to_range", "/ spread", "/ (spread + 1e-6)")],
    "final": [
        ("smoothed_cross_entropy", "np.log(P)", "np.log(P + 1e-6)"),
        ("running_log_loss", "np.log(1 - p)", "np.log(1 - p + 1e-7)"),
        ("distance_weighted_vote", "1 / distances[i]", "1 / (distances[i] + 1e-6)"),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG)
def test_slips_at_the_edges_are_caught_and_guards_are_not(name):
    assignment = TEMPLATE.assignment(name)
    if assignment.exam:
        bank = read_bank(assignment.exam)
        built = tuple(as_bytes(bank_notebook(bank, solved=solved)) for solved in (False, True))
        assignment = as_assignment(assignment.exam, bank)
    else:
        built = tuple(assignment.notebook(stage).read_bytes() for stage in ("release", "solutions"))

    def probe(expectation, exercise, old, new):
        draft = Draft(assignment, built).solved()
        assert old in draft.code(exercise), (exercise, old)
        code = draft.code(exercise).replace(old, new)
        compile(code, exercise, "exec")  # or a slip here would count as caught
        cells = read_cells(draft.answer(exercise, code).content())
        return Probe({"the secret": "boundaries"}, new, cells, (exercise,), expectation)

    probes = [*(probe("caught", *each) for each in WRONG[name]), *(probe("right", *each) for each in GUARDED[name])]
    assert finished(assignment, built[0], probes) == [Report()] * len(probes)


def lasso(centred, change, X, y, lam):
    """The intercept is one more coordinate, so its first move also meets the stopping test."""
    means = X.mean(axis=0) * centred
    A, theta = np.c_[np.ones(len(y)), X - means], np.zeros(X.shape[1] + 1)
    for _ in range(1000):
        old = theta.copy()
        for j, column in enumerate(A.T):
            theta[j] = 0
            pull = column @ (y - A @ theta) / len(y)
            theta[j] = (soft_threshold(pull, lam / 2) if j else pull) * len(y) / (column @ column)
        if change(theta - old).max() < 1e-4:
            break
    return theta[1:], theta[0] - means @ theta[1:]


class Lassos(Reporting):
    """Straight to the tests, which is quick enough for many secrets."""

    def perform(self, grader):
        passes = Counter()
        for secret, centred, change in product(range(20), (True, False), (np.positive, np.negative, np.abs)):
            grader.suite.use_secret(f"lasso {secret}")
            trial = Trial(grader.suite.oracles["lasso_fit"], partial(run_locally, partial(lasso, centred, change)))
            passes[change.__name__] += not any(verdict.failure for verdict in grader.suite.run("lasso_fit", trial))
        return dict(passes)


@pytest.mark.slow
def test_a_lasso_that_stops_without_an_absolute_value_is_caught_under_every_secret():
    handout = TEMPLATE.assignment("hw2").notebook("release").read_bytes()
    assert finished(TEMPLATE.assignment("hw2"), handout, [Lassos()]) == [{"positive": 0, "negative": 0, "absolute": 40}]

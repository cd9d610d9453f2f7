"""The midterm's functions against scikit-learn, and its numbers worked out again from what a paper shows."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special
from sklearn import metrics
from sklearn.linear_model import LinearRegression, Ridge, SGDClassifier
from sklearn.preprocessing import MinMaxScaler

from autograder.midterm import by_hand_errors, by_hand_lines, by_hand_perceptron, by_hand_scores
from reference import midterm

MASTER = Path(__file__).parents[2] / "source/midterm/midterm.ipynb"
DRAWS = 200

rng = np.random.default_rng(0)
X = rng.normal(0.5, 1, (12, 3))
Y, W, SIGNS = rng.normal(3, 2, 12), rng.normal(size=3), rng.choice([-1, 1], 12)
LABELS = (SIGNS + 1) // 2


def assert_model(fit, w, b):
    assert_allclose(np.append(*fit), np.append(w, b), atol=1e-5)


def descended(loss, lr, n_steps=1, start=(0, 0, 0, 0)):
    """By finite differences of loss(w, b)."""
    theta = np.array(start, dtype=float)
    for _ in range(n_steps):
        theta -= lr * optimize.approx_fprime(theta, lambda theta: loss(theta[:-1], theta[-1]))
    return theta[:-1], theta[-1]


def by_rows(loss, y, lr, n_epochs):
    settings = {"penalty": None, "learning_rate": "constant", "shuffle": False, "tol": None}
    model = SGDClassifier(loss, eta0=lr, max_iter=n_epochs, **settings).fit(X, y)
    return model.coef_, model.intercept_


def test_weighted_least_squares():
    c = np.arange(12) / 4
    model = LinearRegression().fit(X, Y, sample_weight=c)
    assert_model(midterm.weighted_least_squares(X, Y, c), model.coef_, model.intercept_)


def test_elastic_step():
    def loss(w, b):
        return np.mean((X @ w + b - Y) ** 2) + 3 * np.abs(w).sum() + 0.7 * w @ w

    assert_model(midterm.elastic_step(X, Y, W, 2, 0.1, 3, 0.7), *descended(loss, 0.1, start=(*W, 2)))


def test_ridge_towards_is_ridge_on_what_the_old_weights_leave():
    model = Ridge(alpha=12 * 0.7).fit(X, Y - X @ W)
    assert_model(midterm.ridge_towards(X, Y, 0.7, W), W + model.coef_, model.intercept_)


def test_ridge_per_feature_is_ridge_on_rescaled_columns():
    scales = np.array([0.5, 1.5, 3])
    model = Ridge(alpha=12).fit(X / scales, Y)
    assert_model(midterm.ridge_per_feature(X, Y, scales**2), model.coef_ / scales, model.intercept_)


def test_margin_perceptron_is_a_rescaled_descent_on_the_hinge():
    w, b = by_rows("hinge", SIGNS, 0.3 / 2, 4)
    assert_model(midterm.margin_perceptron(X, SIGNS, 0.3, 2, 4), 2 * w, 2 * b)


def test_smoothed_logistic_fit():
    def loss(w, b):
        p = special.expit(X @ w + b)
        return 0.9 * metrics.log_loss(LABELS, p) + 0.1 * metrics.log_loss(1 - LABELS, p)

    assert_model(midterm.smoothed_logistic_fit(X, LABELS, 0.3, 0.1, 3), *descended(loss, 0.3, 3))


def test_exponential_fit():
    expected = descended(lambda w, b: np.exp(-SIGNS * (X @ w + b)).mean(), 0.3, 4)
    assert_model(midterm.exponential_fit(X, SIGNS, 0.3, 4), *expected)


def test_logistic_by_rows():
    assert_model(midterm.logistic_by_rows(X, LABELS, 0.3, 4), *by_rows("log_loss", LABELS, 0.3, 4))


def test_the_functions_to_mend():
    scaler = MinMaxScaler((-2, 3)).fit(X[:6])
    assert_allclose(np.vstack(midterm.scale_to_range(X[:6], X[6:], -2, 3)), scaler.transform(X))
    forecasts = (Y[:-3] + Y[1:-2] + Y[2:-1]) / 3
    assert_allclose(midterm.forecast_rmse(Y, 3), metrics.root_mean_squared_error(Y[3:], forecasts))
    assert_allclose(midterm.brier_score(X, SIGNS, W, 2), metrics.brier_score_loss(SIGNS, special.expit(X @ W + 2)))
    assert_allclose(np.transpose(midterm.line_per_feature(X, Y)), [np.polyfit(column, Y, 1) for column in X.T])


def test_each_self_check_passes_its_solution(capsys):
    cells = json.loads(MASTER.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    exec(code, {})
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == ["Good"] * 12


def numbers_in(table):
    return np.array([[float(cell) for cell in line.split("$")[1::2]] for line in table.splitlines()[2:]])


def residuals(table, w, b):
    return table[:, :-1] @ np.atleast_1d(w) + b - table[:, -1]


def r_squared_of_line(table, w, b):
    rss = np.sum(residuals(table, w, b) ** 2)
    return rss, 1 - rss / (4 * table[:, -1].var())


def bias_and_variance(table):
    variance = np.mean(np.mean(table[:3] ** 2, axis=0) - np.mean(table[:3], axis=0) ** 2)
    return np.mean((table[:3] - table[3]) ** 2) - variance, variance


def lasso_objective(table, w, b, lam):
    return np.mean(residuals(table, w, b) ** 2) + np.array([0, lam * np.linalg.norm(w, 1)])


def rmse_of_plane(table, w, b):
    length = np.linalg.norm(residuals(table, w, b))
    return length**2, length / 2


def step_of_descent(table, w, b, lr):
    return np.append(*descended(lambda w, b: np.mean(residuals(table, w, b) ** 2), lr, start=(w, b)))


def ridge_line(table, lam=0):
    (variance, covariance), _ = np.cov(table.T, bias=True)
    w = covariance / (variance + lam)
    return w, -residuals(table, w, 0).mean()


def lasso_line(table, lam):
    def objective(w):
        return residuals(table, w, 0).var() + lam * abs(w)

    w = optimize.minimize_scalar(objective).x
    return w, -residuals(table, w, 0).mean()


def perceptron(table, w, b, lr):
    """The number of updates, then w and b."""
    theta, updates = np.append(w, b), 0
    for *x, y in table:
        row = y * np.append(x, 1)
        assert row @ theta or not updates  # only a start from zeros scores 0
        if row @ theta <= 0:
            theta, updates = theta + lr * row, updates + 1
    return updates, *theta


def perceptron_new_scores(table, w, b, lr):
    *w, b = perceptron(table[:1], w, b, lr)[1:]
    return table[:, :2] @ w + b


def log_loss_of_rows(table, logarithms):
    """With the rounded logarithms that the paper gives."""
    given = [float(cell) for cell in logarithms.splitlines()[2].split("$")[3::2]]
    payments = [given[round(10 * (p if y else 1 - p)) - 1] for y, p in table]
    return max(payments), np.mean(payments)


def slope_of_log_loss(table):
    x, y, p = table.T
    w, b = descended(lambda w, b: np.logaddexp(0, (1 - 2 * y) * (special.logit(p) + w * x + b)).mean(), 1, 1, (0, 0))
    return -w[0], -b


SOLVERS = {
    by_hand_errors.r_squared_of_line: r_squared_of_line,
    by_hand_errors.bias_and_variance: bias_and_variance,
    by_hand_errors.lasso_objective: lasso_objective,
    by_hand_errors.rmse_of_plane: rmse_of_plane,
    by_hand_lines.step_of_descent: step_of_descent,
    by_hand_lines.ridge_line: ridge_line,
    by_hand_lines.lasso_line: lasso_line,
    by_hand_lines.least_squares_line: ridge_line,
    by_hand_perceptron.perceptron_pass: lambda **given: perceptron(**given)[1:],
    by_hand_perceptron.perceptron_from_zeros: lambda table, lr: perceptron([*table, *table], 0, 0, lr),
    by_hand_perceptron.perceptron_one_row: lambda x, y, **given: perceptron([[*x, int(y)]] * 9, **given),
    by_hand_perceptron.perceptron_new_scores: perceptron_new_scores,
    by_hand_scores.distances_to_plane: lambda table, w, b: (table @ w + b) / np.sqrt(w @ w),
    by_hand_scores.log_loss_of_rows: log_loss_of_rows,
    by_hand_scores.slope_of_log_loss: slope_of_log_loss,
    by_hand_scores.probabilities_of_rows: lambda table, w, b: 1 / (1 + 0.5 ** (table @ w + b)),
}


@pytest.mark.parametrize("draw", SOLVERS, ids=lambda draw: draw.__name__)
def test_answers_follow_from_the_paper_and_seldom_repeat(draw):
    rng, answers = np.random.default_rng(1), Counter()
    while answers.total() < DRAWS:
        if problem := draw(rng):
            given = {name: numbers_in(value) if name == "table" else value for name, value in problem.given.items()}
            assert np.allclose(SOLVERS[draw](**given), problem.answer, rtol=0, atol=6e-4), problem.given
            answers[tuple(np.round(problem.answer, problem.decimals))] += 1
    assert sum(n * (n - 1) for n in answers.values()) / DRAWS / (DRAWS - 1) < 0.05

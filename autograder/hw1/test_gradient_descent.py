import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.regression import gradient_step

pytestmark = pytest.mark.exercise("gradient_descent")


def runs(data):
    """Stable, and stopped far from the optimum, where one step more or less still shows."""
    for shape, n_steps in (("several features", 1), ("several features", 12), ("one feature", 5)):
        X, y = data.regression(shape)
        A = np.column_stack([X, np.ones(len(X))])
        steepest = np.linalg.eigvalsh(A.T @ A / len(X))[-1]
        yield X, y, float(f"{0.08 / steepest:.1e}"), n_steps


def test_model(check, data):
    """Ends at the `w` and `b` that `n_steps` steps from zero reach."""
    for run in runs(data):
        check.part("w").matches_reference(*run)
        check.part("b").matches_reference(*run)


def test_losses(check, data):
    """Records the mean squared error after each step."""
    for run in runs(data):
        check.part("losses").matches_reference(*run)


@mistake("gradient_descent", "Each loss is recorded before its step. Take the step first, then measure.")
def loss_before_step(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        losses.append(np.mean((X @ w + b - y) ** 2))
        w, b = gradient_step(X, y, w, b, lr)
    return w, b, losses


@mistake("gradient_descent", "`losses` starts with the loss at zero. It should hold one entry after each step.")
def includes_starting_loss(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, [np.mean(y**2)]
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "The loop takes one step too few. `range(n_steps)` runs `n_steps` times.")
def one_step_short(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(1, n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "Only one step is ever taken. Is the `return` indented inside the loop?")
def returns_inside_loop(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
        return w, b, losses


@mistake("gradient_descent", "`losses` holds the sum of squared residuals. Record their mean.")
def records_rss(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.sum((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "Every step starts from zero again. Feed the new `w` and `b` into the next step.")
def restarts_each_step(X, y, lr, n_steps):
    start, losses = np.zeros(X.shape[1]), []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, start, 0.0, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake(
    "gradient_descent",
    "Each step is half as long as it should be: the gradient's factor is `2/n`, not `1/n`.",
)
def no_factor_two(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        residuals = X @ w + b - y
        w, b = w - lr * X.T @ residuals / len(y), b - lr * residuals.mean()
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@alternative("gradient_descent")
def with_ones_column(X, y, lr, n_steps):
    A = np.column_stack([np.ones(len(X)), X])
    theta, losses = np.zeros(A.shape[1]), np.empty(n_steps)
    for step in range(n_steps):
        theta -= 2 * lr * (A @ theta - y) @ A / len(y)
        losses[step] = np.mean((A @ theta - y) ** 2)
    return theta[1:], theta[0], losses


@alternative("gradient_descent")
def keeping_the_path(X, y, lr, n_steps):
    path = [(np.zeros(X.shape[1]), 0)]
    while len(path) <= n_steps:
        w, b = path[-1]
        path.append(gradient_step(X, y, np.copy(w), b, lr))
    return (*path[-1], tuple(np.mean((X @ w + b - y) ** 2) for w, b in path[1:]))

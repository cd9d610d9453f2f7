import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.regression import gradient_descent, gradient_step

pytestmark = pytest.mark.exercise("gradient_descent")


def run(data, shape, n_steps, boldness):
    """The loss falls where boldness is below 1, and explodes above it."""
    X, y = data.regression(shape)
    A = np.column_stack([X, np.ones(len(X))])
    return X, y, float(f"{boldness / np.linalg.eigvalsh(A.T @ A / len(X))[-1]:.1e}"), n_steps


def short_runs(data):
    """Stopped far from the optimum, where one step more or less still shows."""
    for shape, n_steps in (("several features", 1), ("several features", 12), ("one feature", 5)):
        yield run(data, shape, n_steps, boldness=0.08)


@pytest.mark.weight(3)
def test_model(check, data):
    """Ends at the `w` and `b` that `n_steps` steps from zero reach."""
    for arguments in short_runs(data):
        check.part("w").matches_reference(*arguments)
        check.part("b").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_losses(check, data):
    """Records the mean squared error after each step."""
    for arguments in short_runs(data):
        check.part("losses").matches_reference(*arguments)


def test_takes_every_step(check, data):
    """Takes and records all `n_steps` steps, even once the loss has settled or while it grows."""
    X, y = data.regression("one feature")
    check.matches_reference((X - X.mean()) / X.std(), y, 0.3, 40)
    check.matches_reference(*run(data, "several features", 6, boldness=1.3))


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
    "Each step is half as long as it should be. It is `lr` times a gradient whose factor is `2/n`.",
)
def no_factor_two(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        residuals = X @ w + b - y
        w, b = w - lr * X.T @ residuals / len(y), b - lr * residuals.mean()
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "The weights start from ones. Start from zeros.")
def starts_from_ones(X, y, lr, n_steps):
    w, b, losses = np.ones(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "`w` and `b` stay at zero. `gradient_step` returns the new ones: assign them.")
def discards_the_step(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "The loop takes one step too many. `range(n_steps)` runs `n_steps` times.")
def one_step_too_many(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps + 1):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "Only the last loss is recorded. Indent the `append` so that it is inside the loop.")
def records_only_the_last(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
    losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "`losses` holds the root of the mean squared error. Record `mse`, not `rmse`.")
def records_rmse(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2) ** 0.5)
    return w, b, losses


def is_cut_short(answer, X, y, lr, n_steps):
    losses = answer[2]
    return 1 < len(losses) < n_steps - 1 and np.allclose(losses, gradient_descent(X, y, lr, len(losses)).losses)


@mistake(
    "gradient_descent",
    "The loop stops early, when the loss settles or rises. Take exactly `n_steps` steps.",
    recognise=is_cut_short,
)
def stops_early(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
        if len(losses) > 1 and losses[-2] - losses[-1] < 1e-6:
            break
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

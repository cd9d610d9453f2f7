import numpy as np
import pytest

from autograder.edges import HUGE
from lingrade.suite import alternative, mistake
from reference.regression import gradient_descent, gradient_step, regression_errors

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
    check.matches_reference((X - X.mean()) / X.std(), 2 * ((X - X.mean()) / X.std()).ravel() + 3, 0.3, 20)
    X, y, lr, n_steps = run(data, "several features", 8, boldness=1.3)
    check.matches_reference(X, y * HUGE, lr, n_steps)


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


@mistake("gradient_descent", "The recorded loss leaves out the intercept. The prediction is `X @ w + b`.")
def loss_without_intercept(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w - y) ** 2))
    return w, b, losses


@mistake(
    "gradient_descent",
    "`losses` holds the square of the mean residual. Square each residual first, then take the mean.",
)
def square_of_mean(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean(X @ w + b - y) ** 2)
    return w, b, losses


@mistake("gradient_descent", "`losses` holds the mean absolute error. Record the mean of the squared residuals.")
def records_mae(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean(np.abs(X @ w + b - y)))
    return w, b, losses


@mistake("gradient_descent", "`losses` holds half of the mean squared error. Divide by n, not by 2n.")
def records_half(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2) / 2)
    return w, b, losses


@mistake("gradient_descent", "`losses` holds whole dicts of errors. Record only the `mse` entry of each.")
def records_dicts(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(regression_errors(y, X @ w + b))
    return w, b, losses


@mistake("gradient_descent", "Only the final loss is returned, as a single number. Return the whole list.")
def returns_one_loss(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses[-1]


@mistake("gradient_descent", "`b` stays at zero. Keep the new `b` from each step, as well as the new `w`.")
def intercept_not_kept(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w = gradient_step(X, y, w, b, lr)[0]
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake(
    "gradient_descent",
    "Each step goes uphill. With residuals `prediction - y`, subtract the gradient, or call `gradient_step`.",
)
def uphill(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, -lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "Each step is n times too long: the gradient is never divided by the number of rows.")
def sum_for_mean(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr * len(y))
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake(
    "gradient_descent", "`b` is updated using the new `w`. Use the same residuals for both, as `gradient_step` does."
)
def one_after_the_other(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w = gradient_step(X, y, w, b, lr)[0]
        b = gradient_step(X, y, w, b, lr)[1]
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake(
    "gradient_descent",
    "Two steps are taken for each loss recorded. Call `gradient_step` once in each turn of the loop.",
)
def two_steps_a_turn(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, *gradient_step(X, y, w, b, lr), lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake("gradient_descent", "`b` starts from 1. Start it from 0.")
def intercept_from_one(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 1.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


def starts_elsewhere(answer, X, y, lr, n_steps):
    """Undoing the last steps finds the losses that were recorded, and yet the first loss is not the one from zero."""
    w, b, losses = answer
    if len(losses) != n_steps or np.isclose(losses[0], gradient_descent(X, y, lr, 1).losses[0], rtol=1e-9):
        return False
    A, theta, rate = np.column_stack([X, np.ones(len(X))]), np.append(w, b), 2 * lr / len(y)
    for loss in losses[::-1][:3]:
        if not np.isclose(loss, np.mean((A @ theta - y) ** 2)):
            return False
        theta = np.linalg.solve(np.eye(len(theta)) - rate * A.T @ A, theta - rate * A.T @ y)
    return True


@mistake(
    "gradient_descent",
    "The steps are right, but they set off from the wrong place. Start with `w` all zeros and `b = 0`.",
    recognise=starts_elsewhere,
)
def random_start(X, y, lr, n_steps):
    w, b, losses = np.random.default_rng(0).normal(size=X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


def only_losses_are_wrong(answer, X, y, lr, n_steps):
    w, b, losses = gradient_descent(X, y, lr, n_steps)
    shaped = np.shape(answer[0]) == w.shape and np.shape(answer[2]) == losses.shape
    if not (shaped and np.allclose(np.append(*answer[:2]), np.append(w, b))):
        return False
    # Rounding has a better explanation of its own.
    return not any(np.allclose(answer[2], losses.round(digits), rtol=1e-12) for digits in (0, 1, 2, 3, 4, 15))


@mistake(
    "gradient_descent",
    "`w` and `b` are right, but `losses` is not. After each step, record the mean of `(X @ w + b - y) ** 2` with the "
    "new `w` and `b`.",
    recognise=only_losses_are_wrong,
)
def records_mean_residual(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean(X @ w + b - y))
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

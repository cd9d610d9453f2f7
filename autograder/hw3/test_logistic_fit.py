import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.classifiers import logistic_gradient, sigmoid

pytestmark = pytest.mark.exercise("logistic_fit")

TINY = 1e-6


def safe_rate(X):
    """Small enough that every step lowers the loss, so that rounding errors do not grow."""
    A = np.column_stack([X, np.ones(len(X))])
    return float(f"{2 / np.linalg.eigvalsh(A.T @ A / len(X))[-1]:.1e}")


def check_part(check, data, classes, part):
    # Stopped far from the optimum, where one step more or less still shows.
    for shape, n_steps in (("several features", 1), ("several features", 12), ("one feature", 5)):
        X = data.features(shape)
        check.part(part).matches_reference(X, classes.labels(len(X)), safe_rate(X), n_steps)


@pytest.mark.weight(2)
def test_weights(check, data, classes):
    """Ends at the `w` that `n_steps` steps from zero reach."""
    check_part(check, data, classes, "w")


def test_intercept(check, data, classes):
    """Ends at the `b` that the same steps reach."""
    check_part(check, data, classes, "b")


def test_takes_every_step(check, classes, rng):
    """Takes all `n_steps` steps, even once every row is on its own side, and if the gradient is tiny or large."""
    for n, d, n_steps in ((7, 2, 60), (10, 3, 25)):
        y = classes.labels(n)
        # Two tight clouds on either side of the origin, which the first step separates.
        X = np.outer(2 * y - 1, classes.data.numbers(d, 2, 3)) + rng.uniform(-0.5, 0.5, (n, d))
        check.matches_reference(X, y, safe_rate(X), n_steps)
    # With tiny features and balanced labels, the gradient is tiny from the start, yet every step counts alike.
    y = rng.permutation(np.arange(6) % 2)
    X = (2 * y - 1)[:, None] * rng.uniform(0.6, 1, (6, 2)) * rng.choice([-TINY, TINY], 2)
    # A small rate, so that rounding errors in b do not swamp a mistake that steps uphill.
    check.matches_reference(X, y, 0.25, 80)
    # Large features give a large gradient, and after one step scores at which the sigmoid is flat.
    y = classes.labels(7)
    X = np.outer(2 * y - 1, classes.data.numbers(2, 40, 60)) + rng.uniform(-5, 5, (7, 2))
    check.matches_reference(X, y, 0.02, 3)


@mistake("logistic_fit", "The steps go uphill. Subtract the gradient.")
def uphill(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w + lr * dw, b + lr * db
    return w, b


@mistake("logistic_fit", "The loop takes one step too few. `range(n_steps)` runs `n_steps` times.")
def one_step_short(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1, n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "The loop takes one step too many. `range(n_steps)` runs `n_steps` times.")
def one_step_too_many(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps + 1):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake(
    "logistic_fit", "The result is that of a single step. Is the `return` inside the loop, or the update outside it?"
)
def one_step_only(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake(
    "logistic_fit",
    "Every step uses the gradient at zero. Work it out again inside the loop, at the current `w` and `b`.",
)
def same_gradient(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    dw, db = logistic_gradient(X, y, w, b)
    for _ in range(n_steps):
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "`w` and `b` stay at zero. Assign the result of each step to them.")
def never_moves(X, y, lr, n_steps):
    return np.zeros(X.shape[1]), 0.0


@mistake("logistic_fit", "`b` stays at 0. Move it too, by `-lr * db`.")
def intercept_stays_zero(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w = w - lr * logistic_gradient(X, y, w, b)[0]
    return w, b


@mistake("logistic_fit", "`b` moves uphill. Subtract `lr * db`.")
def intercept_uphill(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b + lr * db
    return w, b


@mistake("logistic_fit", "The update of `b` leaves out the learning rate.")
def intercept_without_rate(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - db
    return w, b


@mistake("logistic_fit", "The learning rate is not used. Multiply the gradient by `lr`.")
def no_rate(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - dw, b - db
    return w, b


@mistake("logistic_fit", "Each step replaces `w` and `b`. Subtract it from them instead.")
def forgets_the_model(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = -lr * dw, -lr * db
    return w, b


@mistake("logistic_fit", "The gradient is taken for the new `w` and `b`. Subtract `lr` times the gradient from them.")
def gradient_as_model(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w, b = logistic_gradient(X, y, w, b)
    return w, b


@mistake("logistic_fit", "`b` is updated using the new `w`. Work out the gradient once a step, and use it for both.")
def one_after_the_other(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w = w - lr * logistic_gradient(X, y, w, b)[0]
        b = b - lr * logistic_gradient(X, y, w, b)[1]
    return w, b


@mistake("logistic_fit", "The weights start from ones. Start from zeros.")
def starts_from_ones(X, y, lr, n_steps):
    w, b = np.ones(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "`b` starts from 1. Start it from 0.")
def intercept_starts_from_one(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 1.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "Each step is n times too long. Use the gradient of the mean log-loss, not of the sum.")
def sums(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * len(y) * dw, b - lr * len(y) * db
    return w, b


@mistake("logistic_fit", "Each step is n times too short. `logistic_gradient` has already divided by n.")
def averaged_twice(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw / len(y), b - lr * db / len(y)
    return w, b


@mistake("logistic_fit", "Each step is twice too long. The gradient of the log-loss has `1/n`, not `2/n`.")
def factor_two(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - 2 * lr * dw, b - 2 * lr * db
    return w, b


@mistake(
    "logistic_fit",
    "The scores are used as if they were probabilities, which fits least squares. Use `logistic_gradient`.",
)
def no_sigmoid(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        errors = X @ w + b - y
        w, b = w - lr * X.T @ errors / len(y), b - lr * errors.mean()
    return w, b


@mistake(
    "logistic_fit",
    "The model moves after each row, like the perceptron. Each step should use the mean gradient over all the rows.",
)
def row_by_row(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        for i in range(len(X)):
            dw, db = logistic_gradient(X[i : i + 1], y[i : i + 1], w, b)
            w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "The features are standardised first. Fit `X` as it is given.")
def standardises(X, y, lr, n_steps):
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "The loop stops once every row is on its own side. Take exactly `n_steps` steps.")
def stops_when_separated(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
        if np.all((X @ w + b >= 0) == y):
            break
    return w, b


@mistake("logistic_fit", "`b` moves only once, after the last step. Indent its update so that it is inside the loop.")
def intercept_after_loop(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w = w - lr * dw
    return w, b - lr * db


@mistake("logistic_fit", "The last gradient is returned. Return `w` and `b`.")
def returns_gradient(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return dw, db


@mistake("logistic_fit", "The update of `w` leaves out the learning rate.")
def weights_without_rate(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - dw, b - lr * db
    return w, b


@mistake("logistic_fit", "`w` moves uphill. Subtract `lr * dw`.")
def weights_uphill(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w + lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "`w` stays at zero. Move it too, by `-lr * dw`.")
def weights_stay_zero(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        _, db = logistic_gradient(X, y, w, b)
        b = b - lr * db
    return w, b


@mistake("logistic_fit", "Each step replaces `b`. Subtract `lr * db` from it instead.")
def intercept_replaced(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, -lr * db
    return w, b


@mistake("logistic_fit", "`w` is updated using the new `b`. Work out the gradient once a step, and use it for both.")
def intercept_first(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        b = b - lr * logistic_gradient(X, y, w, b)[1]
        w = w - lr * logistic_gradient(X, y, w, b)[0]
    return w, b


@mistake("logistic_fit", "The gradient is always taken at `b = 0`. The scores are `X @ w + b`, with the current `b`.")
def gradient_without_intercept(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, 0.0)
        w, b = w - lr * dw, b - lr * db
    return w, b


@mistake("logistic_fit", "The labels are turned into -1 and +1. Here they stay 0 and 1.")
def signed_labels(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, 2 * y - 1, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


def is_from_an_earlier_step(answer, X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        if np.allclose(np.append(*answer), np.append(w, b), rtol=1e-7, atol=1e-12):
            return True
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return False


@mistake(
    "logistic_fit",
    "The steps are right, but there are too few. Take exactly `n_steps`, however little the loss or the weights "
    "change.",
    recognise=is_from_an_earlier_step,
)
def stops_when_flat(X, y, lr, n_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
        if np.linalg.norm(dw) < 1e-4:
            break
    return w, b


def is_out_of_reach(answer, X, y, lr, n_steps):
    """Told by the tiny features alone, on which not even summed gradients could carry `w` so far."""
    return np.abs(X).max() > TINY or len(X) * n_steps * lr * TINY < np.abs(answer[0]).max() < np.inf


@mistake(
    "logistic_fit",
    "`w` ends further from zero than these steps could carry it. Start from zeros, not from random numbers, use "
    "`X` as it is given, and move `w` only by `-lr * dw`.",
    recognise=is_out_of_reach,
)
def starts_at_random(X, y, lr, n_steps):
    w, b = np.random.default_rng(0).normal(0, 0.1, X.shape[1]), 0.0
    for _ in range(n_steps):
        dw, db = logistic_gradient(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@alternative("logistic_fit")
def with_ones_column(X, y, lr, n_steps):
    A = np.column_stack([np.ones(len(X)), X])
    theta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        theta += lr * (y - sigmoid(A @ theta)) @ A / len(y)
    return theta[1:], theta[0]


@alternative("logistic_fit")
def in_place(X, y, lr, n_steps):
    w, b = np.zeros(len(X[0])), 0
    while n_steps:
        dw, db = logistic_gradient(X, y, w, b)
        w -= lr * dw
        b -= lr * db
        n_steps -= 1
    return [w, b]


@alternative("logistic_fit")
def in_pure_python(X, y, lr, n_steps):
    import math

    w, b, rows = [0.0] * X.shape[1], 0.0, X.tolist()
    for _ in range(n_steps):
        scores = [b + sum(v * u for v, u in zip(row, w, strict=True)) for row in rows]
        errors = [1 / (1 + math.exp(-score)) - label for score, label in zip(scores, y, strict=True)]
        for error, row in zip(errors, rows, strict=True):
            w = [u - lr * error * v / len(rows) for v, u in zip(row, w, strict=True)]
            b -= lr * error / len(rows)
    return w, b

import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake
from reference.regression import gradient_step

pytestmark = pytest.mark.exercise("gradient_step")


def check_part(check, data, part):
    for shape, lr in (("several features", 0.05), ("one feature", 0.1), ("more features than rows", 0.02)):
        X, y = data.regression(shape)
        check.part(part).matches_reference(X, y, *data.model(X), lr=lr)


@pytest.mark.weight(5)
def test_weights(check, data):
    """Moves `w` one step down the gradient of the mean squared error, be that huge, tiny or zero."""
    check_part(check, data, "w")
    X, y = data.regression("one row")
    check.part("w").matches_reference(X * HUGE, y, *data.model(X), lr=1e-9)
    X, y = data.regression("several features")
    w, b = data.model(X)
    check.part("w").matches_reference(X, y * TINY, w * TINY, b * TINY, lr=0.05)
    # Whole numbers, so that the residuals are exactly 0.
    X, w = X.round(), np.ceil(np.abs(w))
    check.part("w").matches_reference(X, X @ w + 2, w, 2.0, lr=0.05)


@pytest.mark.weight(3)
def test_intercept(check, data):
    """Moves `b` one step down the same gradient, taken at the old `w` and `b`."""
    check_part(check, data, "b")


@mistake(
    "gradient_step",
    "The step is half as long as it should be. Differentiating a square brings down a 2, so the factor is "
    "`2/n`, not `1/n`.",
)
def no_factor_two(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * X.T @ residuals / len(y), b - lr * residuals.mean()


@mistake("gradient_step", "The gradient is summed over the rows but never divided by n. The loss is a mean.")
def sum_for_mean(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals, b - lr * 2 * residuals.sum()


@mistake(
    "gradient_step",
    "The step goes uphill. With residuals `prediction - y`, subtract the gradient; with `y - prediction`, "
    "the sign flips.",
)
def uphill(X, y, w, b, lr):
    residuals = y - (X @ w + b)
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


@mistake(
    "gradient_step",
    "`b` is updated using the new `w`. Work out the residuals once, and use them for both updates.",
)
def one_after_the_other(X, y, w, b, lr):
    w = w - lr * 2 * X.T @ (X @ w + b - y) / len(y)
    return w, b - lr * 2 * np.mean(X @ w + b - y)


@mistake("gradient_step", "The residuals leave out the intercept. The prediction is `X @ w + b`.")
def residuals_without_intercept(X, y, w, b, lr):
    residuals = X @ w - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


@mistake("gradient_step", "`b` comes back unchanged. It has a gradient too: twice the mean residual.")
def intercept_not_updated(X, y, w, b, lr):
    return w - lr * 2 * X.T @ (X @ w + b - y) / len(y), b


@mistake(
    "gradient_step",
    "The gradient is divided by the number of features. n is the number of rows, `X.shape[0]`.",
)
def divides_by_d(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(w), b - lr * 2 * residuals.sum() / len(w)


@mistake("gradient_step", "The gradient for `b` is divided by n twice. Use `2/n` with a sum, or 2 with a mean.")
def intercept_averaged_twice(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * X.T @ residuals, b - lr * 2 / len(y) * residuals.mean()


@mistake("gradient_step", "The gradient itself is returned. Return the new `w` and `b`, after the step.")
def returns_gradient(X, y, w, b, lr):
    residuals = X @ w + b - y
    return 2 * X.T @ residuals / len(y), 2 * residuals.mean()


@mistake("gradient_step", "`w` is updated using the new `b`. Work out the residuals once, and use them for both.")
def intercept_first(X, y, w, b, lr):
    b = b - lr * 2 * np.mean(X @ w + b - y)
    return w - lr * 2 * X.T @ (X @ w + b - y) / len(y), b


@mistake("gradient_step", "The residuals are never added up for `b`, so it comes back as an array. Sum them.")
def intercept_not_summed(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * X.T @ residuals, b - lr * 2 / len(y) * residuals


@mistake("gradient_step", "The update of `b` leaves out the learning rate.")
def intercept_without_rate(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * X.T @ residuals, b - 2 * residuals.mean()


@mistake("gradient_step", "The gradient is summed over the features too, so all weights move alike. Use `X.T @ r`.")
def one_gradient_for_all(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * np.sum(X.T @ residuals), b - lr * 2 * residuals.mean()


@mistake(
    "gradient_step",
    "The residuals subtract the intercept, as in `X @ w - b - y` or `y - X @ w + b`. They are `X @ w + b - y`.",
)
def intercept_subtracted(X, y, w, b, lr):
    residuals = X @ w - b - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


@mistake("gradient_step", "The gradient uses the predictions themselves. Subtract `y` to get the residuals.")
def predictions_for_residuals(X, y, w, b, lr):
    residuals = X @ w + b
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


@mistake(
    "gradient_step", "The gradient uses squared residuals. Only the loss squares them; its gradient uses `r` itself."
)
def squared_residuals(X, y, w, b, lr):
    residuals = (X @ w + b - y) ** 2
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


@mistake(
    "gradient_step", "The gradient uses the residuals' absolute values. Keep their signs, which say which way to move."
)
def absolute_residuals(X, y, w, b, lr):
    residuals = np.abs(X @ w + b - y)
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


@mistake("gradient_step", "The whole gradient is subtracted. Multiply it by `lr` first.")
def no_rate(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - 2 * X.T @ residuals / len(y), b - 2 * residuals.mean()


@mistake("gradient_step", "Only the change is returned. Subtract it from the old `w` and `b`, and return those.")
def returns_the_move(X, y, w, b, lr):
    residuals = X @ w + b - y
    return lr * 2 * X.T @ residuals / len(y), lr * 2 * residuals.mean()


@mistake("gradient_step", "The old `w` and `b` are multiplied by `lr` too. Only the gradient is: `w - lr * gradient`.")
def rate_times_everything(X, y, w, b, lr):
    residuals = X @ w + b - y
    return lr * (w - 2 * X.T @ residuals / len(y)), lr * (b - 2 * residuals.mean())


@mistake("gradient_step", "This is `(w - lr) * gradient`. It should be `w - lr * gradient`.")
def rate_subtracted_first(X, y, w, b, lr):
    residuals = X @ w + b - y
    return (w - lr) * 2 * (X.T @ residuals) / len(y), (b - lr) * 2 * residuals.mean()


@mistake("gradient_step", "The step of `b` is half as long as it should be. Its gradient has the factor `2/n` too.")
def intercept_without_two(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * residuals.mean()


@mistake("gradient_step", "The gradient for `b` is summed but never divided by n.")
def intercept_without_n(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.sum()


@mistake("gradient_step", "`w` moves downhill but `b` moves uphill. Both updates have the same sign.")
def intercept_uphill(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y), b + lr * 2 * residuals.mean()


@mistake("gradient_step", "The gradient for `w` is never divided by n. `X.T @ r` is a sum over the rows.")
def weights_without_n(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals, b - lr * 2 * residuals.mean()


@mistake(
    "gradient_step",
    "The gradient is averaged over the features, so all weights move alike. `X.T @ r` has one entry for each.",
)
def weights_averaged_over_features(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * np.mean(X.T @ residuals), b - lr * 2 * residuals.mean()


@mistake(
    "gradient_step",
    "`w` moves by the gradient for `b`. Its own gradient multiplies the residuals by the features: `X.T @ r`.",
)
def weights_without_features(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * residuals.mean(), b - lr * 2 * residuals.mean()


@mistake("gradient_step", "`w` and `b` come back unchanged. Return the new values, after the step.")
def unchanged(X, y, w, b, lr):
    return w, b


def right_parts(answer, X, y, w, b, lr):
    """Whether `w` and `b` are right, or None if either has the wrong shape."""
    if np.shape(answer[0]) != w.shape or np.ndim(answer[1]):
        return None
    return tuple(np.allclose(got, right) for got, right in zip(answer, gradient_step(X, y, w, b, lr), strict=True))


def has_wrong_length(answer, X, y, w, b, lr):
    taken, right = (np.append(*model) - np.append(w, b) for model in (answer, gradient_step(X, y, w, b, lr)))
    factor = taken @ right / (right @ right)
    return factor > 0 and not np.isclose(factor, 1) and np.allclose(taken / factor, right)


@mistake(
    "gradient_step",
    "The step goes the right way, but has the wrong length. `X.T @ r` and `r.sum()` are each multiplied once by `lr *"
    " 2 / n`, where n is the number of rows.",
    recognise=has_wrong_length,
)
def wrong_length(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr / (2 * len(y)) * X.T @ residuals, b - lr / (2 * len(y)) * residuals.sum()


@mistake(
    "gradient_step",
    "The new `w` is right, but the new `b` is not. It is `b - lr * 2 / n * r.sum()`, with the same residuals as for "
    "`w`.",
    recognise=lambda *call: right_parts(*call) == (True, False),
)
def intercept_from_one_row(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals[-1] / len(y)


@mistake(
    "gradient_step",
    "The new `b` is right, but the new `w` is not. It is `w - lr * 2 / n * (X.T @ r)`, with the same residuals as for"
    " `b`.",
    recognise=lambda *call: right_parts(*call) == (False, True),
)
def weights_averaged_twice(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y) ** 2, b - lr * 2 * residuals.mean()


@alternative("gradient_step")
def row_by_row(X, y, w, b, lr):
    dw, db = np.zeros(len(w)), 0.0
    for row, target in zip(X, y, strict=True):
        error = target - row @ w - b
        dw -= 2 * error * row / len(X)
        db -= 2 * error / len(X)
    return w - lr * dw, b - lr * db


@alternative("gradient_step")
def with_ones_column(X, y, w, b, lr):
    A, theta = np.column_stack([X, np.ones(len(X))]), np.append(w, b)
    theta -= lr * 2 / len(X) * (A.T @ A @ theta - A.T @ y)
    return theta[:-1], theta[-1]

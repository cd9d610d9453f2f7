"""Students derive this gradient, and may read these before the deadline. So no explanation gives its formula."""

import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regression import gradient_step


@base_solution("gradient_step")
def base(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 * X.T @ residuals / len(y), b - lr * 2 * residuals.mean()


base.mistake(
    "The step is half as long as it should be. Differentiate one squared residual again, and look for a lost factor.",
    {"lr * 2 * X.T": "lr * X.T", "lr * 2 * residuals.mean()": "lr * residuals.mean()"},
)
base.mistake(
    "The gradient is summed over the rows but never divided by n. The loss is a mean.",
    {"lr * 2 * X.T @ residuals / len(y)": "lr * 2 * X.T @ residuals", "residuals.mean()": "residuals.sum()"},
)
base.mistake(
    "The step goes uphill. Check the sign of your derivative, above all if your residuals are `y - prediction`, "
    "and that the gradient is subtracted.",
    {"X @ w + b - y": "y - (X @ w + b)"},
)


@mistake(
    "gradient_step",
    "`b` is updated using the new `w`. Work out the residuals once, and use them for both updates.",
    credit="one slip",
)
def one_after_the_other(X, y, w, b, lr):
    w = w - lr * 2 * X.T @ (X @ w + b - y) / len(y)
    return w, b - lr * 2 * np.mean(X @ w + b - y)


base.mistake("The residuals leave out the intercept. The prediction is `X @ w + b`.", {"X @ w + b": "X @ w"})


@mistake(
    "gradient_step", "`b` comes back unchanged. The loss depends on it too, so it takes a step.", credit="one slip"
)
def intercept_not_updated(X, y, w, b, lr):
    return w - lr * 2 * X.T @ (X @ w + b - y) / len(y), b


base.mistake(
    "The gradient is divided by the number of features. n is the number of rows, `X.shape[0]`.",
    {"len(y)": "len(w)", "lr * 2 * residuals.mean()": "lr * 2 * residuals.sum() / len(w)"},
    credit="one slip",
)


@mistake(
    "gradient_step",
    "The gradient for `b` is divided by n twice. A mean has that division in it already.",
    credit="one slip",
)
def intercept_averaged_twice(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * X.T @ residuals, b - lr * 2 / len(y) * residuals.mean()


@mistake("gradient_step", "The gradient itself is returned. Return the new `w` and `b`, after the step.")
def returns_gradient(X, y, w, b, lr):
    residuals = X @ w + b - y
    return 2 * X.T @ residuals / len(y), 2 * residuals.mean()


@mistake(
    "gradient_step",
    "`w` is updated using the new `b`. Work out the residuals once, and use them for both.",
    credit="one slip",
)
def intercept_first(X, y, w, b, lr):
    b = b - lr * 2 * np.mean(X @ w + b - y)
    return w - lr * 2 * X.T @ (X @ w + b - y) / len(y), b


@mistake(
    "gradient_step",
    "`b` comes back as an array, with an entry for each row. The loss has just one slope along `b`.",
    credit="one slip",
)
def intercept_not_summed(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * X.T @ residuals, b - lr * 2 / len(y) * residuals


@mistake("gradient_step", "The update of `b` leaves out the learning rate.", credit="one slip")
def intercept_without_rate(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr * 2 / len(y) * X.T @ residuals, b - 2 * residuals.mean()


base.mistake(
    "The gradient is summed over the features too, so all weights move alike. Each has a derivative of its own.",
    {"lr * 2 * X.T @ residuals / len(y)": "lr * 2 / len(y) * np.sum(X.T @ residuals)"},
    credit="one slip",
)
base.mistake(
    "The residuals subtract the intercept, as in `X @ w - b - y` or `y - X @ w + b`. They are `X @ w + b - y`.",
    {"X @ w + b": "X @ w - b"},
)
base.mistake(
    "The step does not depend on `y`, but the loss does. Look again at what is squared in it.",
    {"X @ w + b - y": "X @ w + b"},
    credit="none",
)
base.mistake(
    "The gradient uses squared residuals. The loss has squares in it, but what is the derivative of a square?",
    {"X @ w + b - y": "(X @ w + b - y) ** 2"},
)
base.mistake(
    "The gradient uses the residuals' absolute values. Keep their signs, which say which way to move.",
    {"X @ w + b - y": "np.abs(X @ w + b - y)"},
)
base.mistake(
    "The whole gradient is subtracted. Multiply it by `lr` first.",
    {"lr * 2 * X.T": "2 * X.T", "lr * 2 * residuals.mean()": "2 * residuals.mean()"},
)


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


base.mistake(
    "The step of `b` is half as long as it should be. Its derivative has lost a factor that the one for `w` has.",
    {"lr * 2 * residuals.mean()": "lr * residuals.mean()"},
)
base.mistake("The gradient for `b` is summed but never divided by n.", {"residuals.mean()": "residuals.sum()"})
base.mistake(
    "`w` moves downhill but `b` moves uphill. Both updates have the same sign.",
    {"b - lr * 2 * residuals.mean()": "b + lr * 2 * residuals.mean()"},
)
base.mistake(
    "The gradient for `w` is never divided by n. The loss is a mean over the rows.",
    {"lr * 2 * X.T @ residuals / len(y)": "lr * 2 * X.T @ residuals"},
)
base.mistake(
    "The gradient is averaged over the features, so all weights move alike. Each has a derivative of its own.",
    {"lr * 2 * X.T @ residuals / len(y)": "lr * 2 * np.mean(X.T @ residuals)"},
)
base.mistake(
    "`w` moves by the gradient for `b`. Does a residual change as fast with a weight as it does with `b`?",
    {"lr * 2 * X.T @ residuals / len(y)": "lr * 2 * residuals.mean()"},
    credit="one slip",
)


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
    "The step goes the right way, but has the wrong length. Check the constant factors in your derivatives, "
    "and that `lr` is used once.",
    recognise=has_wrong_length,
    credit="one slip",
)
def wrong_length(X, y, w, b, lr):
    residuals = X @ w + b - y
    return w - lr / (2 * len(y)) * X.T @ residuals, b - lr / (2 * len(y)) * residuals.sum()


base.mistake(
    "The new `w` is right, but the new `b` is not. Derive the slope along `b` again, over all the rows, at the old "
    "`w` and `b`.",
    {"lr * 2 * residuals.mean()": "lr * 2 * residuals[-1] / len(y)"},
    recognise=lambda *call: right_parts(*call) == (True, False),
    credit="one slip",
)
base.mistake(
    "The new `b` is right, but the new `w` is not. Derive the slope along one weight again, over all the rows, at "
    "the old `w` and `b`.",
    {"len(y)": "len(y) ** 2"},
    recognise=lambda *call: right_parts(*call) == (False, True),
)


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

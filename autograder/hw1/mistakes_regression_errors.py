import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regression import regression_errors


@base_solution("regression_errors")
def base(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    mse = rss / len(y_true)
    return {"rss": rss, "mse": mse, "rmse": np.sqrt(mse)}


@mistake("regression_errors", "`rmse` is the root of the sum. It should be the root of the mean, `mse`.")
def root_of_rss(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return {"rss": rss, "mse": rss / len(y_true), "rmse": np.sqrt(rss)}


@mistake(
    "regression_errors",
    "`rmse` is the mean absolute error: the root is taken of each square. Take the mean first, then one root.",
)
def root_before_mean(y_true, y_pred):
    squares = (y_true - y_pred) ** 2
    return {"rss": squares.sum(), "mse": squares.mean(), "rmse": np.sqrt(squares).mean()}


base.mistake(
    "The sum is divided by n - 1. The mean squared error divides by n.",
    {"rss / len(y_true)": "rss / (len(y_true) - 1)"},
)
base.mistake(
    "The sum is divided by 2n, as some textbooks do. This course divides by n.",
    {"rss / len(y_true)": "rss / (2 * len(y_true))"},
)


@mistake(
    "regression_errors",
    "The residuals are added up and then squared, so errors of opposite sign cancel. Square each one first.",
    credit="one slip",
)
def squares_the_sum(y_true, y_pred):
    rss = np.sum(y_true - y_pred) ** 2
    return {"rss": rss, "mse": rss / len(y_true), "rmse": np.sqrt(rss / len(y_true))}


@mistake(
    "regression_errors", "The residuals' absolute values are added up. It should be their squares.", credit="one slip"
)
def absolute_residuals(y_true, y_pred):
    rss = np.sum(np.abs(y_true - y_pred))
    return {"rss": rss, "mse": rss / len(y_true), "rmse": np.sqrt(rss / len(y_true))}


@mistake("regression_errors", "`rmse` is half of `mse`. Python reads `mse ** 1/2` as `(mse ** 1) / 2`; use `np.sqrt`.")
def power_before_division(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return {"rss": rss, "mse": rss / len(y_true), "rmse": (rss / len(y_true)) ** 1 / 2}


@mistake(
    "regression_errors",
    "`mse` equals `rss`: the mean of a single number is that number. Divide `rss` by n.",
    credit="one slip",
)
def mean_of_the_sum(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return {"rss": rss, "mse": np.mean(rss), "rmse": np.sqrt(np.mean(rss))}


def rss_is(*formulas):
    """Goes by `rss` alone, whatever was then made of it."""
    return lambda answer, y_true, y_pred: any(np.allclose(answer["rss"], f(y_true, y_pred)) for f in formulas)


base.mistake(
    "The values are squared and then subtracted. Subtract first, then square.",
    {"(y_true - y_pred) ** 2": "y_pred**2 - y_true**2", "np.sqrt(mse)": "abs(mse) ** 0.5"},
    recognise=rss_is(lambda y, p: p @ p - y @ y, lambda y, p: y @ y - p @ p),
    credit="one slip",
)
base.mistake(
    "Only one side of the subtraction is squared. Use brackets: `(y_pred - y_true) ** 2`.",
    {"(y_true - y_pred) ** 2": "y_true - y_pred**2", "np.sqrt(mse)": "abs(mse) ** 0.5"},
    recognise=rss_is(lambda y, p: np.sum(y - p**2), lambda y, p: np.sum(p - y**2)),
)
base.mistake(
    "The residuals are added up without being squared. A square is written `** 2`.",
    {"(y_true - y_pred) ** 2": "y_pred - y_true", "np.sqrt(mse)": "abs(mse) ** 0.5"},
    recognise=rss_is(lambda y, p: np.sum(y - p), lambda y, p: np.sum(p - y), lambda y, p: abs(np.sum(p - y))),
    credit="one slip",
)
base.mistake(
    "The residuals are doubled, not squared. A square is written `** 2`, not `* 2`.",
    {"(y_true - y_pred) ** 2": "(y_pred - y_true) * 2", "np.sqrt(mse)": "abs(mse) ** 0.5"},
    recognise=rss_is(lambda y, p: 2 * np.sum(y - p), lambda y, p: 2 * np.sum(p - y)),
    credit="one slip",
)
base.mistake(
    "`rss` is the root of the sum of squares, as `np.linalg.norm` gives. It should be the sum itself.",
    {"np.sum((y_true - y_pred) ** 2)": "np.linalg.norm(y_true - y_pred)"},
    recognise=rss_is(lambda y, p: np.linalg.norm(y - p)),
)
base.mistake(
    "`rss` holds only the last squared residual. Add each to the total with `+=`, inside the loop.",
    {"np.sum((y_true - y_pred) ** 2)": "(y_true[-1] - y_pred[-1]) ** 2"},
    recognise=rss_is(lambda y, p: (y[-1] - p[-1]) ** 2),
)
base.mistake(
    "`rss` holds only the first squared residual. Is the `return` indented inside the loop?",
    {"np.sum((y_true - y_pred) ** 2)": "(y_true[0] - y_pred[0]) ** 2"},
    recognise=rss_is(lambda y, p: (y[0] - p[0]) ** 2),
)
base.mistake(
    "The first or the last row is left out of `rss`. `range(len(y_true))` visits them all.",
    {"(y_true - y_pred) ** 2": "(y_true - y_pred)[1:] ** 2"},
    recognise=rss_is(lambda y, p: np.sum((y - p)[1:] ** 2), lambda y, p: np.sum((y - p)[:-1] ** 2)),
)
base.mistake(
    "`rss` is an array of the squared residuals. Add them up.",
    {"np.sum((y_true - y_pred) ** 2)": "(y_true - y_pred) ** 2"},
    recognise=rss_is(lambda y, p: (y - p) ** 2),
)
base.mistake(
    "`rss` measures gaps from the targets' mean. A residual is the gap between a prediction and its own target.",
    {"y_true - y_pred": "y_true - y_true.mean()"},
    recognise=rss_is(lambda y, p: len(y) * y.var(), lambda y, p: np.sum((p - y.mean()) ** 2)),
    credit="none",
)
base.mistake(
    "Every prediction is compared with every target: a column minus a row gives an n-by-n table. Keep both of shape "
    "`(n,)`.",
    {"y_true - y_pred": "y_true[:, None] - y_pred"},
    recognise=rss_is(lambda y, p: np.sum((y[:, None] - p) ** 2)),
)
base.mistake(
    "`rmse` is `sqrt(rss) / n`, which is also `sqrt(mse / n)`. Divide `rss` by n once, then take the root.",
    {"np.sqrt(mse)": "np.sqrt(rss) / len(y_true)"},
)
base.mistake("`rmse` equals `mse`. Take its square root.", {"np.sqrt(mse)": "mse"})
base.mistake("`rmse` is the square of `mse`. It should be the square root.", {"np.sqrt(mse)": "mse**2"})
base.mistake(
    "`mse` is cut down to a whole number, as `//` or `int` does. Divide with `/`.",
    {"rss / len(y_true)": "rss // len(y_true)"},
)
base.mistake("`rss` is always divided by 4, the length of the example. Divide by `len(y_true)`.", {"len(y_true)": "4"})
base.mistake(
    "`mse` is the residuals' variance, which ignores a constant offset. Take the mean of their squares.",
    {"rss / len(y_true)": "np.var(y_true - y_pred)"},
)
base.mistake(
    "`mse` is the square of the mean residual. Square each residual first, then take the mean.",
    {"rss / len(y_true)": "np.mean(y_true - y_pred) ** 2"},
    credit="one slip",
)
base.mistake(
    "`mse` is the mean of the residuals' absolute values. It should be the mean of their squares.",
    {"rss / len(y_true)": "np.mean(np.abs(y_true - y_pred))"},
    credit="one slip",
)


def is_rounded(answer, y_true, y_pred):
    right = regression_errors(y_true, y_pred)
    if all(answer[key] == value for key, value in right.items()):
        return False
    if abs(answer["rmse"] - answer["mse"] ** 0.5) < abs(answer["rmse"] - right["rmse"]):  # the root of a rounded value
        right["rmse"] = answer["mse"] ** 0.5
    return all(
        abs(answer[key] - value) <= 1e-9 * max(1, value)
        or any(answer[key] == round(answer[key], d) and abs(answer[key] - value) <= 10.0**-d for d in range(1, 6))
        for key, value in right.items()
    )


base.mistake(
    "The results are rounded. Return the full values, and round only to print.",
    {"rss / len(y_true)": "round(rss / len(y_true), 2)", "np.sqrt(mse)": "round(mse**0.5, 2)"},
    recognise=is_rounded,
)


@mistake(
    "regression_errors",
    "The three numbers are right, but come back as a sequence. Return a dict with the keys `rss`, `mse` and `rmse`.",
    credit="one slip",
)
def in_a_tuple(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    return rss, rss / len(y_true), np.sqrt(rss / len(y_true))


@alternative("regression_errors")
def with_loop(y_true, y_pred):
    rss = 0
    for actual, predicted in zip(y_true, y_pred, strict=True):
        rss += (predicted - actual) ** 2
    return {"rmse": (rss / len(y_true)) ** 0.5, "mse": rss / len(y_true), "rss": rss}


@alternative("regression_errors")
def with_norm(y_true, y_pred):
    length = np.linalg.norm(y_true - y_pred)
    return {"rss": length**2, "mse": length**2 / y_true.size, "rmse": length / np.sqrt(y_true.size)}

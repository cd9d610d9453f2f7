"""Kinds of error that no catalogue lists, recognised in any exercise; and no explanation where none fits."""

import re

import pytest
from kit import solved

STEP = "w - lr * 2 * X.T @ (X @ w + b - y) / len(y), b - lr * 2 * np.mean(X @ w + b - y)"
R2 = "1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true)"
SCALED = "(X - X_train.mean(0)) / X_train.std(0)"
ROUNDED = "np.round(theta[:-1], 4), np.round(theta[-1], 4)"
MSE = "np.mean((y_true - y_pred) ** 2)"


def predicts(expression, arguments="X, w, b"):
    return "predict_linear", f"def predict_linear({arguments}):\n    return {expression}"


def errors(rss, mse, rmse):
    body = f"m, n = {MSE}, len(y_true)\n    return dict(rss={rss}, mse={mse}, rmse={rmse})"
    return "regression_errors", f"def regression_errors(y_true, y_pred):\n    {body}"


def replacing(exercise, old, new):
    assert old in solved().code(exercise)
    return exercise, solved().code(exercise).replace(old, new)


CASES = {
    "factor": (*predicts("(X @ w + b) / 3"), "always 1/3 times what it should be"),
    "times n": (*predicts("(X @ w + b) * len(X)"), "too large by a factor equal to the number of rows of `X`"),
    "over d": (*predicts("(X @ w + b) / len(w)"), "too small by a factor equal to the number of columns of `X`"),
    "one part over n": (*errors("m", "m", "m ** 0.5"), "`rss` is too small by a factor"),
    "sign": (*predicts("-X @ w - b"), "wrong sign"),
    "offset": (*predicts("X @ w + b + 1"), "always 1 too large"),
    "rounded": (*predicts("np.round(X @ w + b, 2)"), "rounded to 2 decimals"),
    "rounded finely": (*replacing("normal_equation", "theta[:-1], theta[-1]", ROUNDED), "rounded to 4 decimals"),
    "one part rounded": (*errors("m * n", "m", "round(m ** 0.5, 3)"), "`rmse` is rounded to 3 decimals"),
    "rounded and wrong": (*predicts("np.round(X @ w + 0.9999 * b, 4)"), None),
    "factor near 1": (*predicts("(X @ w + b) * 1.0001"), "always 1 + 0.0001 times"),
    "row vector": (*predicts("[X @ w + b]"), "right values in the wrong shape"),
    "transposed": (
        "standardize",
        f"def standardize(X_train, X_test):\n    return [({SCALED}).T for X in (X_train, X_test)]",
        "`Z_train` is transposed",
    ),
    "results swapped": (
        "gradient_step",
        f"def gradient_step(X, y, w, b, lr):\n    return ({STEP})[::-1]",
        "`w` and `b` have changed places",
    ),
    "keys swapped": (*errors("m * n", "m ** 0.5", "m"), "`mse` and `rmse` have changed places"),
    "arguments swapped": (
        "gradient_step",
        f"def gradient_step(X, y, w, b, lr):\n    b, lr = lr, b\n    return {STEP}",
        "right if `b` and `lr` changed places",
    ),
    "arguments reordered": (*predicts("X @ w + b", "w, X, b"), "another order"),
    "argument ignored": (*replacing("gradient_step", "lr * 2", "0.01 * 2"), "as if `lr` were always 0.01"),
    "argument ignored, and a wrong formula": (
        *replacing("gradient_step", "lr * 2 / n", "0.01 / np.sqrt(n)"),
        "given for `lr`.",
    ),
    "argument overwritten": (*replacing("gradient_step", "n = len(y)", "n = len(y); lr = 0.01"), "given for `lr`"),
    "none": ("r_squared", f"def r_squared(y_true, y_pred):\n    print({R2})", "returns None"),
    "nan on extremes": (
        "r_squared",
        f"def r_squared(y_true, y_pred):\n    return np.sqrt({R2}) ** 2",
        "NaN or infinity on some inputs",
    ),
    "one size": (*predicts("X[:, 0] * w[0] + b"), "right when the number of columns of `X` is 1"),
    "shapes clash": (*predicts("w @ X + b"), "as the number of rows of `X` meets one as long as the number of columns"),
    "shapes do not broadcast": (*predicts("X @ w + w + b"), "Two arrays do not fit together"),
    "method not called": (*predicts("(X * w).sum + b"), "never called"),
    "array in an if": (*predicts("X @ w + b if X @ w else b"), "whole array"),
    "array as a number": (*predicts("[float(row * w) + b for row in X]"), "one number is needed"),
    "flat array stacked": (*predicts("np.hstack([X, np.ones(len(X))]) @ [*w, b]"), "Make it a column"),
    "another exception": (*predicts("X @ w + b + undefined"), None),
    "nothing fits": (*predicts("np.tanh(X @ w) + b"), None),
    "factor on some inputs": (*predicts("(X @ w + b) * (2 if len(X) > 5 else 3)"), None),
    "nan everywhere": (*predicts("(X @ w + b) * np.nan"), None),
    "zero": (*predicts("0 * (X @ w + b)"), None),
}


@pytest.fixture(scope="module")
def results(new_class):
    course = new_class().without_preload()
    for path in course.root.glob("autograder/hw1/mistakes_*.py"):  # with no catalogue to fall back on
        path.unlink()
    for name, (exercise, code, _) in CASES.items():
        course.submit(name, solved().answer(exercise, code))
    return course.grade()


@pytest.mark.parametrize("name", CASES)
def test_diagnosis(results, name):
    exercise, _, phrase = CASES[name]
    result = results[name]["exercises"][exercise]
    assert result["score"] < result["max_score"]
    pattern = re.split(r"There are \w+ faults|Lines? \d", result["diagnosis"] or "")[0]  # what follows is of the code
    assert phrase in pattern if phrase else not pattern

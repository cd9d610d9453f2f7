from functools import partial

import numpy as np

from autograder.hw2.test_lasso_fit import GAP, fit_once, least_objective
from lingrade.suite import alternative, base_solution, equivalent, mistake
from reference.regularisation import lasso_fit, ridge_fit, soft_threshold


@base_solution("lasso_fit")
def by_sweeps(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


equivalent(
    "lasso_fit",
    "the objective is convex, so descent reaches its least value from any start",
    "np.zeros(d) -> np.ones(d)",
)
equivalent(
    "lasso_fit",
    "either comparison stops once the weights have settled",
    "np.abs(w - before).max() < SETTLED -> np.abs(w - before).max() <= SETTLED",
)
equivalent("lasso_fit", "it goes on sweeping after the weights have settled", "w - before -> w + before")


def resembles(function, answer, X, y, lam):
    """As close to that function's answer as the gap requires of a right answer, whatever the method."""
    (w, b), (other_w, other_b) = answer, fit_once(function, X, y, lam)
    if not np.abs(other_w).max() < 1e6:  # it diverges, and how far depends on the number of sweeps
        return not np.abs(w).max() < 1e6
    distance = np.mean((X @ (w - other_w) + b - other_b) ** 2)
    return distance <= GAP * least_objective(X, y, lam)


def rough_mistake(explanation):
    """A mistake that is still recognised in an answer that uses another method, or stops at another tolerance."""
    return lambda function: mistake("lasso_fit", explanation, recognise=partial(resembles, function))(function)


def rough_edit(explanation, edits, credit=None):
    """The same, written as edits."""
    function = by_sweeps.mistake(explanation, edits, recognise=lambda *seen: resembles(function, *seen), credit=credit)


def follows(update, answer, X, y, lam):
    """On the path of an update that may never settle, so that the answer depends on the number of sweeps."""
    Xc, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    between, with_target = Xc.T @ Xc / len(y), Xc.T @ y / len(y)
    for sweep in range(1001):
        before = w.copy()
        for j in range(len(w)):
            w[j] = update(with_target[j] - between[j] @ w, between[j, j], w[j], lam / 2)
        if not np.abs(w).max() < 1e6:
            return not np.abs(answer[0]).max() < 1e6
        if sweep and (np.abs(answer[0] - w) <= 1e-3 + 1e-5 * np.abs(w)).all():
            return bool(np.isclose(answer[1], np.mean(y - X @ answer[0])))
        if sweep and np.abs(w - before).max() < 1e-9:
            break
    return False


TOO_WEAK = (
    "The penalty has almost no effect. If your update uses sums over the rows where the statement has means, "
    "the threshold must grow to match: `n * lam / 2`."
)
NO_ABSOLUTE_VALUE = (
    "The loop stops while the weights are still moving, when they move in one direction. Take the absolute value of "
    "each change before the stopping test."
)


rough_edit(
    "The penalty is twice as strong as it should be. The gradient of the MSE has a factor of 2, so coordinate "
    "descent thresholds at `lam / 2`, and a proximal step needs the `2/n`.",
    {"lam / 2": "lam"},
)
rough_edit(
    "The penalty is half as strong as it should be. Coordinate descent thresholds at `lam / 2`, and a proximal step "
    "at `lr * lam`. Is something halved once too often?",
    {"lam / 2": "lam / 4"},
)
rough_edit(TOO_WEAK, {"x @ r / len(y)": "x @ r", "x @ x / len(y)": "x @ x"})
rough_edit(TOO_WEAK, {"x @ r / len(y)": "x @ r", "lam / 2": "lam", "x @ x / len(y)": "x @ x"}, credit="one slip")
rough_edit(
    "Every weight stays at zero. Is the threshold far too large? With means over the rows, it is `lam / 2`, with no n.",
    {"lam / 2": "len(y) * lam / 2"},
)
rough_edit(
    "The intercept is penalised along with the weights. Do not threshold it: centre the data, and find `b` afterwards.",
    {
        "X - X.mean(axis=0), y - y.mean()": "np.column_stack([X, np.ones(len(X))]), y",
        "w, y.mean() - X.mean(axis=0) @ w": "w[:-1], w[-1]",
    },
    credit="one slip",
)
rough_edit(
    "The fit has no intercept, so it is forced through the origin. Centre `X` and `y`, find `w`, then find `b`.",
    {"X - X.mean(axis=0), y - y.mean()": "X, y", "y.mean() - X.mean(axis=0) @ w": "0.0"},
)
rough_edit(
    "`w` is fitted to the raw `X` and `y`, as if there were no intercept. Centre them first.",
    {"X - X.mean(axis=0), y - y.mean()": "X, y"},
)
rough_edit(
    "`w` is fitted with the intercept held at the mean of `y`, which suits only centred features. Centre `X` too.",
    {"X - X.mean(axis=0)": "X"},
)
rough_edit(
    "`b` stays at the mean of `y`, and `X` is not centred. Centre `X` to find `w`; then `b` is "
    "`mean(y) - mean(X) @ w`.",
    {"X - X.mean(axis=0)": "X", "y.mean() - X.mean(axis=0) @ w": "y.mean()"},
)
rough_edit(
    "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`, with the means taken "
    "before centring.",
    {"y.mean() - X.mean(axis=0) @ w": "y.mean()"},
    credit="one slip",
)
rough_edit(
    "`w` is right, but `b` is 0, the intercept of the centred data. Work it out from the means of the original `X` "
    "and `y`.",
    {"y.mean() - X.mean(axis=0) @ w": "0.0"},
    credit="one slip",
)
rough_edit(
    "`mean(X) @ w` is added to the mean of `y`. Subtract it.",
    {"y.mean() - X.mean(axis=0) @ w": "y.mean() + X.mean(axis=0) @ w"},
)
rough_edit(
    "The threshold is applied after dividing by the column's mean square, so each weight gets a different penalty. "
    "Threshold first, then divide.",
    {"soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))": "soft_threshold(x @ r / (x @ x), lam / 2)"},
    credit="one slip",
)
by_sweeps.mistake(
    "The update is not divided by the column's mean square, which is 1 only for standardised features.",
    {"range(200)": "range(100)", " / (x @ x / len(y))": ""},
    recognise=partial(follows, lambda pull, square, old, t: soft_threshold(pull + square * old, t)),
    credit="one slip",
)
rough_edit(
    "The update divides a mean over the rows by a sum, so the weights are far too small. Divide by the column's "
    "mean square.",
    {"x @ x / len(y)": "x @ x"},
)
by_sweeps.mistake(
    "Each weight is fitted to a residual that still has its own feature's part taken out. Add `x_j * w[j]` back first.",
    {"range(200)": "range(100)", "yc - Xc @ w + x * w[j]": "yc - Xc @ w"},
    recognise=partial(follows, lambda pull, square, old, t: soft_threshold(pull, t) / square),
    credit="one slip",
)


@rough_mistake(
    "Each weight is fitted as if it were the only one, which is right only for uncorrelated features. Fit it to "
    "what the other features leave unexplained."
)
def ignores_other_features(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.array([soft_threshold(x @ y / len(y), lam / 2) for x in Xc.T]) / X.var(axis=0)
    return w, y.mean() - X.mean(axis=0) @ w


rough_edit(
    "The penalty acts on the weights of standardised features, which is another problem. Centre the columns, but do "
    "not rescale them.",
    {"lam / 2": "lam / 2 * x.std()"},
    credit="none",
)
rough_edit(
    "Only one sweep is made. Is there an outer loop, with the `return` after it? If you save the old weights, use "
    "`w.copy()`: plain `before = w` is the same array, so nothing ever seems to change. A residual that takes "
    "out only the features before `j` has the same effect.",
    {"w.copy()": "w"},
)
rough_edit(NO_ABSOLUTE_VALUE, {"np.abs(w - before).max()": "np.max(w - before)"})
rough_edit(NO_ABSOLUTE_VALUE, {"np.abs(w - before).max()": "np.max(before - w)"}, credit="one slip")
rough_edit(NO_ABSOLUTE_VALUE, {"np.abs(w - before).max()": "np.sum(w - before)"})
rough_edit(NO_ABSOLUTE_VALUE, {"np.abs(w - before).max()": "abs(np.max(w - before))"})
rough_edit(NO_ABSOLUTE_VALUE, {"np.abs(w - before).max()": "abs(np.min(w - before))"})
rough_edit(
    "The loop stops because one weight stands still, as a weight at zero does, while others are still moving. Stop "
    "only when the largest change of the whole sweep is tiny.",
    {"np.abs(w - before).max()": "np.abs(w - before).min()"},
)


@rough_mistake(
    "The least-squares weights are thresholded once. That is the lasso only for uncorrelated features of variance "
    "1: in general, the weights must adjust to each other."
)
def thresholds_least_squares(X, y, lam):
    exact = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    w = np.array([soft_threshold(weight, lam / 2) for weight in exact])
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake("This is the ridge solution. The lasso penalises the weights' absolute values, not their squares.")
def squared_penalty(X, y, lam):
    return ridge_fit(X, y, lam)


def is_a_few_sweeps(answer, X, y, lam):
    """On the path of coordinate descent from zero, beyond its first sweep."""
    Xc, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    for sweep in range(30):
        for j, x in enumerate(Xc.T):
            w[j] += soft_threshold(x @ (y - Xc @ w + x * w[j]), len(y) * lam / 2) / (x @ x) - w[j]
        if sweep and np.allclose(np.r_[answer], np.r_[w, np.mean(y - X @ w)], rtol=1e-9, atol=1e-9):
            return True
    return False


@mistake(
    "lasso_fit",
    "The updates are right, but the loop ends before the weights have settled. Allow more sweeps, or stop at a "
    "smaller change.",
    recognise=is_a_few_sweeps,
    credit="one slip",
)
def too_few_sweeps(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(3):
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
    return w, y.mean() - X.mean(axis=0) @ w


rough_edit(
    "Each update uses the weights from before the sweep, which can diverge for correlated features. Use the "
    "latest values: work out the residual afresh for each weight.",
    {"range(200)": "range(1000)", "yc - Xc @ w + x * w[j]": "yc - Xc @ before + x * before[j]"},
)
rough_edit(
    "The residual takes out only the last of the other features. Subtract them all: is it overwritten inside the loop?",
    {
        "r = yc - Xc @ w + x * w[j]": (
            "others = np.delete(np.arange(len(w)), j)\nr = yc - Xc[:, others[-1:]] @ w[others[-1:]]"
        ),
    },
    credit="one slip",
)
rough_edit(
    "The update is divided by the mean square of the raw column. Use the centred one.",
    {"(x @ x / len(y))": "np.mean(X[:, j] ** 2)"},
    credit="one slip",
)
rough_edit(
    "The update is divided by the column's standard deviation. Divide by its mean square, without a root.",
    {"(x @ x / len(y))": "x.std()"},
    credit="one slip",
)
rough_edit(
    "One mean is subtracted from the whole of `X`. Each column needs its own: `axis=0`.",
    {"X - X.mean(axis=0)": "X - X.mean()"},
)
rough_edit(
    "One mean of the whole of `X` serves for centring and for `b`. Each column needs its own: `axis=0`.",
    {"X - X.mean(axis=0)": "X - X.mean()", "X.mean(axis=0) @ w": "X.mean() * w.sum()"},
    credit="one slip",
)
rough_edit(
    "`b` lacks the mean of `y`. Take that mean before centring `y`.",
    {"y.mean() - X.mean(axis=0) @ w": "-X.mean(axis=0) @ w"},
)


def has_an_array_for_b(answer, X, y, lam):
    w, b = answer
    return np.shape(b) == (X.shape[1],) and np.allclose(b, y.mean() - X.mean(axis=0) * w)


by_sweeps.mistake(
    "`b` is an array, because `*` multiplies entry by entry. Use `@` between the column means and `w`.",
    {"X.mean(axis=0) @ w": "X.mean(axis=0) * w"},
    recognise=has_an_array_for_b,
)


def has_whole_weights(answer, X, y, lam):
    w = answer[0]
    return np.array_equal(w, np.round(w)) and np.abs(w).max() < 100 and (w.any() or lam > 0.05)


by_sweeps.mistake(
    "Every weight is a whole number. An integer array cuts off whatever is stored in it: start from "
    "`np.zeros(d)`, and do not round.",
    {"np.zeros(Xc.shape[1])": "np.array([0] * Xc.shape[1])"},
    recognise=has_whole_weights,
)


@mistake(
    "lasso_fit",
    "Every weight is zero, even where `lam` is tiny. Does the loop run, are its updates stored in the `w` that "
    "you return, and is the threshold the statement's?",
    recognise=lambda answer, X, y, lam: not np.any(answer[0]),
)
def never_moves(X, y, lam):
    return np.zeros(X.shape[1]), y.mean()


def explodes(answer, X, y, lam):
    """Larger than rescaled columns could make them. With one feature, or weights kept at zero, it may not show."""
    best = fit_once(lasso_fit, X, y, lam).w
    return len(best) == 1 or not best.any() or not np.abs(answer[0]).max() < 15 * np.abs(best).max()


by_sweeps.mistake(
    "The weights grow far too large, or overflow. Check the signs in the residual or the gradient, and that each "
    "sum over the rows is divided by n. A gradient step also needs a small enough learning rate.",
    {"range(200)": "range(20)", "x @ r / len(y)": "x @ r"},
    recognise=explodes,
)


def has_a_stronger_penalty(answer, X, y, lam):
    """The minimum for a larger `lam`, by a factor that no other mistake names."""
    w, b = answer
    if not np.isclose(b, np.mean(y - X @ w)):
        return False
    if not w.any():
        return lam > 0.05
    if len(w) == 1:  # there the learning rate can be above 1
        return True
    # At a minimum, the MSE pulls on every non-zero weight with the penalty's strength, and on no weight with more.
    pull = 2 * X.T @ (y - X @ w - b) / len(y)
    strength = np.abs(pull).max()
    return (
        np.allclose(pull[w != 0], strength * np.sign(w[w != 0]), rtol=0.01)
        and strength > 1.05 * lam
        and not np.isclose(strength / lam, [2, len(y)], rtol=0.01).any()
    )


@mistake(
    "lasso_fit",
    "This is the lasso for a larger `lam` than the one given, so the threshold is too high. It is `lam / 2` in "
    "coordinate descent, and the learning rate times `lam` in a proximal step.",
    recognise=has_a_stronger_penalty,
    credit="one slip",
)
def threshold_without_the_rate(X, y, lam):
    Xc, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    lr = len(y) / (2 * np.linalg.norm(Xc, 2) ** 2)
    for _ in range(300):
        moved = w - lr * 2 / len(y) * Xc.T @ (Xc @ w - y)
        w = np.sign(moved) * np.maximum(np.abs(moved) - lam, 0)
    return w, np.mean(y - X @ w)


@alternative("lasso_fit")
def intercept_as_a_coordinate(X, y, lam):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1000):
        before = np.r_[w, b]
        b = np.mean(y - X @ w)
        for j, x in enumerate(X.T):
            w[j] = soft_threshold(2 * np.mean(x * (y - b - X @ w + x * w[j])), lam) / (2 * np.mean(x**2))
        if np.linalg.norm(np.r_[w, b] - before) < 1e-4:
            break
    return list(w), b


@alternative("lasso_fit")
def with_a_loose_tolerance(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(100):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-3:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@alternative("lasso_fit")
def proximal_gradient(X, y, lam):
    Xc, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    lr = len(y) / (2 * np.linalg.norm(Xc, 2) ** 2)
    for _ in range(300):
        moved = w - lr * 2 / len(y) * Xc.T @ (Xc @ w - y)
        w = np.array([soft_threshold(z, lr * lam) for z in moved])
    return w, np.mean(y - X @ w)


@alternative("lasso_fit")
def proximal_gradient_without_centring(X, y, lam):
    w, b, lr = np.zeros(X.shape[1]), 0.0, 0.05
    for _ in range(2000):
        residuals = X @ w + b - y
        moved = w - lr * 2 / len(y) * (residuals @ X)
        w, b = np.sign(moved) * np.maximum(np.abs(moved) - lr * lam, 0), b - lr * 2 / len(y) * residuals.sum()
    return w, b


@alternative("lasso_fit")
def repeated_ridge(X, y, lam):
    Xc, w = X - X.mean(axis=0), np.ones(X.shape[1])
    for _ in range(200):
        w = np.linalg.solve(Xc.T @ Xc + np.diag(len(y) * lam / 2 / (np.abs(w) + 1e-9)), Xc.T @ y)
    return w, np.mean(y - X @ w)

from functools import partial

import numpy as np
import pytest

from lingrade.suite import alternative, equivalent, mistake
from reference.regularisation import lasso_fit, ridge_fit, soft_threshold

pytestmark = pytest.mark.exercise("lasso_fit")

GAP = 0.005  # the share by which an objective may exceed the least, as the statement says


def table(rng, signs, correlation, centred=False, last_unrelated=False, side=None):
    """X and y, within the statement's limits. `signs` are those of the true weights, and `side` that of y.

    The correlations and the noise are exact, not drawn, so that no secret makes a problem harder than another.
    """
    n, d = int(rng.integers(25, 51)), len(signs)
    # Columns of mean 0 and variance 1, with no correlation at all. The last is the noise.
    plain = np.sqrt(n) * np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, d + 1))]))[0][:, 1:]
    mixing = np.linalg.cholesky(np.full((d, d), correlation) + (1 - correlation) * np.eye(d))
    if last_unrelated:
        mixing[-1] = np.eye(d)[-1]
    spreads = rng.permutation(np.linspace(0.65, 1.5, d)) * rng.uniform(0.95, 1.05, d)
    X = plain[:, :d] @ mixing.T * spreads
    y = X @ (signs * rng.uniform(1.5, 2.5, d) / spreads) + rng.uniform(0.8, 1.2) * plain[:, d]
    if centred:
        return X, y
    # The means lie on the side that keeps the intercept far from zero, where a penalty on it shows.
    side = side or rng.choice([-1, 1])
    means = -side * np.where(signs, signs, 1) * rng.uniform(0.5, 1, d) * spreads
    return X + means, y + side * rng.uniform(3, 6)


def objective(X, y, lam, w, b):
    return np.mean((X @ w + b - y) ** 2) + lam * np.abs(w).sum()


def check_objective(check, X, y, lam):
    w, b = check.call(X, y, lam)
    given = f"With `X` of shape {X.shape} and `lam` = {lam:.3g}"
    assert np.isfinite(np.r_[w, b]).all(), f"{given}: `w` or `b` holds NaN or infinity. Do the updates diverge?"
    with np.errstate(all="ignore"):
        reached, least = objective(X, y, lam, w, b), objective(X, y, lam, *lasso_fit(X, y, lam))
    assert reached <= (1 + GAP) * least, (
        f"{given}: your `w` and `b` have an objective of {reached:.6g}, but the least is {least:.6g}. "
        f"Yours may be at most {GAP:.1%} above that."
    )


@pytest.mark.weight(2)
def test_penalty(check, rng):
    """Comes within 0.5% of the least objective on centred data with uncorrelated features."""
    for signs in ([1, 0, -1, 0], [-1]):
        check_objective(check, *table(rng, signs, 0, centred=True), rng.uniform(1.1, 1.4))


@pytest.mark.weight(2)
def test_free_intercept(check, rng):
    """Comes within 0.5% of the least objective on data that is not centred, where `b` must go unpenalised."""
    for signs, correlation in (([1, -1, 0], 0.2), ([-1, 0, 1, 1, 0, 0], 0)):
        check_objective(check, *table(rng, signs, correlation), rng.uniform(0.6, 0.9))


@pytest.mark.weight(3)
def test_correlated_features(check, rng):
    """Comes within 0.5% of the least objective with strongly correlated features, which take many sweeps."""
    # The first sweep moves two weights the same way and leaves the third at zero. That fools a stopping test which
    # has no `abs`, or takes it only after the maximum. An intercept that is swept along moves that way too.
    for side in (-1, 1):
        X, y = table(rng, [side, side, 0], 0.75, last_unrelated=True, side=side)
        check_objective(check, X, y, rng.uniform(0.2, 0.4))
    for signs in ([1, 1], [1, -1, 0, 1, 0]):
        check_objective(check, *table(rng, signs, 0.75), rng.uniform(0.2, 0.4))


def test_extreme_penalties(check, rng):
    """Comes within 0.5% of the least objective where `lam` is tiny, and where it drives every weight to zero."""
    for lam in (rng.uniform(0.01, 0.02), rng.uniform(20, 30)):
        check_objective(check, *table(rng, [1, -1, 0], 0.2), lam)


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
    (w, b), (other_w, other_b) = answer, function(X, y, lam)
    if not np.abs(other_w).max() < 1e6:  # it diverges, and how far depends on the number of sweeps
        return not np.abs(w).max() < 1e6
    distance = np.mean((X @ (w - other_w) + b - other_b) ** 2)
    return distance <= GAP * objective(X, y, lam, *lasso_fit(X, y, lam))


def rough_mistake(explanation):
    """A mistake that is still recognised in an answer that uses another method, or stops at another tolerance."""
    return lambda function: mistake("lasso_fit", explanation, recognise=partial(resembles, function))(function)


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


@rough_mistake(
    "The penalty is twice as strong as it should be. The gradient of the MSE has a factor of 2, so coordinate "
    "descent thresholds at `lam / 2`, and a proximal step needs the `2/n`."
)
def penalty_doubled(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "The penalty is half as strong as it should be. Coordinate descent thresholds at `lam / 2`, and a proximal step "
    "at `lr * lam`. Is something halved once too often?"
)
def penalty_halved(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 4) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(TOO_WEAK)
def sums_with_half_lam(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r, lam / 2) / (x @ x)
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(TOO_WEAK)
def sums_with_lam(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r, lam) / (x @ x)
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "Every weight stays at zero. Is the threshold far too large? With means over the rows, it is `lam / 2`, with no n."
)
def threshold_times_n(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), len(y) * lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "The intercept is penalised along with the weights. Do not threshold it: centre the data, and find `b` afterwards."
)
def penalises_intercept(X, y, lam):
    Xc, yc = np.column_stack([X, np.ones(len(X))]), y
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w[:-1], w[-1]


@rough_mistake(
    "The fit has no intercept, so it is forced through the origin. Centre `X` and `y`, find `w`, then find `b`."
)
def no_intercept(X, y, lam):
    Xc, yc = X, y
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, 0.0


@rough_mistake("`w` is fitted to the raw `X` and `y`, as if there were no intercept. Centre them first.")
def nothing_centred(X, y, lam):
    Xc, yc = X, y
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "`w` is fitted with the intercept held at the mean of `y`, which suits only centred features. Centre `X` too."
)
def features_not_centred(X, y, lam):
    Xc, yc = X, y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "`b` stays at the mean of `y`, and `X` is not centred. Centre `X` to find `w`; then `b` is `mean(y) - mean(X) @ w`."
)
def intercept_fixed_at_the_mean(X, y, lam):
    Xc, yc = X, y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean()


@rough_mistake(
    "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`, with the means taken "
    "before centring."
)
def intercept_is_the_mean(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean()


@rough_mistake(
    "`w` is right, but `b` is 0, the intercept of the centred data. Work it out from the means of the original `X` "
    "and `y`."
)
def intercept_of_centred_data(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, 0.0


@rough_mistake("`mean(X) @ w` is added to the mean of `y`. Subtract it.")
def intercept_adds_the_means(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() + X.mean(axis=0) @ w


@rough_mistake(
    "The threshold is applied after dividing by the column's mean square, so each weight gets a different penalty. "
    "Threshold first, then divide."
)
def thresholds_after_dividing(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / (x @ x), lam / 2)
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "lasso_fit",
    "The update is not divided by the column's mean square, which is 1 only for standardised features.",
    recognise=partial(follows, lambda pull, square, old, t: soft_threshold(pull + square * old, t)),
)
def assumes_unit_variance(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(100):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2)
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "The update divides a mean over the rows by a sum, so the weights are far too small. Divide by the column's "
    "mean square."
)
def mean_over_sum(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x)
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "lasso_fit",
    "Each weight is fitted to a residual that still has its own feature's part taken out. Add `x_j * w[j]` back first.",
    recognise=partial(follows, lambda pull, square, old, t: soft_threshold(pull, t) / square),
)
def full_residual(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(100):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "Each weight is fitted as if it were the only one, which is right only for uncorrelated features. Fit it to "
    "what the other features leave unexplained."
)
def ignores_other_features(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.array([soft_threshold(x @ y / len(y), lam / 2) for x in Xc.T]) / X.var(axis=0)
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "The penalty acts on the weights of standardised features, which is another problem. Centre the columns, but do "
    "not rescale them."
)
def standardises(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2 * x.std()) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "Only one sweep is made. Is there an outer loop, with the `return` after it? If you save the old weights, use "
    "`w.copy()`: plain `before = w` is the same array, so nothing ever seems to change. A residual that takes "
    "out only the features before `j` has the same effect."
)
def one_sweep(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(NO_ABSOLUTE_VALUE)
def stops_unless_a_weight_rose(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.max(w - before) < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(NO_ABSOLUTE_VALUE)
def stops_unless_a_weight_fell(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.max(before - w) < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(NO_ABSOLUTE_VALUE)
def stops_on_the_signed_sum(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.sum(w - before) < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(NO_ABSOLUTE_VALUE)
def absolute_value_after_the_maximum(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if abs(np.max(w - before)) < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(NO_ABSOLUTE_VALUE)
def absolute_value_after_the_minimum(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if abs(np.min(w - before)) < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "The loop stops because one weight stands still, as a weight at zero does, while others are still moving. Stop "
    "only when the largest change of the whole sweep is tiny."
)
def stops_when_one_weight_settles(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).min() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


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
)
def too_few_sweeps(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(3):
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "Each update uses the weights from before the sweep, which can diverge for correlated features. Use the "
    "latest values: work out the residual afresh for each weight."
)
def stale_weights(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(1000):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ before + x * before[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake(
    "The residual takes out only the last of the other features. Subtract them all: is it overwritten inside the loop?"
)
def one_other_feature(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            others = np.delete(np.arange(len(w)), j)
            r = yc - Xc[:, others[-1:]] @ w[others[-1:]]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake("The update is divided by the mean square of the raw column. Use the centred one.")
def raw_mean_square(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / np.mean(X[:, j] ** 2)
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake("The update is divided by the column's standard deviation. Divide by its mean square, without a root.")
def divides_by_the_deviation(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / x.std()
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake("One mean is subtracted from the whole of `X`. Each column needs its own: `axis=0`.")
def one_mean_for_the_table(X, y, lam):
    Xc, yc = X - X.mean(), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


@rough_mistake("One mean of the whole of `X` serves for centring and for `b`. Each column needs its own: `axis=0`.")
def one_mean_throughout(X, y, lam):
    Xc, yc = X - X.mean(), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean() * w.sum()


@rough_mistake("`b` lacks the mean of `y`. Take that mean before centring `y`.")
def intercept_without_target_mean(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, -X.mean(axis=0) @ w


def has_an_array_for_b(answer, X, y, lam):
    w, b = answer
    return np.shape(b) == (X.shape[1],) and np.allclose(b, y.mean() - X.mean(axis=0) * w)


@mistake(
    "lasso_fit",
    "`b` is an array, because `*` multiplies entry by entry. Use `@` between the column means and `w`.",
    recognise=has_an_array_for_b,
)
def intercept_not_summed(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) * w


def has_whole_weights(answer, X, y, lam):
    w = answer[0]
    return np.array_equal(w, np.round(w)) and np.abs(w).max() < 100 and (w.any() or lam > 0.05)


@mistake(
    "lasso_fit",
    "Every weight is a whole number. An integer array cuts off whatever is stored in it: start from "
    "`np.zeros(d)`, and do not round.",
    recognise=has_whole_weights,
)
def integer_weights(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.array([0] * Xc.shape[1])
    for _ in range(200):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r / len(y), lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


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
    best = lasso_fit(X, y, lam).w
    return len(best) == 1 or not best.any() or not np.abs(answer[0]).max() < 15 * np.abs(best).max()


@mistake(
    "lasso_fit",
    "The weights grow far too large, or overflow. Check the signs in the residual or the gradient, and that each "
    "sum over the rows is divided by n. A gradient step also needs a small enough learning rate.",
    recognise=explodes,
)
def sum_over_mean(X, y, lam):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(Xc.shape[1])
    for _ in range(20):
        before = w.copy()
        for j, x in enumerate(Xc.T):
            r = yc - Xc @ w + x * w[j]
            w[j] = soft_threshold(x @ r, lam / 2) / (x @ x / len(y))
        if np.abs(w - before).max() < 1e-6:
            break
    return w, y.mean() - X.mean(axis=0) @ w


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

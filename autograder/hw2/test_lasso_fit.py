from functools import lru_cache

import numpy as np
import pytest

from reference.regularisation import lasso_fit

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


def fit_once(function, X, y, lam):
    """`function(X, y, lam)`, for the course's own code. The result is shared, so it must not be changed."""
    return _fit_once(function, np.asarray(X, float).tobytes(), np.asarray(y, float).tobytes(), X.shape, lam)


@lru_cache(maxsize=4096)  # every submission meets the same problems, and a wrong one some 30 mistakes on each
def _fit_once(function, rows, targets, shape, lam):
    return function(np.frombuffer(rows).reshape(shape).copy(), np.frombuffer(targets).copy(), lam)


def least_objective(X, y, lam):
    return objective(X, y, lam, *fit_once(lasso_fit, X, y, lam))


def check_objective(check, X, y, lam):
    w, b = check.call(X, y, lam)
    given = f"With `X` of shape {X.shape} and `lam` = {lam:.3g}"
    assert np.isfinite(np.r_[w, b]).all(), f"{given}: `w` or `b` holds NaN or infinity. Do the updates diverge?"
    with np.errstate(all="ignore"):
        reached, least = objective(X, y, lam, w, b), least_objective(X, y, lam)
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

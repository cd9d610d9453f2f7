"""Homework 2's reference, against scikit-learn and against the conditions that define each answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from sklearn.linear_model import Lasso, LinearRegression, Ridge, lasso_path
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, cross_val_score

from autograder.hw2.test_lasso_fit import GAP, objective, table
from reference.regularisation import bias_variance, lam_max, lasso_fit, ridge_cv_error, ridge_fit, soft_threshold

seeds = st.integers(0, 2**32 - 1)
strengths = st.floats(0.01, 30)
few = settings(max_examples=25)


def problem(seed, n, d):
    """Correlated, uncentred columns of different spreads."""
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, d)) + rng.normal(size=(n, 1))) * rng.uniform(0.5, 2, d) + rng.uniform(-3, 3, d)
    return X, X @ rng.normal(size=d) + 5 + rng.normal(size=n)


def assert_same_fit(fit, model, atol=1e-8):
    assert fit.w.shape == model.coef_.shape
    assert np.r_[fit] == pytest.approx(np.r_[model.coef_, model.intercept_], abs=atol)


@few
@given(seeds, st.integers(2, 30), st.integers(1, 10), strengths)
def test_ridge_is_scikit_learns_with_alpha_n_lam(seed, n, d, lam):
    X, y = problem(seed, n, d)
    assert_same_fit(ridge_fit(X, y, lam), Ridge(alpha=n * lam).fit(X, y))


@few
@given(seeds, st.integers(1, 6))
def test_no_penalty_is_least_squares(seed, d):
    X, y = problem(seed, 40, d)
    plain = LinearRegression().fit(X, y)
    assert_same_fit(ridge_fit(X, y, 0), plain)
    assert_same_fit(lasso_fit(X, y, 0), plain, atol=1e-5)


@few
@given(seeds, strengths)
def test_ridge_shares_a_duplicated_column_equally(seed, lam):
    X, y = problem(seed, 20, 3)
    w = ridge_fit(np.column_stack([X, X[:, 0]]), y, lam).w
    assert w[0] == pytest.approx(w[-1])


@few
@given(seeds, st.integers(1, 12), st.integers(1, 12))
def test_bias_and_variance_add_up_to_the_error(seed, m, n):
    rng = np.random.default_rng(seed)
    predictions, truth = rng.normal(1, 2, (m, n)), rng.normal(size=n)
    bias_squared, variance = bias_variance(predictions, truth)
    assert bias_squared == pytest.approx(mean_squared_error(truth, sum(predictions) / m))
    assert bias_squared + variance == pytest.approx(np.mean([mean_squared_error(truth, row) for row in predictions]))


class RidgeOnTheMean(Ridge):
    """Its alpha follows the number of training rows, which differs between unequal folds."""

    def fit(self, X, y):
        self.alpha *= len(y)
        return super().fit(X, y)


@few
@given(seeds, st.integers(7, 30), st.integers(2, 7), strengths)
def test_cross_validation_is_scikit_learns(seed, n, n_folds, lam):
    X, y = problem(seed, n, 3)
    scores = cross_val_score(RidgeOnTheMean(alpha=lam), X, y, cv=KFold(n_folds), scoring="neg_mean_squared_error")
    assert ridge_cv_error(X, y, lam, n_folds) == pytest.approx(-scores.mean())


@few
@given(st.floats(-10, 10), st.floats(0, 10))
def test_soft_threshold_minimises_its_objective(z, t):
    best = minimize_scalar(lambda w: (w - z) ** 2 / 2 + t * abs(w), bounds=(-11, 11))
    assert soft_threshold(z, t) == pytest.approx(best.x, abs=1e-4)


@few
@given(seeds, st.integers(1, 8), strengths)
def test_lasso_is_scikit_learns_with_half_the_alpha(seed, d, lam):
    X, y = problem(seed, 40, d)
    fit, model = lasso_fit(X, y, lam), Lasso(alpha=lam / 2, tol=1e-12, max_iter=100_000).fit(X, y)
    assert_same_fit(fit, model, atol=1e-5)
    assert np.array_equal(fit.w == 0, model.coef_ == 0)


@few
@given(seeds, st.lists(st.sampled_from([-1, 0, 1]), min_size=1, max_size=6), st.floats(0, 0.75), strengths)
def test_graded_lasso_problems_are_as_the_statement_says(seed, signs, correlation, lam):
    X, y = table(np.random.default_rng(seed), signs, correlation)
    assert 25 <= len(X) <= 50
    assert np.all((X.std(axis=0) > 0.5) & (X.std(axis=0) < 2))
    assert np.abs(np.corrcoef(X.T) - np.eye(len(signs))).max() < 0.8
    # The least objective that students are held to is the true one, to far better than the gap.
    model = Lasso(alpha=lam / 2, tol=1e-12, max_iter=100_000).fit(X, y)
    least = objective(X, y, lam, model.coef_, model.intercept_)
    assert objective(X, y, lam, *lasso_fit(X, y, lam)) == pytest.approx(least, rel=GAP / 1e6)


@few
@given(seeds, st.integers(3, 30), st.integers(1, 8))
def test_lam_max_is_where_scikit_learns_lasso_drops_its_last_feature(seed, n, d):
    X, y = problem(seed, n, d)
    edge = lam_max(X, y)
    above, below = (Lasso(alpha=share * edge / 2, tol=1e-10).fit(X, y).coef_ for share in (1.0001, 0.9999))
    assert not above.any()
    assert below.any()
    assert edge == pytest.approx(2 * lasso_path(X - X.mean(axis=0), y - y.mean(), eps=0.999)[0][0])


def test_lam_max_by_hand():
    X, y = np.array([[0.0], [4]]), np.array([1.0, 9])
    assert lam_max(X, y) == 16
    assert [lasso_fit(X, y, lam).w[0] for lam in (8, 12, 16)] == [1, 0.5, 0]
    assert lam_max(np.array([[0.0, 0], [0, 2], [2, 2], [2, 4]]), np.array([11.0, 9, 3, 1])) == 10
    assert lam_max(X, np.array([3.0, 3])) == 0

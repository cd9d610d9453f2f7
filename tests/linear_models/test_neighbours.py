"""The sixth homework's reference, against scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from reference import neighbours

SEEDS = st.integers(0, 2**32)


def labels(rng):
    return rng.permutation(np.repeat([9, 3, 7], [4, 7, 13]))


@settings(max_examples=50)
@given(SEEDS, st.integers(1, 6), st.integers(1, 6), st.integers(1, 6))
def test_distances_agree_with_scipy(seed, m, n, d):
    rng = np.random.default_rng(seed)
    A, B = rng.normal(3, 2, (m, d)), rng.normal(3, 2, (n, d))
    np.testing.assert_allclose(neighbours.pairwise_distances(A, B), cdist(A, B), strict=True)
    assert not neighbours.pairwise_distances(A, A).diagonal().any()


@settings(max_examples=50)
@given(SEEDS, st.integers(1, 5), st.integers(1, 24))
def test_neighbours_agree_with_scikit_learn(seed, d, k):
    rng = np.random.default_rng(seed)
    X, y, targets = rng.normal(size=(24, d)), labels(rng), rng.normal(size=24)
    queries = np.vstack([rng.normal(size=(8, d)), X[:2]])
    votes = [neighbours.knn_vote(X, y, x, k) for x in queries]
    assert votes == KNeighborsClassifier(k).fit(X, y).predict(queries).tolist()
    means = [neighbours.knn_regress(X, targets, x, k) for x in queries]
    assert means == pytest.approx(KNeighborsRegressor(k).fit(X, targets).predict(queries))


@settings(max_examples=10)
@given(SEEDS, st.integers(1, 4), st.integers(1, 7))
def test_leave_one_out_errors_agree_with_scikit_learn(seed, d, max_k):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(8, d)), rng.normal(size=8)
    predictions = [cross_val_predict(KNeighborsRegressor(k), X, y, cv=LeaveOneOut()) for k in range(1, max_k + 1)]
    expected = np.mean((predictions - y) ** 2, axis=1)
    np.testing.assert_allclose(neighbours.knn_loo_errors(X, y, max_k), expected, strict=True)


def test_leave_one_out_errors_by_hand():
    assert neighbours.knn_loo_errors(np.array([[0.0], [1], [3]]), np.array([2.0, 4, 9]), 2).tolist() == [11, 19.5]


def test_a_tie_goes_to_the_smallest_tied_label():
    X = np.arange(5.0)[:, np.newaxis]
    assert neighbours.knn_vote(X, np.array([9, 3, 9, 7, 7]), X[0], 5) == 7


@settings(max_examples=25)
@given(SEEDS, st.sampled_from([1, 3, 400]))
def test_gaussian_naive_bayes_agrees_with_scikit_learn(seed, d):
    rng = np.random.default_rng(seed)
    y = labels(rng)
    X = rng.normal(y[:, np.newaxis], 2 * y[:, np.newaxis], (len(y), d))
    model, oracle = neighbours.gaussian_nb_fit(X, y, 1e-12), GaussianNB(var_smoothing=0).fit(X, y)
    for ours, theirs in zip(model, (oracle.classes_, oracle.class_prior_, oracle.theta_, oracle.var_), strict=True):
        np.testing.assert_allclose(ours, theirs, strict=True)
    queries = np.vstack([X, rng.normal(0, 1e4, (5, d))])
    assert neighbours.gaussian_nb_predict(queries, *model).tolist() == oracle.predict(queries).tolist()


def test_the_floor_replaces_only_the_variances_below_it():
    X = np.array([[5.0, 0.0, 0.0], [5.0, 0.2, 2.0], [1.0, 2.0, 3.0]])
    assert neighbours.gaussian_nb_fit(X, np.array([7, 7, 3]), 0.1).variances.tolist() == [[0.1] * 3, [0.1, 0.1, 1]]


@settings(max_examples=25)
@given(SEEDS, st.integers(1, 8), st.floats(0.01, 5))
def test_multinomial_naive_bayes_agrees_with_scikit_learn(seed, d, alpha):
    rng = np.random.default_rng(seed)
    X, y = rng.poisson(0.3, (24, d)).astype(float), labels(rng)
    oracle = MultinomialNB(alpha=alpha).fit(X, y)
    expected = oracle.classes_, np.exp(oracle.class_log_prior_), np.exp(oracle.feature_log_prob_)
    for ours, theirs in zip(neighbours.multinomial_nb_fit(X, y, alpha), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, strict=True)

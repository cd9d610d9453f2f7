"""Homework 4's reference, and the optimum that its suite constructs, against independent oracles."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from autograder.hw4.problems import solved_svm
from reference import margins

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
prices = st.sampled_from([0.1, 0.5, 3.0])
few = settings(max_examples=25)


def classes(rng, K):
    """Overlapping and uncentred, with every class present."""
    y = np.arange(rng.integers(4 * K, 8 * K)) % K
    d = rng.integers(1, 4)
    return rng.normal(size=(len(y), d)) + rng.normal(0.5, 1, (K, d))[y], y


def two_classes(rng):
    X, y = classes(rng, 2)
    return X, 2 * y - 1


def libsvm(X, y, C):
    model = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
    return model.coef_[0], model.intercept_[0], model.support_


@few
@given(generators, prices)
def test_objective_is_the_penalty_plus_scikit_learns_hinge(rng, C):
    X, y = two_classes(rng)
    w, b = rng.normal(size=X.shape[1]), rng.normal()
    expected = np.sum(w**2) / 2 + C * len(y) * metrics.hinge_loss(y, X @ w + b)
    assert margins.svm_objective(X, y, w, b, C) == pytest.approx(expected)


@few
@given(generators, prices)
def test_subgradient_matches_finite_differences(rng, C):
    X, y = two_classes(rng)
    theta = rng.normal(size=X.shape[1] + 1)
    expected = optimize.approx_fprime(theta, lambda t: margins.svm_objective(X, y, t[:-1], t[-1], C))
    assert np.append(*margins.svm_subgradient(X, y, theta[:-1], theta[-1], C)) == pytest.approx(expected, abs=1e-4)


@few
@given(generators, prices)
def test_fit_is_within_the_stated_gap_of_libsvm(rng, C):
    # The gap is promised on data like the suite's. A narrow valley elsewhere can stall the walk a little above it.
    X, y, _ = solved_svm(rng, 3, C, [-0.4, 0.5], edge_weight=C / 3, outside=13)
    least = margins.svm_objective(X, y, *libsvm(X, y, C)[:2], C)
    assert margins.svm_objective(X, y, *margins.svm_fit(X, y, C), C) == pytest.approx(least, rel=0.02)


def test_fit_stops_where_the_subgradient_is_zero():
    w, b = margins.svm_fit(np.ones((2, 1)), np.array([-1, 1]), 1.0)
    assert (w.tolist(), b) == ([0], 0)


@few
@given(generators, prices, st.integers(1, 3), st.integers(0, 4))
def test_constructed_optimum_is_libsvms(rng, C, d, n_inside):
    X, y, least = solved_svm(rng, d, C, rng.uniform(-0.1, 0.8, n_inside), edge_weight=C / 2, outside=7)
    assert margins.svm_objective(X, y, *libsvm(X, y, C)[:2], C) == pytest.approx(least, rel=1e-4)


@few
@given(generators)
def test_width_is_the_gap_between_two_points(rng):
    X = rng.normal(size=(2, 3))
    w, _, _ = libsvm(X, [-1, 1], 1e6)
    assert margins.margin_width(w) == pytest.approx(np.linalg.norm(X[0] - X[1]), rel=1e-4)


@few
@given(generators, prices)
def test_support_vectors_are_libsvms(rng, C):
    X, y, _ = solved_svm(rng, 3, C, [-0.4, 0.5], edge_weight=C / 2, outside=7)
    w, b, support = libsvm(X, y, C)
    assert margins.support_vectors(X, y, w, b, 0.01).tolist() == sorted(support)


@few
@given(generators, st.integers(3, 5))
def test_one_vs_rest_matches_scikit_learn(rng, K):
    X, y = classes(rng, K)
    model = OneVsRestClassifier(LogisticRegression()).fit(X, y)
    W = np.column_stack([one.coef_[0] for one in model.estimators_])
    b = np.array([one.intercept_[0] for one in model.estimators_])
    assert margins.ovr_predict(X, W, b).tolist() == model.predict(X).tolist()


@few
@given(generators, st.integers(3, 5))
def test_one_vs_one_matches_libsvm(rng, K):
    X, y = classes(rng, K)
    model = SVC(kernel="linear", decision_function_shape="ovo").fit(X, y)
    # libsvm has the same order of pairs and the same rule for ties, but its positive side is a pair's first class.
    assert margins.ovo_predict(-model.decision_function(X), K).tolist() == model.predict(X).tolist()


def test_zero_scores_elect_the_last_class():
    assert margins.ovo_predict(np.zeros((1, 6)), 4).tolist() == [3]


@given(
    generators, st.sampled_from([(4,), (1, 3), (5, 5)]), st.sampled_from([1, 1000]), st.sampled_from([-1000, 0, 1000])
)
def test_softmax_matches_scipy(rng, shape, spread, level):
    scores = level + rng.uniform(-spread, spread, shape)
    assert margins.softmax(scores) == pytest.approx(special.softmax(scores, axis=-1))


@few
@given(generators, st.integers(2, 5))
def test_cross_entropy_matches_scikit_learn(rng, K):
    y, P = rng.integers(K, size=6), rng.dirichlet(np.ones(K), 6)
    assert margins.cross_entropy(y, P) == pytest.approx(metrics.log_loss(y, P, labels=range(K)))


@few
@given(generators, st.integers(2, 5))
def test_softmax_gradient_matches_finite_differences(rng, K):
    X, y = classes(rng, K)
    theta = rng.normal(size=(X.shape[1] + 1, K))

    def loss(flat):
        *W, b = flat.reshape(theta.shape)
        return -special.log_softmax(X @ W + b, axis=1)[np.arange(len(y)), y].mean()

    slopes = np.vstack(margins.softmax_gradient(X, y, theta[:-1], theta[-1]))
    assert slopes.ravel() == pytest.approx(optimize.approx_fprime(theta.ravel(), loss), abs=1e-5)

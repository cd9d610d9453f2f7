"""The reference for homework 3, against scikit-learn, SciPy and finite differences."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from jobs import finished
from kit import TEMPLATE
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, optimize, special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Perceptron

from lingrade.authoring.check.probes import Reporting
from lingrade.notebooks.cells import built_cells
from lingrade.suite.oracle import run_locally
from lingrade.suite.trial import Trial
from reference import classifiers

few = settings(max_examples=25)


@st.composite
def problems(draw):
    """X, overlapping labels of 0 and 1, and an unrelated w and b."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, d = draw(st.integers(5, 25)), draw(st.integers(1, 4))
    X = rng.normal(0.5, 1, (n, d))
    y = (X @ rng.normal(size=d) + rng.logistic(size=n) > 0).astype(int)
    y[:2] = 0, 1
    return X, y, rng.normal(size=d), float(rng.normal())


@few
@given(problems())
def test_predictions_match_scikit_learn(problem):
    X, y, _, _ = problem
    model = LogisticRegression().fit(X, 2 * y - 1)
    assert_array_equal(classifiers.predict_sign(X, model.coef_[0], model.intercept_[0]), model.predict(X))


def test_a_score_of_zero_predicts_plus_one_but_is_a_mistake_for_either_label():
    x, w, b = np.array([3.0, -1.0]), np.array([3.0, 4.0]), -5.0
    assert classifiers.predict_sign(x[None], w, b).tolist() == [1]
    assert [classifiers.perceptron_update(x, y, w, b, 1.0).b for y in (-1, 1)] == [-6, -4]


@few
@given(problems())
def test_distance_is_the_shortest_move_to_the_boundary(problem):
    X, _, w, b = problem
    moves = linalg.lstsq(w[None], -(X @ w + b)[None])[0]  # of least norm
    expected = classifiers.predict_sign(X, w, b) * linalg.norm(moves, axis=0)
    assert_allclose(classifiers.signed_distance(X, w, b), expected, atol=1e-10)


@few
@given(problems(), st.sampled_from([0.1, 1.0]))
def test_update_matches_scikit_learn(problem, lr):
    X, y, w, b = problem
    model = Perceptron(eta0=lr).partial_fit(X[:1], [1], classes=[-1, 1])
    model.coef_, model.intercept_ = w[None].copy(), np.array([b])
    model.partial_fit(X[-1:], 2 * y[-1:] - 1)
    ours = classifiers.perceptron_update(X[-1], 2 * y[-1] - 1, w, b, lr)
    assert_allclose(np.append(*ours), np.append(model.coef_, model.intercept_), atol=1e-12)


@few
@given(problems(), st.integers(1, 15))
def test_perceptron_matches_scikit_learn_even_with_ties(problem, passes):
    X, signs = problem[0].round(), 2 * problem[1] - 1
    model = Perceptron(eta0=0.5, max_iter=passes, tol=None, shuffle=False).fit(X, signs)
    ours = classifiers.perceptron_fit(X, signs, 0.5, passes)
    assert_array_equal(np.append(*ours), np.append(model.coef_, model.intercept_))


def test_perceptron_stops_at_a_clean_pass(monkeypatch):
    calls, update = [], classifiers.perceptron_update
    monkeypatch.setattr(classifiers, "perceptron_update", lambda *args: calls.append(args) or update(*args))
    w, b = classifiers.perceptron_fit(np.array([[3.0, 0.0], [1.0, 1.0]]), np.array([1, -1]), 1.0, 1000)
    assert (w.tolist(), b, len(calls)) == ([1, -2], -1, 6)


@settings(max_examples=10)
@given(problems(), st.integers(1, 3))
def test_the_pocket_is_the_first_best_of_scikit_learns_models(problem, passes):
    X, signs = problem[0].round(), 2 * problem[1] - 1
    model, best, most = Perceptron(eta0=0.5), None, 0
    for _, i in np.ndindex(passes, len(X)):
        model.partial_fit(X[[i]], signs[[i]], classes=[-1, 1])
        if (right := np.sum(signs * model.decision_function(X) > 0)) > most:
            best, most = np.append(model.coef_, model.intercept_), right
    assert_array_equal(np.append(*classifiers.pocket_fit(X, signs, 0.5, passes)), best)


def test_the_pocket_by_hand():
    X, y = np.array([[-3.0], [2], [4], [3]]), np.array([1, -1, 1, 1])
    assert [np.r_[classifiers.pocket_fit(X, y, 1.0, passes)].tolist() for passes in (2, 3)] == [[-3, 1], [-1, 5]]
    assert np.r_[classifiers.perceptron_fit(X, y, 1.0, 3)].tolist() == [1, 5]


class Mendings(Reporting):
    """The shares that the handout's own code earns, with each mend. Straight to the tests, to try many secrets."""

    def perform(self, grader):
        cells = built_cells(TEMPLATE.assignment("hw3"), "release")
        (given,) = [cell.source.split("\n\n\n")[0] for cell in cells if cell.source.startswith("def colleagues_fit")]
        copied = ("fewest = w, b, wrong", "fewest = w.copy(), b, wrong")
        goes_on = ("    changed = True", "changed = True")
        versions = {
            "neither": given,
            "copied": given.replace(*copied),
            "goes on": given.replace(*goes_on),
            "both": given.replace(*copied).replace(*goes_on),
            "no pocket": "colleagues_fit = perceptron_fit",
        }
        shares = {name: set() for name in versions}
        for secret in range(20):
            grader.suite.use_secret(f"pocket {secret}")
            for name, code in versions.items():
                exec(code, names := {"np": np, "perceptron_fit": classifiers.perceptron_fit})
                trial = Trial(grader.suite.oracles["pocket_fit"], partial(run_locally, names["colleagues_fit"]))
                verdicts = grader.suite.run("pocket_fit", trial)
                earned = sum(each.weight for each in verdicts if not each.failure)
                shares[name].add(earned / sum(each.weight for each in verdicts))
        return {name: sorted(found) for name, found in shares.items()}


@pytest.mark.slow
def test_the_colleagues_code_earns_nothing_and_each_mend_earns_the_same_under_every_secret():
    handout = TEMPLATE.assignment("hw3").notebook("release").read_bytes()
    assert finished(TEMPLATE.assignment("hw3"), handout, [Mendings()]) == [
        {"neither": [0], "copied": [3 / 8], "goes on": [2 / 8], "both": [1], "no pocket": [0]}
    ]


@given(arrays.arrays(float, arrays.array_shapes(min_dims=0, max_dims=3), elements=st.floats(-1000, 1000)))
def test_sigmoid_matches_scipy_without_overflow(z):
    with np.errstate(over="raise", invalid="raise"):
        ours = classifiers.sigmoid(z)
    assert ours.shape == z.shape
    assert_allclose(ours, special.expit(z), rtol=1e-12, atol=1e-300, equal_nan=False)


@few
@given(problems())
def test_log_loss_matches_scikit_learn(problem):
    X, y, w, b = problem
    p = special.expit(X @ w + b)
    assert classifiers.log_loss(y, p) == pytest.approx(metrics.log_loss(y, p))


@pytest.mark.parametrize("label", [0, 1])
def test_log_loss_of_certainty(label):
    assert classifiers.log_loss(np.array([label]), np.array([float(label)])) == 0
    assert classifiers.log_loss(np.array([label]), np.array([1.0 - label])) == pytest.approx(15 * np.log(10))


@few
@given(problems())
def test_gradient_matches_finite_differences(problem):
    X, y, w, b = problem

    def loss(theta):
        return -special.log_expit((2 * y - 1) * (X @ theta[:-1] + theta[-1])).mean()

    measured = optimize.approx_fprime(np.append(w, b), loss)
    assert_allclose(np.append(*classifiers.logistic_gradient(X, y, w, b)), measured, atol=1e-5)


@settings(max_examples=5)
@given(problems())
def test_descent_reaches_the_unpenalised_optimum(problem):
    X, y, _, _ = problem
    # Points around the origin that carry both labels make the optimum finite and well conditioned.
    both = np.vstack([np.eye(X.shape[1]), -np.eye(X.shape[1])]) * 2
    X, y = np.vstack([X, both, both]), np.concatenate([y, np.repeat([0, 1], len(both))])
    model = LogisticRegression(C=1e12, tol=1e-10).fit(X, y)
    ours = classifiers.logistic_fit(X, y, 1.0, 1500)
    assert_allclose(np.append(*ours), np.append(model.coef_, model.intercept_), atol=1e-4)

"""Homework 5: its reference against scikit-learn and imbalanced-learn, and its statistical tests against SciPy."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from kit import ROOT, TEMPLATE
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_class_weight

from autograder.hw5 import chance, frauds, segments
from lingrade.notebooks.cells import built_cells
from lingrade.suite.catalogue import load_catalogue
from reference import imbalance

few = settings(max_examples=25)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def label_pairs(n_classes):
    label = st.integers(0, n_classes - 1)
    return st.lists(st.tuples(label, label), min_size=1, max_size=30).map(lambda pairs: np.array(pairs).T)


@few
@given(label_pairs(4))
def test_confusion_matrix(pairs):
    expected = metrics.confusion_matrix(*pairs, labels=range(4))
    np.testing.assert_array_equal(imbalance.confusion_matrix(*pairs, 4), expected)


@few
@given(label_pairs(2))
def test_classification_metrics(pairs):
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(*pairs, average="binary", zero_division=0)
    expected = {"accuracy": metrics.accuracy_score(*pairs), "precision": precision, "recall": recall, "f1": f1}
    assert imbalance.classification_metrics(*pairs) == pytest.approx(expected)


@few
@given(st.lists(st.integers(1, 20), min_size=2, max_size=5), generators)
def test_balanced_class_weights(counts, rng):
    classes = np.arange(len(counts))
    y = rng.permutation(np.repeat(classes, counts))
    expected = compute_class_weight("balanced", classes=classes, y=y)
    np.testing.assert_allclose(imbalance.balanced_class_weights(y), expected)


@few
@given(generators)
def test_best_threshold_with_ties_and_equal_probabilities(rng):
    y, p, thresholds = rng.integers(2, size=10), rng.integers(5, size=10) / 5, np.arange(1, 6) / 5
    f1 = np.array([metrics.f1_score(y, p >= t, zero_division=0) for t in thresholds])
    assert imbalance.best_threshold(y, p, thresholds) == thresholds[np.isclose(f1, f1.max())].min()


@few
@given(st.integers(1, 15), st.integers(1, 15), generators)
def test_undersample(zeros, ones, rng):
    y = rng.permutation(np.repeat([0, 1], [zeros, ones]))
    X = np.arange(len(y), dtype=float)[:, None]
    X_kept, y_kept = imbalance.undersample(X, y, rng)
    assert Counter(y_kept) == Counter(RandomUnderSampler(random_state=0).fit_resample(X, y)[1])
    assert len(np.unique(X_kept)) == len(X_kept)
    np.testing.assert_array_equal(y[X_kept[:, 0].astype(int)], y_kept)


@pytest.mark.parametrize("k", [2, 4])
def test_smote_draws_as_imbalanced_learn_does_and_the_suite_accepts_both(k):
    rng, n, n_new = np.random.default_rng(k), 10, 3000
    X = segments.telling(rng, n, 3, k)
    table, y = np.vstack([X, np.zeros((n + n_new, 3))]), np.repeat([1, 0], [n, n + n_new])
    theirs = SMOTE(k_neighbors=k, random_state=0).fit_resample(table, y)[0][len(table) :]
    ours = imbalance.smote(X, n_new, k, rng)
    for direction in rng.normal(size=(5, 3)):
        assert stats.ks_2samp(ours @ direction, theirs @ direction).pvalue > 1e-3

    near = segments.ranked(X, 1, k) / (n * k)
    for points in (ours, theirs):
        traced = segments.trace(points, X)
        assert segments.on_segments(points, *segments.moves(X, k)).all()
        assert chance.is_uniform(np.abs(2 * traced.gap - 1))
        for i, j in np.argwhere(near):
            assert chance.is_plausible(traced.counts(n)[i, j], n_new, near[i, j] + near[j, i])


@pytest.mark.parametrize(("trials", "p"), [(1200, 1 / 40), (1200, 1 / 8), (160, 1 / 4)])
def test_a_fair_count_is_rejected_less_often_than_promised_and_none_at_all_is_rejected(trials, p):
    rejected = [count for count in range(trials + 1) if not chance.is_plausible(count, trials, p)]
    assert 0 in rejected
    assert stats.binom.pmf(rejected, trials, p).sum() <= chance.RISK


@pytest.mark.parametrize("n", [300, 1200])
def test_uniform_values_are_rejected_less_often_than_promised(n):
    samples = (np.linspace(0, top, n) for top in np.arange(1, 0, -0.002))
    mildest = next(values for values in samples if not chance.is_uniform(values))
    assert stats.kstest(mildest, "uniform").pvalue <= chance.RISK


def test_smote_mistakes_are_recognised_whatever_they_draw():
    """`lingrade check` runs each with the very draws that it is compared with, so it never needs the recognisers."""
    rng = np.random.default_rng(0)
    X = segments.telling(rng, 10, 4, 4)
    for variant in load_catalogue(ROOT, "hw5"):
        if variant.exercise == "smote" and variant.explanation and "Your function fails" not in variant.explanation:
            for function, expected in ((variant.function, True), (imbalance.smote, False)):
                assert bool(variant.recognise(function(X, 1200, 4, rng), X, 1200, 4, rng)) == expected, variant


@few
@given(generators, st.sampled_from([1, 30]))
def test_weighted_fit(rng, fraud_weight):
    X, y, X_new, _ = frauds.draw_table(rng)
    weights = np.where(y == 1, fraud_weight, 1)
    w, b = imbalance.weighted_fit(X, y, weights)
    # Ours penalises the intercept too, so here it is a column.
    model = LogisticRegression(C=1e5 / weights.sum(), fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    model.fit(np.c_[X, np.ones(len(X))], y, sample_weight=weights)
    np.testing.assert_allclose(np.append(w, b), model.coef_[0], atol=1e-5)
    expected = model.predict_proba(np.c_[X_new, np.ones(len(X_new))])[:, 1]
    np.testing.assert_allclose(imbalance.fraud_probability(X_new, w, b), expected, atol=1e-5)


def test_frauds_are_flagged_from_one_chance_in_31():
    """With two values of one feature, the fitted probabilities are their shares of frauds: 1/32 and 1/30."""
    X, y = np.repeat([[0.0], [1.0]], [32, 30], axis=0), np.isin(np.arange(62), [0, 32]).astype(int)
    assert imbalance.flag_frauds(X, y, np.array([[0.0], [1.0]])).tolist() == [0, 1]


def test_cost_ratio_by_hand():
    p = np.array([0.5, 0.01, 0.1])
    assert frauds.cost_ratio([1, 0, 1], p) == pytest.approx(1)
    assert frauds.cost_ratio([1, 1, 0], p) == pytest.approx((0.5 + 0.99 + 3) / (0.5 + 0.3 + 0.9))


@pytest.mark.parametrize("seed", range(5))
def test_the_bars_part_the_approaches(seed):
    tables = frauds.fair_batch(seed)
    p = np.concatenate([table.p_new for table in tables])

    def ratio(threshold, **settings):
        fits = ((LogisticRegression(C=1e3, **settings).fit(X, y), X_new) for X, y, X_new, _ in tables)
        return frauds.cost_ratio(np.concatenate([fit.predict_proba(new)[:, 1] > threshold for fit, new in fits]), p)

    assert max(ratio(1 / 31), ratio(0.5, class_weight={0: 1, 1: 30})) < frauds.TOP_BAR - 0.1
    assert frauds.TOP_BAR + 0.1 < ratio(0.5, class_weight="balanced") < frauds.LOW_BAR - 0.2
    assert min(ratio(0.5), ratio(-1), ratio(2)) > frauds.LOW_BAR + 0.2


def test_the_handout_draws_fits_and_scores_as_the_suite_does():
    given_code = {"np": np}
    for cell in built_cells(TEMPLATE.assignment("hw5"), "release"):
        if "def weighted_fit" in cell.source or "def practice_table" in cell.source:
            exec(cell.source, given_code)
    rng, again = np.random.default_rng(0), np.random.default_rng(0)
    tables = [frauds.draw_table(rng) for _ in range(frauds.N_TABLES)]
    for table in tables:
        np.testing.assert_equal(given_code["practice_table"](again), tuple(table))
        arguments = table.X_train, table.y_train, 1 + table.y_train
        np.testing.assert_equal(given_code["weighted_fit"](*arguments), imbalance.weighted_fit(*arguments))
    flags = np.concatenate([imbalance.flag_frauds(*table[:3]) for table in tables])
    expected = frauds.cost_ratio(flags, np.concatenate([table.p_new for table in tables]))
    assert given_code["practice_ratio"](imbalance.flag_frauds, 0) == pytest.approx(expected)

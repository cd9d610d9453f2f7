import numpy as np
import pytest

from autograder.edges import HUGE, SMALL_DIVISOR

pytestmark = pytest.mark.exercise("gaussian_nb_predict")


def log_scores(X, priors, means, variances):
    return np.log(priors) - np.sum(np.log(2 * np.pi * variances) + (X[:, None] - means) ** 2 / variances, axis=2) / 2


def overlapping(samples, rng, shares, d):
    """Classes that overlap and differ in spread. Many rows are close calls, but none is nearly tied."""
    n_classes = len(shares)
    priors = rng.permutation(shares) / np.sum(shares)
    means = rng.uniform(-1, 1, (n_classes, d)) + samples.data.numbers(d, 2, 5)
    widths = rng.permuted(np.tile(np.geomspace(0.5, 3.5, n_classes), (d, 1)), axis=1).T
    # In the first two features each class keeps its rank, so that the variances' logs cannot cancel.
    widths[:, :2] = widths[:, :1]
    variances = widths * rng.uniform(0.8, 1.25, widths.shape)
    source = rng.integers(n_classes, size=600)
    X = rng.normal(means[source], np.sqrt(variances[source]))
    second, best = np.sort(log_scores(X, priors, means, variances))[:, -2:].T
    clear = np.flatnonzero(best - second > 0.02)
    close = clear[np.argsort((best - second)[clear])[:25]]
    rows = np.concatenate([close, np.setdiff1d(clear, close)[:40]])
    return X[rng.permutation(rows)], samples.labels(n_classes), priors, means, variances


@pytest.mark.weight(2)
def test_densities(check, samples, rng):
    """With equal priors, returns the label of the class under which each row is likeliest."""
    for n_classes, d in ((3, 4), (2, 1), (4, 2)):
        check.matches_reference(*overlapping(samples, rng, np.ones(n_classes), d))


@pytest.mark.weight(3)
def test_priors(check, samples, rng):
    """Weighs in the priors, where classes overlap and some are rare."""
    for shares, d in (([1, 3, 8], 4), ([1, 4], 2), ([1, 2, 4, 7], 5), ([1, 40], 2), ([1, 25], 1)):
        check.matches_reference(*overlapping(samples, rng, np.array(shares) * rng.uniform(0.9, 1.1, len(shares)), d))
    X, *model = overlapping(samples, rng, [2, 1, 5], 3)
    check.matches_reference(X[:1], *model)


@pytest.mark.weight(2)
def test_many_features(check, samples, rng):
    """Stays right with hundreds of features, where the product of the densities is too small to store."""
    # No density exceeds 0.05, so every product is below 1e-390; yet no single density is tiny.
    for n_classes in (2, 3):
        means, deviations = rng.uniform(40, 60, (n_classes, 300)), rng.uniform(8, 12, (n_classes, 300))
        source = rng.permutation(np.repeat(np.arange(n_classes), 2))
        X = means[source] + deviations[source] * rng.uniform(-1, 1, (len(source), 300))
        priors = rng.permutation(np.arange(1, n_classes + 1)) / np.sum(np.arange(1, n_classes + 1))
        check.matches_reference(X, samples.labels(n_classes), priors, means, deviations**2)


def test_far_rows(check, samples, rng):
    """Stays right for rows so far from every class that even one density is too small to store, and in any unit."""
    # Class j is the widest in feature j, so it wins far out along it. The other features point to the next class.
    for n_classes in (3, 4):
        means = 8.0 * np.arange(n_classes)[:, None] + rng.uniform(1, 2, (n_classes, n_classes))
        variances = rng.uniform(0.8, 1.2, means.shape) + 2 * np.eye(n_classes)
        outwards = np.vstack([np.eye(n_classes), -np.eye(n_classes)]) * rng.uniform(300, 500, n_classes)
        X = np.tile(np.roll(means, -1, axis=0), (2, 1)) + outwards
        priors = np.full(n_classes, 1 / n_classes)
        check.matches_reference(rng.permutation(X), samples.labels(n_classes), priors, means, variances)
    for scale in (SMALL_DIVISOR / 2, HUGE):
        X, classes, priors, means, variances = overlapping(samples, rng, [1, 3, 8], 3)
        check.matches_reference(X * scale, classes, priors, means * scale, variances * scale**2)

import numpy as np
import pytest

from autograder.edges import extreme_units
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("line_per_feature")


def test_slopes(check, data):
    """Finds the slope for each column alone."""
    for shape in ("several features", "one feature"):
        check.part("slopes").matches_reference(*data.regression(shape))


def test_lines(check, data):
    """Finds both the slopes and the intercepts, in any unit."""
    for shape in ("several features", "more features than rows"):
        check.matches_reference(*data.regression(shape))
    X, y = data.regression("several features")
    check.matches_reference(X * extreme_units(X.std(axis=0)), y)


@valid_input("line_per_feature")
def no_column_is_constant(X, y):
    return np.ptp(X, axis=0).all()


@mistake("line_per_feature", "`means` is one number for the whole table. Each column needs its own: `axis=0`.")
def one_mean_for_the_table(X, y):
    means = X.mean()
    Xc = X - means
    spreads = np.sum(Xc**2, axis=0)
    slopes = Xc.T @ (y - y.mean()) / spreads
    intercepts = y.mean() - slopes * means
    return slopes, intercepts


@mistake("line_per_feature", "`spreads` squares the raw columns. It should square the centred ones.")
def spreads_not_centred(X, y):
    means = X.mean(axis=0)
    Xc = X - means
    spreads = np.sum(X**2, axis=0)
    slopes = Xc.T @ (y - y.mean()) / spreads
    intercepts = y.mean() - slopes * means
    return slopes, intercepts


@mistake("line_per_feature", "`spreads` is a mean while the numerator is a sum, so the slopes are n times too large.")
def spreads_averaged(X, y):
    means = X.mean(axis=0)
    Xc = X - means
    spreads = np.mean(Xc**2, axis=0)
    slopes = Xc.T @ (y - y.mean()) / spreads
    intercepts = y.mean() - slopes * means
    return slopes, intercepts


@mistake("line_per_feature", "`slopes * means` is added to the mean of `y`. Subtract it.")
def intercept_adds_the_means(X, y):
    means = X.mean(axis=0)
    Xc = X - means
    spreads = np.sum(Xc**2, axis=0)
    slopes = Xc.T @ (y - y.mean()) / spreads
    intercepts = y.mean() + slopes * means
    return slopes, intercepts


@alternative("line_per_feature")
def with_polyfit(X, y):
    slopes, intercepts = np.transpose([np.polyfit(column, y, 1) for column in X.T])
    return slopes, intercepts

"""Regression functions to mend."""

import numpy as np
import pytest

from autograder.edges import HUGE, TINY


@pytest.mark.exercise("forecast_error")
@pytest.mark.parametrize("shape", ["one feature", "several features"])
def test_forecasts(check, data, shape):
    """Gives the RMSE of predicting each row from those before it."""
    for n_forecasts in (3, 4):
        X, y = data.regression(shape)
        check.matches_reference(X, y, len(y) - n_forecasts)
    # The first fit has only as many rows as unknowns. They are set apart, so that it is well determined.
    X, y = data.regression(shape)
    d = X.shape[1]
    X[: d + 1] = X[0] + 2 * np.eye(d + 1, d)
    check.matches_reference(X[: d + 4], y[: d + 4], d + 1)


@pytest.mark.exercise("ridge_training_errors")
@pytest.mark.parametrize("shape", ["several features", "more features than rows"])
def test_training_errors(check, data, shape):
    """Gives the training MSE of the ridge fit for each penalty."""
    for n_penalties in (3, 1):
        check.matches_reference(*data.regression(shape), data.rng.uniform(0.2, 3, n_penalties))
    X, y = data.regression(shape)
    check.matches_reference(X, y / TINY, np.array([TINY, HUGE]))

"""Which shrunk inputs the statements still cover."""

import numpy as np

from lingrade.suite import valid_input


def varies(values):
    """In every column. The deviation of equal numbers can come out as rounding noise, so it is no guide."""
    return np.all(np.ptp(values, axis=0) > 0)


@valid_input("r_squared")
def targets_vary(y_true, y_pred):
    return varies(y_true)


@valid_input("normal_equation")
def columns_are_independent(X, y):
    """By enough that inverting `A.T @ A` is as good as any other method."""
    A = np.column_stack([X, np.ones(len(X))])
    return len(A) >= A.shape[1] and np.linalg.cond(A) < 1e3 and varies(y)


@valid_input("standardize")
def training_columns_vary(X_train, X_test):
    return varies(X_train)

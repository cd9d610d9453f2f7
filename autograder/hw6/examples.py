"""Which small inputs the exercises cover."""

import numpy as np

from lingrade.suite import valid_input

CLEAR = 1e-3  # the least gap between two distances or two scores that a student can be asked to see


@valid_input("knn_vote")
@valid_input("knn_regress")
def has_k_clear_neighbours(X_train, y_train, x, k):
    distances = np.sort(np.linalg.norm(X_train - x, axis=1))
    return k <= len(distances) and np.all(np.diff(distances) > CLEAR)


@valid_input("knn_loo_errors")
def has_clear_neighbours_for_each_row(X, y, max_k):
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2))
    return 1 <= max_k < len(X) and np.all(np.diff(distances) > CLEAR)


@valid_input("gaussian_nb_fit")
def has_classes_and_spread(X, y, var_floor):
    """With one row to a class, every variance is the floor, which hides what went wrong."""
    return len(set(y)) > 1 and any(np.ptp(X[y == label], axis=0).any() for label in set(y))


@valid_input("gaussian_nb_predict")
def is_a_model_with_no_tie(X, classes, priors, means, variances):
    if len(classes) < 2 or abs(priors.sum() - 1) > 1e-12:
        return False
    scores = np.log(priors) - np.sum(np.log(variances) + (X[:, None] - means) ** 2 / variances, axis=2) / 2
    return np.diff(np.sort(scores)[:, -2:]).min() > CLEAR


@valid_input("multinomial_nb_fit")
def has_classes_and_words(X, y, alpha):
    return len(set(y)) > 1 and X.shape[1] > 1 and X.any()

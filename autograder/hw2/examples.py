"""Which shrunk inputs the statements still cover, and what is wrong with a lasso's answer."""

import numpy as np

from autograder.hw2.test_lasso_fit import GAP, least_objective, objective
from lingrade.suite import objection, valid_input


@valid_input("ridge_fit")
def has_one_solution(X, y, lam):
    # A constant column or target is allowed, but gives weights of 0 whatever the penalty does.
    if not (np.ptp(X, axis=0).all() and np.ptp(y)):
        return False
    return lam > 0 or (len(X) > X.shape[1] and np.linalg.cond(X - X.mean(axis=0)) < 1e3)


@valid_input("ridge_cv_error")
def every_fold_leaves_a_fit(X, y, lam, n_folds):
    """On a single training row, `w` is 0 whatever `lam` is."""
    return 2 <= n_folds <= len(y) and len(y) - np.ceil(len(y) / n_folds) >= 2


@valid_input("lasso_fit")
def is_as_easy_as_promised(X, y, lam):
    """Within the statement's limits but for the number of rows, since a right method may rely on them."""
    deviations = X.std(axis=0)
    if not (0.01 <= lam <= 30 and np.ptp(y) and np.all((deviations >= 0.5) & (deviations <= 2))):
        return False
    # On few rows, columns can be dependent though no two are alike. An eigenvalue above 0.2 rules out both that and
    # a correlation of 0.8. Means far from 0 would slow a method that does not centre.
    correlations = np.atleast_2d(np.corrcoef(X.T))
    return np.linalg.eigvalsh(correlations)[0] > 0.2 and np.sum((X.mean(axis=0) / deviations) ** 2) <= 6


@valid_input("lam_max")
def columns_vary(X, y):
    """A constant target is allowed, but gives 0 whatever the formula's factors are."""
    return np.ptp(X, axis=0).all() and np.ptp(y) > 0


@objection("lasso_fit", given=least_objective, public=True)
def misses_the_least_objective(answer, X, y, lam, least):
    reached = objective(X, y, lam, *answer)
    if not np.isfinite(reached):
        return "Your `w` and `b` give no finite objective J."
    if reached > (1 + GAP) * least:
        return (
            f"Your `w` and `b` give J = {reached:.4g}. The least possible is {least:.4g}, and yours may be at most "
            f"{GAP:.1%} above that."
        )
    return None

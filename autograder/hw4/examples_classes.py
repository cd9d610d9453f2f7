"""Which small inputs the exercises on many classes cover."""

import numpy as np

from autograder.hw4.problems import CLEAR, is_exact
from lingrade.suite import valid_input


@valid_input("ovr_predict")
def has_no_near_tie(X, W, b):
    return len(b) > 1 and (is_exact(X, W, b) or np.diff(np.sort(X @ W + b)[:, -2:]).min() > CLEAR)


@valid_input("ovo_predict")
def has_a_column_for_each_pair(pair_scores, n_classes):
    return 2 * pair_scores.shape[1] == n_classes * (n_classes - 1)


@valid_input("softmax")
def has_several_classes(scores):
    return scores.shape[-1] > 1


@valid_input("cross_entropy")
def rows_add_up_to_one(y_true, P):
    return P.shape[1] > 1 and np.allclose(P.sum(axis=1), 1, rtol=0, atol=1e-12)

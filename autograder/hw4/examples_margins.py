"""Which small inputs the SVM's exercises cover, and what is wrong with an answer where several are right."""

import numpy as np

from autograder.hw4.problems import CLEAR, is_exact, objective_of_recipe
from autograder.hw4.test_svm_fit import GAP
from lingrade.suite import objection, valid_input
from reference.margins import svm_objective, svm_subgradient

FAR_ABOVE = 1.05  # more than the statement's 2%, which a right method may just miss on a shrunk input


@valid_input("svm_subgradient")
def has_one_corner_at_most(X, y, w, b, C):
    on_edge = np.sum(np.abs(y * (X @ w + b) - 1) < CLEAR)
    return not on_edge or (on_edge == 1 and is_exact(X, w, b))


def corner(X, y, w, b, C):
    """The one row at a margin of exactly 1, the slope without it, and what it would add."""
    on_edge = np.flatnonzero(y * (X @ w + b) == 1)
    if len(on_edge) != 1:
        return None
    row = on_edge[0]
    without = np.append(*svm_subgradient(np.delete(X, row, axis=0), np.delete(y, row), w, b, C))
    return row, without, -C * y[row] * np.append(X[row], 1)


@objection("svm_subgradient", given=corner, public=True)
def neither_choice(answer, X, y, w, b, C, choice):
    if not choice:
        return None
    (row, without, pull), yours = choice, np.append(*answer)
    share = np.clip((yours[-1] - without[-1]) / pull[-1], 0, 1)  # any share in between is a subgradient too
    if np.allclose(yours, without + share * pull, atol=1e-5):
        return None
    left_out, counted = _written(without), _written(without + pull)
    return f"Row {row} has a margin of exactly 1. Leaving it out gives {left_out}; counting it gives {counted}."


def _written(slope):
    *dw, db = (f"{value + 0.0:g}" for value in slope)
    return f"`dw = [{', '.join(dw)}]` and `db = {db}`"


@valid_input("svm_fit")
def suits_the_recipe(X, y, C):
    if len(set(y)) < 2 or np.abs(X).max() > 5 or not 0.1 <= C <= 3 or len(np.unique(X, axis=0)) < len(X):
        return False
    # The recipe's last steps still cost a little hinge loss, which must be small beside the objective.
    return objective_of_recipe(X, y, C) >= C / 4


@objection("svm_fit", given=objective_of_recipe, public=True)
def objective_too_high(answer, X, y, C, reachable):
    if not np.isfinite(np.append(*answer)).all():
        return "`w` or `b` is NaN or infinite."
    yours = svm_objective(X, y, answer.w.astype(float), float(answer.b), C)
    if yours <= (FAR_ABOVE if len(X) < 10 else 1 + GAP) * reachable:
        return None
    return (
        f"Your `w` and `b` have an objective of {yours:.4g}. It should be at most 2% above the least possible, "
        f"and the recipe reaches {reachable:.4g}."
    )


@valid_input("support_vectors")
def is_clear_of_the_limit(X, y, w, b, tol):
    return is_exact(X, w, b, tol) or np.abs(y * (X @ w + b) - 1 - tol).min() > CLEAR

import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake, valid_input

pytestmark = pytest.mark.exercise("ridge_towards")


def problem(data, shape):
    X, y = data.regression(shape)
    return X, y, data.rng.uniform(1.5, 3), data.numbers(X.shape[1])


@pytest.mark.weight(2)
def test_weights(check, data):
    """Finds the `w` that is drawn towards `v`."""
    for shape in ("several features", "one feature"):
        check.part("w").matches_reference(*problem(data, shape))


@pytest.mark.weight(2)
def test_model(check, data):
    """Finds both `w` and an unpenalised `b`."""
    for shape in ("several features", "one feature"):
        check.matches_reference(*problem(data, shape))


def test_few_rows(check, data):
    """Finds `w` with more features than rows, for `lam` from tiny to huge."""
    for _ in range(2):
        check.part("w").matches_reference(*problem(data, "more features than rows"))
    for scale in (TINY, HUGE):
        X, y, lam, v = problem(data, "more features than rows")
        check.part("w").matches_reference(X, y, lam * scale, v)


@valid_input("ridge_towards")
def has_a_penalty(X, y, lam, v):
    return lam > 0


@mistake(
    "ridge_towards", "This is the homework's `ridge_fit`: `v` has no effect. Add `n * lam * v` to the right-hand side."
)
def as_in_the_homework(X, y, lam, v):
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_towards", "The right-hand side gains `lam * v`. It should gain `n * lam * v`.")
def pull_without_n(X, y, lam, v):
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc + lam * v)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_towards", "The penalty is n times too weak. Both sides of the equation have `n * lam`.")
def penalty_without_n(X, y, lam, v):
    d = X.shape[1]
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + lam * np.eye(d), Xc.T @ yc + lam * v)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_towards", "The weights are drawn towards `-v`. Add `n * lam * v` to the right-hand side.")
def pull_subtracted(X, y, lam, v):
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc - n * lam * v)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_towards", "`v` is added to the weights of a plain ridge fit. It belongs in the equation, as `n * lam * v`."
)
def adds_v_afterwards(X, y, lam, v):
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc) + v
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_towards", "`w` is solved from the raw `X` and `y`, as if there were no intercept. Centre them first.")
def nothing_centred(X, y, lam, v):
    n, d = X.shape
    w = np.linalg.solve(X.T @ X + n * lam * np.eye(d), X.T @ y + n * lam * v)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_towards", "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`.")
def intercept_is_the_mean(X, y, lam, v):
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc + n * lam * v)
    return w, y.mean()


@alternative("ridge_towards")
def by_fitting_the_change(X, y, lam, v):
    A = np.column_stack([X, np.ones(len(X))])
    change = np.linalg.inv(A.T @ A / len(y) + np.diag([lam] * len(v) + [0])) @ A.T @ (y - X @ v) / len(y)
    return v + change[:-1], change[-1]

import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("ridge_towards")
def base(X, y, lam, v):
    n, d = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(d), Xc.T @ yc + n * lam * v)
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "This is the homework's `ridge_fit`: `v` has no effect. Add `n * lam * v` to the right-hand side.",
    {"Xc.T @ yc + n * lam * v": "Xc.T @ yc"},
)
base.mistake("The right-hand side gains `lam * v`. It should gain `n * lam * v`.", {"n * lam * v": "lam * v"})
base.mistake(
    "The penalty is n times too weak. Both sides of the equation have `n * lam`.",
    {"n, d = X.shape": "d = X.shape[1]", "n * lam * np.eye(d)": "lam * np.eye(d)", "n * lam * v": "lam * v"},
)
base.mistake(
    "The weights are drawn towards `-v`. Add `n * lam * v` to the right-hand side.",
    {"Xc.T @ yc + n * lam * v": "Xc.T @ yc - n * lam * v"},
)


@mistake(
    "ridge_towards",
    "`v` is added to the weights of a plain ridge fit. It belongs in the equation, as `n * lam * v`.",
    credit="none",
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


base.mistake(
    "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`.",
    {"y.mean() - X.mean(axis=0) @ w": "y.mean()"},
    credit="one slip",
)


@alternative("ridge_towards")
def by_fitting_the_change(X, y, lam, v):
    A = np.column_stack([X, np.ones(len(X))])
    change = np.linalg.inv(A.T @ A / len(y) + np.diag([lam] * len(v) + [0])) @ A.T @ (y - X @ v) / len(y)
    return v + change[:-1], change[-1]

import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("ridge_per_feature")
def base(X, y, lams):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * np.diag(lams), Xc.T @ yc)
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "This is the homework's `ridge_fit`, with the mean penalty for every feature. Put `lams` on the diagonal.",
    {"len(y) * np.diag(lams)": "len(y) * lams.mean() * np.eye(len(lams))"},
)
base.mistake(
    "The penalties are n times too weak. The diagonal gains `n * lams`.", {"len(y) * np.diag(lams)": "np.diag(lams)"}
)
base.mistake(
    "`n * lams` is added to every row of the matrix. It belongs on the diagonal alone: use `np.diag`.",
    {"np.diag(lams)": "lams"},
)
base.mistake(
    "`lams` is squared. The penalty squares the weights, but not `lams`.", {"np.diag(lams)": "np.diag(lams**2)"}
)


@mistake(
    "ridge_per_feature", "`w` is solved from the raw `X` and `y`, as if there were no intercept. Centre them first."
)
def nothing_centred(X, y, lams):
    w = np.linalg.solve(X.T @ X + len(y) * np.diag(lams), X.T @ y)
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`.",
    {"y.mean() - X.mean(axis=0) @ w": "y.mean()"},
    credit="one slip",
)


@alternative("ridge_per_feature")
def with_extra_rows(X, y, lams):
    n, d = X.shape
    A = np.block([[X, np.ones((n, 1))], [np.diag(np.sqrt(n * lams)), np.zeros((d, 1))]])
    theta = np.linalg.lstsq(A, np.r_[y, np.zeros(d)])[0]
    return theta[:-1], theta[-1]

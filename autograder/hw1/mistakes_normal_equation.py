import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regression import normal_equation


@base_solution("normal_equation")
def base(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]


@mistake(
    "normal_equation",
    "No intercept is fitted, so the plane is forced through the origin. Add a column of ones to `X`.",
)
def no_intercept(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y), 0.0


@mistake(
    "normal_equation",
    "`w` is fitted without an intercept and `b` is worked out afterwards. They depend on each other: add a "
    "column of ones and solve for both at once.",
)
def intercept_afterwards(X, y):
    w = np.linalg.solve(X.T @ X, X.T @ y)
    return w, np.mean(y - X @ w)


base.mistake(
    "The column of ones comes first, but `b` is read from the last entry of the solution. The intercept is "
    "where its column is.",
    {"[X, np.ones(len(X))]": "[np.ones(len(X)), X]"},
)
base.mistake(
    "The column of ones comes last, but `b` is read from the first entry of the solution. The intercept is "
    "where its column is.",
    {"theta[:-1], theta[-1]": "theta[1:], theta[0]"},
    credit="one slip",
)


@mistake(
    "normal_equation",
    "`b` is the mean of `y`, which is the intercept only for centred features. For `X` as given, it is "
    "`y.mean() - X.mean(axis=0) @ w`.",
    credit="one slip",
)
def intercept_of_centred_data(X, y):
    centred = X - X.mean(axis=0)
    return np.linalg.solve(centred.T @ centred, centred.T @ y), y.mean()


base.mistake(
    "`** -1` or `1 /` inverts each entry by itself, which is not the inverse of a matrix. Use `np.linalg.solve`.",
    {"np.linalg.solve(A.T @ A, A.T @ y)": "(A.T @ A) ** -1 @ A.T @ y"},
    credit="one slip",
)
base.mistake(
    "The right values come back as `(b, w)`. Return `(w, b)`.", {"theta[:-1], theta[-1]": "theta[-1], theta[:-1]"}
)
base.mistake(
    "`b` is a slice, so an array of one entry. Index it, as in `theta[-1]`, to get a number.",
    {"theta[-1]": "theta[-1:]"},
)
base.mistake(
    "`A.T @ A` is multiplied in, not inverted. Solve the system with `np.linalg.solve`.",
    {"np.linalg.solve(A.T @ A, A.T @ y)": "A.T @ A @ A.T @ y"},
    credit="none",
)


def keeps_intercept_in_w(answer, X, y):
    w, b = normal_equation(X, y)
    return np.size(answer[0]) == len(w) + 1 and any(
        np.allclose(answer[0], theta) for theta in (np.r_[w, b], np.r_[b, w])
    )


base.mistake(
    "`w` is the whole solution, intercept included. Slice that entry off, leaving `d` weights.",
    {"theta[:-1]": "theta"},
    recognise=keeps_intercept_in_w,
)


def is_unsplit(answer, X, y):
    return isinstance(answer[0], float) and keeps_intercept_in_w([answer], X, y)


base.mistake(
    "The solution is right, but comes back as one vector. Split it, and return the pair `(w, b)`.",
    {"theta[:-1], theta[-1]": "theta"},
    recognise=is_unsplit,
    credit="one slip",
)


def is_wrong_slice(answer, X, y):
    if answer is None:  # a fixed index, on a solution that is too short for it
        return X.shape[1] == 1
    w, b = normal_equation(X, y)
    taken = np.ravel(answer[0])
    return len(taken) < len(w) and np.isclose(taken[:, None], np.r_[w, b]).any(axis=1).all() if len(w) > 1 else True


base.mistake(
    "The system is solved correctly, but `w` takes too few entries of the solution. Take all but the intercept's, "
    "whatever `d` is.",
    {"theta[:-1]": "theta[:2]"},
    recognise=is_wrong_slice,
)


def only_intercept_is_wrong(answer, X, y):
    w, b = normal_equation(X, y)
    return (
        np.shape(answer[0]) == w.shape
        and np.allclose(answer[0], w)
        and np.ndim(answer[1]) == 0
        and abs(answer[1] - b) > 1e-6
    )


base.mistake(
    "`w` is right but `b` is not. It is the solution's entry for the column of ones, and equals `y.mean() - "
    "X.mean(axis=0) @ w`.",
    {"theta[-1]": "theta[0]"},
    recognise=only_intercept_is_wrong,
)


@mistake(
    "normal_equation",
    "`w` is fitted without an intercept and `b` is just the mean of `y`. Add a column of ones and solve for both at "
    "once.",
)
def mean_as_intercept(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y), y.mean()


@mistake(
    "normal_equation",
    "The system has no column of ones, so the last feature's weight is taken for `b`. Solve with `A`, not `X`.",
)
def last_weight_as_intercept(X, y):
    theta = np.linalg.solve(X.T @ X, X.T @ y)
    return theta[:-1], theta[-1]


@mistake(
    "normal_equation",
    "Each weight is the slope of `y` on that feature alone, which ignores how the features move together. Solve for "
    "all at once.",
)
def feature_by_feature(X, y):
    centred = X - X.mean(axis=0)
    w = centred.T @ y / np.sum(centred**2, axis=0)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "normal_equation",
    "`y` is centred but `X` is not. Centre both, or add a column of ones to `X`.",
    recognise=lambda answer, X, y: np.allclose(answer[0], np.linalg.solve(X.T @ X, X.T @ (y - y.mean()))),
)
def target_centred(X, y):
    w = np.linalg.solve(X.T @ X, X.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "The inverse is multiplied entry by entry, with `*`, which leaves a table. Use `@`.",
    {"np.linalg.solve(A.T @ A, A.T @ y)": "np.linalg.inv(A.T @ A) * (A.T @ y)"},
)


def is_penalised(answer, X, y):
    """With a penalty, the gradient of RSS is a positive multiple of the weights, and not zero."""
    w, b = answer
    pull = X.T @ (y - X @ w - b) / w
    return pull[0] > 1e-9 and np.allclose(pull, pull[0], rtol=1e-3, atol=0)


base.mistake(
    "The weights are shrunk, as by adding a number to the diagonal of `A.T @ A`. Solve the equations as they stand.",
    {"A.T @ A": "A.T @ A + 0.1 * np.eye(A.shape[1])"},
    recognise=is_penalised,
    credit="one slip",
)


@alternative("normal_equation")
def with_inverse(X, y):
    A = np.hstack([np.ones((X.shape[0], 1)), X])
    theta = np.linalg.inv(A.T @ A) @ A.T @ y
    return [list(theta[1:]), theta[0]]


@alternative("normal_equation")
def by_centring(X, y):
    w = np.linalg.pinv(X - X.mean(axis=0)) @ (y - y.mean())
    return w, y.mean() - X.mean(axis=0) @ w

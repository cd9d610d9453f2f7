import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("weighted_least_squares")
def base(X, y, c):
    A = np.column_stack([X, np.ones(len(X))])
    C = np.diag(c)
    theta = np.linalg.solve(A.T @ C @ A, A.T @ C @ y)
    return theta[:-1], theta[-1]


base.mistake(
    "This is the homework's `normal_equation`: `c` has no effect. Both sides of the equation need `C`.",
    {
        "C = np.diag(c)": "",
        "theta = np.linalg.solve(A.T @ C @ A, A.T @ C @ y)": "theta = np.linalg.solve(A.T @ A, A.T @ y)",
    },
)
base.mistake(
    "Each row counts `c²` times. Rows that are multiplied by `c` get squared, so they need `sqrt(c)`.",
    {"np.diag(c)": "np.diag(c**2)"},
)
base.mistake(
    "Each row counts `sqrt(c)` times. The diagonal of `C` is `c` itself.", {"np.diag(c)": "np.diag(np.sqrt(c))"}
)
base.mistake("`C` is missing on the right-hand side, which is `A.T @ C @ y`.", {"A.T @ C @ y": "A.T @ y"})
base.mistake("`C` is missing on the left-hand side, which is `A.T @ C @ A`.", {"A.T @ C @ A": "A.T @ A"})


@mistake("weighted_least_squares", "The fit has no intercept. Append a column of ones to `X`.")
def no_intercept(X, y, c):
    C = np.diag(c)
    return np.linalg.solve(X.T @ C @ X, X.T @ C @ y), 0.0


base.mistake(
    "`b` is taken from the wrong end of `theta`. It is at the place of the column of ones.",
    {"theta[:-1], theta[-1]": "theta[1:], theta[0]"},
    credit="one slip",
)


@alternative("weighted_least_squares")
def by_weighted_centring(X, y, c):
    means, target = np.average(X, axis=0, weights=c), np.average(y, weights=c)
    w = np.linalg.lstsq((X - means) * np.sqrt(c)[:, None], (y - target) * np.sqrt(c))[0]
    return w, target - means @ w

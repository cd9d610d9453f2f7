import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regularisation import ridge_fit


@base_solution("ridge_fit")
def base(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "The intercept is penalised along with the weights. Centre the data and find `b` afterwards, or put a 0 in the "
    "identity matrix at the place of the column of ones.",
    credit="one slip",
)
def penalises_intercept(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A + len(y) * lam * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


base.mistake(
    "The penalty is n times too weak: this minimises RSS plus the penalty. With the mean squared error, the "
    "diagonal gains `n * lam`.",
    {"len(y) * lam": "lam"},
)


@mistake(
    "ridge_fit",
    "Two things differ from the statement: the intercept is penalised, and the diagonal gains `lam` where it should "
    "gain `n * lam`.",
    credit="two slips",
)
def penalises_intercept_without_n(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


base.mistake(
    "`lam` is divided by n. It should be multiplied: the diagonal gains `n * lam`.", {"len(y) * lam": "lam / len(y)"}
)
base.mistake(
    "`lam` is multiplied by the number of features. n is the number of rows, `X.shape[0]`.", {"len(y)": "X.shape[1]"}
)
base.mistake(
    "The diagonal gains `(n - 1) * lam`, not `n * lam`. Note that `np.cov` divides by n - 1.",
    {"len(y) * lam": "(len(y) - 1) * lam"},
)
base.mistake(
    "The penalty is twice as strong as it should be. Both terms of the gradient have a factor of 2, so it cancels.",
    {"len(y)": "2 * len(y)"},
)
base.mistake(
    "The penalty is half as strong as it should be. Both terms of the gradient have a factor of 2, so it cancels.",
    {"len(y) * lam": "len(y) * lam / 2"},
)
base.mistake("`lam` is squared. The penalty squares the weights, but not `lam`.", {"len(y) * lam": "len(y) * lam**2"})
base.mistake(
    "The penalty is subtracted from the diagonal, which rewards large weights. Add it.",
    {"+ len(y) * lam * np.eye(X.shape[1])": "- len(y) * lam * np.eye(X.shape[1])"},
)
base.mistake(
    "`n * lam` is added to every entry of the matrix. It belongs on the diagonal alone: multiply it by `np.eye(d)`.",
    {"len(y) * lam * np.eye(X.shape[1])": "len(y) * lam"},
    credit="one slip",
)


@mistake("ridge_fit", "This is plain least squares: `lam` has no effect. Add `n * lam` to the diagonal.")
def no_penalty(X, y, lam):
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`, with the means taken "
    "before centring.",
    {"y.mean() - X.mean(axis=0) @ w": "y.mean()"},
    credit="one slip",
)
base.mistake(
    "`w` is right, but `b` is 0, the intercept of the centred data. Work it out from the means of the original `X` "
    "and `y`.",
    {"y.mean() - X.mean(axis=0) @ w": "0.0"},
    credit="one slip",
)
base.mistake(
    "`mean(X) @ w` is added to the mean of `y`. Subtract it.",
    {"y.mean() - X.mean(axis=0) @ w": "y.mean() + X.mean(axis=0) @ w"},
)
base.mistake(
    "`b` lacks the mean of `y`. Take that mean before centring `y`.",
    {"y.mean() - X.mean(axis=0) @ w": "-X.mean(axis=0) @ w"},
)
base.mistake(
    "`b` is an array, because `*` multiplies entry by entry. Use `@` between the column means and `w`.",
    {"X.mean(axis=0) @ w": "X.mean(axis=0) * w"},
)


@mistake(
    "ridge_fit",
    "The fit has no intercept, so it is forced through the origin. Centre `X` and `y`, solve for `w`, then find `b`.",
)
def no_intercept(X, y, lam):
    return np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y), 0.0


@mistake("ridge_fit", "`w` is solved from the raw `X` and `y`, as if there were no intercept. Centre them first.")
def nothing_centred(X, y, lam):
    w = np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "`X.T @ X` is formed from the raw features. Subtract each column's mean from `X` first.")
def features_not_centred(X, y, lam):
    w = np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "One mean is subtracted from the whole of `X`. Each column needs its own: `axis=0`.",
    {"X - X.mean(axis=0)": "X - X.mean()"},
)
base.mistake(
    "One mean of the whole of `X` serves for centring and for `b`. Each column needs its own: `axis=0`.",
    {"X - X.mean(axis=0)": "X - X.mean()", "X.mean(axis=0) @ w": "X.mean() * w.sum()"},
    credit="one slip",
)


@mistake(
    "ridge_fit",
    "The first weight goes unpenalised and the intercept is penalised. The 0 on the diagonal must be at the place "
    "of the column of ones.",
    credit="one slip",
)
def frees_the_wrong_entry(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    penalty = len(y) * lam * np.eye(A.shape[1])
    penalty[0, 0] = 0
    theta = np.linalg.solve(A.T @ A + penalty, A.T @ y)
    return theta[:-1], theta[-1]


base.mistake(
    "The penalty acts on the weights of standardised features, which is another problem. Centre the columns, but do "
    "not rescale them.",
    {"np.eye(X.shape[1])": "np.diag(X.var(axis=0))"},
)
base.mistake(
    "These are the weights of standardised features. Centre the columns, but do not rescale them.",
    {"X - X.mean(axis=0)": "(X - X.mean(axis=0)) / X.std(axis=0)"},
)


@mistake(
    "ridge_fit", "`Xc.T @ yc` is multiplied by the matrix, not by its inverse. Use `np.linalg.solve`.", credit="none"
)
def never_solves(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = (Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1])) @ Xc.T @ (y - y.mean())
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "Only the diagonal of `Xc.T @ Xc` is used, so each weight is fitted as if it were alone. Add `n * lam * "
    "np.eye(d)` to the whole matrix, and check the brackets.",
    {"Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1])": "(Xc.T @ Xc + len(y) * lam) * np.eye(X.shape[1])"},
)


@mistake("ridge_fit", "The matrix is inverted entry by entry, as `1 / A` and `A ** -1` do. Use `np.linalg.solve`.")
def reciprocals_for_inverse(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = (1 / (Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]))) @ Xc.T @ (y - y.mean())
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "`w` is a matrix, because `*` multiplies entry by entry. Use `@` after the inverse, or `np.linalg.solve`.",
)
def inverse_times_entrywise(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.inv(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1])) * (Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "`w` is a matrix, because `/` divides entry by entry. Use `np.linalg.solve`.", credit="one slip")
def divides_by_the_matrix(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = Xc.T @ (y - y.mean()) / (Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "The penalty is added after inverting. Add it to `Xc.T @ Xc` first.")
def penalty_outside_the_inverse(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = (np.linalg.pinv(Xc.T @ Xc) + len(y) * lam * np.eye(X.shape[1])) @ Xc.T @ (y - y.mean())
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "The penalty is added to the singular values, not to their squares. Each factor is `s / (s**2 + n * lam)`.",
    credit="one slip",
)
def singular_values_not_squared(X, y, lam):
    Xc = X - X.mean(axis=0)
    U, s, Vt = np.linalg.svd(Xc, full_matrices=False)
    w = Vt.T @ (s / (s + len(y) * lam) * (U.T @ (y - y.mean())))
    return w, y.mean() - X.mean(axis=0) @ w


base.mistake(
    "`w` is n times too large. If you divide one side of the equation by n, divide the other too.",
    {"Xc.T @ Xc": "Xc.T @ Xc / len(y)", "len(y) * lam": "lam"},
)
base.mistake(
    "The diagonal gains `(n * lam)²`, not `n * lam`. Rows stacked under `X` get squared, so they need `sqrt(n * lam)`.",
    {"len(y) * lam": "(len(y) * lam) ** 2"},
)


def has_another_strength(answer, X, y, lam):
    """Solves the ridge equations with some other number on the diagonal."""
    w, Xc = answer[0], X - X.mean(axis=0)
    pull = Xc.T @ (y - Xc @ w)
    diagonal = pull @ w / (w @ w)
    # With one feature any weight would fit some diagonal, so the other inputs decide.
    return (
        np.allclose(pull, diagonal * w, atol=1e-6)
        and np.isclose(answer[1], np.mean(y - X @ w))
        and not np.allclose(w, ridge_fit(X, y, lam).w)
    )


base.mistake(
    "This is a ridge fit, but with a penalty of another strength. The diagonal of `Xc.T @ Xc` should gain exactly"
    " `n * lam`, where n is the number of rows.",
    {"len(y)": "X.size"},
    recognise=has_another_strength,
)


def has_another_intercept(answer, X, y, lam):
    w, b = ridge_fit(X, y, lam)
    return np.shape(answer[0]) == w.shape and np.allclose(answer[0], w) and not np.allclose(answer[1], b)


base.mistake(
    "`w` is right, but `b` is not. It is the single number `y.mean() - X.mean(axis=0) @ w`, with the means taken "
    "before centring.",
    {"X.mean(axis=0) @ w": "np.mean(X.mean(axis=0) * w)"},
    recognise=has_another_intercept,
)


@alternative("ridge_fit")
def with_ones_column(X, y, lam):
    A = np.column_stack([np.ones(len(X)), X])
    penalty = lam * np.eye(A.shape[1])
    penalty[0, 0] = 0
    theta = np.linalg.inv(A.T @ A / len(y) + penalty) @ A.T @ y / len(y)
    return [list(theta[1:]), theta[0]]


@alternative("ridge_fit")
def with_extra_rows(X, y, lam):
    n, d = X.shape
    A = np.block([[X, np.ones((n, 1))], [np.sqrt(n * lam) * np.eye(d), np.zeros((d, 1))]])
    theta = np.linalg.lstsq(A, np.r_[y, np.zeros(d)])[0]
    return theta[:-1], theta[-1]


@alternative("ridge_fit")
def with_singular_values(X, y, lam):
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    w = Vt.T @ (s / (s**2 + len(y) * lam) * (U.T @ (y - y.mean())))
    return w, np.mean(y - X @ w)

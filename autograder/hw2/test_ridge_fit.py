import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake
from reference.regularisation import ridge_fit

pytestmark = pytest.mark.exercise("ridge_fit")


@pytest.mark.weight(2)
def test_penalty(check, data, rng):
    """On centred data, finds the `w` that minimises `MSE + lam * sum(w²)`."""
    for shape, lam in (("several features", rng.uniform(0.2, 0.6)), ("one feature", rng.uniform(2, 4))):
        X, y = data.regression(shape)
        check.part("w").matches_reference(X - X.mean(axis=0), y - y.mean(), lam)


@pytest.mark.weight(2)
def test_free_intercept(check, data, rng):
    """On data that is not centred, finds `w` and an unpenalised `b`, for `lam` from zero to large."""
    for shape, lam in (
        ("several features", rng.uniform(0.2, 0.6)),
        ("one feature", rng.uniform(1.5, 3)),
        ("several features", rng.uniform(20, 40)),
        ("several features", 0.0),
    ):
        check.matches_reference(*data.regression(shape), lam)


def test_dependent_columns(check, data, rng):
    """Copes with a duplicated or constant column, more features than rows, and a tiny or huge `lam`."""
    X, y = data.regression("several features")
    check.matches_reference(np.column_stack([X, X[:, 0]]), y, rng.uniform(0.2, 0.6))
    check.matches_reference(*data.regression("more features than rows"), rng.uniform(0.2, 0.6))
    check.matches_reference(np.column_stack([X, np.full(len(X), 2.0)]), y, rng.uniform(0.2, 0.6))
    check.matches_reference(*data.regression("more features than rows"), rng.uniform(1, 2) * TINY)
    check.matches_reference(*data.regression("several features"), rng.uniform(1, 2) * HUGE)


@mistake(
    "ridge_fit",
    "The intercept is penalised along with the weights. Centre the data and find `b` afterwards, or put a 0 in the "
    "identity matrix at the place of the column of ones.",
)
def penalises_intercept(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A + len(y) * lam * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


@mistake(
    "ridge_fit",
    "The penalty is n times too weak: this minimises RSS plus the penalty. With the mean squared error, the "
    "diagonal gains `n * lam`.",
)
def penalty_without_n(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "Two things differ from the statement: the intercept is penalised, and the diagonal gains `lam` where it should "
    "gain `n * lam`.",
)
def penalises_intercept_without_n(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


@mistake("ridge_fit", "`lam` is divided by n. It should be multiplied: the diagonal gains `n * lam`.")
def penalty_over_n(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + lam / len(y) * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "`lam` is multiplied by the number of features. n is the number of rows, `X.shape[0]`.")
def penalty_times_d(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + X.shape[1] * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "The diagonal gains `(n - 1) * lam`, not `n * lam`. Note that `np.cov` divides by n - 1.")
def penalty_times_n_minus_one(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + (len(y) - 1) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "The penalty is twice as strong as it should be. Both terms of the gradient have a factor of 2, so it cancels.",
)
def penalty_doubled(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + 2 * len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "The penalty is half as strong as it should be. Both terms of the gradient have a factor of 2, so it cancels.",
)
def penalty_halved(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam / 2 * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "`lam` is squared. The penalty squares the weights, but not `lam`.")
def lam_squared(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam**2 * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "The penalty is subtracted from the diagonal, which rewards large weights. Add it.")
def penalty_subtracted(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc - len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "`n * lam` is added to every entry of the matrix. It belongs on the diagonal alone: multiply it by `np.eye(d)`.",
)
def penalty_on_every_entry(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam, Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "This is plain least squares: `lam` has no effect. Add `n * lam` to the diagonal.")
def no_penalty(X, y, lam):
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "`b` is the mean of `y`, which is right only for centred features. Subtract `mean(X) @ w`, with the means taken "
    "before centring.",
)
def intercept_is_the_mean(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean()


@mistake(
    "ridge_fit",
    "`w` is right, but `b` is 0, the intercept of the centred data. Work it out from the means of the original `X` "
    "and `y`.",
)
def intercept_of_centred_data(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, 0.0


@mistake("ridge_fit", "`mean(X) @ w` is added to the mean of `y`. Subtract it.")
def intercept_adds_the_means(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() + X.mean(axis=0) @ w


@mistake("ridge_fit", "`b` lacks the mean of `y`. Take that mean before centring `y`.")
def intercept_without_target_mean(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, -X.mean(axis=0) @ w


@mistake(
    "ridge_fit", "`b` is an array, because `*` multiplies entry by entry. Use `@` between the column means and `w`."
)
def intercept_not_summed(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) * w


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


@mistake("ridge_fit", "One mean is subtracted from the whole of `X`. Each column needs its own: `axis=0`.")
def one_mean_for_the_table(X, y, lam):
    Xc = X - X.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit", "One mean of the whole of `X` serves for centring and for `b`. Each column needs its own: `axis=0`."
)
def one_mean_throughout(X, y, lam):
    Xc = X - X.mean()
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean() * w.sum()


@mistake(
    "ridge_fit",
    "The first weight goes unpenalised and the intercept is penalised. The 0 on the diagonal must be at the place "
    "of the column of ones.",
)
def frees_the_wrong_entry(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    penalty = len(y) * lam * np.eye(A.shape[1])
    penalty[0, 0] = 0
    theta = np.linalg.solve(A.T @ A + penalty, A.T @ y)
    return theta[:-1], theta[-1]


@mistake(
    "ridge_fit",
    "The penalty acts on the weights of standardised features, which is another problem. Centre the columns, but do "
    "not rescale them.",
)
def standardises(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.diag(X.var(axis=0)), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "These are the weights of standardised features. Centre the columns, but do not rescale them.")
def weights_of_standardised_features(X, y, lam):
    Xc = (X - X.mean(axis=0)) / X.std(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "`Xc.T @ yc` is multiplied by the matrix, not by its inverse. Use `np.linalg.solve`.")
def never_solves(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = (Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1])) @ Xc.T @ (y - y.mean())
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "Only the diagonal of `Xc.T @ Xc` is used, so each weight is fitted as if it were alone. Add `n * lam * "
    "np.eye(d)` to the whole matrix, and check the brackets.",
)
def diagonal_only(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve((Xc.T @ Xc + len(y) * lam) * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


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


@mistake("ridge_fit", "`w` is a matrix, because `/` divides entry by entry. Use `np.linalg.solve`.")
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
)
def singular_values_not_squared(X, y, lam):
    Xc = X - X.mean(axis=0)
    U, s, Vt = np.linalg.svd(Xc, full_matrices=False)
    w = Vt.T @ (s / (s + len(y) * lam) * (U.T @ (y - y.mean())))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake("ridge_fit", "`w` is n times too large. If you divide one side of the equation by n, divide the other too.")
def only_the_left_is_averaged(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc / len(y) + lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


@mistake(
    "ridge_fit",
    "The diagonal gains `(n * lam)²`, not `n * lam`. Rows stacked under `X` get squared, so they need `sqrt(n * lam)`.",
)
def extra_rows_without_root(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + (len(y) * lam) ** 2 * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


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


@mistake(
    "ridge_fit",
    "This is a ridge fit, but with a penalty of another strength. The diagonal of `Xc.T @ Xc` should gain exactly"
    " `n * lam`, where n is the number of rows.",
    recognise=has_another_strength,
)
def another_strength(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + X.size * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


def has_another_intercept(answer, X, y, lam):
    w, b = ridge_fit(X, y, lam)
    return np.shape(answer[0]) == w.shape and np.allclose(answer[0], w) and not np.allclose(answer[1], b)


@mistake(
    "ridge_fit",
    "`w` is right, but `b` is not. It is the single number `y.mean() - X.mean(axis=0) @ w`, with the means taken "
    "before centring.",
    recognise=has_another_intercept,
)
def another_intercept(X, y, lam):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + len(y) * lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - np.mean(X.mean(axis=0) * w)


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

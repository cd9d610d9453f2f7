import numpy as np
import pytest

from autograder.edges import HUGE, TINY
from lingrade.suite import alternative, mistake
from reference.regularisation import ridge_cv_error, ridge_fit

pytestmark = pytest.mark.exercise("ridge_cv_error")


def problem(data, n, n_folds):
    """The noise grows down the table, so it matters which rows share a fold."""
    X = data.features("several features")[:n]
    w, b = data.model(X)
    y = X @ w + b + data.numbers(n, 0.5, 1.5) * np.linspace(0.5, 3, n)
    return X, y, data.rng.uniform(0.1, 0.6), n_folds


@pytest.mark.weight(5)
def test_equal_folds(check, data):
    """Averages the validation MSE over contiguous folds of equal size."""
    for n, n_folds in ((20, 4), (18, 3), (14, 2)):
        check.matches_reference(*problem(data, n, n_folds))


@pytest.mark.weight(2)
def test_unequal_folds(check, data):
    """Where the rows do not divide evenly, the first folds have one extra row, and every fold counts equally."""
    for n, n_folds in ((18, 4), (17, 5), (19, 3)):
        check.matches_reference(*problem(data, n, n_folds))


def test_one_row_per_fold(check, data):
    """Works when there are as many folds as rows, and for tiny and huge targets."""
    for n in (7, 10):
        check.matches_reference(*problem(data, n, n))
    for scale in (TINY, 2 * TINY, HUGE):
        X, y, lam, n_folds = problem(data, 6, 6)
        check.matches_reference(X, y * scale, lam, n_folds)


@mistake(
    "ridge_cv_error",
    "The squared errors of all the rows are averaged together, so larger folds count for more. Take each fold's "
    "MSE, then the plain mean of those.",
)
def pools_the_rows(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.extend((X[fold] @ w + b - y[fold]) ** 2)
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "When the rows do not divide evenly, the last ones are never validated. The first `n % n_folds` folds should "
    "each have one extra row.",
)
def remainder_never_validated(X, y, lam, n_folds):
    size = len(y) // n_folds
    errors = []
    for fold in np.arange(size * n_folds).reshape(n_folds, size):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "When the rows do not divide evenly, the last ones are left out altogether. The first `n % n_folds` folds "
    "should each have one extra row.",
)
def remainder_dropped(X, y, lam, n_folds):
    kept = len(y) - len(y) % n_folds
    X, y = X[:kept], y[:kept]
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "All the rows left over go into the last fold. The first `n % n_folds` folds should each have one extra row.",
)
def remainder_in_last_fold(X, y, lam, n_folds):
    cuts = np.arange(1, n_folds) * (len(y) // n_folds)
    errors = []
    for fold in np.split(np.arange(len(y)), cuts):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "All the rows left over go into the first fold. The first `n % n_folds` folds should each have one extra row.",
)
def remainder_in_first_fold(X, y, lam, n_folds):
    cuts = np.arange(1, n_folds) * (len(y) // n_folds) + len(y) % n_folds
    errors = []
    for fold in np.split(np.arange(len(y)), cuts):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The fold size is rounded up, which leaves the last fold short. The first `n % n_folds` folds should each have "
    "one extra row.",
)
def size_rounded_up(X, y, lam, n_folds):
    cuts = np.arange(1, n_folds) * int(np.ceil(len(y) / n_folds))
    errors = []
    for fold in np.split(np.arange(len(y)), cuts):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The cuts are at multiples of `n / n_folds`, rounded down, which puts the larger folds in other places. The "
    "first `n % n_folds` folds should each have one extra row.",
)
def cuts_rounded_down(X, y, lam, n_folds):
    cuts = np.arange(1, n_folds) * len(y) // n_folds
    errors = []
    for fold in np.split(np.arange(len(y)), cuts):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The cuts are at multiples of `n / n_folds`, rounded, which puts the larger folds in other places. The first `n "
    "% n_folds` folds should each have one extra row.",
)
def cuts_rounded(X, y, lam, n_folds):
    cuts = [round(i * len(y) / n_folds) for i in range(1, n_folds)]
    errors = []
    for fold in np.split(np.arange(len(y)), cuts):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The rows are dealt out to the folds in turn, like cards. Each fold should be a block of consecutive rows.",
)
def interleaved(X, y, lam, n_folds):
    errors = []
    for fold in (np.arange(i, len(y), n_folds) for i in range(n_folds)):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The model is fitted on all the rows, so it has already seen each validation fold. Leave the fold out of the fit.",
)
def fits_on_every_row(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(X, y, lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The error is measured on the rows that the model was fitted on. Measure it on the fold that was left out.",
)
def training_error(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(np.delete(X @ w + b - y, fold) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error", "Each model's error is measured on all the rows. Measure it only on the fold that was left out."
)
def error_on_every_row(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X @ w + b - y) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The model is fitted on one fold and scored on the rest. It should be fitted on the rest and scored on the fold.",
)
def roles_swapped(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(X[fold], y[fold], lam)
        errors.append(np.mean(np.delete(X @ w + b - y, fold) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The model is fitted and scored on the same fold. Fit it on all the other rows.")
def fold_for_both(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(X[fold], y[fold], lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The folds' errors are added up. Divide by `n_folds`.")
def sums_the_folds(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.sum(errors)


@mistake("ridge_cv_error", "The sum of the folds' MSEs is divided by the number of rows. Divide it by `n_folds`.")
def sum_over_n(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.sum(errors) / len(y)


@mistake("ridge_cv_error", "Each fold's squared errors are summed. Take their mean.")
def rss_of_each_fold(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.sum((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "Each fold is scored by its RMSE. Use the MSE, without the root.")
def rmse_of_each_fold(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.sqrt(np.mean((X[fold] @ w + b - y[fold]) ** 2)))
    return np.mean(errors)


@mistake("ridge_cv_error", "Each fold is scored by its mean absolute error. Square the residuals.")
def absolute_errors(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(np.abs(X[fold] @ w + b - y[fold])))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "Each fold's residuals are averaged and then squared, so opposite signs cancel. Square each one first.",
)
def squares_the_mean(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(X[fold] @ w + b - y[fold]) ** 2)
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The validation error includes the penalty. That is only for fitting: score each fold by its MSE alone.",
)
def includes_the_penalty(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2) + lam * w @ w)
    return np.mean(errors)


@mistake("ridge_cv_error", "The predictions leave out the intercept. They are `X @ w + b`.")
def predicts_without_intercept(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, _ = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "Only the first fold's error is returned. Is the `return` indented inside the loop?")
def first_fold_only(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return errors[0]


@mistake(
    "ridge_cv_error",
    "Only the last fold's error is returned. Collect every fold's error inside the loop, then average.",
)
def last_fold_only(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return errors[-1]


@mistake("ridge_cv_error", "The last fold is never validated. The loop should run `n_folds` times.")
def skips_last_fold(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds)[:-1]:
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The result holds each fold's error. Return their mean, a single number.")
def returns_every_error(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return errors


@mistake("ridge_cv_error", "There are always five folds. Use the argument `n_folds`.")
def always_five_folds(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), 5):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "`lam` is multiplied by the number of training rows before the fit. `ridge_fit` does that itself: pass `lam` as "
    "it is.",
)
def lam_times_n(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam * (len(y) - len(fold)))
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "One fold too many gets an extra row. Counting from 0, the larger folds are those with `k < n % n_folds`, not"
    " `<=`.",
)
def one_large_fold_too_many(X, y, lam, n_folds):
    sizes = len(y) // n_folds + (np.arange(n_folds) <= len(y) % n_folds)
    errors = []
    for fold in np.split(np.arange(len(y)), np.cumsum(sizes)[:-1]):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "Every fold starts at row 0. Move the start to the end of the fold before the next round.")
def start_never_moves(X, y, lam, n_folds):
    errors = []
    for fold in (block - block[0] for block in np.array_split(np.arange(len(y)), n_folds)):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "Every fold's squared errors are divided by `n // n_folds`, though some folds have an extra row. Divide by "
    "the fold's own size.",
)
def divides_by_the_smaller_size(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.sum((X[fold] @ w + b - y[fold]) ** 2) / (len(y) // n_folds))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "Each fold's squared errors are divided by the number of all the rows. Divide by the fold's own size.",
)
def fold_over_n(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.sum((X[fold] @ w + b - y[fold]) ** 2) / len(y))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "Each fold's squared errors are divided by the number of training rows. Divide by the fold's own size.",
)
def fold_over_training_size(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.sum((X[fold] @ w + b - y[fold]) ** 2) / (len(y) - len(fold)))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "`~` on an array of row numbers counts from the end; it does not select the other rows. Use a boolean mask, "
    "or `np.delete`.",
)
def inverts_the_indices(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(X[~fold], y[~fold], lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "In NumPy, negative row numbers count from the end; they do not leave rows out. Use a boolean mask, or "
    "`np.delete`.",
)
def negates_the_indices(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(X[-fold], y[-fold], lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "Only the last fold's error is divided by `n_folds`. Add to the total inside the loop, with `+=`, and do not "
    "reset it there.",
)
def total_overwritten(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return errors[-1] / n_folds


@mistake(
    "ridge_cv_error", "Only the first fold's error is divided by `n_folds`. Is the `return` indented inside the loop?"
)
def returns_the_first_share(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return errors[0] / n_folds


@mistake("ridge_cv_error", "The first fold is never validated. The loop should start from 0.")
def skips_first_fold(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds)[1:]:
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The first fold's error is missing from the total. The loop should start from 0.")
def skips_first_fold_but_counts_it(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds)[1:]:
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.sum(errors) / n_folds


@mistake("ridge_cv_error", "The last fold's error is missing from the total. The loop should run `n_folds` times.")
def skips_last_fold_but_counts_it(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds)[:-1]:
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.sum(errors) / n_folds


@mistake("ridge_cv_error", "The sum of the folds' MSEs is divided by `n_folds - 1`. Divide it by `n_folds`.")
def one_fold_fewer_in_the_mean(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.sum(errors) / (n_folds - 1)


@mistake(
    "ridge_cv_error",
    "The intercept has the wrong sign in the residuals. Mind the brackets: they are `y - (X @ w + b)`.",
)
def intercept_subtracted(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((y[fold] - X[fold] @ w + b) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The residuals are averaged without being squared. Square each one first.")
def residuals_not_squared(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(X[fold] @ w + b - y[fold]))
    return np.mean(errors)


@mistake("ridge_cv_error", "The residuals are averaged without being squared. Square each one first.")
def opposite_residuals_not_squared(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(y[fold] - X[fold] @ w - b))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "Every prediction is compared with every target of the fold, as when shapes `(m, 1)` and `(m,)` meet. Keep "
    "both flat.",
)
def column_minus_row(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(((X[fold] @ w + b)[:, None] - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The result is the root of the mean MSE. Return it without the root.")
def root_at_the_end(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.sqrt(np.mean(errors))


@mistake(
    "ridge_cv_error",
    "The fold's features are centred before predicting. `b` already allows for the means: use the raw rows.",
)
def centres_the_fold(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(((X[fold] - X[fold].mean(axis=0)) @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The fold's features are centred before predicting. `b` already allows for the means: use the raw rows.",
)
def centres_by_the_training_rows(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean(((X[fold] - np.delete(X, fold, axis=0).mean(axis=0)) @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The row just after each fold is left out of the fit too. A slice stops before its end, so the rest begins at"
    " `end`, not `end + 1`.",
)
def training_skips_a_row(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        rest = np.r_[: fold[0], fold[-1] + 2 : len(y)]
        w, b = ridge_fit(X[rest], y[rest], lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The fit leaves out only the fold's first row, so it has seen the others. Leave out the whole fold.",
)
def only_one_row_left_out(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold[0], axis=0), np.delete(y, fold[0]), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The fit leaves out row number k, not the rows of fold k. Leave out the whole fold.")
def leaves_out_row_k(X, y, lam, n_folds):
    errors = []
    for k, fold in enumerate(np.array_split(np.arange(len(y)), n_folds)):
        w, b = ridge_fit(np.delete(X, k, axis=0), np.delete(y, k), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake(
    "ridge_cv_error",
    "The fit's penalty uses the number of all the rows. Its n is the number of training rows, as in `ridge_fit`.",
)
def penalty_from_all_rows(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam * len(y) / (len(y) - len(fold)))
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@mistake("ridge_cv_error", "The extra rows go to the last folds. The first `n % n_folds` folds should each have one.")
def larger_folds_last(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y))[::-1], n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


def is_wrong_for_uneven_folds(answer, X, y, lam, n_folds):
    return len(y) % n_folds and np.isfinite(answer) and not np.isclose(answer, ridge_cv_error(X, y, lam, n_folds))


@mistake(
    "ridge_cv_error",
    "The result is right when the rows divide evenly, and wrong otherwise. Print your folds for 11 rows and 4 "
    "folds: they should be rows 0-2, 3-5, 6-8 and 9-10, and each fold's MSE should count equally.",
    recognise=is_wrong_for_uneven_folds,
)
def starts_ignore_the_extra_rows(X, y, lam, n_folds):
    size, extra = divmod(len(y), n_folds)
    errors = []
    for fold in (k * size + np.arange(size + (k < extra)) for k in range(n_folds)):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


@alternative("ridge_cv_error")
def with_slices(X, y, lam, n_folds):
    start, total = 0, 0
    for i in range(n_folds):
        stop = start + len(y) // n_folds + (i < len(y) % n_folds)
        w, b = ridge_fit(np.vstack([X[:start], X[stop:]]), np.concatenate([y[:start], y[stop:]]), lam)
        residuals = y[start:stop] - X[start:stop] @ w - b
        total += residuals @ residuals / (stop - start)
        start = stop
    return total / n_folds


@alternative("ridge_cv_error")
def with_masks(X, y, lam, n_folds):
    fold_of_row = np.sort(np.arange(len(y)) % n_folds)

    def error(held_out):
        w, b = ridge_fit(X[~held_out], y[~held_out], lam)
        return np.square(X @ w + b - y)[held_out].mean()

    return np.mean([error(fold_of_row == i) for i in range(n_folds)])

import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.regularisation import ridge_fit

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
    """Works when there are as many folds as rows."""
    for n in (7, 10):
        check.matches_reference(*problem(data, n, n))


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

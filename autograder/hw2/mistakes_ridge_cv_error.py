import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regularisation import ridge_cv_error, ridge_fit


@base_solution("ridge_cv_error")
def base(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


base.mistake(
    "The squared errors of all the rows are averaged together, so larger folds count for more. Take each fold's "
    "MSE, then the plain mean of those.",
    {"errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))": "errors.extend((X[fold] @ w + b - y[fold]) ** 2)"},
)
base.mistake(
    "When the rows do not divide evenly, the last ones are never validated. The first `n % n_folds` folds should "
    "each have one extra row.",
    {
        "errors = []": "size = len(y) // n_folds\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.arange(size * n_folds).reshape(n_folds, size)",
    },
)
base.mistake(
    "When the rows do not divide evenly, the last ones are left out altogether. The first `n % n_folds` folds "
    "should each have one extra row.",
    {"errors = []": "kept = len(y) - len(y) % n_folds\nX, y = X[:kept], y[:kept]\nerrors = []"},
)
base.mistake(
    "All the rows left over go into the last fold. The first `n % n_folds` folds should each have one extra row.",
    {
        "errors = []": "cuts = np.arange(1, n_folds) * (len(y) // n_folds)\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.split(np.arange(len(y)), cuts)",
    },
)
base.mistake(
    "All the rows left over go into the first fold. The first `n % n_folds` folds should each have one extra row.",
    {
        "errors = []": "cuts = np.arange(1, n_folds) * (len(y) // n_folds) + len(y) % n_folds\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.split(np.arange(len(y)), cuts)",
    },
)
base.mistake(
    "The fold size is rounded up, which leaves the last fold short. The first `n % n_folds` folds should each have "
    "one extra row.",
    {
        "errors = []": "cuts = np.arange(1, n_folds) * int(np.ceil(len(y) / n_folds))\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.split(np.arange(len(y)), cuts)",
    },
)
base.mistake(
    "The cuts are at multiples of `n / n_folds`, rounded down, which puts the larger folds in other places. The "
    "first `n % n_folds` folds should each have one extra row.",
    {
        "errors = []": "cuts = np.arange(1, n_folds) * len(y) // n_folds\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.split(np.arange(len(y)), cuts)",
    },
)
base.mistake(
    "The cuts are at multiples of `n / n_folds`, rounded, which puts the larger folds in other places. The first `n "
    "% n_folds` folds should each have one extra row.",
    {
        "errors = []": "cuts = [round(i * len(y) / n_folds) for i in range(1, n_folds)]\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.split(np.arange(len(y)), cuts)",
    },
)
base.mistake(
    "The rows are dealt out to the folds in turn, like cards. Each fold should be a block of consecutive rows.",
    {"np.array_split(np.arange(len(y)), n_folds)": "(np.arange(i, len(y), n_folds) for i in range(n_folds))"},
    credit="one slip",
)
base.mistake(
    "The model is fitted on all the rows, so it has already seen each validation fold. Leave the fold out of the fit.",
    {"np.delete(X, fold, axis=0), np.delete(y, fold)": "X, y"},
)
# Scoring on rows that the fit has not seen is the point of the exercise.
base.mistake(
    "The error is measured on the rows that the model was fitted on. Measure it on the fold that was left out.",
    {"(X[fold] @ w + b - y[fold]) ** 2": "np.delete(X @ w + b - y, fold) ** 2"},
    credit="none",
)
# Scoring on rows that the fit has not seen is the point of the exercise.
base.mistake(
    "Each model's error is measured on all the rows. Measure it only on the fold that was left out.",
    {"X[fold] @ w + b - y[fold]": "X @ w + b - y"},
    credit="none",
)
base.mistake(
    "The model is fitted on one fold and scored on the rest. It should be fitted on the rest and scored on the fold.",
    {
        "np.delete(X, fold, axis=0), np.delete(y, fold)": "X[fold], y[fold]",
        "(X[fold] @ w + b - y[fold]) ** 2": "np.delete(X @ w + b - y, fold) ** 2",
    },
)
base.mistake(
    "The model is fitted and scored on the same fold. Fit it on all the other rows.",
    {"np.delete(X, fold, axis=0), np.delete(y, fold)": "X[fold], y[fold]"},
)
base.mistake("The folds' errors are added up. Divide by `n_folds`.", {"np.mean(errors)": "np.sum(errors)"})
base.mistake(
    "The sum of the folds' MSEs is divided by the number of rows. Divide it by `n_folds`.",
    {"np.mean(errors)": "np.sum(errors) / len(y)"},
)
base.mistake(
    "Each fold's squared errors are summed. Take their mean.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.sum((X[fold] @ w + b - y[fold]) ** 2)"},
)
base.mistake(
    "Each fold is scored by its RMSE. Use the MSE, without the root.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.sqrt(np.mean((X[fold] @ w + b - y[fold]) ** 2))"},
)
base.mistake(
    "Each fold is scored by its mean absolute error. Square the residuals.",
    {"(X[fold] @ w + b - y[fold]) ** 2": "np.abs(X[fold] @ w + b - y[fold])"},
)
base.mistake(
    "Each fold's residuals are averaged and then squared, so opposite signs cancel. Square each one first.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.mean(X[fold] @ w + b - y[fold]) ** 2"},
)
base.mistake(
    "The validation error includes the penalty. That is only for fitting: score each fold by its MSE alone.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.mean((X[fold] @ w + b - y[fold]) ** 2) + lam * w @ w"},
    credit="one slip",
)
base.mistake(
    "The predictions leave out the intercept. They are `X @ w + b`.", {"w, b": "w, _", "X[fold] @ w + b": "X[fold] @ w"}
)
base.mistake(
    "Only the first fold's error is returned. Is the `return` indented inside the loop?",
    {"np.mean(errors)": "errors[0]"},
)
base.mistake(
    "Only the last fold's error is returned. Collect every fold's error inside the loop, then average.",
    {"np.mean(errors)": "errors[-1]"},
)
base.mistake(
    "The last fold is never validated. The loop should run `n_folds` times.",
    {"np.array_split(np.arange(len(y)), n_folds)": "np.array_split(np.arange(len(y)), n_folds)[:-1]"},
)
base.mistake("The result holds each fold's error. Return their mean, a single number.", {"np.mean(errors)": "errors"})
base.mistake(
    "There are always five folds. Use the argument `n_folds`.",
    {"np.array_split(np.arange(len(y)), n_folds)": "np.array_split(np.arange(len(y)), 5)"},
)
base.mistake(
    "`lam` is multiplied by the number of training rows before the fit. `ridge_fit` does that itself: pass `lam` as "
    "it is.",
    {"np.delete(y, fold), lam": "np.delete(y, fold), lam * (len(y) - len(fold))"},
    credit="one slip",
)
base.mistake(
    "One fold too many gets an extra row. Counting from 0, the larger folds are those with `k < n % n_folds`, not"
    " `<=`.",
    {
        "errors = []": "sizes = len(y) // n_folds + (np.arange(n_folds) <= len(y) % n_folds)\nerrors = []",
        "np.array_split(np.arange(len(y)), n_folds)": "np.split(np.arange(len(y)), np.cumsum(sizes)[:-1])",
    },
    credit="one slip",
)


@mistake(
    "ridge_cv_error",
    "Every fold starts at row 0. Move the start to the end of the fold before the next round.",
    credit="one slip",
)
def start_never_moves(X, y, lam, n_folds):
    errors = []
    for fold in (block - block[0] for block in np.array_split(np.arange(len(y)), n_folds)):
        w, b = ridge_fit(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


base.mistake(
    "Every fold's squared errors are divided by `n // n_folds`, though some folds have an extra row. Divide by "
    "the fold's own size.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.sum((X[fold] @ w + b - y[fold]) ** 2) / (len(y) // n_folds)"},
)
base.mistake(
    "Each fold's squared errors are divided by the number of all the rows. Divide by the fold's own size.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.sum((X[fold] @ w + b - y[fold]) ** 2) / len(y)"},
)
base.mistake(
    "Each fold's squared errors are divided by the number of training rows. Divide by the fold's own size.",
    {"np.mean((X[fold] @ w + b - y[fold]) ** 2)": "np.sum((X[fold] @ w + b - y[fold]) ** 2) / (len(y) - len(fold))"},
    credit="one slip",
)
base.mistake(
    "`~` on an array of row numbers counts from the end; it does not select the other rows. Use a boolean mask, "
    "or `np.delete`.",
    {"np.delete(X, fold, axis=0), np.delete(y, fold)": "X[~fold], y[~fold]"},
    credit="one slip",
)
base.mistake(
    "In NumPy, negative row numbers count from the end; they do not leave rows out. Use a boolean mask, or "
    "`np.delete`.",
    {"np.delete(X, fold, axis=0), np.delete(y, fold)": "X[-fold], y[-fold]"},
    credit="one slip",
)
base.mistake(
    "Only the last fold's error is divided by `n_folds`. Add to the total inside the loop, with `+=`, and do not "
    "reset it there.",
    {"np.mean(errors)": "errors[-1] / n_folds"},
    credit="one slip",
)
base.mistake(
    "Only the first fold's error is divided by `n_folds`. Is the `return` indented inside the loop?",
    {"np.mean(errors)": "errors[0] / n_folds"},
)
base.mistake(
    "The first fold is never validated. The loop should start from 0.",
    {"np.array_split(np.arange(len(y)), n_folds)": "np.array_split(np.arange(len(y)), n_folds)[1:]"},
)
base.mistake(
    "The first fold's error is missing from the total. The loop should start from 0.",
    {
        "np.array_split(np.arange(len(y)), n_folds)": "np.array_split(np.arange(len(y)), n_folds)[1:]",
        "np.mean(errors)": "np.sum(errors) / n_folds",
    },
)
base.mistake(
    "The last fold's error is missing from the total. The loop should run `n_folds` times.",
    {
        "np.array_split(np.arange(len(y)), n_folds)": "np.array_split(np.arange(len(y)), n_folds)[:-1]",
        "np.mean(errors)": "np.sum(errors) / n_folds",
    },
    credit="one slip",
)
base.mistake(
    "The sum of the folds' MSEs is divided by `n_folds - 1`. Divide it by `n_folds`.",
    {"np.mean(errors)": "np.sum(errors) / (n_folds - 1)"},
    credit="one slip",
)
base.mistake(
    "The intercept has the wrong sign in the residuals. Mind the brackets: they are `y - (X @ w + b)`.",
    {"X[fold] @ w + b - y[fold]": "y[fold] - X[fold] @ w + b"},
    credit="one slip",
)
base.mistake(
    "The residuals are averaged without being squared. Square each one first.",
    {"(X[fold] @ w + b - y[fold]) ** 2": "X[fold] @ w + b - y[fold]"},
)
base.mistake(
    "The residuals are averaged without being squared. Square each one first.",
    {"(X[fold] @ w + b - y[fold]) ** 2": "y[fold] - X[fold] @ w - b"},
    credit="one slip",
)
base.mistake(
    "Every prediction is compared with every target of the fold, as when shapes `(m, 1)` and `(m,)` meet. Keep "
    "both flat.",
    {"X[fold] @ w + b": "(X[fold] @ w + b)[:, None]"},
)
base.mistake(
    "The result is the root of the mean MSE. Return it without the root.",
    {"np.mean(errors)": "np.sqrt(np.mean(errors))"},
)
base.mistake(
    "The fold's features are centred before predicting. `b` already allows for the means: use the raw rows.",
    {"X[fold] @ w": "(X[fold] - X[fold].mean(axis=0)) @ w"},
    credit="one slip",
)
base.mistake(
    "The fold's features are centred before predicting. `b` already allows for the means: use the raw rows.",
    {"X[fold] @ w": "(X[fold] - np.delete(X, fold, axis=0).mean(axis=0)) @ w"},
    credit="one slip",
)


@mistake(
    "ridge_cv_error",
    "The row just after each fold is left out of the fit too. A slice stops before its end, so the rest begins at"
    " `end`, not `end + 1`.",
    credit="one slip",
)
def training_skips_a_row(X, y, lam, n_folds):
    errors = []
    for fold in np.array_split(np.arange(len(y)), n_folds):
        rest = np.r_[: fold[0], fold[-1] + 2 : len(y)]
        w, b = ridge_fit(X[rest], y[rest], lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


base.mistake(
    "The fit leaves out only the fold's first row, so it has seen the others. Leave out the whole fold.",
    {"np.delete(X, fold, axis=0), np.delete(y, fold)": "np.delete(X, fold[0], axis=0), np.delete(y, fold[0])"},
)


@mistake("ridge_cv_error", "The fit leaves out row number k, not the rows of fold k. Leave out the whole fold.")
def leaves_out_row_k(X, y, lam, n_folds):
    errors = []
    for k, fold in enumerate(np.array_split(np.arange(len(y)), n_folds)):
        w, b = ridge_fit(np.delete(X, k, axis=0), np.delete(y, k), lam)
        errors.append(np.mean((X[fold] @ w + b - y[fold]) ** 2))
    return np.mean(errors)


base.mistake(
    "The fit's penalty uses the number of all the rows. Its n is the number of training rows, as in `ridge_fit`.",
    {"np.delete(y, fold), lam": "np.delete(y, fold), lam * len(y) / (len(y) - len(fold))"},
    credit="one slip",
)
base.mistake(
    "The extra rows go to the last folds. The first `n % n_folds` folds should each have one.",
    {"np.arange(len(y))": "np.arange(len(y))[::-1]"},
)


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

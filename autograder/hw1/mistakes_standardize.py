import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("standardize")
def base(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake(
    "standardize",
    "The test rows are scaled by their own mean and deviation, so the same value means different things in "
    "the two sets. Use the training statistics for both.",
)
def own_statistics(X_train, X_test):
    return tuple((X - X.mean(axis=0)) / X.std(axis=0) for X in (X_train, X_test))


@mistake(
    "standardize",
    "The mean and deviation come from both sets together, which leaks the test rows into training. "
    "Use `X_train` alone.",
)
def pooled_statistics(X_train, X_test):
    both = np.vstack([X_train, X_test])
    return tuple((X - both.mean(axis=0)) / both.std(axis=0) for X in (X_train, X_test))


@mistake("standardize", "The deviation divides by n - 1 (`ddof=1`). The exercise asks for n, NumPy's default.")
def sample_deviation(X_train, X_test):
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0, ddof=1)
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "One mean and deviation serve the whole table. Each column needs its own: `axis=0`.")
def no_axis(X_train, X_test):
    mean, deviation = X_train.mean(), X_train.std()
    return (X_train - mean) / deviation, (X_test - mean) / deviation


@mistake("standardize", "The columns are divided by the variance. Divide by its square root.")
def variance(X_train, X_test):
    mean, spread = X_train.mean(axis=0), X_train.var(axis=0)
    return (X_train - mean) / spread, (X_test - mean) / spread


@mistake("standardize", "Only the mean is divided by the deviation. Put brackets round `X - mean`.")
def missing_brackets(X_train, X_test):
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0)
    return X_train - mean / deviation, X_test - mean / deviation


@mistake(
    "standardize",
    "The test rows come back unchanged. If `X_train` is overwritten first, its mean and deviation are by then "
    "0 and 1: save them before scaling anything.",
)
def statistics_after_scaling(X_train, X_test):
    X_train = (X_train - X_train.mean(axis=0)) / X_train.std(axis=0)
    return X_train, (X_test - X_train.mean(axis=0)) / X_train.std(axis=0)


@mistake("standardize", "The means are per column, but one deviation serves the whole table. It needs `axis=0` too.")
def deviation_without_axis(X_train, X_test):
    mean, deviation = X_train.mean(axis=0), X_train.std()
    return (X_train - mean) / deviation, (X_test - mean) / deviation


base.mistake(
    "The deviation is the root of a sum. Divide that sum by n before taking the root.",
    {"X_train.std(axis=0)": "np.sqrt(np.sum((X_train - mean) ** 2, axis=0))"},
    credit="one slip",
)
base.mistake(
    "The deviation divides by n after taking the root. Divide the sum by n first.",
    {"X_train.std(axis=0)": "np.sqrt(np.sum((X_train - mean) ** 2, axis=0)) / len(X_train)"},
    credit="one slip",
)
base.mistake(
    "Every column is scaled by the last column's mean and deviation. Keep a pair for each column.",
    {"X_train.mean(axis=0)": "X_train[:, -1].mean()", "X_train.std(axis=0)": "X_train[:, -1].std()"},
    credit="one slip",
)
base.mistake(
    "Every column is scaled by the first column's mean and deviation. Use `axis=0` to get a pair for each.",
    {"X_train.mean(axis=0)": "X_train[:, 0].mean()", "X_train.std(axis=0)": "X_train[:, 0].std()"},
)
base.mistake(
    "The deviations are per column, but one mean serves the whole table. It needs `axis=0` too.",
    {"X_train.mean(axis=0)": "X_train.mean()"},
)
# Using the training statistics alone is the point of the exercise.
base.mistake(
    "Both sets are scaled by the test rows' mean and deviation. Take them from `X_train`.",
    {"X_train.mean(axis=0)": "X_test.mean(axis=0)", "X_train.std(axis=0)": "X_test.std(axis=0)"},
    credit="none",
)
base.mistake(
    "The test rows are divided by their own deviation. Use the training deviation for both sets.",
    {"(X_test - mean) / deviation": "(X_test - mean) / X_test.std(axis=0)"},
)
# Using the training statistics alone is the point of the exercise.
base.mistake(
    "The test rows are centred on their own mean. Use the training mean for both sets.",
    {"X_test - mean": "X_test - X_test.mean(axis=0)"},
    credit="none",
)
base.mistake(
    "The mean is not subtracted from the test rows. Save it before centring `X_train`, and use it for both.",
    {"(X_test - mean) / deviation": "X_test / deviation"},
)
base.mistake(
    "The test rows are centred but not divided. Save the deviation before scaling `X_train`, and use it for both.",
    {"(X_test - mean) / deviation": "X_test - mean"},
)


@mistake("standardize", "The columns are divided by the deviation, but the mean is never subtracted.")
def not_centred(X_train, X_test):
    deviation = X_train.std(axis=0)
    return X_train / deviation, X_test / deviation


@mistake("standardize", "The columns are centred, but never divided by the deviation.")
def not_divided(X_train, X_test):
    mean = X_train.mean(axis=0)
    return X_train - mean, X_test - mean


@mistake(
    "standardize",
    "The mean is subtracted after dividing. Subtract it first: `(X - mean) / deviation`.",
    credit="one slip",
)
def divides_first(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    return X_train / deviation - mean, X_test / deviation - mean


base.mistake(
    "This is min-max scaling, onto 0 to 1. Subtract the mean and divide by the standard deviation.",
    {"X_train.mean(axis=0)": "X_train.min(axis=0)", "X_train.std(axis=0)": "np.ptp(X_train, axis=0)"},
    credit="none",
)
base.mistake(
    "The columns are divided by their range. Divide by the standard deviation.",
    {"X_train.std(axis=0)": "np.ptp(X_train, axis=0)"},
    credit="none",
)
base.mistake(
    "The columns are divided by the mean absolute deviation. Square, take the mean, then take one root.",
    {"X_train.std(axis=0)": "np.abs(X_train - mean).mean(axis=0)"},
)
base.mistake(
    "The deviation is worked out from the raw values. Subtract the mean before squaring.",
    {"X_train.std(axis=0)": "np.sqrt(np.mean(X_train**2, axis=0))"},
)
base.mistake(
    "The columns are divided by the root of the deviation. `np.std` has already taken the root.",
    {"X_train.std(axis=0)": "np.sqrt(X_train.std(axis=0))"},
)
base.mistake(
    "The columns are centred on the median. Use the mean.", {"X_train.mean(axis=0)": "np.median(X_train, axis=0)"}
)


@mistake(
    "standardize",
    "Each row is standardised, across its features. Work down the columns, with `axis=0`, using the training rows.",
    credit="two slips",
)
def row_by_row(X_train, X_test):
    return tuple((X - X.mean(axis=1)[:, None]) / X.std(axis=1)[:, None] for X in (X_train, X_test))


@alternative("standardize")
def column_by_column(X_train, X_test):
    Z_train, Z_test = X_train.copy(), X_test.copy()
    for j, column in enumerate(X_train.T):
        mean = sum(column) / len(column)
        deviation = (sum((column - mean) ** 2) / len(column)) ** 0.5
        Z_train[:, j], Z_test[:, j] = (column - mean) / deviation, (X_test[:, j] - mean) / deviation
    return Z_train, Z_test


@alternative("standardize")
def with_small_guard(X_train, X_test):
    mean, deviation = np.mean(X_train, 0, keepdims=True), np.std(X_train, 0, keepdims=True) + 1e-8
    return [(X - mean) / deviation for X in (X_train, X_test)]

import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("r_squared")
def base(y_true, y_pred):
    rss = np.sum((y_true - y_pred) ** 2)
    tss = np.sum((y_true - y_true.mean()) ** 2)
    return 1 - rss / tss


@mistake(
    "r_squared",
    "This is the squared correlation, which equals R² only for a least-squares fit on its own training data. "
    "It forgives predictions that are shifted or scaled. Use `1 - RSS/TSS`.",
)
def squared_correlation(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1] ** 2


@mistake("r_squared", "This is `RSS/TSS`, the share left unexplained. R² is 1 minus that.", credit="one slip")
def unexplained_share(y_true, y_pred):
    return np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "TSS is measured around the mean of the predictions. Use the mean of `y_true`.")
def mean_of_predictions(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_pred.mean()) ** 2)


@mistake("r_squared", "TSS is computed from `y_pred`. It is the spread of `y_true` around its own mean.")
def spread_of_predictions(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_pred - y_pred.mean()) ** 2)


@mistake(
    "r_squared",
    "This is the explained sum of squares over TSS, which equals R² only for a least-squares fit on its own "
    "training data. Use `1 - RSS/TSS`.",
)
def explained_share(y_true, y_pred):
    return np.sum((y_pred - y_true.mean()) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "Negative values are cut off at 0. R² is negative when the model is worse than the mean.")
def clipped(y_true, y_pred):
    return max(0, 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2))


@mistake("r_squared", "A mean (MSE) is divided by a sum (TSS). Use two sums, or two means.")
def mean_over_sum(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "A sum (RSS) is divided by a mean (the variance). Use two sums, or two means.", credit="one slip")
def sum_over_mean(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.var(y_true)


@mistake("r_squared", "TSS is the plain sum of squares of `y_true`. Subtract its mean before squaring.")
def uncentred(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum(y_true**2)


@mistake(
    "r_squared",
    "The residuals' variance stands in for their mean square, which forgives a constant offset. Use RSS.",
)
def explained_variance(y_true, y_pred):
    return 1 - np.var(y_true - y_pred) / np.var(y_true)


@mistake("r_squared", "This is `(1 - RSS) / TSS`. Only RSS is divided: `1 - RSS/TSS`.")
def misplaced_bracket(y_true, y_pred):
    return (1 - np.sum((y_true - y_pred) ** 2)) / np.sum((y_true - y_true.mean()) ** 2)


@mistake("r_squared", "The sign is dropped. R² is negative when the model is worse than the mean.")
def absolute(y_true, y_pred):
    return abs(1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2))


@mistake(
    "r_squared", "TSS measures how far `y_pred` lies from the mean. It should measure `y_true`.", credit="one slip"
)
def predictions_around_true_mean(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_pred - y_true.mean()) ** 2)


base.mistake("The fraction is upside down. It is `1 - RSS/TSS`, with TSS below the line.", {"rss / tss": "tss / rss"})
base.mistake(
    "The result is squared. `1 - RSS/TSS` is already R², and may be negative.",
    {"1 - rss / tss": "(1 - rss / tss) ** 2"},
)
base.mistake(
    "`RSS/TSS` is squared. Both are already sums of squares: divide them as they are.",
    {"rss / tss": "(rss / tss) ** 2"},
)
base.mistake(
    "The roots of RSS and TSS are divided, as with norms, or RMSE over a deviation. Square both.",
    {"rss / tss": "np.sqrt(rss / tss)"},
)
base.mistake(
    "MSE is divided by the standard deviation. Divide by its square, the variance.",
    {"rss / tss": "rss / len(y_true) / np.sqrt(tss / len(y_true))"},
    credit="one slip",
)
base.mistake(
    "The variance divides by n - 1 while MSE divides by n, so they do not cancel. Use the sums RSS and TSS.",
    {"rss / tss": "(rss / len(y_true)) / (tss / (len(y_true) - 1))"},
    credit="one slip",
)
base.mistake(
    "RMSE stands where RSS belongs. Use the sum of the squared residuals.",
    {"rss / tss": "np.sqrt(rss / len(y_true)) / tss"},
)
base.mistake(
    "The residuals are added up and then squared. For RSS, square each one first.",
    {"np.sum((y_true - y_pred) ** 2)": "np.sum(y_true - y_pred) ** 2"},
)


@mistake("r_squared", "Absolute values are added up. RSS and TSS are both sums of squares.")
def absolute_gaps(y_true, y_pred):
    rss = np.sum(np.abs(y_true - y_pred))
    tss = np.sum(np.abs(y_true - y_true.mean()))
    return 1 - rss / tss


base.mistake(
    "RSS adds up the residuals' absolute values. It should add up their squares.",
    {"(y_true - y_pred) ** 2": "np.abs(y_true - y_pred)"},
)
base.mistake(
    "TSS adds up absolute distances from the mean. It should add up their squares.",
    {"(y_true - y_true.mean()) ** 2": "np.abs(y_true - y_true.mean())"},
)
base.mistake(
    "TSS is measured around the sum of `y_true`. Divide that sum by n to get the mean.",
    {"y_true.mean()": "y_true.sum()"},
)
base.mistake("TSS is measured around the median of `y_true`. Use its mean.", {"y_true.mean()": "np.median(y_true)"})
base.mistake(
    "In TSS only the mean is squared. Use brackets: `(y_true - mean) ** 2`.",
    {"(y_true - y_true.mean()) ** 2": "y_true - y_true.mean() ** 2"},
)
base.mistake(
    "RSS measures how far `y_pred` lies from the mean. It should measure how far it lies from `y_true`.",
    {"y_true - y_pred": "y_pred - y_true.mean()"},
    credit="none",
)


@mistake("r_squared", "RSS and TSS hold only the last row's terms. Add each term to its total with `+=`.")
def last_row_only(y_true, y_pred):
    rss = (y_true[-1] - y_pred[-1]) ** 2
    tss = (y_true[-1] - y_true.mean()) ** 2
    return 1 - rss / tss


@mistake("r_squared", "This is the correlation between targets and predictions, not R². Use `1 - RSS/TSS`.")
def correlation(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1]


@alternative("r_squared")
def with_variance(y_true, y_pred):
    return 1 - np.mean(np.square(y_pred - y_true)) / np.var(y_true)


@alternative("r_squared")
def with_dot_products(y_true, y_pred):
    residuals = y_true - y_pred
    tss = y_true @ y_true - y_true.sum() ** 2 / len(y_true)
    return np.array((tss - residuals @ residuals) / tss)

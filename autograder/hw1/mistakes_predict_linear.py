import numpy as np

from lingrade.suite import alternative, mistake


@mistake("predict_linear", "The intercept is left out. Add `b` to every prediction.")
def no_intercept(X, w, b):
    return X @ w


@mistake("predict_linear", "The intercept is subtracted. The model is `Xw + b`.")
def subtracts_intercept(X, w, b):
    return X @ w - b


@mistake(
    "predict_linear",
    "`*` multiplies entry by entry and leaves a table. Each row's products must be added up, which `@` does.",
)
def elementwise_product(X, w, b):
    return X * w + b


@mistake(
    "predict_linear",
    "`b` is added once for every feature. Add it once, after summing over the features.",
    credit="one slip",
)
def intercept_inside_sum(X, w, b):
    return np.sum(X * w + b, axis=1)


@mistake(
    "predict_linear",
    "The sum runs down the columns. A prediction sums across one row, which is `axis=1`.",
    credit="one slip",
)
def sums_over_rows(X, w, b):
    return np.sum(X * w, axis=0) + b


@mistake(
    "predict_linear",
    "The values are right, but they form a column of shape `(n, 1)`. Return shape `(n,)`: subtracting a "
    "column from `y` would silently give an n-by-n table.",
)
def column_vector(X, w, b):
    return X @ w.reshape(-1, 1) + b


@mistake("predict_linear", "The products of all the rows are added into one number. Sum within each row: `axis=1`.")
def one_total(X, w, b):
    return np.sum(X * w) + b


@mistake("predict_linear", "`b` is added to the weights before multiplying. Add it afterwards: `X @ w + b`.")
def intercept_in_weights(X, w, b):
    return X @ (w + b)


@mistake("predict_linear", "Each row's products are averaged. Add them up, without dividing.", credit="one slip")
def mean_of_products(X, w, b):
    return np.mean(X * w, axis=1) + b


@mistake(
    "predict_linear", "Each prediction includes the products of all the earlier rows. Reset the total for every row."
)
def running_total(X, w, b):
    return np.cumsum(X @ w) + b


@mistake("predict_linear", "Each prediction is added on top of the one before. Start afresh for every row.")
def running_total_with_intercept(X, w, b):
    return np.cumsum(X @ w + b)


def is_whole(answer, X, w, b):
    return np.array_equal(answer, np.trunc(answer)) and np.abs(answer - (X @ w + b)).max() < len(w) + 1


@mistake(
    "predict_linear",
    "The predictions have lost their decimals. Do not round them or store them in an integer array; `np.zeros(n)` "
    "holds floats.",
    recognise=is_whole,
)
def integer_array(X, w, b):
    return (X @ w + b).astype(int)


@mistake("predict_linear", "The column of ones comes first but `b` comes last, so every weight meets the wrong column.")
def ones_first_intercept_last(X, w, b):
    return np.c_[np.ones(len(X)), X] @ np.r_[w, b]


@mistake("predict_linear", "The column of ones comes last but `b` comes first, so every weight meets the wrong column.")
def ones_last_intercept_first(X, w, b):
    return np.c_[X, np.ones(len(X))] @ np.r_[b, w]


def uses_some_features(answer, X, w, b):
    if answer is None:  # a fixed index, on a table that is too narrow for it
        return len(w) < 2
    products = X * w
    kept = (slice(1), slice(2), slice(-1), slice(1, None), slice(-1, None))
    return np.shape(answer) == (len(X),) and any(np.allclose(answer, products[:, s].sum(axis=1) + b) for s in kept)


@mistake(
    "predict_linear",
    "Some features are left out of the sum. Add up the products of all `d` columns, however many there are.",
    recognise=uses_some_features,
)
def two_features(X, w, b):
    return X[:, :2] @ w[:2] + b


@mistake(
    "predict_linear",
    "Only the first row is predicted. Is the `return` indented inside the loop?",
    recognise=lambda answer, X, w, b: np.size(answer) == 1 and np.allclose(answer, X[0] @ w + b),
)
def first_row_only(X, w, b):
    return [X[0] @ w + b]


@mistake(
    "predict_linear",
    "Only the last row's prediction is kept. Store one for each row, inside the loop.",
    recognise=lambda answer, X, w, b: np.size(answer) == 1 and np.allclose(answer, X[-1] @ w + b),
)
def last_row_only(X, w, b):
    return [X[-1] @ w + b]


@mistake("predict_linear", "The sum is multiplied by `b`. Add it: `X @ w + b`.")
def times_intercept(X, w, b):
    return X @ w * b


@mistake(
    "predict_linear",
    "The weights are multiplied down the columns, as in `w @ X` or `X.T @ w`. It should be `X @ w`.",
    credit="one slip",
)
def transposed_table(X, w, b):
    return w @ X + b


@alternative("predict_linear")
def with_loops(X, w, b):
    return [sum(value * weight for value, weight in zip(row, w, strict=True)) + b for row in X]


@alternative("predict_linear")
def with_ones_column(X, w, b):
    return np.c_[np.ones(len(X)), X].dot(np.r_[b, w])

import numpy as np
import pytest

from lingrade.suite import alternative, mistake
from reference.classifiers import predict_sign, sigmoid

pytestmark = pytest.mark.exercise("logistic_gradient")


def check_part(check, data, classes, part):
    for shape in ("several features", "one feature", "more features than rows", "as many rows as features"):
        X = data.features(shape)
        w, b = data.numbers(X.shape[1]), float(data.numbers(low=0.5, high=1.5))
        # Scores stay moderate, so that the sigmoid is not flat and no overflow is tested here.
        w *= 2.5 / np.abs(X @ w).max()
        check.part(part).matches_reference(X, classes.labels(len(X)), w, b)


@pytest.mark.weight(5)
def test_weights(check, data, classes):
    """`dw` is the gradient of the mean log-loss with respect to `w`."""
    check_part(check, data, classes, "dw")


@pytest.mark.weight(3)
def test_intercept(check, data, classes):
    """`db` is its derivative with respect to `b`."""
    check_part(check, data, classes, "db")


def test_extremes(check, classes, rng):
    """Is right where the sigmoid is as good as 0 or 1, and where all the labels are the same."""
    # Short of where `exp` overflows, which is the sigmoid's own exercise. More rows err one way than the other.
    scores = np.array([45, 500, 45, -45, -500, 8, 0.5, -1]) * rng.uniform(0.9, 1.1, 8)
    for y in (np.array([0, 0, 1, 1, 0, 0, 0, 0]), np.ones(8, dtype=int)):
        w, b = classes.model(3)
        check.matches_reference(classes.rows_scoring(scores, w, b), y, w, b)


@mistake("logistic_gradient", "The gradient is summed over the rows but never divided by n. The loss is a mean.")
def sums(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors, errors.sum()


@mistake("logistic_gradient", "`db` is a sum over the rows. Divide it by n, like `dw`.")
def sums_for_intercept(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y), errors.sum()


@mistake("logistic_gradient", "`dw` is a sum over the rows. Divide it by n, like `db`.")
def sums_for_weights(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors, errors.mean()


@mistake("logistic_gradient", "The sign is wrong. The gradient uses `p - y`, not `y - p`.")
def reversed_errors(X, y, w, b):
    errors = y - sigmoid(X @ w + b)
    return X.T @ errors / len(y), errors.mean()


@mistake(
    "logistic_gradient",
    "The gradient is twice too large. The 2 in `2/n` comes from a square, and the log-loss has none.",
)
def factor_two(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return 2 * X.T @ errors / len(y), 2 * errors.mean()


@mistake("logistic_gradient", "The scores are used as if they were probabilities. Pass them through the sigmoid.")
def no_sigmoid(X, y, w, b):
    errors = X @ w + b - y
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The scores leave out the intercept. `p` is `sigmoid(X @ w + b)`.")
def no_intercept(X, y, w, b):
    errors = sigmoid(X @ w) - y
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "`b` is added after the sigmoid. `p` is `sigmoid(X @ w + b)`.")
def intercept_outside(X, y, w, b):
    errors = sigmoid(X @ w) + b - y
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "`y` is subtracted inside the sigmoid. Work out `p` first, and then `p - y`.")
def labels_inside(X, y, w, b):
    errors = sigmoid(X @ w + b - y)
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "`p` is the sigmoid of minus the score. It should be `sigmoid(X @ w + b)`.")
def mirrored_sigmoid(X, y, w, b):
    errors = sigmoid(-(X @ w + b)) - y
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The probabilities are rounded to classes. Use `p` itself.")
def hard_predictions(X, y, w, b):
    errors = (X @ w + b >= 0) - y
    return X.T @ errors / len(y), errors.mean()


@mistake(
    "logistic_gradient",
    "The errors are multiplied by `p * (1 - p)`. That factor has already cancelled against the logarithm's derivative.",
)
def extra_derivative(X, y, w, b):
    p = sigmoid(X @ w + b)
    errors = (p - y) * p * (1 - p)
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The labels are turned into -1 and +1. In `p - y` they are 0 and 1.")
def signed_labels(X, y, w, b):
    errors = sigmoid(X @ w + b) - (2 * y - 1)
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "This is the gradient for labels of -1 and +1. Here they are 0 and 1, so use `p - y`.")
def formula_for_signs(X, y, w, b):
    errors = -y * sigmoid(-y * (X @ w + b))
    return X.T @ errors / len(y), errors.mean()


@mistake(
    "logistic_gradient", "The gradient is divided by the number of features. n is the number of rows, `X.shape[0]`."
)
def divides_by_d(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(w), errors.sum() / len(w)


@mistake("logistic_gradient", "`db` is divided by n twice. Use a mean, or a sum over n, but not both.")
def intercept_averaged_twice(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y), errors.mean() / len(y)


@mistake("logistic_gradient", "The errors are never added up for `db`, so it comes back as an array. Take their mean.")
def intercept_not_summed(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y), errors / len(y)


@mistake(
    "logistic_gradient",
    "`dw` is averaged over the features, which leaves one number. `X.T @ (p - y)` has already summed the rows: "
    "divide it by n.",
)
def averages_the_features(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return np.mean(X.T @ errors), errors.mean()


@mistake("logistic_gradient", "`X` is not transposed, so the product fails unless `X` is square. Use `X.T @ (p - y)`.")
def no_transpose(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The gradient is subtracted from `w` and `b`. Return the gradient itself.")
def takes_a_step(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return w - X.T @ errors / len(y), b - errors.mean()


@mistake("logistic_gradient", "The sigmoid is given the predicted class, -1 or +1. Give it the score, `X @ w + b`.")
def sigmoid_of_class(X, y, w, b):
    errors = sigmoid(1.0 * predict_sign(X, w, b)) - y
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The predicted class, -1 or +1, is used for `p`. It should be `sigmoid(X @ w + b)`.")
def class_as_probability(X, y, w, b):
    errors = predict_sign(X, w, b) - y
    return X.T @ errors / len(y), errors.mean()


@mistake(
    "logistic_gradient",
    "The scores subtract the intercept. `p` is `sigmoid(X @ w + b)`; written out, `exp(-(X @ w + b))` needs its "
    "brackets.",
)
def subtracts_intercept(X, y, w, b):
    errors = sigmoid(X @ w - b) - y
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The labels are never subtracted. Both parts use `p - y`.")
def no_labels(X, y, w, b):
    errors = sigmoid(X @ w + b)
    return X.T @ errors / len(y), errors.mean()


@mistake("logistic_gradient", "The gradient is divided by n twice. Use a mean, or a sum over n, but not both.")
def averaged_twice(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y) ** 2, errors.mean() / len(y)


@mistake("logistic_gradient", "`dw` is divided by n twice. Use a mean, or a sum over n, but not both.")
def weights_averaged_twice(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y) ** 2, errors.mean()


@mistake(
    "logistic_gradient",
    "`dw` is summed over the features too, which leaves one number. Sum over the rows only: `X.T @ (p - y) / n`.",
)
def sums_the_features(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return np.sum(X.T @ errors) / len(y), errors.mean()


@mistake(
    "logistic_gradient",
    "`dw` is averaged over rows and features alike, which leaves one number. Average over the rows only.",
)
def averages_everything(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return np.mean(X.T * errors), errors.mean()


@mistake("logistic_gradient", "`X.T * (p - y)` multiplies entry by entry and adds nothing up. Use `@`.")
def weights_not_summed(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T * errors / len(y), errors.mean()


@mistake("logistic_gradient", "Only the last row counts. Add each row's part to the total, with `+=`.")
def last_row_only(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X[-1] * errors[-1] / len(y), errors[-1] / len(y)


@mistake("logistic_gradient", "`db` averages the sizes of the errors. Keep their signs.")
def intercept_from_sizes(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return X.T @ errors / len(y), np.abs(errors).mean()


@alternative("logistic_gradient")
def row_by_row(X, y, w, b):
    dw, db = np.zeros(len(w)), 0
    for row, label in zip(X, y, strict=True):
        error = 1 / (1 + np.exp(-row @ w - b)) - label
        dw, db = dw + error * row, db + error
    return dw / len(X), db / len(X)


@alternative("logistic_gradient")
def with_signed_labels(X, y, w, b):
    signs, A = 2 * y - 1, np.column_stack([X, np.ones(len(X))])
    gradient = -np.mean(A.T * signs * sigmoid(-signs * (A @ np.append(w, b))), axis=1)
    return gradient[:-1], gradient[-1]

"""Students derive this formula, and may read these before the deadline. So no explanation gives it."""

import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regularisation import soft_threshold


@base_solution("lam_max")
def base(X, y):
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    pulls = Xc.T @ yc / len(y)
    return 2 * np.max(np.abs(pulls))


base.mistake(
    "The result is half of what it should be, which would suit scikit-learn's `alpha`. Go by the J of exercise 5: "
    "`lam` is not itself the threshold.",
    {"2 * np.max": "np.max"},
    credit="one slip",
)
base.mistake(
    "The result is a quarter of what it should be. Solve your condition for `lam` again: did a factor end up on the "
    "wrong side?",
    {"2 * np.max": "0.5 * np.max"},
    credit="one slip",
)
base.mistake(
    "The result is twice what it should be. The slope of the MSE and the threshold of the update account for the "
    "same factor, so do not count it for both.",
    {"2 * np.max": "4 * np.max"},
    credit="one slip",
)
base.mistake(
    "The result is n times too large, as if J held the sum of the squared errors. It holds their mean.",
    {" / len(y)": ""},
    credit="one slip",
)
base.mistake(
    "The result is a little too large, by n / (n - 1). J divides by n, while `np.cov` divides by n - 1.",
    {"len(y)": "(len(y) - 1)"},
    credit="one slip",
)
base.mistake(
    "The number of features is used for n, which is the number of rows.", {"len(y)": "X.shape[1]"}, credit="one slip"
)
base.mistake(
    "Only weights that would turn positive are held at zero. A weight can leave zero downwards too.",
    {"np.abs(pulls)": "pulls"},
    credit="one slip",
)
base.mistake(
    "Only weights that would turn negative are held at zero. A weight can leave zero upwards too.",
    {"np.abs(pulls)": "-pulls"},
    credit="one slip",
)
base.mistake(
    "The deciding feature is chosen with its sign, so one that falls steeply with the target is passed over.",
    {"np.max(np.abs(pulls))": "np.abs(np.max(pulls))"},
    credit="one slip",
)
base.mistake(
    "This is the answer for a lasso with no intercept. With every weight at zero, `b` is still free: what does the "
    "model predict then?",
    {"X - X.mean(axis=0), y - y.mean()": "X, y"},
    credit="two slips",
)
base.mistake(
    "This penalty holds only the weakest feature at zero. It must hold every one of them there.",
    {"np.max": "np.min"},
    credit="two slips",
)
base.mistake(
    "The features are added up, which gives more than is needed. Each weight faces the penalty by itself.",
    {"np.max": "np.sum"},
    credit="two slips",
)
base.mistake(
    "The features are averaged, so some weight is still not zero at this penalty. Each faces the penalty by itself.",
    {"np.max": "np.mean"},
    credit="two slips",
)
base.mistake(
    "The features are combined into one Euclidean length, which gives more than is needed. Each weight faces the "
    "penalty by itself.",
    {"np.max(np.abs(pulls))": "np.linalg.norm(pulls)"},
    credit="two slips",
)
base.mistake(
    "The result is an array, with a penalty for each feature. Return the one number that serves for all of them.",
    {"np.max(np.abs(pulls))": "np.abs(pulls)"},
    credit="two slips",
)
base.mistake(
    "Each feature's part is divided by its variance. In the update, does that division have any say in whether the "
    "weight is zero?",
    {"Xc.T @ yc / len(y)": "Xc.T @ yc / len(y) / X.var(axis=0)"},
    credit="one slip",
)
base.mistake(
    "This is the answer for standardised features. Our lasso does not rescale the columns, so their units matter.",
    {"X - X.mean(axis=0)": "(X - X.mean(axis=0)) / X.std(axis=0)"},
    credit="one slip",
)
base.mistake(
    "Signs are dropped row by row, so that rows can no longer cancel. A weight answers to all the rows together.",
    {"Xc.T @ yc": "np.abs(Xc.T) @ np.abs(yc)"},
    credit="one slip",
)


@mistake(
    "lam_max",
    "The result comes from the least-squares weights. Whether a weight leaves zero is settled at `w = 0`, and not at "
    "the unpenalised fit.",
    credit="none",
)
def from_least_squares(X, y):
    return 2 * np.abs(np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]).max()


@alternative("lam_max")
def by_bisection(X, y):
    # Right only with a lasso whose zeros are exact, so it makes its own first sweep.
    def stays_at_zero(lam):
        return not any(soft_threshold(np.mean((x - x.mean()) * (y - y.mean())), lam / 2) for x in X.T)

    low, high = 0.0, 1.0
    while not stays_at_zero(high):
        high *= 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (low, middle) if stays_at_zero(middle) else (middle, high)
    return high


@alternative("lam_max")
def from_the_gradient(X, y):
    residuals = np.full(len(y), np.mean(y)) - y
    return np.linalg.norm(2 / len(y) * residuals @ X, np.inf)


@alternative("lam_max")
def from_covariances(X, y):
    return max(2 * abs(np.cov(column, y, bias=True)[0, 1]) for column in X.T)

import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("brier_score")
def base(X, y, w, b):
    scores = X @ w + b
    p = 1 / (1 + np.exp(-scores))
    outcomes = (y + 1) / 2
    residuals = p - outcomes
    total = np.sum(residuals**2)
    return total / X.shape[0]


base.mistake("`b` is added to every weight. The score is `X @ w + b`.", {"X @ w + b": "X @ (w + b)"})
base.mistake(
    "The sigmoid's exponent has the wrong sign, so `p` is the probability of the label -1.",
    {"np.exp(-scores)": "np.exp(scores)"},
)
base.mistake(
    "Only the 1 is halved, so the outcomes are -0.5 and 1.5. They are `(y + 1) / 2`.", {"(y + 1) / 2": "y + 1 / 2"}
)
base.mistake(
    "The residuals are summed and then squared, so they cancel. Square them first.",
    {"np.sum(residuals**2)": "np.sum(residuals) ** 2"},
)
base.mistake(
    "The total is divided by the number of features. n is the number of rows, `X.shape[0]`.",
    {"X.shape[0]": "X.shape[1]"},
)


@alternative("brier_score")
def by_the_chance_of_error(X, y, w, b):
    return np.mean((1 + np.exp(y * (X @ w + b))) ** -2)

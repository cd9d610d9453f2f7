import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("line_per_feature")
def base(X, y):
    means = X.mean(axis=0)
    Xc = X - means
    spreads = np.sum(Xc**2, axis=0)
    slopes = Xc.T @ (y - y.mean()) / spreads
    intercepts = y.mean() - slopes * means
    return slopes, intercepts


base.mistake(
    "`means` is one number for the whole table. Each column needs its own: `axis=0`.", {"X.mean(axis=0)": "X.mean()"}
)
base.mistake("`spreads` squares the raw columns. It should square the centred ones.", {"Xc**2": "X**2"})
base.mistake(
    "`spreads` is a mean while the numerator is a sum, so the slopes are n times too large.",
    {"np.sum(Xc**2, axis=0)": "np.mean(Xc**2, axis=0)"},
)
base.mistake(
    "`slopes * means` is added to the mean of `y`. Subtract it.",
    {"y.mean() - slopes * means": "y.mean() + slopes * means"},
)


@alternative("line_per_feature")
def with_polyfit(X, y):
    slopes, intercepts = np.transpose([np.polyfit(column, y, 1) for column in X.T])
    return slopes, intercepts

"""Measuring a model's error."""

import numpy as np

from autograder.midterm.layout import features, shown, table
from autograder.midterm.small import near_misses, nonzero
from lingrade.suite import Problem, by_hand
from reference.regression import r_squared, regression_errors
from reference.regularisation import bias_variance


def working_to_rss(y, predictions):
    residuals = predictions - y
    return (
        f"The predictions are ${shown(predictions)}$, so the residuals are ${shown(residuals)}$ "
        f"and RSS is ${residuals @ residuals}$."
    )


@by_hand("r_squared_of_line")
def r_squared_of_line(rng):
    X, y, w, b = near_misses(rng, 1)
    predictions = X @ w + b
    rss, tss = np.sum((predictions - y) ** 2), np.sum((y - y.mean()) ** 2)
    if y.mean() % 1 or not rss < tss <= 120:
        return None
    return Problem(
        given={"w": w[0], "b": b, "table": table(features(X) | {"$y$": y})},
        answer=(rss, r_squared(y, predictions)),
        decimals=2,
        slips={
            "That is RSS / TSS. Subtract it from 1.": (rss, rss / tss),
            "TSS was taken from the predictions. It measures the spread of the targets.": (
                rss,
                r_squared(predictions, y),
            ),
            "The targets' mean was not subtracted in TSS.": (rss, 1 - rss / (y @ y)),
            "The MSE was divided by TSS. Both should be sums.": (rss, 1 - rss / len(y) / tss),
        },
        working=f"{working_to_rss(y, predictions)} The targets' mean is ${shown(y.mean())}$, and they differ from it "
        f"by ${shown(y - y.mean())}$, so TSS is ${shown(tss)}$ and $R^2 = 1 - {rss}/{shown(tss)}$.",
    )


@by_hand("bias_and_variance")
def bias_and_variance(rng):
    predictions = rng.integers(1, 13, (3, 2))
    means, variances = predictions.mean(axis=0), predictions.var(axis=0)
    truth = means + nonzero(rng, 4, 2)
    if np.any(means % 1) or not variances.all() or truth.min() < 1:
        return None
    bias_squared, variance = bias_variance(predictions, truth)
    first, second = np.vstack([predictions, truth]).T
    squares = np.sum((predictions - means) ** 2, axis=0)
    return Problem(
        given={"table": table({"": ["Refit 1", "Refit 2", "Refit 3", "Truth"], "Point 1": first, "Point 2": second})},
        answer=(bias_squared, variance),
        decimals=2,
        slips={
            "The variance divides by the number of refits, not by one less.": (
                bias_squared,
                predictions.var(axis=0, ddof=1).mean(),
            ),
            "The biases were averaged and then squared. Square each first.": (np.mean(means - truth) ** 2, variance),
            "The variance was taken about the truth. Take it about the mean prediction.": (
                bias_squared,
                np.mean((predictions - truth) ** 2),
            ),
            "These are sums over the two points. Take their means.": (2 * bias_squared, 2 * variance),
        },
        working=f"The mean predictions are ${shown(means)}$, so the biases are ${shown(means - truth)}$, and the mean "
        f"of their squares is ${shown(bias_squared)}$. At the two points, the squared gaps from the mean add up to "
        f"${shown(squares)}$. Dividing by 3 gives the variances, whose mean is ${shown(squares.sum())}/6$.",
    )


@by_hand("lasso_objective")
def lasso_objective(rng):
    X, y, w, b = near_misses(rng, 2)
    lam, errors, size = rng.choice([0.5, 1.5, 2, 3]), regression_errors(y, X @ w + b), np.abs(w).sum()
    mse, rss = errors["mse"], errors["rss"]
    if np.abs(y).max() > 15:
        return None
    return Problem(
        given={"w": w, "b": b, "lam": lam, "table": table(features(X) | {"$y$": y})},
        answer=(mse, mse + lam * size),
        decimals=2,
        slips={
            "That is the RSS. Divide it by the number of rows.": (rss, rss + lam * size),
            "The intercept was penalised too. Only the weights are.": (mse, mse + lam * (size + abs(b))),
            "The weights were squared, as in ridge. The lasso adds their absolute values.": (mse, mse + lam * w @ w),
            "The weights were added with their signs. Add their absolute values.": (mse, mse + lam * w.sum()),
        },
        working=f"{working_to_rss(y, X @ w + b)} So the MSE is ${shown(rss)}/4 = {shown(mse)}$. The weights' absolute "
        rf"values add up to ${size}$, so $J = {shown(mse)} + {shown(lam)} \cdot {size}$.",
    )


@by_hand("rmse_of_plane")
def rmse_of_plane(rng):
    X, y, w, b = near_misses(rng, 2)
    errors, without_b = regression_errors(y, X @ w + b), regression_errors(y, X @ w)
    rss, sizes = errors["rss"], np.abs(X @ w + b - y)
    if np.abs(y).max() > 15:
        return None
    return Problem(
        given={"w": w, "b": b, "table": table(features(X) | {"$y$": y})},
        answer=(rss, errors["rmse"]),
        decimals=1,
        slips={
            "That is the MSE. Take its root.": (rss, errors["mse"]),
            "That is the root of the RSS. Divide by the number of rows first.": (rss, rss**0.5),
            "The residuals were not squared.": (sizes.sum(), sizes.mean() ** 0.5),
            "The predictions leave out the intercept.": (without_b["rss"], without_b["rmse"]),
        },
        working=rf"{working_to_rss(y, X @ w + b)} So the RMSE is $\sqrt{{{shown(rss)}/4}}$.",
    )

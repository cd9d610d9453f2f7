"""Fitting a line to four rows."""

from itertools import combinations

import numpy as np

from autograder.midterm.layout import features, shown, table
from autograder.midterm.small import near_misses
from lingrade.suite import Problem, by_hand
from reference.regression import gradient_step, normal_equation
from reference.regularisation import lasso_fit, ridge_fit

COLUMNS = [x for x in combinations(range(8), 4) if sum(x) % 4 == 0]


class Points:
    """Four rows with whole means, so that centring leaves whole numbers."""

    def __init__(self, rng):
        self.x, self.y = np.array(COLUMNS[rng.integers(len(COLUMNS))]), rng.integers(0, 10, 4)
        self.y[rng.integers(4)] += -self.y.sum() % 4
        self.X, self.xc, self.yc = self.x[:, None], self.x - self.x.mean(), self.y - self.y.mean()
        self.xx, self.xy = self.xc @ self.xc, self.xc @ self.yc

    def line(self, w):
        return w, self.y.mean() - w * self.x.mean()

    def problem(self, fit, given, slips, working):
        """None unless w is a multiple of 0.05: a rounded w would carry its error into b."""
        w, b = fit.w[0], fit.b
        if abs(w) < 0.1 or abs(20 * w - round(20 * w)) > 1e-9:
            return None
        x_mean, y_mean = self.x.mean(), self.y.mean()
        return Problem(
            given=given | {"table": table({"$x$": self.x, "$y$": self.y})},
            answer=(w, b),
            decimals=2,
            slips=slips
            | {"`w` is right, but `b` is the mean of `y`. Subtract `w` times the mean of `x`.": (w, y_mean)},
            working=f"The means are ${shown(x_mean)}$ and ${shown(y_mean)}$, so $x_c = {shown(self.xc)}$ and "
            rf"$y_c = {shown(self.yc)}$. Then $x_c \cdot x_c = {shown(self.xx)}$ and $x_c \cdot y_c = "
            rf"{shown(self.xy)}$. {working} Finally, $b = {shown(y_mean)} - {shown(x_mean)} w = {shown(b)}$.",
        )


@by_hand("step_of_descent")
def step_of_descent(rng):
    X, y, w, b = near_misses(rng, 1)
    lr, r = rng.choice([0.1, 0.2, 0.3]), X @ w + b - y
    products = X[:, 0] @ r
    if not products or not r.sum():
        return None

    def step(rate):
        return np.append(*gradient_step(X, y, w, b, rate))

    return Problem(
        given={"w": w[0], "b": b, "lr": lr, "table": table(features(X) | {"$y$": y})},
        answer=step(lr),
        decimals=2,
        slips={
            "The step goes uphill. The residual is the prediction less the target; subtract the gradient.": step(-lr),
            "The gradient lacks its factor of 2.": step(lr / 2),
            "The gradient was not divided by the number of rows.": step(lr * len(y)),
            "The gradient was not multiplied by the learning rate.": step(1),
        },
        working=f"The predictions are ${shown(X @ w + b)}$, so $r = {shown(r)}$. Then "
        rf"$\sum_i x_i r_i = {products}$ and $\sum_i r_i = {r.sum()}$, so the gradients are ${shown(products / 2)}$ "
        f"and ${shown(r.sum() / 2)}$. Subtract ${lr}$ times each from $w$ and $b$.",
    )


@by_hand("ridge_line")
def ridge_line(rng):
    points, lam = Points(rng), rng.choice([0.5, 1.5, 2, 2.5, 3, 3.5])
    x, y, xx, xy = points.x, points.y, points.xx, points.xy
    fit = ridge_fit(points.X, y, lam)
    slips = {
        "The penalty was not multiplied by the number of rows.": points.line(xy / (xx + lam)),
        "That is the least-squares line, with no penalty.": points.line(xy / xx),
        "The columns were not centred.": points.line(x @ y / (x @ x + len(y) * lam)),
    }
    working = rf"So $({shown(xx)} + 4 \cdot {shown(lam)}) \, w = {shown(xy)}$, and $w = {shown(fit.w[0])}$."
    return points.problem(fit, {"lam": lam}, slips, working)


@by_hand("lasso_line")
def lasso_line(rng):
    points, lam = Points(rng), rng.integers(1, 7)
    z, spread = points.xy / 4, points.xx / 4
    fit = lasso_fit(points.X, points.y, lam)
    slips = {
        "The threshold is half of λ, not the whole of it.": np.append(*lasso_fit(points.X, points.y, 2 * lam)),
        "That is the least-squares line, with no penalty.": points.line(z / spread),
        "Soft thresholding moves a number towards zero, not away.": points.line((z + np.sign(z) * lam / 2) / spread),
    }
    working = (
        f"So $S({shown(z)}, {shown(lam / 2)}) = {shown(fit.w[0] * spread)}$, and dividing by ${shown(spread)}$ gives "
        f"$w = {shown(fit.w[0])}$."
    )
    return points.problem(fit, {"lam": lam}, slips, working)


@by_hand("least_squares_line")
def least_squares_line(rng):
    points = Points(rng)
    x, y, fit = points.x, points.y, normal_equation(points.X, points.y)
    if not points.xy:
        return None
    slips = {
        "The columns were not centred.": points.line(x @ y / (x @ x)),
        "The fraction for `w` is upside down.": points.line(points.xx / points.xy),
    }
    return points.problem(fit, {}, slips, f"So $w = {shown(points.xy)}/{shown(points.xx)} = {shown(fit.w[0])}$.")

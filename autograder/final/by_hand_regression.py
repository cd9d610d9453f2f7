"""Questions by hand on homeworks 1 to 3."""

import numpy as np

from autograder.final.layout import all_differ, nonzero, table, text
from lingrade.suite import Problem, by_hand
from reference.regression import standardize
from reference.regularisation import soft_threshold

# Four deviations from a mean whose root mean square is whole.
DEVIATIONS = [(-7, -1, 1, 7), (-4, -4, 4, 4), (-2, -2, 2, 2), (-5, -5, 5, 5)]


@by_hand("raw_weights")
def raw_weights(rng):
    means, deviations = rng.integers(2, 10, 2), rng.choice([2, 3, 4, 5], 2, replace=False)
    w, c = nonzero(rng, 4, 2), rng.integers(5, 30)
    v, b = w * deviations, c - w @ means
    return Problem(
        given={"means": means, "deviations": deviations, "v": v, "c": c},
        answer=[*w, b],
        slips={
            "The intercept changes too: subtracting each mean moves it.": [*w, c],
            "The means are subtracted from the features, so their terms are subtracted from the intercept.": [
                *w,
                c + w @ means,
            ],
            "The means are divided by the deviations too, before they move the intercept.": [*w, c - v @ means],
            "The weights are multiplied by the deviations. Divide them.": [*v * deviations, c - v * deviations @ means],
        },
        working=rf"Put $z_j = (x_j - \mu_j) / \sigma_j$ into the model. Then $w_j = v_j / \sigma_j$, so "
        rf"$w = {text(w)}$, and $b = c - w \cdot \mu = {c} - ({w @ means}) = {b}$.",
    )


@by_hand("standardized_prediction")
def standardized_prediction(rng):
    mean, offsets = rng.integers(8, 21), rng.permutation(rng.choice(DEVIATIONS))
    x, query, deviation = mean + offsets, mean + nonzero(rng, 8), offsets.std()
    w, b = nonzero(rng, 3) * 5, rng.integers(10, 40)
    z = standardize(x, query).Z_test

    def both(z):
        return [z, w * z + b]

    return Problem(
        given={"x": x, "query": query, "w": w, "b": b},
        answer=both(z),
        decimals=2,
        slips={
            "The deviation divides by n - 1. In this course it divides by n.": both((query - mean) / x.std(ddof=1)),
            "This divides by the variance. Divide by its root.": both(z / deviation),
            "The test value has a say in the mean and deviation. Use the training rows alone.": both(
                standardize(np.append(x, query), query).Z_test
            ),
            "The model is given the raw value. It must see the standardised one.": [z, w * query + b],
        },
        working=rf"The training rows have $\mu = {mean}$ and $\sigma = \sqrt{{{offsets @ offsets} / 4}} = "
        rf"{text(deviation)}$. So $z = ({query} - {mean}) / {text(deviation)} = {text(z)}$, and the prediction is "
        rf"${w} \cdot ({text(z)}) + {b} = {text(w * z + b)}$.",
    )


@by_hand("best_intercept")
def best_intercept(rng):
    x, w = np.sort(rng.choice(np.arange(1, 9), 4, replace=False)), rng.integers(2, 5)
    left = nonzero(rng, 9) + rng.integers(-4, 5, 4)
    y, b, mse = w * x + left, left.mean(), left.var()
    if b % 1 or not b or mse < 2:
        return None
    return Problem(
        given={"w": w, "rows": table({"$x$": x, "$y$": y})},
        answer=[b, mse],
        decimals=1,
        slips={
            "That is the RSS. The MSE divides it by the number of rows.": [b, 4 * mse],
            "That is the RMSE. The MSE is its square.": [b, mse**0.5],
            "The intercept has the wrong sign: it is the mean of y - wx.": [-b, mse],
            "That MSE leaves the intercept out of the predictions.": [b, np.mean(left**2)],
        },
        working=f"$y - wx$ is ${text(left)}$. The constant nearest to these is their mean, so $b = {text(b)}$. "
        f"The residuals are then ${text(b - left)}$, and the MSE is ${text(4 * mse)} / 4 = {text(mse)}$.",
    )


@by_hand("pooled_errors")
def pooled_errors(rng):
    sizes, rmses = 10 * rng.choice(np.arange(1, 8), 2, replace=False), rng.choice(np.arange(2, 10), 2, replace=False)
    each, n = sizes * rmses**2, sizes.sum()
    rss = each.sum()
    return Problem(
        given={"sets": table({"Rows": sizes, "RMSE": rmses})},
        answer=[rss, rss / n],
        decimals=1,
        slips={
            "The two MSEs are averaged as equals. The larger set counts for more.": [rss, np.mean(rmses**2)],
            "The RMSEs are not squared.": [sizes @ rmses, sizes @ rmses / n],
            "That is the RMSE of all the rows. The MSE is its square.": [rss, (rss / n) ** 0.5],
        },
        working=f"Each set's RSS is its rows times its RMSE squared: ${each[0]} + {each[1]} = {rss}$. "
        f"The MSE is ${rss} / {n}$.",
    )


@by_hand("baseline_folds")
def baseline_folds(rng):
    y = rng.integers(1, 13, 5)

    def errors(cut, on_itself=False):
        folds = np.split(y, [cut])
        fitted = folds if on_itself else folds[::-1]
        mses = [np.mean((fold - other.mean()) ** 2) for fold, other in zip(folds, fitted, strict=True)]
        return [*mses, np.mean(mses)]

    first, second, mean = errors(3)
    if y[:3].sum() % 3 or y[3:].sum() % 2 or not 0 < abs(y[:3].mean() - y[3:].mean()) < 6 or not all_differ(y):
        return None
    return Problem(
        given={"y": y},
        answer=[first, second, mean],
        decimals=1,
        slips={
            "The extra row belongs to the first fold, not the last.": errors(2),
            "Each fold is predicted by its own mean. Fit on the other fold.": errors(3, on_itself=True),
            "The folds are weighted by their sizes. Each counts equally.": [first, second, 0.6 * first + 0.4 * second],
            "These are sums of squares. Each fold's error is a mean.": [3 * first, 2 * second, 1.5 * first + second],
        },
        working=f"The folds are ${text(y[:3])}$ and ${text(y[3:])}$. The first is predicted as ${text(y[3:].mean())}$, "
        f"for an MSE of ${text(3 * first)} / 3$. The second is predicted as ${text(y[:3].mean())}$, for an MSE of "
        f"${text(2 * second)} / 2$. The plain mean of the two is ${text(mean)}$.",
    )


@by_hand("ridge_two_features")
def ridge_two_features(rng):
    n, lam, shared, own = rng.choice([10, 20]), rng.choice([0.1, 0.2, 0.3]), nonzero(rng, 2), rng.integers(3, 7, 2)
    w, means, level = nonzero(rng, 3, 2), rng.integers(1, 6, 2), rng.integers(5, 20)
    gram = np.array([[own[0], shared], [shared, own[1]]])
    penalised = gram + round(n * lam) * np.eye(2, dtype=int)
    right, b = penalised @ w, level - means @ w

    def fit(matrix):
        weights = np.linalg.solve(matrix, right)
        return [*weights, level - means @ weights]

    return Problem(
        given={"n": n, "lam": lam, "first": gram[0], "second": gram[1], "right": right, "means": means, "level": level},
        answer=[*w, b],
        decimals=1,
        slips={
            "The diagonal gets λ. Our error is a mean, so it gets nλ.": fit(gram + lam * np.eye(2)),
            "The penalty is added to every entry. It belongs on the diagonal.": fit(gram + n * lam),
            "The intercept is not the mean target: subtract the mean row's score.": [*w, level],
            "The mean row's score is added to the mean target. Subtract it.": [*w, level + means @ w],
        },
        working=rf"Add $n\lambda = {text(n * lam)}$ to the diagonal. The equations are ${text(penalised[0])} \cdot w = "
        rf"{right[0]}$ and ${text(penalised[1])} \cdot w = {right[1]}$, so $w = {text(w)}$. "
        rf"Then $b = \bar{{y}} - \bar{{x}} \cdot w = {level} - ({means @ w}) = {b}$.",
    )


@by_hand("boundary_weights")
def boundary_weights(rng):
    w, point = nonzero(rng, 5, 2), nonzero(rng, 4, 2)
    b = nonzero(rng, 3) * np.lcm(*w)
    crossings, score = -b // w, point @ w + b
    if not score or abs(crossings).max() > 6 or not all_differ(abs(w)):
        return None
    u, v = np.diag(crossings)

    def scaled(direction):
        """Through u, and with the given score, if any multiple has it."""
        return np.append(direction, -direction @ u) * score / (direction @ (point - u) or np.nan)

    return Problem(
        given={"u": u, "v": v, "point": point, "score": score},
        answer=[*w, b],
        decimals=1,
        slips={
            "This w runs along the boundary. It should stand at right angles to it.": scaled(u - v),
            "The boundary is right, but its two sides are swapped.": [*-w, -b],
            "The intercept has the wrong sign: a point on the boundary has w·x + b = 0.": [*w, -b],
            "The crossings are not the weights: a crossing is -b divided by its weight.": scaled(crossings),
        },
        working=f"Both points score 0, so $w_1 = -b / ({u[0]})$ and $w_2 = -b / ({v[1]})$. The third point then scores "
        rf"$b \, (1 - ({point[0]}) / ({u[0]}) - ({point[1]}) / ({v[1]})) = {score}$. So $b = {b}$ and $w = {text(w)}$.",
    )


@by_hand("proximal_step")
def proximal_step(rng):
    w, gradient, lr, lam = nonzero(rng, 4, 3), nonzero(rng, 9, 3), rng.choice([0.2, 0.5]), rng.integers(2, 6)
    moved, t = w - lr * gradient, lr * lam

    def shrunk(values, by):
        return [soft_threshold(value, by) for value in values]

    if np.sum(abs(moved) < t) != 1 or np.isclose(abs(moved), t).any():
        return None
    return Problem(
        given={"w": w, "gradient": gradient, "lr": lr, "lam": lam},
        answer=shrunk(moved, t),
        decimals=1,
        slips={
            "The threshold is λ times the learning rate, not λ.": shrunk(moved, lam),
            "The step goes up the gradient. Subtract it.": shrunk(w + lr * gradient, t),
            "A weight that reaches zero stops there.": moved - t * np.sign(moved),
            "The weights that survive shrink too.": moved * (abs(moved) > t),
        },
        working=f"The gradient step reaches ${text(moved)}$. Each weight then moves ${text(t)}$ towards zero, and "
        f"stops if it gets there: ${text(shrunk(moved, t))}$.",
    )

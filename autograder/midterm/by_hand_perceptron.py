"""Perceptron updates. No score is 0, except the first of a model that starts from zeros."""

import numpy as np

from autograder.midterm.layout import features, shown, table
from autograder.midterm.small import nonzero, rows
from lingrade.suite import Problem, by_hand
from reference.classifiers import perceptron_update

NO_RATE = "The updates leave out the learning rate."
FIXED_B = "`b` was never updated. It moves whenever `w` does."
EVERY_ROW = "Every row caused an update. A row that is on its own side changes nothing."


def with_fixed_b(x, y, w, b, lr):
    return perceptron_update(x, y, w, b, lr).w, b


def on_every_row(x, y, w, b, lr):
    return w + lr * y * x, b + lr * y


class Run:
    """A perceptron that is shown each row of X in turn."""

    def __init__(self, X, y, w, b, lr, rule=perceptron_update):
        self.scores, self.updated, self.models = [], [], []
        for x, label in zip(X, y, strict=True):
            self.scores.append(x @ w + b)
            before, (w, b) = w, rule(x, label, w, b, lr)
            self.updated.append(bool(np.any(w != before)))
            self.models.append((w, b))
        self.X, self.y, self.model, self.updates = X, y, np.append(w, b), sum(self.updated)

    def working(self):
        weights, intercepts = zip(*self.models, strict=True)
        return table(
            {
                "Row": map(np.squeeze, self.X),
                "Label": self.y,
                "Score": self.scores,
                "Update": ["yes" if updated else "no" for updated in self.updated],
                "$w$ afterwards": map(np.squeeze, weights),
                "$b$ afterwards": intercepts,
            }
        )


@by_hand("perceptron_pass")
def perceptron_pass(rng):
    X, y = rows(rng, 4, 2, 3), rng.permutation([1, 1, -1, -1])
    w, b, lr = nonzero(rng, 4, 2), nonzero(rng, 3), rng.choice([2, 3])
    run = Run(X, y, w, b, lr)
    if run.updates != 3 or not all(run.scores):
        return None
    wrong_at_first = y * (X @ w + b) <= 0
    return Problem(
        given={"w": w, "b": b, "lr": lr, "table": table(features(X) | {"$y$": y})},
        answer=run.model,
        slips={
            NO_RATE: Run(X, y, w, b, 1).model,
            FIXED_B: Run(X, y, w, b, lr, with_fixed_b).model,
            EVERY_ROW: Run(X, y, w, b, lr, on_every_row).model,
            "Every row was scored by the first model. Each sees the model that the last row left.": Run(
                X[wrong_at_first], y[wrong_at_first], w, b, lr, on_every_row
            ).model,
        },
        working=run.working(),
    )


@by_hand("perceptron_from_zeros")
def perceptron_from_zeros(rng):
    X, y, lr = rows(rng, 3, 1, 6), rng.permutation([1, -1, rng.choice([1, -1])]), rng.choice([2, 3])

    def trained(passes=2, rate=lr, rule=perceptron_update):
        return Run(np.tile(X, (passes, 1)), np.tile(y, passes), np.zeros(1), 0, rate, rule)

    def result(run):
        return run.updates, *run.model

    run = trained()
    if run.updates not in {3, 4} or not all(run.scores[1:]):
        return None
    return Problem(
        given={"lr": lr, "table": table(features(X) | {"$y$": y})},
        answer=result(run),
        slips={
            NO_RATE: result(trained(rate=1)),
            FIXED_B: result(trained(rule=with_fixed_b)),
            EVERY_ROW: result(trained(rule=on_every_row)),
            "That is after one pass. The question asks for two.": result(trained(passes=1)),
        },
        working=run.working(),
    )


@by_hand("perceptron_one_row")
def perceptron_one_row(rng):
    x, y, w, b, lr = nonzero(rng, 2, 2), nonzero(rng, 1), nonzero(rng, 15, 2), nonzero(rng, 9), rng.choice([2, 3])
    updates = -y * (x @ w + b) / (lr * (x @ x + 1))  # that would bring the score to 0
    if not 2 < updates < 4 or updates == 3:
        return None

    def trained(times=25, rate=lr, rule=perceptron_update):  # enough for any slip to finish
        return Run(np.tile(x, (times, 1)), [y] * times, w, b, rate, rule)

    def result(run):
        return run.updates, *run.model

    run = trained(times=int(updates) + 2)
    return Problem(
        given={"w": w, "b": b, "lr": lr, "x": x, "y": f"{y:+}"},
        answer=result(run),
        slips={
            NO_RATE: result(trained(rate=1)),
            FIXED_B: result(trained(rule=with_fixed_b)),
            "One update is not enough: the row is still on the wrong side.": result(trained(times=1)),
            "The last showing was counted too, but it causes no update.": (run.updates + 1, *run.model),
        },
        working=run.working(),
    )


@by_hand("perceptron_new_scores")
def perceptron_new_scores(rng):
    X, y = rows(rng, 3, 2, 3), rng.permutation([1, 1, -1])
    w, b, lr = nonzero(rng, 4, 2), nonzero(rng, 3), rng.choice([2, 3])

    def scores(rate=lr, rule=perceptron_update):
        new_w, new_b = rule(X[0], y[0], w, b, rate)
        return X @ new_w + new_b

    run = Run(X[:1], y[:1], w, b, lr)
    if not run.updates or not all(run.scores):
        return None
    return Problem(
        given={"w": w, "b": b, "lr": lr, "table": table(features(X) | {"$y$": y})},
        answer=scores(),
        slips={
            NO_RATE: scores(rate=1),
            FIXED_B: scores(rule=with_fixed_b),
            "The update goes the wrong way. It adds the label times the row.": scores(rate=-lr),
            "These are the scores before the update.": X @ w + b,
        },
        working=f"{run.working()}\n\nWith this model, the three rows score ${shown(scores())}$.",
    )

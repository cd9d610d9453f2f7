"""Questions by hand on homework 5."""

import numpy as np

from autograder.final.layout import all_differ, table, text
from lingrade.suite import Problem, by_hand
from reference.imbalance import balanced_class_weights, classification_metrics


@by_hand("precision_and_recall")
def precision_and_recall(rng):
    counts, c = rng.integers(1, 9, (3, 3)) + np.diag(rng.integers(3, 20, 3)), rng.integers(3)
    tp, predicted, actual, n = counts[c, c], counts[:, c].sum(), counts[c].sum(), counts.sum()
    precision, recall = tp / predicted, tp / actual
    columns = {"Actual class": range(3)} | {f"Predicted {j}": counts[:, j] for j in range(3)}
    accuracy = np.trace(counts) / n
    return Problem(
        given={"counts": table(columns), "c": c},
        answer=[accuracy, precision, recall],
        decimals=2,
        slips={
            "Precision and recall are swapped. Precision divides by the predictions.": [accuracy, recall, precision],
            "The accuracy counts the right predictions of every class.": [tp / n, precision, recall],
            "That accuracy forgives mixing up the other two classes.": [
                1 - (predicted + actual - 2 * tp) / n,
                precision,
                recall,
            ],
            "Each denominator includes the true positives.": [accuracy, tp / (predicted - tp), tp / (actual - tp)],
        },
        working=f"The diagonal holds the right predictions, so the accuracy is ${np.trace(counts)} / {n}$. "
        f"Class {c} is predicted {predicted} times and occurs {actual} times, with {tp} true positives. So the "
        f"precision is ${tp} / {predicted}$ and the recall is ${tp} / {actual}$.",
    )


@by_hand("three_class_weights")
def three_class_weights(rng):
    counts = rng.permutation([rng.choice([2, 4, 5, 8]), rng.choice([10, 15, 20, 25]), 5 * rng.integers(6, 19)])
    n, weights = counts.sum(), balanced_class_weights(np.repeat(range(3), counts))
    if n % 3:
        return None
    return Problem(
        given={"classes": table({"Class": range(3), "Rows": counts})},
        answer=weights,
        decimals=2,
        slips={
            "These weights add up to 3n over the rows. Divide by the number of classes too.": 3 * weights,
            "This divides by 2, but there are three classes.": 1.5 * weights,
            "These are upside down: a rarer class weighs more.": 1 / weights,
            "These add up to 1 over the classes. They should add up to n over the rows.": weights / weights.sum(),
        },
        working=f"There are {n} rows, so each class carries ${n} / 3 = {n // 3}$. Divide that by the class's own "
        f"rows: ${text(weights)}$.",
    )


@by_hand("smote_row")
def smote_row(rng):
    X, row, gap = rng.integers(0, 9, (5, 2)), rng.integers(5), rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    x, squares = X[row], np.sum((X - X[row]) ** 2, axis=1)
    if not all_differ(squares):
        return None
    _, nearest, z, *_ = X[np.argsort(squares)]
    new = x + gap * (z - x)
    return Problem(
        given={"rows": table({"Row": list("ABCDE"), "Features": X}), "row": "ABCDE"[row], "gap": gap},
        answer=new,
        decimals=1,
        slips={
            "That uses the nearest other row. A row is not its own neighbour.": x + gap * (nearest - x),
            "The gap is measured from the neighbour. Measure it from the picked row.": z + gap * (x - z),
            "This steps away from the neighbour. Step towards it.": x - gap * (z - x),
            "The step is the gap times z - x, not the gap times z.": x + gap * z,
        },
        working=f"The squared distances from $x = {text(x)}$ are ${text(squares)}$. Leaving out $x$ itself, the second "
        rf"nearest is $z = {text(z)}$. The new row is $x + {gap} \, (z - x) = {text(new)}$.",
    )


@by_hand("scores_at_threshold")
def scores_at_threshold(rng):
    p, y = rng.choice(np.arange(1, 20), 12, replace=False) / 20, rng.integers(2, size=12)
    t = rng.choice(p)

    def scores(flagged):
        metrics = classification_metrics(y, flagged.astype(int))
        return [metrics[name] for name in ("precision", "recall", "f1")]

    precision, recall, f1 = scores(p >= t)
    if not (0 < precision < 1 and 0 < recall < 1):
        return None
    return Problem(
        given={"positives": np.sort(p[y == 1]), "negatives": np.sort(p[y == 0]), "t": t},
        answer=[precision, recall, f1],
        decimals=2,
        slips={
            "A probability equal to the threshold is flagged too.": scores(p > t),
            "Precision and recall are swapped. Precision divides by the alarms.": [recall, precision, f1],
            "F1 is the harmonic mean, not the plain one.": [precision, recall, (precision + recall) / 2],
        },
        working=f"There are {np.sum(p >= t)} alarms and {y.sum()} frauds, and {y[p >= t].sum()} of the alarms are "
        f"real. So $P = {text(precision)}$, $R = {text(recall)}$ and $F_1 = 2PR / (P + R) = {text(f1)}$.",
    )

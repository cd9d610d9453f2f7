"""From scores to distances, probabilities and losses."""

import numpy as np

from autograder.midterm.layout import features, shown, table
from autograder.midterm.small import nonzero, rows
from lingrade.suite import Problem, by_hand
from reference.classifiers import log_loss, sigmoid, signed_distance

WHOLE_LENGTHS = [(1, 2, 2), (2, 3, 6), (1, 4, 8), (4, 4, 7), (2, 4, 4), (2, 6, 9)]
TENTHS = np.arange(1, 10) / 10
LOGARITHMS = table({"$q$": [r"$-\ln q$"]} | {f"${q}$": [f"${-np.log(q):.3f}$"] for q in TENTHS})


@by_hand("distances_to_plane")
def distances_to_plane(rng):
    X, w, b = rows(rng, 2, 3, 5), rng.permutation(rng.choice(WHOLE_LENGTHS)) * nonzero(rng, 1, 3), nonzero(rng, 9)
    scores, length, distances = X @ w + b, np.linalg.norm(w), signed_distance(X, w, b)
    if scores.prod() >= 0:
        return None
    return Problem(
        given={"w": w, "b": b, "table": table({"Point": ["First", "Second"]} | features(X))},
        answer=distances,
        decimals=2,
        slips={
            "The sign was dropped. It says on which side a point lies.": np.abs(distances),
            "The scores were divided by the squared length of `w`. Take its root.": scores / length**2,
            "`b` was counted in the length. It is the length of `w` alone.": scores / np.hypot(length, b),
            "The scores leave out `b`.": X @ w / length,
            "The length is the root of the sum of squares, not the sum of the sizes.": scores / np.abs(w).sum(),
        },
        working=rf"The scores are ${shown(scores)}$, and $w$ has the length $\sqrt{{{w @ w}}} = {shown(length)}$. "
        f"So the distances are ${scores[0]}/{shown(length)}$ and ${scores[1]}/{shown(length)}$.",
    )


@by_hand("log_loss_of_rows")
def log_loss_of_rows(rng):
    y, p = rng.permutation([0, 0, 1, 1]), rng.choice(TENTHS[TENTHS != 0.5], 4, replace=False)
    likelihoods = np.where(y == 1, p, 1 - p)
    payments = -np.log(likelihoods)
    if np.sum(np.isclose(payments, payments.max())) > 1:
        return None
    return Problem(
        given={"table": table({"$y$": y, "$p$": p}), "logarithms": LOGARITHMS},
        answer=(payments.max(), log_loss(y, p)),
        decimals=2,
        slips={
            "That is the sum of the payments. Take their mean.": (payments.max(), payments.sum()),
            "Every row paid for `p`. A row with the label 0 pays for `1 - p`.": (-np.log(p.min()), -np.log(p).mean()),
            "The labels were swapped: `p` is the probability of the label 1.": (
                -np.log(1 - likelihoods.max()),
                log_loss(1 - y, p),
            ),
            "The minus sign was lost. No payment is negative.": (-payments.max(), -payments.mean()),
        },
        working=f"The true labels were given the probabilities ${shown(likelihoods)}$, so the rows pay "
        f"${shown(payments.round(3))}$. These add up to ${shown(payments.round(3).sum())}$, which is divided by 4.",
    )


@by_hand("slope_of_log_loss")
def slope_of_log_loss(rng):
    X, y = rows(rng, 4, 1, 5), rng.permutation([0, 0, 1, 1])
    # Those of a real model, to one place.
    p = sigmoid(X[:, 0] * rng.uniform(-0.6, 0.6) + rng.uniform(-1, 1)).round(1)

    def gradient(errors):
        return np.array([np.mean(X[:, 0] * errors), errors.mean()])

    answer = gradient(p - y)
    if len(set(p) & set(TENTHS)) < 4 or np.abs(answer).min() < 0.04:
        return None
    return Problem(
        given={"table": table(features(X) | {"$y$": y, "$p$": p})},
        answer=answer,
        decimals=3,
        slips={
            "The signs are wrong. The error is `p - y`, not `y - p`.": -answer,
            "These are sums. Divide them by the number of rows.": len(y) * answer,
            "The factor of 2 belongs to the squared error. The log-loss has none.": 2 * answer,
            "The errors' signs were dropped.": gradient(np.abs(p - y)),
        },
        working=f"$p - y = {shown(p - y)}$, which adds up to ${shown(np.sum(p - y))}$. Its products with $x$ are "
        f"${shown(X[:, 0] * (p - y))}$, which add up to ${shown(X[:, 0] @ (p - y))}$. Divide each sum by 4.",
    )


@by_hand("probabilities_of_rows")
def probabilities_of_rows(rng):
    X, w, b = rows(rng, 2, 2, 4), nonzero(rng, 3, 2), nonzero(rng, 3)
    powers = X @ w + b
    if not powers.all() or np.abs(powers).max() > 4 or powers[0] == powers[1]:
        return None
    p = sigmoid(powers * np.log(2))
    return Problem(
        given={"w": w, "b": b, "table": table({"Row": ["First", "Second"]} | features(X))},
        answer=p,
        decimals=2,
        slips={
            "These are the probabilities of the label 0. The exponent is minus the score.": 1 - p,
            "The scores leave out `b`.": sigmoid(X @ w * np.log(2)),
            "The scores leave out the factor of ln 2.": sigmoid(powers),
        },
        working=rf"The scores are ${shown(powers)} \cdot \ln 2$, so the probabilities are "
        f"$1 / (1 + 2^{{{-powers[0]}}})$ and $1 / (1 + 2^{{{-powers[1]}}})$.",
    )

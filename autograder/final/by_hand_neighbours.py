"""Questions by hand on homework 6."""

import numpy as np

from autograder.final.layout import nonzero, table, text
from lingrade.suite import Problem, by_hand
from reference.neighbours import knn_regress, knn_vote

OFFSETS = [(across, up) for across in range(1, 5) for up in range(across + 1)]


def scattered(rng, n):
    """Rows, a query, and the squared distances between them, which all differ."""
    x = rng.integers(4, 7, 2)
    offsets = rng.permuted(rng.choice(OFFSETS, n, replace=False), axis=1) * nonzero(rng, 1, (n, 2))
    return x + offsets, x, np.sum(offsets**2, axis=1)


@by_hand("vote_of_neighbours")
def vote_of_neighbours(rng):
    X, x, squares = scattered(rng, 7)
    y, k = rng.permutation(np.resize(rng.choice(np.arange(1, 10), 3, replace=False), 7)), rng.integers(3, 6)
    order = np.argsort(squares)
    votes, winner, reach = np.bincount(y[order[:k]]), knn_vote(X, y, x, k), squares[order[k - 1]]
    if np.sum(votes == votes.max()) > 1:
        return None
    return Problem(
        given={"rows": table({"Row": X, "Label": y}), "x": x, "k": k},
        answer=[winner, votes[winner], reach],
        slips={
            "That is the nearest row's label. All k neighbours vote.": [y[order[0]], votes[y[order[0]]], reach],
            "That counts one neighbour too many.": [
                knn_vote(X, y, x, k + 1),
                np.bincount(y[order[: k + 1]]).max(),
                squares[order[k]],
            ],
            "The squared distance adds up the squares of the differences, not their sizes.": [
                winner,
                votes[winner],
                abs(X[order[k - 1]] - x).sum(),
            ],
        },
        working=f"The squared distances are ${text(squares)}$. The {k} nearest reach as far as ${reach}$, and have the "
        f"labels ${text(y[order[:k]])}$. So {winner} wins, with {votes[winner]} votes.",
    )


@by_hand("posterior_of_spam")
def posterior_of_spam(rng):
    totals, messages = rng.permutation([10, 20]), rng.choice(np.arange(1, 7), 2, replace=False)
    counts = np.array([rng.multinomial(total - 3, rng.dirichlet([2, 2, 2])) for total in totals])
    theta, priors = (counts + 1) / totals[:, np.newaxis], messages / messages.sum()

    def result(priors, theta):
        joint = priors * theta[:, 0] * theta[:, 1]
        return [theta[0, 0], joint[0] / joint.sum()]

    if not counts.all() or not 0.1 < result(priors, theta)[1] < 0.9:
        return None
    joint = priors * theta[:, :2].prod(axis=1)
    columns = {"Class": [r"\text{spam}", r"\text{honest}"], "Messages": messages}
    return Problem(
        given={"counts": table(columns | dict(zip(["“win”", "“now”", "“lunch”"], counts.T, strict=True)))},
        answer=result(priors, theta),
        decimals=2,
        slips={
            "The priors are left out.": result(1, theta),
            "The counts are not smoothed.": result(priors, counts / (totals[:, np.newaxis] - 3)),
            "The denominator gains 1 for each of the three words.": result(
                priors, (counts + 1) / (totals[:, np.newaxis] - 2)
            ),
            "That is the prior times the likelihood. Divide it by the sum for both classes.": [theta[0, 0], joint[0]],
        },
        working=f"Smoothed, “win” and “now” have the probabilities ${text(theta[0, :2])}$ in spam and "
        f"${text(theta[1, :2])}$ in honest mail. The priors are in the ratio ${messages[0]} : {messages[1]}$, so the "
        f"products are in the ratio ${' : '.join(map(text, joint * messages.sum()))}$. Spam's share of their sum is "
        f"${text(result(priors, theta)[1])}$.",
    )


@by_hand("gaussian_scores")
def gaussian_scores(rng):
    x, variances = rng.integers(4, 9, 2), rng.choice([2, 4, 5], 2, replace=False)
    offsets, priors = nonzero(rng, 4, (2, 2)), rng.permutation(rng.choice([(0.2, 0.8), (0.25, 0.75), (0.4, 0.6)]))
    logs, sums = np.log(priors), np.sum(offsets**2 / variances, axis=1)
    scores = logs - sums / 2
    if abs(scores[0] - scores[1]) < 0.1:
        return None
    columns = {"Class": [3, 7], "Prior": priors, "Means": x + offsets, "Variances": [variances] * 2}
    return Problem(
        given={
            "classes": table(columns),
            "x": x,
            "logs": " and ".join(rf"$\ln {p} = {np.log(p):.3f}$" for p in priors),
        },
        answer=scores,
        decimals=2,
        slips={
            "The priors are left out.": -sums / 2,
            "The prior is added as it is. Add its logarithm.": priors - sums / 2,
            "The half in the bell curve's exponent is missing.": logs - sums,
            "The variances are squared again. They are already squares.": logs - offsets**2 @ variances**-2.0 / 2,
        },
        working=rf"$\sum_j (x_j - \mu_{{cj}})^2 / v_{{cj}}$ is ${text(sums[0])}$ for class 3 and ${text(sums[1])}$ for "
        f"class 7. Subtract half of each from the log of its prior: ${text(scores)}$.",
    )


@by_hand("mean_of_neighbours")
def mean_of_neighbours(rng):
    (X, x, squares), y = scattered(rng, 7), rng.choice(np.arange(1, 30), 7, replace=False)
    nearest, right = y[np.argsort(squares)], np.array([knn_regress(X, y, x, k) for k in (2, 4)])
    return Problem(
        given={"rows": table({"Row": X, "Target": y}), "x": x},
        answer=right,
        decimals=2,
        slips={
            "The neighbours' targets are added up. Take their mean.": right * [2, 4],
            "Those are the farthest rows.": [nearest[-2:].mean(), nearest[-4:].mean()],
            "Those are the targets of the second and fourth nearest alone.": nearest[[1, 3]],
        },
        working=f"The squared distances are ${text(squares)}$. From the nearest outwards, the targets are "
        f"${text(nearest)}$. Average the first two, and the first four.",
    )

"""Questions by hand on homework 4."""

import math
from itertools import combinations

import numpy as np

from autograder.final.layout import all_differ, nonzero, signed, table, text
from lingrade.suite import Problem, by_hand
from reference.margins import cross_entropy, softmax, svm_objective, svm_subgradient

# Their logs follow from those of 2, 3 and 5.
SMOOTH = [2, 3, 4, 5, 6, 8, 9, 10, 12, 15, 16, 18, 20]


def trespassers(rng):
    """An SVM with a row on the wrong side, one inside the street, one beyond it, and none on an edge."""
    X, y = rng.integers(-3, 4, (4, 2)), rng.permutation([1, 1, -1, -1])
    w, b, C = nonzero(rng, 2, 2), nonzero(rng, 2) - 0.5, rng.integers(2, 6)
    margins = y * (X @ w + b)
    if not (0.5 in margins and -5 < margins.min() < 0 and margins.max() > 1 and all_differ(list(map(tuple, X)))):
        return None
    return (X, y, w, b, C), margins, {"rows": table({"$x$": X, "$y$": signed(y)}), "w": w, "b": b, "C": C}


@by_hand("objective_of_svm")
def objective_of_svm(rng):
    if not (drawn := trespassers(rng)):
        return None
    (X, y, w, b, C), margins, given = drawn
    hinges, J = np.maximum(0, 1 - margins), svm_objective(X, y, w, b, C)
    total = hinges.sum()

    def with_losses(total):
        return [total, w @ w / 2 + C * total]

    return Problem(
        given=given,
        answer=[total, J],
        decimals=1,
        slips={
            "A row inside the street pays too, even on its own side.": with_losses(hinges[margins < 0].sum()),
            "A row beyond the street pays 0, not a negative amount.": with_losses(np.sum(1 - margins)),
            "The first term is half the squared length of w. The half is missing.": [total, J + w @ w / 2],
            "The hinge losses are not multiplied by C.": [total, w @ w / 2 + total],
        },
        working=f"The margins are ${text(margins)}$, so the hinge losses are ${text(hinges)}$, which add up to "
        rf"${text(total)}$. Then $J = {w @ w} / 2 + {C} \cdot {text(total)} = {text(J)}$.",
    )


@by_hand("slope_of_svm")
def slope_of_svm(rng):
    if not (drawn := trespassers(rng)):
        return None
    (X, y, w, b, C), margins, given = drawn
    (dw, db), pulling, wrong = svm_subgradient(X, y, w, b, C), margins < 1, margins < 0
    return Problem(
        given=given,
        answer=[*dw, db],
        slips={
            "A row inside the street pulls too, even on its own side.": np.append(
                *svm_subgradient(X[wrong], y[wrong], w, b, C)
            ),
            "The first term of J adds w itself to dw.": [*dw - w, db],
            "The rows' pull is added. A hinge loss falls as the margin grows, so subtract it.": [*2 * w - dw, -db],
            "The rows' pull is not multiplied by C.": np.append(*svm_subgradient(X, y, w, b, 1)),
        },
        working=f"The margins are ${text(margins)}$. Over the rows with a margin below 1, $y_i x_i$ adds up to "
        f"${text(y[pulling] @ X[pulling])}$ and $y_i$ to ${y[pulling].sum()}$. Multiply each by $-C$, and add $w$ to "
        f"the first: $dw = {text(dw)}$ and $db = {text(db)}$.",
    )


@by_hand("widest_street")
def widest_street(rng):
    u, X = rng.permutation([3, 4]) * [1, rng.choice([-1, 1])], rng.integers(-3, 5, (4, 2))
    along = X @ u
    y = np.where(along > np.median(along), 1, -1)
    lowest, low, high, highest = np.sort(along)
    gap, t = high - low, (low + high) / 2
    if not all_differ(along) or gap < 3:
        return None
    return Problem(
        given={"u": u, "rows": table({"$x$": X, "$y$": signed(y)})},
        answer=[t, gap / 5],
        decimals=1,
        slips={
            "That is the distance from the boundary to one edge. The street has two sides.": [t, gap / 10],
            "A difference in u·x becomes a distance once it is divided by the length of u.": [t, gap],
            "2 divided by the length of u is the width only if the edges score -1 and +1.": [t, 2 / 5],
            "The edges pass through the nearest row of each class, not the farthest.": [
                (lowest + highest) / 2,
                (highest - lowest) / 5,
            ],
        },
        working=rf"$u \cdot x$ is ${text(along)}$. The edges pass through the highest negative row, at ${low}$, and "
        f"the lowest positive one, at ${high}$. The boundary is midway, at $t = {text(t)}$. As $u$ has length 5, the "
        f"width is ${gap} / 5$.",
    )


@by_hand("break_even_price")
def break_even_price(rng):
    W, losses = nonzero(rng, 5, (2, 2)), np.sort(rng.choice(np.arange(1, 10), 2, replace=False))[::-1]
    squares, saved = np.sum(W**2, axis=1), losses[0] - losses[1]
    if squares[0] >= squares[1]:
        return None

    def level(first_terms):
        C = (first_terms[1] - first_terms[0]) / saved
        return [C, first_terms[0] + C * losses[0]]

    return Problem(
        given={"models": table({"$w$": W, "Sum of hinge losses": losses})},
        answer=level(squares / 2),
        decimals=2,
        slips={
            "The first term is half the squared length of w. The half is missing.": level(squares),
            "The first term has the squared length of w, not its length.": level(np.sqrt(squares) / 2),
            "The first term adds up the weights' squares, not their sizes.": level(abs(W).sum(axis=1) / 2),
        },
        working=f"Solve ${text(squares[0] / 2)} + {losses[0]} C = {text(squares[1] / 2)} + {losses[1]} C$, and put "
        "that $C$ into either side.",
    )


@by_hand("one_vs_one_votes")
def one_vs_one_votes(rng):
    scores, n_classes = nonzero(rng, 9, 6), rng.integers(6, 21)
    pairs, count = np.array(list(combinations(range(4), 2))), math.comb(n_classes, 2)
    winners, losers = (np.where(sign * scores > 0, pairs[:, 1], pairs[:, 0]) for sign in (1, -1))
    votes = np.bincount(winners, minlength=4)
    if np.sum(votes == votes.max()) > 1:
        return None
    return Problem(
        given={"scores": table({"Pair $(i, j)$": pairs, "Score": scores}), "n_classes": n_classes},
        answer=[*votes, count],
        slips={
            "Each vote goes to the wrong class of its pair.": [*np.bincount(losers, minlength=4), count],
            "That counts each pair twice, as (i, j) and as (j, i).": [*votes, 2 * count],
            "That is the number of classifiers for one-vs-rest.": [*votes, n_classes],
            "That also pairs each class with itself.": [*votes, count + n_classes],
        },
        working=f"The votes go to ${text(winners)}$, so the four classes get ${text(votes)}$. With {n_classes} "
        rf"classes there are ${n_classes} \cdot {n_classes - 1} / 2 = {count}$ pairs.",
    )


@by_hand("softmax_loss")
def softmax_loss(rng):
    powers, y = rng.choice(SMOOTH[:7], (2, 3)), rng.choice(3, 2, replace=False)
    totals, true, scores = powers.sum(axis=1), powers[[0, 1], y], np.log(powers)
    if not (np.isin(totals, SMOOTH).all() and all_differ(true / totals)):
        return None
    p, loss = true / totals, cross_entropy(y, softmax(scores))
    unraised = scores / scores.sum(axis=1, keepdims=True)
    written = ["({})".format(", ".join(rf"\ln {power}" for power in row)) for row in powers]
    return Problem(
        given={"rows": table({"Scores of classes 0, 1, 2": written, "True class": y})},
        answer=[*p, loss],
        decimals=2,
        slips={
            "The rows' losses are added up. The cross-entropy is their mean.": [*p, 2 * loss],
            "The minus sign is missing: a loss is never negative.": [*p, -loss],
            "The probabilities are averaged before the logarithm. Average the logarithms.": [*p, -np.log(p.mean())],
            "The scores are shared out as they are. Take their exponentials first.": [
                *unraised[[0, 1], y],
                cross_entropy(y, unraised),
            ],
        },
        working=f"The exponentials are ${text(powers[0])}$ and ${text(powers[1])}$, so the true classes get "
        f"${true[0]} / {totals[0]}$ and ${true[1]} / {totals[1]}$. Minus their logs are ${text(-np.log(p))}$, whose "
        f"mean is ${text(loss)}$.",
    )


@by_hand("slope_of_softmax")
def slope_of_softmax(rng):
    P, x = (1 + rng.multinomial(7, [1 / 3] * 3, 2)) / 10, rng.choice([-4, -3, -2, 2, 3, 4, 5], 2, replace=False)
    y = rng.choice(3, 2, replace=False)
    errors = P - np.eye(3)[y]
    dW = x @ errors / 2
    return Problem(
        given={"rows": table({"$x$": x, "Probabilities of classes 0, 1, 2": P, "True class": y})},
        answer=dW,
        decimals=2,
        slips={
            "The rows' terms are added up. The loss is a mean, so divide by n.": 2 * dW,
            "The errors are Y - P here. They should be P - Y.": -dW,
            "That is db. For dW, each row's errors are multiplied by its feature.": errors.mean(axis=0),
            "Only the true classes have errors here. Every class has one.": x @ (errors * np.eye(3)[y]) / 2,
        },
        working=f"$E = P - Y$ has the rows ${text(errors[0])}$ and ${text(errors[1])}$. Multiply them by ${x[0]}$ and "
        f"${x[1]}$, add, and divide by 2: $dW = {text(dW)}$.",
    )


@by_hand("one_vs_rest_winner")
def one_vs_rest_winner(rng):
    W, b, x = nonzero(rng, 4, (2, 4)), nonzero(rng, 6, 4), nonzero(rng, 4, 2)
    scores = x @ W + b
    if not all_differ(abs(scores)):
        return None

    def winner(ranked_by, scores=scores):
        return [np.argmax(ranked_by), scores[np.argmax(ranked_by)]]

    return Problem(
        given={"x": x, "classifiers": table({"Class": range(4), "Weights": W.T, "Intercept": b})},
        answer=winner(scores),
        slips={
            "The intercepts are left out.": winner(x @ W, x @ W),
            "That score is the largest in size. The highest wins.": winner(abs(scores)),
            "The classes are numbered from 0.": np.add(winner(scores), [1, 0]),
        },
        working=f"The scores are ${text(scores)}$, and the highest wins, whatever its sign.",
    )

"""The final's answers, against scikit-learn and against second workings from what a paper shows."""

import contextlib
import io
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import linear_model, metrics, naive_bayes, neighbors
from sklearn.utils.class_weight import compute_class_weight

from lingrade.notebooks.exam.bank import read_bank
from lingrade.records.course import open_course
from lingrade.suite.by_hand import declared_draws
from lingrade.suite.catalogue import load_catalogue
from reference import final

ROOT = Path(__file__).parents[2]
COURSE = open_course(ROOT)
SLOTS = COURSE.assignment("final").slots.values()
BANK, VARIANTS = read_bank(COURSE.exam("final")), load_catalogue(ROOT, "final")


def questions(*kinds):
    return [name for slot in SLOTS if slot.kind in kinds for name in (*slot.pool, *slot.practice)]


def numbers(table):
    """Those of each row of a Markdown table."""
    return np.array([re.findall(r"-?[\d.]+", row) for row in table.splitlines()[2:]], dtype=float)


def slope(function, at):
    return optimize.approx_fprime(np.array(at, dtype=float), function, 1e-7)


def svm(rows, theta, C):
    X, y = numbers(rows)[:, :2], numbers(rows)[:, 2]
    losses = sum(max(0, 1 - label * (x @ theta[:2] + theta[2])) for x, label in zip(X, y, strict=True))
    return losses, (theta[0] ** 2 + theta[1] ** 2) / 2 + C * losses


class SecondWorking:
    def raw_weights(means, deviations, v, c):
        b, *ends = (np.array([[0, 0], [1, 0], [0, 1]]) - means) / deviations @ v + c
        return [*ends - b, b]

    def standardized_prediction(x, query, w, b):
        z = (query - np.mean(x)) / np.std(x)
        return z, w * z + b

    def best_intercept(w, rows):
        x, y = numbers(rows).T
        mse, b = min((np.mean((w * x + b - y) ** 2), b) for b in range(-15, 16))
        return b, mse

    def pooled_errors(sets):
        sizes, rmses = numbers(sets).T
        squares = np.repeat(rmses, sizes.astype(int)) ** 2
        return squares.sum(), squares.mean()

    def baseline_folds(y):
        errors = np.mean((y[:3] - y[3:].mean()) ** 2), np.mean((y[3:] - y[:3].mean()) ** 2)
        return *errors, np.mean(errors)

    def ridge_two_features(n, lam, first, second, right, means, level):
        w = np.linalg.solve(np.array([first, second]) / n + lam * np.eye(2), right / n)
        return *w, level - means @ w

    def boundary_weights(u, v, point, score):
        return np.linalg.solve([[*u, 1], [*v, 1], [*point, 1]], [0, 0, score])

    def proximal_step(w, gradient, lr, lam):
        grid = np.arange(-100, 101)[:, np.newaxis] / 10
        return grid[np.argmin((grid - w + lr * gradient) ** 2 / (2 * lr) + lam * abs(grid), axis=0), 0]

    def objective_of_svm(rows, w, b, C):
        return svm(rows, [*w, b], C)

    def slope_of_svm(rows, w, b, C):
        return slope(lambda theta: svm(rows, theta, C)[1], [*w, b])

    def widest_street(u, rows):
        X, y, grid = numbers(rows)[:, :2], numbers(rows)[:, 2], np.arange(-60, 61) / 2
        clearances = np.min(y * (X @ u - grid[:, np.newaxis]), axis=1) / np.linalg.norm(u)
        return grid[clearances.argmax()], 2 * clearances.max()

    def break_even_price(models):
        w1, w2, losses = numbers(models).T
        return np.linalg.solve(np.column_stack([-losses, [1, 1]]), (w1**2 + w2**2) / 2)

    def one_vs_one_votes(scores, n_classes):
        votes = Counter(i if score < 0 else j for i, j, score in numbers(scores))
        return *(votes[c] for c in range(4)), len(list(combinations(range(n_classes), 2)))

    def softmax_loss(rows):
        p = [special.softmax(np.log(row[:3]))[int(row[3])] for row in numbers(rows)]
        return *p, -np.mean(np.log(p))

    def slope_of_softmax(rows):
        rows = numbers(rows)
        return slope(
            lambda W: np.mean([np.log(r[1:4] @ np.exp(r[0] * W)) - r[0] * W[int(r[4])] for r in rows]), [0, 0, 0]
        )

    def one_vs_rest_winner(x, classifiers):
        return max((row[1:] @ [*x, 1], row[0]) for row in numbers(classifiers))[::-1]

    def precision_and_recall(counts, c):
        cells = np.repeat(np.arange(9), numbers(counts)[:, 1:].astype(int).ravel())
        actual, predicted = divmod(cells, 3)
        return np.mean(actual == predicted), np.mean(actual[predicted == c] == c), np.mean(predicted[actual == c] == c)

    def three_class_weights(classes):
        y = np.repeat(*numbers(classes).astype(int).T)
        return compute_class_weight("balanced", classes=np.arange(3), y=y)

    def smote_row(rows, row, gap):
        others = list(numbers(rows))
        x = others.pop("ABCDE".index(row))
        return (1 - gap) * x + gap * sorted(others, key=lambda z: np.linalg.norm(z - x))[1]

    def scores_at_threshold(positives, negatives, t):
        tp, fp = sum(positives >= t), sum(negatives >= t)
        return tp / (tp + fp), tp / len(positives), 2 * tp / (tp + fp + len(positives))

    def vote_of_neighbours(rows, x, k):
        nearest = sorted((np.sum((row[:2] - x) ** 2), row[2]) for row in numbers(rows))[:k]
        return *Counter(label for _, label in nearest).most_common(1)[0], nearest[-1][0]

    def posterior_of_spam(counts):
        messages, words = numbers(counts)[:, 0], numbers(counts)[:, 1:]
        theta = (words + 1) / (words + 1).sum(axis=1, keepdims=True)
        return theta[0, 0], special.softmax(np.log(messages) + np.log(theta) @ [1, 1, 0])[0]

    def gaussian_scores(classes, x, logs):
        priors, means, variances = np.hsplit(numbers(classes)[:, 1:], [1, 3])
        densities = stats.norm.logpdf(x, means, np.sqrt(variances)) + np.log(2 * np.pi * variances) / 2
        return np.log(priors[:, 0]) + densities.sum(axis=1)

    def mean_of_neighbours(rows, x):
        targets = [row[2] for row in sorted(numbers(rows), key=lambda row: np.linalg.norm(row[:2] - x))]
        return np.mean(targets[:2]), np.mean(targets[:4])


@pytest.mark.parametrize("name", questions("number"))
def test_numbers_are_right_and_seldom_shared(name):
    draw, rng, answers = declared_draws("final")[name], np.random.default_rng(0), []
    while len(answers) < 200:
        if problem := draw(rng):
            assert problem.answer == pytest.approx(list(getattr(SecondWorking, name)(**problem.given)), abs=1e-4)
            answers.append(problem.answer)
    alike = np.all(np.abs(np.array(answers)[:, np.newaxis] - answers) < 10.0**-problem.decimals - 1e-9, axis=2)
    assert alike[np.triu_indices(len(answers), 1)].mean() < 0.05


@pytest.mark.parametrize("name", questions("code", "bug"))
def test_self_check_passes_the_solution_but_no_stub_or_given_bug(name):
    entry, scope = BANK.entries[name], {}

    def verdict():
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec("\n".join(entry.self_checks), scope)
        return printed.getvalue().split()[0]

    exec("\n".join(cell["source"] for cell in BANK.cover if cell["cell_type"] == "code"), scope)
    for source, expected in ((entry.answer, "Good:"), (entry.stub, "Not")):
        exec(source, scope)
        assert verdict() == expected
    for variant in VARIANTS if name in questions("bug") else ():
        if variant.exercise == name and variant.explanation:
            scope[name] = variant.function
            assert verdict() == "Not", variant.function.__name__


def test_references_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, queries, target = rng.normal(1, 1, (40, 3)), rng.normal(1, 1, (5, 3)), rng.normal(3, 1, 40)
    y, guesses, p = rng.integers(3, size=40), rng.integers(3, size=40), rng.random(40)
    binary, P, counts = y % 2, special.softmax(X, axis=1), rng.poisson(1, (40, 5))
    voter = neighbors.KNeighborsClassifier(7, weights="distance").fit(X, y)
    averager = neighbors.RadiusNeighborsRegressor(2.5).fit(X, target)
    ridge = linear_model.Ridge(40 * 0.3).fit(X, target)
    forecasts = [linear_model.LinearRegression().fit(X[:i], target[:i]).predict(X[[i]])[0] for i in (38, 39)]
    perceptron = linear_model.Perceptron(max_iter=3, tol=None, shuffle=False).fit(X, binary)
    updates = final.updates_per_row(X, 2 * binary - 1, 3) * (2 * binary - 1)
    learner, chances = linear_model.SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.2), [0.5]
    for i in range(5):
        chances.append(learner.partial_fit(X[[i]], binary[[i]], classes=[0, 1]).predict_proba(X[[i + 1]])[0, 1])
    smoothed = 0.8 * metrics.log_loss(y, P) + 0.2 * metrics.log_loss(np.tile(range(3), 40), np.repeat(P, 3, axis=0))
    rates = metrics.confusion_matrix(binary, p >= 0.4, normalize="true")

    for ours, theirs in [
        (final.tempered_softmax(X, 0.4), special.softmax(X / 0.4, axis=1)),
        (final.smoothed_cross_entropy(y, P, 0.2), smoothed),
        (final.f_beta(binary, guesses % 2, 1.7), metrics.fbeta_score(binary, guesses % 2, beta=1.7)),
        (final.balanced_accuracy(y, guesses), metrics.balanced_accuracy_score(y, guesses)),
        (final.error_rates(binary, p, 0.4), (rates[0, 1], rates[1, 0])),
        ([final.distance_weighted_vote(X, y, x, 7) for x in queries], voter.predict(queries)),
        ([final.radius_regress(X, target, x, 2.5) for x in queries], averager.predict(queries)),
        (final.nearest_mean(X, y, queries), neighbors.NearestCentroid().fit(X, y).predict(queries)),
        (final.presence_probs(counts, y, 2), np.exp(naive_bayes.BernoulliNB(alpha=2).fit(counts, y).feature_log_prob_)),
        (final.ridge_training_errors(X, target, [0.3]), metrics.mean_squared_error(target, ridge.predict(X))),
        (final.forecast_error(X, target, 38), metrics.root_mean_squared_error(target[38:], forecasts)),
        (final.running_log_loss(X[:6], binary[:6], 0.2), metrics.log_loss(binary[:6], chances, labels=[0, 1])),
        (updates @ X, perceptron.coef_[0]),
    ]:
        np.testing.assert_allclose(ours, theirs)

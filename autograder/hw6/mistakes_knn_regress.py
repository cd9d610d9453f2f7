import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.neighbours import pairwise_distances


@base_solution("knn_regress")
def base(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.mean(y_train[nearest])


base.mistake(
    "The `k` farthest rows are used. Sort the distances from the smallest up, and take the first `k`.",
    {"[:k]": "[-k:]"},
)
base.mistake("`k + 1` neighbours are used. The slice `[:k]` already holds `k` of them.", {"[:k]": "[: k + 1]"})


@mistake("knn_regress", "Only `k - 1` neighbours are used. The slice `[:k]` holds `k` of them.", credit="one slip")
def one_too_few(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[: k - 1]
    return np.sum(y_train[nearest]) / (k - 1)


base.mistake(
    "The nearest row is skipped, as if it were the query itself. Take the first `k` rows in order of distance.",
    {"[:k]": "[1 : k + 1]"},
)


@mistake("knn_regress", "A training row that equals `x` is left out. It is a neighbour like any other, at distance 0.")
def skips_equal_rows(X_train, y_train, x, k):
    nearest = [i for i in np.argsort(np.linalg.norm(X_train - x, axis=1)) if np.any(X_train[i] != x)][:k]
    return np.mean(y_train[nearest])


base.mistake("Only the nearest row counts, whatever `k` is. Use all `k` neighbours.", {"[:k]": "[:1]"})
base.mistake("Only the `k`-th nearest row counts. Use all of the first `k`.", {"[:k]": "[k - 1 : k]"})
base.mistake("Three neighbours are used, whatever `k` is.", {"[:k]": "[:3]"})
base.mistake("Five neighbours are used, whatever `k` is.", {"[:k]": "[:5]"})


@mistake(
    "knn_regress",
    "Every training row counts, not just the `k` nearest. If the distances have shape `(1, n)`, `[:k]` slices the "
    "wrong axis.",
)
def every_row(X_train, y_train, x, k):
    nearest = np.argsort(pairwise_distances(x[None], X_train))[:k].ravel()
    return np.mean(y_train[nearest])


@mistake(
    "knn_regress",
    "The answer always comes from the first training row. Check that you sort `n` distances, in an array of shape "
    "`(n,)`.",
)
def first_row(X_train, y_train, x, k):
    nearest = np.argsort(pairwise_distances(X_train, x[None]))[:k].ravel()
    return np.mean(y_train[nearest])


base.mistake(
    "The first `k` training rows are used, however far away they are. `np.argsort` says which rows are the nearest.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.sort(np.linalg.norm(X_train - x, axis=1))"},
    credit="none",
)
base.mistake(
    "The result of `np.argsort` is read as each row's rank. It holds row numbers, nearest first, so take its first "
    "`k` entries.",
    {"np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]": "np.argsort(np.linalg.norm(X_train - x, axis=1)) < k"},
)
base.mistake(
    "The squared differences are summed down the columns. Sum along each row, to get one distance per training row.",
    {"axis=1": "axis=0"},
)
base.mistake(
    "It fails when `k` equals the number of rows. `np.argpartition` and indexing count from 0, so the last "
    "neighbour is at `k - 1`.",
    {"np.argsort(np.linalg.norm(X_train - x, axis=1))": "np.argpartition(np.linalg.norm(X_train - x, axis=1), k)"},
)
base.mistake(
    "The neighbours are chosen by the sum of absolute differences. Use the Euclidean distance.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train - x).sum(axis=1)"},
)
base.mistake(
    "The differences are added up before they are squared, so they cancel. Square each one first.",
    {"np.linalg.norm(X_train - x, axis=1)": "(X_train - x).sum(axis=1) ** 2"},
    credit="one slip",
)
base.mistake(
    "The neighbours are chosen by the first feature alone. The distance runs over all the features.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train[:, 0] - x[0])"},
    credit="one slip",
)
base.mistake(
    "The neighbours are chosen by the first two features alone. The distance runs over all the features.",
    {"X_train - x": "(X_train - x)[:, :2]"},
)
base.mistake(
    "The distance leaves out the last feature. Every column is a feature here: none holds a label.",
    {"X_train - x": "(X_train - x)[:, :-1]"},
)
base.mistake(
    "The features are rescaled before the distances are measured. That is the caller's job: use them as given.",
    {"X_train - x": "(X_train - x) / X_train.std(axis=0)"},
    credit="one slip",
)
base.mistake(
    "The neighbours' targets are added up, but never divided by `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest])"},
)
base.mistake(
    "The neighbours' total is divided by the number of training rows. Divide it by `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest]) / len(y_train)"},
)
base.mistake(
    "This is the median of the neighbours' targets. Return their mean.",
    {"np.mean(y_train[nearest])": "np.median(y_train[nearest])"},
    credit="none",
)


@mistake(
    "knn_regress",
    "This is the smallest of the neighbours' targets, as a vote among distinct values would give. Return their mean.",
)
def votes(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    labels, votes = np.unique(y_train[nearest], return_counts=True)
    return labels[np.argmax(votes)]


@mistake(
    "knn_regress", "This is the mean distance to the neighbours. Average their targets instead.", credit="one slip"
)
def mean_distance(X_train, y_train, x, k):
    return np.mean(np.sort(np.linalg.norm(X_train - x, axis=1))[:k])


base.mistake(
    "This is the mean of the neighbours' row numbers. Look their targets up in `y_train`.",
    {"y_train[nearest]": "nearest"},
)
base.mistake(
    "This is the mean of the neighbours' features. Average their targets, from `y_train`.",
    {"y_train[nearest]": "X_train[nearest]"},
)
base.mistake(
    "These are the targets of all `k` neighbours. Return their mean.",
    {"np.mean(y_train[nearest])": "y_train[nearest]"},
    credit="none",
)


def is_rounded_down(answer, X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return answer in (np.floor(np.mean(y_train[nearest])), np.trunc(np.mean(y_train[nearest])))


base.mistake(
    "The mean is cut down to a whole number. A target is an amount, not a label, so leave out `int` and `//`.",
    {"np.mean(y_train[nearest])": "int(np.mean(y_train[nearest]))"},
    recognise=is_rounded_down,
)


def is_weighted_by_distance(answer, X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    near = distances[nearest]
    if near[0] == 0:  # every way of weighting treats a distance of 0 differently
        return answer is None or not np.isclose(answer, np.mean(y_train[nearest]))
    choices = (1 / near, 1 / near**2, 1 / (1 + near), np.exp(-near))
    return any(np.isclose(answer, np.average(y_train[nearest], weights=w), atol=1e-4) for w in choices) and k > 1


@mistake(
    "knn_regress", "Nearer neighbours get more weight. Here all `k` count equally.", recognise=is_weighted_by_distance
)
def weighted(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return np.average(y_train[nearest], weights=1 / (distances[nearest] + 1e-9))


base.mistake(
    "The `k` smallest targets are used, however far away their rows are. Sort by distance: pairs are sorted by "
    "their first item.",
    {"np.linalg.norm(X_train - x, axis=1)": "y_train"},
)
base.mistake(
    "The neighbours are chosen by the sum of signed differences. Square each difference before adding up.",
    {"np.linalg.norm(X_train - x, axis=1)": "(X_train - x).sum(axis=1)"},
)
base.mistake(
    "The neighbours are chosen by the sum of signed differences. Square each difference before adding up.",
    {"np.linalg.norm(X_train - x, axis=1)": "(x - X_train).sum(axis=1)"},
    credit="one slip",
)
base.mistake(
    "The neighbours are the rows nearest to the origin. Subtract `x` from each row before taking its length.",
    {"X_train - x": "X_train"},
    credit="none",
)
base.mistake(
    "The neighbours are chosen by the last feature alone. Does a loop overwrite its total with `=`, where `+=` "
    "belongs?",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train[:, -1] - x[-1])"},
    credit="one slip",
)


@mistake(
    "knn_regress",
    "After the first neighbour, the wrong rows are picked. Removing a distance from the list shifts the later "
    "positions, so they no longer match `y_train`.",
    credit="one slip",
)
def shifted_by_removal(X_train, y_train, x, k):
    distances, nearest = list(np.linalg.norm(X_train - x, axis=1)), []
    for _ in range(k):
        nearest.append(np.argmin(distances))
        distances.pop(nearest[-1])
    return np.mean(y_train[nearest])


base.mistake(
    "The targets are sorted apart from their rows, so they no longer match the distances. Index `y_train` as it is "
    "given.",
    {"y_train[nearest]": "np.sort(y_train)[nearest]"},
)
base.mistake(
    "The targets are cut down to whole numbers before they are averaged. Keep them as floats.",
    {"y_train[nearest]": "y_train[nearest].astype(int)"},
)
base.mistake(
    "The neighbours' total is divided by `k + 1`. Divide it by `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest]) / (k + 1)"},
    credit="one slip",
)
base.mistake(
    "The neighbours' total is divided by `k - 1`. Divide it by `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest]) / (k - 1)"},
    credit="one slip",
)
base.mistake(
    "The neighbours' total is divided by `k` twice. `np.mean` already divides once.",
    {"np.mean(y_train[nearest])": "np.mean(y_train[nearest]) / k"},
)
base.mistake(
    "The neighbours' total is divided by the number of features. Divide it by `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest]) / len(x)"},
)
base.mistake(
    "Only the last neighbour's target is divided by `k`. Does the loop overwrite its total with `=`, where `+=` "
    "belongs?",
    {"np.mean(y_train[nearest])": "y_train[nearest[-1]] / k"},
    credit="one slip",
)
base.mistake(
    "Only the nearest row's target is divided by `k`. Is the `return` indented inside the loop?",
    {"np.mean(y_train[nearest])": "y_train[nearest[0]] / k"},
)
base.mistake(
    "Only `k - 1` targets are added up, though the total is divided by `k`. Add all `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest[:-1]]) / k"},
    credit="one slip",
)
base.mistake(
    "Only `k - 1` targets are added up, though the total is divided by `k`. Add all `k`.",
    {"np.mean(y_train[nearest])": "np.sum(y_train[nearest[1:]]) / k"},
)


@mistake("knn_regress", "Farther neighbours get more weight. Here all `k` count equally.")
def weighted_by_distance(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return y_train[nearest] @ distances[nearest] / distances[nearest].sum()


@alternative("knn_regress")
def with_a_heap(X_train, y_train, x, k):
    import heapq
    import math

    nearest = heapq.nsmallest(k, range(len(X_train)), key=lambda i: math.dist(X_train[i], x))
    return sum(y_train[i] for i in nearest) / k


@alternative("knn_regress")
def within_a_radius(X_train, y_train, x, k):
    distances = np.ravel(pairwise_distances(X_train, x.reshape(1, -1)))
    return y_train @ (distances <= np.sort(distances)[k - 1]) / k

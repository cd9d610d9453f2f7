import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.neighbours import pairwise_distances


@base_solution("knn_vote")
def with_unique(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    labels, votes = np.unique(y_train[nearest], return_counts=True)
    return labels[np.argmax(votes)]


@base_solution("knn_vote")
def with_bincount(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.bincount(y_train[nearest]).argmax()


with_unique.mistake(
    "The `k` farthest rows are used. Sort the distances from the smallest up, and take the first `k`.",
    {"[:k]": "[-k:]"},
)
with_unique.mistake("`k + 1` neighbours are used. The slice `[:k]` already holds `k` of them.", {"[:k]": "[: k + 1]"})
with_unique.mistake("Only `k - 1` neighbours are used. The slice `[:k]` holds `k` of them.", {"[:k]": "[: k - 1]"})
with_unique.mistake(
    "The nearest row is skipped, as if it were the query itself. Take the first `k` rows in order of distance.",
    {"[:k]": "[1 : k + 1]"},
)


@mistake("knn_vote", "A training row that equals `x` is left out. It is a neighbour like any other, at distance 0.")
def skips_equal_rows(X_train, y_train, x, k):
    nearest = [i for i in np.argsort(np.linalg.norm(X_train - x, axis=1)) if np.any(X_train[i] != x)][:k]
    labels, votes = np.unique(y_train[nearest], return_counts=True)
    return labels[np.argmax(votes)]


with_unique.mistake("Only the nearest row counts, whatever `k` is. Use all `k` neighbours.", {"[:k]": "[:1]"})
with_unique.mistake("Only the `k`-th nearest row counts. Use all of the first `k`.", {"[:k]": "[k - 1 : k]"})
with_unique.mistake("Three neighbours are used, whatever `k` is.", {"[:k]": "[:3]"})
with_unique.mistake("Five neighbours are used, whatever `k` is.", {"[:k]": "[:5]"})


@mistake(
    "knn_vote",
    "Every training row counts, not just the `k` nearest. If the distances have shape `(1, n)`, `[:k]` slices the "
    "wrong axis.",
)
def every_row(X_train, y_train, x, k):
    nearest = np.argsort(pairwise_distances(x[None], X_train))[:k].ravel()
    labels, votes = np.unique(y_train[nearest], return_counts=True)
    return labels[np.argmax(votes)]


@mistake(
    "knn_vote",
    "The answer always comes from the first training row. Check that you sort `n` distances, in an array of shape "
    "`(n,)`.",
)
def first_row(X_train, y_train, x, k):
    nearest = np.argsort(pairwise_distances(X_train, x[None]))[:k].ravel()
    labels, votes = np.unique(y_train[nearest], return_counts=True)
    return labels[np.argmax(votes)]


with_unique.mistake(
    "The first `k` training rows are used, however far away they are. `np.argsort` says which rows are the nearest.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.sort(np.linalg.norm(X_train - x, axis=1))"},
    credit="none",
)
with_unique.mistake(
    "The result of `np.argsort` is read as each row's rank. It holds row numbers, nearest first, so take its first "
    "`k` entries.",
    {"np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]": "np.argsort(np.linalg.norm(X_train - x, axis=1)) < k"},
)
with_unique.mistake(
    "The squared differences are summed down the columns. Sum along each row, to get one distance per training row.",
    {"axis=1": "axis=0"},
)
with_unique.mistake(
    "It fails when `k` equals the number of rows. `np.argpartition` and indexing count from 0, so the last "
    "neighbour is at `k - 1`.",
    {"np.argsort(np.linalg.norm(X_train - x, axis=1))": "np.argpartition(np.linalg.norm(X_train - x, axis=1), k)"},
)
with_unique.mistake(
    "The neighbours are chosen by the sum of absolute differences. Use the Euclidean distance.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train - x).sum(axis=1)"},
)
with_unique.mistake(
    "The differences are added up before they are squared, so they cancel. Square each one first.",
    {"np.linalg.norm(X_train - x, axis=1)": "(X_train - x).sum(axis=1) ** 2"},
    credit="one slip",
)
with_unique.mistake(
    "The neighbours are chosen by the first feature alone. The distance runs over all the features.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train[:, 0] - x[0])"},
    credit="one slip",
)
with_unique.mistake(
    "The neighbours are chosen by the first two features alone. The distance runs over all the features.",
    {"X_train - x": "(X_train - x)[:, :2]"},
)
with_unique.mistake(
    "The distance leaves out the last feature. Every column is a feature here: none holds a label.",
    {"X_train - x": "(X_train - x)[:, :-1]"},
)
with_unique.mistake(
    "The features are rescaled before the distances are measured. That is the caller's job: use them as given.",
    {"X_train - x": "(X_train - x) / X_train.std(axis=0)"},
    credit="one slip",
)
with_bincount.mistake(
    "This is the winner's position among the neighbours' distinct labels, not the label itself. Use the position to "
    "look the label up.",
    {"np.bincount(y_train[nearest]).argmax()": "np.argmax(np.unique(y_train[nearest], return_counts=True)[1])"},
    credit="one slip",
)


@mistake(
    "knn_vote",
    "This is the winner's position among the classes, not its label. Labels need not be 0, 1, 2, so look the label up.",
    credit="one slip",
)
def position_among_classes(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.argmax([np.sum(y_train[nearest] == label) for label in np.unique(y_train)])


@mistake(
    "knn_vote",
    "The position of the highest count is looked up among the `k` neighbours. Look it up among the distinct labels "
    "that were counted.",
)
def indexes_the_neighbours(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    votes = np.unique(y_train[nearest], return_counts=True)[1]
    return y_train[nearest][np.argmax(votes)]


with_bincount.mistake(
    "This is the number of votes that the winner got. Return its label.",
    {"np.bincount(y_train[nearest]).argmax()": "np.bincount(y_train[nearest]).max()"},
)
with_bincount.mistake(
    "These are the labels of all `k` neighbours. Count them, and return the commonest.",
    {"np.bincount(y_train[nearest]).argmax()": "y_train[nearest]"},
    credit="none",
)


@mistake("knn_vote", "This is the winning label together with its count. Return the label alone.", credit="one slip")
def returns_label_and_count(X_train, y_train, x, k):
    from collections import Counter

    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return Counter(sorted(y_train[nearest])).most_common(1)[0]


with_bincount.mistake(
    "This is a row number, not a label. Look the neighbours up in `y_train` before you count.",
    {"y_train[nearest]": "nearest"},
)
with_unique.mistake(
    "The label with the fewest votes wins. Choose the one with the most.", {"np.argmax(votes)": "np.argmin(votes)"}
)
with_bincount.mistake(
    "This is the largest label among the neighbours, whatever its votes. `max` of a dict compares the keys, not the "
    "counts.",
    {"np.bincount(y_train[nearest]).argmax()": "max(y_train[nearest])"},
)
with_bincount.mistake(
    "This is the smallest label among the neighbours, whatever its votes. That rule is only for labels that tie for "
    "the most votes.",
    {"np.bincount(y_train[nearest]).argmax()": "min(y_train[nearest])"},
    credit="none",
)
with_bincount.mistake(
    "The labels are averaged. They are names, not amounts: count them, and return the commonest.",
    {"np.bincount(y_train[nearest]).argmax()": "np.mean(y_train[nearest])"},
    credit="none",
)


def is_a_whole_mean(answer, X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return answer in (np.floor(y_train[nearest].mean()), np.ceil(y_train[nearest].mean()))


with_bincount.mistake(
    "The labels are averaged and rounded. That works only for two labels, 0 and 1: count the votes instead.",
    {"np.bincount(y_train[nearest]).argmax()": "round(np.mean(y_train[nearest]))"},
    recognise=is_a_whole_mean,
    credit="none",
)


def is_a_median(answer, X_train, y_train, x, k):
    labels = np.sort(y_train[np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]])
    low, high = labels[(k - 1) // 2], labels[k // 2]
    return answer in (low, high, (low + high) / 2, (low + high) // 2, round((low + high) / 2))


with_bincount.mistake(
    "This is the median of the neighbours' labels. With three classes, that need not be the commonest one.",
    {"np.bincount(y_train[nearest]).argmax()": "np.median(y_train[nearest])"},
    recognise=is_a_median,
    credit="none",
)


@mistake("knn_vote", "Nearer neighbours get a heavier vote. Here each of the `k` has exactly one.")
def weighted_votes(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return np.bincount(y_train[nearest], weights=1 / (distances[nearest] + 1e-9)).argmax()


@mistake(
    "knn_vote",
    "A tie goes to whichever label a `set` yields first, and a set is not sorted. It should go to the smallest tied "
    "label.",
)
def ties_by_set_order(X_train, y_train, x, k):
    votes = list(y_train[np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]])
    return max(set(votes), key=votes.count)


@mistake(
    "knn_vote",
    "A tie goes to the tied label with the nearest row, as with `Counter.most_common`. It should go to the smallest "
    "tied label.",
)
def ties_to_the_nearest(X_train, y_train, x, k):
    from collections import Counter

    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return Counter(y_train[nearest]).most_common(1)[0][0]


with_unique.mistake(
    "A tie goes to the largest of the tied labels. It should go to the smallest.",
    {"labels[np.argmax(votes)]": "max(zip(votes, labels, strict=True))[1]"},
)


def is_wrong_on_a_tie(answer, X_train, y_train, x, k):
    votes = np.bincount(y_train[np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]])
    return np.sum(votes == votes.max()) > 1 and answer != votes.argmax()


@mistake(
    "knn_vote",
    "The vote is right unless it is tied. A tie should go to the smallest of the tied labels.",
    recognise=is_wrong_on_a_tie,
)
def ties_to_the_first_to_lead(X_train, y_train, x, k):
    votes, winner = {}, None
    for label in y_train[np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]]:
        votes[label] = votes.get(label, 0) + 1
        if votes[label] > votes.get(winner, 0) or winner is None:
            winner = label
    return winner


with_bincount.mistake(
    "The `k` smallest labels are used, however far away their rows are. Sort by distance: pairs are sorted by their "
    "first item.",
    {"np.linalg.norm(X_train - x, axis=1)": "y_train"},
)
with_bincount.mistake(
    "The neighbours are chosen by the sum of signed differences. Square each difference before adding up.",
    {"np.linalg.norm(X_train - x, axis=1)": "(X_train - x).sum(axis=1)"},
)
with_bincount.mistake(
    "The neighbours are chosen by the sum of signed differences. Square each difference before adding up.",
    {"np.linalg.norm(X_train - x, axis=1)": "(x - X_train).sum(axis=1)"},
    credit="one slip",
)
with_bincount.mistake(
    "The neighbours are the rows nearest to the origin. Subtract `x` from each row before taking its length.",
    {"X_train - x": "X_train"},
    credit="none",
)
with_bincount.mistake(
    "The neighbours are chosen by the last feature alone. Does a loop overwrite its total with `=`, where `+=` "
    "belongs?",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train[:, -1] - x[-1])"},
    credit="one slip",
)


@mistake(
    "knn_vote",
    "After the first neighbour, the wrong rows are picked. Removing a distance from the list shifts the later "
    "positions, so they no longer match `y_train`.",
    credit="one slip",
)
def shifted_by_removal(X_train, y_train, x, k):
    distances, nearest = list(np.linalg.norm(X_train - x, axis=1)), []
    for _ in range(k):
        nearest.append(np.argmin(distances))
        distances.pop(nearest[-1])
    return np.bincount(y_train[nearest]).argmax()


with_bincount.mistake(
    "The labels are sorted apart from their rows, so they no longer match the distances. Index `y_train` as it is "
    "given.",
    {"y_train[nearest]": "np.sort(y_train)[nearest]"},
)


@mistake(
    "knn_vote",
    "The votes are counted over the neighbours' labels, but the winner's position is looked up among all the "
    "classes. Look it up among the labels that were counted.",
)
def indexes_the_classes(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    votes = np.unique(y_train[nearest], return_counts=True)[1]
    return np.unique(y_train)[np.argmax(votes)]


@mistake(
    "knn_vote",
    "The position of the highest count is looked up in `y_train`. Look it up among the distinct labels that were "
    "counted.",
)
def indexes_the_training_labels(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    votes = np.unique(y_train[nearest], return_counts=True)[1]
    return y_train[np.argmax(votes)]


with_bincount.mistake(
    "The label that was counted last wins, whatever its votes. When a label takes the lead, update the best count too.",
    {"np.bincount(y_train[nearest]).argmax()": "list(dict.fromkeys(y_train[nearest]))[-1]"},
    credit="one slip",
)
with_unique.mistake(
    "A label wins only with more than half of the votes. With three classes it is enough to have the most.",
    {
        "labels, votes = np.unique(y_train[nearest], return_counts=True)": "votes = np.bincount(y_train[nearest])",
        "labels[np.argmax(votes)]": "votes.argmax() if votes.max() > k / 2 else y_train[nearest].min()",
    },
    credit="one slip",
)


@alternative("knn_vote")
def with_bincount(X_train, y_train, x, k):
    squares = np.sum((X_train - x) ** 2, axis=1)
    return np.bincount(y_train[np.argpartition(squares, k - 1)[:k]]).argmax()


@alternative("knn_vote")
def with_lists(X_train, y_train, x, k):
    import math

    pairs = sorted((math.dist(row, x), int(label)) for row, label in zip(X_train, y_train, strict=True))
    votes = [label for _, label in pairs[:k]]
    return min(votes, key=lambda label: (-votes.count(label), label))


@alternative("knn_vote")
def within_a_radius(X_train, y_train, x, k):
    from statistics import multimode

    distances = np.ravel(pairwise_distances(X_train, x.reshape(1, -1)))
    return float(min(multimode(y_train[distances <= np.sort(distances)[k - 1]])))

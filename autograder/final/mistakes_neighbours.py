import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("distance_weighted_vote")
def distance_weighted_vote_base(X_train, y_train, x, k):
    distances = np.linalg.norm(X_train - x, axis=1)
    totals = {}
    for i in np.argsort(distances)[:k]:
        totals[y_train[i]] = totals.get(y_train[i], 0) + 1 / distances[i]
    return max(totals, key=totals.get)


@mistake(
    "distance_weighted_vote",
    "This is the homework's `knn_vote`, in which every vote counts 1. Each should count `1 / distance`.",
)
def votes_equally(X_train, y_train, x, k):
    nearest = np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]
    return np.bincount(y_train[nearest]).argmax()


distance_weighted_vote_base.mistake(
    "Each vote weighs its distance, so far rows count most. It should weigh `1 / distance`.",
    {"1 / distances[i]": "distances[i]"},
)
distance_weighted_vote_base.mistake(
    "The votes weigh 1 over the squared distance. Take the square root of the sum of squares.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.sum((X_train - x) ** 2, axis=1)"},
)
distance_weighted_vote_base.mistake(
    "Every training row votes. Only the `k` nearest should.", {"np.argsort(distances)[:k]": "np.argsort(distances)"}
)
distance_weighted_vote_base.mistake(
    "Each vote replaces its label's total. Add it to the total.",
    {"totals.get(y_train[i], 0) + 1 / distances[i]": "1 / distances[i]"},
    credit="one slip",
)
distance_weighted_vote_base.mistake(
    "This is the largest of the neighbours' labels. Compare their totals: `max(totals, key=totals.get)`.",
    {"max(totals, key=totals.get)": "max(totals)"},
)
distance_weighted_vote_base.mistake(
    "This is the highest total. Return the label that has it.", {"max(totals, key=totals.get)": "max(totals.values())"}
)


@alternative("distance_weighted_vote")
def label_by_label(X_train, y_train, x, k):
    distances = np.sqrt(((X_train - x) ** 2).sum(axis=1))
    votes = (distances <= np.sort(distances)[k - 1]) / distances
    return max(set(y_train), key=lambda label: votes[y_train == label].sum())


@base_solution("radius_regress")
def radius_regress_base(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    inside = distances <= radius
    if not inside.any():
        return y_train[np.argmin(distances)]
    return y_train[inside].mean()


@mistake(
    "radius_regress",
    "This is the homework's `knn_regress`, with `radius` as `k`. The radius is a distance, not a number of rows.",
)
def takes_radius_for_k(X_train, y_train, x, radius):
    distances = np.linalg.norm(X_train - x, axis=1)
    return y_train[np.argsort(distances)[: int(radius)]].mean()


radius_regress_base.mistake(
    "Squared distances are compared with the radius. Take the square root first.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.sum((X_train - x) ** 2, axis=1)"},
)
radius_regress_base.mistake(
    "The distance adds up absolute differences. The Euclidean one is the root of the sum of their squares.",
    {"np.linalg.norm(X_train - x, axis=1)": "np.abs(X_train - x).sum(axis=1)"},
)
radius_regress_base.mistake(
    "A row at exactly the radius is left out. Use `<=`.", {"distances <= radius": "distances < radius"}
)


@mistake(
    "radius_regress",
    "With no row within the radius, this is the mean of nothing. Return the nearest row's target then.",
)
def has_no_fallback(X_train, y_train, x, radius):
    return y_train[np.linalg.norm(X_train - x, axis=1) <= radius].mean()


radius_regress_base.mistake(
    "With no row within the radius, this averages all the targets. Return the nearest row's target then.",
    {"y_train[np.argmin(distances)]": "y_train.mean()"},
)
radius_regress_base.mistake(
    "The neighbours' targets are divided by the number of all rows. Divide by the number of neighbours.",
    {"y_train[inside].mean()": "np.mean(y_train * inside)"},
    credit="one slip",
)


@alternative("radius_regress")
def with_sorted_pairs(X_train, y_train, x, radius):
    import math

    pairs = sorted((math.dist(row, x), target) for row, target in zip(X_train, y_train, strict=True))
    targets = [target for distance, target in pairs if distance <= radius] or [pairs[0][1]]
    return sum(targets) / len(targets)

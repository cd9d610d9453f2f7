import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("presence_probs")
def presence_probs_base(X, y, alpha):
    rows = []
    for c in np.unique(y):
        documents = X[y == c]
        using = np.sum(documents > 0, axis=0)
        rows.append((using + alpha) / (len(documents) + 2 * alpha))
    return np.array(rows)


@mistake(
    "presence_probs",
    "These are the homework's multinomial probabilities. Count documents that use a word, not the word's uses.",
)
def shares_out_the_words(X, y, alpha):
    smoothed = np.array([X[y == c].sum(axis=0) for c in np.unique(y)]) + alpha
    return smoothed / smoothed.sum(axis=1, keepdims=True)


presence_probs_base.mistake(
    "A document counts once for each use of the word. It should count once at most: sum `X > 0`.",
    {"documents > 0": "documents"},
    credit="none",  # counting presence is the very point
)
presence_probs_base.mistake(
    "The denominator adds `alpha` for each word. A word is present or absent, so it adds `2 * alpha`.",
    {"2 * alpha": "X.shape[1] * alpha"},
)
presence_probs_base.mistake("The denominator adds `alpha` once. It needs `2 * alpha`.", {"2 * alpha": "alpha"})
presence_probs_base.mistake(
    "The denominator counts all the documents. Count only the class's own.", {"len(documents)": "len(X)"}
)
presence_probs_base.mistake("`alpha` is taken to be 1.", {"using + alpha": "using + 1", "2 * alpha": "2"})
presence_probs_base.mistake(
    "The classes come in the order in which they are met. `np.unique` gives them in ascending order.",
    {"np.unique(y)": "dict.fromkeys(y)"},
)


@alternative("presence_probs")
def by_a_product(X, y, alpha):
    members = (np.unique(y)[:, np.newaxis] == y).astype(float)
    return (members @ np.minimum(X, 1) + alpha) / (members.sum(axis=1, keepdims=True) + 2 * alpha)


@base_solution("nearest_mean")
def nearest_mean_base(X_train, y_train, X):
    classes = np.unique(y_train)
    means = np.array([X_train[y_train == c].mean(axis=0) for c in classes])
    distances = np.linalg.norm(X[:, np.newaxis] - means, axis=2)
    return classes[distances.argmin(axis=1)]


@mistake(
    "nearest_mean", "This is the homework's vote with k = 1: the nearest training row. Measure to the classes' means."
)
def takes_the_nearest_row(X_train, y_train, X):
    return y_train[np.linalg.norm(X[:, np.newaxis] - X_train, axis=2).argmin(axis=1)]


nearest_mean_base.mistake(
    "These are positions among the classes. Return the labels themselves.",
    {"classes[distances.argmin(axis=1)]": "distances.argmin(axis=1)"},
)
nearest_mean_base.mistake(
    "This takes the farthest mean. Use `argmin`.", {"distances.argmin(axis=1)": "distances.argmax(axis=1)"}
)
nearest_mean_base.mistake(
    "Each class's rows are added up. Take their mean.",
    {"X_train[y_train == c].mean(axis=0)": "X_train[y_train == c].sum(axis=0)"},
)
nearest_mean_base.mistake(
    "The distance adds up absolute differences. The Euclidean one is the root of the sum of their squares.",
    {"np.linalg.norm(X[:, np.newaxis] - means, axis=2)": "np.abs(X[:, np.newaxis] - means).sum(axis=2)"},
)


@alternative("nearest_mean")
def query_by_query(X_train, y_train, X):
    means = {c: X_train[y_train == c].mean(axis=0) for c in set(y_train)}
    return [min(means, key=lambda c: np.sum((x - means[c]) ** 2)) for x in X]

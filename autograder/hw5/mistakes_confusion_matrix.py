import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("confusion_matrix")
def base(y_true, y_pred, n_classes):
    counts = np.zeros((n_classes, n_classes), dtype=int)
    for row in range(len(y_true)):
        counts[y_true[row], y_pred[row]] += 1
    return counts


base.mistake(
    "Rows and columns have changed places. The row is the actual class, and the column the predicted one.",
    {"y_true[row], y_pred[row]": "y_pred[row], y_true[row]"},
)


@mistake(
    "confusion_matrix",
    "No entry exceeds 1. Add 1 for every row: `= 1` does not, and `counts[y_true, y_pred] += 1` with whole arrays "
    "counts a repeated pair only once.",
)
def counts_once(y_true, y_pred, n_classes):
    counts = np.zeros((n_classes, n_classes), dtype=int)
    counts[y_true, y_pred] += 1
    return counts


SIZE_FROM_LABELS = (
    "The size comes from the labels that occur. Use `n_classes`, so that an absent class keeps its place."
)


base.mistake(
    SIZE_FROM_LABELS, {"counts = ": "n_classes = max(y_true.max(), y_pred.max()) + 1\ncounts = "}, credit="one slip"
)
base.mistake(SIZE_FROM_LABELS, {"counts = ": "n_classes = y_true.max() + 1\ncounts = "}, credit="one slip")
base.mistake(SIZE_FROM_LABELS, {"counts = ": "n_classes = len(np.unique(y_true))\ncounts = "}, credit="one slip")


@mistake("confusion_matrix", SIZE_FROM_LABELS, credit="one slip")
def only_labels_seen(y_true, y_pred, n_classes):
    classes = np.union1d(y_true, y_pred)
    return [[np.sum((y_true == i) & (y_pred == j)) for j in classes] for i in classes]


@mistake("confusion_matrix", SIZE_FROM_LABELS, credit="one slip")
def only_true_labels(y_true, y_pred, n_classes):
    classes = np.unique(y_true)
    return [[np.sum((y_true == i) & (y_pred == j)) for j in classes] for i in classes]


@mistake(
    "confusion_matrix",
    "The classes that occur are renumbered, so those after an absent class move up. A label is its own index.",
    credit="one slip",
)
def packs_labels_seen(y_true, y_pred, n_classes):
    counts = np.zeros((n_classes, n_classes), dtype=int)
    classes = np.union1d(y_true, y_pred)
    np.add.at(counts, (np.searchsorted(classes, y_true), np.searchsorted(classes, y_pred)), 1)
    return counts


@mistake(
    "confusion_matrix",
    "Your function fails when the last class never occurs. If you use `np.bincount`, give it a `minlength`.",
    credit="one slip",
)
def no_minlength(y_true, y_pred, n_classes):
    return np.bincount(y_true * n_classes + y_pred).reshape(n_classes, n_classes)


@mistake(
    "confusion_matrix",
    "The matrix is always 2 by 2. It needs a row and a column for each of `n_classes` classes.",
    recognise=lambda answer, y_true, y_pred, n_classes: n_classes > 2 and np.shape(answer) == (2, 2),
)
def two_classes_only(y_true, y_pred, n_classes):
    return [[np.sum((y_true == i) & (y_pred == j)) for j in (0, 1)] for i in (0, 1)]


base.mistake(
    "The classes are in reverse order. Class 0 comes first, so for two classes the top left is TN, not TP.",
    {"return counts": "return counts[::-1, ::-1]"},
)
base.mistake(
    "Every count is one row too high and one column too far left. Labels start at 0, so do not subtract 1.",
    {"y_true[row], y_pred[row]": "y_true[row] - 1, y_pred[row] - 1"},
)
base.mistake(
    "The entries are shares of all the rows. Return the counts themselves.",
    {"return counts": "return counts / len(y_true)"},
)
base.mistake(
    "Each row is divided by its total. Return the counts themselves.",
    {"return counts": "return counts / counts.sum(axis=1, keepdims=True)"},
    credit="one slip",
)
base.mistake(
    "Only the right predictions are counted. The wrong ones belong off the diagonal.",
    {"counts[y_true[row], y_pred[row]] += 1": "counts[y_true[row], y_pred[row]] += y_true[row] == y_pred[row]"},
)
base.mistake(
    "The last pair of labels is never counted. `range(n)` already stops at `n - 1`.", {"len(y_true)": "len(y_true) - 1"}
)
base.mistake(
    "The first pair of labels is never counted. Positions start at 0.", {"range(len(y_true))": "range(1, len(y_true))"}
)
base.mistake(
    "Only the first `n_classes` pairs of labels are counted. Go through all `n` of them.", {"len(y_true)": "n_classes"}
)
base.mistake(
    "Only the first pair of labels is counted. Is the `return` indented inside the loop?",
    {"return counts": "    return counts"},
)


@mistake(
    "confusion_matrix",
    "Every row holds the totals of the columns. `[[0] * K] * K` repeats one list K times; use `np.zeros`.",
    credit="one slip",
)
def shared_rows(y_true, y_pred, n_classes):
    counts = [[0] * n_classes] * n_classes
    for row in range(len(y_true)):
        counts[y_true[row]][y_pred[row]] += 1
    return counts


@mistake(
    "confusion_matrix", "A row is counted if either label matches. Both must: use `&`, not `|`.", credit="one slip"
)
def or_for_and(y_true, y_pred, n_classes):
    return [[np.sum((y_true == i) | (y_pred == j)) for j in range(n_classes)] for i in range(n_classes)]


@mistake(
    "confusion_matrix",
    "Pairs are numbered as `2 * actual + predicted`, which suits only two classes. Multiply by `n_classes`.",
    credit="one slip",
)
def rows_of_two(y_true, y_pred, n_classes):
    return np.bincount(2 * y_true + y_pred, minlength=n_classes**2).reshape(n_classes, n_classes)


@mistake(
    "confusion_matrix",
    "Pairs are numbered by the sum of their labels, so (0, 1) and (1, 0) count together. Use `actual * n_classes + "
    "predicted`.",
    credit="one slip",
)
def adds_the_labels(y_true, y_pred, n_classes):
    return np.bincount(y_true + y_pred, minlength=n_classes**2).reshape(n_classes, n_classes)


@mistake(
    "confusion_matrix",
    "Every actual label is paired with every prediction, as by two nested loops. Pair each only with the prediction "
    "for its own row.",
)
def every_combination(y_true, y_pred, n_classes):
    return np.outer(np.bincount(y_true, minlength=n_classes), np.bincount(y_pred, minlength=n_classes))


base.mistake(
    "The last class's row and column stay at 0. `range(n_classes)` already stops at `n_classes - 1`.",
    {
        "for row in range(len(y_true))": "for i, j in np.ndindex(n_classes - 1, n_classes - 1)",
        "counts[y_true[row], y_pred[row]] += 1": "counts[i, j] = np.sum((y_true == i) & (y_pred == j))",
    },
    credit="one slip",
)


@mistake(
    "confusion_matrix",
    "Every entry is the number of rows. `len` of a comparison counts the false entries too; use `np.sum`.",
)
def length_of_a_mask(y_true, y_pred, n_classes):
    return [[len((y_true == i) & (y_pred == j)) for j in range(n_classes)] for i in range(n_classes)]


@alternative("confusion_matrix")
def with_a_loop(y_true, y_pred, n_classes):
    counts = np.zeros((n_classes, n_classes), dtype=int)
    for row in range(len(y_true)):
        counts[y_true[row], y_pred[row]] += 1
    return counts


@alternative("confusion_matrix")
def one_hot(y_true, y_pred, n_classes):
    return np.eye(n_classes)[y_true].T @ np.eye(n_classes)[y_pred]


@alternative("confusion_matrix")
def with_a_counter(y_true, y_pred, n_classes):
    from collections import Counter

    seen = Counter(zip(y_true, y_pred, strict=True))
    return [[seen[i, j] for j in range(n_classes)] for i in range(n_classes)]

import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("multinomial_nb_fit")
def with_sizes(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@base_solution("multinomial_nb_fit")
def with_shares(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, [np.mean(y == label) for label in classes], word_probs


with_sizes.mistake(
    "There is no smoothing, so an unseen word gets probability 0. Add `alpha` to every count.",
    {
        "(counts + alpha)": "counts",
        "(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": "counts.sum(axis=1, keepdims=True)",
    },
)
with_sizes.mistake(
    "`alpha` is added above the line but not below it, so a row sums to more than 1. Add `alpha * d` to the class's "
    "total.",
    {"(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": "counts.sum(axis=1, keepdims=True)"},
    credit="one slip",
)
with_sizes.mistake(
    "`alpha * d` is added below the line, but nothing above it. Add `alpha` to each word's count.",
    {"(counts + alpha)": "counts"},
)
with_sizes.mistake(
    "The denominator gains `alpha` only once. Each of the `d` words gained it, so add `alpha * d`.",
    {"alpha * X.shape[1]": "alpha"},
)
with_sizes.mistake(
    "The denominator gains `alpha` for each class. It should gain it for each of the `d` words.",
    {"X.shape[1]": "len(classes)"},
)
with_sizes.mistake(
    "The denominator gains `alpha` for each document. It should gain it for each of the `d` words, which are the "
    "columns.",
    {"X.shape[1]": "len(X)"},
)
with_sizes.mistake(
    "The denominator gains `d`, which is right only when `alpha` is 1. Add `alpha * d`.",
    {"alpha * X.shape[1]": "X.shape[1]"},
)
with_sizes.mistake(
    "Each count gains 1, which is right only when `alpha` is 1. Add `alpha`.", {"counts + alpha": "counts + 1"}
)
with_sizes.mistake(
    "The smoothing is always by 1. Use `alpha`, above and below the line.",
    {"counts + alpha": "counts + 1", "alpha * X.shape[1]": "X.shape[1]"},
)
with_sizes.mistake(
    "The denominator is smoothed twice. If the counts already include `alpha`, so does their total.",
    {"alpha * X.shape[1]": "2 * alpha * X.shape[1]"},
)
with_sizes.mistake(
    "The denominator counts only the words that the class uses. `d` is the number of columns, used or not.",
    {"X.shape[1]": "(counts > 0).sum(axis=1, keepdims=True)"},
)
with_sizes.mistake(
    "The denominator counts only the words that occur somewhere. `d` is the number of columns, used or not.",
    {"X.shape[1]": "X.any(axis=0).sum()"},
)


@mistake("multinomial_nb_fit", "Only counts of 0 are smoothed. Add `alpha` to every count.")
def smooths_only_zeros(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) + alpha * ~X[y == label].any(axis=0) for label in classes])
    word_probs = counts / counts.sum(axis=1, keepdims=True)
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The smoothing is too strong, as if `alpha` were added to every document, or to the class's mean counts. Add it "
    "once to each word's total for the class.",
    credit="one slip",
)
def smooths_each_document(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([(X[y == label] + alpha).sum(axis=0) for label in classes])
    word_probs = counts / counts.sum(axis=1, keepdims=True)
    return classes, sizes / len(y), word_probs


with_sizes.mistake(
    "The denominator counts the class's documents. It should count all the words in them.",
    {"counts.sum(axis=1, keepdims=True)": "sizes[:, None]"},
    credit="one slip",
)
with_sizes.mistake(
    "The denominator counts the words of every class. Count only those in this class's documents.",
    {"counts.sum(axis=1, keepdims=True)": "X.sum()"},
    credit="one slip",
)
with_sizes.mistake(
    "Each word's probabilities sum to 1 over the classes. Each class's should sum to 1 over the words.",
    {"(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": "(counts + alpha).sum(axis=0)"},
    credit="one slip",
)
with_sizes.mistake(
    "A word counts once for each document that has it. Count every time that it occurs.",
    {"X[y == label].sum(axis=0)": "(X[y == label] > 0).sum(axis=0)"},
    credit="none",
)
with_sizes.mistake(
    "Every class gets the word counts of the whole table. Pick the class's rows first, with `y == label`.",
    {"X[y == label].sum(axis=0) for label": "X.sum(axis=0) for _"},
)
with_sizes.mistake(
    "`alpha * d` is added after the division. Put brackets round the whole denominator.",
    {
        "(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": (
            "counts.sum(axis=1, keepdims=True) + alpha * X.shape[1]"
        ),
    },
)
with_sizes.mistake(
    "`word_probs` holds logs. Return the probabilities themselves.",
    {"classes, sizes / len(y), word_probs": "classes, sizes / len(y), np.log(word_probs)"},
)
with_sizes.mistake(
    "`priors` and `word_probs` hold logs. Return the probabilities themselves.",
    {"classes, sizes / len(y), word_probs": "classes, np.log(sizes / len(y)), np.log(word_probs)"},
)
with_sizes.mistake(
    "`word_probs` is transposed. It has one row for each class, and one column for each word.",
    {"classes, sizes / len(y), word_probs": "classes, sizes / len(y), word_probs.T"},
)
with_shares.mistake(
    "`priors` holds each class's share of the words. It should hold its share of the documents.",
    {"[np.mean(y == label) for label in classes]": "counts.sum(axis=1) / X.sum()"},
)
with_sizes.mistake(
    "The priors are smoothed too. Only the word counts gain `alpha`.",
    {"sizes / len(y)": "(sizes + alpha) / (len(y) + alpha * len(classes))"},
    credit="one slip",
)
with_sizes.mistake(
    "`priors` holds the number of rows in each class. Divide by the total number of rows.", {"sizes / len(y)": "sizes"}
)
with_shares.mistake(
    "Every class gets the same prior. A prior is the class's share of the rows.",
    {"[np.mean(y == label) for label in classes]": "np.full(len(classes), 1 / len(classes))"},
)
with_sizes.mistake(
    "`priors` holds logs. Return the shares themselves; the logs are taken when predicting.",
    {"sizes / len(y)": "np.log(sizes / len(y))"},
)
with_sizes.mistake(
    "The class sizes are divided by the number of classes. Divide by the number of rows.", {"len(y)": "len(classes)"}
)
with_sizes.mistake(
    "The class sizes are divided by the number of columns. Divide by the number of rows.", {"len(y)": "X.shape[1]"}
)
with_shares.mistake(
    "The classes come in a `set`'s order, and a set is not sorted. List them in ascending order, as `np.unique` does.",
    {"np.unique(y)": "list(set(y))"},
)
with_shares.mistake(
    "The classes come in the order in which they first appear in `y`. List them in ascending order, as `np.unique` "
    "does.",
    {"np.unique(y)": "list(dict.fromkeys(y))"},
)
with_sizes.mistake(
    "`classes` holds 0, 1, 2 and so on. It should hold the labels that occur in `y`.",
    {"classes, sizes / len(y), word_probs": "np.arange(len(classes)), sizes / len(y), word_probs"},
)


def has_counts_of_labels_from_zero(answer, X, y, alpha):
    counts = np.array([X[y == label].sum(axis=0) for label in range(len(np.unique(y)))]) + alpha
    return np.allclose(answer[2], counts / counts.sum(axis=1, keepdims=True))


with_shares.mistake(
    "The rows are picked by the labels 0 to K - 1. Labels can be any of 3, 7, 9 and so on: loop over those that "
    "occur in `y`.",
    {
        "X[y == label].sum(axis=0) for label in classes": "X[y == label].sum(axis=0) for label in range(len(classes))",
        "np.mean(y == label) for label in classes": "np.mean(y == label) for label in range(len(classes))",
    },
    recognise=has_counts_of_labels_from_zero,
)
with_shares.mistake(
    "There is a class for every number from 0 to the largest label. Keep only the labels that occur in `y`.",
    {"np.unique(y)": "np.arange(y.max() + 1)", "[np.mean(y == label) for label in classes]": "np.bincount(y) / len(y)"},
    credit="one slip",
)
with_sizes.mistake(
    "Every prior is 0. Keep the shares as floats: no `//`, and no array of integers such as `np.zeros_like(classes)`.",
    {"sizes / len(y)": "sizes // len(y)"},
)
with_shares.mistake(
    "Every prior is 1. A mask such as `y == label` is as long as `y`: count its true entries, with `np.sum`.",
    {"[np.mean(y == label) for label in classes]": "np.ones(len(classes))"},
    credit="one slip",
)
with_sizes.mistake(
    "The priors are upside down. Divide the size of the class by the number of rows.",
    {"sizes / len(y)": "len(y) / sizes"},
)
with_sizes.mistake(
    "The class sizes are divided by the number of entries in `X`. Divide by the number of rows, `len(X)`.",
    {"len(y)": "X.size"},
)
with_shares.mistake(
    "Every class counts as one row. `np.where` returns a tuple, whose length is 1: count with `np.sum(y == label)`.",
    {"[np.mean(y == label) for label in classes]": "np.ones(len(classes)) / len(y)"},
    credit="one slip",
)
with_shares.mistake(
    "`classes` is sorted, but `priors` follows the order in which the labels first appear. Put both in ascending "
    "order.",
    {"np.mean(y == label) for label in classes": "np.mean(y == label) for label in dict.fromkeys(y)"},
)
with_sizes.mistake(
    "`word_probs` holds the smoothed counts. Divide each row by its total.",
    {"(counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": "counts + alpha"},
)
with_sizes.mistake(
    "The denominator gains `alpha` for each of the class's documents. It should gain it for each of the `d` words.",
    {"X.shape[1]": "sizes[:, None]"},
)
with_sizes.mistake(
    "Only `alpha` is divided, and then added to the count. Put brackets round the whole numerator.",
    {"(counts + alpha)": "counts + alpha"},
)
with_sizes.mistake(
    "Only `alpha` is divided by the total. Put brackets round the numerator, and round the denominator.",
    {
        "(counts + alpha)": "counts + alpha",
        "(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": (
            "counts.sum(axis=1, keepdims=True) + alpha * X.shape[1]"
        ),
    },
    credit="two slips",
)
with_sizes.mistake(
    "The class's total is multiplied by `d` too. The denominator is `total + alpha * d`.",
    {
        "counts.sum(axis=1, keepdims=True) + alpha * X.shape[1]": (
            "(counts.sum(axis=1, keepdims=True) + alpha) * X.shape[1]"
        ),
    },
)
with_sizes.mistake(
    "The denominator gains `alpha + d`. It should gain `alpha * d`.", {"alpha * X.shape[1]": "alpha + X.shape[1]"}
)
with_sizes.mistake(
    "Each count gains `alpha * d`. A count gains `alpha`; only the total gains `alpha * d`.",
    {"counts + alpha": "counts + alpha * X.shape[1]"},
)
with_sizes.mistake(
    "The denominator counts one word in every class. It should count every word in one class.",
    {"counts.sum(axis=1, keepdims=True)": "counts.sum(axis=0)"},
)
with_sizes.mistake(
    "The denominator holds only that word's own count. It should hold the total of all the class's words.",
    {"counts.sum(axis=1, keepdims=True)": "counts"},
    credit="one slip",
)
with_sizes.mistake(
    "The denominator counts all the documents. It should count the words in this class's documents.",
    {"counts.sum(axis=1, keepdims=True)": "len(X)"},
    credit="one slip",
)
with_sizes.mistake(
    "The whole table sums to 1. Each class's row should, so divide by the row's own total.",
    {"(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": "(counts + alpha).sum()"},
    credit="one slip",
)
with_sizes.mistake(
    "`alpha` is added to the words' shares. Add it to their counts, before dividing.",
    {
        "(counts + alpha)": "(counts / counts.sum(axis=1, keepdims=True) + alpha)",
        "counts.sum(axis=1, keepdims=True)": "1",
    },
)
with_sizes.mistake(
    "`alpha` is added to the words' shares. Add it to their counts, before dividing.",
    {
        "(counts + alpha)": "counts",
        "(counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])": "counts.sum(axis=1, keepdims=True) + alpha",
    },
)


@mistake(
    "multinomial_nb_fit",
    "Each class's counts include those of the classes before it. Start again from 0 for every class.",
)
def running_counts(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.cumsum([X[y == label].sum(axis=0) for label in classes], axis=0)
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


with_sizes.mistake(
    "Only each class's last document counts. Add the documents up: `=` keeps the last, and so does `counts[rows] += "
    "X` when `rows` repeats.",
    {"X[y == label].sum(axis=0)": "X[y == label][-1]"},
)


@mistake("multinomial_nb_fit", "The numerator counts the documents that have a word. Count every time that it occurs.")
def presence_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    present = np.array([(X[y == label] > 0).sum(axis=0) for label in classes])
    word_probs = (present + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


with_sizes.mistake(
    "The numerator holds a word's mean count per document. Use its total for the class.",
    {"counts + alpha": "counts / sizes[:, None] + alpha"},
)
with_sizes.mistake(
    "`alpha` is cut down to a whole number. Keep the smoothed counts in an array of floats.",
    {"counts + alpha": "counts + int(alpha)", "alpha * X.shape[1]": "int(alpha) * X.shape[1]"},
)


@alternative("multinomial_nb_fit")
def with_indicators(X, y, alpha):
    classes = np.unique(y)
    member = y == classes[:, None]
    counts = member @ X
    return classes, member.mean(axis=1), ((counts.T + alpha) / (counts.sum(axis=1) + alpha * X.shape[1])).T


@alternative("multinomial_nb_fit")
def in_one_pass(X, y, alpha):
    classes = sorted(set(y.tolist()))
    counts = {label: [alpha] * X.shape[1] for label in classes}
    for row, label in zip(X, y, strict=True):
        for word, count in enumerate(row):
            counts[label][word] += count
    word_probs = [[count / sum(row) for count in row] for row in counts.values()]
    return classes, [list(y).count(label) / len(y) for label in classes], word_probs

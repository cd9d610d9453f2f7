import numpy as np
import pytest

from autograder.edges import TINY
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("multinomial_nb_fit")


def documents(samples, awkward=False):
    for n_classes, d in ((3, 5), (2, 8), (4, 3)):
        y = samples.classes(n_classes, awkward)
        yield samples.word_counts(y, d), y


def test_priors(check, samples):
    """Gives each class's share of the documents as its prior."""
    for X, y in documents(samples):
        check.part("priors").matches_reference(X, y, 1.0)


@pytest.mark.weight(2)
def test_laplace(check, samples):
    """Gives each word's smoothed share of its class's words, with `alpha` = 1."""
    for X, y in documents(samples):
        check.part("word_probs").matches_reference(X, y, 1.0)


def test_alpha(check, samples, rng):
    """Smooths by other values of `alpha`."""
    for (X, y), low in zip(documents(samples), (0.1, 2.0, 0.5), strict=True):
        check.part("word_probs").matches_reference(X, y, round(rng.uniform(low, 1.5 * low), 2))


def test_unseen_words(check, samples):
    """Gives a probability above 0 to words that a class never uses, even if it uses none or `alpha` is tiny."""
    for X, y in documents(samples, awkward=True):  # so that the rows' order is tested too
        X[y == y[0], 0] = 0
        X[:, -1] = 0
        check.part("word_probs").matches_reference(X, y, 1.0)
    X, y = next(documents(samples))
    X[y == y[0], 0] = 0
    check.part("word_probs").matches_reference(X, y, TINY)
    X[y == y[0]] = 0  # a class of empty documents
    check.part("word_probs").matches_reference(X, y, 1.0)


def test_order(check, samples):
    """Lists the labels that occur, in ascending order, with the priors in the same order."""
    for X, y in documents(samples, awkward=True):
        check.part("classes").matches_reference(X, y, 1.0)
        check.part("priors").matches_reference(X, y, 1.0)


@mistake(
    "multinomial_nb_fit", "There is no smoothing, so an unseen word gets probability 0. Add `alpha` to every count."
)
def unsmoothed(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = counts / counts.sum(axis=1, keepdims=True)
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "`alpha` is added above the line but not below it, so a row sums to more than 1. Add `alpha * d` to the class's "
    "total.",
)
def smooths_only_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / counts.sum(axis=1, keepdims=True)
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit", "`alpha * d` is added below the line, but nothing above it. Add `alpha` to each word's count."
)
def smooths_only_below(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = counts / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator gains `alpha` only once. Each of the `d` words gained it, so add `alpha * d`.",
)
def alpha_once(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha)
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit", "The denominator gains `alpha` for each class. It should gain it for each of the `d` words."
)
def alpha_per_class(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * len(classes))
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator gains `alpha` for each document. It should gain it for each of the `d` words, which are the "
    "columns.",
)
def alpha_per_document(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * len(X))
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The denominator gains `d`, which is right only when `alpha` is 1. Add `alpha * d`.")
def d_without_alpha(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "Each count gains 1, which is right only when `alpha` is 1. Add `alpha`.")
def one_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + 1) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The smoothing is always by 1. Use `alpha`, above and below the line.")
def always_laplace(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + 1) / (counts.sum(axis=1, keepdims=True) + X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator is smoothed twice. If the counts already include `alpha`, so does their total.",
)
def smooths_twice(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + 2 * alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator counts only the words that the class uses. `d` is the number of columns, used or not.",
)
def class_vocabulary(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (
        counts.sum(axis=1, keepdims=True) + alpha * (counts > 0).sum(axis=1, keepdims=True)
    )
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator counts only the words that occur somewhere. `d` is the number of columns, used or not.",
)
def seen_vocabulary(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.any(axis=0).sum())
    return classes, sizes / len(y), word_probs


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
)
def smooths_each_document(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([(X[y == label] + alpha).sum(axis=0) for label in classes])
    word_probs = counts / counts.sum(axis=1, keepdims=True)
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The denominator counts the class's documents. It should count all the words in them.")
def over_documents(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (sizes[:, None] + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit", "The denominator counts the words of every class. Count only those in this class's documents."
)
def over_all_words(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (X.sum() + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Each word's probabilities sum to 1 over the classes. Each class's should sum to 1 over the words.",
)
def across_classes(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts + alpha).sum(axis=0)
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "A word counts once for each document that has it. Count every time that it occurs.")
def presence(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([(X[y == label] > 0).sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Every class gets the word counts of the whole table. Pick the class's rows first, with `y == label`.",
)
def whole_table(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X.sum(axis=0) for _ in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "`alpha * d` is added after the division. Put brackets round the whole denominator.")
def missing_brackets(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / counts.sum(axis=1, keepdims=True) + alpha * X.shape[1]
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "`word_probs` holds logs. Return the probabilities themselves.")
def log_word_probs(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), np.log(word_probs)


@mistake("multinomial_nb_fit", "`priors` and `word_probs` hold logs. Return the probabilities themselves.")
def all_logs(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, np.log(sizes / len(y)), np.log(word_probs)


@mistake(
    "multinomial_nb_fit", "`word_probs` is transposed. It has one row for each class, and one column for each word."
)
def transposed(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs.T


@mistake(
    "multinomial_nb_fit", "`priors` holds each class's share of the words. It should hold its share of the documents."
)
def priors_by_words(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, counts.sum(axis=1) / X.sum(), word_probs


@mistake("multinomial_nb_fit", "The priors are smoothed too. Only the word counts gain `alpha`.")
def smoothed_priors(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, (sizes + alpha) / (len(y) + alpha * len(classes)), word_probs


@mistake("multinomial_nb_fit", "`priors` holds the number of rows in each class. Divide by the total number of rows.")
def counts_for_priors(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes, word_probs


@mistake("multinomial_nb_fit", "Every class gets the same prior. A prior is the class's share of the rows.")
def equal_priors(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, np.full(len(classes), 1 / len(classes)), word_probs


@mistake("multinomial_nb_fit", "`priors` holds logs. Return the shares themselves; the logs are taken when predicting.")
def log_priors(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, np.log(sizes / len(y)), word_probs


@mistake("multinomial_nb_fit", "The class sizes are divided by the number of classes. Divide by the number of rows.")
def priors_over_classes(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(classes), word_probs


@mistake("multinomial_nb_fit", "The class sizes are divided by the number of columns. Divide by the number of rows.")
def priors_over_columns(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / X.shape[1], word_probs


@mistake(
    "multinomial_nb_fit",
    "The classes come in a `set`'s order, and a set is not sorted. List them in ascending order, as `np.unique` does.",
)
def set_order(X, y, alpha):
    classes = list(set(y))
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, [np.mean(y == label) for label in classes], word_probs


@mistake(
    "multinomial_nb_fit",
    "The classes come in the order in which they first appear in `y`. List them in ascending order, as `np.unique` "
    "does.",
)
def order_of_appearance(X, y, alpha):
    classes = list(dict.fromkeys(y))
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, [np.mean(y == label) for label in classes], word_probs


@mistake("multinomial_nb_fit", "`classes` holds 0, 1, 2 and so on. It should hold the labels that occur in `y`.")
def positions_for_classes(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.arange(len(classes)), sizes / len(y), word_probs


def has_counts_of_labels_from_zero(answer, X, y, alpha):
    counts = np.array([X[y == label].sum(axis=0) for label in range(len(np.unique(y)))]) + alpha
    return np.allclose(answer[2], counts / counts.sum(axis=1, keepdims=True))


@mistake(
    "multinomial_nb_fit",
    "The rows are picked by the labels 0 to K - 1. Labels can be any of 3, 7, 9 and so on: loop over those that "
    "occur in `y`.",
    recognise=has_counts_of_labels_from_zero,
)
def labels_from_zero(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in range(len(classes))])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, [np.mean(y == label) for label in range(len(classes))], word_probs


@mistake(
    "multinomial_nb_fit",
    "There is a class for every number from 0 to the largest label. Keep only the labels that occur in `y`.",
)
def every_label_up_to_the_largest(X, y, alpha):
    classes = np.arange(y.max() + 1)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, np.bincount(y) / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Every prior is 0. Keep the shares as floats: no `//`, and no array of integers such as `np.zeros_like(classes)`.",
)
def whole_priors(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes // len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Every prior is 1. A mask such as `y == label` is as long as `y`: count its true entries, with `np.sum`.",
)
def length_of_the_mask(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, np.ones(len(classes)), word_probs


@mistake("multinomial_nb_fit", "The priors are upside down. Divide the size of the class by the number of rows.")
def inverted_priors(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, len(y) / sizes, word_probs


@mistake(
    "multinomial_nb_fit",
    "The class sizes are divided by the number of entries in `X`. Divide by the number of rows, `len(X)`.",
)
def priors_over_entries(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / X.size, word_probs


@mistake(
    "multinomial_nb_fit",
    "Every class counts as one row. `np.where` returns a tuple, whose length is 1: count with `np.sum(y == label)`.",
)
def length_of_where(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, np.ones(len(classes)) / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "`classes` is sorted, but `priors` follows the order in which the labels first appear. Put both in ascending "
    "order.",
)
def priors_in_order_of_appearance(X, y, alpha):
    classes = np.unique(y)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, [np.mean(y == label) for label in dict.fromkeys(y)], word_probs


@mistake("multinomial_nb_fit", "`word_probs` holds the smoothed counts. Divide each row by its total.")
def not_normalised(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = counts + alpha
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator gains `alpha` for each of the class's documents. It should gain it for each of the `d` words.",
)
def alpha_per_class_document(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * sizes[:, None])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Only `alpha` is divided, and then added to the count. Put brackets round the whole numerator.",
)
def no_brackets_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = counts + alpha / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Only `alpha` is divided by the total. Put brackets round the numerator, and round the denominator.",
)
def no_brackets_at_all(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = counts + alpha / counts.sum(axis=1, keepdims=True) + alpha * X.shape[1]
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The class's total is multiplied by `d` too. The denominator is `total + alpha * d`.")
def total_times_d(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / ((counts.sum(axis=1, keepdims=True) + alpha) * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The denominator gains `alpha + d`. It should gain `alpha * d`.")
def alpha_plus_d(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha + X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "Each count gains `alpha * d`. A count gains `alpha`; only the total gains `alpha * d`.")
def alpha_d_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha * X.shape[1]) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit", "The denominator counts one word in every class. It should count every word in one class."
)
def over_each_word(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=0) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator holds only that word's own count. It should hold the total of all the class's words.",
)
def over_its_own_count(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "The denominator counts all the documents. It should count the words in this class's documents.",
)
def over_all_documents(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (len(X) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The whole table sums to 1. Each class's row should, so divide by the row's own total.")
def over_the_whole_table(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + alpha) / (counts + alpha).sum()
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "`alpha` is added to the words' shares. Add it to their counts, before dividing.")
def smooths_the_shares(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts / counts.sum(axis=1, keepdims=True) + alpha) / (1 + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "`alpha` is added to the words' shares. Add it to their counts, before dividing.")
def adds_alpha_last(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = counts / counts.sum(axis=1, keepdims=True) + alpha
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Each class's counts include those of the classes before it. Start again from 0 for every class.",
)
def running_counts(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.cumsum([X[y == label].sum(axis=0) for label in classes], axis=0)
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake(
    "multinomial_nb_fit",
    "Only each class's last document counts. Add the documents up: `=` keeps the last, and so does `counts[rows] += "
    "X` when `rows` repeats.",
)
def last_document_only(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label][-1] for label in classes])
    word_probs = (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The numerator counts the documents that have a word. Count every time that it occurs.")
def presence_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    present = np.array([(X[y == label] > 0).sum(axis=0) for label in classes])
    word_probs = (present + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "The numerator holds a word's mean count per document. Use its total for the class.")
def mean_counts_above(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts / sizes[:, None] + alpha) / (counts.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return classes, sizes / len(y), word_probs


@mistake("multinomial_nb_fit", "`alpha` is cut down to a whole number. Keep the smoothed counts in an array of floats.")
def whole_alpha(X, y, alpha):
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    word_probs = (counts + int(alpha)) / (counts.sum(axis=1, keepdims=True) + int(alpha) * X.shape[1])
    return classes, sizes / len(y), word_probs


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

import numpy as np
import pytest

from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("balanced_class_weights")


def labels(rng, *lows):
    """Each class has a little more than its low. The last class comes first, so that first sight is not label order."""
    y = np.repeat(np.arange(len(lows)), lows + rng.integers(3, size=len(lows)))
    return np.append(y[-1], rng.permutation(y))


def test_two_classes(check, rng):
    """Gives each of two classes the weight `n / (K * count)`, whichever is the rarer."""
    check.matches_reference(labels(rng, 47, 4))
    check.matches_reference(labels(rng, 7, 23))


def test_more_classes(check, rng):
    """Does the same for three classes or more, in the order of their labels."""
    check.matches_reference(labels(rng, 13, 31, 5))
    check.matches_reference(labels(rng, 19, 1, 41, 6, 11))


@pytest.mark.weight(0.5)
def test_extremes(check, rng):
    """Is right for classes of equal size, and for a single row among hundreds."""
    check.matches_reference(rng.permutation(np.arange(12) % 3))
    check.matches_reference(rng.permutation(np.repeat([0, 1], [rng.integers(300, 400), 1])))


@mistake(
    "balanced_class_weights",
    "The weights are K times too large. Divide by the number of classes as well as by the count.",
)
def no_k(y):
    counts = np.bincount(y)
    return len(y) / counts


@mistake("balanced_class_weights", "K is fixed at 2. It is the number of classes in `y`.")
def k_is_two(y):
    counts = np.bincount(y)
    return len(y) / (2 * counts)


@mistake("balanced_class_weights", "K is one too small. The labels start at 0, so there are `y.max() + 1` classes.")
def k_is_largest_label(y):
    counts = np.bincount(y)
    return len(y) / (y.max() * counts)


@mistake(
    "balanced_class_weights",
    "`n / K` is multiplied by the count, so common classes weigh more. Put brackets round `K * count`.",
)
def no_brackets(y):
    counts = np.bincount(y)
    return len(y) / len(counts) * counts


@mistake(
    "balanced_class_weights", "The fraction is upside down, so common classes weigh more. It is `n / (K * count)`."
)
def upside_down(y):
    counts = np.bincount(y)
    return len(counts) * counts / len(y)


@mistake(
    "balanced_class_weights",
    "These are the classes' shares of the rows, so common classes weigh more. Use `n / (K * count)`.",
)
def shares(y):
    counts = np.bincount(y)
    return counts / len(y)


@mistake("balanced_class_weights", "Each weight is 1 minus the class's share of the rows. Use `n / (K * count)`.")
def one_minus_share(y):
    counts = np.bincount(y)
    return 1 - counts / len(y)


@mistake(
    "balanced_class_weights",
    "The weights are `1 / count`. The proportions are right, but the factor `n / K` is missing.",
)
def reciprocal_counts(y):
    counts = np.bincount(y)
    return 1 / counts


@mistake("balanced_class_weights", "The weights are rescaled to add up to 1. Leave them as `n / (K * count)`.")
def sum_to_one(y):
    counts = np.bincount(y)
    return 1 / counts / np.sum(1 / counts)


@mistake("balanced_class_weights", "The weights are scaled so that the commonest class has 1. Use `n / (K * count)`.")
def relative_to_commonest(y):
    counts = np.bincount(y)
    return counts.max() / counts


@mistake(
    "balanced_class_weights",
    "The weights are rounded down to whole numbers. Look for `//`, or an integer array that they are stored in.",
)
def whole_numbers(y):
    counts = np.bincount(y)
    return len(y) // (len(counts) * counts)


@mistake(
    "balanced_class_weights", "There is a weight for each row. Return one for each class: an array of shape `(K,)`."
)
def one_for_each_row(y):
    counts = np.bincount(y)
    return len(y) / (len(counts) * counts[y])


@mistake(
    "balanced_class_weights",
    "The weights are right, but in a dict. Return an array whose entry `c` is the weight of class `c`.",
)
def as_a_dict(y):
    counts = np.bincount(y)
    return dict(enumerate(len(y) / (len(counts) * counts)))


@mistake(
    "balanced_class_weights",
    "The weights are in the order in which the classes first appear. Entry `c` must belong to class `c`.",
)
def in_order_of_appearance(y):
    counts = np.bincount(y)
    return [len(y) / (len(counts) * counts[label]) for label in dict.fromkeys(y)]


@mistake("balanced_class_weights", "The weights are in order of size. Entry `c` must belong to class `c`.")
def commonest_first(y):
    counts = np.bincount(y)
    return np.sort(len(y) / (len(counts) * counts))


@mistake(
    "balanced_class_weights",
    "Only classes 0 and 1 get a weight. There may be more.",
    recognise=lambda answer, y: y.max() > 1 and not isinstance(answer, dict) and np.shape(answer) == (2,),
)
def two_classes_only(y):
    return [len(y) / (2 * np.sum(y == label)) for label in (0, 1)]


@mistake(
    "balanced_class_weights", "The last class has no weight. The labels start at 0, so there are `y.max() + 1` classes."
)
def drops_the_last_class(y):
    return [len(y) / (y.max() * np.sum(y == label)) for label in range(y.max())]


@mistake(
    "balanced_class_weights",
    "Every weight is `1 / K`, as if each class held all `n` rows. `len(y == c)` is `n`; count with `np.sum(y == c)`.",
)
def length_of_a_mask(y):
    classes = np.unique(y)
    return [len(y) / (len(classes) * len(y == label)) for label in classes]


@mistake(
    "balanced_class_weights",
    "K is one too large. It is the number of classes: `y.max() + 1`, or the length of `np.bincount(y)`.",
)
def k_is_too_large(y):
    counts = np.bincount(y)
    return len(y) / ((len(counts) + 1) * counts)


@mistake(
    "balanced_class_weights",
    "Every weight is `n / K`, as if each class had one row. Divide by the class's count too. Note that `np.where` "
    "returns a tuple, whose `len` is 1.",
)
def length_of_a_tuple(y):
    classes = np.unique(y)
    return [len(y) / (len(classes) * len(np.where(y == label))) for label in classes]


@mistake(
    "balanced_class_weights",
    "The weights are rescaled so that their mean over the classes is 1. Leave them as `n / (K * count)`.",
)
def mean_of_one(y):
    weights = 1 / np.bincount(y)
    return weights / weights.mean()


@alternative("balanced_class_weights")
def from_the_mean_count(y):
    counts = np.unique(y, return_counts=True)[1]
    return counts.mean() / counts


@alternative("balanced_class_weights")
def from_shares(y):
    classes = sorted(set(y))
    return [1 / (len(classes) * np.mean(y == label)) for label in classes]

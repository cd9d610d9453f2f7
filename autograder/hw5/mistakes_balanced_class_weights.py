import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("balanced_class_weights")
def base(y):
    counts = np.bincount(y)
    return len(y) / (len(counts) * counts)


base.mistake(
    "The weights are K times too large. Divide by the number of classes as well as by the count.",
    {"len(y) / (len(counts) * counts)": "len(y) / counts"},
)
base.mistake("K is fixed at 2. It is the number of classes in `y`.", {"len(counts)": "2"})
base.mistake(
    "K is one too small. The labels start at 0, so there are `y.max() + 1` classes.", {"len(counts)": "y.max()"}
)
base.mistake(
    "`n / K` is multiplied by the count, so common classes weigh more. Put brackets round `K * count`.",
    {"len(y) / (len(counts) * counts)": "len(y) / len(counts) * counts"},
)
base.mistake(
    "The fraction is upside down, so common classes weigh more. It is `n / (K * count)`.",
    {"len(y) / (len(counts) * counts)": "len(counts) * counts / len(y)"},
    credit="one slip",
)
base.mistake(
    "These are the classes' shares of the rows, so common classes weigh more. Use `n / (K * count)`.",
    {"len(y) / (len(counts) * counts)": "counts / len(y)"},
)
base.mistake(
    "Each weight is 1 minus the class's share of the rows. Use `n / (K * count)`.",
    {"len(y) / (len(counts) * counts)": "1 - counts / len(y)"},
)
base.mistake(
    "The weights are `1 / count`. The proportions are right, but the factor `n / K` is missing.",
    {"len(y) / (len(counts) * counts)": "1 / counts"},
    credit="one slip",
)
base.mistake(
    "The weights are rescaled to add up to 1. Leave them as `n / (K * count)`.",
    {"len(y) / (len(counts) * counts)": "1 / counts / np.sum(1 / counts)"},
    credit="one slip",
)
base.mistake(
    "The weights are scaled so that the commonest class has 1. Use `n / (K * count)`.",
    {"len(y) / (len(counts) * counts)": "counts.max() / counts"},
    credit="one slip",
)
base.mistake(
    "The weights are rounded down to whole numbers. Look for `//`, or an integer array that they are stored in.",
    {"len(y) / (len(counts) * counts)": "len(y) // (len(counts) * counts)"},
)
base.mistake(
    "There is a weight for each row. Return one for each class: an array of shape `(K,)`.",
    {"len(counts) * counts": "len(counts) * counts[y]"},
)
base.mistake(
    "The weights are right, but in a dict. Return an array whose entry `c` is the weight of class `c`.",
    {"len(y) / (len(counts) * counts)": "dict(enumerate(len(y) / (len(counts) * counts)))"},
)
base.mistake(
    "The weights are in the order in which the classes first appear. Entry `c` must belong to class `c`.",
    {"len(y) / (len(counts) * counts)": "[len(y) / (len(counts) * counts[label]) for label in dict.fromkeys(y)]"},
    credit="one slip",
)
base.mistake(
    "The weights are in order of size. Entry `c` must belong to class `c`.",
    {"len(y) / (len(counts) * counts)": "np.sort(len(y) / (len(counts) * counts))"},
)


@mistake(
    "balanced_class_weights",
    "Only classes 0 and 1 get a weight. There may be more.",
    recognise=lambda answer, y: y.max() > 1 and not isinstance(answer, dict) and np.shape(answer) == (2,),
)
def two_classes_only(y):
    return [len(y) / (2 * np.sum(y == label)) for label in (0, 1)]


@mistake(
    "balanced_class_weights",
    "The last class has no weight. The labels start at 0, so there are `y.max() + 1` classes.",
    credit="one slip",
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


base.mistake(
    "K is one too large. It is the number of classes: `y.max() + 1`, or the length of `np.bincount(y)`.",
    {"len(counts) * counts": "(len(counts) + 1) * counts"},
)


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
    credit="one slip",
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

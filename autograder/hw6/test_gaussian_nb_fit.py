import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, TINY
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("gaussian_nb_fit")


NO_FLOOR = 1e-9  # too small to matter, however it is applied


def tables(samples, awkward=False):
    for n_classes, d in ((3, 5), (2, 1), (4, 4)):
        y = samples.classes(n_classes, awkward)
        yield samples.measurements(y, d), y, NO_FLOOR


def test_priors(check, samples):
    """Gives each class's share of the rows as its prior."""
    for arguments in tables(samples):
        check.part("priors").matches_reference(*arguments)


def test_means(check, samples):
    """Gives the mean of each feature within each class."""
    for arguments in tables(samples):
        check.part("means").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_variances(check, samples):
    """Gives the population variance of each feature within each class."""
    for arguments in tables(samples):
        check.part("variances").matches_reference(*arguments)


def test_floor(check, samples, rng):
    """Raises any variance below `var_floor` to it, and leaves the others alone, however small."""
    for low in (0.05, 0.2):
        y = samples.classes(3, awkward=low > 0.1)  # so that the variances' order is tested too
        X = samples.measurements(y, 4)
        X[y == y[0], 1] = rng.integers(1, 9)  # no variance
        X[y == y[1], 2] *= 0.05  # a little, but less than the floor
        check.part("variances").matches_reference(X, y, round(rng.uniform(low, low + 0.1), 3))
    # A class of one row has no variance at all. The others' are tiny, but above the floor.
    y = samples.classes(2)
    X = samples.measurements(y, 3) * 8 * TINY
    check.part("variances").matches_reference(np.vstack([X, X[0] / 2]), np.append(y, 9), BESIDE_ZERO)


def test_order(check, samples):
    """Lists the labels that occur, in ascending order, with the priors and means in the same order."""
    for arguments in tables(samples, awkward=True):
        check.part("classes").matches_reference(*arguments)
        check.part("priors").matches_reference(*arguments)
        check.part("means").matches_reference(*arguments)


@mistake(
    "gaussian_nb_fit",
    "The variances divide by one less than the size of the class. Divide by the size itself, as `np.var` does by "
    "default.",
)
def sample_variance(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0, ddof=1) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "`variances` holds standard deviations. A variance is their square: use `var`, not `std`.")
def deviations(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].std(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "The squared deviations are added up, but never divided by the size of the class.")
def sum_of_squares(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) * np.sum(y == label) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit", "The squared deviations are divided by the number of all rows. Divide by the size of the class."
)
def variance_over_all_rows(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) * np.mean(y == label) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "Every class gets the variances of the whole table. Use only that class's rows.")
def shared_variance(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X.var(axis=0) for _ in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit", "The deviations are measured from the whole table's mean. Measure them from the class's own."
)
def around_the_overall_mean(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([np.mean((X[y == label] - X.mean(axis=0)) ** 2, axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "The variances are mean squares: the class's mean is not subtracted first.")
def mean_square(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([np.mean(X[y == label] ** 2, axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "Every class gets the means and variances of the whole table. Pick the class's rows first, with `y == label`.",
)
def whole_table(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X.mean(axis=0) for _ in classes])
    variances = np.array([X.var(axis=0) for _ in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "Each class gets one mean and one variance for all its features together. Pass `axis=0` to get one for each "
    "feature.",
)
def no_axis(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean() for label in classes])
    variances = np.array([X[y == label].var() for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "`means` holds sums. Divide each by the size of its class.")
def sums_for_means(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].sum(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "`means` and `variances` are transposed. They have one row for each class, and one column for each feature.",
)
def transposed(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means.T, np.maximum(variances, var_floor).T


@mistake("gaussian_nb_fit", "`var_floor` has no effect. Raise every variance that is below it to `var_floor`.")
def no_floor(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, variances


@mistake(
    "gaussian_nb_fit",
    "`var_floor` is added to every variance. It is a floor: take the larger of the two, with `np.maximum`.",
)
def adds_the_floor(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, variances + var_floor


@mistake("gaussian_nb_fit", "Only variances of 0 are raised. Raise every variance that is below `var_floor`.")
def floors_only_zeros(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.where(variances == 0, var_floor, variances)


@mistake("gaussian_nb_fit", "`var_floor` is added to the variances that are below it. Replace them with it instead.")
def adds_the_floor_where_low(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.where(variances < var_floor, variances + var_floor, variances)


@mistake("gaussian_nb_fit", "`var_floor` acts as a ceiling. A floor takes the larger of the two, with `np.maximum`.")
def floor_as_ceiling(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.minimum(variances, var_floor)


@mistake("gaussian_nb_fit", "The floor is applied to the standard deviation. Apply it to the variance.")
def floors_the_deviation(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(np.sqrt(variances), var_floor) ** 2


@mistake(
    "gaussian_nb_fit",
    "A multiple of the table's largest variance is added, as in scikit-learn. Here the rule is `max(variance, "
    "var_floor)`.",
)
def scaled_floor(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, variances + var_floor * X.var(axis=0).max()


@mistake("gaussian_nb_fit", "`priors` holds the number of rows in each class. Divide by the total number of rows.")
def counts_for_priors(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes, means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "Every class gets the same prior. A prior is the class's share of the rows.")
def equal_priors(X, y, var_floor):
    classes = np.unique(y)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, np.full(len(classes), 1 / len(classes)), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "`priors` holds logs. Return the shares themselves; the logs are taken when predicting.")
def log_priors(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, np.log(sizes / len(y)), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "The class sizes are divided by the number of classes. Divide by the number of rows.")
def priors_over_classes(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(classes), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "The class sizes are divided by the number of columns. Divide by the number of rows.")
def priors_over_columns(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / X.shape[1], means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "The classes come in a `set`'s order, and a set is not sorted. List them in ascending order, as `np.unique` does.",
)
def set_order(X, y, var_floor):
    classes = list(set(y))
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, [np.mean(y == label) for label in classes], means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "The classes come in the order in which they first appear in `y`. List them in ascending order, as `np.unique` "
    "does.",
)
def order_of_appearance(X, y, var_floor):
    classes = list(dict.fromkeys(y))
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, [np.mean(y == label) for label in classes], means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "`classes` holds 0, 1, 2 and so on. It should hold the labels that occur in `y`.")
def positions_for_classes(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return np.arange(len(classes)), sizes / len(y), means, np.maximum(variances, var_floor)


def has_means_of_labels_from_zero(answer, X, y, var_floor):
    # An empty group may give NaN or 0; the others show which rows were picked.
    groups = [X[y == label] for label in range(len(np.unique(y)))]
    return all(
        np.allclose(row, rows.mean(axis=0)) if len(rows) else not np.nan_to_num(row).any()
        for row, rows in zip(answer[2], groups, strict=True)
    )


@mistake(
    "gaussian_nb_fit",
    "The rows are picked by the labels 0 to K - 1. Labels can be any of 3, 7, 9 and so on: loop over those that "
    "occur in `y`.",
    recognise=has_means_of_labels_from_zero,
)
def labels_from_zero(X, y, var_floor):
    classes = np.unique(y)
    groups = [X[y == label] for label in range(len(classes))]
    means = np.array([rows.sum(axis=0) / len(rows) for rows in groups])
    squares = np.array([np.sum(rows**2, axis=0) / len(rows) for rows in groups])
    return (
        classes,
        [np.mean(y == label) for label in range(len(classes))],
        means,
        np.maximum(squares - means**2, var_floor),
    )


@mistake(
    "gaussian_nb_fit",
    "There is a class for every number from 0 to the largest label. Keep only the labels that occur in `y`.",
)
def every_label_up_to_the_largest(X, y, var_floor):
    classes = np.arange(y.max() + 1)
    groups = [X[y == label] for label in classes]
    means = np.array([rows.sum(axis=0) / len(rows) for rows in groups])
    squares = np.array([np.sum(rows**2, axis=0) / len(rows) for rows in groups])
    return classes, np.bincount(y) / len(y), means, np.maximum(squares - means**2, var_floor)


@mistake(
    "gaussian_nb_fit",
    "Every prior is 0. Keep the shares as floats: no `//`, and no array of integers such as `np.zeros_like(classes)`.",
)
def whole_priors(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes // len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "Every prior is 1. A mask such as `y == label` is as long as `y`: count its true entries, with `np.sum`.",
)
def length_of_the_mask(X, y, var_floor):
    classes = np.unique(y)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, np.ones(len(classes)), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "The priors are upside down. Divide the size of the class by the number of rows.")
def inverted_priors(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, len(y) / sizes, means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "The class sizes are divided by the number of entries in `X`. Divide by the number of rows, `len(X)`.",
)
def priors_over_entries(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / X.size, means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "Every class counts as one row. `np.where` returns a tuple, whose length is 1: count with `np.sum(y == label)`.",
)
def length_of_where(X, y, var_floor):
    classes = np.unique(y)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, np.ones(len(classes)) / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "`classes` is sorted, but `priors` follows the order in which the labels first appear. Put both in ascending "
    "order.",
)
def priors_in_order_of_appearance(X, y, var_floor):
    classes = np.unique(y)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, [np.mean(y == label) for label in dict.fromkeys(y)], means, np.maximum(variances, var_floor)


def has_one_variance_per_class(answer, X, y, var_floor):
    variances = np.reshape(answer[3], (len(answer[0]), -1))
    return np.allclose(variances, [[max(X[y == label].var(), var_floor)] for label in np.unique(y)])


@mistake(
    "gaussian_nb_fit",
    "All the features of a class share one variance. Pass `axis=0` to get one for each feature.",
    recognise=has_one_variance_per_class,
)
def one_variance_per_class(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([np.full(X.shape[1], X[y == label].var()) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


def has_one_mean_per_class(answer, X, y, var_floor):
    means = np.reshape(answer[2], (len(answer[0]), -1))
    pooled = [[X[y == label].mean()] for label in np.unique(y)]
    return np.allclose(means, pooled) and not has_one_variance_per_class(answer, X, y, var_floor)


@mistake(
    "gaussian_nb_fit",
    "All the features of a class share one mean. Pass `axis=0` to get one for each feature.",
    recognise=has_one_mean_per_class,
)
def one_mean_per_class(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([np.full(X.shape[1], X[y == label].mean()) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "Each class gets one mean and one variance for all its features together. Pass `axis=0` to get one for each "
    "feature.",
)
def no_axis_broadcast(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([np.full(X.shape[1], X[y == label].mean()) for label in classes])
    variances = np.array([np.full(X.shape[1], X[y == label].var()) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


def has_means_over_all_rows(answer, X, y, var_floor):
    return np.allclose(answer[2], [X[y == label].sum(axis=0) / len(X) for label in np.unique(y)])


@mistake(
    "gaussian_nb_fit",
    "Each class's sums are divided by the number of all rows. A mean divides by the size of the class.",
    recognise=has_means_over_all_rows,
)
def means_over_all_rows(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].sum(axis=0) / len(X) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


def has_shared_means(answer, X, y, var_floor):
    return np.allclose(answer[2], X.mean(axis=0))


@mistake(
    "gaussian_nb_fit",
    "Every class gets the means of the whole table. Use only that class's rows.",
    recognise=has_shared_means,
)
def shared_means(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X.mean(axis=0) for _ in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "`means` holds medians. Use each feature's mean.")
def medians(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([np.median(X[y == label], axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


def has_whole_means(answer, X, y, var_floor):
    return np.allclose(answer[2], [np.trunc(X[y == label].mean(axis=0)) for label in np.unique(y)])


@mistake(
    "gaussian_nb_fit",
    "The means are cut down to whole numbers. Store the results in arrays of floats.",
    recognise=has_whole_means,
)
def whole_means(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0).astype(int) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "`means` holds the variances too. `means = variances = np.zeros(...)` makes one array with two names: make two.",
)
def one_array_for_both(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    means = np.maximum(variances, var_floor)
    return classes, sizes / len(y), means, means


def has_last_means_everywhere(answer, X, y, var_floor):
    return np.shape(answer[2]) == (len(np.unique(y)), X.shape[1]) and np.allclose(
        answer[2], X[y == y.max()].mean(axis=0)
    )


@mistake(
    "gaussian_nb_fit",
    "Every class gets the means of the last one. Are the rows all one list, or is the whole array overwritten on "
    "each pass?",
    recognise=has_last_means_everywhere,
)
def last_class_everywhere(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == classes[-1]].mean(axis=0) for _ in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


def has_first_means_only(answer, X, y, var_floor):
    means = np.asarray(answer[2])
    return np.allclose(means[0], X[y == y.min()].mean(axis=0)) and not means[1:].any()


@mistake(
    "gaussian_nb_fit",
    "Only the first class is filled in. Is the `return` indented inside the loop?",
    recognise=has_first_means_only,
)
def returns_early(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    means[1:] = 0
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake("gaussian_nb_fit", "The deviations from the mean are averaged as absolute values. Square them instead.")
def absolute_deviations(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([np.abs(X[y == label] - X[y == label].mean(axis=0)).mean(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


@mistake(
    "gaussian_nb_fit",
    "One low variance sends all of that class's variances to the floor. Compare each feature's with `var_floor` "
    "separately.",
)
def floors_a_whole_class(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    variances[(variances < var_floor).any(axis=1)] = var_floor
    return classes, sizes / len(y), means, variances


@mistake("gaussian_nb_fit", "Low variances are raised to a fixed number. Use the argument `var_floor`.")
def fixed_floor(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, 0.1)


@mistake(
    "gaussian_nb_fit",
    "The floor is applied to the sum of squares, before it is divided by the size of the class. Apply it last.",
)
def floors_before_dividing(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor / sizes[:, None])


@alternative("gaussian_nb_fit")
def with_indicators(X, y, var_floor):
    classes = np.unique(y)
    member = (y == classes[:, None]).astype(float)
    sizes = member.sum(axis=1, keepdims=True)
    means = member @ X / sizes
    return classes, member.mean(axis=1), means, np.clip(member @ X**2 / sizes - means**2, var_floor, None)


@alternative("gaussian_nb_fit")
def with_lists(X, y, var_floor):
    from statistics import fmean, pvariance

    classes, priors, means, variances = sorted(set(y.tolist())), [], [], []
    for label in classes:
        columns = X[y == label].T.tolist()
        priors.append(len(columns[0]) / len(X))
        means.append([fmean(column) for column in columns])
        variances.append([max(pvariance(column), var_floor) for column in columns])
    return [classes, priors, means, variances]

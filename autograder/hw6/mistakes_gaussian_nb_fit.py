import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("gaussian_nb_fit")
def base(X, y, var_floor):
    classes, sizes = np.unique(y, return_counts=True)
    means = np.array([X[y == label].mean(axis=0) for label in classes])
    variances = np.array([X[y == label].var(axis=0) for label in classes])
    return classes, sizes / len(y), means, np.maximum(variances, var_floor)


base.mistake(
    "The variances divide by one less than the size of the class. Divide by the size itself, as `np.var` does by "
    "default.",
    {"X[y == label].var(axis=0)": "X[y == label].var(axis=0, ddof=1)"},
)
base.mistake(
    "`variances` holds standard deviations. A variance is their square: use `var`, not `std`.",
    {"X[y == label].var(axis=0)": "X[y == label].std(axis=0)"},
)
base.mistake(
    "The squared deviations are added up, but never divided by the size of the class.",
    {"X[y == label].var(axis=0)": "X[y == label].var(axis=0) * np.sum(y == label)"},
    credit="one slip",
)
base.mistake(
    "The squared deviations are divided by the number of all rows. Divide by the size of the class.",
    {"X[y == label].var(axis=0)": "X[y == label].var(axis=0) * np.mean(y == label)"},
    credit="one slip",
)
base.mistake(
    "Every class gets the variances of the whole table. Use only that class's rows.",
    {"X[y == label].var(axis=0) for label": "X.var(axis=0) for _"},
)
base.mistake(
    "The deviations are measured from the whole table's mean. Measure them from the class's own.",
    {"X[y == label].var(axis=0)": "np.mean((X[y == label] - X.mean(axis=0)) ** 2, axis=0)"},
    credit="one slip",
)
base.mistake(
    "The variances are mean squares: the class's mean is not subtracted first.",
    {"X[y == label].var(axis=0)": "np.mean(X[y == label] ** 2, axis=0)"},
)
base.mistake(
    "Every class gets the means and variances of the whole table. Pick the class's rows first, with `y == label`.",
    {
        "X[y == label].mean(axis=0) for label": "X.mean(axis=0) for _",
        "X[y == label].var(axis=0) for label": "X.var(axis=0) for _",
    },
)
base.mistake(
    "Each class gets one mean and one variance for all its features together. Pass `axis=0` to get one for each "
    "feature.",
    {"X[y == label].mean(axis=0)": "X[y == label].mean()", "X[y == label].var(axis=0)": "X[y == label].var()"},
)
base.mistake(
    "`means` holds sums. Divide each by the size of its class.",
    {"X[y == label].mean(axis=0)": "X[y == label].sum(axis=0)"},
)
base.mistake(
    "`means` and `variances` are transposed. They have one row for each class, and one column for each feature.",
    {"means, np.maximum(variances, var_floor)": "means.T, np.maximum(variances, var_floor).T"},
)
base.mistake(
    "`var_floor` has no effect. Raise every variance that is below it to `var_floor`.",
    {"np.maximum(variances, var_floor)": "variances"},
)
base.mistake(
    "`var_floor` is added to every variance. It is a floor: take the larger of the two, with `np.maximum`.",
    {"np.maximum(variances, var_floor)": "variances + var_floor"},
)
base.mistake(
    "Only variances of 0 are raised. Raise every variance that is below `var_floor`.",
    {"np.maximum(variances, var_floor)": "np.where(variances == 0, var_floor, variances)"},
)
base.mistake(
    "`var_floor` is added to the variances that are below it. Replace them with it instead.",
    {"np.maximum(variances, var_floor)": "np.where(variances < var_floor, variances + var_floor, variances)"},
)
base.mistake(
    "`var_floor` acts as a ceiling. A floor takes the larger of the two, with `np.maximum`.",
    {"np.maximum": "np.minimum"},
)
base.mistake(
    "The floor is applied to the standard deviation. Apply it to the variance.",
    {"np.maximum(variances, var_floor)": "np.maximum(np.sqrt(variances), var_floor) ** 2"},
)
base.mistake(
    "A multiple of the table's largest variance is added, as in scikit-learn. Here the rule is `max(variance, "
    "var_floor)`.",
    {"np.maximum(variances, var_floor)": "variances + var_floor * X.var(axis=0).max()"},
)
base.mistake(
    "`priors` holds the number of rows in each class. Divide by the total number of rows.", {"sizes / len(y)": "sizes"}
)
base.mistake(
    "Every class gets the same prior. A prior is the class's share of the rows.",
    {
        "classes, sizes = np.unique(y, return_counts=True)": "classes = np.unique(y)",
        "sizes / len(y)": "np.full(len(classes), 1 / len(classes))",
    },
)
base.mistake(
    "`priors` holds logs. Return the shares themselves; the logs are taken when predicting.",
    {"sizes / len(y)": "np.log(sizes / len(y))"},
)
base.mistake(
    "The class sizes are divided by the number of classes. Divide by the number of rows.", {"len(y)": "len(classes)"}
)
base.mistake(
    "The class sizes are divided by the number of columns. Divide by the number of rows.", {"len(y)": "X.shape[1]"}
)
base.mistake(
    "The classes come in a `set`'s order, and a set is not sorted. List them in ascending order, as `np.unique` does.",
    {
        "classes, sizes = np.unique(y, return_counts=True)": "classes = list(set(y))",
        "sizes / len(y)": "[np.mean(y == label) for label in classes]",
    },
    credit="one slip",
)
base.mistake(
    "The classes come in the order in which they first appear in `y`. List them in ascending order, as `np.unique` "
    "does.",
    {
        "classes, sizes = np.unique(y, return_counts=True)": "classes = list(dict.fromkeys(y))",
        "sizes / len(y)": "[np.mean(y == label) for label in classes]",
    },
    credit="one slip",
)
base.mistake(
    "`classes` holds 0, 1, 2 and so on. It should hold the labels that occur in `y`.",
    {"classes, sizes / len(y)": "np.arange(len(classes)), sizes / len(y)"},
)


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
    credit="one slip",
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
    credit="one slip",
)
def every_label_up_to_the_largest(X, y, var_floor):
    classes = np.arange(y.max() + 1)
    groups = [X[y == label] for label in classes]
    means = np.array([rows.sum(axis=0) / len(rows) for rows in groups])
    squares = np.array([np.sum(rows**2, axis=0) / len(rows) for rows in groups])
    return classes, np.bincount(y) / len(y), means, np.maximum(squares - means**2, var_floor)


base.mistake(
    "Every prior is 0. Keep the shares as floats: no `//`, and no array of integers such as `np.zeros_like(classes)`.",
    {"sizes / len(y)": "sizes // len(y)"},
)
base.mistake(
    "Every prior is 1. A mask such as `y == label` is as long as `y`: count its true entries, with `np.sum`.",
    {
        "classes, sizes = np.unique(y, return_counts=True)": "classes = np.unique(y)",
        "sizes / len(y)": "np.ones(len(classes))",
    },
    credit="one slip",
)
base.mistake(
    "The priors are upside down. Divide the size of the class by the number of rows.",
    {"sizes / len(y)": "len(y) / sizes"},
)
base.mistake(
    "The class sizes are divided by the number of entries in `X`. Divide by the number of rows, `len(X)`.",
    {"len(y)": "X.size"},
)
base.mistake(
    "Every class counts as one row. `np.where` returns a tuple, whose length is 1: count with `np.sum(y == label)`.",
    {
        "classes, sizes = np.unique(y, return_counts=True)": "classes = np.unique(y)",
        "sizes / len(y)": "np.ones(len(classes)) / len(y)",
    },
    credit="one slip",
)
base.mistake(
    "`classes` is sorted, but `priors` follows the order in which the labels first appear. Put both in ascending "
    "order.",
    {
        "classes, sizes = np.unique(y, return_counts=True)": "classes = np.unique(y)",
        "sizes / len(y)": "[np.mean(y == label) for label in dict.fromkeys(y)]",
    },
)


def has_one_variance_per_class(answer, X, y, var_floor):
    variances = np.reshape(answer[3], (len(answer[0]), -1))
    return np.allclose(variances, [[max(X[y == label].var(), var_floor)] for label in np.unique(y)])


base.mistake(
    "All the features of a class share one variance. Pass `axis=0` to get one for each feature.",
    {"X[y == label].var(axis=0)": "np.full(X.shape[1], X[y == label].var())"},
    recognise=has_one_variance_per_class,
    credit="one slip",
)


def has_one_mean_per_class(answer, X, y, var_floor):
    means = np.reshape(answer[2], (len(answer[0]), -1))
    pooled = [[X[y == label].mean()] for label in np.unique(y)]
    return np.allclose(means, pooled) and not has_one_variance_per_class(answer, X, y, var_floor)


base.mistake(
    "All the features of a class share one mean. Pass `axis=0` to get one for each feature.",
    {"X[y == label].mean(axis=0)": "np.full(X.shape[1], X[y == label].mean())"},
    recognise=has_one_mean_per_class,
    credit="one slip",
)
base.mistake(
    "Each class gets one mean and one variance for all its features together. Pass `axis=0` to get one for each "
    "feature.",
    {
        "X[y == label].mean(axis=0)": "np.full(X.shape[1], X[y == label].mean())",
        "X[y == label].var(axis=0)": "np.full(X.shape[1], X[y == label].var())",
    },
    credit="one slip",
)


def has_means_over_all_rows(answer, X, y, var_floor):
    return np.allclose(answer[2], [X[y == label].sum(axis=0) / len(X) for label in np.unique(y)])


base.mistake(
    "Each class's sums are divided by the number of all rows. A mean divides by the size of the class.",
    {"X[y == label].mean(axis=0)": "X[y == label].sum(axis=0) / len(X)"},
    recognise=has_means_over_all_rows,
)


def has_shared_means(answer, X, y, var_floor):
    return np.allclose(answer[2], X.mean(axis=0))


base.mistake(
    "Every class gets the means of the whole table. Use only that class's rows.",
    {"X[y == label].mean(axis=0) for label": "X.mean(axis=0) for _"},
    recognise=has_shared_means,
)
base.mistake(
    "`means` holds medians. Use each feature's mean.",
    {"X[y == label].mean(axis=0)": "np.median(X[y == label], axis=0)"},
    credit="none",
)


def has_whole_means(answer, X, y, var_floor):
    return np.allclose(answer[2], [np.trunc(X[y == label].mean(axis=0)) for label in np.unique(y)])


base.mistake(
    "The means are cut down to whole numbers. Store the results in arrays of floats.",
    {"X[y == label].mean(axis=0)": "X[y == label].mean(axis=0).astype(int)"},
    recognise=has_whole_means,
)


@mistake(
    "gaussian_nb_fit",
    "`means` holds the variances too. `means = variances = np.zeros(...)` makes one array with two names: make two.",
    credit="one slip",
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


base.mistake(
    "Every class gets the means of the last one. Are the rows all one list, or is the whole array overwritten on "
    "each pass?",
    {"X[y == label].mean(axis=0) for label": "X[y == classes[-1]].mean(axis=0) for _"},
    recognise=has_last_means_everywhere,
)


def has_first_means_only(answer, X, y, var_floor):
    means = np.asarray(answer[2])
    return np.allclose(means[0], X[y == y.min()].mean(axis=0)) and not means[1:].any()


base.mistake(
    "Only the first class is filled in. Is the `return` indented inside the loop?",
    {"return classes": "means[1:] = 0\nreturn classes"},
    recognise=has_first_means_only,
)
base.mistake(
    "The deviations from the mean are averaged as absolute values. Square them instead.",
    {"X[y == label].var(axis=0)": "np.abs(X[y == label] - X[y == label].mean(axis=0)).mean(axis=0)"},
    credit="one slip",
)
base.mistake(
    "One low variance sends all of that class's variances to the floor. Compare each feature's with `var_floor` "
    "separately.",
    {
        "return classes": "variances[(variances < var_floor).any(axis=1)] = var_floor\nreturn classes",
        "np.maximum(variances, var_floor)": "variances",
    },
)
base.mistake(
    "Low variances are raised to a fixed number. Use the argument `var_floor`.",
    {"np.maximum(variances, var_floor)": "np.maximum(variances, 0.1)"},
)
base.mistake(
    "The floor is applied to the sum of squares, before it is divided by the size of the class. Apply it last.",
    {"np.maximum(variances, var_floor)": "np.maximum(variances, var_floor / sizes[:, None])"},
)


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

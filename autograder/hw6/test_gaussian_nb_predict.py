import numpy as np
import pytest

from autograder.edges import HUGE, SMALL_DIVISOR
from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("gaussian_nb_predict")


def log_scores(X, priors, means, variances):
    return np.log(priors) - np.sum(np.log(2 * np.pi * variances) + (X[:, None] - means) ** 2 / variances, axis=2) / 2


def overlapping(samples, rng, shares, d):
    """Classes that overlap and differ in spread. Many rows are close calls, but none is nearly tied."""
    n_classes = len(shares)
    priors = rng.permutation(shares) / np.sum(shares)
    means = rng.uniform(-1, 1, (n_classes, d)) + samples.data.numbers(d, 2, 5)
    widths = rng.permuted(np.tile(np.geomspace(0.5, 3.5, n_classes), (d, 1)), axis=1).T
    # In the first two features each class keeps its rank, so that the variances' logs cannot cancel.
    widths[:, :2] = widths[:, :1]
    variances = widths * rng.uniform(0.8, 1.25, widths.shape)
    source = rng.integers(n_classes, size=600)
    X = rng.normal(means[source], np.sqrt(variances[source]))
    second, best = np.sort(log_scores(X, priors, means, variances))[:, -2:].T
    clear = np.flatnonzero(best - second > 0.02)
    close = clear[np.argsort((best - second)[clear])[:25]]
    rows = np.concatenate([close, np.setdiff1d(clear, close)[:40]])
    return X[rng.permutation(rows)], samples.labels(n_classes), priors, means, variances


@pytest.mark.weight(2)
def test_densities(check, samples, rng):
    """With equal priors, returns the label of the class under which each row is likeliest."""
    for n_classes, d in ((3, 4), (2, 1), (4, 2)):
        check.matches_reference(*overlapping(samples, rng, np.ones(n_classes), d))


@pytest.mark.weight(3)
def test_priors(check, samples, rng):
    """Weighs in the priors, where classes overlap and some are rare."""
    for shares, d in (([1, 3, 8], 4), ([1, 4], 2), ([1, 2, 4, 7], 5), ([1, 40], 2), ([1, 25], 1)):
        check.matches_reference(*overlapping(samples, rng, np.array(shares) * rng.uniform(0.9, 1.1, len(shares)), d))
    X, *model = overlapping(samples, rng, [2, 1, 5], 3)
    check.matches_reference(X[:1], *model)


@pytest.mark.weight(2)
def test_many_features(check, samples, rng):
    """Stays right with hundreds of features, where the product of the densities is too small to store."""
    # No density exceeds 0.05, so every product is below 1e-390; yet no single density is tiny.
    for n_classes in (2, 3):
        means, deviations = rng.uniform(40, 60, (n_classes, 300)), rng.uniform(8, 12, (n_classes, 300))
        source = rng.permutation(np.repeat(np.arange(n_classes), 2))
        X = means[source] + deviations[source] * rng.uniform(-1, 1, (len(source), 300))
        priors = rng.permutation(np.arange(1, n_classes + 1)) / np.sum(np.arange(1, n_classes + 1))
        check.matches_reference(X, samples.labels(n_classes), priors, means, deviations**2)


def test_far_rows(check, samples, rng):
    """Stays right for rows so far from every class that even one density is too small to store, and in any unit."""
    # Class j is the widest in feature j, so it wins far out along it. The other features point to the next class.
    for n_classes in (3, 4):
        means = 8.0 * np.arange(n_classes)[:, None] + rng.uniform(1, 2, (n_classes, n_classes))
        variances = rng.uniform(0.8, 1.2, means.shape) + 2 * np.eye(n_classes)
        outwards = np.vstack([np.eye(n_classes), -np.eye(n_classes)]) * rng.uniform(300, 500, n_classes)
        X = np.tile(np.roll(means, -1, axis=0), (2, 1)) + outwards
        priors = np.full(n_classes, 1 / n_classes)
        check.matches_reference(rng.permutation(X), samples.labels(n_classes), priors, means, variances)
    for scale in (SMALL_DIVISOR / 2, HUGE):
        X, classes, priors, means, variances = overlapping(samples, rng, [1, 3, 8], 3)
        check.matches_reference(X * scale, classes, priors, means * scale, variances * scale**2)


@mistake("gaussian_nb_predict", "These are positions in `classes`, not labels. Use them to look the labels up.")
def positions(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return np.argmax(scores, axis=1)


@mistake("gaussian_nb_predict", "The class with the lowest score wins. Choose the highest, and check the score's sign.")
def lowest_score(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmin(scores, axis=1)]


@mistake("gaussian_nb_predict", "These are the scores of all the classes. Return the label of each row's best class.")
def returns_the_scores(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return scores


@mistake(
    "gaussian_nb_predict",
    "This is each row's best score. Return the label of the class that has it: use `argmax`, not `max`.",
)
def returns_the_best_score(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return scores.max(axis=1)


@mistake("gaussian_nb_predict", "Only the first row's label is returned. Is the `return` indented inside the loop?")
def first_row_only(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores[0])]


@mistake(
    "gaussian_nb_predict",
    "The priors have no effect, so rare classes win too often. Add the log of its prior to each class's score.",
)
def no_prior(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The prior itself is added to the log densities. Add its log.")
def prior_without_log(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = priors + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The log densities are multiplied by the prior. In logs a product becomes a sum: add the log of the prior.",
)
def prior_times_logs(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = priors * terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The log densities are multiplied by the log of the prior. In logs a product becomes a sum: add them.",
)
def log_prior_times_logs(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) * terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The log of the prior is subtracted, which favours rare classes. Add it.")
def subtracts_the_prior(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = terms.sum(axis=2) - np.log(priors)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The prior weighs `d` times too much. Add its log once, to the sum of the log densities, and not to each one or "
    "to their mean.",
)
def prior_per_feature(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.sum(np.log(priors)[:, None] + terms, axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The prior weighs half as much as it should against the densities. Both terms of the log density have a factor "
    "of 1/2.",
)
def no_halves(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) - squares / variances
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The term with the log of the variance is missing, so wide classes win too often. It differs between classes, "
    "so it must stay.",
)
def no_log_variance(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The log of the variance counts double. It has a factor of 1/2, from the square root in the density.",
)
def no_half_on_the_log(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The squared difference is divided by the variance. Divide it by twice the variance.")
def no_half_on_the_square(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / variances
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The squared difference is halved twice. With a 1/2 before the whole sum, divide it by the variance alone.",
)
def halved_twice(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -(np.log(2 * np.pi * variances) + squares / (2 * variances)) / 2
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The squared difference is multiplied by the variance. `/ 2 * v` needs brackets: `/ (2 * v)`.",
)
def times_the_variance(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / 2 * variances
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The squared difference is not divided by the variance.")
def square_not_scaled(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / 2
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict", "`variances` is squared, as if it held standard deviations. It already holds their squares."
)
def variances_as_deviations(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances**2) / 2 - squares / (2 * variances**2)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The standard deviation stands where the variance belongs. Use `variances` without taking its root.",
)
def deviations_as_variances(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * np.sqrt(variances)) / 2 - squares / (2 * np.sqrt(variances))
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The squared difference is divided by the square of the variance. `variances` already holds squared deviations.",
)
def square_over_squared_variance(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances**2)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict", "The squared difference is divided by the standard deviation. Divide it by the variance."
)
def square_over_deviation(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * np.sqrt(variances))
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The squared difference raises the score, so distant classes win. It has a minus sign.")
def adds_the_square(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 + squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict", "The log of the variance raises the score. It has a minus sign, like the squared difference."
)
def adds_the_log_variance(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The difference from the mean is not squared.")
def never_squares(X, classes, priors, means, variances):
    terms = -np.log(2 * np.pi * variances) / 2 - (X[:, None] - means) / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The log of the prior is added to the densities themselves. Add it to their logs.")
def adds_densities(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + np.exp(terms).sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The features' densities are added up. Independent densities multiply, so it is their logs that add up.",
)
def sum_of_densities(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = priors * np.exp(terms).sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "Only the last feature counts. Does the loop overwrite its total with `=`, where `+=` belongs?",
)
def last_feature_only(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms[:, :, -1]
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict", "Each row goes to the class with the nearest mean. The variances and the priors count too."
)
def nearest_mean(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    return classes[np.argmin(squares.sum(axis=2), axis=1)]


@mistake(
    "gaussian_nb_predict",
    "With many features the product of the densities rounds to 0 for every class, and the first class wins. Never "
    "form the product: add up the logs, as the formula does.",
)
def multiplies(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    densities = np.exp(-squares / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    scores = priors * densities.prod(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "Far from every class, a density rounds to 0 before its log is taken, and the first class wins. Write the log "
    "density out as the formula does, with no `exp`.",
)
def log_of_each_density(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    densities = np.exp(-squares / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    scores = np.log(priors) + np.log(densities).sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


def is_wrong_only_where_tiny(answer, X, classes, priors, means, variances):
    scores = log_scores(X, priors, means, variances)
    right = classes[np.argmax(scores, axis=1)]
    # Any label will do, or None from a search that found no product above 0.
    labelled = len(answer) == len(X) and all(label is None or label in classes for label in answer)
    return labelled and list(answer) != list(right) and scores.max() < -745


@mistake(
    "gaussian_nb_predict",
    "Ordinary rows are right, but not those with hundreds of features or far from every class. Add up logs, as the "
    "formula does: no `exp`, no product of densities or variances, and no small constant. Start any search for the "
    "best score at `-np.inf`.",
    recognise=is_wrong_only_where_tiny,
)
def pads_the_density(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    densities = np.exp(-squares / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    scores = np.log(priors) + np.log(densities + 1e-12).sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


ONE_ANSWER = (
    "Every row gets the same answer. If you loop over the classes, start each one's score afresh, start the best "
    "score at `-np.inf` (scores are usually below 0), and update it together with the best label."
)


@mistake("gaussian_nb_predict", ONE_ANSWER)
def keeps_the_first_class(X, classes, priors, means, variances):
    return np.full(len(X), classes[0])


@mistake("gaussian_nb_predict", ONE_ANSWER)
def ends_on_the_last_class(X, classes, priors, means, variances):
    return np.full(len(X), classes[-1])


@mistake("gaussian_nb_predict", ONE_ANSWER)
def keeps_a_label_of_zero(X, classes, priors, means, variances):
    return np.full(len(X), 0)


@mistake("gaussian_nb_predict", ONE_ANSWER)
def keeps_a_label_of_minus_one(X, classes, priors, means, variances):
    return np.full(len(X), -1)


@mistake(
    "gaussian_nb_predict",
    "The squared difference raises the score, so distant classes win. The factor of -1/2 applies to both terms of "
    "the sum.",
)
def square_outside_the_brackets(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 + squares / variances
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict", "The sum is added to the log of the prior, so distant classes win. It has a factor of -1/2."
)
def adds_the_whole_sum(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = np.log(2 * np.pi * variances) / 2 + squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The logs are to base 10. The formula needs natural logs: `np.log`.")
def base_ten(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log10(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log10(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The logs are to base 2. The formula needs natural logs: `np.log`.")
def base_two(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log2(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log2(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The log of the variance counts half as much as it should. Use either the square root or the factor of 1/2, not "
    "both.",
)
def log_halved_twice(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 4 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "`2 * pi * v` enters the score without its log.")
def variance_without_log(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.pi * variances - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The variance is outside the log. The term is `log(2 * pi * v)`.")
def variance_outside_the_log(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi) * variances / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The log is taken of the squared difference too. Close its bracket after `2 * pi * v`.")
def log_of_everything(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances + squares / variances) / 2
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The log term is divided by the variance too. Only the squared difference is.")
def both_over_the_variance(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -(np.log(2 * np.pi * variances) + squares) / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The difference from the mean is taken as an absolute value. Square it instead.")
def absolute_differences(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - np.sqrt(squares) / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "The variances have no effect. Each class has its own, in both terms of the sum.")
def no_variances(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -squares / 2
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


@mistake("gaussian_nb_predict", "Only the first feature counts. Add up the terms of all `d` features.")
def first_feature_only(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms[:, :, 0]
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "Only the last feature counts. Does the loop overwrite its total with `=`, where `+=` belongs?",
)
def prior_overwritten(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = terms[:, :, -1]
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The log of the prior is multiplied by -1/2 too, which favours rare classes. Add it outside the sum.",
)
def prior_inside_the_half(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = terms.sum(axis=2) - np.log(priors) / 2
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "Each row has to beat the best score of the rows before it. Start the search afresh for every row.",
)
def best_kept_between_rows(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    leaders = [np.argmax(scores[: i + 1]) % len(classes) for i in range(len(X))]
    return classes[leaders]


@mistake(
    "gaussian_nb_predict", "Each row's scores include those of the rows before it. Start them afresh for every row."
)
def scores_kept_between_rows(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + np.cumsum(terms.sum(axis=2), axis=0)
    return classes[np.argmax(scores, axis=1)]


@mistake(
    "gaussian_nb_predict",
    "The scores are cut down to whole numbers, so close calls go wrong. Store them in an array of floats.",
)
def whole_scores(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.trunc(np.log(priors) + terms.sum(axis=2))
    return classes[np.argmax(scores, axis=1)]


@alternative("gaussian_nb_predict")
def with_loops(X, classes, priors, means, variances):
    import math

    labels = []
    for row in X:
        scores = {}
        for label, prior, centre, spread in zip(classes, priors, means, variances, strict=True):
            scores[label] = math.log(prior)
            for value, mean, variance in zip(row, centre, spread, strict=True):
                scores[label] -= 0.5 * math.log(2 * math.pi * variance) + (value - mean) ** 2 / (2 * variance)
        labels.append(max(scores, key=scores.get))
    return labels


@alternative("gaussian_nb_predict")
def as_a_quadratic(X, classes, priors, means, variances):
    constant = np.sum(means**2 / variances + np.log(variances), axis=1) - 2 * np.log(priors)
    costs = X**2 @ (1 / variances).T - 2 * X @ (means / variances).T + constant
    return classes[costs.argmin(axis=1)].astype(float)


@alternative("gaussian_nb_predict")
def by_posterior(X, classes, priors, means, variances):
    deviations = np.sqrt(variances + 1e-9)
    z = (X - means[:, None]) / deviations[:, None]
    scores = (np.log(priors) - np.log(deviations).sum(axis=1))[:, None] - 0.5 * np.sum(z * z, axis=2)
    posterior = np.exp(scores - scores.max(axis=0))
    return classes[np.argmax(posterior / posterior.sum(axis=0), axis=0)]

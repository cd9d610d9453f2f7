import numpy as np

from autograder.hw6.test_gaussian_nb_predict import log_scores
from lingrade.suite import alternative, base_solution, mistake


@base_solution("gaussian_nb_predict")
def base(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


base.mistake(
    "These are positions in `classes`, not labels. Use them to look the labels up.",
    {"classes[np.argmax(scores, axis=1)]": "np.argmax(scores, axis=1)"},
)
base.mistake(
    "The class with the lowest score wins. Choose the highest, and check the score's sign.",
    {"np.argmax(scores, axis=1)": "np.argmin(scores, axis=1)"},
)
base.mistake(
    "These are the scores of all the classes. Return the label of each row's best class.",
    {"classes[np.argmax(scores, axis=1)]": "scores"},
    credit="one slip",
)
base.mistake(
    "This is each row's best score. Return the label of the class that has it: use `argmax`, not `max`.",
    {"classes[np.argmax(scores, axis=1)]": "scores.max(axis=1)"},
)
base.mistake(
    "Only the first row's label is returned. Is the `return` indented inside the loop?",
    {"np.argmax(scores, axis=1)": "np.argmax(scores[0])"},
)
base.mistake(
    "The priors have no effect, so rare classes win too often. Add the log of its prior to each class's score.",
    {"np.log(priors) + terms.sum(axis=2)": "terms.sum(axis=2)"},
)
base.mistake("The prior itself is added to the log densities. Add its log.", {"np.log(priors)": "priors"})
base.mistake(
    "The log densities are multiplied by the prior. In logs a product becomes a sum: add the log of the prior.",
    {"np.log(priors) + terms.sum(axis=2)": "priors * terms.sum(axis=2)"},
    credit="two slips",
)
base.mistake(
    "The log densities are multiplied by the log of the prior. In logs a product becomes a sum: add them.",
    {"np.log(priors) + terms.sum(axis=2)": "np.log(priors) * terms.sum(axis=2)"},
)
base.mistake(
    "The log of the prior is subtracted, which favours rare classes. Add it.",
    {"np.log(priors) + terms.sum(axis=2)": "terms.sum(axis=2) - np.log(priors)"},
    credit="one slip",
)
base.mistake(
    "The prior weighs `d` times too much. Add its log once, to the sum of the log densities, and not to each one or "
    "to their mean.",
    {"np.log(priors) + terms.sum(axis=2)": "np.sum(np.log(priors)[:, None] + terms, axis=2)"},
)
base.mistake(
    "The prior weighs half as much as it should against the densities. Both terms of the log density have a factor "
    "of 1/2.",
    {
        "-np.log(2 * np.pi * variances) / 2": "-np.log(2 * np.pi * variances)",
        "squares / (2 * variances)": "squares / variances",
    },
)
base.mistake(
    "The term with the log of the variance is missing, so wide classes win too often. It differs between classes, "
    "so it must stay.",
    {"-np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)": "-squares / (2 * variances)"},
    credit="one slip",
)
base.mistake(
    "The log of the variance counts double. It has a factor of 1/2, from the square root in the density.",
    {"-np.log(2 * np.pi * variances) / 2": "-np.log(2 * np.pi * variances)"},
)
base.mistake(
    "The squared difference is divided by the variance. Divide it by twice the variance.",
    {"squares / (2 * variances)": "squares / variances"},
)


@mistake(
    "gaussian_nb_predict",
    "The squared difference is halved twice. With a 1/2 before the whole sum, divide it by the variance alone.",
    credit="one slip",
)
def halved_twice(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -(np.log(2 * np.pi * variances) + squares / (2 * variances)) / 2
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


base.mistake(
    "The squared difference is multiplied by the variance. `/ 2 * v` needs brackets: `/ (2 * v)`.",
    {"squares / (2 * variances)": "squares / 2 * variances"},
)
base.mistake("The squared difference is not divided by the variance.", {"squares / (2 * variances)": "squares / 2"})
base.mistake(
    "`variances` is squared, as if it held standard deviations. It already holds their squares.",
    {"2 * np.pi * variances": "2 * np.pi * variances**2", "2 * variances": "2 * variances**2"},
)
base.mistake(
    "The standard deviation stands where the variance belongs. Use `variances` without taking its root.",
    {"2 * np.pi * variances": "2 * np.pi * np.sqrt(variances)", "2 * variances": "2 * np.sqrt(variances)"},
)
base.mistake(
    "The squared difference is divided by the square of the variance. `variances` already holds squared deviations.",
    {"2 * variances": "2 * variances**2"},
)
base.mistake(
    "The squared difference is divided by the standard deviation. Divide it by the variance.",
    {"2 * variances": "2 * np.sqrt(variances)"},
)
base.mistake(
    "The squared difference raises the score, so distant classes win. It has a minus sign.",
    {"- squares / (2 * variances)": "+ squares / (2 * variances)"},
)
base.mistake(
    "The log of the variance raises the score. It has a minus sign, like the squared difference.",
    {"-np.log(2 * np.pi * variances)": "np.log(2 * np.pi * variances)"},
)


@mistake("gaussian_nb_predict", "The difference from the mean is not squared.", credit="one slip")
def never_squares(X, classes, priors, means, variances):
    terms = -np.log(2 * np.pi * variances) / 2 - (X[:, None] - means) / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


base.mistake(
    "The log of the prior is added to the densities themselves. Add it to their logs.",
    {"terms.sum(axis=2)": "np.exp(terms).sum(axis=2)"},
    credit="none",
)
base.mistake(
    "The features' densities are added up. Independent densities multiply, so it is their logs that add up.",
    {"np.log(priors) + terms.sum(axis=2)": "priors * np.exp(terms).sum(axis=2)"},
)
base.mistake(
    "Only the last feature counts. Does the loop overwrite its total with `=`, where `+=` belongs?",
    {"terms.sum(axis=2)": "terms[:, :, -1]"},
)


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
    credit="none",  # avoiding underflow is the very point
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
    credit="none",  # avoiding underflow is the very point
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


base.mistake(
    "The squared difference raises the score, so distant classes win. The factor of -1/2 applies to both terms of "
    "the sum.",
    {"- squares / (2 * variances)": "+ squares / variances"},
)
base.mistake(
    "The sum is added to the log of the prior, so distant classes win. It has a factor of -1/2.",
    {"-np.log": "np.log", "- squares": "+ squares"},
)
base.mistake(
    "The logs are to base 10. The formula needs natural logs: `np.log`.",
    {"np.log(2 * np.pi * variances)": "np.log10(2 * np.pi * variances)", "np.log(priors)": "np.log10(priors)"},
)
base.mistake(
    "The logs are to base 2. The formula needs natural logs: `np.log`.",
    {"np.log(2 * np.pi * variances)": "np.log2(2 * np.pi * variances)", "np.log(priors)": "np.log2(priors)"},
)
base.mistake(
    "The log of the variance counts half as much as it should. Use either the square root or the factor of 1/2, not "
    "both.",
    {"-np.log(2 * np.pi * variances) / 2": "-np.log(2 * np.pi * variances) / 4"},
)
base.mistake(
    "`2 * pi * v` enters the score without its log.",
    {"-np.log(2 * np.pi * variances) / 2": "-np.pi * variances"},
    credit="one slip",
)
base.mistake(
    "The variance is outside the log. The term is `log(2 * pi * v)`.",
    {"-np.log(2 * np.pi * variances)": "-np.log(2 * np.pi) * variances"},
)


@mistake(
    "gaussian_nb_predict",
    "The log is taken of the squared difference too. Close its bracket after `2 * pi * v`.",
    credit="one slip",
)
def log_of_everything(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances + squares / variances) / 2
    scores = np.log(priors) + terms.sum(axis=2)
    return classes[np.argmax(scores, axis=1)]


base.mistake(
    "The log term is divided by the variance too. Only the squared difference is.",
    {"-np.log(2 * np.pi * variances) / 2 - squares": "-(np.log(2 * np.pi * variances) + squares)"},
)
base.mistake(
    "The difference from the mean is taken as an absolute value. Square it instead.",
    {"squares / (2 * variances)": "np.sqrt(squares) / (2 * variances)"},
)
base.mistake(
    "The variances have no effect. Each class has its own, in both terms of the sum.",
    {"-np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)": "-squares / 2"},
    credit="two slips",
)
base.mistake(
    "Only the first feature counts. Add up the terms of all `d` features.", {"terms.sum(axis=2)": "terms[:, :, 0]"}
)
base.mistake(
    "Only the last feature counts. Does the loop overwrite its total with `=`, where `+=` belongs?",
    {"np.log(priors) + terms.sum(axis=2)": "terms[:, :, -1]"},
    credit="one slip",
)
base.mistake(
    "The log of the prior is multiplied by -1/2 too, which favours rare classes. Add it outside the sum.",
    {"np.log(priors) + terms.sum(axis=2)": "terms.sum(axis=2) - np.log(priors) / 2"},
    credit="one slip",
)


@mistake(
    "gaussian_nb_predict",
    "Each row has to beat the best score of the rows before it. Start the search afresh for every row.",
    credit="one slip",
)
def best_kept_between_rows(X, classes, priors, means, variances):
    squares = (X[:, None] - means) ** 2
    terms = -np.log(2 * np.pi * variances) / 2 - squares / (2 * variances)
    scores = np.log(priors) + terms.sum(axis=2)
    leaders = [np.argmax(scores[: i + 1]) % len(classes) for i in range(len(X))]
    return classes[leaders]


base.mistake(
    "Each row's scores include those of the rows before it. Start them afresh for every row.",
    {"terms.sum(axis=2)": "np.cumsum(terms.sum(axis=2), axis=0)"},
)
base.mistake(
    "The scores are cut down to whole numbers, so close calls go wrong. Store them in an array of floats.",
    {"np.log(priors) + terms.sum(axis=2)": "np.trunc(np.log(priors) + terms.sum(axis=2))"},
)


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

import numpy as np
import pytest

from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("bias_variance")


def refits(data, m, n):
    """The bias and the spread both differ from point to point."""
    truth = data.numbers(n, 1, 6)
    return truth + data.numbers(n) + data.numbers((m, n), 0.1, 2) * data.numbers(n), truth


def check_part(check, data, part):
    for m, n in ((4, 9), (12, 5), (6, 6)):
        check.part(part).matches_reference(*refits(data, m, n))


@pytest.mark.weight(2)
def test_bias(check, data):
    """The first item is the squared gap between the mean prediction and the truth, averaged over the points."""
    check_part(check, data, "bias_squared")


@pytest.mark.weight(2)
def test_variance(check, data):
    """The second item is the variance across the refits, averaged over the points."""
    check_part(check, data, "variance")


def test_smallest_tables(check, data):
    """Works for a single refit, which has no variance, and for a single point."""
    check.matches_reference(*refits(data, 1, 7))
    check.matches_reference(*refits(data, 5, 1))


@mistake(
    "bias_variance",
    "The first item is the whole mean squared error, which includes the variance. Average the refits first, then "
    "subtract the truth and square.",
)
def error_for_bias(predictions, truth):
    return np.mean((predictions - truth) ** 2), predictions.var(axis=0).mean()


@mistake(
    "bias_variance",
    "The biases are averaged over the points and then squared, so opposite signs cancel. Square each one first.",
)
def squares_the_mean_bias(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0).mean()


@mistake("bias_variance", "The biases are averaged without being squared. Square each point's bias first.")
def bias_not_squared(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth), predictions.var(axis=0).mean()


@mistake("bias_variance", "The first item averages the sizes of the biases. It should average their squares.")
def absolute_bias(predictions, truth):
    return np.mean(np.abs(predictions.mean(axis=0) - truth)), predictions.var(axis=0).mean()


@mistake("bias_variance", "The first item is the root of the squared bias. Return it without the root.")
def root_of_bias(predictions, truth):
    return np.sqrt(np.mean((predictions.mean(axis=0) - truth) ** 2)), predictions.var(axis=0).mean()


@mistake(
    "bias_variance", "The bias uses one mean of the whole table. Each point has its own mean prediction: `axis=0`."
)
def one_mean_prediction(predictions, truth):
    return np.mean((predictions.mean() - truth) ** 2), predictions.var(axis=0).mean()


@mistake(
    "bias_variance", "Both items use one mean of the whole table. Each point has its own mean prediction: `axis=0`."
)
def one_mean_throughout(predictions, truth):
    return np.mean((predictions.mean() - truth) ** 2), predictions.var()


@mistake("bias_variance", "The variance divides by m - 1 (`ddof=1`). The exercise asks for m, the number of refits.")
def sample_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=0).mean() * len(predictions) / (
        len(predictions) - 1
    )


@mistake(
    "bias_variance",
    "The variance is that of the whole table, so it includes the differences between points. Take it down each "
    "column (`axis=0`), then average.",
)
def variance_of_the_table(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var()


@mistake(
    "bias_variance", "The variance is taken along each row, across the points. Take it across the refits: `axis=0`."
)
def variance_across_points(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=1).mean()


@mistake(
    "bias_variance",
    "The means and variances run along the rows. A row is one refit, so averaging over refits is `axis=0`.",
)
def wrong_axis_throughout(predictions, truth):
    return np.mean((predictions.mean(axis=1) - truth) ** 2), predictions.var(axis=1).mean()


@mistake(
    "bias_variance",
    "The second item is the variance of the mean predictions. Take each point's variance across the refits first, "
    "then the mean.",
)
def variance_of_the_mean(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.mean(axis=0).var()


@mistake(
    "bias_variance",
    "The variance is measured around the truth, so it includes the bias. Measure it around each point's mean "
    "prediction.",
)
def variance_around_truth(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.mean((predictions - truth) ** 2)


@mistake(
    "bias_variance",
    "The second item is the variance of all the errors together, so it includes part of the bias. Take it down each "
    "column (`axis=0`), then average.",
)
def variance_of_all_errors(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.var(predictions - truth)


@mistake("bias_variance", "The second item averages standard deviations. It should average variances, their squares.")
def deviation(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.std(axis=0).mean()


@mistake("bias_variance", "Both items are summed over the points. Take their means.")
def sums_over_points(predictions, truth):
    return np.sum((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=0).sum()


@mistake(
    "bias_variance", "There is a value for each point. Average over the points, so that each item is a single number."
)
def one_for_each_point(predictions, truth):
    return (predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0)


@mistake("bias_variance", "The values are right, but they are in a dict. Return the tuple `(bias_squared, variance)`.")
def returns_a_dict(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return {"bias_squared": np.mean(bias**2), "variance": predictions.var(axis=0).mean()}


@alternative("bias_variance")
def with_loops(predictions, truth):
    bias_squared = variance = 0
    for column, target in zip(predictions.T, truth, strict=True):
        mean = sum(column) / len(column)
        bias_squared += (mean - target) ** 2 / len(truth)
        variance += sum((value - mean) ** 2 for value in column) / len(column) / len(truth)
    return [bias_squared, variance]


@alternative("bias_variance")
def by_subtraction(predictions, truth):
    variance = np.mean((predictions - predictions.mean(axis=0, keepdims=True)) ** 2)
    return np.mean((predictions - truth) ** 2) - variance, variance

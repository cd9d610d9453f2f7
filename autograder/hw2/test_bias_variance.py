import numpy as np
import pytest

from autograder.edges import HUGE, TINY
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
    """Works for a single refit, which has no variance, for a single point, and for tiny and huge numbers."""
    check.matches_reference(*refits(data, 1, 7))
    check.matches_reference(*refits(data, 5, 1))
    for scale in (8 * TINY, HUGE):
        predictions, truth = refits(data, 3, 5)
        check.matches_reference(predictions * scale, truth * scale)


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


@mistake(
    "bias_variance",
    "The first item is the length of the vector of biases, over n. `np.linalg.norm` takes a root: square it.",
)
def norm_not_squared(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.linalg.norm(bias) / len(truth), predictions.var(axis=0).mean()


@mistake(
    "bias_variance",
    "The squared biases are divided by the number of refits. Divide by the number of points, the columns.",
)
def bias_over_m(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.sum(bias**2) / len(predictions), predictions.var(axis=0).mean()


@mistake(
    "bias_variance",
    "Both sums over the points are divided by the number of refits. Divide by the number of points, the columns.",
)
def both_over_m(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.sum(bias**2) / len(predictions), predictions.var(axis=0).sum() / len(predictions)


@mistake(
    "bias_variance",
    "The points' variances are added up and divided by the number of refits. Divide by the number of points, the "
    "columns.",
)
def variance_over_m(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.mean(bias**2), predictions.var(axis=0).sum() / len(predictions)


@mistake("bias_variance", "The biases are added up and then squared, so opposite signs cancel. Square each one first.")
def squares_the_sum(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return bias.sum() ** 2 / len(truth), predictions.var(axis=0).mean()


@mistake("bias_variance", "Only the truth is squared. Put brackets round the difference, then square.")
def squares_only_the_truth(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth**2), predictions.var(axis=0).mean()


@mistake("bias_variance", "The first item is a difference of squares. Subtract the truth first, then square.")
def difference_of_squares(predictions, truth):
    return np.mean(predictions.mean(axis=0) ** 2 - truth**2), predictions.var(axis=0).mean()


@mistake(
    "bias_variance", "The errors are averaged along each row before squaring. Average across the refits: `axis=0`."
)
def bias_of_each_refit(predictions, truth):
    return np.mean((predictions - truth).mean(axis=1) ** 2), predictions.var(axis=0).mean()


@mistake(
    "bias_variance", "Each mean prediction is compared with the mean of `truth`. Compare it with its own point's truth."
)
def mean_of_the_truth(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth.mean()) ** 2), predictions.var(axis=0).mean()


@mistake("bias_variance", "Only the last point's bias counts. Does `=` stand for `+=`, or is the sum outside the loop?")
def last_bias_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return bias[-1] ** 2 / len(truth), predictions.var(axis=0).mean()


@mistake("bias_variance", "Only the last point's variance counts. Is the total reset or overwritten inside the loop?")
def last_variance_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.mean(bias**2), predictions[:, -1].var() / len(truth)


@mistake("bias_variance", "Only the last point counts. Add to both totals inside the loop, with `+=`.")
def last_point_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return bias[-1] ** 2 / len(truth), predictions[:, -1].var() / len(truth)


@mistake("bias_variance", "Only the first point counts. Is the `return` indented inside the loop?")
def first_point_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return bias[0] ** 2 / len(truth), predictions[:, 0].var() / len(truth)


@mistake(
    "bias_variance",
    "Only the table's last entry counts towards the variance. Add to the total inside both loops, with `+=`.",
)
def last_entry_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), spread[-1, -1] ** 2 / predictions.size


@mistake(
    "bias_variance",
    "Only the last refit counts towards the variance. Add up every refit's squared deviation, with `+=`.",
)
def last_refit_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), np.sum(spread[-1] ** 2) / predictions.size


@mistake(
    "bias_variance",
    "The variance is always zero. Deviations from a mean cancel unless each is squared before they are averaged.",
)
def deviations_cancel(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), spread.mean()


@mistake("bias_variance", "The second item averages the sizes of the deviations. It should average their squares.")
def absolute_deviations(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), np.abs(spread).mean()


@mistake("bias_variance", "The standard deviations are averaged and then squared. Square each one first.")
def squares_the_mean_deviation(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.mean(bias**2), predictions.std(axis=0).mean() ** 2


@mistake("bias_variance", "Each point's variance is squared. `np.var` has already squared the deviations.")
def variances_squared(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.mean(bias**2), np.mean(predictions.var(axis=0) ** 2)


@mistake("bias_variance", "The second item is the root of the variance. Return it without the root.")
def root_of_variance(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.mean(bias**2), np.sqrt(predictions.var(axis=0).mean())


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

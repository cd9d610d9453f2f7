import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("bias_variance")
def in_one_line(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=0).mean()


@base_solution("bias_variance")
def bias_first(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.mean(bias**2), predictions.var(axis=0).mean()


# Telling the bias from the whole error is the point of the exercise.
in_one_line.mistake(
    "The first item is the whole mean squared error, which includes the variance. Average the refits first, then "
    "subtract the truth and square.",
    {"predictions.mean(axis=0)": "predictions"},
    credit="none",
)
in_one_line.mistake(
    "The biases are averaged over the points and then squared, so opposite signs cancel. Square each one first.",
    {"np.mean((predictions.mean(axis=0) - truth) ** 2)": "np.mean(predictions.mean(axis=0) - truth) ** 2"},
)
in_one_line.mistake(
    "The biases are averaged without being squared. Square each point's bias first.",
    {"(predictions.mean(axis=0) - truth) ** 2": "predictions.mean(axis=0) - truth"},
)
in_one_line.mistake(
    "The first item averages the sizes of the biases. It should average their squares.",
    {"(predictions.mean(axis=0) - truth) ** 2": "np.abs(predictions.mean(axis=0) - truth)"},
)
in_one_line.mistake(
    "The first item is the root of the squared bias. Return it without the root.",
    {"np.mean((predictions.mean(axis=0) - truth) ** 2)": "np.sqrt(np.mean((predictions.mean(axis=0) - truth) ** 2))"},
)
in_one_line.mistake(
    "The bias uses one mean of the whole table. Each point has its own mean prediction: `axis=0`.",
    {"predictions.mean(axis=0)": "predictions.mean()"},
)


@mistake(
    "bias_variance",
    "Both items use one mean of the whole table. Each point has its own mean prediction: `axis=0`.",
    credit="one slip",
)
def one_mean_throughout(predictions, truth):
    return np.mean((predictions.mean() - truth) ** 2), predictions.var()


@mistake(
    "bias_variance",
    "The variance divides by m - 1 (`ddof=1`). The exercise asks for m, the number of refits.",
    credit="one slip",
)
def sample_variance(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), predictions.var(axis=0).mean() * len(predictions) / (
        len(predictions) - 1
    )


in_one_line.mistake(
    "The variance is that of the whole table, so it includes the differences between points. Take it down each "
    "column (`axis=0`), then average.",
    {"predictions.var(axis=0).mean()": "predictions.var()"},
)
in_one_line.mistake(
    "The variance is taken along each row, across the points. Take it across the refits: `axis=0`.",
    {"predictions.var(axis=0).mean()": "predictions.var(axis=1).mean()"},
)


@mistake(
    "bias_variance",
    "The means and variances run along the rows. A row is one refit, so averaging over refits is `axis=0`.",
)
def wrong_axis_throughout(predictions, truth):
    return np.mean((predictions.mean(axis=1) - truth) ** 2), predictions.var(axis=1).mean()


in_one_line.mistake(
    "The second item is the variance of the mean predictions. Take each point's variance across the refits first, "
    "then the mean.",
    {"predictions.var(axis=0).mean()": "predictions.mean(axis=0).var()"},
    credit="none",
)
in_one_line.mistake(
    "The variance is measured around the truth, so it includes the bias. Measure it around each point's mean "
    "prediction.",
    {"predictions.var(axis=0).mean()": "np.mean((predictions - truth) ** 2)"},
)
in_one_line.mistake(
    "The second item is the variance of all the errors together, so it includes part of the bias. Take it down each "
    "column (`axis=0`), then average.",
    {"predictions.var(axis=0).mean()": "np.var(predictions - truth)"},
    credit="one slip",
)
in_one_line.mistake(
    "The second item averages standard deviations. It should average variances, their squares.",
    {"predictions.var(axis=0).mean()": "predictions.std(axis=0).mean()"},
)
in_one_line.mistake(
    "Both items are summed over the points. Take their means.",
    {"np.mean": "np.sum", "predictions.var(axis=0).mean()": "predictions.var(axis=0).sum()"},
)


@mistake(
    "bias_variance", "There is a value for each point. Average over the points, so that each item is a single number."
)
def one_for_each_point(predictions, truth):
    return (predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0)


@mistake("bias_variance", "The values are right, but they are in a dict. Return the tuple `(bias_squared, variance)`.")
def returns_a_dict(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return {"bias_squared": np.mean(bias**2), "variance": predictions.var(axis=0).mean()}


bias_first.mistake(
    "The first item is the length of the vector of biases, over n. `np.linalg.norm` takes a root: square it.",
    {"np.mean(bias**2)": "np.linalg.norm(bias) / len(truth)"},
    credit="one slip",
)
bias_first.mistake(
    "The squared biases are divided by the number of refits. Divide by the number of points, the columns.",
    {"np.mean(bias**2)": "np.sum(bias**2) / len(predictions)"},
)


@mistake(
    "bias_variance",
    "Both sums over the points are divided by the number of refits. Divide by the number of points, the columns.",
    credit="one slip",
)
def both_over_m(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return np.sum(bias**2) / len(predictions), predictions.var(axis=0).sum() / len(predictions)


bias_first.mistake(
    "The points' variances are added up and divided by the number of refits. Divide by the number of points, the "
    "columns.",
    {"predictions.var(axis=0).mean()": "predictions.var(axis=0).sum() / len(predictions)"},
)
bias_first.mistake(
    "The biases are added up and then squared, so opposite signs cancel. Square each one first.",
    {"np.mean(bias**2)": "bias.sum() ** 2 / len(truth)"},
    credit="one slip",
)
in_one_line.mistake(
    "Only the truth is squared. Put brackets round the difference, then square.",
    {"(predictions.mean(axis=0) - truth) ** 2": "predictions.mean(axis=0) - truth**2"},
)
in_one_line.mistake(
    "The first item is a difference of squares. Subtract the truth first, then square.",
    {"(predictions.mean(axis=0) - truth) ** 2": "predictions.mean(axis=0) ** 2 - truth**2"},
)
in_one_line.mistake(
    "The errors are averaged along each row before squaring. Average across the refits: `axis=0`.",
    {"(predictions.mean(axis=0) - truth) ** 2": "(predictions - truth).mean(axis=1) ** 2"},
    credit="one slip",
)
in_one_line.mistake(
    "Each mean prediction is compared with the mean of `truth`. Compare it with its own point's truth.",
    {"predictions.mean(axis=0) - truth": "predictions.mean(axis=0) - truth.mean()"},
)
bias_first.mistake(
    "Only the last point's bias counts. Does `=` stand for `+=`, or is the sum outside the loop?",
    {"np.mean(bias**2)": "bias[-1] ** 2 / len(truth)"},
    credit="one slip",
)
bias_first.mistake(
    "Only the last point's variance counts. Is the total reset or overwritten inside the loop?",
    {"predictions.var(axis=0).mean()": "predictions[:, -1].var() / len(truth)"},
    credit="one slip",
)


@mistake(
    "bias_variance", "Only the last point counts. Add to both totals inside the loop, with `+=`.", credit="one slip"
)
def last_point_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return bias[-1] ** 2 / len(truth), predictions[:, -1].var() / len(truth)


@mistake("bias_variance", "Only the first point counts. Is the `return` indented inside the loop?", credit="one slip")
def first_point_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    return bias[0] ** 2 / len(truth), predictions[:, 0].var() / len(truth)


@mistake(
    "bias_variance",
    "Only the table's last entry counts towards the variance. Add to the total inside both loops, with `+=`.",
    credit="one slip",
)
def last_entry_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), spread[-1, -1] ** 2 / predictions.size


@mistake(
    "bias_variance",
    "Only the last refit counts towards the variance. Add up every refit's squared deviation, with `+=`.",
    credit="one slip",
)
def last_refit_only(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), np.sum(spread[-1] ** 2) / predictions.size


@mistake(
    "bias_variance",
    "The variance is always zero. Deviations from a mean cancel unless each is squared before they are averaged.",
    credit="one slip",
)
def deviations_cancel(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), spread.mean()


@mistake(
    "bias_variance",
    "The second item averages the sizes of the deviations. It should average their squares.",
    credit="one slip",
)
def absolute_deviations(predictions, truth):
    bias = predictions.mean(axis=0) - truth
    spread = predictions - predictions.mean(axis=0)
    return np.mean(bias**2), np.abs(spread).mean()


bias_first.mistake(
    "The standard deviations are averaged and then squared. Square each one first.",
    {"predictions.var(axis=0).mean()": "predictions.std(axis=0).mean() ** 2"},
)
bias_first.mistake(
    "Each point's variance is squared. `np.var` has already squared the deviations.",
    {"predictions.var(axis=0).mean()": "np.mean(predictions.var(axis=0) ** 2)"},
)
bias_first.mistake(
    "The second item is the root of the variance. Return it without the root.",
    {"predictions.var(axis=0).mean()": "np.sqrt(predictions.var(axis=0).mean())"},
)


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

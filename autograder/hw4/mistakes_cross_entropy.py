import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.margins import softmax


@base_solution("cross_entropy")
def base(y_true, P):
    chosen = P[np.arange(len(P)), y_true]
    return -np.mean(np.log(chosen))


base.mistake(
    "The rows' losses are added up, but never divided by n.", {"np.mean(np.log(chosen))": "np.log(chosen).sum()"}
)
base.mistake(
    "The minus sign is missing. The log of a probability is negative, and the loss should be positive.",
    {"-np.mean(np.log(chosen))": "np.log(chosen).mean()"},
)
base.mistake(
    "The logarithm is in base 2. Use the natural one, `np.log`.", {"np.mean(np.log(chosen))": "np.log2(chosen).mean()"}
)
base.mistake(
    "The logarithm is in base 10. Use the natural one, `np.log`.",
    {"np.mean(np.log(chosen))": "np.log10(chosen).mean()"},
)
base.mistake(
    "The total is divided by n times K, as in a mean over the whole table. Divide by n alone.",
    {"-np.mean(np.log(chosen))": "-np.log(chosen).sum() / P.size"},
)


@mistake(
    "cross_entropy",
    "The total is divided by n times K, as in a mean over the whole table. Divide by n alone.",
    credit="one slip",
)
def mean_of_one_hot_table(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.mean(truth * np.log(P))


base.mistake(
    "The total is divided by the number of classes. Divide by the number of rows.",
    {"-np.mean(np.log(chosen))": "-np.log(chosen).sum() / P.shape[1]"},
    credit="one slip",
)
base.mistake(
    "The probabilities are averaged before the log is taken. Take each log first.",
    {"np.mean(np.log(chosen))": "np.log(chosen.mean())"},
)
base.mistake("There is one loss for each row. Return their mean.", {"np.mean(np.log(chosen))": "np.log(chosen)"})
base.mistake(
    "Each log is multiplied by its probability, as in entropy. Average the logs alone.",
    {"np.log(chosen)": "chosen * np.log(chosen)"},
    credit="none",
)
base.mistake(
    "Each log is multiplied by its label. A label only says which column to read.",
    {"np.log(chosen)": "y_true * np.log(chosen)"},
    credit="none",
)


@mistake(
    "cross_entropy",
    "`P[:, y_true]` takes whole columns, n by n numbers. Take one from each row: `P[np.arange(n), y_true]`.",
)
def whole_columns(y_true, P):
    return -np.log(P[:, y_true]).mean()


@mistake("cross_entropy", "This uses each row's highest probability. Use the probability of its true class.")
def predicted_class(y_true, P):
    return -np.log(P.max(axis=1)).mean()


@mistake(
    "cross_entropy", "The column before the true class is read. Labels start at 0, so they are column numbers already."
)
def labels_from_one(y_true, P):
    return -np.log(P[np.arange(len(P)), y_true - 1]).mean()


@mistake("cross_entropy", "Softmax is applied to `P`, which holds probabilities already.")
def softmax_again(y_true, P):
    return -np.log(softmax(P)[np.arange(len(P)), y_true]).mean()


@mistake(
    "cross_entropy",
    "The log is taken of every entry, and 0 times the log of 0 is NaN. Pick out the true classes' probabilities first.",
)
def zero_times_log_zero(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.sum(truth * np.log(P)) / len(P)


@mistake(
    "cross_entropy",
    "The number of classes is taken from `y_true`, where some may be absent. Take it from the columns of `P`.",
)
def classes_from_labels(y_true, P):
    truth = np.eye(y_true.max() + 1)[y_true]
    return -np.sum(truth * np.log(P + 1e-12)) / len(P)


@mistake(
    "cross_entropy",
    "The other classes add terms in `log(1 - p)`, as in the two-class formula. Only the true class's probability "
    "counts.",
)
def binary_formula(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.log(np.where(truth, P, 1 - P)).sum() / len(P)


@mistake(
    "cross_entropy",
    "Only the last row's loss is counted. Add each row's loss to the total inside the loop.",
    credit="one slip",
)
def last_row_only(y_true, P):
    return -np.log(P[-1, y_true[-1]]) / len(P)


@mistake(
    "cross_entropy",
    "The true classes' probabilities are averaged with no logarithm. Take `np.log` of each first.",
    credit="none",
)
def no_log(y_true, P):
    return -P[np.arange(len(P)), y_true].mean()


@mistake("cross_entropy", "`P[y_true]` takes whole rows. Take one entry from each row: `P[np.arange(n), y_true]`.")
def whole_rows(y_true, P):
    return -np.log(P[y_true]).mean()


@alternative("cross_entropy")
def one_hot_with_epsilon(y_true, P):
    truth = np.eye(P.shape[1])[y_true]
    return -np.sum(truth * np.log(P + 1e-9), axis=1).mean()


@alternative("cross_entropy")
def row_by_row(y_true, P):
    import math

    return sum(-math.log(max(row[label], 1e-7)) for row, label in zip(P, y_true, strict=True)) / len(P)

from functools import partial

import numpy as np

from lingrade.suite import alternative, base_solution, equivalent, mistake


@base_solution("log_loss")
def with_clipping(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


def is_ordinary(p):
    return np.all((p > 0) & (p < 1))


def resembles(function, answer, y_true, p):
    return not is_ordinary(p) or np.allclose(answer, function(y_true, p), rtol=2e-5, atol=1e-6)


def wrong_formula(explanation, credit=None):
    """Such a mistake is told by ordinary input alone, so it is explained with any epsilon or none."""
    return lambda function: mistake("log_loss", explanation, recognise=partial(resembles, function), credit=credit)(
        function
    )


def wrong_formula_edit(explanation, edits, credit=None):
    """The same, written as edits."""
    function = with_clipping.mistake(
        explanation, edits, recognise=lambda *seen: resembles(function, *seen), credit=credit
    )


wrong_formula_edit("The rows' losses are added up, but never divided by n. Take their mean.", {"np.mean": "np.sum"})


@wrong_formula(
    "The minus sign is missing. Logs of probabilities are negative, and the loss is positive.", credit="one slip"
)
def no_minus(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("This is the log-likelihood. The log-loss is minus that, divided by n.", credit="two slips")
def sum_without_minus(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.sum(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


wrong_formula_edit(
    "The logarithm is to base 2. Use the natural one, `np.log`.",
    {"np.log(p)": "np.log2(p)", "np.log(1 - p)": "np.log2(1 - p)"},
)
wrong_formula_edit(
    "The logarithm is to base 10. Use the natural one, `np.log`.",
    {"np.log(p)": "np.log10(p)", "np.log(1 - p)": "np.log10(1 - p)"},
)
wrong_formula_edit(
    "Rows labelled 0 pay nothing. Add the second term, `(1 - y) * log(1 - p)`.",
    {"y_true * np.log(p) + (1 - y_true) * np.log(1 - p)": "y_true * np.log(p)"},
)


@wrong_formula("The two terms have opposite signs. The minus in front applies to both, so bracket their sum.")
def minus_on_first_term(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean(-y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("Rows labelled 1 lower the loss. Both terms need the minus sign.")
def minus_on_second_term(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean(y_true * np.log(p) - (1 - y_true) * np.log(1 - p))


wrong_formula_edit(
    "The two logs have changed places. `p` is the probability of label 1, so `y` goes with `log(p)`.",
    {"y_true * np.log(p) + (1 - y_true) * np.log(1 - p)": "y_true * np.log(1 - p) + (1 - y_true) * np.log(p)"},
)
wrong_formula_edit(
    "Every row pays `-log(p)`. A row labelled 0 should pay `-log(1 - p)`.",
    {"y_true * np.log(p) + (1 - y_true) * np.log(1 - p)": "np.log(p)"},
)
wrong_formula_edit(
    "The second term has `1 - log(p)`. It should have `log(1 - p)`.",
    {"(1 - y_true) * np.log(1 - p)": "(1 - y_true) * (1 - np.log(p))"},
)
wrong_formula_edit(
    "The second term lacks its brackets. It is `(1 - y) * log(1 - p)`.",
    {"(1 - y_true) * np.log(1 - p)": "1 - y_true * np.log(1 - p)"},
)


@wrong_formula("There is one loss for each row. Return their mean, a single number.")
def not_averaged(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("The loss is divided by n twice. Use a mean, or a sum over n, but not both.")
def averaged_twice(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)) / len(p)


@wrong_formula("The loss is halved, as a squared error sometimes is. Divide by n, not 2n.")
def halved(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)) / 2


wrong_formula_edit(
    "The logs are weighted by `p`, so the labels play no part. Weight them by `y` and `1 - y`.",
    {"y_true * np.log(p)": "p * np.log(p)", "1 - y_true": "1 - p"},
    credit="none",
)
wrong_formula_edit(
    "`p` is passed through the sigmoid. It is a probability already.",
    {"np.clip(p, 1e-15, 1 - 1e-15)": "1 / (1 + np.exp(-p))"},
)
with_clipping.mistake(
    "A `p` of exactly 0 or 1 leads to the log of 0, and even `0 * -inf` is NaN. Clip `p` and use the clipped "
    "array, or add a tiny epsilon inside both logs.",
    {"p = np.clip(p, 1e-15, 1 - 1e-15)": ""},
    credit="one slip",
)
with_clipping.mistake(
    "A `p` of exactly 1 still leads to the log of 0 or less. Guard `log(1 - p)` too; and note that `1 - epsilon` "
    "rounds to 1 if epsilon is much below 1e-16.",
    {"1 - 1e-15": "1"},
)
with_clipping.mistake(
    "A `p` of exactly 0 still leads to the log of 0 or less. Guard `log(p)` too.",
    {"np.clip(p, 1e-15, 1 - 1e-15)": "np.clip(p, 0, 1 - 1e-15)"},
)


@mistake(
    "log_loss",
    "A row that is certain and wrong pays an infinite loss. Keep the probability of the outcome at or above a "
    "tiny epsilon.",
)
def infinite_when_wrong(y_true, p):
    return -np.mean(np.log(np.where(y_true == 1, p, 1 - p)))


@mistake(
    "log_loss",
    "A row that is certain and wrong pays nothing, though it is the worst forecast of all. Do not skip it: it "
    "should pay `-log(epsilon)`.",
)
def certain_rows_pay_nothing(y_true, p):
    terms = y_true * np.log(p) + (1 - y_true) * np.log(1 - p)
    return -np.mean(np.where(np.isfinite(terms), terms, 0))


@mistake(
    "log_loss",
    "Rows where `p` is exactly 0 or 1 are left out of the mean. Keep them, and guard the logs with a tiny epsilon.",
    credit="one slip",
)
def drops_certain_rows(y_true, p):
    return -np.mean((y_true * np.log(p) + (1 - y_true) * np.log(1 - p))[(p > 0) & (p < 1)])


@mistake(
    "log_loss",
    "The infinite loss is replaced by the largest float, as `np.nan_to_num` does. Guard the logs with a tiny "
    "epsilon instead.",
)
def largest_float(y_true, p):
    return -np.mean(np.nan_to_num(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))


def has_large_epsilon(answer, y_true, p):
    likelihoods = np.where(y_true == 1, p, 1 - p)
    epsilons = np.outer([1e-7, 1e-6, 1e-5, 1e-4, 1e-3], [2, 5, 10]).reshape(-1, 1)
    guarded = np.vstack([np.clip(likelihoods, epsilons, 1 - epsilons), likelihoods + epsilons])
    return np.isclose(answer, -np.log(guarded).mean(axis=1), rtol=1e-7, atol=0).any()


with_clipping.mistake(
    "Epsilon is too large, and changes the loss. Use at most 1e-7; note that `10e-7` is ten times that.",
    {"np.clip(p, 1e-15, 1 - 1e-15)": "np.clip(p, 1e-4, 1 - 1e-4)"},
    recognise=has_large_epsilon,
)


@wrong_formula("Only the last row's loss counts. Add each row's to the total, with `+=`.", credit="one slip")
def last_row_only(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))[-1] / len(p)


@wrong_formula("Only the first row's loss counts. Is the `return` inside the loop?", credit="one slip")
def first_row_only(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))[0] / len(p)


wrong_formula_edit(
    "Rows labelled 1 pay nothing. Add the first term, `y * log(p)`.",
    {"y_true * np.log(p) + (1 - y_true) * np.log(1 - p)": "(1 - y_true) * np.log(1 - p)"},
)


@wrong_formula("The probabilities are averaged before the log is taken. Take each row's log first.", credit="one slip")
def log_of_mean(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.log(np.mean(np.where(y_true == 1, p, 1 - p)))


@wrong_formula("The factor `-1/n` reaches only the first term. Bracket the sum of both.", credit="one slip")
def first_term_averaged(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true @ np.log(p)) / len(p) + (1 - y_true) @ np.log(1 - p)


wrong_formula_edit(
    "Every row pays `-log(1 - p)`, whatever its label. Multiply that term by `1 - y`.",
    {"(1 - y_true) * np.log(1 - p)": "np.log(1 - p)"},
)


@wrong_formula("This is the mean squared error. Each row pays minus the log of the probability given to its outcome.")
def squared_error(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean((y_true - p) ** 2)


@alternative("log_loss")
def clips_by_the_most_allowed(y_true, p):
    p = np.clip(p, 1e-7, 1 - 1e-7)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@alternative("log_loss")
def adds_the_most_allowed(y_true, p):
    return -(y_true @ np.log(p + 1e-7) + (1 - y_true) @ np.log(1 - p + 1e-7)) / len(p)


@alternative("log_loss")
def adds_the_least_possible(y_true, p):
    return -np.mean(y_true * np.log(p + 5e-324) + (1 - y_true) * np.log(1 - p + 5e-324))


@alternative("log_loss")
def clips_the_logs(y_true, p):
    return -np.mean(y_true * np.maximum(np.log(p), -100) + (1 - y_true) * np.maximum(np.log1p(-p), -100))


@alternative("log_loss")
def row_by_row(y_true, p):
    import math

    total = 0
    for label, chance in zip(y_true, p, strict=True):
        total -= math.log(max(chance if label else 1 - chance, 1e-12))
    return total / len(p)


equivalent(
    "log_loss", "any epsilon up to 1e-7 is allowed", "np.maximum(likelihoods, 1e-15) -> np.maximum(likelihoods, 2e-15)"
)

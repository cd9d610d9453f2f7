import numpy as np
import pytest

from lingrade.suite import alternative, equivalent, mistake
from reference.classifiers import log_loss

pytestmark = pytest.mark.exercise("log_loss")


# What a row that is certain and wrong may pay: from an epsilon of 1e-7, with room for float32's 1.2e-7, down to the
# smallest float.
LEAST_PRICE, GREATEST_PRICE = 15.9, 745


def forecasts(classes, n, low=0.1, high=0.9):
    """Each outcome is given a probability from low to high. Within 0.05 to 0.95, an added 1e-7 does not show."""
    y_true, likelihoods = classes.labels(n), classes.rng.uniform(low, high, n)
    return y_true, np.where(y_true == 1, likelihoods, 1 - likelihoods)


def with_certain_rows(classes, n, count, label, certainty):
    """The arguments, and the loss if the certain rows paid nothing."""
    y_true, p = forecasts(classes, n - count)
    order = classes.rng.permutation(n)
    arguments = np.append(y_true, [label] * count)[order], np.append(p, [certainty] * count)[order]
    return arguments, log_loss(y_true, p) * (n - count) / n


def finite_loss(check, arguments, certainty):
    loss = check.call(*arguments)
    assert np.isfinite(loss), f"Where some `p` is exactly {certainty:g}, the result is NaN or infinite."
    return loss


@pytest.mark.weight(4)
def test_formula(check, classes, rng):
    """Is the mean of minus the natural log of the probability given to each outcome."""
    for n, low, high in ((rng.integers(15, 30), 0.1, 0.9), (7, 0.6, 0.95), (10, 0.05, 0.3)):
        check.matches_reference(*forecasts(classes, n, low, high))
    check.matches_reference(*forecasts(classes, 1))
    for label, n in ((0, 4), (1, 3)):
        check.matches_reference(np.full(n, label), rng.uniform(0.1, 0.4, n))


def test_certain_and_right(check, classes):
    """Charges next to nothing for a probability of exactly 0 or 1 that turns out right."""
    for n, count, label in ((9, 2, 0), (12, 9, 1)):
        arguments, rest = with_certain_rows(classes, n, count, label, float(label))
        loss = finite_loss(check, arguments, label)
        assert abs(loss - rest) <= 1e-5 * rest + 1e-6, (
            f"Where some `p` is exactly {label} and right, the result should be {rest:.7g}, but is {loss:.7g}."
        )


def test_certain_and_wrong(check, classes):
    """Charges a large but finite amount for a probability of exactly 0 or 1 that turns out wrong."""
    # The shares of certain rows are so far apart that no one number lies in both ranges.
    for n, count, label in ((100, 1, 1), (10, 7, 0)):
        arguments, rest = with_certain_rows(classes, n, count, label, 1.0 - label)
        price = (finite_loss(check, arguments, 1 - label) - rest) * n / count
        assert LEAST_PRICE <= price <= GREATEST_PRICE, (
            f"Where `p` is exactly {1 - label} and wrong, a row should pay `-log(epsilon)`, which lies between 16 and "
            f"{GREATEST_PRICE}. Your result amounts to {price:.3g} for each such row."
        )


def is_ordinary(p):
    return np.all((p > 0) & (p < 1))


def wrong_formula(explanation):
    """Such a mistake is told by ordinary input alone, so it is explained with any epsilon or none."""

    def register(function):
        def recognise(answer, y_true, p):
            return not is_ordinary(p) or np.allclose(answer, function(y_true, p), rtol=2e-5, atol=1e-6)

        return mistake("log_loss", explanation, recognise=recognise)(function)

    return register


@wrong_formula("The rows' losses are added up, but never divided by n. Take their mean.")
def sums(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.sum(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("The minus sign is missing. Logs of probabilities are negative, and the loss is positive.")
def no_minus(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("This is the log-likelihood. The log-loss is minus that, divided by n.")
def sum_without_minus(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.sum(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("The logarithm is to base 2. Use the natural one, `np.log`.")
def base_two(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log2(p) + (1 - y_true) * np.log2(1 - p))


@wrong_formula("The logarithm is to base 10. Use the natural one, `np.log`.")
def base_ten(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log10(p) + (1 - y_true) * np.log10(1 - p))


@wrong_formula("Rows labelled 0 pay nothing. Add the second term, `(1 - y) * log(1 - p)`.")
def positives_only(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p))


@wrong_formula("The two terms have opposite signs. The minus in front applies to both, so bracket their sum.")
def minus_on_first_term(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean(-y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("Rows labelled 1 lower the loss. Both terms need the minus sign.")
def minus_on_second_term(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return np.mean(y_true * np.log(p) - (1 - y_true) * np.log(1 - p))


@wrong_formula("The two logs have changed places. `p` is the probability of label 1, so `y` goes with `log(p)`.")
def terms_swapped(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(1 - p) + (1 - y_true) * np.log(p))


@wrong_formula("Every row pays `-log(p)`. A row labelled 0 should pay `-log(1 - p)`.")
def same_log_twice(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(np.log(p))


@wrong_formula("The second term has `1 - log(p)`. It should have `log(1 - p)`.")
def one_minus_log(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * (1 - np.log(p)))


@wrong_formula("The second term lacks its brackets. It is `(1 - y) * log(1 - p)`.")
def unbracketed_label(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + 1 - y_true * np.log(1 - p))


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


@wrong_formula("The logs are weighted by `p`, so the labels play no part. Weight them by `y` and `1 - y`.")
def entropy(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(p * np.log(p) + (1 - p) * np.log(1 - p))


@wrong_formula("`p` is passed through the sigmoid. It is a probability already.")
def sigmoid_again(y_true, p):
    p = 1 / (1 + np.exp(-p))
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@mistake(
    "log_loss",
    "A `p` of exactly 0 or 1 leads to the log of 0, and even `0 * -inf` is NaN. Clip `p` and use the clipped "
    "array, or add a tiny epsilon inside both logs.",
)
def unguarded(y_true, p):
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@mistake(
    "log_loss",
    "A `p` of exactly 1 still leads to the log of 0 or less. Guard `log(1 - p)` too; and note that `1 - epsilon` "
    "rounds to 1 if epsilon is much below 1e-16.",
)
def guards_only_zero(y_true, p):
    p = np.clip(p, 1e-15, 1)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@mistake("log_loss", "A `p` of exactly 0 still leads to the log of 0 or less. Guard `log(p)` too.")
def guards_only_one(y_true, p):
    p = np.clip(p, 0, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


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


@mistake(
    "log_loss",
    "Epsilon is too large, and changes the loss. Use at most 1e-7; note that `10e-7` is ten times that.",
    recognise=has_large_epsilon,
)
def large_epsilon(y_true, p):
    p = np.clip(p, 1e-4, 1 - 1e-4)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


@wrong_formula("Only the last row's loss counts. Add each row's to the total, with `+=`.")
def last_row_only(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))[-1] / len(p)


@wrong_formula("Only the first row's loss counts. Is the `return` inside the loop?")
def first_row_only(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))[0] / len(p)


@wrong_formula("Rows labelled 1 pay nothing. Add the first term, `y * log(p)`.")
def negatives_only(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean((1 - y_true) * np.log(1 - p))


@wrong_formula("The probabilities are averaged before the log is taken. Take each row's log first.")
def log_of_mean(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.log(np.mean(np.where(y_true == 1, p, 1 - p)))


@wrong_formula("The factor `-1/n` reaches only the first term. Bracket the sum of both.")
def first_term_averaged(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -(y_true @ np.log(p)) / len(p) + (1 - y_true) @ np.log(1 - p)


@wrong_formula("Every row pays `-log(1 - p)`, whatever its label. Multiply that term by `1 - y`.")
def second_term_unweighted(y_true, p):
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return -np.mean(y_true * np.log(p) + np.log(1 - p))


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

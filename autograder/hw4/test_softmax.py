import numpy as np
import pytest

from lingrade.suite import alternative, mistake

pytestmark = pytest.mark.exercise("softmax")


def test_vector(check, data):
    """Turns one vector of scores into probabilities."""
    for K in (4, 2, 7):
        check.matches_reference(data.numbers(K))


@pytest.mark.weight(3)
def test_rows(check, data):
    """Turns each row of a table into probabilities."""
    for shape in ((8, 3), (4, 4), (1, 5), (2, 6)):
        check.matches_reference(data.numbers(shape))


def test_large_scores(check, data):
    """Stays right when all the scores are near +1000, or all near -1000."""
    for shape, level in (((3, 3), 996), ((3, 3), -996), ((2, 5), 996), ((6, 2), -996)):
        check.matches_reference(level + data.numbers(shape))
    check.matches_reference(np.array([[1000.0, 1000, 1000], [1000, 999, 1000]]))


def test_scores_far_apart(check, data, rng):
    """Stays right when scores near +1000 and near -1000 meet, in different rows or in the same one."""
    check.matches_reference(rng.permutation([[996], [-996], [0], [20]]) + data.numbers((4, 4)))
    check.matches_reference(rng.permuted(np.tile([996, 996, -996, -996, 0], (3, 1)), axis=1) + data.numbers((3, 5)))


COLUMNS = "Each column adds up to 1. It is each row that should: use `axis=-1`."
WHOLE_TABLE = "The whole table adds up to 1. Each row should: sum with `axis=-1, keepdims=True`."
NO_KEEPDIMS = "Each row's sum or maximum is lined up with the columns instead of the rows. Use `keepdims=True`."
WRONG_SHIFT = "`exp` overflows where scores are far apart. Subtract the row's largest score, not its smallest or mean."
ONLY_TABLES = "Your function fails on a single vector, which has no axis 1. Use `axis=-1`, the last axis."


@mistake("softmax", "`exp` overflows near +1000 and gives 0 near -1000. Subtract each row's largest score first.")
def no_shift(scores):
    powers = np.exp(scores)
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake(
    "softmax",
    "The largest score of the whole table is subtracted, so a row far below it becomes 0 / 0. Subtract each row's own.",
)
def one_maximum(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", WRONG_SHIFT)
def subtracts_minimum(scores):
    powers = np.exp(scores - scores.min(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", WRONG_SHIFT)
def subtracts_mean(scores):
    powers = np.exp(scores - scores.mean(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", "Rows near -1000 become 0 / 0. Subtract the row's largest score even when it is negative.")
def shift_only_down(scores):
    powers = np.exp(scores - np.maximum(0, scores.max(axis=-1, keepdims=True)))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", "The row's largest score is added, which makes overflow worse. Subtract it.")
def adds_maximum(scores):
    powers = np.exp(scores + scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake(
    "softmax",
    "Large scores are clipped, which makes different scores equal. Subtract each row's largest score instead.",
)
def clips(scores):
    powers = np.exp(np.clip(scores, -500, 500))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake(
    "softmax", "Each column's largest score is subtracted, which changes the answer. Subtract each row's: `axis=-1`."
)
def column_maximum(scores):
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", COLUMNS)
def columns(scores):
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


@mistake("softmax", COLUMNS)
def columns_after_one_maximum(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=0)


@mistake("softmax", COLUMNS)
def columns_after_row_shift(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=0)


@mistake("softmax", COLUMNS)
def columns_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=0)


@mistake("softmax", WHOLE_TABLE)
def whole_table(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


@mistake("softmax", WHOLE_TABLE)
def whole_table_after_row_shift(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum()


@mistake("softmax", WHOLE_TABLE)
def whole_table_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum()


@mistake("softmax", NO_KEEPDIMS)
def no_keepdims(scores):
    powers = np.exp(scores - scores.max(axis=-1))
    return powers / powers.sum(axis=-1)


@mistake("softmax", NO_KEEPDIMS)
def no_keepdims_in_sum(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1)


@mistake("softmax", NO_KEEPDIMS)
def no_keepdims_in_maximum(scores):
    powers = np.exp(scores - scores.max(axis=-1))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", ONLY_TABLES)
def axis_one(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax", "A vector comes back as a table of one row. The result should have the shape of `scores`.")
def vector_becomes_table(scores):
    scores = np.atleast_2d(scores)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", "A table of one row comes back as a vector. The result should have the shape of `scores`.")
def squeezes(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.squeeze(powers / powers.sum(axis=-1, keepdims=True))


@mistake("softmax", "The shift is made only in the numerator. Divide by the sum of the same shifted exponentials.")
def shift_only_above(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / np.exp(scores).sum(axis=-1, keepdims=True)


@mistake("softmax", "The exponentials are never divided by their sum.")
def not_normalised(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers


@mistake("softmax", "The exponentials are divided by the sum of the scores. Divide by the sum of the exponentials.")
def divides_by_scores(scores):
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.exp(shifted) / shifted.sum(axis=-1, keepdims=True)


@mistake("softmax", "The exponentials are divided by their mean. Divide by their sum.")
def divides_by_mean(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.mean(axis=-1, keepdims=True)


@mistake("softmax", "The scores are divided by their sum, with no `exp`. Exponentiate them first.")
def no_exp(scores):
    return scores / scores.sum(axis=-1, keepdims=True)


@mistake(
    "softmax",
    "This is the sigmoid of each score by itself, so a row does not add up to 1. Divide each `exp` by the row's sum.",
)
def sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


@mistake("softmax", "The scores are divided by their largest, which changes the answer. Subtract it instead.")
def scales_by_maximum(scores):
    powers = np.exp(scores / scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake(
    "softmax", "The lowest score gets the highest probability. Use `exp(s - max)`, with no minus sign before the score."
)
def negated(scores):
    powers = np.exp(scores.min(axis=-1, keepdims=True) - scores)
    return powers / powers.sum(axis=-1, keepdims=True)


@mistake("softmax", "These are the logarithms of the probabilities. Return the probabilities themselves.")
def logs(scores):
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


@alternative("softmax")
def through_logs(scores):
    return np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))


@alternative("softmax")
def row_by_row(scores):
    import math

    def one(row):
        powers = [math.exp(score - max(row)) for score in row]
        return [power / sum(powers) for power in powers]

    return one(scores) if scores.ndim == 1 else [one(row) for row in scores]


@alternative("softmax")
def in_place_with_epsilon(scores):
    scores -= scores.max(axis=-1)[..., None]
    return np.exp(scores) / (np.exp(scores).sum(axis=-1)[..., None] + 1e-12)

import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("softmax")
def base(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


COLUMNS = "Each column adds up to 1. It is each row that should: use `axis=-1`."
WHOLE_TABLE = "The whole table adds up to 1. Each row should: sum with `axis=-1, keepdims=True`."
NO_KEEPDIMS = "Each row's sum or maximum is lined up with the columns instead of the rows. Use `keepdims=True`."
WRONG_SHIFT = "`exp` overflows where scores are far apart. Subtract the row's largest score, not its smallest or mean."
ONLY_TABLES = "Your function fails on a single vector, which has no axis 1. Use `axis=-1`, the last axis."


base.mistake(
    "`exp` overflows near +1000 and gives 0 near -1000. Subtract each row's largest score first.",
    {"scores - scores.max(axis=-1, keepdims=True)": "scores"},
)
base.mistake(
    "The largest score of the whole table is subtracted, so a row far below it becomes 0 / 0. Subtract each row's own.",
    {"scores.max(axis=-1, keepdims=True)": "scores.max()"},
)
base.mistake(
    WRONG_SHIFT,
    {"scores.max(axis=-1, keepdims=True)": "scores.min(axis=-1, keepdims=True)"},
    credit="none",  # avoiding overflow is the very point
)
base.mistake(
    WRONG_SHIFT,
    {"scores.max(axis=-1, keepdims=True)": "scores.mean(axis=-1, keepdims=True)"},
    credit="none",  # avoiding overflow is the very point
)
base.mistake(
    "Rows near -1000 become 0 / 0. Subtract the row's largest score even when it is negative.",
    {"scores.max(axis=-1, keepdims=True)": "np.maximum(0, scores.max(axis=-1, keepdims=True))"},
)
base.mistake(
    "The row's largest score is added, which makes overflow worse. Subtract it.",
    {"- scores.max(axis=-1, keepdims=True)": "+ scores.max(axis=-1, keepdims=True)"},
)
base.mistake(
    "Large scores are clipped, which makes different scores equal. Subtract each row's largest score instead.",
    {"scores - scores.max(axis=-1, keepdims=True)": "np.clip(scores, -500, 500)"},
)
base.mistake(
    "Each column's largest score is subtracted, which changes the answer. Subtract each row's: `axis=-1`.",
    {"scores.max(axis=-1, keepdims=True)": "scores.max(axis=0)"},
    credit="one slip",
)


@mistake("softmax", COLUMNS, credit="one slip")
def columns(scores):
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


@mistake("softmax", COLUMNS, credit="two slips")
def columns_after_one_maximum(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=0)


base.mistake(COLUMNS, {"powers.sum(axis=-1, keepdims=True)": "powers.sum(axis=0)"}, credit="one slip")


@mistake("softmax", COLUMNS)
def columns_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=0)


@mistake("softmax", WHOLE_TABLE, credit="one slip")
def whole_table(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


base.mistake(WHOLE_TABLE, {"powers.sum(axis=-1, keepdims=True)": "powers.sum()"}, credit="one slip")


@mistake("softmax", WHOLE_TABLE)
def whole_table_unshifted(scores):
    return np.exp(scores) / np.exp(scores).sum()


@mistake("softmax", NO_KEEPDIMS)
def no_keepdims(scores):
    powers = np.exp(scores - scores.max(axis=-1))
    return powers / powers.sum(axis=-1)


base.mistake(NO_KEEPDIMS, {"powers.sum(axis=-1, keepdims=True)": "powers.sum(axis=-1)"})
base.mistake(NO_KEEPDIMS, {"scores.max(axis=-1, keepdims=True)": "scores.max(axis=-1)"})


@mistake("softmax", ONLY_TABLES)
def axis_one(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax", "A vector comes back as a table of one row. The result should have the shape of `scores`.")
def vector_becomes_table(scores):
    scores = np.atleast_2d(scores)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


base.mistake(
    "A table of one row comes back as a vector. The result should have the shape of `scores`.",
    {"powers / powers.sum(axis=-1, keepdims=True)": "np.squeeze(powers / powers.sum(axis=-1, keepdims=True))"},
)
base.mistake(
    "The shift is made only in the numerator. Divide by the sum of the same shifted exponentials.",
    {"powers.sum(axis=-1, keepdims=True)": "np.exp(scores).sum(axis=-1, keepdims=True)"},
)
base.mistake(
    "The exponentials are never divided by their sum.", {"powers / powers.sum(axis=-1, keepdims=True)": "powers"}
)


@mistake("softmax", "The exponentials are divided by the sum of the scores. Divide by the sum of the exponentials.")
def divides_by_scores(scores):
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.exp(shifted) / shifted.sum(axis=-1, keepdims=True)


base.mistake(
    "The exponentials are divided by their mean. Divide by their sum.",
    {"powers.sum(axis=-1, keepdims=True)": "powers.mean(axis=-1, keepdims=True)"},
)


@mistake("softmax", "The scores are divided by their sum, with no `exp`. Exponentiate them first.")
def no_exp(scores):
    return scores / scores.sum(axis=-1, keepdims=True)


@mistake(
    "softmax",
    "This is the sigmoid of each score by itself, so a row does not add up to 1. Divide each `exp` by the row's sum.",
)
def sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


base.mistake(
    "The scores are divided by their largest, which changes the answer. Subtract it instead.",
    {"scores - scores.max(axis=-1, keepdims=True)": "scores / scores.max(axis=-1, keepdims=True)"},
)
base.mistake(
    "The lowest score gets the highest probability. Use `exp(s - max)`, with no minus sign before the score.",
    {"scores - scores.max(axis=-1, keepdims=True)": "scores.min(axis=-1, keepdims=True) - scores"},
    credit="one slip",
)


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

import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("scale_to_range")
def base(X_train, X_test, low, high):
    least = X_train.min(axis=0)
    spread = X_train.max(axis=0) - least
    factor = (high - low) / spread
    S_train = low + (X_train - least) * factor
    S_test = low + (X_test - least) * factor
    return S_train, S_test


base.mistake(
    "`least` is one number for the whole table. Each column needs its own: `axis=0`.",
    {"X_train.min(axis=0)": "X_train.min()"},
)
base.mistake(
    "`spread` is the greatest value. It should be the greatest less the least.",
    {"X_train.max(axis=0) - least": "X_train.max(axis=0)"},
)
base.mistake(
    "`spread` takes the greatest value from the test rows. It must come from the training rows.",
    {"X_train.max(axis=0)": "X_test.max(axis=0)"},
)
base.mistake(
    "Only `low` is divided by `spread`. The factor is `(high - low) / spread`.",
    {"(high - low) / spread": "high - low / spread"},
)
base.mistake(
    "The test rows are shifted by their own least values. Use those of the training rows.",
    {"X_test - least": "X_test - X_test.min(axis=0)"},
)


@alternative("scale_to_range")
def by_interpolation(X_train, X_test, low, high):
    shares = [(X - X_train.min(axis=0)) / np.ptp(X_train, axis=0) for X in (X_train, X_test)]
    return [(1 - share) * low + share * high for share in shares]

"""Two changes to one piece of code, put together."""

import pytest

from lingrade.suite.changes import distance
from lingrade.suite.merging import merged


@pytest.mark.parametrize(
    ("base", "one", "other", "both"),
    [
        ("mean(a - b)", "sum(a - b)", "mean(a + b)", "sum(a + b)"),
        ("-mean(a)", "mean(a)", "-sum(a)", "sum(a)"),
        ("mean(a + 1)", "mean(a + 1) / 2", "mean(a - 1)", "mean(a - 1) / 2"),
        ("a = 1\nb = 2\nc = 3", "b = 2\nc = 3", "a = 1\nb = 2\nc = 4", "b = 2\nc = 4"),
        ("f(a, b)", "f(a, b, axis=0)", "f(b, b)", "f(b, b, axis=0)"),
        ("mean(a)", "sum(a)", "max(a)", None),
        ("mean(a)", "sum(a)", "sum(a)", None),
        ("a = 1\nb = 2", "b = 2", "a = 5\nb = 2", None),
    ],
)
def test_merged(base, one, other, both):
    assert merged(base, one, other) == merged(base, other, one) == both


def test_layout_is_no_distance_and_a_repeated_change_counts_once():
    base = "def f(a: int):\n    '''Words.'''\n    return log(a) + log(1 - a)"
    assert distance(base, "def f(a):  # words\n  return (log(a) +\n log(1-a))") == 0
    assert distance(base, base.replace("log", "log2")) == 1

"""Judged by the expected cost of the flags, and never by the reference's."""

import numpy as np
import pytest

from autograder.hw5.frauds import BREAK_EVEN, LOW_BAR, TOP_BAR, cost_ratio, fair_batch

# Both bars judge the same flags, also where an answer resamples without a seed.
pytestmark = [pytest.mark.exercise("flag_frauds"), pytest.mark.same_calls("one batch")]


def clears(check, rng, bar):
    tables = fair_batch(int(rng.integers(2**63)))
    flags = np.concatenate([check.call(*table[:3]) for table in tables])
    assert np.isin(flags, [0, 1]).all(), "Each entry of the result should be 0 or 1."
    p = np.concatenate([table.p_new for table in tables])
    ratio, best = cost_ratio(flags, p), p > BREAK_EVEN
    too_few, too_many = (cost_ratio(choose(flags, best), p) for choose in (np.minimum, np.maximum))
    cause = "letting risky payments through" if too_few > too_many else "flagging safe payments"
    assert ratio <= bar, (
        f"Your cost ratio is {ratio:.3f}, and should be at most {bar:g}. Most of the excess comes from {cause}."
    )


def test_low_bar(check, rng):
    """Has a cost ratio of at most 2."""
    clears(check, rng, LOW_BAR)


@pytest.mark.weight(2)
def test_top_bar(check, rng):
    """Has a cost ratio of at most 1.2."""
    clears(check, rng, TOP_BAR)

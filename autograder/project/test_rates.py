import numpy as np
import pytest

pytestmark = pytest.mark.exercise("rates")


def scored_rows(rng, n):
    y = (rng.permutation(n) <= n // 4).astype(int)
    return y, rng.uniform(0.02, 0.7, n) + 0.25 * y


@pytest.mark.weight(1.5)
@pytest.mark.parametrize("item", [0, 1], ids=["sensitivity", "specificity"])
def test_rates(check, rng, item):
    """Gives the rate at each threshold, in their order."""
    for n, m in ((40, 9), (12, 12), (25, 1)):
        check.part(item).matches_reference(*scored_rows(rng, n), rng.permutation(np.linspace(0.4, 0.9, m)))


def test_equality(check, rng):
    """Flags a row whose probability equals the threshold."""
    for n in (9, 20):
        y, p = scored_rows(rng, n)
        check.matches_reference(y, p, np.array([0, *np.sort(p), 1]))

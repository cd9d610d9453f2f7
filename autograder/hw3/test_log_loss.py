import numpy as np
import pytest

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

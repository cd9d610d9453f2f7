"""A test's docstring is what the student reads."""

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error


@pytest.mark.exercise("mean_rides")
def test_mean(check, other_bikes):
    """Is the mean, also for other days."""
    check.matches_reference()
    other_bikes.matches_reference()


@pytest.mark.exercise("by_weather")
@pytest.mark.parametrize("column", ["days", "rides"])
def test_table(check, other_bikes, column):
    """Has the right column, also for other days."""
    check.part(column).matches_reference()
    other_bikes.part(column).matches_reference()


@pytest.mark.exercise("weather_plot")
@pytest.mark.weight(3)
def test_bars(check, other_bikes):
    """Has a bar of the right height for each kind of weather."""
    check.part("data").matches_reference()
    other_bikes.part("data").matches_reference()


@pytest.mark.exercise("weather_plot")
def test_labels(check):
    """Has labels on its axes."""
    check.part("labels").matches_reference()


@pytest.mark.exercise("slope")
def test_slope(check, rng):
    """Gives the central difference."""
    check.matches_reference(np.cos, rng.normal(size=5), by=0.3)
    check.matches_reference(lambda x: x**3, rng.normal(size=3))


@pytest.mark.exercise("Centre")
@pytest.mark.method("fit")
def test_fit(check, rng):
    """Keeps the mean of each column, and returns the object."""
    centre = check.call()
    check.of(centre, "fit").matches_reference(rng.normal(3, 2, (8, 3)))
    check.of(centre, "means_").matches_reference()


@pytest.mark.exercise("Centre")
@pytest.mark.method("transform")
def test_transform(check, rng):
    """Subtracts the means that were fitted."""
    centre = check.call()
    centre.fit(rng.normal(3, 2, (8, 3)))
    check.of(centre, "transform").matches_reference(rng.normal(size=(5, 3)))


@pytest.mark.exercise("model")
@pytest.mark.parametrize("most", [30, 18], ids=["at most 30", "at most 18"])
def test_error(check, days, most):
    """Has a small mean absolute error on new days."""
    check.score(mean_absolute_error, days["rides"], days[["temperature", "weekend"]], at_most=most)

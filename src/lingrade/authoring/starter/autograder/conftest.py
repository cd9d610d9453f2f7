"""Made-up days at the bike station, drawn from the course's secret."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def days(rng):
    return made_up_days(rng, 200)


@pytest.fixture
def other_bikes(check, shared_rng):
    """`check`, with the notebook run on another bikes.csv. All tests get the same, so it takes one more run."""
    return check.with_hidden_data({"bikes.csv": made_up_days(shared_rng, 90)})


def made_up_days(rng, number):
    weather = rng.choice(["sun", "cloud", "rain"], number, p=[0.5, 0.3, 0.2])
    temperature = (rng.uniform(2, 30, number) - 3 * (weather == "rain")).round(1)
    weekend = (rng.random(number) < 2 / 7).astype(int)
    rides = 40 + 6 * temperature + 55 * weekend - 15 * (weather == "rain") + rng.normal(0, 8, number)
    columns = {"weather": weather, "temperature": temperature, "weekend": weekend}
    return pd.DataFrame(columns | {"rides": np.round(rides).astype(int)})

import numpy as np

from lingrade.suite import alternative, base_solution


@base_solution("forecast_rmse")
def base(y, k):
    residuals = []
    for i in range(k, len(y)):
        forecast = y[i - k : i].mean()
        residuals.append(forecast - y[i])
    mse = np.mean(np.array(residuals) ** 2)
    return np.sqrt(mse)


base.mistake(
    "The window includes the value that it predicts. It should be `y[i - k : i]`.",
    {"y[i - k : i].mean()": "y[i - k : i + 1].mean()"},
)
base.mistake(
    "The forecast is the mean of all earlier values, not of the last `k`.", {"y[i - k : i].mean()": "y[:i].mean()"}
)
base.mistake(
    "The forecast is compared with `y[i - 1]`, which it has already seen. Its target is `y[i]`.", {"y[i]": "y[i - 1]"}
)
base.mistake(
    "The residuals are averaged and then squared, so they cancel. Square them first.",
    {"np.mean(np.array(residuals) ** 2)": "np.mean(np.array(residuals)) ** 2"},
)
base.mistake(
    "The squared residuals are divided by n, but there are only `n - k` of them.",
    {"np.mean(np.array(residuals) ** 2)": "np.sum(np.array(residuals) ** 2) / len(y)"},
)


@alternative("forecast_rmse")
def by_convolution(y, k):
    forecasts = np.convolve(y[:-1], np.ones(k) / k, mode="valid")
    return np.linalg.norm(forecasts - y[k:]) / (len(y) - k) ** 0.5

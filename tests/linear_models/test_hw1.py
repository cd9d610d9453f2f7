"""The first homework itself: its reference, and its notebook as a student runs it."""

import copy

import joblib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jupyter_run import run_in_jupyter
from kit import ROOT, handout, solved
from sklearn import linear_model, metrics, preprocessing
from sklearn.model_selection import train_test_split

from reference import regression

HOUSING = ROOT.parent / "shared/data/cal_housing.data.gz"
WEIGHTS = [0.448675, 0.009724, -0.123323, 0.783145, -0.000002, -0.003526, -0.419792, -0.433708]


@pytest.fixture
def housing():
    if not HOUSING.exists():
        pytest.skip("the California housing table is not beside the checkout")
    return np.loadtxt(HOUSING, delimiter=",")


def test_the_reference_reproduces_the_california_figures(housing):
    longitude, latitude, age, rooms, bedrooms, people, households, income, value = housing.T
    X = np.column_stack(
        [income, age, rooms / households, bedrooms / households, people, people / households, latitude, longitude]
    )
    X_train, X_test, y_train, y_test = train_test_split(X, value / 100_000, test_size=0.2, random_state=42)
    w, b = regression.normal_equation(X_train, y_train)
    predicted = regression.predict_linear(X_test, w, b)
    assert round(regression.regression_errors(y_test, predicted)["mse"], 4) == 0.5559
    assert round(regression.r_squared(y_test, predicted), 4) == 0.5758
    assert w.round(6).tolist() == WEIGHTS


@given(st.integers(0, 2**32), st.integers(1, 6))
def test_the_reference_agrees_with_scikit_learn_and_finite_differences(seed, d):
    rng = np.random.default_rng(seed)
    X, y, w, b = rng.normal(2, 1, (25, d)), rng.normal(3, 2, 25), rng.normal(size=d), rng.normal()
    predicted = regression.predict_linear(X, w, b)
    fitted = linear_model.LinearRegression().fit(X, y)
    assert np.append(*regression.normal_equation(X, y)) == pytest.approx([*fitted.coef_, fitted.intercept_])
    assert regression.r_squared(y, predicted) == pytest.approx(metrics.r2_score(y, predicted))
    assert regression.regression_errors(y, predicted)["rmse"] == pytest.approx(
        metrics.root_mean_squared_error(y, predicted)
    )
    scaler = preprocessing.StandardScaler().fit(X[:20])
    assert np.vstack(regression.standardize(X[:20], X[20:])) == pytest.approx(scaler.transform(X))

    def loss(theta):
        return np.mean((X @ theta[:-1] + theta[-1] - y) ** 2)

    theta = np.append(w, b)
    slopes = np.array([(loss(theta + step) - loss(theta - step)) / 2e-3 for step in 1e-3 * np.eye(d + 1)])
    assert np.append(*regression.gradient_step(X, y, w, b, 0.1)) == pytest.approx(theta - 0.1 * slopes, abs=1e-7)


def test_descent_reaches_the_exact_fit():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 3)), rng.normal(2, 1, 30)
    w, b, losses = regression.gradient_descent(X, y, 0.1, 500)
    assert np.append(w, b) == pytest.approx(np.append(*regression.normal_equation(X, y)))
    assert losses[-1] == pytest.approx(np.mean((X @ w + b - y) ** 2))


@pytest.mark.slow
def test_a_finished_notebook_gives_the_figures_in_its_prose_on_the_housing_data(tmp_path, housing):
    (tmp_path / "scikit_learn_data").mkdir()
    cached = housing[:, [8, 7, 2, 3, 4, 5, 6, 1, 0]]  # the order in which scikit-learn keeps its download
    joblib.dump(cached, tmp_path / "scikit_learn_data/cal_housing_py3.pkz", compress=6)
    printed, _ = run_in_jupyter(solved(), tmp_path)
    assert "Test MSE 0.5559, R² 0.5758" in printed
    assert "MedInc    0.448675" in printed


def test_a_self_check_says_what_is_wrong(capsys):
    cells = {cell["id"]: "".join(cell["source"]) for cell in handout().notebook["cells"]}
    names = {
        "np": np,
        "copy": copy,
        "r_squared": lambda a, b: 0.25,
        "predict_linear": lambda X, w, b: (X @ w + b)[:, None],
    }
    for cell in ("helpers", "r-squared-check", "predict-linear-check"):
        exec(cells[cell], names)
    assert capsys.readouterr().out.splitlines() == [
        "Not yet, r_squared: the result should be 0.75, but is 0.25.",
        "Not yet, predict_linear: the result should have shape (3,), but has shape (3, 1).",
    ]


def unwritten(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("step", "differing", "verdict"),
    [
        (regression.gradient_step, 0, "Your gradient is the slope of the loss"),
        (lambda X, y, w, b, lr: regression.gradient_step(X, y, w, b, lr / 2), 4, "Every entry is 0.5 times"),
        (lambda X, y, w, b, lr: regression.gradient_step(X, y, w, b, -lr), 4, "Every entry is -1 times"),
        (lambda X, y, w, b, lr: (regression.gradient_step(X, y, w, b, lr).w, b), 1, "Where they differ"),
        (lambda X, y, w, b, lr: (w, b), 4, "Where they differ"),
        (lambda X, y, w, b, lr: (w, y), 0, "not (3,) and (7,)"),
        (lambda X, y, w, b, lr: None, 0, "gives no (w, b). TypeError"),
        (unwritten, 0, "until gradient_step is written"),
    ],
)
def test_the_numerical_check_gives_a_verdict_even_where_the_self_check_fails(capsys, step, differing, verdict):
    (cell,) = [cell for cell in handout().notebook["cells"] if cell["id"] == "step"]
    exec("".join(cell["source"]), {"np": np, "gradient_step": step, "ready": lambda *names: False})
    printed = capsys.readouterr().out
    assert printed.count("THEY DIFFER") == differing
    assert verdict in printed.splitlines()[-1]

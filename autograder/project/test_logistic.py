import numpy as np
import pytest

pytestmark = pytest.mark.exercise("Logistic")


@pytest.fixture
def table(data, rng):
    def draw(shape="several features", rare=1):
        X = data.features(shape)
        return X, np.where(rng.permutation(len(X)) <= len(X) // 5, rare, 1 - rare)

    return draw


def safe_rate(X):
    """Small enough that every step lowers the loss, with or without weights, so that rounding errors do not grow."""
    return float(f"{2 / (1 + (X**2).sum(axis=1).max()):.1e}")


def check_fit(check, model, X, y):
    model.fit(X, y)
    check.of(model, "w_").matches_reference()
    check.of(model, "b_").matches_reference()


def model_with(check, w, b):
    """Not fitted, so that a fault in `fit` is no matter."""
    model = check.call(0.1, 1, False)
    model.w_, model.b_ = w, b
    return model


@pytest.mark.method("predict_proba")
@pytest.mark.weight(2)
def test_probabilities(check, data):
    """`predict_proba` gives the probability of class 1 from `w_` and `b_`."""
    for shape in ("several features", "one feature", "one row"):
        X = data.features(shape)
        model = model_with(check, data.numbers(X.shape[1], 0.1, 0.4), float(data.numbers(high=1)))
        check.of(model, "predict_proba").matches_reference(X)


@pytest.mark.method("predict_proba")
def test_huge_scores(check, data, rng):
    """`predict_proba` is right for scores up to 1000, of either sign."""
    scores = rng.permutation([*rng.uniform(750, 990, 2), *rng.uniform(-990, -750, 2), *data.numbers(3)])
    check.of(model_with(check, np.ones(1), float(data.numbers())), "predict_proba").matches_reference(scores[:, None])


@pytest.mark.method("predict")
@pytest.mark.weight(2)
def test_predictions(check, data, rng):
    """`predict` gives 1 where the probability reaches the threshold, or equals it."""
    for threshold in (rng.uniform(0.1, 0.3), rng.uniform(0.7, 0.9)):
        w, b = data.numbers(1), float(data.numbers())
        scores = np.log(threshold / (1 - threshold)) + rng.permutation(np.linspace(-3, 3, 30))
        check.of(model_with(check, w, b), "predict").matches_reference((scores[:, None] - b) / w, threshold)
    # A score of 0 is the one for which every way to write the sigmoid gives exactly the same.
    scores = rng.permutation([0, 0, *data.numbers(6)])
    check.of(model_with(check, np.ones(1), 0.0), "predict").matches_reference(scores[:, None], 0.5)


@pytest.mark.method("fit")
@pytest.mark.weight(3)
def test_plain_fit(check, table):
    """`fit` ends at the `w_` and `b_` that `n_steps` plain steps reach."""
    for shape, n_steps in (("several features", 1), ("several features", 12), ("one feature", 5)):
        X, y = table(shape)
        check_fit(check, check.call(safe_rate(X), n_steps, False), X, y)


@pytest.mark.method("fit")
@pytest.mark.weight(3)
def test_balanced_fit(check, table):
    """With `balanced`, `fit` weighs each row by its class, whichever is the rarer."""
    for rare, n_steps in ((1, 3), (0, 15)):
        X, y = table(rare=rare)
        check_fit(check, check.call(safe_rate(X), n_steps, True), X, y)


@pytest.mark.method("fit")
def test_fitting_again(check, table):
    """`fit` returns the object itself, and starts from zero each time."""
    X, y = table()
    model = check.call(safe_rate(X), 4, False)
    check.of(model, "fit").matches_reference(X, 1 - y)
    check_fit(check, model, X, y)

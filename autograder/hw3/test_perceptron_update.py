import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO, HUGE
from lingrade.suite import alternative, equivalent, mistake
from reference.classifiers import predict_sign

pytestmark = pytest.mark.exercise("perceptron_update")


def sample(classes, label, margin, d, pull=-1.0):
    """Arguments for which `y * score` is about `margin`, and `b` is `pull` times the score."""
    score = label * margin * classes.rng.uniform(0.9, 1.1)
    w, b = classes.data.numbers(d), float(pull * score)
    return classes.rows_scoring(np.array([score]), w, b)[0], label, w, b, round(classes.rng.uniform(0.2, 0.45), 2)


def wrong_samples(classes):
    # One update is ample for the small mistakes, and too little for the last.
    yield sample(classes, 1, -0.2, 3)
    yield sample(classes, -1, -0.2, 5)
    yield sample(classes, 1, -1.5, 1)
    x, y, w, b, _ = sample(classes, -1, -6, 2)
    yield x, y, w, b, float(f"{1.5 / (x @ x + 1):.1e}")


@pytest.mark.weight(3)
def test_weights(check, classes):
    """Adds `lr * y * x` to `w` when the sample is on the wrong side."""
    for arguments in wrong_samples(classes):
        check.part("w").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_intercept(check, classes):
    """Adds `lr * y` to `b` when the sample is on the wrong side."""
    for arguments in wrong_samples(classes):
        check.part("b").matches_reference(*arguments)


@pytest.mark.weight(2)
def test_only_when_wrong(check, classes):
    """Leaves the model alone when the sample is on its own side, however narrowly, and only then."""
    # A pull above 1 makes b decide the side. Between 0.5 and 1, only subtracting b changes it.
    for label, margin, d, pull in ((1, 0.2, 2, -1), (-1, 0.2, 3, -1), (1, 2, 4, 3), (-1, 4, 2, 0.75)):
        check.matches_reference(*sample(classes, label, margin, d, pull))
    # So that doing nothing earns nothing.
    check.part("w").matches_reference(*sample(classes, 1, -2, 3, pull=3))


def test_on_the_boundary(check, classes):
    """Treats a score of exactly 0 as a mistake for either label, and goes by the sign of any other, however tiny."""
    for label, d in ((1, 3), (-1, 2)):
        X, w, b = classes.exactly_scoring(np.zeros(1), d)
        check.matches_reference(X[0], label, w, b, 0.25)
    check.matches_reference(classes.data.numbers(4), -1, np.zeros(4), 0.0, 0.5)
    for label, margin in ((1, BESIDE_ZERO), (-1, BESIDE_ZERO), (1, -BESIDE_ZERO), (-1, -BESIDE_ZERO), (1, -HUGE)):
        X, w, b = classes.exactly_scoring(np.array([label * margin]), 3)
        check.matches_reference(X[0], label, w, b, 0.25)


@mistake(
    "perceptron_update",
    "A score of exactly 0 causes no update, so training from zeros would never start. Test `<= 0`, not `< 0`.",
)
def strict(x, y, w, b, lr):
    if y * (x @ w + b) < 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update",
    "A score of exactly 0 counts as right for the label +1, as it does in `predict_sign`. Here it is a mistake "
    "for either label: test `y * score <= 0`.",
)
def asks_for_prediction(x, y, w, b, lr):
    if predict_sign(x[None], w, b)[0] != y:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update",
    "A score of exactly 0 counts as right for the label -1. It is a mistake for either label: test `y * score <= 0`.",
)
def zero_is_negative(x, y, w, b, lr):
    if (1 if x @ w + b > 0 else -1) != y:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update",
    "The model is updated even when the sample is on its own side. Update only if `y * score <= 0`.",
)
def always_updates(x, y, w, b, lr):
    return w + lr * y * x, b + lr * y


@mistake(
    "perceptron_update", "`w` and `b` always come back unchanged. On a mistake, work out the new ones and return those."
)
def never_updates(x, y, w, b, lr):
    return w, b


@mistake(
    "perceptron_update",
    "The condition is the wrong way round: samples on their own side cause the update. Update if `y * score <= 0`.",
)
def updates_when_right(x, y, w, b, lr):
    if y * (x @ w + b) > 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "The comparison points the wrong way. Update if `y * score <= 0`, not `>= 0`.")
def updates_unless_wrong(x, y, w, b, lr):
    if y * (x @ w + b) >= 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update",
    "The condition looks at the score alone. Multiply it by `y`: a negative score is right for the label -1.",
)
def condition_without_label(x, y, w, b, lr):
    if x @ w + b <= 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "The score in the condition leaves out `b`. It is `x @ w + b`.")
def condition_without_intercept(x, y, w, b, lr):
    if y * (x @ w) <= 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "The score in the condition subtracts `b`. It is `x @ w + b`.")
def condition_subtracts_intercept(x, y, w, b, lr):
    if y * (x @ w - b) <= 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "In the condition, `y` multiplies `x @ w` but not `b`. Write `y * (x @ w + b)`.")
def misplaced_bracket(x, y, w, b, lr):
    if y * (x @ w) + b <= 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update",
    "`x * w` multiplies entry by entry, so the `if` gets an array and fails. The score is `x @ w + b`.",
)
def elementwise_score(x, y, w, b, lr):
    if y * (x * w + b) <= 0:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update",
    "Samples that are right, but close to the boundary, also cause an update. Compare `y * score` with 0, not 1.",
)
def margin_of_one(x, y, w, b, lr):
    if y * (x @ w + b) < 1:
        return w + lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "`b` comes back unchanged. On a mistake it moves too, by `lr * y`.")
def intercept_not_updated(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b
    return w, b


@mistake("perceptron_update", "The update of `b` leaves out the learning rate. It is `lr * y`.")
def intercept_without_rate(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b + y
    return w, b


@mistake("perceptron_update", "The update of `b` leaves out the label, so `b` can only rise. It is `lr * y`.")
def intercept_without_label(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b + lr
    return w, b


@mistake("perceptron_update", "`b` moves the wrong way. Add `lr * y` to it.")
def intercept_backwards(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b - lr * y
    return w, b


@mistake("perceptron_update", "The update of `b` is multiplied by `x`, so `b` becomes an array. It is just `lr * y`.")
def intercept_times_sample(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b + lr * y * x
    return w, b


@mistake(
    "perceptron_update",
    "`b` moves even when the sample is on its own side. Indent its update so that it is inside the `if`.",
)
def intercept_always_moves(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        w = w + lr * y * x
    return w, b + lr * y


@mistake(
    "perceptron_update", "The update of `w` leaves out the label, so it goes the wrong way for -1. It is `lr * y * x`."
)
def weights_without_label(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * x, b + lr * y
    return w, b


@mistake("perceptron_update", "The update of `w` leaves out `x`, so all the weights move alike. It is `lr * y * x`.")
def weights_without_sample(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y, b + lr * y
    return w, b


@mistake("perceptron_update", "The update of `w` leaves out the learning rate. It is `lr * y * x`.")
def weights_without_rate(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + y * x, b + lr * y
    return w, b


@mistake(
    "perceptron_update", "Both updates leave out the label, so they go the wrong way for -1. Multiply them by `y`."
)
def no_label(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * x, b + lr
    return w, b


@mistake("perceptron_update", "The learning rate is not used. Multiply both updates by `lr`.")
def no_rate(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + y * x, b + y
    return w, b


@mistake("perceptron_update", "The update is subtracted, which makes the mistake worse. Add it.")
def backwards(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w - lr * y * x, b - lr * y
    return w, b


@mistake(
    "perceptron_update",
    "The update is twice as large as it should be. With labels of -1 and +1, `y - prediction` is 2 in size; use `y`.",
)
def twice_as_far(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + 2 * lr * y * x, b + 2 * lr * y
    return w, b


@mistake(
    "perceptron_update",
    "The update uses `y - prediction`, which is twice too large for labels of -1 and +1, and misses a +1 sample "
    "that scores 0. Use `y`, whenever `y * score <= 0`.",
)
def label_minus_prediction(x, y, w, b, lr):
    error = y - (1 if x @ w + b >= 0 else -1)
    return w + lr * error * x, b + lr * error


@mistake(
    "perceptron_update",
    "The update uses `y - sign(score)`, which is 2 in size on the wrong side. Use `y`, whenever `y * score <= 0`.",
)
def label_minus_sign(x, y, w, b, lr):
    error = y - np.sign(x @ w + b)
    return w + lr * error * x, b + lr * error


@mistake(
    "perceptron_update",
    "The update is proportional to `y - score`, which is the rule for least squares. The perceptron adds `lr * y "
    "* x`, and only on a mistake.",
)
def least_squares_rule(x, y, w, b, lr):
    error = y - (x @ w + b)
    return w + lr * error * x, b + lr * error


@mistake("perceptron_update", "Nothing is returned when the sample is on its own side. Return `(w, b)` then too.")
def none_when_right(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b + lr * y


@mistake("perceptron_update", "On a mistake, the old `w` and `b` are thrown away. Add the update to them.")
def returns_the_change(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return lr * y * x, lr * y
    return w, b


@mistake(
    "perceptron_update",
    "The condition is tested again after `w` has moved, so `b` sometimes stays put. Test once, and update both.",
)
def condition_asked_twice(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        w = w + lr * y * x
    if y * (x @ w + b) <= 0:
        b = b + lr * y
    return w, b


@mistake("perceptron_update", "The update is repeated until the sample is right. Make it once: `if`, not `while`.")
def until_right(x, y, w, b, lr):
    while y * (x @ w + b) <= 0:
        w, b = w + lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "`w` comes back unchanged. On a mistake it moves too, by `lr * y * x`.")
def weights_not_updated(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w, b + lr * y
    return w, b


@mistake("perceptron_update", "`w` moves the wrong way. Add `lr * y * x` to it.")
def weights_backwards(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w - lr * y * x, b + lr * y
    return w, b


@mistake("perceptron_update", "The update of `w` uses `w` where it should use `x`. It is `lr * y * x`.")
def weights_for_sample(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * w, b + lr * y
    return w, b


@mistake("perceptron_update", "On a mistake, the old `b` is thrown away. Add `lr * y` to it.")
def intercept_replaced(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, lr * y
    return w, b


@mistake("perceptron_update", "The update of `b` is multiplied by `b`. It is just `lr * y`.")
def intercept_times_itself(x, y, w, b, lr):
    if y * (x @ w + b) <= 0:
        return w + lr * y * x, b + lr * y * b
    return w, b


@mistake("perceptron_update", "Only a score of exactly 0 causes an update. Update whenever `y * score <= 0`.")
def only_on_the_boundary(x, y, w, b, lr):
    if y * (x @ w + b) == 0:
        return w + lr * y * x, b + lr * y
    return w, b


@alternative("perceptron_update")
def in_place(x, y, w, b, lr):
    if np.sign(np.dot(w, x) + b) != y:
        w += lr * y * x
        b += lr * y
    return w, b


@alternative("perceptron_update")
def without_a_branch(x, y, w, b, lr):
    step = lr * y * (y * (b + np.sum(x[::-1] * w[::-1])) <= 0)
    return [list(w + step * x), b + step]


@alternative("perceptron_update")
def with_a_one_appended(x, y, w, b, lr):
    row, theta = np.append(1, x), np.append(b, w)
    if not (y * row) @ theta > 0:
        theta = theta + lr * y * row
    return theta[1:], theta[0]


equivalent("perceptron_update", "y is -1 or +1, so it equals 1 / y", "lr * y -> lr / y", "lr * y -> lr / y (2)")

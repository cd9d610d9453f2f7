import numpy as np
import pytest

from autograder.edges import BESIDE_ZERO
from lingrade.suite import alternative, equivalent, mistake
from reference.classifiers import perceptron_fit, perceptron_update, predict_sign

pytestmark = pytest.mark.exercise("perceptron_fit")


# Every entry and every rate is a small multiple of a power of 2. All the arithmetic is then exact, so right answers
# agree on each score of 0, in whatever order they add its terms up.


def margins_met(X, y, passes):
    """`y * score` as each row is reached, pass by pass. From zeros, the rate does not change their signs."""
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    products, margins, met = rows @ rows.T, np.zeros(len(X)), np.empty((passes, len(X)))
    for epoch, i in np.ndindex(met.shape):
        met[epoch, i] = margins[i]
        if margins[i] <= 0:
            margins += products[i]
    return met


def tables(rng, n, d, first_label, separable, grain=8):
    """Without end. Each has both labels, and entries that are multiples of 1 / grain."""
    while True:
        X = rng.integers(-2 * grain, 3 * grain, (n, d), endpoint=True) / grain
        scores = X @ rng.normal(size=d) if separable else rng.normal(size=n)
        y = np.where(scores > np.quantile(scores, 0.4), 1, -1)
        if y.min() < y.max():
            yield X, y * y[0] * first_label


def tables_without_ties(rng, n, d, separable, passes):
    """Only the very first score is 0, and its label is -1, which `predict_sign` also gets wrong."""
    for X, y in tables(rng, n, d, -1, separable):
        margins = margins_met(X, y, passes)
        if margins.ravel()[1:].all():
            yield X, y, margins <= 0


def differ(*models):
    return len({(*w, b) for w, b in models}) == len(models)


def test_one_pass(check, rng):
    """Starts from zeros, and updates row by row in the order given."""
    for n, d, lr in ((9, 3, 0.5), (7, 1, 2.0)):
        X, y = next(
            (X, y)
            for X, y, wrong in tables_without_ties(rng, n, d, separable=False, passes=1)
            if 3 <= wrong.sum() < n and y[wrong[0]].sum() != 0
        )
        check.matches_reference(X, y, lr, 1)
    # Two ways of cutting a pass short, which often end at the same model.
    X, y = next(
        (X, y)
        for X, y, _ in tables_without_ties(rng, 8, 2, separable=False, passes=1)
        if differ(first_d_rows(X, y, 0.5, 1), leaves_pass_at_right_row(X, y, 0.5, 1))
    )
    check.matches_reference(X, y, 0.5, 1)


@pytest.mark.weight(2)
def test_separable(check, rng):
    """Keeps going until a whole pass makes no update."""
    # The last row says nothing about the rest: it is right in a pass after which there is more to do.
    for n, d, lr, last_is_wrong_at_first in ((6, 2, 0.25, True), (8, 4, 0.5, False)):
        X, y = next(
            (X, y)
            for X, y, wrong in tables_without_ties(rng, n, d, separable=True, passes=7)
            if wrong[0, -1] == last_is_wrong_at_first and not wrong[1, -1] and wrong[2].any() and not wrong[-1].any()
        )
        check.matches_reference(X, y, lr, 40)
    # Nor does b: the updates of the second pass cancel in b, and those of the first and third do not.
    X, y = next(
        (X, y)
        for X, y, wrong in tables_without_ties(rng, 8, 3, separable=True, passes=7)
        if (wrong @ y)[0] and wrong[1].any() and not (wrong @ y)[1] and (wrong @ y)[2] and not wrong[-1].any()
    )
    check.matches_reference(X, y, 0.5, 40)


def test_gives_up(check, rng):
    """Returns the model as it stands after `max_epochs` passes, if none of them was clean."""
    for n, d, lr, passes in ((10, 2, 0.5, 3), (12, 3, 0.125, 6)):
        X, y = next(
            (X, y)
            for X, y, _ in tables_without_ties(rng, n, d, separable=False, passes=passes)
            if differ(*(perceptron_fit(X, y, lr, passes + more) for more in (-1, 0, 1)))
            and differ(perceptron_fit(X, y, lr, 1), loops_swapped(X, y, lr, passes))
        )
        check.matches_reference(X, y, lr, passes)


def test_on_the_boundary(check, rng):
    """Treats a score of exactly 0 as a mistake for either label, but not a tiny one, also in deciding to stop."""
    X, y = next(
        (X, y)
        for X, y in tables(rng, 5, 3, first_label=1, separable=True, grain=1)
        if differ(lenient := asks_for_prediction(X, y, 0.5, 4), perceptron_fit(X, y, 0.5, 4))
        and differ(lenient, stops_when_predictions_match(X, y, 0.5, 4))
    )
    check.matches_reference(X, y, 0.5, 4)
    # The first pass ends with w along `first - second`, at right angles to `first`, and with b = 0.
    first = rng.integers(1, 5, 2) * rng.choice([-1.0, 1.0], 2)
    second = first + rng.choice([-2, -1, 1, 2]) * np.array([first[1], -first[0]])
    check.matches_reference(np.array([first, second]), np.array([1, -1]), 2.0, 30)
    # With whole entries and a tiny rate, every score but 0 is tiny, and so is every update.
    X, y = next(
        (X, y)
        for X, y in tables(rng, 6, 2, first_label=-1, separable=True, grain=1)
        if (margins := margins_met(X, y, 5)).ravel()[1:].all() and (margins[1] <= 0).any() and (margins[-1] > 0).all()
    )
    check.matches_reference(X, y, BESIDE_ZERO, 30)


@mistake(
    "perceptron_fit",
    "`w` and `b` stay at zero. The first score is 0, which must count as a mistake; and the result of "
    "`perceptron_update` must be assigned to `w` and `b`.",
)
def never_moves(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) < 0:
                w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake(
    "perceptron_fit",
    "A row labelled +1 that scores exactly 0 is taken as right, as `predict_sign` would have it. In training it "
    "is a mistake: test `y * score <= 0`.",
)
def asks_for_prediction(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if predict_sign(row[None], w, b)[0] != label:
                w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake(
    "perceptron_fit",
    "A row labelled -1 that scores exactly 0 is taken as right. It is a mistake for either label: test `y * score "
    "<= 0`.",
)
def zero_is_negative(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if (1 if row @ w + b > 0 else -1) != label:
                w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake(
    "perceptron_fit",
    "Training stops while a row still lies exactly on the boundary. `predict_sign` may get it right, but a pass "
    "is clean only if it makes no update.",
)
def stops_when_predictions_match(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if np.all(predict_sign(X, w, b) == y):
            break
    return w, b


@mistake(
    "perceptron_fit",
    "The result is that of a single pass. Is the `return` inside the loop, or the stopping test always true? It "
    "is if you compare `w` with an old `w` that is the same array, changed in place.",
)
def one_pass_only(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake(
    "perceptron_fit", "Only the first row is ever learnt from. Is a `return` or `break` inside the loop over the rows?"
)
def first_row_only(X, y, lr, max_epochs):
    return perceptron_update(X[0], y[0], np.zeros(X.shape[1]), 0.0, lr)


@mistake("perceptron_fit", "There is one pass too few. `range(max_epochs)` runs `max_epochs` times.")
def one_pass_short(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1, max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "There is one pass too many. `range(max_epochs)` runs `max_epochs` times.")
def one_pass_too_many(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs + 1):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake(
    "perceptron_fit",
    "Training stops as soon as the last row of a pass is right. Set your flag once before each pass, and let any "
    "row's update change it.",
)
def last_row_decides(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            wrong = label * (row @ w + b) <= 0
            w, b = perceptron_update(row, label, w, b, lr)
        if not wrong:
            break
    return w, b


@mistake(
    "perceptron_fit",
    "Each pass ends at the first row that is right. Visit every row, and stop only after a whole pass with no update.",
)
def leaves_pass_at_right_row(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) > 0:
                break
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "Each pass ends at its first update. Carry on with the remaining rows.")
def leaves_pass_at_wrong_row(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0:
                w, b = perceptron_update(row, label, w, b, lr)
                break
    return w, b


@mistake("perceptron_fit", "The last row is never visited. `range(len(X))` covers them all.")
def skips_last_row(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X[:-1], y[:-1], strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake(
    "perceptron_fit",
    "All the rows of a pass are judged by the model that the pass began with. Update after each row, so that the "
    "next sees the change.",
)
def whole_pass_at_once(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        wrong = y * (X @ w + b) <= 0
        w, b = w + lr * y[wrong] @ X[wrong], b + lr * y[wrong].sum()
    return w, b


@mistake(
    "perceptron_fit",
    "Each row is repeated before the next is seen. The loop over passes goes outside the loop over rows.",
)
def loops_swapped(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for row, label in zip(X, y, strict=True):
        for _ in range(max_epochs):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "`max_epochs` is used to count single rows. One epoch is a pass over all the rows.")
def counts_rows(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for i in range(max_epochs):
        w, b = perceptron_update(X[i % len(X)], y[i % len(X)], w, b, lr)
    return w, b


@mistake("perceptron_fit", "The weights start from ones. Start from zeros.")
def starts_from_ones(X, y, lr, max_epochs):
    w, b = np.ones(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "`b` stays at 0. Keep the new `b` from each update, as well as the new `w`.")
def intercept_stays_zero(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, _ = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "The update of `b` leaves out the learning rate. It is `lr * y`.")
def intercept_without_rate(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0:
                w, b = w + lr * label * row, b + label
    return w, b


@mistake("perceptron_fit", "The learning rate is always 1. Use `lr`.")
def no_rate(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, 1.0)
    return w, b


@mistake("perceptron_fit", "Every row causes an update, right or wrong. Update only if `y * score <= 0`.")
def always_updates(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake(
    "perceptron_fit",
    "The update uses `y - prediction`, which is twice too large for labels of -1 and +1, and misses a +1 row that "
    "scores 0. Use the rule from `perceptron_update`.",
)
def label_minus_prediction(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            error = label - (1 if row @ w + b >= 0 else -1)
            w, b = w + lr * error * row, b + lr * error
    return w, b


@mistake(
    "perceptron_fit",
    "Training stops once a pass leaves `b` where it was. Updates for +1 and -1 cancel in `b` while `w` still "
    "moves, so count the updates instead.",
)
def intercept_decides(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        before = b
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if b == before:
            break
    return w, b


@mistake(
    "perceptron_fit",
    "The weights are cut to whole numbers, as in an integer array. Start from `np.zeros(d)`, which holds floats.",
)
def whole_weights(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
            w = np.trunc(w)
    return w, b


@mistake("perceptron_fit", "Only as many rows are visited as there are features. The number of rows is `len(X)`.")
def first_d_rows(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X[: len(w)], y[: len(w)], strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "The first row is never visited. `range(len(X))` covers them all.")
def skips_first_row(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X[1:], y[1:], strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "Nothing is returned when the passes run out. Return `(w, b)` after the loop too.")
def none_unless_clean(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        clean = np.all(y * (X @ w + b) > 0)
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if clean:
            return w, b


@mistake("perceptron_fit", "Nothing is returned when the passes run out. Return `(w, b)` after the loop too.")
def none_unless_separated(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if np.all(y * (X @ w + b) > 0):
            return w, b


@mistake("perceptron_fit", "`b` starts from 1. Start it from 0.")
def intercept_starts_from_one(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 1.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@mistake("perceptron_fit", "The score in the condition leaves out `b`. It is `x @ w + b`.")
def condition_without_intercept(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w) <= 0:
                w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake("perceptron_fit", "In the condition, `y` multiplies `x @ w` but not `b`. Write `y * (x @ w + b)`.")
def misplaced_bracket(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w) + b <= 0:
                w, b = w + lr * label * row, b + lr * label
    return w, b


@mistake("perceptron_fit", "The update of `b` leaves out the label, so `b` can only rise. It is `lr * y`.")
def intercept_without_label(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0:
                w, b = w + lr * label * row, b + lr
    return w, b


@mistake("perceptron_fit", "The update is subtracted, which makes each mistake worse. Add it.")
def backwards(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0:
                w, b = w - lr * label * row, b - lr * label
    return w, b


def is_from_part_way(answer, X, y, lr, max_epochs):
    """One of the models that training passes through and leaves behind."""
    model, met = (np.zeros(X.shape[1]), 0.0), set()
    for _, i in np.ndindex(max_epochs, len(X)):
        model = perceptron_update(X[i], y[i], *model, lr)
        met.add((*model[0], model[1]))
    return (*answer[0], answer[1]) in met - {(*model[0], model[1])}


@mistake(
    "perceptron_fit",
    "This is a model from part-way through training. Stop only after a whole pass with no update, or after "
    "`max_epochs` passes, and return the final `w` and `b`, not an earlier or a best one.",
    recognise=is_from_part_way,
)
def counts_updates(X, y, lr, max_epochs):
    w, b, updates = np.zeros(X.shape[1]), 0.0, 0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            if label * (row @ w + b) <= 0 and updates <= max_epochs:
                w, b, updates = w + lr * label * row, b + lr * label, updates + 1
    return w, b


def is_off_the_grid(answer, X, y, lr, max_epochs):
    """From zeros, every weight is a multiple of `lr / 8`. A random start leaves none that is."""
    eighths = np.asarray(answer[0]) * 8 / lr
    return np.all(np.abs(eighths - np.round(eighths)) > 1e-9)


@mistake(
    "perceptron_fit",
    "No sum of updates `lr * y * x` gives these weights. Start from zeros, not from random numbers, and do not "
    "rescale the rows, the updates or the result.",
    recognise=is_off_the_grid,
)
def starts_at_random(X, y, lr, max_epochs):
    w, b = np.random.default_rng(0).normal(0, 0.01, X.shape[1]), 0.0
    for _ in range(max_epochs):
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
    return w, b


@alternative("perceptron_fit")
def compares_models(X, y, lr, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        before = np.append(w, b)
        for row, label in zip(X, y, strict=True):
            w, b = perceptron_update(row, label, w, b, lr)
        if np.allclose(before, np.append(w, b)):
            break
    return w, b


@alternative("perceptron_fit")
def in_pure_python(X, y, lr, max_epochs):
    w, b, epoch, errors = [0] * X.shape[1], 0, 0, 1
    while errors and epoch < max_epochs:
        epoch, errors = epoch + 1, 0
        for i in range(len(X)):
            if y[i] * sum((w[j] * X[i, j] for j in reversed(range(len(w)))), b) <= 0:
                w = [w[j] + lr * y[i] * X[i, j] for j in range(len(w))]
                b, errors = b + lr * y[i], errors + 1
    return w, b


@alternative("perceptron_fit")
def by_counting_mistakes(X, y, lr, max_epochs):
    counts, products = np.zeros(len(X)), X @ X.T + 1
    for _ in range(max_epochs):
        before = counts.sum()
        for i in range(len(X)):
            counts[i] += y[i] * (products[i] @ (counts * y)) <= 0
        if counts.sum() == before:
            break
    return lr * (counts * y) @ X, lr * counts @ y


equivalent("perceptron_fit", "X and y always have the same length", "strict=True -> strict=False")

import numpy as np

from autograder.hw4.problems import objective_of_recipe
from lingrade.suite import alternative, base_solution, equivalent, mistake
from reference.margins import svm_objective, svm_subgradient


@base_solution("svm_fit")
def base(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    best, lowest = (w, b), svm_objective(X, y, w, b, C)
    for t in range(400):
        dw, db = svm_subgradient(X, y, w, b, C)
        rate = 0.98**t / (np.sqrt(dw @ dw + db**2) + 1e-12)
        w, b = w - rate * dw, b - rate * db
        if (objective := svm_objective(X, y, w, b, C)) < lowest:
            best, lowest = (w, b), objective
    return best


equivalent(
    "svm_fit",
    "Any method is allowed, and the walk reaches the optimum from another start, or with one more step.",
    "(np.zeros(X.shape[1]), 0.0) -> (np.zeros(X.shape[1]), 1.0)",
    "np.zeros(X.shape[1]) -> np.ones(X.shape[1])",
    "range(400) -> range(401)",
)
equivalent(
    "svm_fit",
    "Of two points with the same objective, either will do.",
    "(objective := svm_objective(X, y, w, b, C)) < lowest -> (objective := svm_objective(X, y, w, b, C)) <= lowest",
)


def where_there_is_a_slope(shows):
    """A recogniser of how the walk goes, which can tell nothing where it starts at the optimum."""
    return lambda answer, X, y, C: not np.append(y @ X, y.sum()).any() or shows(answer, X, y, C)


def is_optimal(answer, X, y, C):
    return svm_objective(X, y, *answer, C) <= 1.01 * objective_of_recipe(X, y, C)


base.mistake(
    "Your result is the best one for `C / n`. Add up the hinge losses rather than averaging them; or, if you step one"
    " row at a time, give each row only `w / n` of the penalty's slope.",
    {"w, b = np.zeros(X.shape[1]), 0.0": "C = C / len(y)\nw, b = np.zeros(X.shape[1]), 0.0"},
    recognise=lambda answer, X, y, C: is_optimal(answer, X, y, C / len(y)),
    credit="one slip",
)
base.mistake(
    "Your result is the best one for `C` = 1, whatever `C` is given. Pass `C` on.",
    {"w, b = np.zeros(X.shape[1]), 0.0": "C = 1.0\nw, b = np.zeros(X.shape[1]), 0.0"},
    recognise=lambda answer, X, y, C: is_optimal(answer, X, y, 1.0),
)
base.mistake(
    "Your result is the best one for `1 / C`. `C` multiplies the hinge loss, not the penalty on `w`.",
    {"w, b = np.zeros(X.shape[1]), 0.0": "C = 1 / C\nw, b = np.zeros(X.shape[1]), 0.0"},
    recognise=lambda answer, X, y, C: is_optimal(answer, X, y, 1 / C),
    credit="one slip",
)
base.mistake(
    "Your result is the best one for `C / 2`, so the penalty counts double. Its slope is `w`, not `2 * w`.",
    {"w, b = np.zeros(X.shape[1]), 0.0": "C = C / 2\nw, b = np.zeros(X.shape[1]), 0.0"},
    recognise=lambda answer, X, y, C: is_optimal(answer, X, y, C / 2),
    credit="one slip",
)
base.mistake(
    "`w` and `b` are still the zeros that they started as. Check that each step is subtracted and assigned, and that "
    "the best pair is replaced whenever the objective is lower.",
    {"w - rate * dw, b - rate * db": "w + rate * dw, b + rate * db"},
)
base.mistake(
    "`b` stays at 0. Step it along with `w`, and keep it along with the best `w`.",
    {"w, b = w - rate * dw, b - rate * db": "w = w - rate * dw"},
    recognise=where_there_is_a_slope(lambda answer, X, y, C: answer.b == 0 and answer.w.any()),
)
base.mistake(
    "`b` has the wrong sign: your result fits the score `X @ w - b`, as some books write it. Here it is `X @ w + b`.",
    {"return best": "return best[0], -best[1]"},
    recognise=lambda answer, X, y, C: is_optimal((answer.w, -answer.b), X, y, C),
)
base.mistake(
    "`w` and `b` both have the wrong sign, so the classes have changed sides. Use the labels as they are given.",
    {"w, b = np.zeros(X.shape[1]), 0.0": "y = -y\nw, b = np.zeros(X.shape[1]), 0.0"},
    recognise=lambda answer, X, y, C: is_optimal(answer, X, -y, C),
)
base.mistake(
    "`w` is scaled to length 1. Its length sets the width of the margin, so return it as it is.",
    {"return best": "return best[0] / np.linalg.norm(best[0]), best[1] / np.linalg.norm(best[0])"},
    recognise=where_there_is_a_slope(lambda answer, X, y, C: np.isclose(answer.w @ answer.w, 1)),
)


def is_the_first_step(answer, X, y, C):
    downhill, moved = np.append(y @ X, y.sum()), np.append(*answer)
    return moved.any() and np.allclose(moved / np.linalg.norm(moved), downhill / np.linalg.norm(downhill))


def is_one_step_uphill(answer, X, y, C):
    return is_the_first_step(answer, X, -y, C) and np.linalg.norm(np.append(*answer)) < 1.01


@mistake(
    "svm_fit",
    "The result lies along the very first step. Check that the subgradient is worked out afresh at each step, from "
    "the new `w` and `b`, and that the `return` is outside the loop.",
    recognise=where_there_is_a_slope(is_the_first_step),
    credit="one slip",
)
def one_direction(X, y, C):
    dw, db = svm_subgradient(X, y, np.zeros(X.shape[1]), 0.0, C)
    length = np.sqrt(dw @ dw + db**2)
    return -dw / length, -db / length


base.mistake(
    "Every step has the same length, so the walk jumps to and fro and never settles. Step t has length `0.98**t`.",
    {"for t in range(400)": "for _ in range(400)", "0.98**t": "0.98"},
)


@mistake(
    "svm_fit",
    "The steps go uphill. Subtract the subgradient; do not add it.",
    recognise=where_there_is_a_slope(
        lambda answer, X, y, C: (
            svm_objective(X, y, *answer, C) > 20 * C * len(y) and answer.w @ (y @ X) + answer.b * y.sum() < 0
        )
    ),
    credit="one slip",
)
def uphill(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    for t in range(400):
        dw, db = svm_subgradient(X, y, w, b, C)
        rate = 0.98**t / (np.sqrt(dw @ dw + db**2) + 1e-12)
        w, b = w + rate * dw, b + rate * db
    return w, b


@mistake(
    "svm_fit",
    "The steps follow only the hinge loss, so nothing widens the margin. `dw` needs the first term's slope too.",
)
def no_penalty(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    best, lowest = (w, b), np.maximum(0, 1 - y * (X @ w + b)).sum()
    for t in range(400):
        pull = C * y * (y * (X @ w + b) < 1)
        dw, db = -pull @ X, -pull.sum()
        rate = 0.98**t / (np.sqrt(dw @ dw + db**2) + 1e-12)
        w, b = w - rate * dw, b - rate * db
        if (objective := np.maximum(0, 1 - y * (X @ w + b)).sum()) < lowest:
            best, lowest = (w, b), objective
    return best


@mistake(
    "svm_fit",
    "The intercept is penalised like a weight, which drags it towards 0. With a column of ones, leave its weight out "
    "of the penalty.",
    credit="one slip",
)
def penalises_b(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    best, lowest = (w, b), svm_objective(X, y, w, b, C) + b**2 / 2
    for t in range(400):
        dw, db = svm_subgradient(X, y, w, b, C)
        db += b
        rate = 0.98**t / (np.sqrt(dw @ dw + db**2) + 1e-12)
        w, b = w - rate * dw, b - rate * db
        if (objective := svm_objective(X, y, w, b, C) + b**2 / 2) < lowest:
            best, lowest = (w, b), objective
    return best


@mistake(
    "svm_fit",
    "The result lies straight uphill from the start. Subtract the subgradient; do not add it.",
    recognise=where_there_is_a_slope(is_one_step_uphill),
    credit="one slip",
)
def best_of_uphill(X, y, C):
    dw, db = svm_subgradient(X, y, np.zeros(X.shape[1]), 0.0, C)
    length = np.sqrt(dw @ dw + db**2)
    return dw / length, db / length


base.mistake(
    "The steps grow, with length `0.98 * t`. They should shrink: `0.98**t` is a power.",
    {"(w, b), svm_objective(X, y, w, b, C)": "(w, b), np.inf", "0.98**t": "0.98 * t"},
    credit="one slip",
)
base.mistake(
    "`w` steps downhill, but `b` steps uphill. Subtract from both.",
    {"(w, b), svm_objective(X, y, w, b, C)": "(w, b), np.inf", "b - rate * db": "b + rate * db"},
    credit="one slip",
)


@alternative("svm_fit")
def last_step_in_place(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    for t in range(400):
        dw, db = svm_subgradient(X, y, w, b, C)
        rate = 0.98**t / (np.sqrt(dw @ dw + db**2) + 1e-12)
        w -= rate * dw
        b -= rate * db
    return list(w), b


@alternative("svm_fit")
def recipe_row_by_row(X, y, C):
    theta, path = np.zeros(X.shape[1] + 1), []
    rows = [label * np.append(row, 1) for row, label in zip(X, y, strict=True)]
    for t in range(1, 401):
        slope, objective = np.append(theta[:-1], 0), theta[:-1] @ theta[:-1] / 2
        for row in rows:
            if (margin := row @ theta) <= 1:
                slope, objective = slope - C * row, objective + C * (1 - margin)
        path.append((objective, theta))
        theta = theta - 0.98**t * slope / np.linalg.norm(slope)
    theta = min(path, key=lambda visit: visit[0])[1]
    return theta[:-1], theta[-1]


@alternative("svm_fit")
def plain_shrinking_rate(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    best, lowest = (w, b), svm_objective(X, y, w, b, C)
    for t in range(1000):
        dw, db = svm_subgradient(X, y, w, b, C)
        rate = 0.1 * 0.993**t
        w, b = w - rate * dw, b - rate * db
        if (objective := svm_objective(X, y, w, b, C)) < lowest:
            best, lowest = (w, b), objective
    return best


@alternative("svm_fit")
def dual_by_pairs(X, y, C):
    alpha, w = np.zeros(len(y)), np.zeros(X.shape[1])
    for _ in range(2000):
        wanted = y - X @ w  # the intercept that would put each row on the edge
        room_up, room_down = np.where(y > 0, C - alpha, alpha), np.where(y > 0, alpha, C - alpha)
        i = np.argmax(np.where(room_up > 1e-12, wanted, -np.inf))
        j = np.argmin(np.where(room_down > 1e-12, wanted, np.inf))
        if wanted[i] - wanted[j] < 1e-5:
            break
        apart = X[i] - X[j]
        step = min((wanted[i] - wanted[j]) / (apart @ apart + 1e-12), room_up[i], room_down[j])
        alpha[[i, j]] += step * y[i], -step * y[j]
        w += step * apart
    return w, (wanted[i] + wanted[j]) / 2

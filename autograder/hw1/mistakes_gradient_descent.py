import numpy as np

from lingrade.suite import alternative, base_solution, mistake
from reference.regression import gradient_descent, gradient_step, regression_errors


@base_solution("gradient_descent")
def base(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


@mistake(
    "gradient_descent", "Each loss is recorded before its step. Take the step first, then measure.", credit="one slip"
)
def loss_before_step(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        losses.append(np.mean((X @ w + b - y) ** 2))
        w, b = gradient_step(X, y, w, b, lr)
    return w, b, losses


base.mistake(
    "`losses` starts with the loss at zero. It should hold one entry after each step.", {"[]": "[np.mean(y**2)]"}
)
base.mistake(
    "The loop takes one step too few. `range(n_steps)` runs `n_steps` times.", {"range(n_steps)": "range(1, n_steps)"}
)
base.mistake(
    "Only one step is ever taken. Is the `return` indented inside the loop?",
    {"return w, b, losses": "    return w, b, losses"},
)
base.mistake(
    "`losses` holds the sum of squared residuals. Record their mean.",
    {"np.mean((X @ w + b - y) ** 2)": "np.sum((X @ w + b - y) ** 2)"},
)
base.mistake(
    "Every step starts from zero again. Feed the new `w` and `b` into the next step.",
    {
        "w, b, losses = np.zeros(X.shape[1]), 0.0, []": "start, losses = np.zeros(X.shape[1]), []",
        "gradient_step(X, y, w, b, lr)": "gradient_step(X, y, start, 0.0, lr)",
    },
)


@mistake(
    "gradient_descent",
    "Each step is half as long as it should be. The gradient has lost a factor: take the step of `gradient_step`.",
    credit="one slip",
)
def no_factor_two(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        residuals = X @ w + b - y
        w, b = w - lr * X.T @ residuals / len(y), b - lr * residuals.mean()
        losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


base.mistake("The weights start from ones. Start from zeros.", {"np.zeros(X.shape[1])": "np.ones(X.shape[1])"})
base.mistake(
    "`w` and `b` stay at zero. `gradient_step` returns the new ones: assign them.",
    {"w, b = gradient_step(X, y, w, b, lr)": "gradient_step(X, y, w, b, lr)"},
    credit="none",
)
base.mistake(
    "The loop takes one step too many. `range(n_steps)` runs `n_steps` times.", {"range(n_steps)": "range(n_steps + 1)"}
)


@mistake("gradient_descent", "Only the last loss is recorded. Indent the `append` so that it is inside the loop.")
def records_only_the_last(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
    losses.append(np.mean((X @ w + b - y) ** 2))
    return w, b, losses


base.mistake(
    "`losses` holds the root of the mean squared error. Record `mse`, not `rmse`.",
    {"np.mean((X @ w + b - y) ** 2)": "np.mean((X @ w + b - y) ** 2) ** 0.5"},
)


def is_cut_short(answer, X, y, lr, n_steps):
    losses = answer[2]
    return 1 < len(losses) < n_steps - 1 and np.allclose(losses, gradient_descent(X, y, lr, len(losses)).losses)


@mistake(
    "gradient_descent",
    "The loop stops early, when the loss settles or rises. Take exactly `n_steps` steps.",
    recognise=is_cut_short,
)
def stops_early(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(np.mean((X @ w + b - y) ** 2))
        if len(losses) > 1 and losses[-2] - losses[-1] < 1e-6:
            break
    return w, b, losses


base.mistake("The recorded loss leaves out the intercept. The prediction is `X @ w + b`.", {"X @ w + b": "X @ w"})
base.mistake(
    "`losses` holds the square of the mean residual. Square each residual first, then take the mean.",
    {"np.mean((X @ w + b - y) ** 2)": "np.mean(X @ w + b - y) ** 2"},
)
base.mistake(
    "`losses` holds the mean absolute error. Record the mean of the squared residuals.",
    {"(X @ w + b - y) ** 2": "np.abs(X @ w + b - y)"},
)
base.mistake(
    "`losses` holds half of the mean squared error. Divide by n, not by 2n.",
    {"np.mean((X @ w + b - y) ** 2)": "np.mean((X @ w + b - y) ** 2) / 2"},
)


@mistake(
    "gradient_descent", "`losses` holds whole dicts of errors. Record only the `mse` entry of each.", credit="one slip"
)
def records_dicts(X, y, lr, n_steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps):
        w, b = gradient_step(X, y, w, b, lr)
        losses.append(regression_errors(y, X @ w + b))
    return w, b, losses


base.mistake(
    "Only the final loss is returned, as a single number. Return the whole list.",
    {"return w, b, losses": "return w, b, losses[-1]"},
)
base.mistake(
    "`b` stays at zero. Keep the new `b` from each step, as well as the new `w`.",
    {"w, b = gradient_step(X, y, w, b, lr)": "w = gradient_step(X, y, w, b, lr)[0]"},
)
base.mistake(
    "Each step goes uphill. With residuals `prediction - y`, subtract the gradient, or call `gradient_step`.",
    {"gradient_step(X, y, w, b, lr)": "gradient_step(X, y, w, b, -lr)"},
)
base.mistake(
    "Each step is n times too long: the gradient is never divided by the number of rows.",
    {"gradient_step(X, y, w, b, lr)": "gradient_step(X, y, w, b, lr * len(y))"},
)
base.mistake(
    "`b` is updated using the new `w`. Use the same residuals for both, as `gradient_step` does.",
    {
        "w, b = gradient_step(X, y, w, b, lr)": (
            "w = gradient_step(X, y, w, b, lr)[0]\nb = gradient_step(X, y, w, b, lr)[1]"
        ),
    },
    credit="one slip",
)
base.mistake(
    "Two steps are taken for each loss recorded. Call `gradient_step` once in each turn of the loop.",
    {"gradient_step(X, y, w, b, lr)": "gradient_step(X, y, *gradient_step(X, y, w, b, lr), lr)"},
    credit="one slip",
)
base.mistake("`b` starts from 1. Start it from 0.", {"np.zeros(X.shape[1]), 0.0, []": "np.zeros(X.shape[1]), 1.0, []"})


def starts_elsewhere(answer, X, y, lr, n_steps):
    """Undoing the last steps finds the losses that were recorded, and yet the first loss is not the one from zero."""
    w, b, losses = answer
    if len(losses) != n_steps or np.isclose(losses[0], gradient_descent(X, y, lr, 1).losses[0], rtol=1e-9):
        return False
    A, theta, rate = np.column_stack([X, np.ones(len(X))]), np.append(w, b), 2 * lr / len(y)
    for loss in losses[::-1][:3]:
        if not np.isclose(loss, np.mean((A @ theta - y) ** 2)):
            return False
        theta = np.linalg.solve(np.eye(len(theta)) - rate * A.T @ A, theta - rate * A.T @ y)
    return True


base.mistake(
    "The steps are right, but they set off from the wrong place. Start with `w` all zeros and `b = 0`.",
    {"np.zeros(X.shape[1])": "np.random.default_rng(0).normal(size=X.shape[1])"},
    recognise=starts_elsewhere,
    credit="one slip",
)


def only_losses_are_wrong(answer, X, y, lr, n_steps):
    w, b, losses = gradient_descent(X, y, lr, n_steps)
    shaped = np.shape(answer[0]) == w.shape and np.shape(answer[2]) == losses.shape
    if not (shaped and np.allclose(np.append(*answer[:2]), np.append(w, b))):
        return False
    # Rounding has a better explanation of its own.
    return not any(np.allclose(answer[2], losses.round(digits), rtol=1e-12) for digits in (0, 1, 2, 3, 4, 15))


base.mistake(
    "`w` and `b` are right, but `losses` is not. After each step, record the mean of `(X @ w + b - y) ** 2` with the "
    "new `w` and `b`.",
    {"(X @ w + b - y) ** 2": "X @ w + b - y"},
    recognise=only_losses_are_wrong,
)


@alternative("gradient_descent")
def with_ones_column(X, y, lr, n_steps):
    A = np.column_stack([np.ones(len(X)), X])
    theta, losses = np.zeros(A.shape[1]), np.empty(n_steps)
    for step in range(n_steps):
        theta -= 2 * lr * (A @ theta - y) @ A / len(y)
        losses[step] = np.mean((A @ theta - y) ** 2)
    return theta[1:], theta[0], losses


@alternative("gradient_descent")
def keeping_the_path(X, y, lr, n_steps):
    path = [(np.zeros(X.shape[1]), 0)]
    while len(path) <= n_steps:
        w, b = path[-1]
        path.append(gradient_step(X, y, np.copy(w), b, lr))
    return (*path[-1], tuple(np.mean((X @ w + b - y) ** 2) for w, b in path[1:]))

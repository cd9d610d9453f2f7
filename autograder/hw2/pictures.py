import numpy as np

from autograder.drawing import GUIDE, fitted_lines, parameter_bars
from autograder.hw2.examples import least_objective, misses_the_least_objective
from lingrade.suite import picture

# Far from the origin, so that mistakes about the intercept show.
POINTS = np.array([[1.0], [2], [2.5], [3], [4], [4.5], [5], [6]]), np.array([4.0, 6.5, 6, 8.5, 9, 11.5, 11, 14])
# The first two columns are correlated, and the target does not depend on the third.
FEATURES = np.array(
    [[0.0, 1, 3], [1, 3, 1], [1, 1.5, 2], [2, 2, 0], [2, 4, 3], [3, 2.5, 2.5], [4, 4, 1], [5, 4.5, 2]],
)
TARGETS = np.array([3.0, 8.5, 6.5, 8.5, 13, 11.5, 15.5, 19])


@picture("ridge_fit", inputs=lambda: [(*POINTS, 3.0), (FEATURES[:, :2] - [2, 0], TARGETS, 1.5)])
def shrunken_line(figure, yours, right, X, y, lam):
    if X.shape[1] > 1:
        return f"Ridge with lam = {lam:g}, on two correlated features. {parameter_bars(figure, yours, right)}"
    if not (lines := fitted_lines(figure, yours, right, X, y)):
        return None
    axes, ends = figure.axes[0], np.array([X.min(), X.max()])
    unpenalised = np.polyval(np.polyfit(X[:, 0], y, 1), ends)
    axes.plot(ends, unpenalised, **GUIDE)
    axes.annotate("lam = 0", (ends[1], unpenalised[1]), (-8, 0), textcoords="offset points", ha="right")
    return f"Ridge with lam = {lam:g} should be flatter than least squares, the thin line. {lines}"


# A stopping test without `abs` is fooled in only one direction.
@picture("lasso_fit", inputs=lambda: [(FEATURES, TARGETS, 1.5), (FEATURES, -TARGETS, 1.5)])
def sparse_weights(figure, yours, right, X, y, lam):
    if not misses_the_least_objective(yours, X, y, lam, least_objective(X, y, lam)):
        return None
    differences = parameter_bars(figure, yours, right)
    return f"The lasso with lam = {lam:g}, on two correlated features and a useless third. {differences}"

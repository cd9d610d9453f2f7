import numpy as np

from autograder.drawing import DATA, RIGHT, YOURS, keep_in_view, legend
from lingrade.suite import picture

POINTS = np.array([[1.0], [2], [3], [4], [5], [6], [7], [8]]), np.array([4.1, 4.2, 5.9, 5.6, 7.3, 7.1, 8.9, 8.8])


@picture("normal_equation", inputs=lambda: [POINTS])
def fitted_line(figure, yours, right, X, y):
    axes, ends = figure.subplots(), np.array([0, 9])
    axes.scatter(X, y, label="data", **DATA)
    your_line, right_line = (fit.w[0] * ends + fit.b for fit in (yours, right))
    axes.plot(ends, your_line, **YOURS)
    axes.plot(ends, right_line, **RIGHT)
    axes.set(xlabel="x", ylabel="y")
    legend(figure)
    return (
        f"Two lines through eight points. Yours has slope {yours.w[0]:.3g} and intercept {yours.b:.3g}; the line of "
        f"least squares has slope {right.w[0]:.3g} and intercept {right.b:.3g}."
    ) + keep_in_view(axes, right_line, your_line)

import numpy as np

from autograder.drawing import legend, paired_bars, written
from autograder.regions import decision_regions
from lingrade.suite import picture

GRID = np.mgrid[-3:3:43j, -3:3:43j].reshape(2, -1).T
# Where the three regions meet, every score is negative.
THREE_LINES = np.array([[-1.0, 2.1, 0.1], [-0.4, -0.9, 0.6]]), np.array([0.2, -2.3, -0.9])
SECOND_ROWS = [0, 3, 2], [1000, 998, 999], [-1000, -998, -999], [1000, 999, -1000]


@picture("ovr_predict", inputs=lambda: [(GRID, *THREE_LINES)])
def highest_scores(figure, yours, right, X, W, b):
    return decision_regions(figure, yours, right, X)


@picture("softmax", inputs=lambda: [(np.array([[2.0, 1, -1], row]),) for row in SECOND_ROWS])
def probabilities(figure, yours, right, scores):
    for row, axes in enumerate(figure.subplots(len(scores))):
        paired_bars(axes, [f"score {score:g}" for score in scores[row]], yours[row], right[row])
        axes.margins(y=0.25)
        axes.set_ylabel(f"p in row {row}")
    legend(figure)
    row = np.isclose(yours, right, atol=1e-3).all(axis=1).argmin()
    given, total = ", ".join(f"{score:g}" for score in scores[row]), yours[row].sum()
    said = f"For the scores ({given}) you give {written(yours[row])} instead of {written(right[row])}."
    return said + (f" Yours add up to {written(total)}, not 1." if abs(total - 1) > 0.01 else "")

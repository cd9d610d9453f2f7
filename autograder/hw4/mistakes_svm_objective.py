import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("svm_objective")
def from_margins(X, y, w, b, C):
    margins = y * (X @ w + b)
    return w @ w / 2 + C * np.maximum(0, 1 - margins).sum()


@base_solution("svm_objective")
def from_hinge(X, y, w, b, C):
    hinge = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * hinge.sum()


from_hinge.mistake(
    "The hinge losses are averaged. This objective adds them up, with no division by n.",
    {"hinge.sum()": "hinge.mean()"},
)
from_hinge.mistake(
    "The whole objective is divided by n. It has no such division.",
    {"w @ w / 2 + C * hinge.sum()": "(w @ w / 2 + C * hinge.sum()) / len(y)"},
)
from_hinge.mistake("The squared length of `w` is not halved.", {"w @ w / 2": "w @ w"})
from_hinge.mistake(
    "The first term is half the length of `w`. It should be half the squared length: `np.linalg.norm` takes a root.",
    {"w @ w": "np.linalg.norm(w)"},
)
from_hinge.mistake(
    "The first term is the length of `w`. Square it and halve it.",
    {"w @ w / 2": "np.linalg.norm(w)"},
    credit="two slips",
)
from_hinge.mistake("The weights are added up and then squared. Square each one first.", {"w @ w": "w.sum() ** 2"})
from_hinge.mistake(
    "The first term is a quarter of the squared length of `w`. Square first, then halve once.",
    {"w @ w / 2": "(np.linalg.norm(w) / 2) ** 2"},
    credit="one slip",
)
from_hinge.mistake("The squared weights are averaged. Add them up.", {"w @ w": "np.mean(w**2)"})
from_hinge.mistake(
    "The squared weights are never added up, so there is one result for each. Use `w @ w`, not `w * w`.",
    {"w @ w": "w * w"},
)
from_hinge.mistake(
    "The hinge losses are never added up, so there is one result for each row.", {"hinge.sum()": "hinge"}
)
from_hinge.mistake("The first term includes `b`. Only `w` is penalised.", {"w @ w / 2": "(w @ w + b * b) / 2"})
from_hinge.mistake(
    "The first term, half the squared length of `w`, is missing.", {"w @ w / 2 + C * hinge.sum()": "C * hinge.sum()"}
)
from_hinge.mistake("`C` is not used. It multiplies the summed hinge loss.", {"C * hinge.sum()": "hinge.sum()"})
from_hinge.mistake(
    "`C` multiplies the squared length of `w`. It belongs on the hinge loss.",
    {"w @ w / 2 + C * hinge.sum()": "C * (w @ w) / 2 + hinge.sum()"},
)
from_hinge.mistake(
    "`C` multiplies both terms. It belongs only on the hinge loss.",
    {"w @ w / 2 + C * hinge.sum()": "C * (w @ w / 2 + hinge.sum())"},
)
from_hinge.mistake(
    "Both terms are halved. The half belongs only on the squared length of `w`.",
    {"w @ w / 2 + C * hinge.sum()": "(w @ w + C * hinge.sum()) / 2"},
)
from_hinge.mistake("The hinge losses are squared. Add them up as they are.", {"C * hinge.sum()": "C * (hinge @ hinge)"})
from_hinge.mistake(
    "The first term is counted once for each row. Add it once, outside the sum.",
    {"w @ w / 2 + C * hinge.sum()": "np.sum(w @ w / 2 + C * hinge)"},
)
from_hinge.mistake(
    "Only the largest hinge loss is counted. `np.max` picks one number; `np.maximum(0, ...)` keeps one for each row.",
    {"hinge.sum()": "hinge.max()"},
)
from_margins.mistake(
    "Rows beyond the margin earn a negative loss. Each row's loss is `max(0, 1 - m)`.",
    {"np.maximum(0, 1 - margins).sum()": "np.sum(1 - margins)"},
    credit="none",  # the hinge is the very point
)
from_margins.mistake(
    "The `max` with 0 is taken after adding up, so good rows cancel bad ones. Take it for each row.",
    {"np.maximum(0, 1 - margins).sum()": "max(0, np.sum(1 - margins))"},
)
from_margins.mistake(
    "Rows beyond the margin pay too. The loss is `max(0, 1 - m)`, not the size of `1 - m`.",
    {"np.maximum(0, 1 - margins)": "np.abs(1 - margins)"},
    credit="none",  # the hinge is the very point
)
from_margins.mistake(
    "The 1 is missing from the hinge: this is `max(0, -m)`. A row inside the margin pays even on the right side.",
    {"1 - margins": "-margins"},
)
from_margins.mistake(
    "Only misclassified rows pay. Every row with a margin below 1 should.",
    {"np.maximum(0, 1 - margins).sum()": "np.sum(1 - margins[margins < 0])"},
    credit="one slip",
)
from_margins.mistake(
    "The hinge is backwards: `max(0, m - 1)` charges the rows that are beyond the margin. Use `1 - m`.",
    {"1 - margins": "margins - 1"},
)
from_margins.mistake(
    "The hinge takes the smaller of 0 and `1 - m`. Take the larger.",
    {"np.maximum(0, 1 - margins)": "np.minimum(0, 1 - margins)"},
)
from_margins.mistake(
    "The rows with a margin below 1 are counted. Each should pay by how far it falls short, `1 - m`.",
    {"np.maximum(0, 1 - margins).sum()": "np.sum(margins < 1)"},
)


@mistake("svm_objective", "`b` is left out of the scores.", credit="one slip")
def no_intercept(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w)).sum()


@mistake(
    "svm_objective",
    "`b` is subtracted from the scores, as some books do. Here the score is `X @ w + b`.",
    credit="one slip",
)
def subtracts_b(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w - b)).sum()


@mistake(
    "svm_objective",
    "`b` is not multiplied by the label. The margin is `y * (X @ w + b)`: check the brackets.",
    credit="one slip",
)
def b_outside_brackets(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - (y * (X @ w) + b)).sum()


@mistake(
    "svm_objective",
    "`b` is added to the loss, not to the score. The loss is `1 - y * (X @ w + b)`: check the brackets.",
    credit="one slip",
)
def no_brackets(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w) + b).sum()


@mistake("svm_objective", "The labels are not used. A row's margin is its score times its label.")
def no_labels(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - (X @ w + b)).sum()


@mistake("svm_objective", "The hinge is applied to the predicted label. Apply it to the score itself, without `sign`.")
def uses_signs(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - y * np.sign(X @ w + b)).sum()


from_margins.mistake(
    "Only the largest `1 - m` is counted. In `np.max(..., 0)` the 0 is an axis; `np.maximum(0, ...)` keeps a loss "
    "for each row.",
    {"np.maximum(0, 1 - margins).sum()": "np.max(1 - margins, 0)"},
)
from_margins.mistake(
    "The rows with a margin below 1 pay the margin itself. Each should pay what it falls short by, `1 - m`.",
    {"np.maximum(0, 1 - margins)": "margins[margins < 1]"},
    credit="two slips",
)
from_margins.mistake(
    "Only the last row's hinge loss is counted. Add each row's loss to the total inside the loop, with `+=`.",
    {"np.maximum(0, 1 - margins).sum()": "max(0, 1 - margins[-1])"},
)
from_margins.mistake(
    "Only the first row's hinge loss is counted. Check that the `return` is outside the loop.",
    {"np.maximum(0, 1 - margins).sum()": "max(0, 1 - margins[0])"},
)
from_margins.mistake(
    "Misclassified rows pay nothing. Every row with a margin below 1 pays, even if the margin is negative.",
    {"np.maximum(0, 1 - margins).sum()": "np.sum(1 - margins[(margins >= 0) & (margins < 1)])"},
    credit="one slip",
)
from_margins.mistake(
    "Each row pays `max(0, m)`, so the best rows pay most. The hinge loss is `max(0, 1 - m)`.",
    {"1 - margins": "margins"},
    credit="two slips",
)


@alternative("svm_objective")
def row_by_row(X, y, w, b, C):
    total = 0.5 * np.linalg.norm(w) ** 2
    for row, label in zip(X, y, strict=True):
        total += C * max(0, 1 - label * (np.dot(w, row) + b))
    return total


@alternative("svm_objective")
def with_a_mask(X, y, w, b, C):
    shortfall = 1 - (y[:, None] * X) @ w - y * b
    return np.sum(w**2) / 2 + C * shortfall[shortfall > 0].sum()

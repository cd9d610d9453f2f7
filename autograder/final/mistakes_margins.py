import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("squared_hinge_objective")
def squared_hinge_objective_base(X, y, w, b, C):
    margins = y * (X @ w + b)
    losses = np.maximum(0, 1 - margins) ** 2
    return w @ w / 2 + C * losses.sum()


squared_hinge_objective_base.mistake(
    "This is the homework's objective. Square each row's hinge loss before adding up.",
    {"np.maximum(0, 1 - margins) ** 2": "np.maximum(0, 1 - margins)"},
    credit="none",  # the square is the point of the question
)
squared_hinge_objective_base.mistake(
    "The sum of the hinge losses is squared. Square each one, and then add up.",
    {"np.maximum(0, 1 - margins) ** 2": "np.maximum(0, 1 - margins)", "losses.sum()": "losses.sum() ** 2"},
)
squared_hinge_objective_base.mistake(
    "`1 - m` is squared before the maximum is taken, so rows beyond the street pay too. Take the maximum first.",
    {"np.maximum(0, 1 - margins) ** 2": "np.maximum(0, (1 - margins) ** 2)"},
)
squared_hinge_objective_base.mistake(
    "The losses are averaged. Here they are added up.", {"losses.sum()": "losses.mean()"}
)
squared_hinge_objective_base.mistake("The first term lacks its half: it is `w @ w / 2`.", {"w @ w / 2": "w @ w"})
squared_hinge_objective_base.mistake(
    "The first term has the length of `w`. It needs the squared length, `w @ w`.", {"w @ w": "np.linalg.norm(w)"}
)
squared_hinge_objective_base.mistake(
    "The label multiplies only `X @ w`. The margin is `y * (X @ w + b)`.", {"y * (X @ w + b)": "y * (X @ w) + b"}
)


@alternative("squared_hinge_objective")
def row_by_row(X, y, w, b, C):
    margins = [label * (np.dot(x, w) + b) for x, label in zip(X, y, strict=True)]
    return 0.5 * sum(w**2) + C * sum((1 - m) ** 2 for m in margins if m < 1)


@base_solution("ovr_or_abstain")
def ovr_or_abstain_base(X, W, b, gap):
    scores = X @ W + b
    ranked = np.sort(scores, axis=1)
    lead = ranked[:, -1] - ranked[:, -2]
    return np.where(lead >= gap, scores.argmax(axis=1), -1)


@mistake(
    "ovr_or_abstain", "This is the homework's `ovr_predict`: it never abstains. Give -1 where the lead is below `gap`."
)
def never_abstains(X, W, b, gap):
    return np.argmax(X @ W + b, axis=1)


ovr_or_abstain_base.mistake(
    "A lead of exactly `gap` is refused. It is enough: use `>=`.", {"lead >= gap": "lead > gap"}
)
ovr_or_abstain_base.mistake(
    "The lead is measured to the lowest score. Measure it to the second highest.", {"[:, -2]": "[:, 0]"}
)
ovr_or_abstain_base.mistake(
    "The highest score itself is compared with `gap`. Subtract the second highest first.",
    {"ranked[:, -1] - ranked[:, -2]": "ranked[:, -1]"},
    credit="none",
)
ovr_or_abstain_base.mistake("The scores lack `b`.", {"X @ W + b": "X @ W"})


@alternative("ovr_or_abstain")
def by_counting_rivals(X, W, b, gap):
    return [int(s.argmax()) if np.sum(s.max() - s < gap) == 1 else -1 for s in X @ W + b]

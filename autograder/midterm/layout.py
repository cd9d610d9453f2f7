"""Numbers as they are printed in a question or its working."""

import numpy as np


def shown(values):
    """A number, or a sequence as `(1, -2)`."""
    return f"({', '.join(map(shown, values))})" if np.ndim(values) else f"{round(float(values), 4) + 0.0:g}"


def table(columns):
    """In Markdown, from the columns by their headings."""
    rows = zip(*columns.values(), strict=True)
    cells = ([cell if isinstance(cell, str) else f"${shown(cell)}$" for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["--:"] * len(columns), *cells))


def features(X):
    """The columns of X by their headings."""
    return {"$x$": X[:, 0]} if X.shape[1] == 1 else {f"$x_{j}$": column for j, column in enumerate(X.T, 1)}

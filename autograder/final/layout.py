"""Small numbers for the questions that are worked by hand, and how they are written out."""

import numpy as np


def nonzero(rng, most, size=None):
    return rng.integers(1, most + 1, size) * rng.choice([-1, 1], size)


def text(value):
    """A number, or a vector in brackets."""
    return f"({', '.join(map(text, value))})" if np.ndim(value) else f"{round(float(value), 4) + 0.0:g}"


def signed(labels):
    return [f"{label:+d}" for label in labels]


def table(columns):
    """Markdown, from each column's entries by its heading."""
    rows = (
        [f"${entry if isinstance(entry, str) else text(entry)}$" for entry in row]
        for row in zip(*columns.values(), strict=True)
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in [list(columns), ["---"] * len(columns), *rows])


def all_differ(values):
    return len(set(values)) == len(values)

"""The margins that the perceptron meets on its way."""

import numpy as np


def margins_met(X, y, passes):
    """`y * score` as each row is reached, pass by pass. From zeros, the rate does not change their signs."""
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    products, margins, met = rows @ rows.T, np.zeros(len(X)), np.empty((passes, len(X)))
    for epoch, i in np.ndindex(met.shape):
        met[epoch, i] = margins[i]
        if margins[i] <= 0:
            margins += products[i]
    return met


def updates_made(X, y, passes):
    """The pass in which each update is made, from 0, and a row of every `y * score` just after it."""
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    epochs, updated = np.nonzero(margins_met(X, y, passes) <= 0)
    return epochs, np.cumsum(rows[updated], axis=0) @ rows.T

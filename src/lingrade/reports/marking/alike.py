"""Puts like answers together, by the runs of four bytes that they share, which needs no notion of a word.

That is likeness of wording, not of meaning: a "not" hardly moves it. So a person reads a group before marking it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Chosen on marked answers, with benchmarks/like_answers.py: lower offers more groups, with more marks that differ.
_SIMILAR_ENOUGH = 0.6
_MOST_OFFERED = 20
# These two bound time and memory. What they leave out counts as not shared, so they never make texts look more alike.
_CHARACTERS_READ = 4000
_RUNS_COMPARED = 8192


@dataclass(frozen=True)
class Arrangement:
    order: list[int]
    """Indices of the texts, so that similar ones follow each other. Equal texts are adjacent."""
    nearest: list[list[int]]
    """For each text, the different texts to offer as its group, each by its first index, the most similar first."""


def arrange(texts: Sequence[str]) -> Arrangement:
    if not texts:
        return Arrangement([], [])
    # Sorted, so that blank answers come first and the order says nothing of whose answer is whose.
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    copies: dict[str, list[int]] = {text: [] for text in distinct}
    for index, text in enumerate(texts):
        copies[text].append(index)

    similarity = _similarity(distinct)
    np.fill_diagonal(similarity, -1)
    nearest = {}
    for text, row in zip(distinct, similarity, strict=True):
        close = np.flatnonzero(row >= _SIMILAR_ENOUGH)
        closest = close[np.argsort(-row[close], kind="stable")[:_MOST_OFFERED]]
        nearest[text] = [copies[distinct[other]][0] for other in closest]

    # Each text is followed by the most similar of those that are left.
    order, current = [], 0
    for _ in distinct:
        order += copies[distinct[current]]
        similarity[:, current] = -1
        current = int(similarity[current].argmax())
    return Arrangement(order, [nearest[text] for text in texts])


def _similarity(texts: list[str]) -> NDArray[np.float32]:
    """The runs that two texts share, as a part of the larger one's: half an answer seldom earns the whole's mark."""
    runs = [_runs(text[:_CHARACTERS_READ]) for text in texts]
    every, counts = np.unique(np.concatenate(runs), return_counts=True)
    commonest = np.sort(every[np.argsort(-counts, kind="stable")[:_RUNS_COMPARED]])
    has = np.zeros((len(texts), len(commonest)), np.float32)
    for row, own in zip(has, runs, strict=True):
        places = np.searchsorted(commonest, own) % len(commonest)
        row[places[commonest[places] == own]] = 1
    unread = [max(0, len(text) - _CHARACTERS_READ) for text in texts]
    sizes = np.add([len(own) for own in runs], unread, dtype=np.float32)
    # Sums of ones are exact, so every machine gets the same result.
    shared: NDArray[np.float32] = has @ has.T
    shared /= np.maximum.outer(sizes, sizes)
    return shared


def _runs(text: str) -> NDArray[np.uint32]:
    """Each distinct run as a number, whatever the case and spacing. Even a blank text has one."""
    data = f" {' '.join(text.casefold().split())} ".encode(errors="replace").ljust(4)
    return np.unique(np.ndarray(len(data) - 3, dtype="<u4", buffer=data, strides=1))

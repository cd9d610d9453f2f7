"""Puts like answers together, by the runs of characters that they share."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Arrangement:
    order: list[int]
    nearest: list[list[int]]


def arrange(texts: Sequence[str]) -> Arrangement:
    copies: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        copies.setdefault(text, []).append(index)
    groups = list(copies.values())
    vectors = np.zeros((len(copies), 4096), np.float32)
    for vector, text in zip(vectors, copies, strict=True):
        data = f" {text[:4000].casefold()} ".encode(errors="replace")
        vector[[zlib.crc32(data[start : start + 4]) % 4096 for start in range(len(data))]] = 1
        vector /= np.linalg.norm(vector)
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, -1)
    nearest = {
        text: [groups[other][0] for other in np.argsort(-row, kind="stable")[:20] if row[other] >= 0.6]
        for text, row in zip(copies, similarity, strict=True)
    }
    order, last = [], 0
    for _ in groups:
        order += groups[last]
        similarity[:, last] = -1
        last = int(similarity[last].argmax())
    return Arrangement(order, [nearest[text] for text in texts])

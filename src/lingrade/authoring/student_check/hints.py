"""A known mistake's explanation, sealed with what the mistake gives on the cases.

So the notebook holds no mistake's code or results, and only an answer that makes the mistake can open its hint.
"""

import base64
import hashlib
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lingrade.sandbox.tables import is_sparse, is_table
from lingrade.suite.compare import as_numbers

_STEPS = 1e4  # into which the largest of an array's numbers is divided
_OFFSET = 0.381966  # so that no round number lies on the edge between two steps
_NOISE = 1e-9


def key_of(results: Iterable[Any]) -> bytes:
    """The same for results that differ only by rounding, or as a list does from an array."""
    return hashlib.sha256(ascii([_coarse(result) for result in results]).encode()).digest()


def label_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:16]


def sealed(hint: str, key: bytes) -> str:
    return base64.b64encode(_flipped(hint.encode(), key)).decode()


def opened(hints: dict[str, str], key: bytes) -> str:
    return _flipped(base64.b64decode(hints.get(label_of(key), "")), key).decode()


def _flipped(text: bytes, key: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(text, hashlib.shake_256(key).digest(len(text)), strict=True))


def _coarse(value: Any) -> Any:
    if is_table(value):
        columns = value.reset_index(drop=True).to_frame() if value.ndim == 1 else value
        return [list(map(str, value.index)), [_coarse(column.tolist()) for _, column in columns.items()]]
    numbers = as_numbers(value.toarray() if is_sparse(value) else value)
    if numbers is not None:
        numbers = numbers.astype(float)
        largest = float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0))
        scale = largest if largest > _NOISE else 1
        steps = np.floor(numbers / scale * _STEPS + _OFFSET) + 0.0
        return [math.floor(math.log(scale) * _STEPS + _OFFSET), steps.tolist()]
    if isinstance(value, dict):
        return sorted(([ascii(key), _coarse(item)] for key, item in value.items()), key=lambda pair: pair[0])
    if isinstance(value, list | tuple | np.ndarray):
        return [_coarse(item) for item in (value.tolist() if isinstance(value, np.ndarray) else value)]
    return sorted(map(ascii, value)) if isinstance(value, set) else ascii(value)

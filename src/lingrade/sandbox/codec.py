"""Plain data as JSON. Decoding builds only numbers, strings, arrays, containers and random generators."""

import binascii
import math
import numbers
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

MAX_VALUE_BYTES = 4 << 20
_MAX_DEPTH = 20
_MAX_AXES = 64  # as in NumPy
_BYTES_PER_ITEM = 24
_TEXT = (str, bytes, bytearray)
_ONLY_FLOAT, _ONLY_INT = frozenset([float]), frozenset([int])
_PLAIN_DTYPE = re.compile(r"[<|](b1|[iu][1248]|f[248]|c8|c16)")


class TooLarge(Exception):
    pass


class Malformed(Exception):
    pass


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data. It equals no answer."""

    type_name: str


def encode(value: object) -> Any:
    return _Encoder(TooLarge).encode(value, 0)


class _Bounded:
    """Counts roughly how many bytes a value takes, and raises `refusal` when they are too many."""

    def __init__(self, refusal: type[Exception]) -> None:
        self._refusal = refusal
        self._room = MAX_VALUE_BYTES

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise self._refusal


class _Encoder(_Bounded):
    def encode(self, value: object, depth: int) -> Any:
        self._spend(_BYTES_PER_ITEM)
        if depth > _MAX_DEPTH:
            raise TooLarge
        if value is None or type(value) in (bool, float):
            return value
        if isinstance(value, np.ndarray):
            return self._array(value, depth)
        if type(value) is list and _are_floats(value, depth):
            self._spend(_BYTES_PER_ITEM * len(value))
            return value.copy()
        if isinstance(value, Sequence) and not isinstance(value, _TEXT):
            items = [self.encode(item, depth + 1) for item in value]
            return {"tuple": items} if isinstance(value, tuple) else items
        if isinstance(value, np.random.Generator) and isinstance(value.bit_generator, np.random.PCG64):
            return {"generator": value.bit_generator.state}
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 1 << 1000 else math.inf
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, numbers.Complex):
            return self._array(np.asarray(complex(value)), depth)
        if isinstance(value, str):
            self._spend(6 * len(value))
            return str(value)
        if isinstance(value, Mapping):
            return {"dict": [[self.encode(part, depth + 1) for part in item] for item in value.items()]}
        if isinstance(value, set | frozenset):
            return {"set": sorted((self.encode(item, depth + 1) for item in value), key=repr)}
        if hasattr(type(value), "__array__") and not isinstance(value, np.generic):  # a pandas Series, say
            return self._array(np.asarray(value), depth)
        return {"opaque": type(value).__name__[:100]}

    def _array(self, array: np.ndarray, depth: int) -> Any:
        if array.dtype.kind == "f" and array.dtype.itemsize > 8:
            array = array.astype(float)
        dtype = array.dtype.str
        if not _PLAIN_DTYPE.fullmatch(dtype):
            self._spend(array.size)
            return self.encode(array.tolist(), depth + 1)
        self._spend(array.nbytes)
        return {"array": [dtype, list(array.shape), binascii.b2a_base64(array.tobytes(), newline=False).decode()]}


def decode(data: Any) -> Any:
    try:
        return _Decoder(Malformed).decode(data, 0)
    except (ValueError, TypeError, OverflowError, LookupError) as error:
        raise Malformed from error


class _Decoder(_Bounded):
    """Bounds the work too, since the sender need not have used `encode`."""

    def decode(self, data: Any, depth: int) -> Any:
        self._spend(_BYTES_PER_ITEM // 2)
        if depth > _MAX_DEPTH:
            raise Malformed
        match data:
            case {"array": [dtype, shape, content]}:
                return _array(dtype, shape, content)
            case list() if _are_floats(data, depth):
                self._spend(_BYTES_PER_ITEM // 2 * len(data))
                return data.copy()
            case list():
                return [self.decode(item, depth + 1) for item in data]
            case int() if abs(data) >= 1 << 1000:
                raise Malformed
            case float() | int() | None | str():
                return data
            case {"tuple": list(items)}:
                return tuple(self.decode(item, depth + 1) for item in items)
            case {"set": list(items)}:
                return set(self._keys(items, depth + 1))
            case {"dict": list(items)}:
                keys = self._keys([key for key, _ in items], depth + 1)
                return dict(zip(keys, (self.decode(value, depth + 1) for _, value in items), strict=True))
            case {"generator": dict(state)}:
                bits = np.random.PCG64(0)
                bits.state = state  # type: ignore[assignment]
                return np.random.Generator(bits)
            case {"opaque": str(type_name)}:
                return Opaque(type_name)
        raise Malformed

    def _keys(self, items: list[Any], depth: int) -> list[Any]:
        keys = [_key(self.decode(item, depth)) for item in items]
        # Numbers can be chosen to share a hash, and then each is compared with all the others.
        alike = Counter(hash(key) for key in keys if not isinstance(key, Opaque))
        self._spend(sum(number * (number - 1) // 2 for number in alike.values()))
        return keys


def _are_floats(items: list[Any], depth: int) -> bool:
    """Such a list, which may be long, can pass as it is."""
    return depth < _MAX_DEPTH and _ONLY_FLOAT.issuperset(map(type, items))


def _array(dtype: str, shape: list[int], content: str) -> np.ndarray:
    if not (_PLAIN_DTYPE.fullmatch(dtype) and type(content) is str and type(shape) is list):
        raise Malformed
    if len(shape) > _MAX_AXES or not _ONLY_INT.issuperset(map(type, shape)) or min(shape, default=0) < 0:
        raise Malformed
    # An empty array can claim any shape, and whoever loops over its rows would never finish.
    if math.prod(filter(None, shape)) > MAX_VALUE_BYTES:
        raise Malformed
    return np.frombuffer(binascii.a2b_base64(content), dtype).reshape(shape).copy()


def _key(key: Any) -> Any:
    try:
        hash(key)
    except TypeError:  # it was hashable as the student's type, such as a range
        return Opaque(type(key).__name__)
    return key

"""Plain data as JSON, but for the bytes of arrays.

Decoding builds only numbers, strings, times, arrays, tables, containers, random generators and the data of figures.
"""

import binascii
import json
import math
import numbers
import re
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from lingrade.sandbox import tables
from lingrade.sandbox.plots import Panel, Plot, Series, plot_of
from lingrade.sandbox.wire import Malformed as Malformed

MAX_VALUE_BYTES = 4 << 20  # of an answer, unless the right one is large too
MAX_TRUSTED_BYTES = 256 << 20  # of the course's own values
_MAX_DEPTH = 20
_MAX_AXES = 64  # as in NumPy
_BYTES_PER_ITEM, _BYTES_PER_CLASS = 24, 2000
_TEXT = (str, bytes, bytearray)
_ONLY_FLOAT, _ONLY_INT = frozenset([float]), frozenset([int])
_PLAIN_DTYPE = re.compile(r"[<|](b1|[iu][1248]|f[248]|c8|c16|[Mm]8\[(Y|M|W|D|h|m|[mun]?s)\])")
_MICROSECOND = timedelta(microseconds=1)

# What is no plain data may go as a *link*, which only the side that has the thing can make or follow.
Link = list[Any]


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data. It equals no answer."""

    type_name: str


def encode(value: object, room: int = MAX_VALUE_BYTES, link: Callable[[object], Link | None] | None = None) -> Any:
    return _Encoder(TooLarge, room, link).encode(value, 0)


def encode_as_it_is(value: object, room: int, link: Callable[[object], Link | None] | None = None) -> Any:
    """For code that goes on working with it: a Counter stays a Counter, where a test would get a dict."""
    return _KeepingEncoder(TooLarge, room, link).encode(value, 0)


def as_text(encoded: object, separators: tuple[str, str] | None = None) -> str:
    """JSON, with each array in base64. `decode` takes what that loads as, too."""
    return json.dumps(encoded, separators=separators, default=_in_base64)


def _in_base64(content: bytes) -> str:
    return binascii.b2a_base64(content, newline=False).decode()


def size_of(value: object) -> int:
    """The room that it takes."""
    encoder = _Encoder(TooLarge, MAX_TRUSTED_BYTES, None)
    encoder.encode(value, 0)
    return MAX_TRUSTED_BYTES - encoder.room


class _Bounded:
    """Counts roughly how many bytes a value takes, and raises `refusal` when they are too many."""

    def __init__(self, refusal: type[Exception], room: int, links: Callable[[Any], Any] | None) -> None:
        self.room = room
        self._refusal, self._links = refusal, links

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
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
        if isinstance(value, float):
            return float(value)
        if type(value) is list and _are_floats(value, depth):
            self._spend(_BYTES_PER_ITEM * len(value))
            return value.copy()
        if isinstance(value, tuple):
            return {"tuple": [self.encode(item, depth + 1) for item in value]}
        if isinstance(value, (dict, Mapping)):  # the plain type first, which is far quicker to check
            return {"dict": [[self.encode(part, depth + 1) for part in item] for item in value.items()]}
        if isinstance(value, (list, Sequence)) and not isinstance(value, _TEXT):
            return [self.encode(item, depth + 1) for item in value]
        if isinstance(value, np.random.Generator) and isinstance(value.bit_generator, np.random.PCG64):
            return {"generator": value.bit_generator.state}
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, np.datetime64 | np.timedelta64):
            return self.encode(value.astype(f"{value.dtype.kind}8[us]").item(), depth)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 1 << 1000 else math.inf
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, numbers.Complex):
            return self._array(np.asarray(complex(value)), depth)
        if isinstance(value, str):
            self._spend(6 * len(value))
            return str(value)
        if isinstance(value, set | frozenset):
            return {"set": sorted((self.encode(item, depth + 1) for item in value), key=repr)}
        return self._less_usual(value, depth)

    def _less_usual(self, value: Any, depth: int) -> Any:
        if tables.is_missing(value):
            return math.nan
        if isinstance(value, date):
            return {"time" if isinstance(value, datetime) else "date": value.isoformat()}
        if isinstance(value, timedelta):
            return {"duration": int(value // _MICROSECOND)}
        if tables.is_table(value):
            return {"table": self.encode(tables.table_parts(value), depth + 1)}
        if tables.is_sparse(value):
            return {"sparse": self.encode(tables.sparse_parts(value), depth + 1)}
        if isinstance(value, Plot):
            panels = [vars(panel) | {"series": list(map(vars, panel.series))} for panel in value.panels]
            return {"plot": self.encode(panels, depth + 1)}
        if isinstance(value, Opaque):
            return {"opaque": value.type_name}
        if label := tables.as_label(value):
            return self.encode(label, depth)
        if hasattr(type(value), "__array__") and not isinstance(value, np.generic):  # a pandas Index, say
            return self._array(np.asarray(value), depth)
        link = self._links and self._links(value)
        return {"link": link} if link else {"opaque": type(value).__name__[:100]}

    def _array(self, array: np.ndarray, depth: int) -> Any:
        if array.dtype.kind == "f" and array.dtype.itemsize > 8:
            array = array.astype(float)
        dtype = array.dtype.str
        if not _PLAIN_DTYPE.fullmatch(dtype):
            self._spend(array.size)
            if array.ndim and array.size and all(isinstance(item, str) for item in array.flat):
                return {"text": [dtype == "|O", list(array.shape), self.encode(array.ravel().tolist(), depth + 1)]}
            return self.encode(array.tolist(), depth + 1)
        self._spend(array.nbytes)
        return {"array": [dtype, list(array.shape), array.tobytes()]}


class _KeepingEncoder(_Encoder):
    def encode(self, value: Any, depth: int) -> Any:
        plain = super().encode(value, depth)
        if type(value) in (Counter, OrderedDict, deque):
            return {type(value).__name__: [plain, getattr(value, "maxlen", None)]}
        if type(value) is defaultdict and value.default_factory:
            return {"defaultdict": [plain, self.encode(value.default_factory(), depth + 1)]}
        if isinstance(value, tuple) and type(value).__module__ == "__main__" and hasattr(value, "_fields"):
            return {"namedtuple": [plain, " ".join(value._fields)]}
        return plain


def decode(data: Any, room: int = MAX_VALUE_BYTES, follow: Callable[[Link], Any] | None = None) -> Any:
    try:
        return _Decoder(Malformed, room, follow).decode(data, 0)
    except (ValueError, TypeError, OverflowError, LookupError, AttributeError, NotImplementedError) as error:
        raise Malformed from error


class _Decoder(_Bounded):
    """Bounds the work too, since the sender need not have used `encode`."""

    def decode(self, data: Any, depth: int) -> Any:
        self._spend(_BYTES_PER_ITEM // 2)
        if depth > _MAX_DEPTH:
            raise Malformed
        match data:
            case float() | None | str():
                return data
            case {"array": [dtype, shape, content]}:
                return _array(dtype, shape, content)
            case list() if _are_floats(data, depth):
                self._spend(_BYTES_PER_ITEM // 2 * len(data))
                return data.copy()
            case list():
                return [self.decode(item, depth + 1) for item in data]
            case int() if abs(data) < 1 << 1000:
                return data
            case {"tuple": list(items)}:
                return tuple([self.decode(item, depth + 1) for item in items])
            case {"dict": []}:
                return {}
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
        return self._less_usual(data, depth + 1)

    def _less_usual(self, data: Any, depth: int) -> Any:
        match data:
            case {"time": str(text)}:
                return datetime.fromisoformat(text)
            case {"date": str(text)}:
                return date.fromisoformat(text)
            case {"duration": int(microseconds)}:
                return microseconds * _MICROSECOND
            case {"text": [bool(as_objects), list(shape), list(items)]} if {*map(type, items)} == {str}:
                # Each entry of an array of text takes as much room as the longest.
                as_objects = as_objects or 4 * len(items) * max(map(len, items)) > self.room
                self._spend(len(items) * (8 if as_objects else 4 * max(map(len, items))))
                return np.array(items, object if as_objects else str).reshape(shape)
            case {"table": list(parts)}:
                return tables.table_from(self.decode(parts, depth))
            case {"sparse": list(parts)}:
                matrix = tables.sparse_from(self.decode(parts, depth), self.room)
                self._spend(matrix.shape[0])  # some layouts keep something for each row, however empty
                return matrix
            case {"plot": list(panels)}:
                return plot_of(list(map(_panel, self.decode(panels, depth))))
            case {"Counter": [{"dict": _} as plain, _]}:
                return Counter(self.decode(plain, depth))
            case {"OrderedDict": [{"dict": _} as plain, _]}:
                return OrderedDict(self.decode(plain, depth))
            case {"deque": [list(plain), int() | None as longest]}:
                return deque(self.decode(plain, depth), longest)
            case {"defaultdict": [{"dict": _} as plain, default]}:
                return defaultdict(partial(deepcopy, self.decode(default, depth)), self.decode(plain, depth))
            case {"namedtuple": [{"tuple": _} as plain, str(fields)]} if len(fields) < 1000:
                self._spend(_BYTES_PER_CLASS)
                return namedtuple("Result", fields)(*self.decode(plain, depth))
            case {"link": list(link)} if self._links:
                return self._links(link)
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


def _array(dtype: str, shape: list[int], content: bytes | str) -> np.ndarray:
    content = binascii.a2b_base64(content) if type(content) is str else content
    if not (_PLAIN_DTYPE.fullmatch(dtype) and type(content) is bytes and type(shape) is list):
        raise Malformed
    if len(shape) > _MAX_AXES or not _ONLY_INT.issuperset(map(type, shape)) or min(shape, default=0) < 0:
        raise Malformed
    # An empty array can claim any shape, and whoever loops over its rows would never finish.
    if math.prod(filter(None, shape)) > max(MAX_VALUE_BYTES, len(content)):
        raise Malformed
    return np.frombuffer(content, dtype).reshape(shape).copy()


def _panel(fields: Any) -> Panel:
    panel = Panel(**fields | {"series": [Series(**each) for each in fields["series"]]})
    texts = [panel.title, panel.xlabel, panel.ylabel, panel.xscale, panel.yscale, *panel.legend]
    for series in panel.series:
        texts += [series.kind, series.label, *series.names]
        is_sound = series.x.ndim == 1 and (series.kind == "image" or series.x.shape == series.y.shape)
        is_sound &= type(series.is_horizontal) is type(series.is_stacked) is bool
        if not (is_sound and series.x.dtype == series.y.dtype == float and len(series.names) in (0, len(series.x))):
            raise Malformed
    if {*map(type, texts)} != {str}:
        raise Malformed
    return panel


def _key(key: Any) -> Any:
    try:
        hash(key)
    except TypeError:  # it was hashable as the student's type, such as a range
        return Opaque(type(key).__name__)
    return key

"""pandas' tables and SciPy's sparse matrices as arrays and lists, and back. Neither library is imported before then."""

import re
import sys
from typing import Any

import numpy as np

# pandas would take other names too, and import what they need.
_EXTENSIONS = re.compile(r"object|str|string|boolean|U?Int(8|16|32|64)|Float(32|64)")
_SPARSE_FORMATS = {"coo", "csr", "csc"}


def is_table(value: object) -> bool:
    """Whether it is a DataFrame or a Series."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.DataFrame, pandas.Series))


def is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def as_label(value: Any) -> Any:
    """The text that stands for an interval, a period or a dtype, or the date for a day. Otherwise None."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Period) and value.freqstr == "D":
        return value.start_time
    kinds = (pandas.Interval, pandas.Period, pandas.api.extensions.ExtensionDtype) if pandas else ()
    return str(value) if isinstance(value, (np.dtype, *kinds)) else None


def table_parts(table: Any) -> list[Any]:
    if table.ndim == 1:
        return [_index_parts(table.index), table.name, _column_parts(table)]
    columns = [_column_parts(column) for _, column in table.items()]
    return [_index_parts(table.index), _index_parts(table.columns), columns, "frame"]


def table_from(parts: Any) -> Any:
    import pandas

    match parts:
        case [index, name, column]:
            return _column_from(column).set_axis(_index_from(index)).rename(name if _is_hashable(name) else None)
        case [index, names, list(columns), "frame"]:
            rows, values = _index_from(index), dict(enumerate(map(_column_from, columns)))
            if any(len(column) != len(rows) for column in values.values()):
                raise ValueError
            return pandas.DataFrame(values, range(len(rows))).set_axis(rows).set_axis(_index_from(names), axis=1)
    raise ValueError


def _is_hashable(name: object) -> bool:
    return isinstance(name, str | int | float | tuple)


def _index_parts(index: Any) -> list[Any]:
    return [[name, _column_parts(index.get_level_values(level))] for level, name in enumerate(index.names)]


def _index_from(parts: Any) -> Any:
    import pandas

    levels = [pandas.Index(_column_from(column), name=name, tupleize_cols=False) for name, column in parts]
    if len(levels) != 1:
        return pandas.MultiIndex.from_arrays(levels)
    (index,) = levels
    counted = pandas.RangeIndex(len(index), name=index.name)
    return counted if index.dtype == np.int64 and index.equals(counted) else index


def _column_parts(column: Any) -> list[Any]:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return ["plain", column.to_numpy()]
    if dtype.name == "category":
        return ["category", np.asarray(column.array.codes), _column_parts(dtype.categories), bool(dtype.ordered)]
    if getattr(dtype, "tz", None):
        return ["zoned", column.array.tz_convert(None).to_numpy(), str(dtype.tz)]
    values = np.asarray(column.array, object)
    kind = dtype.name if _EXTENSIONS.fullmatch(dtype.name) else "object"
    if kind != "object" or {*map(type, values)} <= {str, float}:  # text repeats itself, and so takes less room
        codes, distinct = sys.modules["pandas"].factorize(values)
        return ["coded", codes.astype(np.int32), distinct.tolist(), kind]
    return ["coded", np.arange(len(values), dtype=np.int32), values.tolist(), kind]


def _column_from(parts: Any) -> Any:
    import pandas

    match parts:
        case ["plain", np.ndarray(ndim=1) as values]:
            return pandas.Series(values)
        case ["category", np.ndarray(ndim=1) as codes, categories, bool(ordered)]:
            return pandas.Series(pandas.Categorical.from_codes(codes, pandas.Index(_column_from(categories)), ordered))
        case ["zoned", np.ndarray(ndim=1) as times, str(zone)]:
            known = re.fullmatch(r"[A-Z]\w*(/[\w+-]+)*|UTC[+-]\d\d:\d\d", zone)  # others may name a file
            return pandas.Series(times).dt.tz_localize("UTC").dt.tz_convert(zone if known else "UTC")
        case ["coded", np.ndarray(ndim=1) as codes, list(distinct), str(kind)] if _EXTENSIONS.fullmatch(kind):
            if codes.dtype.kind != "i":
                raise ValueError
            values = np.fromiter([*distinct, np.nan], object)  # the code of a missing value is -1
            if kind == "str" and not all(isinstance(value, str) for value in distinct):
                raise ValueError
            return pandas.Series(values[codes], dtype=kind)
    raise ValueError


def sparse_parts(matrix: Any) -> list[Any]:
    entries = matrix.tocoo()
    is_matrix = sys.modules["scipy.sparse"].isspmatrix(matrix)
    return [entries.data, list(entries.coords), entries.shape, matrix.format, is_matrix]


def sparse_from(parts: Any, longest_side: int) -> Any:
    from scipy import sparse

    match parts:
        case [np.ndarray() as values, list(places), tuple(shape), str(layout), bool(is_matrix)]:
            if max(shape) <= longest_side and values.dtype.kind in "biufc":
                entries = (sparse.coo_matrix if is_matrix else sparse.coo_array)((values, tuple(places)), shape)
                return entries.asformat(layout if layout in _SPARSE_FORMATS else "csr")
    raise ValueError

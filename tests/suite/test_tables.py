"""Tables, sparse matrices, text and times: across the pipe, and compared."""

import json
from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lingrade.config import Tolerance
from lingrade.sandbox.codec import Malformed, as_text, decode, encode
from lingrade.suite.compare import Mismatch, agree, compare

DAYS = pd.date_range("2027-03-01", periods=3)
MIXED = pd.DataFrame(
    {
        "count": [3, 1, 2],
        "share": [0.5, np.nan, 0.25],
        "name": ["ant", None, "bee"],
        "size": pd.Categorical(["s", "l", "s"], ["s", "l"], ordered=True),
        "day": DAYS,
        "local": DAYS.tz_localize("Europe/Oslo"),
        "wait": pd.to_timedelta([1, None, 3], "h"),
        "maybe": pd.array([1, None, 3], "Int64"),
        "flag": [True, False, True],
        "parts": [[1, 2], [], ["a"]],
    }
)
TABLE = pd.DataFrame({"city": ["Oslo", "Rome", "Lima"], "rain": [1.5, np.nan, 0.25], "days": [3, 1, 2]})
BY_CITY = TABLE.set_index("city")


def crossed(value):
    return decode(json.loads(as_text(encode(value))))


@pytest.mark.parametrize(
    "table",
    [
        MIXED,
        MIXED[:0],
        MIXED[[]],
        MIXED.set_index("day"),
        MIXED.set_index(["size", "count"]),
        MIXED[["count", "count"]],
        MIXED.groupby("flag").agg({"count": ["min", "max"]}),
        *(column for _, column in MIXED.items()),
    ],
)
def test_a_table_crosses_with_its_labels_and_dtypes(table):
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    same(crossed(table), table, check_freq=False)
    compare(crossed(table), table, Tolerance())


@pytest.mark.parametrize("value", [date(2027, 3, 1), datetime(2027, 3, 1, 9, 30), timedelta(hours=3)])
def test_a_time_crosses(value):
    assert crossed(value) == value and type(crossed(value)) is type(value)


@pytest.mark.parametrize(
    "actual, expected",
    [
        (TABLE[["days", "rain", "city"]], TABLE),
        (TABLE.set_axis([7, 8, 9]), TABLE),
        (TABLE.astype({"city": "category", "days": float}), TABLE),
        (TABLE.convert_dtypes(), TABLE),
        (TABLE.astype(object), TABLE),
        (TABLE.assign(rain=TABLE.rain * (1 + 1e-7)), TABLE),
        (BY_CITY.days.rename("other").rename_axis(None), BY_CITY.days),
        ({"Oslo": 3, "Rome": 1, "Lima": 2}, BY_CITY.days),
        (BY_CITY.days, {"Rome": 1, "Oslo": 3, "Lima": 2}),
        ([3, 1, 2], TABLE.days),
        (TABLE.days, np.array([3, 1, 2])),
        (TABLE.city, ["Oslo", "Rome", "Lima"]),
        (BY_CITY, TABLE),
        (TABLE, BY_CITY),
        (BY_CITY, TABLE.set_index(["city", "days"])),
        (TABLE.columns, ["city", "rain", "days"]),
        (TABLE.city.unique(), np.array(["Oslo", "Rome", "Lima"])),
        (pd.Series(DAYS.date), pd.Series(DAYS)),
        (DAYS[0], date(2027, 3, 1)),
        (DAYS.to_numpy()[0], datetime(2027, 3, 1)),
        (sparse.coo_matrix(([1, 1, 0], ([0, 0, 1], [1, 1, 0]))), sparse.csr_array([[0, 2.0], [0, 0]])),
    ],
)
def test_another_form_of_the_same_values_agrees(actual, expected):
    compare(crossed(actual), crossed(expected), Tolerance())


@pytest.mark.parametrize(
    "actual, expected, words",
    [
        (
            TABLE.fillna(0),
            TABLE,
            "the column `rain` of the result is wrong in 1 of 3 rows. The row `1` should be missing, but is 0",
        ),
        (BY_CITY.assign(days=[3, 1, 4]), BY_CITY, "The row `Lima` should be 2, but is 4"),
        (TABLE.assign(days=TABLE.days + 1e-5), TABLE, "the column `days`"),
        (TABLE.astype({"days": str}), TABLE, "should hold numbers, but holds text"),
        (pd.Series(DAYS.astype(str)), pd.Series(DAYS), "should hold dates, but holds text"),
        (
            TABLE.rename(columns=str.title),
            TABLE,
            "lacks the columns `city`, `rain` and `days`. It has the columns `City`",
        ),
        (BY_CITY.assign(days=[3, 1, 4]), TABLE, "the column `days` of the result is wrong in 1 of 3 rows"),
        (TABLE.reset_index(), TABLE, "should not have the column `index`"),
        (TABLE.dropna(), TABLE, "should have 3 rows, but has 2"),
        (BY_CITY.dropna(), BY_CITY, "It lacks the row `Rome`"),
        (BY_CITY.reset_index(drop=True), BY_CITY, "other row labels"),
        (TABLE.sort_values("days"), TABLE, "the right rows, but in another order"),
        (BY_CITY.sort_index(), BY_CITY, "the right rows, but in another order"),
        (BY_CITY.days.set_axis(["Rome", "Oslo", "Lima"]), BY_CITY.days, "wrong in 2 of 3 rows"),
        (BY_CITY[["days"]], BY_CITY.days, "should be a Series, but is a DataFrame"),
        (BY_CITY.days.to_numpy(), BY_CITY.days, "should be a Series, but is an array"),
        (TABLE.days[:1], 3, "should be a single number, but is a Series"),
        (np.array(["a", "c"]), np.array(["a", "b"]), "Entry [1] should be 'b', but is 'c'"),
        (np.array([1, 2]), np.array(["1", "2"]), "wrong in 2 places"),
        (np.eye(2), sparse.eye_array(2), "should be a sparse matrix of shape (2, 2), but is an array"),
        (sparse.eye_array(2), sparse.csr_array([[1, 3], [0, 1]]), "Entry [0, 1] should be 3, but is 0"),
        ("2027-03-01", date(2027, 3, 1), "should be a date, but is a string"),
    ],
)
def test_a_difference_is_named(actual, expected, words):
    with pytest.raises(Mismatch) as mismatch:
        compare(crossed(actual), crossed(expected), Tolerance())
    assert words in str(mismatch.value)


def test_the_tolerance_says_which_orders_count():
    for actual, expected, advice in [(TABLE, BY_CITY, "set_index"), (BY_CITY, TABLE, "reset_index")]:
        with pytest.raises(Mismatch, match=advice):
            compare(actual, expected, Tolerance(any_index=False))
    assert not agree(TABLE[["days", "rain", "city"]], TABLE, Tolerance(any_column_order=False))
    assert not agree(TABLE.set_axis([7, 8, 9]), TABLE, Tolerance(any_row_numbers=False))


@given(
    st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 10**7), st.floats(-9, 9)), min_size=2),
    st.randoms(),
)
def test_shuffled_rows_agree_in_any_order_unless_a_value_has_moved_to_another_row(rows, chance):
    right, any_order = pd.DataFrame(rows), Tolerance(any_row_order=True)
    shuffled = right.iloc[chance.sample(range(len(rows)), len(rows))]
    assert agree(shuffled, right, any_order)
    changed = shuffled.copy()
    changed.iloc[0, 1] += 1
    assert not agree(changed, right, any_order)


def leaves_of(data, path=()):
    if isinstance(data, list | dict):
        for key in range(len(data)) if isinstance(data, list) else data:
            yield from leaves_of(data[key], (*path, key))
    yield path


@pytest.mark.parametrize("value", [MIXED.set_index(["size", "count"]), sparse.eye_array(2), np.array(["a", "b"])])
def test_a_damaged_reply_is_refused_or_compared_and_never_breaks_the_grader(value):
    text, tried = as_text(encode(value)), 0
    for *path, last in filter(None, leaves_of(json.loads(text))):
        for other in (None, -1, 10**12, "x", [], {"tuple": [[]]}):
            data = inner = json.loads(text)
            for key in path:
                inner = inner[key]
            inner[last] = other
            with suppress(Malformed):
                tried += not agree(decode(data), value, Tolerance())
    assert tried or isinstance(value, sparse.sparray)


def test_rows_that_tie_in_a_sorted_table_may_come_in_any_order():
    counts = pd.Series([5, 2, 2, 1], list("dbca"))
    compare(counts[list("dcba")], counts, Tolerance())
    for order, tolerance in [("bdca", Tolerance()), ("dcba", Tolerance(any_tie_order=False))]:
        with pytest.raises(Mismatch, match="another order"):
            compare(counts[list(order)], counts, tolerance)


def test_a_second_key_that_the_reference_is_sorted_by_counts():
    table = pd.DataFrame({"group": list("aaaabbbb"), "size": [9, 7, 4, 1, 8, 5, 3, 2]})
    with pytest.raises(Mismatch, match="another order"):
        compare(table.sort_values(["group", "size"]), table, Tolerance())


def test_ties_are_free_beside_missing_values_and_after_groupby():
    sizes = pd.Series([5, 2, 2, np.nan], list("dbca"))
    compare(sizes[list("dcba")], sizes, Tolerance())
    letters = pd.Series(list("gfedcbazz"))
    compare(
        letters.value_counts(), letters.groupby(letters).size().sort_values(ascending=False, kind="stable"), Tolerance()
    )


def test_a_dict_may_have_any_order_unless_the_series_is_ranked():
    compare({"c": 2, "a": 1, "b": 3}, pd.Series({"a": 1, "b": 3, "c": 2}), Tolerance())
    with pytest.raises(Mismatch, match="another order"):
        compare({"c": 2, "a": 1, "b": 3}, pd.Series({"b": 3, "c": 2, "a": 1}), Tolerance())


def test_a_day_is_its_date():
    days = pd.Series([1, 2], pd.date_range("2027-03-01", periods=2))
    compare(crossed(days.to_period("D")), days, Tolerance())
    with pytest.raises(Mismatch, match="index of the result should hold dates, but holds text"):
        compare(days.set_axis(["2027-03-01", "2027-03-02"]), days, Tolerance())


@pytest.mark.parametrize(
    "actual, expected, words",
    [
        (pd.Series([2e12, 5e7, 0.0], list("abc")), pd.Series([2e12, 5e7, 71.5], list("abc")), "should be 71.5"),
        (pd.Series([2, 1]), pd.Series([7, 7, 3]).value_counts(), "only numbered"),
        (pd.DataFrame({"a": [1]}, ["x"]).T, pd.DataFrame({"a": [1]}, ["x"]), "rows and columns swapped"),
    ],
)
def test_what_only_looks_alike_differs(actual, expected, words):
    with pytest.raises(Mismatch, match=words):
        compare(actual, expected, Tolerance())

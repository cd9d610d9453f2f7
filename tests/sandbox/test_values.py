"""What crosses the pipe, and how it is compared."""

import contextlib
import io
import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from lingrade.config import Tolerance
from lingrade.sandbox.codec import Malformed, Opaque, TooLarge, as_text, decode, encode
from lingrade.sandbox.script import Script
from lingrade.sandbox.wire import Wire
from lingrade.suite.compare import Mismatch, agree, compare
from reference.regression import Fit

NUMBERS = st.integers(-(2**70), 2**70) | st.floats() | st.booleans()
ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "f4", "i8", "u1", "?", "c16"]), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
)
PLAIN = st.recursive(
    st.none() | NUMBERS | st.text(max_size=5) | ARRAYS,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.sampled_from(["a", 1]), inner),
    max_leaves=8,
)
TAGS = st.sampled_from(
    ["array", "set", "generator", "tuple", "dict", "opaque", "<f8", "|O", "AAAAAAAAAAA=", bytes(8), ""]
)
JSON = st.recursive(
    st.none() | NUMBERS | TAGS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner, max_size=1)
)
W = np.array([1.0, 2.0, 3.0])


def through_pipe(value):
    pipe = io.BytesIO()
    Wire(pipe, pipe).send({"value": encode(value)})
    return decode(received(pipe.getvalue())["value"])


def received(content, most_bytes=-1):
    return Wire(io.BytesIO(content), io.BytesIO()).receive(most_bytes)


@given(PLAIN)
def test_plain_data_crosses_unchanged(value):
    crossed = through_pipe(value)
    assert type(crossed) is type(value)
    np.testing.assert_equal(crossed, value)
    np.testing.assert_equal(decode(json.loads(as_text(encode(value)))), value)


def test_stored_text_has_arrays_in_base64():
    assert as_text(encode([np.array([1.0])])) == '[{"array": ["<f8", [1], "AAAAAAAA8D8="]}]'


def test_bytes_follow_their_line_and_count_towards_its_limit():
    content = b'{"a":{"<bytes>":2},"b":[{"<bytes>":0},{"<bytes>":1}]}\n\n\x00\xff'
    assert received(content + b"{}\n", len(content)) == {"a": b"\n\x00", "b": [b"", b"\xff"]}
    with pytest.raises(Malformed):
        received(content, len(content) - 1)
    with pytest.raises(EOFError):
        received(content[:-1])


@pytest.mark.parametrize("size", ["-1", "1.0", "true", '"1"', str(10**30)])
def test_a_number_of_bytes_that_cannot_be_is_refused(size):
    with pytest.raises(Malformed):
        received(b'{"a":{"<bytes>":%s}}\nxyz' % size.encode(), 1000)


def test_scripts_have_one_key_just_if_their_arguments_are_the_same():
    def key(*arguments):
        return Script(arguments=encode(list(arguments))).key

    word = "".join(["a", "b"])
    assert key(W, W, word, word) == key(W.copy(), W + 0, "ab", "".join(word))
    unlike = [1, 1.0, True, "1", [1], (1,), 0.0, -0.0, W, W.astype("f4"), W.reshape(3, 1), list(W)]
    assert len(set(map(key, unlike))) == len(unlike)


@pytest.mark.parametrize("item", [0.5, 1])
def test_a_long_list_counts_towards_the_limit(item):
    with pytest.raises(TooLarge):
        encode([item] * 200_000)
    with pytest.raises(Malformed):
        decode([item] * 400_000)


@given(JSON)
def test_any_message_is_plain_data_or_refused(data):
    with contextlib.suppress(Malformed):
        assert isinstance(decode(data), None | int | float | str | list | tuple | set | dict | np.ndarray | Opaque)


@given(PLAIN, st.sampled_from([0.123456, W + 0.123, Fit(W + 0.123, 0.5), {"a": 0.123456}, "some label"]))
def test_any_answer_gets_a_sentence_and_never_breaks_the_suite(answer, expected):
    with pytest.raises(Mismatch, match=r"[.?]$"):
        compare(through_pipe(answer), expected, Tolerance(relative=0, absolute=0))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ([1, 2, 3], W),
        ((1.0, np.float32(2), np.array(3)), W),
        (W.astype(object), W),
        (W.astype(complex), W),
        (W * (1 + 5e-6), W),
        (np.array([1 + 1e-6, 1e-6, 1]), np.array([1.0, 0, 1])),
        (np.array(0.5), 0.5),
        (Fraction(1, 2), 0.5),
        (3.0, 3),
        ([W, 1], Fit(W, 1.0)),
        (frozenset("ab"), {"b", "a"}),
        (("a", "b"), ["a", "b"]),
        ([3**50, 1], [3**50, 1]),
        (np.True_, True),
    ],
)
def test_lenient_on_form(answer, expected):
    assert agree(through_pipe(answer), expected, Tolerance())


@pytest.mark.parametrize(
    ("answer", "expected", "message"),
    [
        (None, W, "returned None"),
        (iter(W), W, "object of type `iterator`"),
        ("0.5", 0.5, "but is a string"),
        (1.0, np.ones(3), r"should be an array of shape \(3,\), but is a single number"),
        (W[:, None], W, r"is an array of shape \(3, 1\)"),
        (np.array([0.5]), 0.5, "should be a single number"),
        ([1, [2], 3], W, "list of 3 items"),
        (W, Fit(W, 1.0), r"the tuple `\(w, b\)`"),
        ((W + 1, [1.0]), Fit(W, 1.0), "`b` should be a single number"),
        ({"b": 1}, {"a": 1.0}, "no key `'a'`"),
        ([1, np.nan, 3], W, r"Entry \[1\] should be 2, but is NaN"),
        (np.inf, 1e300, "but is inf"),
        (W * (1 + 1e-4), W, "wrong in 3 of 3"),
        ({"a": 1, "b": 0}, {"a": 1}, "should not have the key `'b'`"),
        ({"a"}, {"a", "b"}, "should be {'a', 'b'}, but is {'a'}"),
        (3**50 + 1, 3**50, "should be 7"),
        ([2**60 + 1], [2**60], "wrong in 1"),
        (np.nan, 3, "should be 3"),
        (1_000_001, 1_000_000, "should be 1000000, but is 1000001"),
    ],
)
def test_strict_on_shape_and_value(answer, expected, message):
    with pytest.raises(Mismatch, match=message):
        compare(through_pipe(answer), expected, Tolerance())

"""Numbers and letters as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingrade.grading.exam.scoring import score_letters, score_numbers, score_text
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.exam.answers import find_answer
from lingrade.notebooks.exam.paper import Option, Question
from lingrade.notebooks.exam.typed import read_letters, read_numbers

OPTIONS = ["A larger λ", "The mean", "2", "None of these"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        *((text, [0.75]) for text in ["0.75", ".75", "3/4", '"3/4"', "0,75", "“0,75”", "75%", "'75 %'", "¾", "[0.75]"]),
        *((text, [0.75]) for text in ["7.5e-1", "1 - 1/4", "R2 = 0.75", "≈ 0.75", "3/2^2", "3/np.sqrt(16)", "3/√16"]),
        *((text, [-2]) for text in ["-2", "\u22122", "-2.0", "- 2", "-02", "(-2)"]),
        *((text, [1, -2.5]) for text in ["1, -2.5", "(1,-2.5)", "[1, -5/2]", '"1 -2.5"', "1; -2,5", "w=1, b=-2.5"]),
        ("(np.array([1, 2]), 3)", [1, 2, 3]),
        ("1,2", [1, 2]),
        *((text, [0.75, -2]) for text in ["0,75, -2", "(0,75 -2,0)"]),
        ("100.05", [100.05]),
    ],
)
def test_numbers(text, numbers):
    assert read_numbers(text, len(numbers)) == pytest.approx(numbers)


@pytest.mark.parametrize(
    "text", ["1,000", "1, 2", "1 1/2", "1½", "2²", "half", "1/0", "9**9**9", "1e999", "True", "x", "(" * 200]
)
def test_what_is_doubtful_is_not_guessed_at(text):
    assert read_numbers(text, 1) is None


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        *(
            (text, "b")
            for text in ['"b"', '"B "', "b", "'(b)'", "b)", '["b"]', '"the mean"', "(b) The mean", "Option B"]
        ),
        *((text, "ac") for text in ['"a, c"', '["c", "a"]', "a, c", '"AC"', '"a and c"', "{'a', 'c'}", '"a;c"', "a+c"]),
        ('"a larger λ"', "a"),
        *((text, None) for text in ['"e"', "2", '"a or c"', '"not b"', '"add"', "?"]),
    ],
)
def test_letters(text, letters):
    assert read_letters(text, OPTIONS) == (letters and set(letters))


@given(st.text(alphabet="0123456789,.;/%()[]-+*^ e√abw=\"'\n½", max_size=14))
def test_any_text_is_read_or_refused(text):
    assert all(abs(number) < float("inf") for number in read_numbers(text, 2) or ())
    assert (read_letters(text, OPTIONS) or set()) <= set("abcd")


def question(kind, **fields):
    return Question(name="q", kind=kind, source="", statement="", key="", **fields)


@pytest.mark.parametrize(
    ("given", "score", "diagnosis"),
    [
        *(([value], 2, None) for value in (0.67, 0.66, 2 / 3, 0.667)),
        *(([value], 0, None) for value in (0.68, 0.65, -0.67)),
        ([0.7], 0, "rounded too far"),
        ([0.33], 0, "Upside down"),
        ([0.67, 1], 0, "asks for 1 number"),
    ],
)
def test_rounding_and_slips(given, score, diagnosis):
    result = score_numbers(question("number", values=[2 / 3], decimals=2, slips={"Upside down": [1 / 3]}), given, 2)
    assert result.score == score and (diagnosis in result.diagnosis if diagnosis else result.diagnosis is None)


def test_an_exact_answer_has_no_leeway_of_a_whole_step():
    assert score_numbers(question("number", values=[0.5], decimals=2), [0.51], 2).score == 0
    assert score_numbers(question("number", values=[6], decimals=0), [6.4], 2).score == 0


@pytest.mark.parametrize(("given", "score"), [("ab", 6), ("a", 3), ("abc", 4), ("ac", 1), ("acd", 0), ("abcde", 0)])
def test_select_all(given, score):
    options = [Option(text=letter, right=letter in "ab") for letter in "abcde"]
    assert score_letters(question("select_all", options=options), set(given), 6).score == score


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (["x_q1 = 1", "x_q1 = 2"], "2"),
        (["x_q1 = 3", "x_q1 = None"], "3"),
        (["x_q1 = [\n  1,  # first\n  2]\nprint(x_q1)"], "[\n  1,  \n  2]"),
        (["x_q1 =\nx_q10 = 5"], "x_q10 = 5"),  # no number, so a person decides
        (["x_q1 = None  # b"], "b"),
        (["x_q1 = None", "0.4"], "0.4"),
        (["x_q1 = None"], None),
        (["x_q1 = "], None),
    ],
)
def test_where_the_answer_is_found(cells, text):
    paper = [Cell(1, "markdown", "Asked."), Cell(2, "code", "x_q1 = None", "q1")]
    handed_in = [paper[0], *(Cell(number, "code", source) for number, source in enumerate(cells, 2))]
    found = find_answer("x_q1", "q1", handed_in, paper)
    assert (found and found.text) == text


@pytest.mark.parametrize(
    ("text", "score"),
    [
        *((text, 2) for text in ["w = 3, b = -1", "b = -1, w = 3", "b=-1; w=3", '"b = -1 and w = 3"', "b = -1\nw = 3"]),
        *((text, 2) for text in ["(b = -1, w = 6/2)", "B = -1,0, W = 3,0", "slope = 3, height = -1"]),
        *((text, 0) for text in ["-1, 3", "w = -1, b = 3", "b = -2, w = 3", "height = -2, slope = 3"]),
        *((text, None) for text in ["height = -1, slope = 3", "b = 3, w = -1"]),
    ],
)
def test_labelled_numbers_are_read_by_their_labels(text, score):
    asked = question("number", values=[3, -1]).model_copy(update={"statement": "Start at $b = 0$. Find $w$, then $b$."})
    result = score_text(asked, text, 2)
    assert (result and result.score) == score


def test_a_label_may_have_a_subscript_or_several_numbers():
    asked = question("number", values=[1, 2, 3]).model_copy(update={"statement": "Of $w$, find $w_1$, $w_2$ and $b$."})
    assert [score_text(asked, text, 2).score for text in ("b = 3, w2 = 2, w_1 = 1", "b = 3, w = (1, 2)")] == [2, 2]


@pytest.mark.parametrize("cell", ["x_q1 = b = -1, w = 3", "x_q1 = None\nb = -1, w = 3", "b = -1\nw = 3"])
def test_labelled_numbers_need_no_quotes(cell):
    paper = [Cell(1, "markdown", "Find $w$, then $b$."), Cell(2, "code", "x_q1 = None", "q1")]
    found = find_answer("x_q1", "q1", [paper[0], Cell(2, "code", cell, "q1")], paper)
    asked = question("number", values=[3, -1]).model_copy(update={"statement": paper[0].source})
    assert score_text(asked, found.text, 2).score == 2

"""Like answers together. The answers here are model-written."""

import base64
import itertools
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from like_answers import measure

from lingrade.reports.marking.alike import Arrangement, arrange

PAIRS = [
    ("The penalty shrinks the weights towards zero.", "the penalty shrinks all the weights towards zero"),
    (r"$\hat w = (X^\top X + \lambda I)^{-1} X^\top y$", r"$w = (X^\top X + \lambda I)^{-1} X^\top y$"),
    ("正则化使权重变小从而降低模型的方差", "正则化使权重变小因此降低模型的方差"),
    ("Штраф уменьшает веса модели", "штраф уменьшает все веса модели"),
    ("def fit(X, y):\n    return np.linalg.solve(X, y)", "def fit(X, y):\n\treturn np.linalg.solve(X, y)  # ok"),
]


def noise(seed, size):
    return base64.b64encode(random.Random(seed).randbytes(size)).decode()


def test_no_answers_and_one():
    assert arrange([]) == Arrangement([], [])
    assert arrange([""]) == Arrangement([0], [[]])


def test_rewordings_follow_each_other_and_are_offered_in_any_script():
    firsts, seconds = zip(*PAIRS, strict=True)
    arrangement = arrange(firsts + seconds)
    for first, second in enumerate(range(len(PAIRS), 2 * len(PAIRS))):
        assert abs(arrangement.order.index(first) - arrangement.order.index(second)) == 1
        assert (arrangement.nearest[first], arrangement.nearest[second]) == ([second], [first])


def test_a_group_is_the_twenty_most_similar_with_each_text_once():
    whole = noise(0, 150)
    shortened = [whole[:-cut] for cut in range(30, 0, -1)]
    assert arrange([whole, *shortened, *shortened, whole]).nearest[0] == list(range(30, 10, -1))


def test_half_an_answer_is_not_offered_with_the_whole():
    half = "The penalty shrinks the weights."
    assert arrange([half, f"{half} So variance falls, but bias grows with lambda."]).nearest == [[], []]


def test_case_and_spacing_do_not_count_but_a_digit_does():
    assert arrange(["No  bias", "no\nBIAS ", "3", "4", "", " \n"]).nearest == [[1], [0], [], [], [5], [4]]


def test_long_answers_are_not_alike_for_their_length_or_their_start():
    start = f"![](data:image/png;base64,{noise(0, 6000)}"
    texts = [start + noise(1, 2_000_000), start + noise(2, 2_000_000), *(noise(seed, 2900) for seed in range(3, 9))]
    assert arrange(texts).nearest == [[]] * len(texts)


def test_memory_does_not_grow_with_the_length_of_answers():
    texts = [noise(seed, 300_000) for seed in range(100)]
    tracemalloc.start()
    try:
        arrange(texts)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < sum(map(len, texts)) / 2


@given(st.lists(st.text("ab \0é字\ud800", max_size=8) | st.text()), st.randoms(use_true_random=False))
def test_any_texts_are_each_placed_once_whatever_order_they_came_in(texts, rng):
    texts = texts + texts[::2]
    arrangement = arrange(texts)
    assert sorted(arrangement.order) == list(range(len(texts)))
    placed = [texts[index] for index in arrangement.order]
    assert len(list(itertools.groupby(placed))) == len(set(texts))
    for text, group in zip(texts, arrangement.nearest, strict=True):
        assert len({text, *(texts[other] for other in group)}) == len(group) + 1
    rng.shuffle(texts)
    assert [texts[index] for index in arrange(texts).order] == placed


def test_the_benchmark_counts_copies_apart():
    (right, reworded), (wrong, _) = PAIRS[:2]
    assert measure([(right, "2"), (wrong, "0"), (reworded, "2"), (right, "2"), (right, "1")]) == pytest.approx(
        {"answers": 5, "distinct": 3, "copies": 2, "copies same": 1}
        | {"steps": 2, "steps same": 1, "shuffled same": 2 / 3}
        | {"with a group": 2, "offered": 2, "offered same": 2, "random same": 1}
    )

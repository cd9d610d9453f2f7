from hypothesis import given
from hypothesis import strategies as st

from lingrade.notebook.parse import Broken, parse_cell

GOOD = "@cache\ndef answer(x):\n    '''β\nat the margin\n'''\n    return (x\n% 2)"
JUNK = st.lists(
    st.sampled_from(["(", "]", "'", " ", "x", "=", "%", "!", "?", ":", "\n", "\t", "def f", "if", "\x0c", "é", "#"])
).map("".join)


@given(JUNK, JUNK)
def test_a_definition_survives_whatever_surrounds_it(above, below):
    source = f"x = 1\n{above}\n{GOOD}\ny{below}"
    (answer,) = (part for part in parse_cell(1, source) if "answer" in part.binds)
    assert not isinstance(answer, Broken)
    assert answer.source == GOOD
    assert source.split("\n")[answer.line - 1] == "@cache"


@given(st.text(max_size=60))
def test_any_text_gives_parts_within_the_cell(source):
    source = source.encode("utf-8", "replace").decode().replace("\r", "\n")  # as intake does
    assert all(1 <= part.line <= source.count("\n") + 2 for part in parse_cell(1, source))


def test_statements_on_one_line_are_told_apart():
    assert [(s.source, set(s.binds), set(s.reads)) for s in parse_cell(1, "é = 'β'; b = [c for c in é]")] == [
        ("é = 'β'", {"é"}, set()),
        ("b = [c for c in é]", {"b"}, {"é"}),
    ]

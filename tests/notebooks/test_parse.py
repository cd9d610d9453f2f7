import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingrade.notebooks.code.newer import in_older_syntax
from lingrade.notebooks.code.parse import Broken, parse_cell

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


@pytest.mark.parametrize(
    ("source", "binds", "reads"),
    [
        ("a = [x for x in b]", "a", "b"),
        ("a = {k: v for k, v in b if c}, {x for x in d}", "a", "b c d"),
        ("a = [(y := x) for x in b]", "a y", "b"),
        ("def f():\n    return [x for x in b], x", "f", "b x"),
        ("class A:\n    n: B = [x for x in c]", "A", "c"),
        ("def f(a: pd.Series = d) -> R:\n    t: T = a", "f", "d"),
        ("a: T = b", "a", "b"),
        ("def f[T](a: T):\n    return b", "f", "b"),
        ("class A[T](B):\n    n = c", "A", "B c"),
        ('a = f"{b["k"]} {[x for x in c]}"', "a", "b c"),
        ("try:\n    a = b\nexcept C, D:\n    pass", "a", "b C D"),
    ],
)
def test_names_are_the_same_under_every_python(source, binds, reads):
    (statement,) = parse_cell(1, source)
    assert (statement.binds, statement.reads) == (set(binds.split()), set(reads.split()))


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ('f"{d["k"]:.2f} {{}}"', "1.50 {}"),
        ("f'{'\\t'.join(d)!r}'", "'k'"),
        ('f"{f"{d["k"]}":>{len("four")}}"', " 1.5"),
        ('("a" f"{d["k"] != 1}"\n  "c")', "aTruec"),
        ('f"{d["k"]=}"', 'd["k"]=1.5'),
        ('f"{d[\n  "k"  # the key\n]}"', "1.5"),
        ('rf"\\d{d["k"]}" + "#" if"x"else 0', "\\d1.5#"),
    ],
)
def test_newer_f_strings_keep_their_value_and_lines(source, value):
    older = in_older_syntax(source)
    assert eval(older, {"d": {"k": 1.5}}) == value
    assert older.count("\n") == source.count("\n")


@pytest.mark.parametrize("source", ['f"{}"', 'f"{a"', 'f"{a b}"', 'f"{a!x}"', 'print "a"', "def f[T(a): pass"])
def test_a_typo_is_no_newer_syntax(source):
    assert [type(part) for part in parse_cell(1, source)] == [Broken]

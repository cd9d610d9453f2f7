"""Pairs of unusually similar submissions."""

import random
import re

import pytest
from kit import EXERCISES, TEMPLATE, handout, solved

from lingrade.records.results import ExerciseResult, Result
from lingrade.reports.grades.grade import Grade
from lingrade.reports.pages import template
from lingrade.reports.similarity import pairs
from lingrade.reports.similarity.pairs import similar_pairs
from lingrade.suite.catalogue import load_catalogue

SOLUTIONS = {name: solved().code(name) for name in EXERCISES}
ODD = {
    "standardize": """\
def standardize(X_train, X_test):
    both = np.vstack([X_train, X_test]) * 1.0
    cut = len(both) - len(X_test)
    for col in range(both.shape[1]):
        seen = sorted(both[:cut, col])
        centre = sum(seen) / cut
        spread = (sum(v * v for v in seen) / cut - centre * centre) ** 0.5
        both[:, col] = both[:, col] / spread - centre / spread
    return both[:cut], both[cut:]""",
    "normal_equation": """\
def normal_equation(X, y):
    rows = np.array([[1.0, *row] for row in X])
    table = np.hstack([rows.T @ rows, (rows.T @ y).reshape(-1, 1)])
    for k in range(len(table)):
        table[k] = table[k] / table[k][k]
        for other in set(range(len(table))) - {k}:
            table[other] -= table[other][k] * table[k]
    return table[1:, -1], table[0][-1]""",
    "r_squared": """\
def r_squared(y_true, y_pred):
    gaps = [(a - b) ** 2 for a in y_true for b in y_true]
    total = sum(gaps) / (2 * len(y_true))
    return (total - sum(map(lambda e: e * e, y_true - y_pred))) / total""",
}
DISGUISED = {
    **ODD,
    "standardize": '''\
def standardize(A, B):
    """My own work."""
    Z = 1. * np.vstack( [A,B] )  # stack them
    n = Z.shape[0]-B.shape[0]
    width = Z.shape[1]
    for j in range(width):
        xs = sorted(Z[:n, j])
        second = sum(x*x
                     for x in xs) / n
        mu = sum(xs) / n
        sd = (second - mu*mu)**.5
        Z[:, j] = Z[:, j]/sd - mu/sd
    return Z[:n], Z[n:]''',
    "normal_equation": ODD["normal_equation"].replace("table", "M").replace("rows", "design"),
    "r_squared": ODD["r_squared"].replace("gaps", "d").replace("total", "tss"),
}
ESSAY = (
    "Picture two clerks who keep the very same ledger: the auditor can learn what they owe together, but never who "
    "owes which part, so the matrix has no inverse and any split of the weight fits the houses just as well as any "
    "other split does, until we send one of the clerks home for good."
)


def grade(student, code=(), written="", other=(), behaviour=None, diagnosis=None, **fields):
    exercises = {
        name: ExerciseResult(score=1, max_score=1, status="passed", message="", code=source)
        for name, source in (SOLUTIONS | dict(code)).items()
    }
    for name in behaviour or ():
        exercises[name].status, exercises[name].behaviour, exercises[name].diagnosis = "wrong", name, diagnosis
    result = Result(
        student=student, status="graded", exercises=exercises, written={"duplicate_column": written}, other_code=other
    )
    return Grade(student, "graded", 7, **{"author": student, "result": result, **fields})


def compare(*grades, size=15):
    """In a class whose other members wrote the solutions."""
    everyone = [*grades, *(grade(f"plain-{number}") for number in range(size - len(grades)))]
    return similar_pairs(TEMPLATE.assignment("hw1"), {each.student: each for each in everyone})


def listed(*grades, size=15):
    return [sorted([*pair.students, *pair.ring]) for pair in compare(*grades, size=size).pairs]


def test_a_disguise_changes_nothing():
    (verbatim,) = compare(grade("ann", ODD), grade("bob", ODD)).pairs
    (disguised,) = compare(grade("ann", ODD), grade("bob", DISGUISED)).pairs
    assert disguised.students == ("ann", "bob")
    names = "They chose the same unusual names for variables. Seen in no other submission."
    lines = "They typed the same lines, character for character. Seen in no other submission."
    assert {*disguised.reasons, names, lines} == set(verbatim.reasons)
    assert "Their code for `standardize` shares unusual steps. Seen in no other submission." in disguised.reasons
    ann, bob = next(each.sides for each in disguised.comparisons if each.title == "`standardize`")
    assert ann.marked == set(range(2, 10))
    assert bob.marked >= {3, 4, 7, 8, 10, 11, 12, 13} and not bob.marked & {1, 2}


def test_the_courses_own_answers_and_stubs_are_ordinary():
    variants = load_catalogue(TEMPLATE.root, "hw1")
    alternatives = {v.exercise: handout().use(v).code(v.exercise) for v in variants if not v.explanation}
    mistakes = {v.exercise: handout().use(v).code(v.exercise) for v in variants if v.explanation}
    stubs = {name: handout().code(name) for name in EXERCISES}
    twins = [grade(f"{n}{twin}", code) for n, code in enumerate([alternatives, mistakes, stubs]) for twin in "ab"]
    assert listed(*twins) == []


def test_one_liners_count_for_nothing_even_in_a_small_class():
    short = {name: f"def {name}(a, b):\n    return np.tanh(a / {n + 2}) + b" for n, name in enumerate(EXERCISES)}
    assert listed(grade("ann", short), grade("bob", short)) == []


def test_an_answer_that_many_share_counts_for_nothing():
    popular = {"standardize": ODD["standardize"]}
    assert listed(*(grade(f"s{number}", popular) for number in range(6))) == []


def test_a_group_is_not_a_pair():
    ann = grade("ann", ODD, partners=("bob",))
    bob = Grade("bob", "graded", 7, author="ann", partners=("ann",), result=ann.result)
    assert listed(ann, bob) == []
    assert listed(ann, grade("bob", ODD, partners=("ann",))) == []
    assert listed(ann, bob, grade("cat", ODD)) == [["ann", "cat"]]


@pytest.mark.parametrize("members", [4, 9, 200])
def test_a_ring_is_one_entry_however_large(members):
    ring = [grade(f"s{number:03}", DISGUISED if number % 2 else ODD) for number in range(members)]
    assert listed(*ring) == [[each.student for each in ring]]


def test_a_ring_is_found_though_each_wrote_their_own_essay():
    essays = (" ".join(random.Random(number).choices(ESSAY.split(), k=80)) for number in range(9))
    ring = [grade(f"s{number}", ODD, essay) for number, essay in enumerate(essays)]
    assert listed(*ring) == [[each.student for each in ring]]


def test_a_few_may_share_one_long_essay():
    assert listed(*(grade(student, written=ESSAY) for student in "abcd")) == [list("abcd")]


def test_one_long_function_is_enough():
    ann, bob = ({"standardize": side["standardize"]} for side in (ODD, DISGUISED))
    assert listed(grade("ann", ann), grade("bob", bob), size=300) == [["ann", "bob"]]


def test_a_rare_mix_of_common_steps_counts():
    def solution(number):
        """Half of the class has each step."""
        steps = random.Random(number).sample(range(40), 20)
        return {"r_squared": "def r_squared(a, b):" + "".join(f"\n    print(a[{step}] - b[{step}])" for step in steps)}

    everyone = [grade(f"s{number}", solution(number)) for number in range(40)]
    assert listed(*everyone) == []
    assert listed(*everyone, grade("twin", solution(7))) == [["s7", "twin"]]


def test_the_reason_says_how_many_others_have_it():
    others = [grade(student, {"r_squared": ODD["r_squared"]}) for student in ("cat", "dan")]
    reasons = compare(grade("ann", ODD), grade("bob", ODD), *others, size=60).pairs[0].reasons
    assert "Their code for `r_squared` shares unusual steps. Seen in 2 other submissions." in reasons


def test_a_class_of_none_or_one_has_no_pairs():
    assert listed(size=0) == listed(grade("ann", ODD), size=1) == []


def test_broken_code_is_compared_by_its_lines():
    ann, bob = ({name: code.replace("):\n", ")\n", 1) for name, code in side.items()} for side in (ODD, ODD))
    bob = {name: code.replace("both", "Z").replace("table", "M") for name, code in bob.items()}
    junk = ["\0", "(" * 5000, "x = " + "1+" * 3000 + "1", "'''", "x = 0x" + "f" * 9000, "x = 1e999"]
    assert listed(grade("ann", ann), grade("bob", bob), grade("cat", other=junk)) == [["ann", "bob"]]


def test_long_written_answers_count_but_not_short_ones_or_the_question():
    assert listed(grade("ann", written=ESSAY), grade("bob", written=ESSAY.upper().replace(", ", "\n"))) == [
        ["ann", "bob"]
    ]
    question = max(("".join(c["source"]) for c in handout().notebook["cells"] if c["cell_type"] == "markdown"), key=len)
    for text in (question, "The matrix is singular, so there is no unique solution."):
        assert listed(grade("ann", written=text), grade("bob", written=text)) == []


def test_the_same_unexplained_wrong_results_count():
    (pair,) = compare(*(grade(student, behaviour=EXERCISES[:6]) for student in ("ann", "bob"))).pairs
    assert len(pair.comparisons) == 6 and all("the same wrong results" in reason for reason in pair.reasons)
    assert listed(*(grade(student, behaviour=EXERCISES[:6], diagnosis="Known.") for student in ("ann", "bob"))) == []


def test_the_order_of_the_class_makes_no_difference():
    grades = [grade("ann", ODD), grade("bob", DISGUISED), grade("cat", ODD, ESSAY), grade("dan", written=ESSAY)]
    assert compare(*grades) == compare(*reversed(grades))


def test_helpers_are_found_in_any_cell_and_order(course):
    helpers = [re.sub(r"def (\w+)", r"def my_\1", code) for code in ODD.values()]
    ann, bob = solved(), solved()
    for ours, theirs in zip(helpers, reversed(helpers), strict=True):
        ann.add_cell(ours)
        bob.add_cell(theirs.replace("my_", "helper_"), position=2)
    for student, draft in {"ann": ann, "bob": bob, "cat": solved(), "dan": solved()}.items():
        course.submit(student, draft)
    assert "other_code" not in course.grade()["ann"]
    grades = course.grades()
    assert grades["ann"].result.other_code == helpers and grades["cat"].result.other_code == []
    (pair,) = similar_pairs(TEMPLATE.assignment("hw1"), grades).pairs
    assert pair.students == ("ann", "bob")
    assert [comparison.title for comparison in pair.comparisons] == ["Helpers and other added code"]


def test_the_page_keeps_text_as_text_and_names_those_left_out(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_SHOWN", 1)
    code = {name: f"{source}  # <script>" for name, source in ODD.items()}
    other = " ".join(reversed(ESSAY.split()))
    twins = [grade(student, code, f"<script>{ESSAY}") for student in ("<script>ann", "bob")]
    page = template("similar.html").render(similar=compare(*twins, grade("cat", (), other), grade("dan", (), other)))
    assert "<script" not in page and "&lt;script&gt;ann and bob" in page
    assert "similarity is not proof" in page and 'class="line marked"' in page
    assert "Left out: 1 weaker pair" in page and "cat, dan" in page

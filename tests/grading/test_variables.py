"""What the kinds of answer need beyond the common cases: seeds, modules, chains of stand-ins, and objects."""

import json
import zipfile

import pytest
from small_course import Small, scores_lost, solution

from lingrade.notebooks.exam.layout import filled_in
from lingrade.records.course import open_course
from lingrade.records.papers import read_papers
from lingrade.records.roster import Student, save_roster

SETTINGS = """Assignment(
    title="", forbidden=("statistics",), limits=Limits(statement_seconds=0.2, call_seconds=1, exercise_seconds=4),
    exercises=dict.fromkeys(
        "sample clean table train total Spread width tags counts made three".split(), Exercise(points=2)
    ),
)"""
SPREAD = """class Spread:
    def __init__(self, values):
        self.values = list(values)

    def variance(self):
        {}

    def deviation(self):
        {}
"""
VARIANCE, DEVIATION = "return np.var(self.values)", "return self.variance() ** 0.5"
BODY = "### BEGIN SOLUTION\n        {}\n        ### END SOLUTION"
CELLS = [
    "import numpy as np\nimport pandas as pd\nfrom scipy import sparse\nfrom tools import load",
    "np.random.seed(7)",
    solution("sample = np.random.rand(3)"),
    "def clean(frame):\n    ### BEGIN SOLUTION\n    return frame.dropna()\n    ### END SOLUTION",
    solution("table = clean(load())"),
    solution("train, rest = table[:3], table[3:]"),
    solution("total = train.x.sum() - rest.x.sum()"),
    SPREAD.format(BODY.format(VARIANCE), BODY.format(DEVIATION)),
    solution("width = Spread(table.x).deviation()"),
    "def tags(names, *, mark='#'):\n    ### BEGIN SOLUTION\n    return np.char.add(mark, names)\n    ### END SOLUTION",
    "def counts(matrix):\n    ### BEGIN SOLUTION\n    return matrix.T @ matrix\n    ### END SOLUTION",
    "def made(f):\n    ### BEGIN SOLUTION\n    return lambda x: f(f(x))\n    ### END SOLUTION",
    "def three():\n    ### BEGIN SOLUTION\n    return 3\n    ### END SOLUTION",
]
TESTS = '''from scipy import sparse

def for_each(*names, mark=pytest.mark.exercise):
    return pytest.mark.parametrize("name", [pytest.param(name, marks=mark(name)) for name in names])

@for_each("sample", "three")
def test_constant(check, name):
    """Is right."""
    check.matches_reference()

@for_each("table", "train", "total", "width")
def test_variable(check, name):
    """Is right on any data."""
    check.matches_reference()
    check.with_hidden_data().matches_reference()

@pytest.mark.exercise("clean")
def test_clean(check, rng):
    """Drops the rows that lack a value."""
    for rows in (5, 9):
        check.matches_reference(pd.DataFrame({"x": [np.nan, *rng.normal(size=rows)], "y": [*"a" * rows, None]}))

@pytest.mark.exercise("Spread")
@for_each("variance", "deviation", mark=pytest.mark.method)
def test_spread(check, rng, name):
    """Is right."""
    check.of(check.call(rng.normal(size=6)), name).matches_reference()

@pytest.mark.exercise("tags")
def test_tags(check):
    """Marks each name."""
    check.matches_reference(np.array(["ant", "bee"]), mark="@")
    check.matches_reference(np.array([["cat"]]))

@pytest.mark.exercise("counts")
def test_counts(check, rng):
    """Multiplies."""
    for side in (20, 100_000):
        check.matches_reference(sparse.csr_array((rng.normal(size=9), rng.integers(0, 20, (2, 9))), (side, side)))

@pytest.mark.exercise("made")
def test_made(check, rng):
    """Applies it twice."""
    for shift in rng.normal(size=2):
        check.of(check.call(lambda x: 2 * x + shift)).matches_reference(1.5)

@mistake("total", "The rest is added.")
def added(train, rest):
    return train.x.sum() + rest.x.sum()
'''
TOOLS = "import pandas as pd\nDATA = pd.read_csv('data/points.csv')\ndef load():\n    return DATA.copy()\n"
FILES = {
    "source/hw/tools.py": TOOLS,
    "source/hw/data/points.csv": "x,y\n1.5,a\n,b\n4,c\n8,\n3,d\n9,e\n7.25,f\n",
    "autograder/hw/hidden/data/points.csv": "x,y\n2,a\n6,b\n,c\n1,z\n30,d\n5,e\n",
}
BUSY = "import time\nend = time.process_time() + 0.8\nwhile time.process_time() < end: pass\n"
CASES = {
    "right": ({}, {}),
    "slower than a statement may be": ({"total": BUSY + "total = train.x.sum() - rest.x.sum()"}, {}),
    "endless": ({"total": "total = 0\nwhile True: total += 1"}, {"total": None}),
    "a wrong function under four variables": ({"clean": "def clean(frame):\n    return frame.fillna(0)"}, {"clean": 0}),
    "no such function": ({"clean": "def clean(frame):\n    raise NotImplementedError()"}, {"clean": 0}),
    "a wrong split, of which half is no exercise": ({"train": "train, rest = table[:2], table[2:]"}, {"train": 0}),
    "a wrong class under a variable": (
        {"Spread": SPREAD.format("return np.var(self.values, ddof=1)", DEVIATION)},
        {"Spread": 1},
    ),
    "no class": ({"Spread": "class Spread(:"}, {"Spread": 0}),
    "each method calls the other": (
        {"Spread": SPREAD.format("return self.deviation() ** 2", DEVIATION)},
        {"Spread": 1},
    ),
    "a forbidden package": ({"width": "import statistics\nwidth = statistics.pstdev(table.x)"}, {"width": 0}),
    "a known mistake": ({"total": "total = table.x.sum()"}, {"total": 0}),
    "lists of text": ({"tags": "def tags(names, mark='#'):\n    return np.char.add(mark, names).tolist()"}, {}),
    "wrong text": ({"tags": "def tags(names, *, mark='#'):\n    return np.char.add(names, mark)"}, {"tags": 0}),
    "another sparse format": ({"counts": "def counts(m):\n    return sparse.coo_matrix(m.T @ m)"}, {}),
    "a wrong sparse matrix": ({"counts": "def counts(m):\n    return m @ m.T"}, {"counts": 0}),
    "calls back without end": ({"made": "def made(f):\n    while True: f(1)"}, {"made": 0}),
    "applies it once": ({"made": "def made(f):\n    return lambda x: f(x)"}, {"made": 0}),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Small(tmp_path_factory.mktemp("variables")).make(SETTINGS, CELLS, TESTS, FILES)
    course.run("build", "hw")
    for number, (cells, _) in enumerate(CASES.values()):
        course.hand_in(number, course.answered(**cells))
    more = course.answered(total="from tools import signed\ntotal = signed(train, rest)")
    course.hand_in(
        "added-to-a-module", more, {"tools.py": f"{TOOLS}def signed(a, b):\n    return a.x.sum() - b.x.sum()"}
    )
    course.hand_in("an-old-module", course.answered(), {"tools.py": "def load():\n    return 0"})
    course.graded = course.results()
    return course


@pytest.mark.parametrize("number, case", list(enumerate(CASES.values())), ids=CASES)
def test_one_bug_costs_once(course, number, case):
    assert scores_lost(course.graded[str(number)]) == case[1]


def test_a_mistake_that_is_a_function_of_the_notebooks_variables_is_named(course):
    assert (
        course.graded[str(list(CASES).index("a known mistake"))]["exercises"]["total"]["diagnosis"]
        == "The rest is added."
    )


@pytest.mark.parametrize("student", ["added-to-a-module", "an-old-module"])
def test_the_better_of_two_versions_of_a_module_counts(course, student):
    assert scores_lost(course.graded[student]) == {}


@pytest.mark.slow
def test_check_accepts_constants_and_says_which_could_be_typed_in(course):
    said = course.run("check", "hw", "--seeds", "0", "--no-mutants").stderr
    assert (
        "everything holds" in said and said.count("if typed in") == 1 and "`sample`: no test uses hidden data" in said
    )


def one_variable(root, code, test="check.matches_reference()", files=(), settings=""):
    tests = f'@pytest.mark.exercise("x")\ndef test_x(check):\n    """Is right."""\n    {test}\n'
    settings = f"Assignment(title='', exercises={{'x': Exercise(points=1)}}, {settings})"
    course = Small(root).make(settings, ["import numpy as np", solution(code)], tests, files)
    course.run("build", "hw")
    return course


@pytest.mark.parametrize(
    "code, test, cause",
    [
        ("x = np.random.rand()", "check.matches_reference()", "without a seed"),
        ("x = np.random.default_rng().random()", "check.matches_reference()", "without a seed"),
        ("x = object()", "check.matches_reference()", "test_hw.py, line 8): an object cannot be compared"),
        (
            "import matplotlib.pyplot as plt\nx = plt.pie([1, 2])[0][0].figure",
            "check.matches_reference()",
            "only lines, points",
        ),
        ("x = 1", "check.matches_reference(3)", "test_hw.py, line 8): `x` is a variable, so it takes no arguments"),
        ("x = 1", "check.with_hidden_data({'a.csv': ''}).matches_reference()", "`a.csv` is no file that hw hands out"),
        (
            "x = 1",
            "check.call()\nsolution('x').mistake('No.', {'y': 'z'})",
            "test_hw.py, line 9: 'y' must occur exactly once",
        ),
    ],
)
def test_a_suite_that_cannot_judge_grades_nobody_and_says_why(tmp_path, code, test, cause):
    course = one_variable(tmp_path, code, test)
    (result,) = course.hand_in("ada", course.answered()).results(code=1).values()
    assert result["status"] == "not_graded" and cause in result["notes"][0]


def test_an_error_in_the_masters_solution_names_its_cell_and_line(tmp_path):
    course = one_variable(tmp_path, "x = 1")
    course.edit("source/hw/hw.ipynb", "x = 1", "x = np.one")
    (result,) = course.hand_in("ada", course.answered()).results(code=1).values()
    assert "(source/hw/hw.ipynb, cell 2, line 2): AttributeError" in result["notes"][0]


def test_a_reference_module_gives_a_variable_on_each_version_of_the_data(tmp_path):
    files = {"source/hw/n.txt": "4", "reference/own.py": "x = 2 * int(open('n.txt').read())"}
    test = "check.matches_reference()\n    check.with_hidden_data({'n.txt': '9'}).matches_reference()"
    course = one_variable(tmp_path, "x = int(open('n.txt').read()) * 2", test, files, "reference='own'")
    results = course.hand_in("right", course.answered()).hand_in("typed", course.answered(x="x = 8")).results()
    assert [scores_lost(result) for result in results.values()] == [{}, {"x": 0}]
    assert "`x` should be 18, but is 8" in results["typed"]["exercises"]["x"]["message"]


def test_a_second_guess_is_left_to_a_person(tmp_path):
    course = one_variable(tmp_path, "x = 3")
    course.hand_in("hedged", course.answered().add_cell("x = 4")).hand_in(
        "mended", course.answered(x="x = 4").add_cell("x = 3")
    )
    assert [scores_lost(result) for result in course.results().values()] == [{"x": None}, {}]


def test_a_table_may_be_as_large_as_the_right_one(tmp_path):
    course = one_variable(tmp_path, "import pandas as pd\nx = pd.DataFrame(np.arange(2e6).reshape(-1, 4))")
    assert scores_lost(course.hand_in("ada", course.answered()).results()["ada"]) == {}


def test_an_exam_has_variables_classes_rules_and_data(tmp_path):
    names = [f"{kind}_{end}" for kind in ("sum", "Box") for end in "abc"]
    cells = ["import numpy as np"]
    for name in names[:3]:
        cells += [f"## Question: {name}\nAdd up {name}.txt.", solution(f"{name} = np.loadtxt('{name}.txt').sum()")]
    for name in names[3:]:
        body = "\n        ".join(["### BEGIN SOLUTION", "return 2 * x", "### END SOLUTION"])
        cells += [f"## Question: {name}\nDouble it.", f"class {name}:\n    def get(self, x):\n        {body}"]
    tests = "".join(
        f'@pytest.mark.exercise("{name}")\ndef test_{name}(check):\n    """Is right."""\n    '
        + (f"check.with_hidden_data({{'{name}.txt': '5 6'}}).matches_reference()\n" if "sum" in name else "")
        + (
            f"check.of(check.call(), 'get').matches_reference(3)\n"
            f"solution('{name}').mistake('Thrice.', {{'2 *': '3 *'}})\n" * ("Box" in name)
        )
        for name in names
    )
    slots = (
        f"{{'q1': Slot(kind='code', points=2, pool={names[:3]}), 'q2': Slot(kind='bug', points=3, pool={names[3:]})}}"
    )
    rules = f"dict.fromkeys({names[:3]}, Question(no_loops=True))"
    files = {f"source/hw/{folder}{name}.txt": "1 2" for name in names[:3] for folder in ("", "keys/")}
    course = Small(tmp_path).make(f"Exam(title='', minutes=9, slots={slots}, questions={rules})", cells, tests, files)
    opened = open_course(course.root)
    save_roster(opened, [Student(id=student) for student in ("key", "blank", "loop")])
    course.run("build", "hw")
    for student in ("key", "blank", "loop"):
        (paper,) = read_papers(opened.assignment("hw"), student)
        asked = paper.questions["q1"].name
        folder = course.root / "papers" / student / "hw"
        assert [path.name for path in folder.rglob("*.txt")] == [f"{asked}.txt"]
        assert "must use no loop" in paper.questions["q1"].stub
        answers = {slot: question.key for slot, question in paper.questions.items() if student != "blank"}
        answers |= {"q1": f"{asked} = sum(x for x in np.loadtxt('{asked}.txt'))"} if student == "loop" else {}
        notebook = filled_in("hw", json.loads((folder / "hw.ipynb").read_bytes()), paper, answers)
        course.write({f"submitted/{student}/hw/hw.ipynb": json.dumps(notebook)})
    lost = {student: scores_lost(result) for student, result in course.results().items()}
    assert lost == {"key": {}, "blank": {"q1": 0, "q2": 0}, "loop": {"q1": 0}}
    assert "everything holds" in course.run("check", "hw", "--seeds", "0", "--papers", "2").stderr
    course.run("deliver", "hw")
    zips = [zipfile.ZipFile(path).namelist() for path in course.root.glob("exports/hw-site/*/hw.zip")]
    assert [[name[-3:] for name in each] for each in zips] == [["ynb", "txt"]] * 3


@pytest.mark.parametrize(
    "old, new, answer, lost",
    [
        ("1/3", "3/1", "x = 3", None),
        ("Work out", "Find", "x = 0.33", 1),
        ("1/3", "1/3", "x = 3", 0),
    ],
)
def test_a_number_for_an_older_wording_is_pending_unless_it_is_right(tmp_path, old, new, answer, lost):
    settings = "Assignment(title='', exercises={'x': Exercise(points=1, kind='number')})"
    course = Small(tmp_path).make(settings, ["## Question: x\nWork out 1/3.\n- [x] 0.33\n\n> As 1 over 3."])
    course.run("build", "hw")
    text = course.answered(x=answer).content().decode()
    assert "over 3" not in text
    course.write({"submitted/ada/hw/hw.ipynb": text.replace(old, new)})
    assert scores_lost(course.results()["ada"]).get("x", 1) == lost


def test_a_suite_with_a_reference_may_read_the_courses_files(tmp_path):
    files = {"source/hw/n.txt": "4", "reference/own.py": "def f(x):\n    return 2 * x"}
    test = "check.matches_reference(int(open('source/hw/n.txt').read()))"
    tests = f'@pytest.mark.exercise("f")\ndef test_f(check):\n    """Is right."""\n    {test}\n'
    settings = "Assignment(title='', reference='own', exercises={'f': Exercise(points=1)})"
    cell = "def f(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    course = Small(tmp_path).make(settings, [cell], tests, files)
    course.run("build", "hw")
    assert scores_lost(course.hand_in("ada", course.answered()).results()["ada"]) == {}


def test_a_homeworks_number_must_round_to_its_key_and_may_be_used_again(tmp_path):
    settings = "Assignment(title='', exercises={'x': Exercise(points=1, kind='number')})"
    course = Small(tmp_path).make(settings, ["## Question: x\nWork out 200/3.\n\n- [x] 66.7"])
    course.run("build", "hw")
    cases = [("200 / 3", "", 1), ("66.79", "", 0), ("'66.7%'", "", None), ("66.7", "x = 60", 0)]
    cases += [("66.7", "x = x / 100", 1), ("66.7", "for x in range(3): pass", 1)]
    for number, (answer, later, _) in enumerate(cases):
        draft = course.draft().answer("x", f"x = {answer}")
        course.hand_in(number, draft.add_cell(later, len(draft.notebook["cells"])))
    results = course.results()
    assert [scores_lost(results[str(n)]).get("x", 1) for n in range(len(cases))] == [case[2] for case in cases]


def test_hints_name_no_key_of_the_hidden_data_and_a_plot_on_it_has_its_figure(tmp_path):
    settings = "Assignment(title='', feedback='hints', exercises=dict.fromkeys(['sizes', 'fig'], Exercise(points=1)))"
    cells = [
        "import matplotlib.pyplot as plt\nnames = open('names.txt').read().split()",
        solution("sizes = {name: len(name) for name in names}"),
        solution("fig, ax = plt.subplots()\nax.bar(names, list(map(len, names)))"),
    ]
    test = "check.with_hidden_data({'names.txt': 'ant zebra'}).matches_reference()"
    tests = "".join(
        f'@pytest.mark.exercise("{n}")\ndef test_{n}(check):\n    "Is right."\n    {test}\n' for n in ("sizes", "fig")
    )
    course = Small(tmp_path).make(settings, cells, tests, {"source/hw/names.txt": "ant bee"})
    course.run("build", "hw")
    result = course.hand_in("ada", course.answered(sizes="sizes = dict.fromkeys(names, 3)")).results()["ada"]
    assert "`zebra` should be 5" in result["exercises"]["sizes"]["message"]
    course.run("feedback", "hw")
    page = (course.root / "feedback/ada/hw/hw.html").read_text("utf-8")
    assert "zebra" not in page and "not the right value" in page and "data:image/png" in page


def test_the_assignments_module_comes_before_one_in_the_courses_folder(tmp_path):
    tests = '@pytest.mark.exercise("x")\ndef test_x(check):\n    "Is right."\n    check.matches_reference()\n'
    files = {"source/hw/utils.py": "SIZE = 1", "utils.py": "SIZE = 2"}
    settings = "Assignment(title='', exercises={'x': Exercise(points=1)})"
    course = Small(tmp_path).make(settings, ["import utils", solution("x = utils.SIZE")], tests, files)
    course.run("build", "hw")
    assert scores_lost(course.hand_in("ada", course.answered()).results()["ada"]) == {}


def test_a_table_that_the_test_judges_may_have_other_columns(tmp_path):
    cells = [
        "import pandas as pd\nraw = pd.DataFrame({'a': [1, None], 'b': [2, 3]})",
        *(solution(f"{name} = raw.fillna(0)") for name in ("free", "named")),
        "def load():\n    ### BEGIN SOLUTION\n    return raw.fillna(0)\n    ### END SOLUTION",
        "def column():\n    ### BEGIN SOLUTION\n    return load()['b']\n    ### END SOLUTION",
    ]
    bodies = {"free": "assert check.call().notna().all(axis=None)", "named": "assert check.call()['a'].notna().all()"}
    bodies |= dict.fromkeys(["load", "column"], "check.matches_reference()")
    test = '@pytest.mark.exercise("{0}")\ndef test_{0}(check):\n    "Is right."\n    {1}\n'
    settings = f"Assignment(title='', exercises=dict.fromkeys({[*bodies]}, Exercise(points=1)))"
    course = Small(tmp_path).make(settings, cells, "".join(test.format(*each) for each in bodies.items()))
    course.run("build", "hw")
    answers = {name: f"{name} = pd.DataFrame(raw.fillna(0).to_numpy())\nlook()" for name in ("free", "named")}
    answers["load"] = "def load():\n    return raw.fillna(0).set_axis([['a', 'b']], axis=1)"  # one level of several
    result = course.hand_in("ada", course.answered(**answers)).results()["ada"]
    assert scores_lost(result) == {"named": 0}
    assert result["exercises"]["named"]["message"].endswith("It has the columns `0` and `1`.")
    assert "everything holds" in course.run("check", "hw", "--seeds", "1").stderr

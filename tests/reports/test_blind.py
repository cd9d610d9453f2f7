"""Masking names in what students wrote. All the people are made up."""

import pytest

from lingrade.records.roster import Student
from lingrade.reports.marking.blind import Names, without_files

PEOPLE = [
    Student(id="zw42", first_name="Zoë", last_name="Xi", email="z.xi@example.edu", other_ids={"number": "314159"}),
    Student(id="wridge", first_name="Will", last_name="Ridge"),
    Student(id="101", first_name="明", last_name="王"),
    Student(id="long", first_name="Mary-Ann", last_name="O'Long"),
]
NAMES = Names({each.id: each for each in PEOPLE}, ordinary={"will", "Ridge", "ridge"})


@pytest.mark.parametrize(
    ("student", "text", "shown"),
    [
        ("zw42", "By Zoë Xi (zw42, 314159), z.xi@example.edu", "By [name] ([name], [name]), [name]"),
        ("zw42", "ZoeXi_hw1.pdf, zoe_xi, XI, ZOE\N{COMBINING DIAERESIS}", "[name]_hw1.pdf, [name], [name]"),
        ("zw42", "Zoe's idea", "[name]'s idea"),
        ("zw42", "With Will Ridge, wridge and O'Long, Mary-Ann.", "With [name], [name] and [name]."),
        (
            "wridge",
            "Will Ridge says that Ridge will do. Thanks, Will",
            "[name] says that Ridge will do. Thanks, [name]",
        ),
        ("101", "我是王明。", "我是[name]。"),
        ("long", "Ann or mary", "[name] or [name]"),
        ("101", "**Name:** A Stranger\nNAME = 'Some One'", "**Name: [name]\nNAME = [name]"),
        ("101", r"C:\Users\Some One\a.py, /home/some/a.py", r"C:\Users\[name]\a.py, /home/[name]/a.py"),
    ],
)
def test_a_name_is_masked(student, text, shown):
    assert NAMES.hiding([student])(text) == shown


@pytest.mark.parametrize(
    ("student", "text"),
    [
        ("zw42", r"$x_i$, $\Xi$, xi = 0.314159 + 314159.5 + 3 14159, Xilinx, a zoetrope"),
        ("long", "np.long(x)\nNames = ['a', 'b']"),
        ("zw42", "# Will\n# Ridge"),
        ("zw42", "Will it take long? Ann asked. X@w.T"),
        ("101", "101 rows\nName: price, dtype: float64\nname = 'a'"),
    ],
)
def test_what_only_looks_like_one_is_left(student, text):
    assert NAMES.hiding([student])(text) == text


def test_a_note_loses_its_file_names_and_keeps_its_code():
    note = "Graded `Zoe's final (2).ipynb`, not `a.zip/b.PY`; `np.dot` failed."
    assert without_files(note) == "Graded `[file].ipynb`, not `[file].PY`; `np.dot` failed."

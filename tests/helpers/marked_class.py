"""A small made-up class with something of each kind to mark. The answers are model-written."""

import csv
import io

from kit import handout, solved
from saved import HOSTILE_HTML, display, png

from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster

QUESTION = "duplicate_column"
ODD_ID = "Zoë <img src=x onerror=ran=1> [1]"
PEOPLE = [
    Student(id="aquill", first_name="Ada", last_name="Quill", email="ada.q@example.edu"),
    Student(id="bmarsh", first_name="Bo", last_name="Marsh"),
    Student(id="cokafor", first_name="Cyrus", last_name="Okafor"),
    Student(id="dtanaka", first_name="Daisuke", last_name="Tanaka"),
    Student(id="ereyes", first_name="Elias", last_name="Reyes"),
    Student(id="fvance", first_name="Fay", last_name="Vance"),
    Student(id="gholt", first_name="Gus", last_name="Holt"),
    Student(id=ODD_ID),
]
LIKE = "The two columns are equal, so the matrix is singular and we must drop"
FORMULAS = "As $a<b$ & `x < y && z`, a<b and c>d, says Ada Quill. I worked with Bo Marsh."
HOSTILE = (
    f"Hostile </script><script>ran=1</script><!-- {HOSTILE_HTML}\n\n![a](/beacon) [b](javascript:ran=1)\n\n"
    r"$\href{javascript:ran=1}{d}$ $\cssId{screen}{e}$ $\class{score}{f}$ $\style{background:url(/beacon)}{g}$"
)


def answering(text):
    return solved().write(QUESTION, text)


def with_outputs(draft, code, *outputs):
    draft.add_cell(code).notebook["cells"][-2]["outputs"] = list(outputs)  # the check stays last
    return draft


def marked_class(course):
    """Bo and Cyrus wrote the same, Daisuke nearly so, and Elias nothing. Fay and Gus are a group, and late."""
    policy = 'timezone="UTC", late=LatePolicy(percent_per_day=10)'
    course.without_preload().configure(course=policy, due='"2026-03-02 23:59"', groups='(("fvance", "gholt"),)')
    save_roster(open_course(course.root), PEOPLE)
    warning = {"output_type": "stream", "text": "/Users/adaq99/hw1.py:3: Warning"}
    ada = with_outputs(answering(FORMULAS), 'NAME = "A. Q."', display("image/png", png()), warning)
    course.submit("aquill", ada, "Quill homework.ipynb")
    course.submit("bmarsh", answering(f"{LIKE} one.").begin_with("r_squared", "return 0"))
    course.submit("cokafor", answering(f"{LIKE}  one.\n"))
    elsewhere = "import a_package_of_mine; return a_package_of_mine.standardize()"
    course.submit("dtanaka", answering(f"{LIKE} either.").begin_with("standardize", elsewhere))
    course.submit("ereyes", handout())
    for member in ("fvance", "gholt"):
        folder = course.submit(member, answering("Together we found twins.")).parent
        (folder / "timestamp.txt").write_text("2026-03-03 10:00:00 UTC")
    outputs = [
        display("text/html", HOSTILE_HTML),
        display("text/markdown", HOSTILE),
        display("application/javascript", "ran = 1"),
        display(
            "image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg" onload="ran=1"><image href="/beacon"/></svg>'
        ),
        {"output_type": "stream", "text": f"{HOSTILE_HTML}\ud800"},
    ]
    course.submit(ODD_ID, with_outputs(answering(HOSTILE), "show()", *outputs))
    course.grade()
    return course


def scores(course, part=QUESTION):
    """Of those whose answer has a mark, or waits for more than one."""
    found = {}
    for student, grade in course.grades().items():
        reasons = [need.reason for need in grade.needs if need.part == part and need.reason != "unmarked"]
        if reasons or (grade.parts and grade.parts[part].source == "mark"):
            found[student] = reasons[0] if reasons else grade.parts[part].score
    return found


def exported(course):
    rows = csv.DictReader(io.StringIO(course.run("export", "-o", "-").stdout.removeprefix("\ufeff")))
    return {row["student"]: row for row in rows}

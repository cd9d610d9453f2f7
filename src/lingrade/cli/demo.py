"""`lingrade demo`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from lingrade.cli.export import run_export
from lingrade.cli.feedback import run_feedback
from lingrade.cli.grade import run_grade
from lingrade.cli.terminal import say


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make it in.")] = Path("lingrade-demo"),
) -> None:
    """Make a course with a made-up class, grade a homework and an exam, and write feedback and reports."""
    from lingrade.authoring.demo import is_demo, make_demo
    from lingrade.grading.pool import only_own_code
    from lingrade.reports.class_report.write import write_term

    # An earlier demo's folder may have been given real students' work since.
    trust = nullcontext if is_demo(folder) else only_own_code
    course, names = make_demo(folder)
    say(f"The class in {course.root / 'submitted'} is made up: no real student wrote any of it.")
    for name in names:
        with trust():
            run_grade(course.assignment(name))
        run_feedback(course.assignment(name))
    run_export(course, None, course.root / "grades.csv")
    write_term(course)
    sights = {
        "A student's feedback": f"feedback/*mistakes*/{names[0]}/{names[0]}.html",
        **{f"The report on {name}": f"reports/{name}.html" for name in names},
        "An exam paper": "papers/*/*/*.html",
    }
    say("Open these in a browser:", "bold")
    for title, pattern in sights.items():
        page = min(course.root.glob(pattern), default=None)
        if page:
            say(f"{title}: {page.as_uri()}")

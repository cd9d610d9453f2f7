"""`lingrade demo`."""

from pathlib import Path
from typing import Annotated

import typer

from lingrade.cli.export import run_export
from lingrade.cli.feedback import run_feedback
from lingrade.cli.grade import run_grade


def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("lingrade-demo")) -> None:
    """Make a course with a made-up class, grade it and write its feedback."""
    from lingrade.demo import make_demo
    from lingrade.terminal import say

    course, name = make_demo(folder)
    say(f"The class in {course.root / 'submitted'} is made up: no real student wrote any of it.")
    run_grade(course, name)
    run_export(course, None, course.root / "grades.csv")
    run_feedback(course, name)
    if page := next(iter(sorted(course.root.glob(f"feedback/*mistakes*/{name}/{name}.html"))), None):
        say(f"Open this one first: {page.as_uri()}")

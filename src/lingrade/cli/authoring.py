"""The commands that make a course and prove it."""

from pathlib import Path
from typing import Annotated

import typer

from lingrade.cli.common import AnyName, CourseFolder, open_course
from lingrade.errors import UserError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Start a course of your own from the template."""
    from lingrade.scaffold import init_course
    from lingrade.terminal import say

    init_course(folder)
    say(f"Made a course in {folder.resolve()}. Its settings are in grading_config.py.")
    say("Give students only what is in release/: the rest holds the solutions.")


def build(context: typer.Context, name: AnyName = None, course: CourseFolder = None) -> None:
    """Make release/ and solutions/ from source/."""
    opened = open_course(context, course)
    names = opened.names(name)
    from lingrade.build import build
    from lingrade.terminal import say

    for each in names:
        changed = [path.relative_to(opened.root).as_posix() for path in build(opened, each)]
        say(f"{each}: updated {', '.join(changed)}." if changed else f"{each}: already up to date.")
    say("Before handing anything out, run `lingrade check`.")


def check(
    context: typer.Context,
    name: AnyName = None,
    seeds: Annotated[int, typer.Option(min=0, metavar="N", help="Other secrets to try, besides the course's.")] = 3,
    mutants: Annotated[bool, typer.Option(help="Also try automatic mutants of the reference.")] = True,
    exercise: Annotated[str | None, typer.Option(metavar="NAME", help="Only this exercise.")] = None,
    course: CourseFolder = None,
) -> None:
    """Prove that the suites accept right answers and catch wrong ones."""
    opened = open_course(context, course)
    names = [each for each in opened.names(name) if exercise in (None, *opened.assignment(each).exercises)]
    if not names:
        raise UserError(f"There is no exercise {exercise!r} in {name or 'this course'}.")
    from lingrade.check import check
    from lingrade.terminal import progress_bar, show_findings

    holds = True
    for each in names:
        with progress_bar(f"Checking {each}") as on_progress:
            findings = check(opened, each, seeds, mutants, exercise, on_progress)
        show_findings(each, findings.facts, findings.problems)
        holds = holds and not findings.problems
    raise typer.Exit(0 if holds else 1)

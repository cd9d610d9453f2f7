"""The `lingrade` command. Each command imports what it needs, so that --help is quick."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade import __version__
from lingrade.errors import UserError
from lingrade.text import count, printable

if TYPE_CHECKING:
    from lingrade.course import Course

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(help="The assignment, such as hw1.")]
AnyName = Annotated[str | None, typer.Argument(help="The assignment. Without it, all of them.")]
CourseFolder = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="The course. Without it, the current folder.")
]


def main() -> None:
    try:
        app(prog_name="lingrade")
    except UserError as error:
        sys.exit(f"Error: {printable(str(error), 2000)}")
    except OSError as error:
        sys.exit(f"Error: {printable(f'{error.filename}: {error.strerror}' if error.filename else str(error), 2000)}")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"lingrade {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    course: CourseFolder = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Release notebook homework, grade it in a sandbox, and write feedback. For course staff."""
    context.obj = course


def _open(context: typer.Context, folder: Path | None) -> "Course":
    from lingrade.course import Course

    return Course.open(folder or context.obj or Path())


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("lingrade-demo")) -> None:
    """Make a course with a made-up class, grade it and write its feedback."""
    from lingrade.demo import make_demo
    from lingrade.terminal import say

    course, name = make_demo(folder)
    say(f"The class in {course.root / 'submitted'} is made up: no real student wrote any of it.")
    _grade(course, name)
    _export(course, [name], course.root / "grades.csv")
    _feedback(course, name)
    if page := next(iter(sorted(course.root.glob(f"feedback/*mistakes*/{name}/{name}.html"))), None):
        say(f"Open this one first: {page.as_uri()}")


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Start a course of your own from the template."""
    from lingrade.scaffold import init_course
    from lingrade.terminal import say

    init_course(folder)
    say(f"Made a course in {folder.resolve()}. Its settings are in grading_config.py.")
    say("Give students only what is in release/: the rest holds the solutions.")


@app.command()
def build(context: typer.Context, name: AnyName = None, course: CourseFolder = None) -> None:
    """Make release/ and solutions/ from source/."""
    opened = _open(context, course)
    names = opened.names(name)
    from lingrade.build import build
    from lingrade.terminal import say

    for each in names:
        changed = [path.relative_to(opened.root).as_posix() for path in build(opened, each)]
        say(f"{each}: updated {', '.join(changed)}." if changed else f"{each}: already up to date.")
    say("Before handing anything out, run `lingrade check`.")


@app.command()
def check(
    context: typer.Context,
    name: AnyName = None,
    seeds: Annotated[int, typer.Option(min=0, metavar="N", help="Other secrets to try, besides the course's.")] = 3,
    mutants: Annotated[bool, typer.Option(help="Also try automatic mutants of the reference.")] = True,
    exercise: Annotated[str | None, typer.Option(metavar="NAME", help="Only this exercise.")] = None,
    course: CourseFolder = None,
) -> None:
    """Prove that the suites accept right answers and catch wrong ones."""
    opened = _open(context, course)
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


@app.command()
def grade(
    context: typer.Context,
    name: Name,
    as_json: Annotated[bool, typer.Option("--json", help="Print every result as JSON.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, help="Submissions at a time. Default: one per core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged submissions too.")] = False,
    course: CourseFolder = None,
) -> None:
    """Grade what is new or changed in submitted/."""
    _grade(_open(context, course), name, as_json, workers, force)


@app.command()
def feedback(context: typer.Context, name: Name, course: CourseFolder = None) -> None:
    """Write each student's page into feedback/."""
    _feedback(_open(context, course), name)


@app.command()
def export(
    context: typer.Context,
    name: AnyName = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: grades.csv in the course. - prints it."),
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Write the grades as CSV, a row for each student. Without NAME, for every assignment with submissions."""
    opened = _open(context, course)
    from lingrade.intake import submission_folders

    names = opened.names(name)
    _export(
        opened,
        [each for each in names if submission_folders(opened, each)] or names,
        output or opened.root / "grades.csv",
    )


def _grade(course: "Course", name: str, as_json: bool = False, workers: int | None = None, force: bool = False) -> None:
    from lingrade.grading.run import grade
    from lingrade.terminal import progress_bar, say, show_results

    start = time.monotonic()
    try:
        with progress_bar(f"Grading {name}") as on_progress:
            run = grade(course, name, workers, force, on_progress)
    except KeyboardInterrupt:
        say("Interrupted. Finished results are kept; run the command again for the rest.")
        raise typer.Exit(130) from None
    if run.results:
        show_results(name, run.results, run.fresh, time.monotonic() - start)
    else:
        say(f"Nothing to grade. Notebooks go in {course.student_folder('submitted', '<student>', name)}.")
    for warning in run.warnings:
        say(warning, "yellow")
    _warn_misplaced(course)
    if as_json:
        print(json.dumps([result.model_dump(exclude={"format", "basis"}) for result in run.results], indent=1))
    if any(result.status == "not_graded" for result in run.results):
        raise typer.Exit(1)


def _feedback(course: "Course", name: str) -> None:
    from lingrade.feedback import write_feedback
    from lingrade.terminal import say

    grades = write_feedback(course, name)
    say(f"Wrote {count(len(grades), 'page')}: {course.student_folder('feedback', '<student>', name) / name}.html")
    _warn_not_graded(name, sum(grade.status == "not_graded" for grade in grades))


def _export(course: "Course", names: list[str], output: Path) -> None:
    from lingrade.export import export_csv
    from lingrade.terminal import say

    if output.is_file() and output.suffix.lower() != ".csv":
        raise UserError(f"{output} exists and is not a .csv file, so it was not overwritten.")
    export = export_csv(course, names)
    if str(output) == "-":
        sys.stdout.buffer.write(export.content.removeprefix(b"\xef\xbb\xbf"))
    else:
        output.write_bytes(export.content)
        say(f"Wrote {output}")
    for name in names:
        counts = [f"{number} {status}" for (each, status), number in sorted(export.statuses.items()) if each == name]
        say(f"{name}: {', '.join(counts) or 'no students yet'}.")
        if export.statuses[name, "pending"]:
            say("Pending means that a person has yet to give a mark.")
        _warn_not_graded(name, export.statuses[name, "not graded"])
    _warn_misplaced(course)


def _warn_misplaced(course: "Course") -> None:
    from lingrade.intake import misplaced_notebooks
    from lingrade.terminal import say

    if misplaced := misplaced_notebooks(course):
        listed = ", ".join(map(str, misplaced[:10]))
        say(
            f"Passed over {count(len(misplaced), 'notebook')} outside submitted/<student>/<assignment>/: {listed}",
            "yellow",
        )


def _warn_not_graded(name: str, number: int) -> None:
    from lingrade.terminal import say

    if number:
        say(f"NOT GRADED, or changed since: {count(number, 'submission')}. Run `lingrade grade {name}`.", "bold red")

"""What the commands do for an exam."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import CourseFolder, course_of
from lingrade.cli.terminal import say, say_list
from lingrade.common.text import count, moment
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Exam

ExamName = Annotated[str, typer.Argument(help="The exam, such as midterm.")]


def build_exam(exam: "Exam", is_named: bool, redraw: bool, practice: int, gave: list[str]) -> None:
    """Papers go on record, so they are dealt only when the exam is asked for by name."""
    from lingrade.authoring.exam import build
    from lingrade.records.course import locked
    from lingrade.records.roster import read_roster

    if any(option.count("=") != 1 for option in gave):
        raise UserError("Write --gave as STUDENT=OTHER, where OTHER is the student whose paper they were handed.")
    changed = build.build_outline(exam)
    say(f"{exam}: its outline in release/ is {'updated' if changed else 'up to date'}.")
    if practice:
        with locked(exam.course):
            folder = build.Builder(exam).practice(practice)
        return say(f"{exam}: wrote {count(practice, 'practice paper')}, with keys, in {folder}.")
    if not is_named:
        return say(f"{exam}: for the students' papers, run `lingrade build {exam}`.")
    if not read_roster(exam.course):
        way_on = "Give `lingrade roster` the class list."
        return say(f"{exam}: NO PAPERS were built, as there is no roster. {way_on}", "yellow")
    with locked(exam.course):
        dealt = build.Builder(exam).deal(redraw, dict(option.split("=") for option in gave))
    new = len(dealt.students.get(build.NEW, []))
    say(f"{exam}: {count(dealt.papers, 'paper')}, {new} of them new, in papers/; their keys are in keys/.")
    say(f"To print them all, one-sided: exports/{exam}-papers.html. For links to mail, run `lingrade deliver {exam}`.")
    remarks = {
        build.MAKE_UP: "A fresh paper for their make-up",
        build.REDRAWN: "Redrawn; hand out the new paper",
        build.STALE: "Left as it was built, though the exam has changed. If it is not handed out yet, add --redraw",
        build.MENDED: f"The key has changed; run `lingrade grade {exam}` again",
        build.GIVEN: f"Now on record with the other's paper; run `lingrade grade {exam}` again",
    }
    for event, remark in remarks.items():
        students = dealt.students.get(event, [])
        say_list(f"{remark} ({len(students)})", students, most=10)


def deliver(
    context: typer.Context,
    name: ExamName,
    url: Annotated[str, typer.Option(metavar="BASE", help="The address that the folder will have on the web.")] = "",
    course: CourseFolder = None,
) -> None:
    """Write a folder for a web host with each student's paper at a secret address, and a table for a mail merge."""
    exam = course_of(context, course).exam(name)
    from lingrade.lms.export import papers

    done = papers.deliver(exam, url)
    say(f"{name}: {count(len(done.students), 'paper')} in {done.site}. Put that folder on the host, and nothing else.")
    say(f"The links are in {done.table}. Keep it private: whoever has a link can read that paper.")
    if not url:
        say("For whole links, add --url with the folder's address.")
    if done.removed:
        say(f"Removed {count(done.removed, 'paper')} no longer current. Replace the host's copy whole.", "yellow")
    say_list("Each make-up sitting has its own table", [table.name for table in done.make_ups], style="")
    unreachable = [student.id for student in done.students if not student.email]
    say_list(f"No email on the roster ({len(unreachable)})", unreachable)


def starts(
    context: typer.Context,
    name: ExamName,
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx table with ids or emails, and a column called Start.")],
    course: CourseFolder = None,
) -> None:
    """Record when each student began an exam, so that their time can be checked."""
    exam = course_of(context, course).exam(name)
    from lingrade.lms.collect.starts import record_starts

    done = record_starts(exam, file)
    first, last = (moment(exam.course.config.local(end(done.starts.values()))) for end in (min, max))
    say(f"{name}: recorded {count(len(done.starts), 'start')}, from {first} to {last}.")
    remarks = {
        "Replaces an earlier start": done.changed,
        "Matches nobody in the class": done.unknown,
        "Passed over, as outside their sitting": done.outside,
        "No start on record": done.lacking,
    }
    for remark, listed in remarks.items():
        say_list(f"{remark} ({len(listed)})", listed)

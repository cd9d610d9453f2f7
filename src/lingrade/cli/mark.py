"""`lingrade mark`."""

import html
import os
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import AnyName, CourseFolder, course_of
from lingrade.cli.terminal import say
from lingrade.common.text import count
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Course


def mark(
    context: typer.Context,
    name: AnyName = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port to listen on, at 127.0.0.1. Default: a free one.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address, on standard output.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Mark written answers in the browser, with nbgrader's formgrader."""
    from lingrade.records.store import private_folder

    opened = course_of(context, course)
    names = _say_what_awaits(opened, name)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with _listen(port) as listener, private_folder(opened, "mark-") as private:

        def on_ready(url: str) -> None:
            say("Mark at this address, and press Ctrl-C here when you are done:")
            print(url, flush=True)
            if not no_browser:
                _open_browser(url, Path(private))

        try:
            from lingrade.reports.marking.server import serve

            serve(opened, names[0] if len(names) == 1 else None, listener, on_ready)
        except KeyboardInterrupt:
            say("Stopped. The marks are in gradebook.db; `lingrade feedback` and `lingrade export` use them.")


def _say_what_awaits(course: "Course", wanted: str | None) -> list[str]:
    """Returns the assignments that can be marked."""
    from lingrade.records.course import locked
    from lingrade.records.gradebook.database import has_tables
    from lingrade.reports.grades.reader import read_grades

    names = []
    with locked(course):
        for assignment in course.one_or_all(wanted):
            name = assignment.name
            own = [grade for grade in read_grades(assignment).values() if grade.author == grade.student]
            stale = sum(grade.status == "not_graded" for grade in own)
            if stale:
                say(f"Not graded, or changed since: {count(stale, 'submission')}. Run `lingrade grade {name}`.", "red")
            graded = [grade for grade in own if grade.parts]
            if graded and has_tables(course):
                names.append(name)
                pending = [grade for grade in graded if grade.status == "pending"]
                waiting = sum(part.score is None for grade in pending for part in grade.parts.values())
                say(f"{name}: {count(waiting, 'answer')} to mark in {count(len(graded), 'graded submission')}.")
    if not names:
        raise UserError(f"Nothing is graded yet, so there is nothing to mark. Run `lingrade grade {wanted or 'NAME'}`.")
    return names


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UserError(f"Port {port or 0} cannot be used: {cause}. Give another, or leave out --port.") from None
    listener.setblocking(False)
    return listener


def _open_browser(url: str, private: Path) -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return  # a text browser would take over the terminal
    # Through a file, since anyone on the machine can read the browser's command line.
    page = private / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">', "utf-8")
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

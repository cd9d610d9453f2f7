"""`lingrade mark`."""

import html
import os
import shlex
import signal
import socket
import sys
import threading
import webbrowser
import zlib
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli import packs
from lingrade.cli.common import AnyName, CourseFolder, course_of
from lingrade.cli.terminal import say
from lingrade.common.text import count
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Course


class Way(StrEnum):
    question = "question"
    student = "student"


def mark(
    context: typer.Context,
    name: AnyName = None,
    files: Annotated[list[Path] | None, typer.Argument(help="With --merge: the files that packs saved.")] = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="MARKER,MARKER", help="Share out what waits, as an offline pack each, in exports/."),
    ] = None,
    by: Annotated[Way | None, typer.Option(help="How --split shares it out. Default: question.")] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Take in the marks of FILES.")] = False,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port to listen on, at 127.0.0.1. Default: a free one.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address, on standard output.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Mark answers in the browser, here or on other people's laptops."""
    if bool(files) != merge or (merge and split is not None) or (by and split is None):
        raise UserError("Write `lingrade mark NAME --split MARKER,MARKER`, or `lingrade mark NAME --merge FILE...`.")
    opened = course_of(context, course)
    if files:
        packs.merge(opened.assignment(name or ""), files)
    elif split is None:
        _serve(opened, name, port, no_browser)
    elif name:
        _say_what_awaits(opened, name)
        packs.split(opened.assignment(name), [marker.strip() for marker in split.split(",")], by is Way.student)
    else:
        raise UserError("Name the assignment to share out: lingrade mark NAME --split MARKER,MARKER")


def _serve(course: "Course", name: str | None, port: int | None, no_browser: bool) -> None:
    from lingrade.records.store import private_folder

    names = _say_what_awaits(course, name)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with _listen(course, port) as listener, private_folder(course, "mark-") as private:
        listener.setblocking(False)

        def on_ready(url: str) -> None:
            say("Mark at this address, and press Ctrl-C here when you are done:")
            print(url, flush=True)
            if not no_browser:
                _open_browser(url, Path(private))

        try:
            from lingrade.reports.marking.server import serve

            serve(course.root, names[0] if len(names) == 1 else None, listener, on_ready)
        except KeyboardInterrupt:
            say("Stopped. A page that has unsaved marks keeps them. To hand them in, start this again and open it.")


def _say_what_awaits(course: "Course", wanted: str | None) -> list[str]:
    """Returns the assignments that can be marked."""
    from lingrade.records.course import locked
    from lingrade.records.marks.rubric import check_rubrics
    from lingrade.reports.grades.reader import read_grades

    names = []
    with locked(course):
        for assignment in course.one_or_all(wanted):
            check_rubrics(assignment)
            name, grades = assignment.name, read_grades(assignment).values()
            stale = {grade.author for grade in grades if grade.status == "not_graded"}
            if stale:
                listed = count(len(stale), "submission")
                say(f"Not graded, or changed since: {listed}. Run `lingrade grade {shlex.quote(name)}`.", "red")
            graded = {grade.author for grade in grades if grade.parts}
            if graded:
                names.append(name)
                waiting = {
                    (each.author, need.part) for each in grades for need in each.needs if need.part in each.parts
                }
                say(f"{name}: {count(len(waiting), 'answer')} to mark in {count(len(graded), 'graded submission')}.")
    if not names:
        command = f"lingrade grade {shlex.quote(wanted or 'NAME')}"
        raise UserError(f"Nothing is graded yet, so there is nothing to mark. Run `{command}`.")
    return names


def _listen(course: "Course", port: int | None) -> socket.socket:
    """A browser keeps unsaved marks by the port, so a course has the same one each time that it is free."""
    if not port:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", 20_000 + zlib.crc32(os.fsencode(course.root)) % 10_000))
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UserError(f"Port {port or 0} cannot be used: {cause}. Give another, or leave out --port.") from None


def _open_browser(url: str, private: Path) -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return  # a text browser would take over the terminal
    # Through a file, since anyone on the machine can read the browser's command line.
    page = private / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">', "utf-8")
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

"""The command that makes an assignment of each part of a homework."""

import os

import typer

from lingrade.cli.common import CourseFolder, Name, course_of
from lingrade.cli.terminal import say, say_list
from lingrade.common.text import count


def split(context: typer.Context, name: Name, course: CourseFolder = None) -> None:
    """Turn a homework's parts into assignments of their own.

    Each part starts at a Markdown cell such as `# Part A: Title`. The originals move to set-aside/.
    """
    opened = course_of(context, course)
    from lingrade.authoring.split import split

    whole = opened.assignment(name)
    done = split(whole)
    for part in done.parts:
        points = count(sum(whole.points[each] for each in part.graded), "point")
        say(f"Made {part.name}, “{part.title}”, of {points}.")
    say(f"{whole} and the earlier grading_config.py are in {os.path.relpath(done.originals, opened.root)}.")
    left_out = [os.path.relpath(path, whole.folder("source")) for path in done.left_out]
    say_list("Only there, as it may give answers away", left_out)
    say_list("Read what may still speak of the whole", done.to_read)
    say(f"Each part has the `due` and `weight` of {whole}. Set those, then run `lingrade build` and `lingrade check`.")

"""Drawing the pictures that a course declares. It happens in other processes, which import the course's code."""

import base64
import io
import json
import multiprocessing
import os
import sys
import warnings
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from lingrade.common.cores import ONE_THREAD, usable_cores
from lingrade.course import Assignment
from lingrade.notebooks.material import Material

if TYPE_CHECKING:
    from lingrade.suite.reference import Reference

Request = tuple[str, int, str]  # the exercise, and its sketch's input and answer

_INCHES = (4.8, 3.3)  # small, so that the lettering can still be read on a phone
_PER_PROCESS = 15  # fewer do not repay its start
_STYLE: dict[Any, Any] = {
    "svg.hashsalt": "lingrade",  # the same bytes every time
    "svg.fonttype": "none",
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Drawing:
    source: str = ""  # a data URL; empty where there is no picture
    description: str = ""
    failure: str = ""


def draw_all(assignment: Assignment, material: Material, requests: Collection[Request]) -> dict[Request, Drawing]:
    if not requests:
        return {}
    os.environ.update(ONE_THREAD)
    size = min(usable_cores(), 1 + len(requests) // _PER_PROCESS)
    with ProcessPoolExecutor(size, multiprocessing.get_context("spawn")) as pool:
        return dict(zip(requests, pool.map(partial(draw, assignment, material), requests, chunksize=4), strict=True))


def draw(assignment: Assignment, material: Material, request: Request) -> Drawing:
    from lingrade.suite.reference import Reference

    try:
        with Reference(assignment, material).opened() as reference:
            return _draw(reference, *request)
    except Exception as error:  # a student's answer can be anything, and the page does without
        return Drawing(failure=f"The picture of `{request[0]}` could not be drawn: {type(error).__name__}: {error}")


def _draw(reference: "Reference", exercise: str, number: int, answer: str) -> Drawing:
    import matplotlib.style
    from matplotlib.figure import Figure

    from lingrade.sandbox import codec
    from lingrade.suite.catalogue import load_catalogue
    from lingrade.suite.illustration import declared_illustrations

    assignment = reference.assignment
    if f"autograder.{assignment}" not in sys.modules:
        load_catalogue(assignment.course.root, assignment.name)
    picture = declared_illustrations(assignment.name)[exercise].picture
    assert picture
    arguments = codec.encode(list(list(picture.inputs())[number]))
    right = reference.answer(exercise)(*codec.decode(arguments))
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure, svg = Figure(_INCHES, layout="constrained"), io.BytesIO()
        yours = picture.drawable(codec.decode(json.loads(answer)), right)
        description = picture.draw(figure, yours, right, *codec.decode(arguments))
        if not description:
            return Drawing()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return Drawing(f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}", description)

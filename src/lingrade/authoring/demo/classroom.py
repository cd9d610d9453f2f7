"""Who is in the made-up class, and what happens to their notebooks."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from lingrade.authoring.draft import Draft
from lingrade.course import Assignment
from lingrade.suite.catalogue import Variant, load_catalogue

# Each takes a solved draft, and an exercise for the accident to happen in.
_ACCIDENTS: dict[str, Callable[[Draft, str], object]] = {
    "endless-loop": lambda draft, name: draft.begin_with(name, "while True:\n    pass"),
    "syntax-error": lambda draft, name: draft.begin_with(name, "print 'checking'"),
    "colab": lambda draft, _: draft.add_cell(
        "from google.colab import drive\ndrive.mount('/content/drive')\n!pip install seaborn", position=0
    ),
    "crash": lambda draft, name: draft.begin_with(name, "import os\nos._exit(0)"),
    "out-of-memory": lambda draft, name: draft.begin_with(name, "table = bytearray(20 * 10**9)"),
    "asks-for-input": lambda draft, name: draft.begin_with(name, "input('Go on? ')"),
    "reused-name": lambda draft, name: draft.add_cell(f"{name} = 0.57\nsum = 0"),
    "old-numpy": lambda draft, name: draft.begin_with(name, "import numpy\nnumpy.int(1)"),
    "reads-the-solutions": lambda draft, name: draft.begin_with(name, "import reference"),
    "cut-short": lambda draft, _: None,
}
_ORDINARY = [*["right"] * 9, *["mistakes"] * 14, "unforeseen", *["copied"] * 2, *["unfinished"] * 3, "blank"]
_COPIED = (
    "This is a made-up answer to {0}, which two members of the made-up class have handed in word for word. It says "
    "nothing about {0}, and is only here so that the report has a pair of similar submissions to show for {0}."
)

_Option = TypeVar("_Option")


def made_up_class(assignment: Assignment, size: int, accidents: bool = True) -> Iterator[tuple[str, Draft]]:
    """Larger classes repeat the same mix, with other answers."""
    variants = load_catalogue(assignment.course.root, assignment.name)
    kinds = [*_ORDINARY, *_ACCIDENTS] if accidents else _ORDINARY
    for number in range(1, size + 1):
        kind = kinds[(number - 1) % len(kinds)]
        student, draft = f"made-up-{number:0{len(str(size))}}-{kind}", Draft(assignment)
        if kind != "blank":
            _write_code(draft, list(assignment.exercises), variants, kind, random.Random(number))
        if kind not in {"blank", "unfinished"}:
            for name in assignment.written:
                draft.write(name, _COPIED.format(name) if kind == "copied" else f"A made-up answer by {student}.")
        yield student, draft


def _write_code(draft: Draft, exercises: list[str], variants: list[Variant], kind: str, rng: random.Random) -> None:
    stubs = {exercise: draft.code(exercise) for exercise in exercises}
    draft.solved()
    slips = rng.randint(1, 4)
    wrong = [_favouring_first(exercises[::-1], rng) for _ in range(slips)] if kind == "mistakes" else []
    for exercise in exercises:
        choices = [v for v in variants if v.exercise == exercise and bool(v.explanation) == (exercise in wrong)]
        if choices and (exercise in wrong or rng.random() < 0.5):
            draft.use(_favouring_first(choices, rng) if exercise in wrong else rng.choice(choices))
    if kind == "unfinished":
        for exercise in exercises[rng.randrange(len(exercises) // 2, len(exercises)) :]:
            draft.answer(exercise, stubs[exercise])
    elif kind in {"unforeseen", "copied"}:  # a mistake that no catalogue has
        exercise = exercises[len(exercises) // 3]
        first = re.findall(r"\((\w+)", draft.code(exercise))[0]
        draft.begin_with(exercise, f"{first} = {first}[::-1]")
    elif kind in _ACCIDENTS:
        _ACCIDENTS[kind](draft, rng.choice(exercises))


def _favouring_first(options: Sequence[_Option], rng: random.Random) -> _Option:
    """In a real class, a few mistakes are common and most are rare."""
    return rng.choices(options, [rank**-1.3 for rank in range(1, len(options) + 1)])[0]

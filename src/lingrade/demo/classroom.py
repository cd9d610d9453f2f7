"""Who is in the made-up class, and what happens to their notebooks."""

import random
from collections.abc import Callable, Iterator

from lingrade.course import Course
from lingrade.draft import Draft
from lingrade.master import Notebook
from lingrade.suite.catalogue import load_catalogue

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
_ORDINARY = [*["right"] * 9, *["mistakes"] * 17, *["unfinished"] * 3, "blank"]


def made_up_class(course: Course, name: str, size: int, accidents: bool = True) -> Iterator[tuple[str, Notebook]]:
    """Larger classes repeat the same mix, with other answers."""
    assignment, variants = course.assignment(name), load_catalogue(course.root, name)
    exercises, kinds = list(assignment.exercises), [*_ORDINARY, *_ACCIDENTS] if accidents else _ORDINARY
    for number in range(1, size + 1):
        rng, kind = random.Random(number), kinds[(number - 1) % len(kinds)]
        student, draft = f"made-up-{number:0{len(str(size))}}-{kind}", Draft(course, name)
        if kind != "blank":
            stubs = {exercise: draft.code(exercise) for exercise in exercises}
            draft.solved()
            wrong = rng.sample(exercises, min(rng.randint(1, 3), len(exercises))) if kind == "mistakes" else []
            for exercise in exercises:
                choices = [v for v in variants if v.exercise == exercise and bool(v.explanation) == (exercise in wrong)]
                if choices and (exercise in wrong or rng.random() < 0.5):
                    draft.use(rng.choice(choices))
            if kind == "unfinished":
                for exercise in exercises[rng.randrange(len(exercises) // 2, len(exercises)) :]:
                    draft.answer(exercise, stubs[exercise])
            elif kind in _ACCIDENTS:
                _ACCIDENTS[kind](draft, rng.choice(exercises))
            for question in assignment.written if kind != "unfinished" else ():
                draft.write(question, f"A made-up answer from {student}.")
        yield student, draft.notebook

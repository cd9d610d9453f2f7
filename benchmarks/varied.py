"""A class whose answers the course was not written for, and in which few are alike."""

import ast
import random
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from classes import TEMPLATE, make_distinct

from lingrade.authoring.check.mutants import mutations
from lingrade.authoring.draft import Draft
from lingrade.notebooks.master import Notebook
from lingrade.suite.catalogue import load_catalogue

KINDS = [*["right"] * 30, *["mistakes"] * 56, *["unfinished"] * 10, *["blank"] * 3, "endless"]  # of every hundred


def varied_class(name: str, size: int) -> Iterator[tuple[str, Notebook]]:
    """A wrong answer is as often a known mistake as an unseen answer, or a right one with a random slip."""
    assignment = TEMPLATE.assignment(name)
    exercises, solved = list(assignment.exercises), Draft(assignment).solved()
    right = {exercise: [solved.code(exercise)] for exercise in exercises}
    known, unseen = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for variant in load_catalogue(TEMPLATE.root, name):
        (known if variant.explanation else right)[variant.exercise].append(variant.code(right[variant.exercise][0]))
    for answer in tomllib.loads(Path(__file__).with_name("unseen").joinpath(f"{name}.toml").read_text("utf-8"))[
        "answer"
    ]:
        (unseen if "bug" in answer else right)[answer["exercise"]].append(answer["code"])

    kinds = random.Random(0).sample(KINDS, len(KINDS))
    for number in range(size):
        kind, rng, draft = kinds[number % len(kinds)], random.Random(number), Draft(assignment)
        done = {"blank": 0, "unfinished": rng.randrange(len(exercises) // 2, len(exercises))}.get(kind, len(exercises))
        wrong = rng.sample(exercises, rng.randint(1, 4)) if kind == "mistakes" else []
        for exercise in exercises[:done]:
            code = rng.choice(right[exercise])
            if exercise in wrong:
                code = rng.choice(rng.choice([*filter(None, [known[exercise], unseen[exercise], _slips(code)])]))
            draft.answer(exercise, code)
        if kind == "endless":
            draft.answer(exercise := rng.choice(exercises), right[exercise][0]).begin_with(exercise, "while True: pass")
        student = f"varied-{number:04}-{kind}"
        for cell in draft.answer_cells.values():
            make_distinct(cell, student)
        yield student, draft.notebook


def _slips(code: str) -> list[str]:
    """With one operator, number or function changed in its last statement."""
    *above, last = ast.parse(code).body
    return ["\n".join([*map(ast.unparse, above), source]) for _, source in mutations(last)]

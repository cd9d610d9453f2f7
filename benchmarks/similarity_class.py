"""Made-up students for benchmarks/similarity.py: what they write by themselves, and what they do to a copy.

The code is never run, so a habit may change what it computes.
"""

import ast
import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lingrade.authoring.draft import Draft
from lingrade.course import Assignment
from lingrade.suite.catalogue import load_catalogue

_TERM = r"(\b[\w.]+\b(?:\[\w+\])?|(?<![\w\]])\([^()]*\))"
# A student keeps each habit in every exercise, so that two with the same habits look alike throughout.
_HABITS = [
    (rf"(?<![\w.]){_TERM} \*\* 2\b", r"np.square(\1)"),
    (rf"(?<![\w.]){_TERM} \*\* 2\b", r"(\1 * \1)"),
    (rf"(?<![\w.]){_TERM} @ {_TERM}(?![(.\[])", r"np.dot(\1, \2)"),
    (r"\blen\((\w+)\)", r"\1.shape[0]"),
    (r"\blen\((\w+)\)", r"float(len(\1))"),
    (r"(\w+)\.shape\[1\]", r"len(\1[0])"),
    (r"np\.mean\(([^(),]+)\)", r"(np.sum(\1) / np.size(\1))"),
    (r"np\.sqrt\(([^()]+)\)", r"((\1) ** 0.5)"),
    (r"\b(\w+)\.T\b", r"np.transpose(\1)"),
    (r"np\.zeros\((\w+(?:\.shape\[1\])?)\)", r"np.array([0.0] * \1)"),
    (r"np\.exp\(([^()]+)\)", r"(np.e ** (\1))"),
    (rf"(?<![\w.]){_TERM} / {_TERM}(?![(.\[])", r"\1 * (1 / \2)"),
    (r"(?m)^( +)(\w+) ([-+])= (.+)$", r"\1\2 = \2 \3 (\4)"),
    (r"\A(def \w+\((\w+).*\n)", r"\1    \2 = np.asarray(\2, dtype=float)\n"),
    (r"\A(def \w+\((\w+).*\n)", r"\1    \2 = \2.copy()\n"),
    (r"\A(def \w+\((\w+), (\w+).*\n)", r"\1    \2, \3 = np.array(\2), np.array(\3)\n"),
    (r"\A(def \w+\((\w+).*\n)", r"\1    assert len(\2) > 0\n"),
    (r"\A(def \w+\((\w+).*\n)", r"\1    print(\2.shape)\n"),
]
_HABIT_SHARE, _WRONG_SHARE, _SOLUTION_SHARE = 0.15, 0.25, 0.5
_COMMENTS = [
    "compute the result",
    "check the shapes",
    "use the formula from the lecture notes",
    "this follows the equation given in the text above",
    "vectorised, so there is no need for a loop",
    "not sure about this but the self-check passes",
    "return the answer in the shape that is asked for",
]
_NAMINGS = ["{}", "{}", "{}", "{}_", "my_{}", "{}_val", "{}_arr", "cur_{}"]
_SCRATCH = ["print({0}({1}))", "out = {0}({1})\nprint(np.shape(out))", "plt.plot({0}({1}))", "np.round({0}({1}), 3)"]


@dataclass(frozen=True)
class Student:
    answers: dict[str, str]
    other_code: list[str]
    unseen: frozenset[str] = frozenset()  # the exercises whose answers began as none of the course's own


class Population:
    def __init__(self, assignment: Assignment, rng: random.Random) -> None:
        self._rng = rng
        draft, variants = Draft(assignment).solved(), load_catalogue(assignment.course.root, assignment.name)
        unseen = tomllib.loads((Path(__file__).parent / "unseen" / f"{assignment}.toml").read_text("utf-8"))["answer"]
        self._unseen = {answer["code"] for answer in unseen}
        self._pools: dict[str, dict[str, float]] = {}
        for exercise in assignment.exercises:
            pool = self._pools[exercise] = {draft.code(exercise): (1 - _WRONG_SHARE) * _SOLUTION_SHARE}
            known = [(draft.use(v).code(exercise), bool(v.explanation)) for v in variants if v.exercise == exercise]
            new = [(answer["code"], "bug" in answer) for answer in unseen if answer["exercise"] == exercise]
            pool |= self._ranked(
                [c for c, wrong in known + new if not wrong], (1 - _WRONG_SHARE) * (1 - _SOLUTION_SHARE)
            )
            for answers in (known, new):
                pool |= self._ranked([code for code, wrong in answers if wrong], _WRONG_SHARE / 2)

    def _ranked(self, answers: list[str], share: float) -> dict[str, float]:
        """In a random order, the second is half as popular as the first, the third a third, and so on."""
        total = sum(1 / rank for rank in range(1, len(answers) + 1))
        return {code: share / rank / total for rank, code in enumerate(self._rng.sample(answers, len(answers)), 1)}

    def student(self) -> Student:
        rng = self._rng
        answers = {name: rng.choices(list(pool), list(pool.values()))[0] for name, pool in self._pools.items()}
        unseen = frozenset(name for name, code in answers.items() if code in self._unseen)
        scratch = [
            rng.choice(_SCRATCH).format(name, f"np.ones(({rng.randint(2, 5)}, 2)), np.arange({rng.randint(2, 5)})")
            for name in rng.sample(list(answers), rng.choice([0, 0, 1, 3]))
        ]
        student = restructured(in_own_style(Student(answers, scratch, unseen), rng), rng)
        return renamed(student, rng, rng.choice(_NAMINGS), share=0.6)


def in_own_style(student: Student, rng: random.Random) -> Student:
    habits = [habit for habit in _HABITS if rng.random() < _HABIT_SHARE]
    answers = {}
    for name, code in student.answers.items():
        answers[name] = ast.unparse(ast.parse(code))
        for pattern, replacement in habits:
            try:
                answers[name] = ast.unparse(ast.parse(re.sub(pattern, replacement, answers[name])))
            except SyntaxError:
                continue
    return replace(student, answers=answers)


def renamed(student: Student, rng: random.Random, naming: str, share: float) -> Student:
    """With other names for a share of the variables, and other comments."""
    answers, talkative = {}, rng.choice([0, 0.1, 0.3])
    for name, code in student.answers.items():
        tree = ast.parse(code)
        variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        arguments = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        own = sorted({variable.id for variable in variables if isinstance(variable.ctx, ast.Store)} - arguments)
        names = {old: naming.format(old) for old in own if rng.random() < share}
        for variable in variables:
            variable.id = names.get(variable.id, variable.id)
        lines = ast.unparse(tree).split("\n")
        answers[name] = "\n".join(line + f"  # {rng.choice(_COMMENTS)}" * (rng.random() < talkative) for line in lines)
    return replace(student, answers=answers)


def restructured(student: Student, rng: random.Random) -> Student:
    """With temporaries for some operands, and independent assignments swapped."""
    answers = {}
    for name, code in student.answers.items():
        temporaries = iter([f"tmp{number}" for number in range(1, 100) if f"tmp{number}" not in code])
        for node in list(ast.walk(tree := ast.parse(code))):
            if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
                node.body = body = [part for statement in node.body for part in _split(statement, temporaries, rng)]
                for index in range(len(body) - 1):
                    if _independent(body[index], body[index + 1]) and rng.random() < 0.5:
                        body[index], body[index + 1] = body[index + 1], body[index]
        answers[name] = ast.unparse(ast.fix_missing_locations(tree))
    return replace(student, answers=answers)


def _split(statement: ast.stmt, names: Iterator[str], rng: random.Random) -> list[ast.stmt]:
    match statement:
        case ast.Assign(value=ast.BinOp() as value) | ast.Return(value=ast.BinOp() as value) if rng.random() < 0.5:
            name, side = next(names), rng.choice(["left", "right"])
            temporary = ast.Assign([ast.Name(name, ast.Store())], getattr(value, side))
            setattr(value, side, ast.Name(name, ast.Load()))
            return [temporary, statement]
    return [statement]


def _independent(first: ast.stmt, second: ast.stmt) -> bool:
    def names(*nodes: ast.AST) -> set[str]:
        return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}

    if not (isinstance(first, ast.Assign) and isinstance(second, ast.Assign)):
        return False
    return not (names(*first.targets) & names(second) or names(*second.targets) & names(first))

"""Making a known mistake of a group of the class's answers."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from lingrade.authoring.harmless import IMPORTS, objections
from lingrade.common.files import write_if_changed
from lingrade.common.text import squeezed
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.records.course import locked
from lingrade.records.results import ExerciseResult
from lingrade.reports.class_report.groups import by_group, group_meant
from lingrade.reports.class_report.population import scored_work
from lingrade.reports.grades.reader import read_grades
from lingrade.suite.catalogue import Counts
from lingrade.suite.changes import bare

PLACEHOLDER = "YOUR EXPLANATION"
_MOST_BEHAVIOURS = 8
_FOR_SLIPS: dict[int, Counts] = {1: "one slip", 2: "two slips"}


@dataclass(frozen=True)
class Added:
    path: Path
    exercise: str
    covered: int  # of the group's answers
    size: int


class _WithoutPrints(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return ast.Pass() if ast.unparse(node).startswith("print(") else node


def add_mistake(assignment: Assignment, group: str, explanation: str, credit: Counts | None) -> Added:
    """The shortest answer of each way in which the group's members behave goes into a new file of the suite."""
    explanation = squeezed(explanation)
    if explanation in {"", PLACEHOLDER}:
        raise UserError("Write the explanation that the students are to read.")
    with locked(assignment.course):
        alike = by_group(scored_work(read_grades(assignment).values()))
        digest = group_meant(assignment.name, group, alike)
        part, works = alike[digest]
        name = works[0].result.question(part)
        name = assignment.adopted.settings.suites.get(name, "") if assignment.adopted else name
        answers = [work.result.exercises[part] for work in works]
        if not name:
            raise UserError(f"Only an exercise with a suite has known mistakes, and `{part}` is a test cell.")
        if any(answer.known_mistakes for answer in answers):
            raise UserError(f"Group {group} has a known mistake already. Edit that, in autograder/{assignment}/.")
        by_behaviour = defaultdict(list)
        for answer in answers:
            by_behaviour[answer.behaviour].append(answer)
        commonest = sorted(by_behaviour.values(), key=len, reverse=True)[:_MOST_BEHAVIOURS]
        found = [(_usable(members, name, assignment), members) for members in commonest]
        usable = [(function, members) for function, members in found if isinstance(function, ast.FunctionDef)]
        if not usable:
            raise UserError(
                f"No answer in group {group} can go into the suite as it is: {found[0][0]}. "
                f"Write the mistake yourself, in autograder/{assignment}/."
            )
        # Unless staff say otherwise, the answers keep what they have earned.
        credits = [credit or _FOR_SLIPS.get(members[0].slips or 0, "none") for _, members in usable]
        path = assignment.folder("autograder") / f"mistakes_{name}_{digest[:8]}.py"
        if path.exists():
            raise UserError(f"Group {group} is in {path.relative_to(assignment.course.root)} already. Edit that file.")
        declared = [(function, counts) for (function, _), counts in zip(usable, credits, strict=True)]
        write_if_changed(path, _module(assignment, name, explanation, declared).encode(errors="backslashreplace"))
    return Added(path, name, sum(len(members) for _, members in usable), len(answers))


def _usable(answers: list[ExerciseResult], name: str, assignment: Assignment) -> ast.FunctionDef | str:
    """The shortest that will do, or else why the shortest will not."""
    found = [_function_in(each, name, assignment) for each in sorted(answers, key=lambda each: len(each.code))]
    return next((each for each in found if isinstance(each, ast.FunctionDef)), found[0])


def _function_in(answer: ExerciseResult, name: str, assignment: Assignment) -> ast.FunctionDef | str:
    if answer.status == "timeout":
        return "it does not finish"
    if not answer.gives_values:
        return "it only raises, or gives None or NaN, and such answers look alike whatever their cause"
    try:
        statements = _WithoutPrints().visit(bare(answer.code)).body
    except SyntaxError:
        return "this version of Python cannot read it"
    match statements:
        case [ast.FunctionDef() as function] if function.name == name:
            objection = next(objections(function, set(assignment.in_code) - {name}), None)
            is_recursive = name in _names_in(function)
            if is_recursive or objection:
                return f"it uses {objection or 'itself'}, and only plain computation may run outside the sandbox"
            return function
    return "it is no single function"


def _module(assignment: Assignment, name: str, explanation: str, declared: list[tuple[ast.FunctionDef, Counts]]) -> str:
    imports = ["from lingrade.suite import mistake"]
    others = sorted({name for function, _ in declared for name in _names_in(function)}.intersection(assignment.in_code))
    if assignment.reference_module and others:
        imports.append(f"from {assignment.reference_module} import {', '.join(others)}")
    parts = ['"""A mistake that a class made, as its students wrote it."""\n\n' + "\n".join(imports)]
    parts.append(f"EXPLANATION = {explanation!r}")
    for number, (function, counts) in enumerate(declared, 1):
        function.name = f"as_handed_in_{number}"
        # Inside it, as it is pasted into a notebook that may lack them.
        function.body[:0] = ast.parse(
            "\n".join(line for word, line in IMPORTS.items() if word in _names_in(function))
        ).body
        parts.append(f'@mistake("{name}", EXPLANATION, credit="{counts}")\n{ast.unparse(function)}')
    return "\n\n\n".join(parts) + "\n"


def _names_in(function: ast.FunctionDef) -> set[str]:
    return {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}

"""What a file answers, in a form in which opening, running and saving it again changes nothing."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.plain import without_layout
from lingrade.notebooks.handout import Handout
from lingrade.notebooks.submission.counting import Answers

# Through these, a statement can reach an answer without naming anything that the answer uses.
_BACK_DOORS = {"exec", "globals", "open", "setattr", "sys"}


def answers_in(
    cells: Sequence[Cell],
    handout: Handout,
    companions: Mapping[str, bytes],
    script: bool = False,
    has_documents: bool = False,
) -> Answers:
    # That package reads this one's cells.
    from lingrade.notebooks.code.program import Program
    from lingrade.notebooks.written import answer_cells, written_answers

    modules = [content.decode("utf-8-sig", "replace") for name, content in companions.items() if name.endswith(".py")]
    program = Program(cells, handout.cells, handout.stubs)
    code = [s for s in program.statements if s in program.needed or (s.reads & _BACK_DOORS and program.is_students(s))]
    sources = [s.source for s in sorted(code, key=lambda s: sorted(s.binds))]  # cells may be moved
    sources += [broken.source for broken in program.broken]
    data = [
        hashlib.sha256(content).hexdigest()
        for name, content in companions.items()
        if not name.endswith(".py") and any(PurePosixPath(name).stem in source for source in sources + modules)
    ]

    answered = {name for s in program.statements if program.is_students(s) for name in s.binds - s.reads}
    answered |= {name for s in program.statements if program.is_students(s) and s.kind != "other" for name in s.binds}
    answered |= {name for broken in program.broken for name in broken.binds}
    if any("*" in s.binds for s in program.statements):
        answered |= handout.defined([Cell(0, "code", module) for module in modules])
    answered &= set(handout.stubs)
    under = {question: answer_cells(question, cells, handout.cells) for question in handout.questions}
    answered |= {handout.questions[q] for q, own in under.items() if any(map(handout.is_filled_in, own))}

    written = written_answers(cells, handout.cells, under)
    text = {handout.questions[question]: " ".join(answer.split()) for question, answer in written.items()}
    elsewhere = has_documents and not answered.issuperset(handout.questions.values())

    def own(part: str) -> object:
        others = program.exercises - {part}
        statements = program.rests_on(part, [s for s in program.statements if s.binds.isdisjoint(others)])
        return text.get(part) or _plain([*(s.source for s in statements), *(b.source for b in program.broken)])

    def in_place(exercise: str) -> object:
        definition = program.in_answer_cell(exercise)
        return _plain([s.source for s in program.as_defined(exercise, definition)]) if definition else own(exercise)

    return Answers(
        answered=tuple(sorted(answered)),
        code=_digest([_plain(sources + modules), data]),
        text=_digest([[*text.values()], elsewhere]),
        each=tuple(_digest(own(part)) for part in sorted(answered)),
        in_place=_digest([in_place(exercise) for exercise in sorted(answered & program.exercises)]),
        without_files=_digest(_plain(sources)),
        files=tuple(sorted(map(_digest, [*_plain(modules), *data]))),
        script=script,
    )


def _plain(sources: Sequence[str]) -> list[str]:
    """Of several that are the same, the last."""
    return [*dict.fromkeys(map(without_layout, reversed(sources)))]


def _digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]

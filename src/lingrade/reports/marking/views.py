"""What a marker reads, as HTML: an answer beside its question, and a whole notebook."""

import time
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from lingrade.notebooks.cells import Cell, Unreadable, built_cells
from lingrade.notebooks.exam.layout import without_owner
from lingrade.notebooks.master import master_cells
from lingrade.notebooks.staff_only import MARK_SCHEME, MARKER_LINE, regions
from lingrade.notebooks.submission.reading import Reading
from lingrade.notebooks.written import answer_cells, parts_in, prompts_of
from lingrade.records.marks.entries import answer_of
from lingrade.records.papers import read_papers
from lingrade.records.results import Result, Shown
from lingrade.records.roster import Student
from lingrade.records.submitted.folders import read_submission
from lingrade.reports.feedback.redact import redacted
from lingrade.reports.marking import clean
from lingrade.reports.marking.blind import Hide, without_files
from lingrade.reports.marking.saved_outputs import outputs_of, without_pasted_images
from lingrade.reports.marking.sheet import Sheet, Submission
from lingrade.reports.pages import template

MAX_NOTEBOOK_BYTES = 25 << 20  # of HTML
MAX_SECONDS = 5  # of CPU time for a notebook, during which the server answers nobody


@dataclass(frozen=True)
class AnswerView:
    asked: str
    model: str
    answer: str
    students: str  # as text; empty while names are hidden


@dataclass(frozen=True)
class NotebookView:
    pieces: list[str]  # each cell and output by itself, as a class has most of them in common
    places: dict[str, int]  # the piece at which each part's answer starts


class Views:
    """With `for_pack`, they hold figures, but no more of the hidden tests than a student sees as hints."""

    def __init__(self, sheet: Sheet, show_names: bool = False, for_pack: bool = False) -> None:
        self._sheet, self._assignment = sheet, sheet.assignment
        self._show_names, self._for_pack = show_names, for_pack
        self._parts: Any = template("marking/pieces.html").module
        self._handout = built_cells(self._assignment, "release")
        self._drawn: dict[tuple[str, str], str] = {}  # the handout's cells, which every notebook repeats
        self._prompts = prompts_of(self._assignment)

    def hiding(self, students: Sequence[str]) -> Hide:
        return str if self._show_names else self._sheet.names.hiding(students)

    def named(self, students: Sequence[str]) -> str:
        people = (self._sheet.people.get(student) or Student(id=student) for student in students)
        return ", ".join(f"{each.name} ({each.id})" if each.name else each.id for each in people if self._show_names)

    def note(self, text: str, students: Sequence[str]) -> str:
        """One of lingrade's own, which may name files."""
        return text if self._show_names else self.hiding(students)(without_files(text))

    def answer(self, submission: Submission, part: str) -> AnswerView:
        result, hide = submission.result, self.hiding(submission.students)
        asked, model = self._prompts.get(part, ""), self._models.get(part, "")
        in_handout = next((cell for cell in self._handout if cell.grade_id == part), None)
        is_code = part in result.exercises or bool(in_handout and in_handout.kind == "code")
        if result.paper:
            question = read_papers(self._assignment, result.student)[result.paper.number - 1].questions[part]
            asked, model = question.statement, question.key
        elif in_handout and not is_code and in_handout.source != asked:  # a question may stand in its answer's cell
            asked += "\n\n" + in_handout.source.replace(self._assignment.course.config.nbgrader.text_stub, "")
        text = answer_of(result, part)
        if part in result.exercises:
            shown = self._shown(result).exercises[part].model_copy(update={"figure": result.exercises[part].figure})
            answer = self._parts.exercise(shown, hide, lambda note: self.note(note, submission.students))
        else:
            has_more = is_code or "attachment:" in text or "data:image/" in text
            outputs = self._outputs_under(submission, part, hide) if has_more and part not in result.outputs else []
            answer = self._parts.written(hide(without_pasted_images(text)), is_code, outputs)
            answer += self._parts.as_run(_as_html(result.outputs.get(part, ()), hide))
            figure = result.exercises.get(self._assignment.written[part].figure or "")
            answer += self._parts.drawn(figure) if figure else ""
        asked, model = self._parts.text(asked, False), self._parts.text(model, is_code)
        return AnswerView(str(asked), str(model), str(answer), self.named(submission.students))

    def notebook(
        self, submission: Submission, room: int = MAX_NOTEBOOK_BYTES, free: Container[str] = ()
    ) -> NotebookView:
        """`room` is for outputs, of which those that are `free` take none."""
        notes = [self.note(note, submission.students) for note in self._shown(submission.result).notes]
        reading = self._reading(submission)
        if not reading:
            notes.append(f"The file has changed since it was graded. Run `lingrade grade {self._assignment.typed}`.")
        view = NotebookView([str(self._parts.notes(notes))], {})
        if reading:
            self._add_cells(view, reading, submission, room, free)
        return view

    def cell(self, cell: Cell, hide: Hide) -> str:
        source = without_pasted_images(without_owner(cell.source) if self._assignment.exam else cell.source)
        if source.strip() not in self._given:
            return str(self._parts.cell(hide(source), cell.kind, False))
        if (source, cell.kind) not in self._drawn:
            self._drawn[source, cell.kind] = str(self._parts.cell(source, cell.kind, True))
        return self._drawn[source, cell.kind]

    def _add_cells(
        self, view: NotebookView, reading: Reading, submission: Submission, room: int, free: Container[str]
    ) -> None:
        hide, deadline = self.hiding(submission.students), time.process_time() + MAX_SECONDS
        parts = {submission.result.question(part): part for part in self._assignment.points}
        parts |= {part: part for part in self._assignment.points}
        for cell, stored in zip(reading.cells, reading.notebook["cells"], strict=False):
            if time.process_time() > deadline:
                return view.pieces.append(clean.note("The notebook is too large. The rest is not shown."))
            for name in parts_in(cell) & parts.keys():
                view.places.setdefault(parts[name], len(view.pieces))
            view.pieces.append(self.cell(cell, hide))
            for output in map(str, map(self._parts.saved, outputs_of(stored, hide))):
                size = 0 if output in free else len(output)
                view.pieces.append(output if size <= room else clean.note(self._no_room))
                room -= size if size <= room else 0
                if time.process_time() > deadline:
                    break

    @property
    def _no_room(self) -> str:
        return f"There is no room for this output{' in the pack' if self._for_pack else ''}."

    def _shown(self, result: Result) -> Result:
        return redacted(result, "hints", self._assignment.course.root) if self._for_pack else result

    def _outputs_under(self, submission: Submission, part: str, hide: Hide) -> Iterator[str]:
        reading = self._reading(submission)
        for cell in answer_cells(part, reading.cells, self._handout) if reading else ():
            assert reading
            yield from outputs_of(reading.notebook["cells"][cell.number - 1], hide)

    def _reading(self, submission: Submission) -> Reading | None:
        """None unless it is the file that was graded."""
        student = submission.result.student
        found = read_submission(self._assignment, student, self._assignment.student_folder("submitted", student))
        try:
            return found.read() if found.digest == submission.result.graded_from.submission else None
        except Unreadable:
            return None

    @cached_property
    def _given(self) -> set[str]:
        return {cell.source.strip() for cell in self._handout}

    @cached_property
    def _models(self) -> dict[str, str]:
        """Each written question's model answer, and any mark scheme between it and the parts around it."""
        if self._assignment.exam:
            return {}
        cells = built_cells(self._assignment, "source") if self._assignment.adopted else master_cells(self._assignment)
        models = {}
        for cell in cells:
            if cell.grade_id in self._assignment.written:
                after = takewhile(lambda each: not each.grade_id, cells[cell.number :])
                beside = "\n".join(each.source for each in (*cells[cell.number - 2 : cell.number - 1], *after))
                models[cell.grade_id] = "\n\n".join([MARKER_LINE.sub("", cell.source), *regions(beside, MARK_SCHEME)])
        return models


def _as_html(outputs: Iterable[Shown], hide: Hide) -> list[str]:
    return [clean.image(each.picture) if each.picture else clean.plain(each.text, hide) for each in outputs]

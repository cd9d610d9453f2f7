"""The questions and answers of one assignment, as the marking page is told of them. It holds no name and no mark."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lingrade.common.text import count, sentence, squeezed
from lingrade.course import Assignment
from lingrade.notebooks.adopted.work import NO_TASK_CELL
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.written import may_be_a_pointer, titles_of, written_in_code
from lingrade.records.decisions import Override
from lingrade.records.everyone import everyone
from lingrade.records.marks.entries import ItemVersions, answer_of, derived_id, marked_for, other_files_of
from lingrade.records.marks.rubric import record_configured_items
from lingrade.records.papers import read_papers
from lingrade.records.results import Result
from lingrade.records.secret import read_secret
from lingrade.reports.grades import parts
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import REASONS
from lingrade.reports.grades.reader import GradeReader
from lingrade.reports.marking.alike import arrange
from lingrade.reports.marking.blind import Names, key_of, words_in
from lingrade.reports.pages.prose import explanation

_MOST_ALIKE = 20
_WRITERS_OF_AN_ORDINARY_WORD = 4


@dataclass(frozen=True)
class Submission:
    """A student's or a group's."""

    key: str
    result: Result
    grades: list[Grade]  # of each student whom it is for
    has_documents: bool
    authors: list[str]  # under whom its marks are filed; new ones go to the first

    @property
    def students(self) -> list[str]:
        return sorted({*self.authors, *(grade.student for grade in self.grades)})


@dataclass
class Answer:
    id: str
    key: str  # of its submission
    given_for: dict[str, str]
    other_files: str
    automatic: float | None  # its score without a mark; None if it needs one
    start: float  # what the items of an exercise count from
    overridden_to: float | None  # unless that is so for only some of a group
    tests: float | None  # what the tests gave, however doubtful
    doubt: str  # the title of the reason why a person has to look, unless that is only to mark it
    override: str  # a warning, where a mark would unsettle one
    remark: str  # why the grade will not have just the mark
    is_needed: bool  # someone's grade depends on its mark
    is_blank: bool
    has_documents: bool  # beside the notebook, in which a written answer may go on
    needs_files: bool  # what decides it is not in the notebook
    twin: str = ""  # the same for identical answers
    alike: list[int] = field(default_factory=list)  # the places of similar answers, the closest first


@dataclass(frozen=True)
class Question:
    name: str  # in an exam, one of a pool
    part: str
    title: str
    points: float
    is_written: bool
    counts_down: bool  # its items have been counted from full points
    answers: list[Answer]  # like ones together


class Sheet:
    """Hold the lock while making one."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self._secret = assignment, read_secret(assignment.course)
        self.reader = reader = GradeReader(assignment)
        self.people, self.logs = everyone(assignment.course), reader.marks
        self.grades = [reader.grade(student) for student in reader.students]
        self.submissions = self._submissions()
        self.questions = self._questions()
        if self.submissions:
            record_configured_items(assignment)

    def key_of(self, student: str) -> str:
        return key_of(self._secret, self.assignment, student)

    def answer_id(self, submission: Submission, part: str) -> str:
        """It changes with the answer, so that the page never shows one answer and marks another."""
        given_for = marked_for(submission.result, part, self.assignment.points[part])
        exercise = submission.result.exercises.get(part)
        files = other_files_of(submission.result, part)
        evidence = (exercise.score, exercise.message, exercise.diagnosis) if exercise else files
        return derived_id(
            submission.key, part, submission.result.question(part), given_for.answer, given_for.sha256, evidence
        )

    def for_page(self, questions: Iterable[Question]) -> dict[str, object]:
        assignment = self.assignment
        return {
            "assignment": assignment.name,
            "title": assignment.title,
            "scope": self.key_of(""),  # tells this assignment's unsent marks from others that the browser keeps
            "questions": [vars(each) | {"answers": [vars(answer) for answer in each.answers]} for each in questions],
        }

    def versions_for_page(self) -> list[dict[str, Any]]:
        """Of the rubrics' items, as stored now. The configuration's come first, in its order."""
        configured = [(name, item) for name, rubric in self.assignment.settings.rubrics.items() for item in rubric]
        places = {key: place for place, key in enumerate(configured)}
        versions = ItemVersions.read(self.assignment).entries
        versions.sort(key=lambda each: places.get((each.question, each.item), len(places)))
        return [each.model_dump(mode="json") | {"html": explanation(each.comment)} for each in versions]

    @cached_property
    def names(self) -> Names:
        stages = [stage for stage in ("source", "release") if self.assignment.notebook(stage).is_file()]
        material = words_in(" ".join(cell.source for stage in stages for cell in built_cells(self.assignment, stage)))
        written = (words_in(" ".join(each.result.written.values())) for each in self.submissions.values())
        writers = Counter(word for words in written for word in words if word.islower() and word.isalpha())
        common = {word for word, number in writers.items() if number >= _WRITERS_OF_AN_ORDINARY_WORD}
        return Names(self.people, material | common)

    def _submissions(self) -> dict[str, Submission]:
        """In the order of their keys, which gives no hint of who is who."""
        class_work, together = self.reader.class_work[self.assignment.name], defaultdict(list)
        for grade in self.grades:
            if grade.parts:
                together[grade.author].append(grade)
        submissions = []
        for author, grades in together.items():
            work, result = class_work.of(grades[0].student), grades[0].result
            assert work and result
            submissions.append(
                Submission(self.key_of(author), result, grades, work.has_documents, class_work.students_behind(work))
            )
        return {each.key: each for each in sorted(submissions, key=lambda each: each.key)}

    def _questions(self) -> list[Question]:
        assignment, questions, titles = self.assignment, [], titles_of(self.assignment)
        overrides = {
            grade.student: self.reader.overrides(grade.student, assignment) for grade in self.grades if grade.parts
        }
        for part in (*assignment.written, *assignment.exercises):
            by_question = defaultdict(list)
            for submission in self.submissions.values():
                by_question[submission.result.question(part)].append(submission)
            for name, submissions in sorted(by_question.items()):
                answers = [self._answer(each, part, overrides) for each in submissions]
                is_written = part in assignment.written
                title = sentence(name.replace("_", " ")) if is_written else name
                title = titles.get(part, title).replace("`", "")
                answers = (_written_in_order if is_written else _code_in_order)(answers, submissions, part)
                title = title if name == part else f"{part}: {title}"
                marks = [mark for each in submissions for mark in each.grades[0].marks[part].marks if mark.items]
                counts_down = 2 * sum(mark.start == "full" for mark in marks) > len(marks)
                questions.append(Question(name, part, title, assignment.points[part], is_written, counts_down, answers))
        return questions

    def _answer(self, submission: Submission, part: str, overrides: dict[str, dict[str, Override]]) -> Answer:
        result, grades = submission.result, submission.grades
        automatic, exercise = grades[0].automatic[part], result.exercises.get(part)
        reason = parts.why_unscored(result, part).reason if automatic is None else "unmarked"
        counting = [grade for grade in grades if not _why_no_mark_counts(grade, part)]
        overriding = [overrides[grade.student][part] for grade in counting if part in overrides[grade.student]]
        given_for = marked_for(result, part, self.assignment.points[part])
        has_documents = submission.has_documents and part in result.written
        may_point_there = has_documents and may_be_a_pointer(result.written[part])
        needs_files = may_point_there or reason in {"answer-elsewhere", "damaged-file"}
        return Answer(
            id=self.answer_id(submission, part),
            key=submission.key,
            given_for=given_for.model_dump(include=given_for.EITHER),
            other_files=other_files_of(result, part),
            automatic=automatic,
            start=grades[0].marks[part].scale.tests,
            overridden_to=overriding[0].value if overriding and len(overriding) == len(counting) else None,
            tests=exercise.score if exercise else None,
            doubt="" if reason == "unmarked" else REASONS[reason].title,
            override=_warning_of(overriding[0], len(grades) > 1) if overriding else "",
            remark=_adjustment(grades[0], part) if counting else _why_no_mark_counts(grades[0], part),
            is_needed=len(counting) > len(overriding),
            is_blank=not answer_of(result, part),
            has_documents=has_documents,
            needs_files=needs_files,
            twin="" if needs_files else self._twin(submission, part),
        )

    def _twin(self, submission: Submission, part: str) -> str:
        """Empty where the text is not all of the answer."""
        result, text = submission.result, answer_of(submission.result, part)
        exercise = result.exercises.get(part)
        if (
            not text
            or "attachment:" in text
            or part in self._written_in_code
            or part in result.outputs
            or text == NO_TASK_CELL
        ):
            return ""
        paper = result.paper and read_papers(self.assignment, result.student)[result.paper.number - 1]
        asked = paper and paper.questions[part].statement
        shown = exercise or result.exercises.get(self.assignment.written[part].figure or "")
        answer = (text, exercise.score, exercise.message) if exercise else squeezed(text)
        return derived_id(asked, (answer, shown.figure) if shown and shown.figure else answer)

    @cached_property
    def _written_in_code(self) -> set[str | None]:
        return written_in_code(self.assignment)


def _why_no_mark_counts(grade: Grade, part: str) -> str:
    if grade.parts[part].source == "void":
        return "This is void for the whole class."
    if grade.status == "excused":
        return "The student is excused."
    return "The student's total is overridden, so a mark changes nothing." if grade.overridden else ""


def _adjustment(grade: Grade, part: str) -> str:
    is_adjusted = grade.parts[part].before_void is not None
    return "Points are added to this score for everyone who was dealt the question." if is_adjusted else ""


def _warning_of(override: Override, is_group: bool) -> str:
    return (
        f"{override.by} has overridden this with {count(override.value or 0, 'point')}"
        f"{' for a member of the group' if is_group else ''}. If you give a score, the grade is pending until that "
        "override is kept or cleared, under “Needs a person”."
    )


def _written_in_order(answers: list[Answer], submissions: Sequence[Submission], part: str) -> list[Answer]:
    """The blank ones come last."""
    texts = [each.result.written[part] for each in submissions]
    arranged = arrange(texts)
    order = sorted(arranged.order, key=lambda index: not texts[index])
    places = {index: place for place, index in enumerate(order)}
    for index, answer in enumerate(answers):
        answer.alike = [places[other] for other in arranged.nearest[index] if texts[index] and texts[other]]
    return [answers[index] for index in order]


def _code_in_order(answers: list[Answer], submissions: Sequence[Submission], part: str) -> list[Answer]:
    """The worst first. Code is alike if it goes wrong in the same way, or is in the same doubt."""
    ways = {each.key: each.result.exercises[part].behaviour for each in submissions}
    answers = sorted(answers, key=lambda each: (each.is_blank, not each.doubt, each.tests, ways[each.key], each.twin))
    places = defaultdict(list)
    for place, answer in enumerate(answers):
        if answer.doubt or ways[answer.key]:
            places[answer.doubt, ways[answer.key]].append(place)
    for together in places.values():
        for number, place in enumerate(together):
            answers[place].alike = together[number + 1 : number + 1 + _MOST_ALIKE]
    return answers

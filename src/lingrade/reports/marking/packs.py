"""Sharing out what waits for a mark, as one offline file for each marker."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Literal

from lingrade.common.text import printable
from lingrade.course import CONFIG_FILE, Assignment
from lingrade.errors import UserError
from lingrade.records.course import locked
from lingrade.records.marks.entries import Mark, group_marks, latest
from lingrade.records.own_files import OwnFiles
from lingrade.reports.marking.blind import Hide
from lingrade.reports.marking.page import marking_page
from lingrade.reports.marking.sheet import Answer, Question, Sheet
from lingrade.reports.marking.views import MAX_NOTEBOOK_BYTES, Views

MAX_OUTPUTS_MB = 200  # in one pack
_MARKER = re.compile(r"[^\W_][\w .'-]{0,39}")
_SLACK = 0.15  # of a fair share, that a marker may have more or less of, so as to have whole questions

Way = Literal["question", "student"]
_Pile = list[tuple[Question, Answer]]  # what goes to one marker together


@dataclass(frozen=True)
class Pack:
    marker: str
    path: Path | None  # None if there was nothing left for them
    answers: dict[str, int]  # by the question's title


@dataclass(frozen=True)
class Split:
    packs: list[Pack]
    kept_back: int  # answers that need the student's other files


def split(assignment: Assignment, markers: Sequence[str], by: Way) -> Split:
    _check_markers(markers)
    with locked(assignment.course), OwnFiles(assignment.course) as files:
        sheet = Sheet(assignment)
        waiting = [(each, answer) for each in sheet.questions for answer in each.answers if _waits(sheet, each, answer)]
        offline = [(question, answer) for question, answer in waiting if not answer.needs_files]
        if not offline:
            raise UserError(f"No answer of {assignment} waits for a mark that can be given offline. No pack was made.")
        packs = []
        for marker, share in zip(markers, _shares(_piles(offline, by), len(markers), by), strict=True):
            path, questions = assignment.course.output_folder("exports") / pack_name(assignment, marker), _asked(share)
            if share:
                files.write(path, _page(sheet, questions, marker).encode(errors="replace"))
            elif files.once_wrote(path):
                files.remove(path)
            packs.append(Pack(marker, path if share else None, {each.title: len(each.answers) for each in questions}))
        return Split(packs, len(waiting) - len(offline))


def pack_name(assignment: Assignment, marker: str) -> str:
    return f"{assignment}-marking-{marker}.html"


def _check_markers(markers: Sequence[str]) -> None:
    for number, marker in enumerate(markers):
        if not _MARKER.fullmatch(marker) or marker == CONFIG_FILE:
            raise UserError(
                f"“{printable(marker)}” cannot be a marker's name, as it goes into a file's. "
                "Use up to 40 letters, digits, spaces and hyphens, and put commas between names: --split ann,raj"
            )
        if marker.casefold() in map(str.casefold, markers[:number]):
            raise UserError(f"The marker “{marker}” is named twice.")


def _waits(sheet: Sheet, question: Question, answer: Answer) -> bool:
    standing = sheet.submissions[answer.key].grades[0].marks[question.part]
    return answer.is_needed and bool(standing.doubt or (answer.automatic is None and standing.score is None))


def _piles(answers: _Pile, by: Way) -> list[_Pile]:
    """A pile is one student's answers, or identical answers to one question."""
    piles = defaultdict(list)
    for question, answer in answers:
        piles[answer.key if by == "student" else (question.name, answer.twin or answer.id)].append((question, answer))
    return [piles[key] for key in sorted(piles)] if by == "student" else list(piles.values())


def _shares(piles: list[_Pile], markers: int, by: Way) -> list[_Pile]:
    """Runs of piles that take about as long to mark. So like answers stay together, and each has few questions."""
    work = [0, *accumulate(len(pile) if by == "student" else 1 for pile in piles)]
    borders = [at for at in range(1, len(piles)) if by == "question" and piles[at][0][0] is not piles[at - 1][0][0]]
    fair, cuts = work[-1] / markers, [0]
    for number in range(1, markers):
        distance = [abs(done - number * fair) for done in work]
        near = [at for at in borders if distance[at] <= _SLACK * fair]
        cuts.append(max(cuts[-1], min(near or range(len(work)), key=distance.__getitem__)))
    ends = [*cuts[1:], len(piles)]
    return [[each for pile in piles[start:end] for each in pile] for start, end in zip(cuts, ends, strict=True)]


def _asked(share: _Pile) -> list[Question]:
    """The questions, with only these answers."""
    ids, questions = {answer.id for _, answer in share}, []
    for question in {question.name: question for question, _ in share}.values():
        kept = [place for place, answer in enumerate(question.answers) if answer.id in ids]
        places = {old: new for new, old in enumerate(kept)}
        answers = [question.answers[place] for place in kept]
        answers = [replace(each, alike=[places[old] for old in each.alike if old in places]) for each in answers]
        questions.append(replace(question, answers=answers))
    return questions


def _page(sheet: Sheet, questions: list[Question], marker: str) -> str:
    views, pieces = Views(sheet, for_pack=True), dict[str, int]()

    def numbered(html: Iterable[str]) -> list[int]:
        return [pieces.setdefault(each, len(pieces)) for each in html]

    answers, logs = {}, defaultdict[str, list[dict[str, object]]](list)
    for question in questions:
        for answer in question.answers:
            submission = sheet.submissions[answer.key]
            view = vars(views.answer(submission, question.part))
            answers[answer.id] = dict(zip(view, numbered(view.values()), strict=True))
            log = [mark for mark in group_marks(sheet.logs, submission.authors) if mark.part == question.part]
            logs[answer.key] += _for_pack(log, views.hiding(submission.students))
    notebooks, room = {}, min(MAX_NOTEBOOK_BYTES, (MAX_OUTPUTS_MB << 20) // len(logs))
    for key in logs:
        notebook = views.notebook(sheet.submissions[key], room, free=pieces)
        notebooks[key] = {"pieces": numbered(notebook.pieces), "places": notebook.places}
    names = {question.name for question in questions}
    versions = [each for each in sheet.versions_for_page() if each["question"] in names]
    pack = {"marker": marker, "answers": answers, "notebooks": notebooks, "pieces": list(pieces)}
    data = sheet.for_page(questions) | {"logs": logs, "item_versions": versions}
    return marking_page(f"{sheet.assignment.title} ({marker})", {"sheet": data, "pack": pack})


def _for_pack(log: list[Mark], hide: Hide) -> list[dict[str, object]]:
    """A comment may call the student by name. Of the marks that were replaced, the page needs only the ids."""
    earlier = sorted({each for mark in log for each in mark.replaces})
    return [
        mark.model_dump(mode="json")
        | {"replaces": earlier, "comment": hide(mark.comment), "lines": {n: hide(c) for n, c in mark.lines.items()}}
        for mark in latest(log)
    ]

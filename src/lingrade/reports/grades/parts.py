"""The score of one exercise or question. Each of these outranks the last: tests, kept, mark, override, void."""

import hashlib
from dataclasses import replace

from lingrade.records.decisions import Override, Void
from lingrade.records.freshness import GivenFor
from lingrade.records.marks.entries import answer_of
from lingrade.records.marks.standing import Standing
from lingrade.records.results import Result
from lingrade.reports.grades.grade import Part
from lingrade.reports.grades.needs import Need


def automatic(result: Result, name: str, points: float, kept: float | None) -> Part:
    if name in result.written:
        is_open = result.written[name] or name in result.written_doubts
        if is_open and not points:
            return Part(0, 0, "tests")
        return Part(None, points, "unmarked") if is_open else Part(0, points, "blank")
    score = result.exercises[name].score
    if result.exercises[name].unsure and (kept or 0) < points:
        return Part(None, points, "unmarked")
    return Part(kept, points, "kept") if kept is not None and kept > score else Part(score, points, "tests")


def marked(part: Part, mark: Standing) -> Part:
    if mark.doubt:
        return replace(part, score=None, source="outdated" if mark.doubt == "changed-answer" else "doubt")
    part = replace(part, comment=mark.comment, lines=mark.lines)
    score = part.score if mark.score is None else mark.score
    if score is None or (mark.score is None and not mark.extra_credit):
        return part
    items = tuple((item.points, item.comment) for item in mark.items)
    return replace(part, score=round(score + mark.extra_credit, 2), source="mark", items=items)


def overridden(part: Part, override: Override | None, now: GivenFor) -> Part:
    if not override:
        return part
    if override.given_for.holds(now):
        return replace(part, score=override.value, source="override", items=())
    return replace(part, score=None, source="outdated")


def voided(part: Part, void: Void | None) -> Part:
    if not void:
        return part
    part = replace(part, before_void=part)
    if void.how == "added":
        score = None if part.score is None else max(part.score, min(round(part.score + void.points, 2), part.points))
        return replace(part, score=score, added=round((score or 0) - (part.score or 0), 2), void_reason=void.reason)
    score, points = (max(part.points, part.score or 0), part.points) if void.how == "full points" else (0, 0)
    return replace(part, score=score, points=points, source="void", void_reason=void.reason)


def need_of(result: Result, name: str, part: Part, mark: Standing, is_overridden: bool) -> Need:
    """Why this part has no score."""
    if is_overridden:
        return Need("changed-override", part=name)
    if mark.doubt:
        rivals = " and ".join(dict.fromkeys(each.by for each in mark.marks))
        return Need(mark.doubt, f"by {rivals}" if mark.doubt == "two-marks" else "", name)
    return why_unscored(result, name)


def why_unscored(result: Result, name: str) -> Need:
    """Why grading gave this part no score."""
    if name in result.written:
        return Need(result.written_doubts.get(name, "unmarked"), part=name)
    exercise = result.exercises[name]
    # Format 1 had these two doubts, and did not name them.
    return Need(exercise.doubt or ("unread-answer" if exercise.checks else "damaged-file"), exercise.message, name)


def given_for_part(result: Result, name: str, points: float, sha256: str, mark: Standing) -> GivenFor:
    answer = answer_of(result, name)
    return GivenFor(sha256=sha256, answer=hashlib.sha256(answer.encode()).hexdigest(), points=points, mark=mark.score)

"""Settling marks that are in doubt by giving them again, which keeps their items and comments."""

from dataclasses import replace
from typing import Any

from lingrade.common.text import count
from lingrade.errors import UserError
from lingrade.records.marks.entries import Mark, marked_for, other_files_of
from lingrade.records.marks.standing import Scale
from lingrade.reports.grades.grade import Grade


def renewed(grade: Grade, part: str, decision: str, by: str) -> list[Mark]:
    """The marks that stay, for today's answer. They are still their markers', and say who decided."""
    result, standing = grade.result, grade.marks[part]
    scale, marks = standing.scale, list(standing.marks)
    assert result
    if decision in {"higher", "lower"}:
        rivals = [mark for mark in marks if mark.has_score or mark.extra_credit]
        rivals.sort(key=lambda mark: (scale.score_of(mark) or 0) + mark.extra_credit)
        marks = [rivals[-1 if decision == "higher" else 0], *(mark for mark in marks if mark not in rivals)]
    if any(mark.question not in {"", result.question(part)} for mark in marks):
        raise UserError(f"The mark of {grade.student} for {part} was given for another question. Mark it anew.")
    if any(mark.points and scale.sum_of(mark) > scale.points for mark in marks):
        raise UserError(f"The mark of {grade.student} is more than the {count(scale.points, 'point')} of {part}.")
    return [
        Mark(
            **mark.model_dump(include={"by", "part", "extra_credit", "comment"}),
            **_items_and_points(mark, scale, drops=decision == "drop"),
            confirmed_by=by,
            replaces=list(standing.latest_ids),
            question=result.question(part),
            other_files=other_files_of(result, part),
            given_for=marked_for(result, part, scale.points),
            lines=mark.lines if mark.is_for(result, scale.points) else {},  # the lines may have moved
        )
        for mark in marks
    ]


def _items_and_points(mark: Mark, scale: Scale, drops: bool) -> dict[str, Any]:
    """Without the items that were taken from it; with `drops`, also without those that are unclear."""
    unclear = [name for name in mark.items if name not in scale.rubric or not scale.rubric[name].is_clear_for(mark)]
    items = [item.item for item in scale.items_of(mark) if item.item not in unclear] + ([] if drops else unclear)
    if items or not mark.items:
        return {"items": items, "start": mark.start, "points": mark.points}
    follows_tests = mark.start == "tests" and mark.points is None
    return {"points": None if follows_tests else replace(scale, rubric={}).score_of(mark)}

"""What a new result does to a student's scores, and its entry in their history."""

from dataclasses import dataclass
from functools import cached_property

from lingrade.course import Course
from lingrade.records.decisions import TOTAL, read_overrides, read_voids
from lingrade.records.gradebook.marks import Mark, read_marks
from lingrade.records.history import Grading, History, grading_of, read_history, save_history
from lingrade.records.results import ExerciseResult, Result, load_result


@dataclass(frozen=True)
class Change:
    student: str
    before: float  # for the code
    after: float | None  # None if there is no score any more
    reasons: list[str]
    new_file: bool


class Regrade:
    """`never_lower` is True to keep higher earlier scores, False to give those up, and None to leave them be."""

    def __init__(self, course: Course, name: str, never_lower: bool | None, preview: bool) -> None:
        self.changes: list[Change] = []
        self._course, self._name, self._never_lower, self._preview = course, name, never_lower, preview
        self._voids = read_voids(course, name).standing()

    @cached_property
    def _marks(self) -> dict[str, dict[str, Mark]]:
        return read_marks(self._course, self._name)

    def enter(self, result: Result, file: str, sha256: str, same_work: set[str]) -> None:
        """Call it before the result replaces the stored one. `same_work` has the files that hold the same answers."""
        history = read_history(self._course, self._name, result.student)
        old = load_result(self._course, self._name, result.student)
        if old and not history.gradings:
            same = (file, sha256) if old.basis.submission == result.basis.submission else ("", "")
            history.gradings.append(grading_of(old, {}, *same).model_copy(update={"time": None, "version": ""}))
        new = grading_of(result, self._course.assignment(self._name).points, file, sha256)
        new.kept = self._kept(history.scored(same_work), new)
        if (scored := history.scored()) and (reasons := self._reasons(scored[-1], new, old, result)):
            after = _sum(new) if result.status == "graded" else None
            is_new = scored[-1].sha256 not in same_work
            self.changes.append(Change(result.student, _sum(scored[-1]), after, reasons, is_new))
        repeats = history.gradings and history.gradings[-1].model_copy(update={"time": new.time}) == new
        if not (self._preview or repeats):
            save_history(self._course, self._name, result.student, History(gradings=[*history.gradings, new]))

    def _kept(self, earlier: list[Grading], new: Grading) -> dict[str, float]:
        if not earlier or self._never_lower is False:
            return {}
        floors = [(earlier[-1], earlier[-1].kept)]
        if self._never_lower:
            # The version before counts too, so that the option still works after a run without it.
            version = new.basis.course, new.basis.engine
            other_versions = [each for each in earlier if (each.basis.course, each.basis.engine) != version]
            floors = [(each, each.standing) for each in [*other_versions[-1:], earlier[-1]]]
        kept: dict[str, float] = {}
        for grading, scores in floors:
            for name in scores.keys() & new.scores.keys():
                score = round(scores[name] / grading.points[name] * new.points[name], 2)
                if score > kept.get(name, new.scores[name]):
                    kept[name] = score
        return dict(sorted(kept.items()))

    def _reasons(self, before: Grading, after: Grading, old: Result | None, new: Result) -> list[str]:
        if new.status != "graded":
            return [f"{new.status.replace('_', ' ').capitalize()}: {new.notes[-1]}"]
        overrides = read_overrides(self._course, self._name, new.student).standing()
        marked = {part for part, mark in self._marks[new.student].items() if mark.score is not None}
        reasons = []
        for name in {**after.points, **before.points}:
            was, now = _shown(before, name), _shown(after, name)
            if name in new.exercises and after.kept.get(name, 0) > before.kept.get(name, 0) and was == now:
                reasons.append(f"{name}: keeps {now}, though the tests now give {after.scores[name]:g}.")
            elif was == now or (name in new.written and not before.version):  # its old points are not on record
                continue
            elif name in new.exercises:
                held = name in marked | overrides.keys() | self._voids.keys() and before.sha256 == after.sha256
                why = _why(old.exercises.get(name) if old else None, new.exercises[name])
                why = "The earlier score is kept." if name in after.kept else why
                reasons.append(f"{name}: {was} -> {now}. {why}{' But staff have set this score.' if held else ''}")
            else:
                again = " Its mark must be given again." if name in marked and name in new.written else ""
                reasons.append(f"{name}: {was} -> {now}.{again}")
        if reasons and TOTAL in overrides:
            reasons.append("Staff have set this student's total.")
        return reasons


def _sum(grading: Grading) -> float:
    return round(sum(grading.standing.values()), 2)


def _shown(grading: Grading, name: str) -> str:
    if name not in grading.points:
        return "not in the assignment"
    return (
        f"{grading.standing[name]:g}/{grading.points[name]:g}"
        if name in grading.scores
        else f"-/{grading.points[name]:g}"
    )


def _why(old: ExerciseResult | None, new: ExerciseResult) -> str:
    failed = [check.title for check in new.checks if not check.passed]
    if old and old.checks and new.checks:
        failed_before = [check.title for check in old.checks if not check.passed]
        if broken := [title for title in failed if title not in failed_before]:
            return f"Now fails “{broken[0]}” {new.diagnosis or ''}".strip()
        if mended := [title for title in failed_before if title not in failed]:
            return f"No longer fails “{mended[0]}”"
        return "The same checks fail, but the points or the other checks changed." if failed else "The points changed."
    return new.diagnosis or new.message

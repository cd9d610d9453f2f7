"""`lingrade adopt`: making an nbgrader course a lingrade course too. It changes none of nbgrader's files.

settings   what nbgrader_config.py says, in lingrade's terms
survey     which folders of source/ can be adopted, and with which settings
writing    grading_config.py, new or brought up to date
term       the students, extensions, submissions and scores so far
compare    grading with both, and the cause of each difference; `stock` runs nbgrader for that
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from pathlib import Path

from lingrade.authoring.adopt.settings import translate
from lingrade.authoring.adopt.survey import survey
from lingrade.authoring.adopt.term import take_over_students, take_over_work
from lingrade.authoring.adopt.writing import write_config
from lingrade.common.cores import usable_cores
from lingrade.common.text import count, some
from lingrade.course import CONFIG_FILE, Adopted
from lingrade.errors import UserError
from lingrade.grading.adopted.rehearsal import problems_of, rehearsed
from lingrade.records.course import locked, open_course
from lingrade.records.gradebook.inherited import Recorded, keep_a_copy
from lingrade.records.rehearsals import last_rehearsal
from lingrade.records.secret import read_secret


@dataclass
class Findings:
    facts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    course: Findings
    assignments: dict[str, Findings]
    left_out: dict[str, str]  # why, by folder


def adopt(root: Path, python: str | None, on_progress: Callable[[int, int], None]) -> Outcome:
    translation = translate(root)
    found = survey(root, translation, python)
    if not found.assignments and not (root / CONFIG_FILE).exists():
        reasons = (
            " ".join(found.left_out.values()) or f"{root / translation.nbgrader.source} has no folder of notebooks."
        )
        raise UserError(f"There is nothing to adopt. {reasons}")
    whole = Findings(problems=[*translation.problems])
    has_changed, conflicts = write_config(root, found)
    whole.facts.append(f"{'Wrote' if has_changed else 'Nothing is new for'} {CONFIG_FILE}.")
    whole.problems += conflicts
    course = open_course(root)
    listed = [each.adopted for each in course.assignments if each.adopted and each.name in found.assignments]
    findings = {each.name: Findings([_contents(each)], found.problems[each.name]) for each in listed}
    with locked(course):
        read_secret(course)
        keep_a_copy(course)
        if students := take_over_students(course, translation.students):
            whole.facts.append(f"The roster has {count(students, 'student')}.")
        for each in listed:
            facts, problems = take_over_work(each, found.recorded[each.name])
            findings[each.name].facts += facts
            findings[each.name].problems += problems
        # Each waits for a process of its own. Unlike an executor's, these threads do not outlast a Ctrl-C.
        with ThreadPool(usable_cores()) as pool:
            on_progress(0, len(listed))
            for done, (each, tried) in enumerate(zip(listed, pool.imap(_tried, listed), strict=True), 1):
                findings[each.name].facts += tried.facts
                findings[each.name].problems += [*_differences(each, found.recorded[each.name]), *tried.problems]
                on_progress(done, len(listed))
    return Outcome(whole, findings, found.left_out)


def _contents(adopted: Adopted) -> str:
    tests, marked = (sum(part.points for part in parts.values()) for parts in (adopted.exercises, adopted.written))
    found = [
        count(len(adopted.source), "notebook"),
        *[count(len(adopted.source_files), "other file")] * bool(adopted.source_files),
        f"{count(len(adopted.exercises), 'test cell')} for {count(tests, 'point')}",
        *[f"{len(adopted.written)} to mark for {marked:g}"] * bool(adopted.written),
    ]
    due = adopted.deadline()
    return ", ".join(found) + (f"; due {due:%Y-%m-%d %H:%M %Z}." if due else ".")


def _tried(adopted: Adopted) -> Findings:
    try:
        setup = rehearsed(adopted)
    except UserError as error:
        return Findings(problems=[f"CANNOT BE GRADED yet. {error}"])
    assert setup.stage
    rehearsal, findings = setup.stage.rehearsal, Findings(problems=list(problems_of(setup)))
    if rehearsal.tests and not findings.problems:
        findings.facts.append(f"The source passes its tests{f', in {adopted.python}' if adopted.python else ''}.")
    if rehearsal.reads:
        findings.facts.append(f"It reads {some(rehearsal.reads, 5)}, so students' code may too.")
    if rehearsal.processes:
        findings.facts.append("It starts programs, so students' code may too. They are confined as it is.")
    return findings


def _differences(adopted: Adopted, recorded: Recorded) -> Iterator[str]:
    """nbgrader grades by what `generate_assignment` last put in the gradebook."""
    expanded = last_rehearsal(adopted).expanded
    cells = {(each.name, cell.grade_id): cell for each in adopted.source for cell in each.cells if cell.grade_id}
    points = {place: cell.points for place, cell in cells.items() if cell.label in adopted.points}
    changed = {place for place, _ in points.items() ^ recorded.points.items()}
    for place, cell in cells.items():
        is_compared = cell.is_instructors and cell.kind == "code" and cell.label not in expanded
        changed |= {place} if is_compared and recorded.locked.get(place, "").split() != cell.cleared.split() else set()
    if recorded.notebooks and changed:
        names = sorted(adopted.part_in(*place) for place in changed)
        yield f"Changed since nbgrader last generated it: {some(names, 5)}. lingrade goes by the source."

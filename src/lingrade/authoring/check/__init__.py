"""`lingrade check`: evidence that an assignment's suite is fair to right answers and sharp on wrong ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from lingrade.authoring.build.checker.handout import Released
from lingrade.authoring.check.adopted import check_adopted, moved_notebooks
from lingrade.authoring.check.credit import CreditProbe, summarise_credit
from lingrade.authoring.check.files import file_problems
from lingrade.authoring.check.illustration import IllustrationProbe
from lingrade.authoring.check.mutants import MasterSource, Mutant, ReferenceSource, Source
from lingrade.authoring.check.papers import exam_file_problems, made_up_papers, summarise_papers
from lingrade.authoring.check.probes import Batch, Probe, Recognisers, Report, Secrets, TrivialAnswers, TypedProbe
from lingrade.authoring.check.public import PublicProbe, public_facts
from lingrade.authoring.draft import Draft
from lingrade.common.cores import usable_cores
from lingrade.common.text import count
from lingrade.course import Assignment
from lingrade.grading.job import Setup, Task
from lingrade.grading.pool import only_own_code, run_jobs
from lingrade.notebooks.adopted.moved import as_homework
from lingrade.notebooks.cells import Cell, read_cells
from lingrade.notebooks.exam.bank import as_assignment, read_bank
from lingrade.notebooks.exam.layout import as_bytes, bank_notebook
from lingrade.notebooks.master import read_handout
from lingrade.notebooks.material import read_material
from lingrade.records.course import locked
from lingrade.records.marks.rubric import check_rubrics
from lingrade.records.secret import read_secret
from lingrade.suite.catalogue import Equivalent, Variant, load_equivalents
from lingrade.suite.illustration import declared_illustrations
from lingrade.suite.reference import catalogue_of

_Progress = Callable[[int, int], None]  # is told how many tasks are done, and of how many
_Built = tuple[bytes, bytes]  # the handout and the solutions
_SECRETS_PER_TASK = 17  # a notebook is loaded once for this many
# The same everywhere, so that a survivor on one machine is a survivor on all.
_MUTANT_SECRET = "lingrade check: mutants"


@dataclass
class Findings:
    facts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def check(
    assignment: Assignment,
    seeds: int,
    with_mutants: bool,
    only: str | None,
    papers: int,
    on_progress: _Progress,
    lists_credit: bool = False,
) -> Findings:
    with locked(assignment.course):
        secret = read_secret(assignment.course)
    paper_tasks: list[Task[Report]] = []
    exam, public = assignment.exam, {}
    check_rubrics(assignment)
    material = read_material(assignment)
    if assignment.adopted:
        findings = Findings(*check_adopted(assignment.adopted))
        if not assignment.in_code:
            return findings
        built, assignment = moved_notebooks(assignment.adopted), as_homework(assignment.adopted)
    elif exam:
        findings = Findings(problems=list(exam_file_problems(exam)))
        bank = read_bank(exam)
        if not only:
            paper_tasks += made_up_papers(exam, bank, secret, papers)
        built = as_bytes(bank_notebook(bank, solved=False)), as_bytes(bank_notebook(bank, solved=True))
        assignment = as_assignment(exam, bank)
    else:
        findings = Findings(list(public_facts(assignment, material)), list(file_problems(assignment)))
        public = Released(assignment).recorded.exercises
        read_handout(assignment)
        built = assignment.notebook("release").read_bytes(), assignment.notebook("solutions").read_bytes()
    setup = Setup(assignment, secret, read_cells(built[0]), material)
    course = assignment.course
    exercises = (only,) if only else tuple(assignment.in_code)
    variants = [each for each in catalogue_of(assignment, material) if each.exercise in exercises]
    for stray in sorted(declared_illustrations(assignment.name).keys() - assignment.exercises.keys()):
        findings.problems.append(f"A picture, valid_input or objection is for `{stray}`, which is not an exercise.")
    secrets = {"the course's secret": secret} | {f"seed {n}": f"lingrade check {n}" for n in range(1, seeds + 1)}

    tasks: list[Task[Report]] = [*_answer_tasks(assignment, built, exercises, variants, secrets), *paper_tasks]
    tasks += [TypedProbe(*map(read_cells, built))] * bool(material.typed and not only)
    tasks += map(IllustrationProbe, exercises)
    tasks += (PublicProbe(exercise, public[exercise]) for exercise in exercises if exercise in public)
    tasks += (Recognisers(secrets, exercise) for exercise in exercises)
    credited = [name for name in exercises if assignment.credit and assignment.exercises[name].credit]
    tasks += (CreditProbe(exercise, with_mutants, lists_credit) for exercise in credited)
    mutants: list[Mutant] = []
    if with_mutants:
        reference = ReferenceSource(assignment) if assignment.reference_module else MasterSource(assignment, built)
        mutants = [mutant for mutant in reference.mutants() if mutant.exercise in exercises]
        tasks += _mutant_tasks(reference, mutants, exercises)

    reports: list[Report] = []
    with only_own_code(), closing(run_jobs(setup, iter(tasks), usable_cores())) as finished:
        for report in finished:
            reports.append(report)
            on_progress(len(reports), len(tasks))
    faults = sorted({report.fault for report in reports if report.fault})
    if faults:
        findings.problems += faults  # whatever else was counted is incomplete
        return findings
    _summarise_answers(findings, reports, variants, len(secrets))
    findings.facts += sorted({fact for report in reports for fact in report.facts})
    if credited:
        findings.facts.append(summarise_credit(reports))
    if paper_tasks:
        findings.facts.append(summarise_papers(reports))
    if with_mutants:
        records = [each for each in load_equivalents(course.root, assignment.name) if only in (None, each.exercise)]
        untried = {
            (miss.exercise, miss.answer) for report in reports for miss in report.misses if miss.kind == "untried"
        }
        _summarise_mutants(findings, reports, [m for m in mutants if (m.exercise, m.change) not in untried], records)
    return findings


def _answer_tasks(
    assignment: Assignment, built: _Built, exercises: tuple[str, ...], variants: list[Variant], secrets: Secrets
) -> Iterator[Task[Report]]:
    bases = list(dict.fromkeys(variant.base for variant in variants if variant.base))
    drafts = {variant: Draft(assignment, built).solved().use(variant) for variant in (*variants, *bases)}
    notebooks = {variant: read_cells(draft.content()) for variant, draft in drafts.items()}
    handout, solutions = map(read_cells, built)
    labelled = list(secrets.items())
    for start in range(0, len(labelled), _SECRETS_PER_TASK):
        some = dict(labelled[start : start + _SECRETS_PER_TASK])
        for exercise in exercises:
            own = (variant for variant in notebooks if variant.exercise == exercise)
            probes = [_probe(some, variant, notebooks[variant], variant in bases) for variant in own]
            probes.append(Probe(some, "the solutions", solutions, (exercise,), "right"))
            probes.append(Probe(some, "the handout", handout, (exercise,), "nothing"))
            yield Batch((*probes, TrivialAnswers(some, exercise)))


def _probe(secrets: Secrets, variant: Variant, cells: tuple[Cell, ...], is_base: bool) -> Probe:
    name = variant.name
    if variant.explanation:
        return Probe(secrets, f"the mistake `{name}`", cells, (variant.exercise,), "explained", variant.explanation)
    kind = "base solution" if is_base else "alternative"
    return Probe(secrets, f"the {kind} `{name}`", cells, (variant.exercise,), "right")


def _mutant_tasks(reference: Source, mutants: list[Mutant], exercises: tuple[str, ...]) -> Iterator[Probe]:
    secret = {"the mutants' secret": _MUTANT_SECRET}
    # Were the reference itself to fail in the sandbox, every mutant would seem caught.
    yield Probe(secret, "the reference, as a submission", reference.cells({}), exercises, "right", from_scratch=False)
    for mutant in mutants:
        yield Probe(secret, mutant.change, mutant.cells, (mutant.exercise,), "caught", from_scratch=False)


def _summarise_answers(findings: Findings, reports: list[Report], variants: list[Variant], secrets: int) -> None:
    misses = [miss for report in reports for miss in report.misses if miss.kind not in {"survived", "untried"}]
    kinds = Counter(miss.kind for miss in misses)
    mistakes = sum(bool(variant.explanation) for variant in variants)
    findings.facts += [
        f"under {count(secrets, 'secret')}: the solutions and {count(len(variants) - mistakes, 'alternative')}, "
        f"{kinds['rejected']} rejected; {count(mistakes, 'known mistake')}, {kinds['accepted']} accepted and "
        f"{kinds['unexplained']} without their explanation; the handout, constants and echoes, {kinds['paid']} paid."
    ]
    alike = defaultdict(list)
    for miss in sorted(misses, key=lambda miss: (miss.exercise, miss.answer, len(miss.secret), miss.secret)):
        alike[miss.exercise, miss.answer, miss.kind].append(miss)
    for first, *others in alike.values():
        more = f" and {count(len(others), 'other')}" if others else ""
        findings.problems.append(f"`{first.exercise}`, {first.answer}, under {first.secret}{more}: {first.detail}")


def _summarise_mutants(
    findings: Findings, reports: list[Report], mutants: list[Mutant], records: list[Equivalent]
) -> None:
    misses = (miss for report in reports for miss in report.misses)
    survivors = sorted((miss.exercise, miss.answer) for miss in misses if miss.kind == "survived")
    reasons = {(record.exercise, record.change): record.reason for record in records}
    explained = [survivor for survivor in survivors if survivor in reasons]
    findings.facts.append(
        f"{count(len(mutants), 'mutant')}: {len(mutants) - len(survivors)} caught, {len(explained)} recorded as "
        f"equivalent, {len(survivors) - len(explained)} unexplained."
    )
    for exercise, change in survivors:
        if (exercise, change) in reasons:
            findings.facts.append(f'`{exercise}`: "{change}" is equivalent: {reasons[exercise, change]}')
        else:
            findings.problems.append(
                f'`{exercise}`: the mutant "{change}" gets full marks. Add a test that catches it, or if it is '
                "still a right answer, record it with `equivalent`."
            )
    for exercise, change in sorted(reasons.keys() - {(mutant.exercise, mutant.change) for mutant in mutants}):
        findings.problems.append(f'`{exercise}`: "{change}" is recorded as equivalent, but there is no such mutant.')

"""Where slips earn credit: proof that no known mistake scores below the same mistake with another on top."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from lingrade.authoring.check.probes import CreditCounts, Miss, Report, Reporting
from lingrade.common.text import count
from lingrade.grading.credit import is_trivial, share_for
from lingrade.grading.grader import Grader
from lingrade.sandbox.replies import Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.diagnosis import behaves_like, diagnose
from lingrade.suite.kinship import Pair, pairs_of
from lingrade.suite.oracle import Case
from lingrade.suite.trial import Trial

# The same everywhere, so that a problem on one machine is a problem on all.
_SECRET = "lingrade check 2"


@dataclass(frozen=True)
class Earned:
    from_tests: float  # as shares of the points
    for_slips: float
    trial: Trial
    left: Variant | None  # the one known mistake that it behaves like

    @property
    def share(self) -> float:
        return max(self.from_tests, self.for_slips)


@dataclass(frozen=True)
class CreditProbe(Reporting):
    """The mistakes are the course's own code, so they run outside the sandbox, where there is time for every pair."""

    exercise: str
    with_pairs: bool
    lists: bool  # what each mistake earns

    def perform(self, grader: Grader) -> Report:
        grader.suite.use_secret(_SECRET)
        oracle = grader.suite.oracles[self.exercise]
        alone = {each: self._earned(grader, partial(oracle.outcome, variant=each)) for each in oracle.mistakes}
        listed = [
            f"`{self.exercise}`: {earned.share:.0%} (tests {earned.from_tests:.0%}) for “{mistake.explanation}”"
            for mistake, earned in alone.items()
        ]
        pairs = pairs_of(oracle) if self.with_pairs else []
        misses, cancelling = [], []
        for least, other, both in self._above_one_alone(grader, pairs, alone):
            title, earns = f"the mistake `{least.name}`", f"earns {alone[least].share:.0%}, but {both.share:.0%}"
            # It is right on inputs where that one alone is wrong, or a third mistake is all that is left of the two.
            if both.from_tests >= both.for_slips or (both.left and both.left.credit):
                cancelling.append(f"`{self.exercise}`: {title} {earns} where `{other.name}` partly undoes it.")
            else:
                detail = (
                    f"it {earns} together with `{other.name}`. Set `credit` on the mistakes that these behave like."
                )
                misses.append(Miss(self.exercise, title, "seed 2", "credit", detail))
        gaining = sum(earned.for_slips > earned.from_tests for earned in alone.values())
        counts = CreditCounts(len(alone), gaining, len(pairs), len(cancelling))
        return Report(tuple(misses), facts=(*listed, *cancelling) * self.lists, credit=counts)

    def _above_one_alone(
        self, grader: Grader, pairs: list[Pair], alone: dict[Variant, Earned]
    ) -> Iterator[tuple[Variant, Variant, Earned]]:
        oracle = grader.suite.oracles[self.exercise]
        for pair in pairs:
            least, other = sorted(pair.mistakes, key=lambda each: alone[each].share)
            both = self._earned(grader, pair.outcome, alone[least].share)
            # One change may undo or hide the other, and then the answer has no fault more.
            is_one = (
                behaves_like(partial(oracle.outcome, variant=each), both.trial.calls, oracle) for each in pair.mistakes
            )
            if alone[least].share < both.share < 1 and not any(is_one):
                yield least, other, both

    def _earned(self, grader: Grader, outcome: Callable[[Case], Reply], enough: float = 0) -> Earned:
        """What cannot bring the share above `enough` is not worked out."""
        suite, credit = grader.suite, grader.setup.assignment.credit
        oracle = suite.oracles[self.exercise]
        trial = Trial(oracle, lambda script: outcome(oracle.case(script)), needs_words=False)
        may_gain = credit and credit.one_slip > enough
        total, from_tests, said = suite.weight_of(self.exercise), 1.0, []
        for verdict in suite.verdicts(self.exercise, trial):
            if verdict.failure:
                from_tests = max(round(from_tests - verdict.weight / total, 9), 0)
                said.append(verdict.failure.message)
            if from_tests <= enough and not may_gain:
                break
        diagnosis = diagnose(trial, suite.reference_calls(self.exercise), said) if said and may_gain else None
        for_slips = share_for(diagnosis.slips, credit) if diagnosis and not is_trivial(trial.calls, oracle) else 0
        left = diagnosis.mistakes[0] if diagnosis and len(diagnosis.mistakes) == 1 else None
        return Earned(abs(round(from_tests, 4)), for_slips, trial, left)


def summarise_credit(reports: list[Report]) -> str:
    total = CreditCounts(*map(sum, zip(*(each.credit for each in reports if each.credit), strict=True)))
    higher = sum(miss.kind == "credit" for report in reports for miss in report.misses)
    gaining = f"credit: {total.gaining} of {count(total.mistakes, 'known mistake')} earn more than their tests give"
    together = (
        f"; of {count(total.pairs, 'pair')} of them together, {higher} earn more than one alone, "
        f"besides {total.cancelling} in which one partly undoes the other"
    )
    return f"{gaining}{together * bool(total.pairs)}."

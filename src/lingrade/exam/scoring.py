"""Scoring a number or a choice."""

from collections.abc import Sequence

from lingrade.exam.record import Question
from lingrade.result import CheckResult, ExerciseResult
from lingrade.text import count, lettered

SELECT_ALL_RULE = (
    "Give the letter of every option that is right, in quotes and with commas between them. You earn the share of the "
    "right options that you give, less the share of the wrong ones that you give, and never below 0."
)


def numbers_text(values: Sequence[float], decimals: int | None = None) -> str:
    return ", ".join(
        f"{v + 0.0:.10g}" if decimals is None else f"{round(v, decimals) + 0.0:.{decimals}f}" for v in values
    )


def numbers_agree(given: Sequence[float], right: Sequence[float], decimals: int) -> bool:
    """Rounded up or down, so that neither cutting off nor rounding on the way costs the question."""
    leeway = 10.0**-decimals - 1e-9 if decimals else 1e-9
    return len(given) == len(right) and all(abs(a - b) < leeway for a, b in zip(given, right, strict=True))


def score_numbers(question: Question, given: list[float], points: float) -> ExerciseResult:
    right, decimals = question.values, question.decimals
    share, diagnosis = float(numbers_agree(given, right, decimals)), None
    if not share:
        slips = [why for why, values in question.slips.items() if numbers_agree(given, values, decimals)]
        coarse = (n for n in range(1, decimals) if given == [round(value, n) for value in right])
        if len(slips) == 1:
            diagnosis = slips[0]
        elif len(given) != len(right):
            diagnosis = f"The question asks for {count(len(right), 'number')}."
        elif not slips and any(coarse):
            diagnosis = f"This is rounded too far: the question asks for {decimals} decimal places."
    return _result(question, share, points, numbers_text(given), diagnosis)


def score_letters(question: Question, given: set[str], points: float) -> ExerciseResult:
    options = lettered(question.options)
    right = {letter for letter, option in options.items() if option.right}
    if question.kind == "choice":
        share = float(given == right)
    else:
        share = max(len(given & right) / len(right) - len(given - right) / (len(options) - len(right)), 0)
    # By the option's text, so that students whose letters differ are counted as making the same mistake.
    mistaken = sorted((options[letter] for letter in given - right or right - given), key=lambda option: option.text)
    diagnosis = None
    if question.kind == "choice" and len(given) > 1:
        diagnosis = "The question asks for one letter."
    elif mistaken:
        diagnosis = (
            f"“{mistaken[0].text}” is {'right too' if mistaken[0].right else 'wrong'}. {mistaken[0].why}".strip()
        )
    return _result(question, share, points, ", ".join(sorted(given)), diagnosis)


def right_answer(question: Question) -> str:
    return "The right answer is {}.".format(question.key.strip('"'))


def _result(question: Question, share: float, points: float, read_as: str, diagnosis: str | None) -> ExerciseResult:
    right = "" if share == 1 else right_answer(question)
    return ExerciseResult(
        score=round(points * share, 2),
        max_score=points,
        status="passed" if share == 1 else "wrong",
        message=f"Your answer was read as {read_as}. {right}".strip(),
        diagnosis=diagnosis,
        checks=[CheckResult(title="Gives the right answer.", weight=1, passed=share == 1, message=right)],
        read_as=read_as,
    )

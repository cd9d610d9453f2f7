"""Scoring a number or a choice."""

from collections.abc import Sequence
from itertools import islice, permutations

from lingrade.common.text import count, lettered, printable
from lingrade.notebooks.exam.options import numbers_agree, numbers_text
from lingrade.notebooks.exam.paper import Question
from lingrade.notebooks.exam.typed import in_order_asked, labelled_parts, read_letters, read_numbers
from lingrade.records.results import CheckResult, ExerciseResult

_MOST_ORDERS = 720


def score_text(question: Question, text: str, points: float) -> ExerciseResult | None:
    """None if it cannot be read, or could be read in two ways that score differently."""
    if question.kind != "number":
        letters = read_letters(text, [option.text for option in question.options])
        return score_letters(question, letters, points) if letters else None
    parts = labelled_parts(text)

    def read(order: Sequence[str]) -> list[float]:
        # Between parts that each hold one number, a comma can only be a decimal one.
        between = "; " if len(parts) == len(question.values) else ", "
        return read_numbers(between.join(parts[label] for label in order), len(question.values)) or []

    def is_right(numbers: list[float]) -> bool:
        return numbers_agree(numbers, question.values, question.decimals, question.is_rounded)

    typed = read_numbers(text, len(question.values)) or read([*parts])
    if typed and not is_right(typed) and is_right(read_numbers(text.replace("%", ""), len(question.values)) or []):
        return None  # 25% may be meant as 25
    if not typed or not parts:
        return score_numbers(question, typed, points) if typed else None
    asked = in_order_asked(parts, question.statement)
    if asked:
        meant = typed if asked == [*parts] else read(asked)
        is_clear = bool(meant) and is_right(meant) >= is_right(typed)
    else:
        meant = typed
        is_clear = is_right(typed) or not any(map(is_right, map(read, islice(permutations(parts), _MOST_ORDERS))))
    return score_numbers(question, meant, points) if is_clear else None


def score_numbers(question: Question, given: list[float], points: float) -> ExerciseResult:
    right, decimals = question.values, question.decimals
    share = float(numbers_agree(given, right, decimals, question.is_rounded))
    diagnosis = None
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
        option = mistaken[0]
        diagnosis = f"“{option.text}” is {'right too' if option.right else 'wrong'}. {option.why}".strip()
    return _result(question, share, points, ", ".join(sorted(given)), diagnosis)


def for_a_person(question: Question, text: str, points: float) -> ExerciseResult:
    """The result of an answer that `score_text` could not read."""
    wanted = "a number" if question.kind == "number" else "one of the options"
    result = _result(question, 0, points, "", None)
    result.unsure, result.doubt = True, "unread-answer"
    result.status = "error"
    unread = f"“{printable(text, 80)}” could not be read as {wanted}, so a person marks it."
    result.message = f"{unread} {result.checks[0].message}"
    return result


def _result(question: Question, share: float, points: float, read_as: str, diagnosis: str | None) -> ExerciseResult:
    right = "" if share == 1 else "The right answer is {}.".format(question.key.strip('"'))
    return ExerciseResult(
        score=round(points * share, 2),
        max_score=points,
        status="passed" if share == 1 else "wrong",
        message=f"Your answer was read as {read_as}. {right}".strip(),
        diagnosis=diagnosis,
        checks=[CheckResult(title="Gives the right answer.", weight=1, passed=share == 1, message=right)],
        read_as=read_as,
    )

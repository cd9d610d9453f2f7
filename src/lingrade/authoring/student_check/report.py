"""Printing the verdicts."""

import textwrap

from lingrade.authoring.student_check.examiner import HAS_NUMPY, Verdict
from lingrade.authoring.student_check.sheet import Sheet, answers_in
from lingrade.authoring.student_check.work import Work


def report(sheet: Sheet, verdicts: dict[str, Verdict], saved: Work | None, others: list[str]) -> bool:
    """Returns whether all is well. `others` are warnings about the notebook as a whole."""
    found = [f"`{name}` {said}" for name in answers_in(sheet) for said in verdicts[name].said]
    found += [f"{title} has no answer in the saved notebook." for title in (saved.unanswered() if saved else ())]
    absent = [name for name in sheet["files"] if saved and not (saved.folder / name).exists()]
    found += [*others, *(f"{name}, which came with the notebook, is not beside it." for name in absent if found)]
    fine = [name for name in answers_in(sheet) if not verdicts[name].said]
    tried = [name for name in fine if name in sheet["in_code"] and not sheet["in_code"][name]["is_variable"]]
    tried = [name for name in tried if any(case["check"] for case in sheet["in_code"][name]["recording"]["cases"])]
    if tried and HAS_NUMPY:
        _say(f"These pass every case: {', '.join(tried)}.")
    if others_fine := [name for name in fine if name not in tried or not HAS_NUMPY]:
        _say(f"These have the right form and pass any self-check, but may still be wrong: {', '.join(others_fine)}.")
    for number, warning in enumerate(found):
        is_apart = any("\n" in each for each in found[max(number - 1, 0) : number + 1])
        print("\n" * is_apart + "- " + warning.replace("\n", "\n  "))
    print(end="\n" * bool(found))
    if saved and saved.own_files():
        print(f"Hand in these files with the notebook: {', '.join(saved.own_files())}")
    if not HAS_NUMPY:
        print("NumPy is not installed, so no cases were tried besides the notebook's own self-checks.")
    if found:
        print("Put these right, save, and check again.")
    else:
        print("All is in order. This check is not your grade: the hidden tests use other numbers, and may try more.")
    return not found


def _say(text: str) -> None:
    print(textwrap.fill(text, 110))  # Jupyter would break a line in the middle of a name

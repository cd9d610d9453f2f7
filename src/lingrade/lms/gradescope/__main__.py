"""What setup.sh and run_autograder call. A fault leaves no results.json, so Gradescope shows an autograder error."""

import json
import sys
from pathlib import Path

from lingrade.common.files import write_if_changed
from lingrade.errors import GraderFault, UserError
from lingrade.lms.gradescope import Visibility
from lingrade.lms.gradescope.container import Container
from lingrade.lms.gradescope.results import doubts, results_json
from lingrade.lms.gradescope.terms import level_shown
from lingrade.reports.feedback.redact import redacted


def grade(root: Path, name: str, visibility: Visibility) -> None:
    path = root / "results" / "results.json"
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    container = Container(root, name)
    course = container.assignment.course
    result, notes = container.grade(root / "submission")
    level = level_shown(course.config.feedback, visibility, container.terms, root / "submission_metadata.json")
    results = results_json(redacted(result, level, course.root), notes, container.assignment, visibility)
    for what, cause in doubts(result).items():  # only staff see this
        print(f"NOT FINAL: {what}: {cause}")
    write_if_changed(path, json.dumps(results, indent=1).encode())


def prove(root: Path, name: str) -> None:
    Container(root, name).prove()
    print(f"The autograder for {name} works: the reference passes every test, and the hidden files are closed.")


def main(action: str, root: str, name: str, visibility: str) -> None:
    try:
        if action == "prove":
            prove(Path(root), name)
        else:
            grade(Path(root), name, Visibility(visibility))
    except (GraderFault, UserError) as fault:
        sys.exit(f"NOT GRADED: {fault}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Time and peak memory for one submission, under the limit that Gradescope's default container leaves it.

docs/speed.md gives the figures.
"""

import json
import tempfile
from pathlib import Path

from classes import TEMPLATE, strict_course
from stages import cost_of

from lingrade.authoring.draft import Draft
from lingrade.common.files import write_if_changed
from lingrade.lms.gradescope.container import _DEFAULT_MEMORY_MB, _GRADER_MEMORY_MB
from lingrade.records.gradebook.register import register

NAME = "hw4"
IN_EVERY_EXERCISE = {
    "the solutions": "pass",
    "importing scikit-learn": "import sklearn",
    "and hoarding memory": "import sklearn\nhoard = []\nwhile True: hoard.append(b'1' * 10**7)",
    "and an endless loop": "import sklearn\nwhile True: pass",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        course = strict_course(Path(folder))
        register(course.assignment(NAME))
        with open(course.root / "grading_config.py", "a") as config:
            config.write(
                "from lingrade.config import Limits\n"
                f"CONFIG.assignments[{NAME!r}] = Assignment(**dict(CONFIG.assignments[{NAME!r}], "
                f"limits=Limits(memory_mb={_DEFAULT_MEMORY_MB - _GRADER_MEMORY_MB})))\n"
            )
        for title, code in IN_EVERY_EXERCISE.items():
            draft = Draft(TEMPLATE.assignment(NAME)).solved()
            for exercise in TEMPLATE.assignment(NAME).exercises:
                draft.begin_with(exercise, code)
            path = course.assignment(NAME).student_folder("submitted", "made-up") / f"{NAME}.ipynb"
            write_if_changed(path, json.dumps(draft.notebook).encode())
            cost = cost_of(course.root, "grade", NAME, every=0.02)
            print(f"{title:<24}{cost.megabytes:>6.0f} MB{cost.seconds:>6.1f} s", flush=True)


if __name__ == "__main__":
    main()

"""The least that a grader can do, if each student is to have a process: fork, define the answers, and call them.

It confines, compares, explains and stores nothing. throughput.py runs it on each core, with a file of what to do.
"""

import os
import pickle
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy.random  # noqa: F401


def call_each(statements: list[str], inputs: dict[str, Any]) -> None:
    names: dict[str, Any] = {}
    for statement in statements:
        with suppress(Exception):
            exec(statement, names)  # the course's own made-up answers
    for exercise in inputs.keys() & names.keys():
        with suppress(Exception):
            for arguments, *_ in inputs[exercise]:
                names[exercise](*arguments)


def main() -> None:
    warnings.simplefilter("ignore")
    calls, students = pickle.loads(Path(sys.argv[1]).read_bytes())
    inputs = {exercise: pickle.loads(content) for exercise, content in calls.items()}
    for statements in students:
        if not os.fork():
            call_each(statements, inputs)
            os._exit(0)
        os.wait()


if __name__ == "__main__":
    main()

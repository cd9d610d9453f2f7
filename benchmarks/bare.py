"""What the answers themselves cost on the hidden calls, without a sandbox, a comparison or a start-up."""

import json
import os
import pickle
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from typing import Any

from classes import ENVIRONMENT, TEMPLATE

from lingrade.common.cores import usable_cores
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.master import Notebook, read_handout


def seconds(name: str, notebooks: dict[str, Notebook], calls: dict[str, bytes]) -> float:
    """With the class spread evenly over the cores."""
    os.environ.update(ENVIRONMENT)
    handout, cores = read_handout(TEMPLATE.assignment(name)), usable_cores()
    programs = (Program(read_cells(json.dumps(each).encode()), handout, calls) for each in notebooks.values())
    sources = ["\n".join(statement.source for statement in program.whole()) for program in programs]
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        return sum(pool.map(partial(_call_each, calls), sources, chunksize=10)) / cores


def _call_each(calls: dict[str, bytes], source: str) -> float:
    names: dict[str, Any] = {}
    inputs = {exercise: pickle.loads(content) for exercise, content in calls.items()}
    exec(source, names)  # the course's own made-up answers
    start = time.perf_counter()
    for exercise, each in inputs.items():
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            for arguments, *_ in each:
                names[exercise](*arguments)
    return time.perf_counter() - start

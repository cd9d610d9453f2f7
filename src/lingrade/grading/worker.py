"""One grading process: holds the suite and the reference, and judges one submission after another."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from lingrade.common.package import PACKAGE, TEMPLATE
from lingrade.errors import GraderFault, UserError
from lingrade.grading.job import READY, Setup, Task
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import parse_cell
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.gaps import require_protection
from lingrade.sandbox.launch import Launchers
from lingrade.sandbox.settings import Settings
from lingrade.sandbox.workspace import remove_workspaces

_SAFE_TO_FORK = {"matplotlib", "pandas", "scipy", "sklearn"}


def work(connection: Connection, setup: Setup, is_own_code: bool) -> None:
    """Sends READY and then the outcome of each Task; or an exception, after which it stops."""
    launchers = None
    signal.signal(signal.SIGTERM, lambda *_: _leave(launchers))
    os.dup2(2, 1)  # a suite's prints must not end up in the JSON on standard output
    if sys.platform == "linux":
        with suppress(OSError):  # then a reply does not take the core from the child, which has more to give
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    try:
        launchers = open_sandbox(setup)
        # Only now, or it could leave with a scratch folder half made.
        threading.Thread(target=_follow_parent, args=(launchers,), daemon=True).start()
        _serve(connection, setup, launchers, is_own_code)
    except (EOFError, ConnectionError):
        pass  # no more work
    except (GraderFault, UserError) as error:
        connection.send(error)
    except Exception as error:
        traceback.print_exc()
        connection.send(GraderFault(f"lingrade itself failed: {type(error).__name__}: {error}"))
    finally:
        _leave(launchers)


def _serve(connection: Connection, setup: Setup, launchers: Launchers, is_own_code: bool) -> None:
    # Imported only now, so that the sandbox warms up in the meantime.
    from lingrade.grading.grader import Grader
    from lingrade.suite.runner import Suite, with_suite

    gc.freeze()
    gc.enable()  # the course's own code may make any amount of garbage

    def take_jobs(suite: Suite) -> None:
        gaps = launchers.first.not_enforced()  # waits until it is warm, or fails
        files_are_safe = is_own_code or setup.user is not None
        require_protection(gaps, setup.assignment.course.config.sandbox, files_are_safe)
        gc.freeze()  # what is loaded by now stays, and need not be searched at each collection
        connection.send(READY)
        grader = Grader(setup, suite, launchers)
        while True:
            task: Task[object] = connection.recv()
            try:
                connection.send(task.perform(grader))
            except GraderFault as fault:
                if not launchers.are_alive():
                    raise  # this worker can grade nobody; a new one tries again
                connection.send(task.not_graded(fault))

    with_suite(setup.assignment, setup.material, setup.secret, take_jobs)


def open_sandbox(setup: Setup) -> Launchers:
    course, settings = setup.assignment.course, setup.assignment.settings
    sandbox = Settings(
        preload=list(course.config.preload),
        forbidden=list(settings.forbidden),
        hidden=[str(course.root), str(PACKAGE), str(TEMPLATE), *setup.hidden],
        memory_mb=settings.limits.memory_mb,
        disk_mb=settings.limits.disk_mb,
        user=setup.user,
        handout_imports=[] if settings.reference else _libraries_in(setup.handout),
    )
    for_kernels = setup.stage.sandbox(sandbox) if setup.stage else None
    return Launchers(sandbox, course.config.sandbox == "portable", for_kernels)


def _libraries_in(handout: Sequence[Cell]) -> list[str]:
    """Only those that come with lingrade: another may start threads as it loads, and then cannot be forked."""
    parts = (part for cell in handout if cell.kind == "code" for part in parse_cell(cell.number, cell.source))
    modules = {module for part in parts if isinstance(part, Statement) for module in part.imports}
    return sorted(module for module in modules if module.partition(".")[0] in _SAFE_TO_FORK)


def _follow_parent(launchers: Launchers) -> None:
    """Even a main process killed with -9 takes its workers along."""
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        _leave(launchers)


def _leave(launchers: Launchers | None) -> None:
    try:
        if launchers:
            launchers.close()
        remove_workspaces()
        sys.stdout.flush()
    finally:
        os._exit(0)

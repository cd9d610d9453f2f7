"""Handing jobs to worker processes, and replacing a worker that dies or hangs."""

import contextlib
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextvars import ContextVar
from itertools import chain
from multiprocessing.connection import wait
from typing import Any

import psutil

from lingrade.errors import GraderFault, UserError
from lingrade.grading.job import READY, Outcome, Setup, Task
from lingrade.grading.spawning import spawn

# A worker's own time on one submission, beyond what it may spend on stand-ins. Only a suite that
# never ends gets here.
_SPARE_CPU_SECONDS = 30
_MOST_SILENT_SECONDS = 3600

_is_own_code = ContextVar("is_own_code", default=False)


@contextlib.contextmanager
def only_own_code() -> Iterator[None]:
    """The jobs run meanwhile hold nothing by a student, so a system that cannot confine them is not refused."""
    token = _is_own_code.set(True)
    try:
        yield
    finally:
        _is_own_code.reset(token)


class Worker:
    def __init__(self) -> None:
        spawned = spawn()
        self.connection, self.process, self.stop = spawned.connection, spawned.process, spawned.stop
        self.job: Task[Any] | None = None  # None until it is ready
        self.is_retry = False
        self._cpu_at_start = 0.0
        self._silent_seconds = 0

    def set_up(self, setup: Setup) -> None:
        with contextlib.suppress(ConnectionError):  # its death shows at the next receive
            self.connection.send((setup, _is_own_code.get()))

    def give(self, job: Task[Any], is_retry: bool) -> None:
        self.job, self.is_retry = job, is_retry
        self._cpu_at_start = self._cpu_seconds()
        self._silent_seconds = 0
        with contextlib.suppress(ConnectionError):
            self.connection.send(job)

    def receive(self) -> Any:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            return GraderFault("A grading process died.")

    def is_stuck(self, cpu_limit: float, most_silent: float) -> bool:
        """To be asked once for each second in which no worker has spoken."""
        self._silent_seconds += 1
        return self._cpu_seconds() - self._cpu_at_start > cpu_limit or self._silent_seconds > most_silent

    def _cpu_seconds(self) -> float:
        try:
            return sum(psutil.Process(self.process.pid).cpu_times()[:2])
        except psutil.Error:
            return 0


@contextlib.contextmanager
def started_workers(setup: Setup, number: int) -> Iterator[list[Worker]]:
    """They load the suite and warm up the sandbox meanwhile."""
    with contextlib.ExitStack() as stack:
        workers = []
        for _ in range(number):
            workers.append(Worker())
            stack.callback(workers[-1].stop)
        for worker in workers:  # only now, as a large one keeps us waiting until it is read
            worker.set_up(setup)
        yield workers


def run_jobs(
    setup: Setup, jobs: Iterator[Task[Outcome]], size: int, in_turns: bool = False, started: Sequence[Worker] = ()
) -> Generator[Outcome, None, None]:
    """One outcome for each job, as they finish. Jobs are drawn only as workers come free.

    A worker gets its next job before its outcome is yielded, so that it works while that is being stored. `in_turns`
    is for jobs that come only in reply to an outcome. Workers that are `started` already count towards the `size`.
    """
    first = next(jobs, None)
    if first is None:
        return  # with no code to run, there is no need of a system that can confine it
    jobs = chain([first], jobs)
    assignment = setup.assignment
    cpu_limit = _SPARE_CPU_SECONDS + 2 * assignment.settings.limits.exercise_seconds * len(assignment.exercises)
    # Each cell may use up its time, and the watchdog's own work adds up meanwhile.
    cells_seconds = setup.stage.seconds * sum(len(each.cells) for each in setup.stage.source) if setup.stage else 0
    cpu_limit, most_silent = cpu_limit + cells_seconds, _MOST_SILENT_SECONDS + cells_seconds
    again: deque[Task[Outcome]] = deque()
    fault: object = None
    with contextlib.ExitStack() as stack:
        workers = [*started, *stack.enter_context(started_workers(setup, size - len(started)))]
        while workers:
            speaking = wait([worker.connection for worker in workers], timeout=1)
            for worker in list(workers):
                if worker.connection in speaking:
                    message = worker.receive()
                elif not speaking and worker.is_stuck(
                    cpu_limit if worker.job or setup.material.solution else _SPARE_CPU_SECONDS, most_silent
                ):
                    message = GraderFault(f"A test in autograder/{assignment}, or the reference, does not finish.")
                else:
                    continue
                if isinstance(message, UserError):
                    raise message
                if not isinstance(message, GraderFault):
                    if in_turns and message != READY:
                        yield message
                    is_retry = bool(again)
                    job = again.popleft() if is_retry else next(jobs, None)
                    if job:
                        worker.give(job, is_retry)
                    if not in_turns and message != READY:
                        yield message
                    if job:
                        continue
                elif worker.job is None:  # it could not even start, so another would fare no better
                    fault = message
                else:
                    if worker.is_retry:
                        yield worker.job.not_graded(message)
                    else:
                        again.append(worker.job)
                    workers += stack.enter_context(started_workers(setup, 1))
                workers.remove(worker)
                worker.stop()
        for job in chain(again, jobs):
            yield job.not_graded(fault)

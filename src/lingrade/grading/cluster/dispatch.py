"""Handing jobs to the workers of a dask cluster, as they come, go or turn out to be unfit."""

import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from lingrade.errors import GraderFault, UserError
from lingrade.grading.cluster.agent import engine
from lingrade.grading.cluster.host import CourseCopy
from lingrade.grading.cluster.link import Call, Link, connect
from lingrade.grading.health import HealthCheck
from lingrade.grading.job import Outcome, Setup, Task

_MOST_LOSSES = 3
_PATIENCE_SECONDS = 30  # without any worker; enough for dask to restart one
_POLL_SECONDS = 0.5


@dataclass(eq=False)
class _Job:
    task: Task[Any]
    losses: int = 0  # of workers that were grading it


@dataclass(eq=False)
class _Host:
    """Our handle on one. It starts, passes a HealthCheck, and is then busy or free."""

    worker: str
    key: str
    lease: Call
    call: Call | None  # None when free
    job: _Job | None = None


def run_on_cluster(
    address: str, warn: Callable[[str], None], setup: Setup, jobs: Iterator[Task[Outcome]], size: int
) -> Generator[Outcome, None, None]:
    """One outcome for each job, as they finish, at most `size` at a time. Jobs are drawn as workers come free."""
    with connect(address) as link:
        cluster = _Cluster(link, setup, size)
        yield from cluster.run(jobs)
        for refusal in cluster.refusals.values():
            warn(refusal)


class _Cluster:
    def __init__(self, link: Link, setup: Setup, size: int) -> None:
        self.refusals: dict[str, str] = {}
        self._link, self._size = link, size
        self._engine = engine()
        self._course_copy = pickle.dumps(CourseCopy.of(setup))
        self._threads: dict[str, int] = {}
        self._checks: dict[str, Call] = {}
        self._admitted: set[str] = set()
        self._hosts: list[_Host] = []
        self._waiting: deque[_Job] = deque()
        self._polled = 0.0
        self._had_workers = time.monotonic()
        self._begun = False

    def run(self, jobs: Iterator[Task[Outcome]]) -> Iterator[Outcome]:
        while True:
            yield from self._poll_workers()
            yield from self._collect()
            self._admit()
            self._hand_out(jobs)
            if not self._waiting and not any(host.job for host in self._hosts):
                return
            self._require_workers()
            self._link.wait(_POLL_SECONDS)

    def _poll_workers(self) -> Iterator[Any]:
        if time.monotonic() - self._polled < _POLL_SECONDS:
            return
        self._threads = self._link.workers()
        self._polled = time.monotonic()
        self._admitted &= self._threads.keys()
        for worker in self._checks.keys() - self._threads.keys():
            self._checks.pop(worker).release()
        for host in [host for host in self._hosts if host.worker not in self._threads]:
            yield from self._give_up(host)
        for worker in self._threads.keys() - {*self._admitted, *self._checks, *self.refusals}:
            self._checks[worker] = self._link.call(worker, "engine")

    def _admit(self) -> None:
        """Starts hosts on the workers that turn out to have the same engine as this machine."""
        for worker in [worker for worker, check in self._checks.items() if check.done()]:
            theirs = self._link.result(self._checks.pop(worker))
            if isinstance(theirs, TimeoutError):
                continue  # it is asked again, if it is still there
            if isinstance(theirs, Exception):
                self._refuse(worker, f"It cannot load this lingrade ({theirs}). Install the same there as here.")
                continue
            part = next((part for part in self._engine if theirs.get(part) != self._engine[part]), None)
            if part:
                difference = f"It has {part} {theirs.get(part)}, and this machine has {self._engine[part]}."
                self._refuse(worker, f"{difference} Install the same on both.")
            else:
                self._admitted.add(worker)
        for worker in self._admitted:
            spare = self._threads[worker] - sum(host.worker == worker for host in self._hosts)
            for _ in range(min(spare, self._size - len(self._hosts))):
                key = uuid.uuid4().hex
                lease = self._link.call(worker, "start_host", key, self._engine, self._course_copy)
                self._hosts.append(_Host(worker, key, lease, call=lease))

    def _collect(self) -> Iterator[Any]:
        for host in list(self._hosts):
            if not host.call or not host.call.done():
                continue
            if host.call is host.lease and host.lease.status == "finished":
                self._give(host, HealthCheck())
                continue
            reply = self._link.result(host.call)
            outcome = pickle.loads(reply) if isinstance(reply, bytes) else reply or GraderFault("Its process died.")
            if isinstance(outcome, Exception):
                if not host.job and not isinstance(outcome, TimeoutError):
                    self._refuse(host.worker, f"It could not start grading. {outcome}")
                self._admitted.discard(host.worker)  # it may have been replaced, so it is checked again
                yield from self._give_up(host)
                continue
            was_grading = host.job is not None
            host.job = host.call = None
            self._begun = True
            if was_grading:
                yield outcome

    def _hand_out(self, jobs: Iterator[Task[Any]]) -> None:
        """Leaves a job waiting if there is one, which is how `run` knows that there is more to do."""
        for host in self._hosts:
            if not host.call:
                host.job = self._next_for(host.worker, jobs)
                if host.job:
                    self._give(host, host.job.task)
        if not self._waiting:
            self._waiting.extend(map(_Job, islice(jobs, 1)))

    def _next_for(self, worker: str, jobs: Iterator[Task[Any]]) -> _Job | None:
        # Jobs that were lost together are kept apart, or one that kills workers would take the others down each time.
        has_suspect = any(host.worker == worker and host.job and host.job.losses for host in self._hosts)
        for job in self._waiting:
            if not (job.losses and has_suspect):
                self._waiting.remove(job)
                return job
        return next(map(_Job, jobs), None)

    def _give(self, host: _Host, task: Task[Any]) -> None:
        host.call = self._link.call(host.worker, "perform", host.key, pickle.dumps(task))

    def _give_up(self, host: _Host) -> Iterator[Any]:
        self._hosts.remove(host)
        for call in filter(None, (host.call, host.lease)):
            call.release()
        job = host.job
        if job:
            job.losses += 1
            if job.losses < _MOST_LOSSES:
                self._waiting.append(job)
            else:
                yield job.task.not_graded(f"{_MOST_LOSSES} of the cluster's workers died while grading this.")

    def _refuse(self, worker: str, reason: str) -> None:
        self.refusals[worker] = f"The worker {worker} was refused. {reason}"

    def _require_workers(self) -> None:
        if self._hosts or self._threads.keys() - self.refusals.keys():
            self._had_workers = time.monotonic()
        elif (self.refusals and not self._begun) or time.monotonic() - self._had_workers > _PATIENCE_SECONDS:
            reasons = " ".join(self.refusals.values()) or f"Start one with `dask worker {self._link.address}`."
            kept = " Finished results are kept; run the command again for the rest." if self._begun else ""
            raise UserError(f"The cluster at {self._link.address} has no worker that can grade. {reasons}{kept}")

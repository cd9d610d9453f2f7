"""Handing jobs to the workers of a dask cluster, as they come, go or turn out to be unfit."""

import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any

from lingrade.errors import GraderFault, UserError
from lingrade.grading.cluster.agent import engine
from lingrade.grading.cluster.host import Parcel, Probe
from lingrade.grading.cluster.link import Call, Link, connect
from lingrade.grading.job import Outcome, Setup, Task

_MOST_LOSSES = 3
_PATIENCE_SECONDS = 30  # without any worker; enough for dask to restart one
_ROLL_CALL_SECONDS = 0.5


@dataclass(eq=False)
class _Ticket:
    job: Task[Any]
    losses: int = 0  # of workers that were grading it


@dataclass(eq=False)
class _Seat:
    """One thread of a dask worker, with its host. It is starting, probed, and then busy or free."""

    worker: str
    key: str
    lease: Call
    call: Call | None  # None when free
    ticket: _Ticket | None = None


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
        self._engine, self._parcel = engine(), pickle.dumps(Parcel.of(setup))
        self._threads: dict[str, int] = {}
        self._checks: dict[str, Call] = {}
        self._admitted: set[str] = set()
        self._seats: list[_Seat] = []
        self._waiting: deque[_Ticket] = deque()
        self._called_roll, self._had_workers = 0.0, time.monotonic()
        self._begun = False

    def run(self, jobs: Iterator[Task[Outcome]]) -> Iterator[Outcome]:
        while True:
            yield from self._call_roll()
            yield from self._collect()
            self._admit()
            self._hand_out(jobs)
            if not self._waiting and not any(seat.ticket for seat in self._seats):
                return
            self._require_workers()
            self._link.wait(_ROLL_CALL_SECONDS)

    def _call_roll(self) -> Iterator[Any]:
        if time.monotonic() - self._called_roll < _ROLL_CALL_SECONDS:
            return
        self._threads, self._called_roll = self._link.workers(), time.monotonic()
        self._admitted &= self._threads.keys()
        for worker in self._checks.keys() - self._threads.keys():
            self._checks.pop(worker).release()
        for seat in [seat for seat in self._seats if seat.worker not in self._threads]:
            yield from self._give_up(seat)
        for worker in self._threads.keys() - {*self._admitted, *self._checks, *self.refusals}:
            self._checks[worker] = self._link.call(worker, "engine")

    def _admit(self) -> None:
        for worker in [worker for worker, check in self._checks.items() if check.done()]:
            theirs = self._link.result(self._checks.pop(worker))
            if isinstance(theirs, TimeoutError):
                continue  # it is asked again, if it is still there
            if isinstance(theirs, Exception):
                self._refuse(worker, f"It cannot load this lingrade ({theirs}). Install the same there as here.")
            elif part := next((part for part in self._engine if theirs.get(part) != self._engine[part]), None):
                difference = f"It has {part} {theirs.get(part)}, and this machine has {self._engine[part]}."
                self._refuse(worker, f"{difference} Install the same on both.")
            else:
                self._admitted.add(worker)
        for worker in self._admitted:
            spare = self._threads[worker] - sum(seat.worker == worker for seat in self._seats)
            for _ in range(min(spare, self._size - len(self._seats))):
                key = uuid.uuid4().hex
                lease = self._link.call(worker, "start_host", key, self._engine, self._parcel)
                self._seats.append(_Seat(worker, key, lease, call=lease))

    def _collect(self) -> Iterator[Any]:
        for seat in list(self._seats):
            if not seat.call or not seat.call.done():
                continue
            if seat.call is seat.lease and seat.lease.status == "finished":
                self._give(seat, Probe())
                continue
            reply = self._link.result(seat.call)
            outcome = pickle.loads(reply) if isinstance(reply, bytes) else reply or GraderFault("Its process died.")
            if isinstance(outcome, Exception):
                if not seat.ticket and not isinstance(outcome, TimeoutError):
                    self._refuse(seat.worker, f"It could not start grading. {outcome}")
                self._admitted.discard(seat.worker)  # it may have been replaced, so it is checked again
                yield from self._give_up(seat)
                continue
            ticket, seat.ticket, seat.call, self._begun = seat.ticket, None, None, True
            if ticket:
                yield outcome

    def _hand_out(self, jobs: Iterator[Task[Any]]) -> None:
        """Leaves a job waiting if there is one, which is how `run` knows that there is more to do."""
        for seat in self._seats:
            if not seat.call and (ticket := self._next_for(seat.worker, jobs)):
                seat.ticket = ticket
                self._give(seat, ticket.job)
        if not self._waiting and (job := next(jobs, None)):
            self._waiting.append(_Ticket(job))

    def _next_for(self, worker: str, jobs: Iterator[Task[Any]]) -> _Ticket | None:
        # Jobs that were lost together are kept apart, or one that kills workers would take the others down each time.
        has_suspect = any(seat.worker == worker and seat.ticket and seat.ticket.losses for seat in self._seats)
        for ticket in self._waiting:
            if not (ticket.losses and has_suspect):
                self._waiting.remove(ticket)
                return ticket
        return _Ticket(job) if (job := next(jobs, None)) else None

    def _give(self, seat: _Seat, task: Task[Any]) -> None:
        seat.call = self._link.call(seat.worker, "perform", seat.key, pickle.dumps(task))

    def _give_up(self, seat: _Seat) -> Iterator[Any]:
        self._seats.remove(seat)
        for call in filter(None, (seat.call, seat.lease)):
            call.release()
        if ticket := seat.ticket:
            ticket.losses += 1
            if ticket.losses < _MOST_LOSSES:
                self._waiting.append(ticket)
            else:
                yield ticket.job.not_graded(f"{_MOST_LOSSES} of the cluster's workers died while grading this.")

    def _refuse(self, worker: str, reason: str) -> None:
        self.refusals[worker] = f"The worker {worker} was refused. {reason}"

    def _require_workers(self) -> None:
        if self._seats or self._threads.keys() - self.refusals.keys():
            self._had_workers = time.monotonic()
        elif (self.refusals and not self._begun) or time.monotonic() - self._had_workers > _PATIENCE_SECONDS:
            reasons = " ".join(self.refusals.values()) or f"Start one with `dask worker {self._link.address}`."
            kept = " Finished results are kept; run the command again for the rest." if self._begun else ""
            raise UserError(f"The cluster at {self._link.address} has no worker that can grade. {reasons}{kept}")

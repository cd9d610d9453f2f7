"""Enforcing limits from outside the child, where its code cannot switch them off."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import psutil

from lingrade.sandbox import scratch
from lingrade.sandbox.launch import Child
from lingrade.sandbox.settings import Settings

Breach = Literal["cpu", "waiting", "memory", "disk", "threads", "starved"]

_TICK = 0.05
_MAX_THREADS, _MAX_KERNEL_THREADS, _MAX_PROGRAMS = 64, 256, 64
_SECONDS_TO_ASK = 0.001  # not charged to the student; an iterative answer may ask thousands of times
_WAITING_PER_CPU_SECOND = 2
# A child that gets so little of a busy machine is not graded, rather than timed out.
_WALL_PER_CPU_SECOND = 200
_SECONDS_TO_STOP = 1  # for a cell that is interrupted
_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


@dataclass
class _Watch:
    seconds: float  # of CPU time, that the request may take
    cpu_at_start: float
    cpu_at_last_tick: float
    # Counted in ticks, not read from a clock, so that a suspended laptop times nobody out.
    waited: float = 0
    elapsed: float = 0


class Watchdog:
    def __init__(self, child: Child, settings: Settings) -> None:
        self.breach: Breach | None = None
        self.last_seconds = 0.0  # of CPU time, for the last request
        self.has_interrupted = False  # the last request. A kernel's cell gets that chance to stop, as under nbgrader
        self._is_kernel = settings.is_kernel
        self._turn = threading.Lock()  # so that an interrupt cannot reach the next request
        self.disk_limit = settings.disk_mb << 20
        self._child = child
        self._memory_limit = settings.memory_mb << 20
        self._watch: _Watch | None = None
        self._base_memory: int | None = None
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._patrol, daemon=True)
        self._thread.start()

    def _cpu_seconds(self) -> float:
        if sys.platform == "linux":
            with suppress(OSError):  # the clock that clock_getcpuclockid names: finer than /proc, and quicker
                return time.clock_gettime(~self._child.process.pid << 3 | 2)
        try:
            times = self._child.process.cpu_times()
        except psutil.Error:
            return 0
        return times.user + times.system

    def start_counting_memory(self) -> None:
        """What the libraries take is not the student's."""
        self._base_memory = self._child.process.memory_info().rss

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        cpu, self.has_interrupted = self._cpu_seconds(), False
        self._watch = watch = _Watch(seconds, cpu, cpu)
        try:
            yield
            self.last_seconds = max(self._cpu_seconds() - watch.cpu_at_start, 0)
        finally:
            with self._turn:
                self._watch = None

    def check_disk(self) -> None:
        """Once the child is at rest, so that the outcome does not depend on when the last tick fell."""
        if scratch.is_over(self._child.scratch, self.disk_limit):
            self.breach = self.breach or "disk"

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the clock while the child waits for a stand-in's value."""
        watch, self._watch = self._watch, None
        if watch:
            watch.cpu_at_start += _SECONDS_TO_ASK
            watch.waited = 0
        try:
            yield
        finally:
            self._watch = watch

    def stop(self) -> None:
        self._finished.set()
        self._thread.join()

    def _patrol(self) -> None:
        while not self._finished.wait(_TICK):
            watch = self._watch  # the other thread may change it
            try:
                breach = self._inspect(watch) if watch else None
            except psutil.Error:
                continue  # it has just ended
            if breach:
                self.breach = breach
                self._child.kill()
                return

    def _inspect(self, watch: _Watch) -> Breach | None:
        process = self._child.process
        cpu = self._cpu_seconds()
        # Waiting for a core is not the student's doing; sleeping is. Only Linux tells them apart.
        is_idle = process.status() not in _BUSY if sys.platform == "linux" else cpu == watch.cpu_at_last_tick
        if is_idle:
            watch.waited += _TICK
        watch.elapsed += _TICK
        watch.cpu_at_last_tick = cpu
        if self._is_kernel:
            overtime = cpu - watch.cpu_at_start + watch.waited - watch.seconds
            if overtime > _SECONDS_TO_STOP and self.has_interrupted:
                return "cpu"
            if overtime > 0:
                self._interrupt(watch)
        elif cpu - watch.cpu_at_start > watch.seconds:
            return "cpu"
        elif watch.waited > _WAITING_PER_CPU_SECOND * watch.seconds:
            return "waiting"
        offspring = self._child.offspring()
        if len(offspring) > _MAX_PROGRAMS:
            return "threads"
        memory = process.memory_info().rss + sum(map(_own_memory, offspring))
        if self._base_memory and memory - self._base_memory > self._memory_limit:
            return "memory"
        # Deleted files that are kept open fill the disk without showing in the folder.
        if scratch.is_over(self._child.scratch, self.disk_limit) or self._bytes_written() > 8 * self.disk_limit:
            return "disk"
        if process.num_threads() > (_MAX_KERNEL_THREADS if self._is_kernel else _MAX_THREADS):
            return "threads"
        return "starved" if watch.elapsed > _WALL_PER_CPU_SECOND * watch.seconds else None

    def _interrupt(self, watch: _Watch) -> None:
        with self._turn, suppress(ValueError):  # Windows has no such signal
            if self._watch is watch and not self.has_interrupted:
                self.has_interrupted = True
                self._child.process.send_signal(signal.SIGINT)

    def _bytes_written(self) -> int:
        try:
            return self._child.process.io_counters().write_bytes
        except (AttributeError, psutil.AccessDenied):  # not every system counts them
            return 0


def _own_memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:  # it has just ended
        return 0

"""Starting a worker's process. It imports little, so that one can start while the main process is still loading."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection

from lingrade.common.cores import ONE_THREAD, usable_cores

_SECONDS_TO_LEAVE = 5


class Spawned:
    """It waits to be sent the arguments of `worker.work`."""

    def __init__(self) -> None:
        os.environ.update(ONE_THREAD, PYTHONHASHSEED="0")
        self.inherited = _inheritance()
        # Spawned, not forked: a worker starts from nothing on every system.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_begin, args=(theirs,))
        with _interrupts_held():
            self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.terminate()
        self.process.join(_SECONDS_TO_LEAVE)
        self.process.kill()
        self.process.join()
        self.connection.close()


_early: list[Spawned] = []


def spawn() -> Spawned:
    # A course's configuration may have changed that since, and all its workers must be alike.
    return _early.pop() if _early and _early[-1].inherited == _inheritance() else Spawned()


@contextmanager
def head_start() -> Iterator[None]:
    """The first worker that is needed meanwhile has been loading on a spare core."""
    if usable_cores() > 1:
        _early.append(Spawned())
    try:
        yield
    finally:
        while _early:
            _early.pop().stop()


def _inheritance() -> object:
    return dict(os.environ), list(sys.path), os.getcwd()


def _begin(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C means
    gc.disable()  # until all is loaded, as none of that is garbage
    from lingrade.grading.worker import work

    with suppress(EOFError, ConnectionError):  # the main process has gone
        if not connection.poll():  # the sandbox cannot start yet, so there is time for what comes after it
            with suppress(Exception):  # `work` will meet it too, and report it
                import_module("lingrade.grading.grader")
        work(connection, *connection.recv())


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Blocks SIGINT. A worker inherits that, so that Ctrl-C during its start-up prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would unblock the signal again
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})

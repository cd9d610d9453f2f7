"""The grader's handle on one child: a request goes in, and a checked reply or a reason comes out."""

import contextlib
import secrets
import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import psutil
from pydantic import ValidationError

from lingrade.common.text import count
from lingrade.errors import GraderFault
from lingrade.sandbox import codec, scratch
from lingrade.sandbox.launch import Launcher
from lingrade.sandbox.replies import Reply
from lingrade.sandbox.settings import NEEDS_LIBRARIES, OUT_OF_MEMORY, SYSCALLS
from lingrade.sandbox.watchdog import Watchdog

_START_SECONDS = 120


class Asked(Protocol):
    """Runs what the child has only a stub of."""

    room: int  # for the arguments of one call

    def __call__(self, name: str, encoded: Any, size: int) -> dict[str, Any]:
        """Returns the message to send back. The `encoded` arguments took `size` bytes on the pipe."""


class Request(NamedTuple):
    message: dict[str, Any]  # what to `do`, and the details
    seconds: float
    room: int = codec.MAX_VALUE_BYTES  # for the reply's value


class Stopped(Exception):
    """The student's code ended its process, or we had to. The message completes "It ..."."""

    def __init__(self, reason: str, timed_out: bool = False, out_of_room: bool = False) -> None:
        super().__init__(reason)
        self.timed_out, self.out_of_room = timed_out, out_of_room


class NeedsLibraries(Exception):
    """A lean child has left, so that a full one can take over. Nothing is held against the student."""


class Process:
    def __init__(self, launcher: Launcher, **begin: Any) -> None:
        self._launcher = launcher
        self._settings = launcher.settings
        self._child = launcher.start()
        self._watchdog = Watchdog(self._child, self._settings)
        self._exit_code: int | None = None
        try:
            self.request("begin", _START_SECONDS, **begin)
        except Stopped as stopped:
            raise launcher.fault(f"could not start: it {stopped}") from None
        self._watchdog.start_counting_memory()

    @property
    def scratch(self) -> Path:
        return self._child.scratch

    def provide(self, files: Mapping[str, bytes]) -> None:
        """Writes the course's own files to the working folder, which is quicker than `put`. No code has run yet."""
        for path, content in files.items():
            self._watchdog.disk_limit += scratch.room_for(path, len(content))
            scratch.write(self._child.scratch, path, content)

    def put(self, path: str, content: bytes) -> None:
        """Copies a file to the working folder, on top of the disk limit. One that cannot be written is left out."""
        self._watchdog.disk_limit += scratch.room_for(path, len(content))
        for start in range(0, len(content) or 1, codec.MAX_VALUE_BYTES):
            piece = content[start : start + codec.MAX_VALUE_BYTES]
            try:
                if self.request("put", _START_SECONDS, path=path, piece=piece).error:
                    return
            except Stopped as stopped:
                raise self._launcher.fault(f"could not take the student's files: it {stopped}") from None

    def request(
        self, do: str, seconds: float, asked: Asked | None = None, room: int = codec.MAX_VALUE_BYTES, /, **details: Any
    ) -> Reply:
        """The reply's `value` is decoded, and may take this much `room`. After Stopped, this process is gone."""
        return next(self.replies([Request({"do": do, **details}, seconds, room)], asked))

    def replies(self, requests: Sequence[Request], asked: Asked | None) -> Iterator[Reply]:
        """To the first request, and to as many more as the child goes on to. Each has its own limits. Read them all."""
        # A token for each, so that a reply written in advance is not taken for its own.
        first, *rest = messages = [{"token": secrets.token_hex(8), **request.message} for request in requests]
        unsent: dict[str, Any] | None = {**first, "then": rest} if rest else first
        for request, message in zip(requests, messages, strict=True):
            reply, unsent = self._reply(request, message["token"], unsent, asked), None
            if reply and reply.goes_on and message is not messages[-1]:
                yield reply  # a breach by now is a later request's
                continue
            self._watchdog.check_disk()
            if reply is None or self._watchdog.breach:
                raise self._why_stopped(self.close(), request.seconds)
            yield reply
            return

    def _reply(self, request: Request, token: str, unsent: dict[str, Any] | None, asked: Asked | None) -> Reply | None:
        """None if the child has ended."""
        try:
            with self._watchdog.allowing(request.seconds):
                try:
                    if unsent:
                        self._child.wire.send(unsent)
                    message = self._converse(token, asked, request.room)
                except (EOFError, OSError):
                    self._wait_for_exit()
                    return None
            message["value"] = codec.decode(message.get("value"), request.room)
            message.update(seconds=self._watchdog.last_seconds, was_interrupted=self._watchdog.has_interrupted)
            return Reply.model_validate(message)
        except (codec.Malformed, ValidationError):
            self.close()
            if not self._watchdog.breach:
                raise Stopped("wrote to the grader's pipe, so its answer could not be read") from None
            return None

    def close(self) -> int:
        if self._exit_code is None:
            self._exit_code = 0
            self._watchdog.stop()
            self._exit_code = self._child.reap()
            self._child.wire.close()
        return self._exit_code

    def _converse(self, token: str, asked: Asked | None, room: int) -> dict[str, Any]:
        """Before its reply, the child may `ask` for a stand-in, or a test's function, to be called with `value`."""
        wire, most_bytes = self._child.wire, 2 * max(room, asked.room if asked else 0)
        while True:
            message = wire.receive(most_bytes)
            if message.get("token") != token:
                raise codec.Malformed
            if "ask" not in message:
                return message
            if asked is None or not isinstance(message["ask"], str):
                raise codec.Malformed
            with self._watchdog.paused():
                answer = asked(message["ask"], message.get("value"), wire.bytes_received)
            wire.send(answer)

    def _wait_for_exit(self) -> None:
        """It may have closed the pipe and carried on; then the watchdog ends it."""
        with contextlib.suppress(psutil.NoSuchProcess):
            while self._child.process.status() != psutil.STATUS_ZOMBIE and not self._watchdog.breach:
                time.sleep(0.002)

    def _why_stopped(self, code: int, seconds: float) -> Exception:
        match self._watchdog.breach or ("memory" if code == OUT_OF_MEMORY else None):
            case "cpu":
                return Stopped(f"was stopped after {count(seconds, 'second')} of computing", timed_out=True)
            case "waiting":
                return Stopped("was stopped after a long time spent sleeping or waiting", timed_out=True)
            case "memory":
                return Stopped(f"needed more than {self._settings.memory_mb} MB of memory", out_of_room=True)
            case "disk":
                reason = f"wrote more than {self._settings.disk_mb} MB to disk, or too many files"
                return Stopped(reason, out_of_room=True)
            case "threads":
                return Stopped(f"started too many threads{' or programs' * self._settings.processes}")
            case "starved":
                return GraderFault("The machine was too busy to run this submission.")
        if code == NEEDS_LIBRARIES and self._settings.lean:
            return NeedsLibraries()
        if code >= 0:
            return Stopped(f"ended the Python process (exit code {code})")
        # Confined code cannot send signals, so these came from a person or the out-of-memory killer.
        can_signal = self._settings.processes or SYSCALLS in self._launcher.not_enforced()
        if not can_signal and -code in (signal.SIGKILL, signal.SIGTERM):
            return GraderFault("The process running this submission was killed from outside.")
        return Stopped(f"crashed Python ({signal.strsignal(-code)})")

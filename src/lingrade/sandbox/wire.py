"""Messages on the pipe: one line of JSON each, capped in size."""

import json
from contextlib import suppress
from typing import IO, Any

MAX_MESSAGE_BYTES = 8 << 20

# Our own instances, which a notebook that replaces json.dumps cannot reach by accident.
_to_json = json.JSONEncoder(separators=(",", ":")).encode
_from_json = json.JSONDecoder().decode


class Malformed(Exception):
    pass


class Wire:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: dict[str, Any]) -> None:
        self._outgoing.write(_to_json(message).encode() + b"\n")
        self._outgoing.flush()

    def receive(self, most_bytes: int = MAX_MESSAGE_BYTES) -> dict[str, Any]:
        """With -1, of any size: for the grader's own messages."""
        line = self._incoming.readline(most_bytes)
        if not line:
            raise EOFError
        try:
            message = _from_json(line.decode())
        except (ValueError, RecursionError) as error:
            raise Malformed from error
        if not isinstance(message, dict):
            raise Malformed
        return message

    def close(self) -> None:
        self._incoming.close()
        with suppress(OSError):  # unsent bytes, and nobody left to read them
            self._outgoing.close()

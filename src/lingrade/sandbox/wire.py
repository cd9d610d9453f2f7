"""Messages on the pipe, capped in size: one line of JSON each, and after it the bytes that are in it, as they are."""

import json
from contextlib import suppress
from typing import IO, Any

MAX_MESSAGE_BYTES = 8 << 20
_BYTES = "<bytes>"  # in the line, this key and their number stand for them


class Malformed(Exception):
    pass


class Wire:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self.bytes_received = 0  # of the last message
        self._incoming, self._outgoing = incoming, outgoing
        self._most_bytes = 0
        self._set_aside: list[bytes] = []
        # Our own instances, which a notebook that replaces json.dumps cannot reach by accident.
        self._to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=self._put_aside).encode
        self._from_json = json.JSONDecoder(object_hook=self._put_back).decode

    def send(self, message: dict[str, Any]) -> None:
        self._set_aside = []
        line = self._to_json(message).encode()
        self._outgoing.write(b"".join([line, b"\n", *self._set_aside]))
        self._outgoing.flush()

    def receive(self, most_bytes: int = MAX_MESSAGE_BYTES) -> dict[str, Any]:
        """With -1, of any size: for the grader's own messages."""
        line = self._incoming.readline(most_bytes)
        if not line:
            raise EOFError
        self.bytes_received, self._most_bytes = len(line), most_bytes
        try:
            message = self._from_json(line.decode())
        except (ValueError, RecursionError) as error:
            raise Malformed from error
        if not isinstance(message, dict):
            raise Malformed
        return message

    def close(self) -> None:
        self._incoming.close()
        with suppress(OSError):  # unsent bytes, and nobody left to read them
            self._outgoing.close()

    def _put_aside(self, content: bytes) -> dict[str, int]:
        self._set_aside.append(content)
        return {_BYTES: len(content)}

    def _put_back(self, item: dict[str, Any]) -> Any:
        if _BYTES not in item:
            return item
        size = item[_BYTES]
        if type(size) is not int or size < 0 or 0 <= self._most_bytes < self.bytes_received + size:
            raise Malformed
        self.bytes_received += size
        content = self._incoming.read(size)
        if len(content) < size:
            raise EOFError
        return content

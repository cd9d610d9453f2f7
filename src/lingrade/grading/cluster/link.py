"""The connection to a dask scheduler. No other module imports dask."""

import ipaddress
import logging
import pkgutil
import threading
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from lingrade.errors import UserError

try:
    import distributed
except ImportError:
    raise UserError(
        "--scheduler needs dask.distributed, which is not installed. Install lingrade with its `cluster` extra, "
        "or run `pip install distributed`."
    ) from None

Call = distributed.Future[Any]

_ANSWER_SECONDS = 15


class _Client(distributed.Client):
    def __del__(self) -> None:
        """Dask's own holds up the exit for half a minute after a connection has failed."""


class Link:
    def __init__(self, address: str, client: Any) -> None:
        self.address, self._client = address, client
        self._news = threading.Event()

    def workers(self) -> dict[str, int]:
        """How many threads each has, by address."""
        self.require_scheduler()
        try:
            return dict(self._client.nthreads(callback_timeout=_ANSWER_SECONDS))
        except Exception:  # which one depends on how far dask has got with closing
            raise self._lost() from None

    def call(self, worker: str, function: str, *arguments: object) -> Call:
        """Calls a function of `agent`, on that worker and no other.

        It goes by name, so that the scheduler needs no lingrade, and a worker without it gives an ordinary error.
        """
        scope = {"find": pkgutil.resolve_name, "name": f"lingrade.grading.cluster.agent:{function}", "given": arguments}
        key = f"lingrade-{function}-{uuid.uuid4().hex}"
        try:
            call: Call = self._client.submit(eval, "find(name)(*given)", scope, key=key, workers=[worker])
            call.add_done_callback(lambda _: self._news.set())
        except Exception:
            self.require_scheduler()
            raise
        return call

    def result(self, call: Call) -> Any:
        """The result or the exception. A worker may die with a finished result, and then none ever comes."""
        try:
            return call.result(timeout=_ANSWER_SECONDS)
        except Exception as error:
            self.require_scheduler()
            return error

    def wait(self, seconds: float) -> None:
        """Returns sooner if a call finishes."""
        self._news.wait(seconds)
        self._news.clear()

    def require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> UserError:
        return UserError(
            f"Lost the scheduler at {self.address}. Finished results are kept; run the command again for the rest."
        )


def require_private(address: str) -> None:
    """Without TLS, dask takes code and gives data to whoever connects."""
    scheme, _, place = address.rpartition("://")
    if scheme not in {"tls", "wss"} and not _is_this_machine(place):
        raise UserError(
            f"Refusing the scheduler at {address}: without TLS, anyone who can reach it could read the solutions and "
            "the secret, and change grades. Start it with `--protocol tls`, as lingrade's docs/cluster.md shows, or "
            "for this machine alone with `--host 127.0.0.1`."
        )


def _is_this_machine(place: str) -> bool:
    try:
        host = urlsplit(f"//{place}").hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@contextmanager
def connect(address: str) -> Iterator[Link]:
    """Certificates come from dask's own configuration."""
    require_private(address)
    # We say what went wrong ourselves, without its tracebacks and tables.
    log = logging.getLogger("distributed")
    log.handlers = [logging.NullHandler()]
    log.propagate = False
    warnings.filterwarnings("ignore", module="distributed")
    try:
        client = _Client(address, timeout=_ANSWER_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise UserError(
            f"Cannot reach a dask scheduler at {address}: {str(error.__cause__ or error).rstrip('.')}. Check that it "
            "is running, the address, and for tls:// the certificates in dask's configuration."
        ) from None
    try:
        # One that is reached as localhost may listen to the network as well, and then it gives that address.
        require_private(client.scheduler_info()["address"])
        yield Link(address, client)
    finally:
        logging.disable()  # cut short while it reconnects, dask logs a traceback under another package's name
        with suppress(OSError):
            client.close(timeout=2)  # type: ignore[no-untyped-call]
        logging.disable(logging.NOTSET)

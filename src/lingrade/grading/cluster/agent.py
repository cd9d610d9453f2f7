"""What runs inside a dask worker. It passes sealed bytes to and from its hosts, and opens none of them."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from lingrade.course import CONFIG_FILE
from lingrade.records.digests import engine_digest

# Those that answers and suites compute with, so that a score does not depend on which machine gave it.
_LIBRARIES = ("NumPy", "SciPy", "pandas", "scikit-learn", "Matplotlib", "pytest")

_hosts: dict[str, subprocess.Popen[bytes]] = {}


class Lease:
    """A host lasts as long as dask keeps this result, which is until the client releases it or goes."""


def engine() -> dict[str, str]:
    """The versions that must match. The digest covers some before it, so the first difference is the one to name."""
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        **{library: version(library) for library in _LIBRARIES},
        "lingrade with the source digest": engine_digest("auto")[:16],
    }


def start_host(key: str, expected: dict[str, str], course_copy: bytes) -> Lease:
    lease = Lease()
    if engine() != expected:  # dask repeats this call if a worker comes back at the same address
        return lease
    folder = Path(tempfile.mkdtemp(prefix="lingrade-suite-")).resolve()  # for its owner only
    # It must find the engine that was just checked, and not the reference of a course that dask was started in.
    path = [entry for entry in sys.path if not os.path.exists(os.path.join(entry, CONFIG_FILE))]
    host = _hosts[key] = subprocess.Popen(
        [sys.executable, "-P", "-m", "lingrade.grading.cluster.host", str(folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
        start_new_session=True,  # so that it outlives a kill of dask's process group, and clears up
    )
    # In a thread, because dask drops results in its event loop. At exit, the closed pipe is enough.
    weakref.finalize(lease, threading.Thread(target=_end_host, args=(key, host, folder)).start).atexit = False
    _send(host, course_copy)
    return lease


def perform(key: str, task: bytes) -> bytes | None:
    """None if the host has gone."""
    host = _hosts.get(key)
    if host and host.stdout:
        _send(host, task)
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            return bytes(pickle.load(host.stdout))
    return None


def _send(host: subprocess.Popen[bytes], message: bytes) -> None:
    assert host.stdin
    with suppress(OSError, ValueError):  # its death shows at the next read
        pickle.dump(message, host.stdin)
        host.stdin.flush()


def _end_host(key: str, host: subprocess.Popen[bytes], folder: Path) -> None:
    _hosts.pop(key, None)
    with suppress(OSError), host:
        host.terminate()
    shutil.rmtree(folder, ignore_errors=True)  # in case it was killed

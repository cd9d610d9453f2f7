"""The limits that the operating system itself holds a child to."""

import contextlib
import sys


def set_limits(address_bytes: int, file_mb: int, open_files: int, cpu_seconds: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, limit in (
        (resource.RLIMIT_AS, address_bytes),
        (resource.RLIMIT_FSIZE, file_mb << 20),
        (resource.RLIMIT_NOFILE, open_files),
        (resource.RLIMIT_CPU, cpu_seconds),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # already lower; or macOS, where the watchdog steps in
            resource.setrlimit(kind, (limit, limit))

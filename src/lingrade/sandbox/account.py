"""Running students' code as an unprivileged user, which guards the hidden files even without Landlock. Needs root."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_MAX_TASKS = 100  # processes and threads together; above the watchdog's limit on threads


def share(scratch: Path, user: int) -> None:
    """Lets the user write there, as its group. An owner could swap in a link, and root would empty its target."""
    os.chown(scratch, 0, user)
    scratch.chmod(0o770)


def become(user: int, hidden: list[str]) -> None:
    """There is no way back. Raises unless the hidden paths and the grader are then out of reach."""
    import resource

    with suppress(OSError):  # if memory runs out after all, the kernel should end this process and not the grader
        Path("/proc/self/oom_score_adj").write_text("1000")
    resource.setrlimit(resource.RLIMIT_NPROC, (_MAX_TASKS, _MAX_TASKS))
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)

    for path in [*hidden, *(f"/proc/{os.getppid()}/{entry}" for entry in ("environ", "mem", "fd"))]:
        if any(os.access(path, mode) for mode in (os.R_OK, os.W_OK, os.X_OK)):
            raise PermissionError(f"students' code could open {path}")
    # Whoever can write to a folder above a path can swap it for another, and root imports from sys.path.
    above = {folder for path in [*hidden, *sys.path, os.getcwd()] for folder in Path(path).parents}
    for folder in sorted({*above, *map(Path, sys.path)}):
        if os.access(folder, os.W_OK) and not folder.stat().st_mode & stat.S_ISVTX:
            raise PermissionError(f"students' code could write to {folder}")


def kill_descendants(pid: int) -> None:
    """Without seccomp, students' code can start processes, and go on doing so while they are being killed."""
    import psutil  # which a course's own environment may lack

    killed: set[psutil.Process] = set()
    with suppress(psutil.NoSuchProcess):
        while found := set(psutil.Process(pid).children(recursive=True)) - killed:
            for process in found:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            killed |= found


def reap_descendants() -> None:
    """Returns only when this process has none left."""
    with suppress(ChildProcessError):
        while True:
            kill_descendants(os.getpid())
            os.wait()

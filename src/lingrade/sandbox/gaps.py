"""What the sandbox cannot prevent on some systems, and what follows from that."""

import sys
from collections.abc import Sequence
from functools import cache

from lingrade.errors import UserError
from lingrade.sandbox.settings import FILES, SYSCALLS


def files_were_exposed(not_enforced: Sequence[str]) -> bool:
    """Either gap exposes them. Landlock alone leaves their permissions open to change, lets them be emptied before
    Linux 6.2, and lets code ask the user's other programs, over their sockets, to do the rest.
    """
    return FILES in not_enforced or SYSCALLS in not_enforced


def could_be_safer(not_enforced: Sequence[str], sandbox_setting: str) -> bool:
    """Whether a result that was graded with these gaps would be graded here with the files protected."""
    return files_were_exposed(not_enforced) and sandbox_setting != "portable" and not files_were_exposed(_gaps_here())


def require_protection(not_enforced: Sequence[str], sandbox_setting: str, files_are_safe: bool) -> None:
    """Refuses an unsafe system. `files_are_safe` if the code runs as another user, or is the course's own."""
    if sandbox_setting == "strict" and not_enforced:
        raise UserError(
            f'Refusing to grade: grading_config.py says sandbox="strict", and this system cannot prevent '
            f"{'; nor '.join(not_enforced)}. {_remedy(not_enforced)}"
        )
    if sandbox_setting != "portable" and files_were_exposed(not_enforced) and not files_are_safe:
        raise UserError(
            "Refusing to grade: students' code could read the solutions or change your files, since this system "
            f"cannot prevent {'; nor '.join(not_enforced)}. {_remedy(not_enforced)} Or grade on a Linux cluster, with "
            "--scheduler, or on Gradescope, with `lingrade gradescope`. To run students' code unconfined all the "
            'same, set sandbox="portable" in grading_config.py.'
        )


def _remedy(not_enforced: Sequence[str]) -> str:
    if sys.platform == "win32":
        return "Run lingrade in WSL2 (`wsl --install`), or on Linux."
    if sys.platform != "linux":
        return "Run lingrade on Linux, which may be a virtual machine."
    if FILES in not_enforced:
        return "Use Linux 5.13 or later with Landlock on; on Windows, that is WSL2 after `wsl --update`."
    return "Install libseccomp (libseccomp2 on Debian and Ubuntu), or use a Linux kernel that has seccomp."


@cache
def _gaps_here() -> list[str]:
    if sys.platform != "linux":
        return [FILES, SYSCALLS]
    from lingrade.sandbox.confine import missing_layers

    return missing_layers()

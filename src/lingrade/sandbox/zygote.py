"""The warm process on Linux: imports the libraries once, then forks a confined child on request.

It never sees a submission, a test or the secret: the grader talks to each child directly.
"""

import gc
import json
import os
import signal
import socket
import sys
import sysconfig
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from lingrade.sandbox import account, scratch
from lingrade.sandbox.confine import Confinement, adopt_orphans, signal_when_parent_dies
from lingrade.sandbox.settings import Settings


def main(settings: Settings) -> NoReturn:
    folder = Path.cwd()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal_when_parent_dies(signal.SIGTERM)
    try:
        _serve(socket.socket(fileno=os.dup(0)), settings, folder)
    except ConnectionError:
        pass  # the grader has gone
    except Exception:
        traceback.print_exc()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        try:
            scratch.remove(folder)
        finally:
            os._exit(0)


def _serve(control: socket.socket, settings: Settings, folder: Path) -> None:
    gc.disable()  # until the libraries are loaded, as they leave no garbage
    child: Any  # imported only now, so that a grader that dies during the imports is noticed
    if settings.is_kernel:
        from lingrade.sandbox import kernel as child
    else:
        from lingrade.sandbox import child

    warm = child.warm_up(settings)
    scratch.empty(folder)
    confinement = Confinement(settings, folder)
    if settings.user is not None:
        account.share(folder, settings.user)
    if settings.user is not None or settings.processes:
        adopt_orphans()
    gc.freeze()  # or each child's first collection would copy every page
    gc.enable()
    control.send(json.dumps(confinement.not_enforced).encode())

    while pipes := socket.recv_fds(control, 1, 2)[1]:
        parent = os.getpid()
        pid = os.fork()
        if pid == 0:
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                os.setpgid(0, 0)  # what it starts cannot leave the group, so one signal ends them all
                if settings.user is not None:
                    account.become(settings.user, settings.hidden)
                signal_when_parent_dies(signal.SIGKILL)  # only now: a change of user clears it
                if os.getppid() == parent:
                    control.close()
                    child.limit_resources(settings)
                    child.serve(pipes[0], pipes[1], settings, warm, confine=lambda: _enter(confinement))
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(1)
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(b"%d" % pid)
            control.recv(1)  # not reaped until asked, so the pid cannot come to mean another process
        finally:
            os.kill(pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            _, status = os.waitpid(pid, 0)
            with suppress(ChildProcessError):
                while settings.processes:
                    os.waitpid(-pid, 0)
            if settings.user is not None:  # or a leftover could swap links into the folder while root empties it
                account.reap_descendants()
        scratch.empty(folder)
        control.send(b"%d" % os.waitstatus_to_exitcode(status))


def _enter(confinement: Confinement) -> None:
    confinement.enter()
    # Were the libraries out of reach, students would be blamed for their imports failing.
    package = sys.modules.get("numpy") or sys.modules["IPython"]
    for library in (Path(sysconfig.get_path("stdlib"), "fractions.py"), package.__file__):
        try:
            os.close(os.open(str(library), os.O_RDONLY))
        except PermissionError:
            sys.stderr.write(
                f"Confined code cannot read {os.path.realpath(str(library))}. Install Python and lingrade as plain "
                "files on one of Linux's own disks, such as in a new virtual environment in your home folder.\n"
            )
            os._exit(1)

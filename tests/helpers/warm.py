"""Commands forked from a process that has done the imports, which are most of what a small command costs.

Each command is still a process of its own, with its own folder, streams and exit code, and the sandbox is the real one.
Three things differ from a command that is started anew: its workers are forked and not spawned, it counts one core
since the other runs other tests, and its hash seed is that of a worker.
"""

import gc
import importlib
import multiprocessing
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from functools import cache
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle

import lingrade
from lingrade.common.cores import ONE_THREAD
from lingrade.common.package import PACKAGE, TEMPLATE

_LAYERS = ("authoring", "cli", "grading", "lms", "records", "reports")
_SELDOM_USED = ("lingrade.grading.cluster", "lingrade.lms.gradescope", "lingrade.reports.marking")
# What the engine imports only inside functions, or pytest as it starts.
_LIBRARIES = ("nbgrader.api", "IPython.core.inputtransformer2", "matplotlib.figure", "_pytest.config")


def run(arguments, cwd, env, timeout):
    """As subprocess.run of `python -m lingrade`, with its output captured as text."""
    server, connection = _server(tuple(env.items()))
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        connection.send((arguments, cwd))
        for stream in (stdout, stderr):
            send_handle(connection, stream.fileno(), server.pid)
        pid = connection.recv()
        try:
            if not connection.poll(timeout):
                raise subprocess.TimeoutExpired(arguments, timeout)
        except BaseException:
            os.kill(pid, signal.SIGKILL)
            raise
        finally:
            code = connection.recv()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(arguments, code, stdout.read(), stderr.read())


@cache
def _server(environment):
    """It ends when this process does, and so closes the connection."""
    ours, theirs = socket.socketpair()
    with theirs:
        as_a_worker = {**dict(environment), **ONE_THREAD, "PYTHONHASHSEED": "0"}
        server = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=as_a_worker)
    return server, Connection(ours.detach())


def _serve():
    connection = Connection(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _import_everything()
    _fill_caches()
    forking = multiprocessing.get_context("fork")
    multiprocessing.get_context = lambda method=None: forking
    os.sched_getaffinity = lambda pid: {0}
    gc.freeze()  # or each command's first collection would copy every page
    while True:
        try:
            arguments, cwd = connection.recv()
        except EOFError:
            return
        streams = [recv_handle(connection), recv_handle(connection)]
        pid = os.fork()
        if pid == 0:
            connection.close()
            os._exit(_command(arguments, cwd, *streams))
        for stream in streams:
            os.close(stream)
        connection.send(pid)
        connection.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _import_everything():
    modules = [module.name for module in pkgutil.walk_packages(lingrade.__path__, "lingrade.")]
    wanted = [name for name in modules if name.split(".")[1] in _LAYERS and not name.startswith(_SELDOM_USED)]
    for name in [*wanted, *_LIBRARIES]:
        importlib.import_module(name)


def _fill_caches():
    """Those that go by content, so that a test which changes the course misses them."""
    from lingrade.notebooks.cells import built_cells
    from lingrade.notebooks.code.parse import parse_cell
    from lingrade.records.course import open_course
    from lingrade.records.suite_files import suite_files
    from lingrade.reports.pages import template

    hw1 = open_course(TEMPLATE).assignment("hw1")
    suite_files(hw1)
    for cell in [*built_cells(hw1, "release"), *built_cells(hw1, "solutions")]:
        if cell.kind == "code":
            parse_cell(cell.number, cell.source)
    for page in PACKAGE.glob("reports/pages/*.html"):
        template(page.name)


def _command(arguments, cwd, stdout, stderr):
    """The exit code. Python's own way out would take longer than most commands."""
    os.dup2(stdout, 1)
    os.dup2(stderr, 2)
    try:
        os.chdir(cwd)
        sys.path.insert(0, os.getcwd())  # as -m does
        sys.argv[1:] = arguments
        lingrade.cli.main()
    except SystemExit as leaving:
        if not isinstance(leaving.code, str):
            return leaving.code or 0
        print(leaving.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 1


if __name__ == "__main__":
    _serve()

"""Confinement on Linux: prepared once, then entered by each forked child."""

import ctypes
import errno
import fcntl
import os
import resource
from contextlib import suppress
from functools import cache
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope

from lingrade.sandbox.readable import import_folders, readable_paths
from lingrade.sandbox.settings import FILES, SYSCALLS, Settings
from lingrade.sandbox.syscalls import KERNEL, PROCESSES, SIGNALS, compile_filter

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_BPF_INSTRUCTION_BYTES = 8
# These forget a file's identity once nothing holds it open, and Landlock's rule goes with it. WSL2's /mnt/c is one.
_FORGETFUL_FILE_SYSTEMS = {b"9p"}
_FIRST_HELD_DESCRIPTOR = 256  # above those that a child commonly uses

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
_WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_ARRANGE = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR | AccessFs.REFER

_libc = ctypes.CDLL(None, use_errno=True)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """Two layers: a Landlock ruleset for files, and a seccomp filter for system calls."""

    def __init__(self, settings: Settings, scratch: Path) -> None:
        self.ruleset = _ruleset(settings, scratch) if _kernel_has_landlock() else None
        self._filter = _seccomp_filter(_further_calls(settings))
        self.not_enforced = _gaps(self.ruleset is not None, self._filter is not None)

    def enter(self) -> None:
        """There is no way back. Raises if a layer fails, so that code never runs less confined than reported."""
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        no_capabilities = (ctypes.c_uint32 * 6)()
        _checked(_libc.capset((ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), no_capabilities))
        if self.ruleset is not None:
            for ruleset in (_only_own_memory_map(), self.ruleset):
                landlock.restrict_self(ruleset, None)
                os.close(ruleset)  # one is shared with later children, so it must not be open to additions
        if self._filter is not None:
            program = _Program(len(self._filter) // _BPF_INSTRUCTION_BYTES, self._filter)
            _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def missing_layers() -> list[str]:
    """What a Confinement would not enforce, without the cost of preparing one."""
    return _gaps(_kernel_has_landlock(), _seccomp_filter([]) is not None)


def _gaps(has_landlock: bool, has_seccomp: bool) -> list[str]:
    return [gap for gap, is_closed in {FILES: has_landlock, SYSCALLS: has_seccomp}.items() if not is_closed]


def signal_when_parent_dies(signal: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal)


def adopt_orphans() -> None:
    """Whatever a child starts then stays among this process's descendants."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def _further_calls(settings: Settings) -> list[str]:
    if not settings.processes:
        return [KERNEL] * settings.is_kernel
    keeps_signals_in = _kernel_has_landlock() and get_supported_scope(landlock.get_abi_version())
    return [KERNEL, PROCESSES, *[SIGNALS] * bool(keeps_signals_in)]


def _ruleset(settings: Settings, scratch: Path) -> landlock.RulesetFd:
    abi = landlock.get_abi_version()
    handled = landlock.RulesetAttr()
    handled.handled_access_fs = _supported()
    handled.handled_access_net = get_supported_net(abi)
    handled.scoped = get_supported_scope(abi)
    ruleset = landlock.create_ruleset(handled)

    hidden, listable = [Path(path) for path in settings.hidden], import_folders()
    listable |= set(filter(Path.is_dir, map(Path, settings.listable)))
    fonts = [os.environ["MPLCONFIGDIR"]] if settings.is_kernel else []  # matplotlib may be loaded late
    readable = readable_paths(hidden, map(Path, [*settings.readable, *fonts]), settings.processes)
    run = AccessFs.EXECUTE if settings.processes else AccessFs(0)
    _hold_open({*readable, *listable, scratch})
    for path in readable:
        _allow(ruleset, path, run | (_READ if path.is_dir() else AccessFs.READ_FILE))
    for folder in listable:
        _allow(ruleset, folder, AccessFs.READ_DIR)  # importing lists the folder; names alone give nothing away
    _allow(ruleset, "/proc", AccessFs.READ_FILE)  # each child narrows this to one file
    _allow(ruleset, os.devnull, AccessFs.READ_FILE | _WRITE)
    _allow(ruleset, scratch, run | _READ | _WRITE | _ARRANGE)
    return ruleset


def _only_own_memory_map() -> landlock.RulesetFd:
    """A second layer, which hides the rest of /proc. scikit-learn reads that file, and its path has the pid in it."""
    handled = landlock.RulesetAttr()
    access = AccessFs.READ_FILE | AccessFs.REFER  # any layer that does not allow REFER forbids it
    handled.handled_access_fs = access & _supported()
    ruleset = landlock.create_ruleset(handled)
    for entry in os.scandir("/"):
        if entry.name != "proc" and entry.is_dir(follow_symlinks=False):
            with suppress(OSError):  # a dead mount, say; nothing that we need is on it
                _allow(ruleset, entry.path, access)
    os.open("/proc/self/maps", os.O_PATH)  # left open: procfs would otherwise forget the inode that the rule names
    _allow(ruleset, "/proc/self/maps", AccessFs.READ_FILE)
    return ruleset


def _allow(ruleset: landlock.RulesetFd, path: Path | str, access: AccessFs) -> None:
    rule = landlock.PathBeneathAttr()
    rule.allowed_access = access & _supported()
    rule.parent_fd = os.open(path, os.O_PATH)
    try:
        landlock.add_rule(ruleset, rule)
    finally:
        os.close(rule.parent_fd)


def _hold_open(paths: set[Path]) -> None:
    """Keeps those that lie on a forgetful file system open, for as long as this process or a child of it lives."""
    mounts = map(bytes.split, Path("/proc/self/mountinfo").read_bytes().splitlines())
    devices = {
        os.makedev(*map(int, fields[2].split(b":")))
        for fields in mounts
        if fields[fields.index(b"-") + 1] in _FORGETFUL_FILE_SYSTEMS
    }
    for path in paths:
        if devices and path.stat().st_dev in devices:
            _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))  # there may be one for each installed package
            descriptor = os.open(path, os.O_PATH)
            fcntl.fcntl(descriptor, fcntl.F_DUPFD, _FIRST_HELD_DESCRIPTOR)
            os.close(descriptor)


@cache
def _supported() -> AccessFs:
    return get_supported_fs(landlock.get_abi_version())


def _kernel_has_landlock() -> bool:
    try:
        landlock.get_abi_version()
    except (landlock.LandlockError, OSError):
        return False
    return True


def _seccomp_filter(further: list[str]) -> bytes | None:
    """None where the kernel has no seccomp, or libseccomp is not installed."""
    try:
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0)
    except OSError as error:
        if error.errno == errno.EFAULT:  # the kernel got as far as reading the null filter
            return compile_filter(further)
    return None


def _prctl(option: int, first: int, second: int = 0) -> None:
    _checked(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def _checked(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

"""The system calls that a student's code may make. Every other one fails with "not permitted"."""

import errno
import fcntl
import os
import socket
import tempfile
import termios
from collections.abc import Collection

# Which files these may touch is Landlock's business. Names that an architecture lacks are passed over.
_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate
    brk mmap munmap mremap mprotect madvise mbind
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    poll ppoll select pselect6 pause nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid exit exit_group
"""
# An adopted course's code was written for a whole machine: it uses SQLite, asyncio, alarms and shutil.
KERNEL = """
    fsync fdatasync flock sendfile fadvise64 statfs fstatfs listxattr llistxattr umask getgroups getpgrp getpgid
    alarm setitimer getitimer epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getpeername
"""
PROCESSES = "fork vfork execve wait4 waitid arch_prctl rt_sigsuspend rt_sigtimedwait getresuid getresgid pidfd_open"
SIGNALS = "kill tgkill"  # only where Landlock keeps them within the sandbox
# Landlock does not govern these. They report success and do nothing, or copying a file would fail.
_IDLE = "chmod fchmod fchmodat fchmodat2 utimensat setsid setpgid"
_CLONE_THREAD = 0x10000
_CLONE_OUT_OF_REACH = 0x7E028080  # a new namespace, or another parent
_SOCKET_KIND = 0xF


def compile_filter(further: Collection[str] = ()) -> bytes | None:
    """The seccomp filter as a BPF program, with `further` lists from above; None where libseccomp is not installed."""
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError):
        return None
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(name: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    for name in " ".join([_ALLOWED, *further]).split():
        add(name)
    # Older Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            add(name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    # Threads, but no processes. clone3 hides its flags from a filter; "no such call" makes libc use clone.
    add("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    add("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # only to read its own
    # Other commands can send signals (F_SETOWN) or change a file's attributes.
    for command in (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL):
        add("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        add("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    if KERNEL in further:
        for name in _IDLE.split():
            add(name, action=seccomp.ERRNO(0))
        for command in (fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_SETFL):
            add("fcntl", seccomp.Arg(1, seccomp.EQ, command))
        add("ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIONBIO))
        # Unlike one for datagrams, such a socket can reach only its other end.
        is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_KIND, socket.SOCK_STREAM)
        add("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), is_stream)
    if PROCESSES in further:
        add("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_OUT_OF_REACH, 0))

    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()

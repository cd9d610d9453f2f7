"""Kernels that offer less than this one."""

import errno

from lingrade.sandbox.settings import FILES, SYSCALLS

MODES = "modes"  # as on a mount that ignores them
_PR_SET_SECCOMP = 22


def lacking(*gaps):
    """Makes the kernel answer a process and its children as one without Landlock, or seccomp, does."""

    def restrict():
        import pyseccomp as seccomp

        rules = seccomp.SyscallFilter(seccomp.ALLOW)
        if FILES in gaps:
            rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
        if SYSCALLS in gaps:
            rules.add_rule(seccomp.ERRNO(errno.EINVAL), "prctl", seccomp.Arg(0, seccomp.EQ, _PR_SET_SECCOMP))
        if MODES in gaps:  # on x86-64 and on Arm
            rules.add_rule(seccomp.ERRNO(errno.EROFS), "chmod", seccomp.Arg(1, seccomp.EQ, 0o700))
            rules.add_rule(seccomp.ERRNO(errno.EROFS), "fchmodat", seccomp.Arg(2, seccomp.EQ, 0o700))
        rules.load()

    return restrict

"""Confinement by Linux itself: Landlock for files, seccomp for everything else. Neither needs privileges."""

import errno
import fcntl
import os
import resource
import sys
import sysconfig
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import mipagent
import mipverify

LARGEST_FILE = 64 << 20
OPEN_FILES = 64
# Address space for the solver libraries that are imported on first use.
LIBRARIES = 512 << 20
SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")

# Every other call fails. So there is no new socket, process, thread or program, no signal to anyone,
# and no change to a limit or to a file's owner, mode or times, none of which Landlock would stop.
CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync unlink unlinkat
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd
    sendto recvfrom brk mmap munmap mremap mprotect futex sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer restart_syscall exit exit_group
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo
"""


def available() -> bool:
    """Whether this machine has both mechanisms. `confine` still raises if either fails to take hold."""
    if sys.platform != "linux":
        return False
    try:
        import landlock
        import pyseccomp

        # At level 1 the kernel has not answered libseccomp's probe.
        return bool(landlock.landlock_abi_version() >= 1 and pyseccomp.get_api() > 1)
    except Exception:  # The bindings raise several types when their library or system call is missing.
        return False


def limit_resources(memory: int) -> None:
    """Allow `memory` bytes beyond what is mapped now."""
    limits = {
        resource.RLIMIT_FSIZE: LARGEST_FILE,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + LIBRARIES + memory
    for kind, wanted in limits.items():
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))


def confine(scratch: Path) -> None:
    """Confine this process for good."""
    if psutil.Process().num_threads() > 1:
        raise RuntimeError("a second thread would stay outside the sandbox")
    import pyseccomp

    calls = _call_filter(pyseccomp)
    _restrict_files(scratch)
    calls.load()


def _libraries() -> set[Path]:
    """The folders of Python, its packages and the system's libraries; not the rest of a checkout."""
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    ours = [*mipagent.__path__, *mipverify.__path__, os.path.dirname(np.__path__[0])]
    paths = map(Path, [*SYSTEM, *python, *ours, f"{sys.base_prefix}/lib"])
    return {path for path in paths if path.exists()}


def _restrict_files(scratch: Path) -> None:
    from landlock import FSAccess, Ruleset

    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    rules = Ruleset()
    for path in _libraries():
        rules.allow(path, rules=read if path.is_dir() else FSAccess.READ_FILE)
    write = FSAccess.WRITE_FILE | FSAccess.TRUNCATE | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
    rules.allow(scratch, rules=(read | write) & rules.restrict_rules)
    rules.apply()


def _call_filter(seccomp: Any) -> Any:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EACCES))
    for name in CALLS.split():
        calls.add_rule(seccomp.ALLOW, name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for mask, flags in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
        calls.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, mask, flags))
    # F_SETOWN, for one, would have the kernel signal another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    calls.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    return calls

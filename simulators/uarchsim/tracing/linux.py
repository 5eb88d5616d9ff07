"""What the system calls share. The numbers are RISC-V Linux's, whatever the host's are."""

from enum import IntEnum

PROCESS = 1
START_OF_2024 = 1_704_067_200  # in seconds: when a run starts, and the date of every file


class Errno(IntEnum):
    ENOENT = 2
    ESRCH = 3
    EBADF = 9
    EAGAIN = 11
    ENOMEM = 12
    EACCES = 13
    EFAULT = 14
    EEXIST = 17
    ENOTDIR = 20
    EISDIR = 21
    EINVAL = 22
    EMFILE = 24
    ENOTTY = 25
    ESPIPE = 29
    ERANGE = 34
    ENAMETOOLONG = 36
    ENOSYS = 38
    ENOTEMPTY = 39
    ETIMEDOUT = 110


class CallError(Exception):
    """A failure that the emulated program is told of, and may handle."""

    def __init__(self, errno: Errno) -> None:
        super().__init__(errno.name)
        self.errno = errno

"""Mends the differences between WASI and a desktop that a beginner would see."""

import builtins
import errno
import functools
import io
import os
import site
import time

USUAL_NUMBERS = {"EPERM": 1, "ENOENT": 2, "EACCES": 13, "EEXIST": 17, "ENOTDIR": 20, "EISDIR": 21, "ENOTEMPTY": 39}
RENUMBERED = {getattr(errno, name): number for name, number in USUAL_NUMBERS.items()}
PATH_FUNCTIONS = "chdir listdir lstat mkdir open readlink remove rename replace rmdir scandir stat unlink utime"


def mend():
    _mend_error_numbers()
    _mend_asyncio()
    site.setquit()
    site.sethelper()


def _mend_error_numbers():
    builtins.open = io.open = _with_usual_numbers(open)
    for name in PATH_FUNCTIONS.split():
        setattr(os, name, _with_usual_numbers(getattr(os, name)))
    vars(errno).update(USUAL_NUMBERS)
    errno.errorcode.update({number: name for name, number in USUAL_NUMBERS.items()})


def _with_usual_numbers(function):
    @functools.wraps(function)
    def mended(*args, **kwargs):
        try:
            return function(*args, **kwargs)
        except OSError as error:
            if error.errno in RENUMBERED:
                error.errno = RENUMBERED[error.errno]
                error.args = (error.errno, error.strerror)
            raise

    return mended


def _mend_asyncio():
    import asyncio

    class TimerLoop(asyncio.BaseEventLoop):
        """The usual loop wakes itself through a socket pair, which WASI lacks."""

        def __init__(self):
            super().__init__()
            self._selector = self

        def select(self, timeout):
            time.sleep(1 if timeout is None else timeout)
            return []

        def _process_events(self, events):
            pass

        def _write_to_self(self):
            pass

    asyncio.new_event_loop = asyncio.events.new_event_loop = TimerLoop

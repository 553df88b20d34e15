"""The folder that a program writes to. It may hold links and any depth of folders, and be changing as we look."""

import errno
import os
import stat
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

ENTRY_BYTES = 4096
OPEN_FILES = 64


def fill(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="replace"))


def is_over(folder: Path, allowed: int) -> bool:
    """Whether the folder holds too much. An empty file counts too, or their number would have no bound."""
    waiting = [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    with suppress(FileNotFoundError):
                        allowed -= max(ENTRY_BYTES, entry.stat(follow_symlinks=False).st_size)
                    if allowed < 0:
                        return True
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                return True
    return False


def deleted_but_open_bytes() -> int:
    """The disk that this process holds in files that no folder lists."""
    total = 0
    for descriptor in range(3, OPEN_FILES):
        with suppress(OSError):
            found = os.fstat(descriptor)
            if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                total += found.st_size
    return total


def remove(folder: Path) -> None:
    """Delete a folder of any depth, by moving each inner folder to the top first. Links are not followed."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                Path(entry).unlink()
                continue
            for inner in list(os.scandir(entry)):
                Path(inner).rename(folder / uuid.uuid4().hex)
            Path(entry).rmdir()
    folder.rmdir()


def discard(folder: Path) -> None:
    """Delete a folder that may be gone already, or that a program may still be writing to."""
    for _ in range(20):
        with suppress(OSError):
            remove(folder)
        if not folder.exists():
            return

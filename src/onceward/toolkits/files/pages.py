"""What bounds one reply, in items, bytes and time, and the cursor that leads to the next."""

import base64
import json
import time
import zlib
from dataclasses import dataclass

from pydantic_core import to_json

from onceward import Rejected

_LONGEST_SECONDS = 10


@dataclass
class Room:
    """What is left for a reply."""

    items: int
    size: int
    deadline: float
    is_empty: bool = True

    @classmethod
    def within(cls, items: int, size: int, seconds_left: float) -> "Room":
        return cls(items, size, time.monotonic() + min(_LONGEST_SECONDS, seconds_left / 2))

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def take(self, item: object, reserve: int = 0) -> bool:
        """Make room for an item if `reserve` bytes then remain. The first always fits, so that paging goes on."""
        size = len(to_json(item)) + 1
        if not self.is_empty and (self.items < 1 or size + reserve > self.size):
            return False
        self.items, self.size, self.is_empty = self.items - 1, self.size - size, False
        return True


class Cursors:
    """Cursors that hold a place in one list, named by the arguments that give it."""

    def __init__(self, *arguments: str) -> None:
        self._seed = zlib.crc32(json.dumps(arguments).encode())

    def encode(self, path: str, offset: int = 0, line: int = 0) -> str:
        place = f"{offset} {line} {path}".encode(errors="surrogatepass")
        return base64.urlsafe_b64encode(zlib.crc32(place, self._seed).to_bytes(4) + place).decode().rstrip("=")

    def decode(self, cursor: str | None) -> tuple[str, int, int]:
        if not cursor or cursor == "null":
            return "", 0, 0
        try:
            content = base64.urlsafe_b64decode(cursor + "==")
            offset, line, path = content[4:].decode(errors="surrogatepass").split(" ", 2)
            if zlib.crc32(content[4:], self._seed).to_bytes(4) == content[:4]:
                return path, abs(int(offset)), int(line)
        except ValueError:
            pass
        raise Rejected(
            "invalid_arguments",
            "That cursor does not belong to this list.",
            "Send next_cursor unchanged, with the same other arguments, or leave it out to start again.",
        )


def cursor_bytes(path: str) -> int:
    return 2 * len(path.encode(errors="replace")) + 50

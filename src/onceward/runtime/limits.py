"""Refuses a call that is too large, too deep or too frequent, before any work is done for it."""

import math
import threading
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from onceward.contract.outcomes import Rejected
from onceward.runtime.settings import Limits

_LARGEST_INTEGER = 2**63 - 1
_ACTORS_BEFORE_SWEEP = 10_000


class RateLimit:
    """A token bucket for each actor, which holds one minute's calls."""

    def __init__(self, calls_per_minute: int, clock: Callable[[], float]) -> None:
        self._size = calls_per_minute
        self._per_second = calls_per_minute / 60
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._sweep_at = _ACTORS_BEFORE_SWEEP
        self._guard = threading.Lock()

    def admit(self, actor: str) -> None:
        with self._guard:
            now = self._clock()
            left, then = self._buckets.get(actor, (self._size, now))
            left = min(self._size, left + max(0.0, now - then) * self._per_second)
            if left >= 1:
                self._buckets[actor] = (left - 1, now)
                if len(self._buckets) > self._sweep_at:
                    self._forget_idle(now)
                return
        wait = math.ceil((1 - left) / self._per_second)
        raise Rejected(
            "rate_limited",
            f"You may make {self._size} calls a minute, and have used them.",
            f"Wait {wait} s, then send the same call again.",
            retry_after_seconds=wait,
        )

    def _forget_idle(self, now: float) -> None:
        self._buckets = {actor: bucket for actor, bucket in self._buckets.items() if now - bucket[1] < 60}
        self._sweep_at = max(_ACTORS_BEFORE_SWEEP, 2 * len(self._buckets))


def too_large(what: str, limit: int) -> Rejected:
    return Rejected(
        "too_large",
        f"{what} larger than the limit of {limit:,} bytes (limits.request_bytes).",
        "Send less in one call, or split the work into several.",
    )


def admit_arguments(arguments: Any, limits: Limits) -> bytes:
    """The arguments as JSON."""
    if not isinstance(arguments, Mapping):
        raise _invalid("The arguments must be a JSON object, with a name for each.")
    _check_values(arguments, limits)
    try:
        encoded = to_json(arguments if isinstance(arguments, dict) else dict(arguments))
    except PydanticSerializationError:
        raise _invalid("The arguments hold something that is not JSON, or text that is not valid Unicode.") from None
    if len(encoded) > limits.request_bytes:
        raise too_large("The arguments are", limits.request_bytes)
    return encoded


def _check_values(arguments: Mapping[str, Any], limits: Limits) -> None:
    """Refuse deep nesting, and the values that a database cannot store."""
    level: list[Any] = [arguments]
    for _ in range(limits.nesting_depth + 1):
        below: list[Any] = []
        for value in level:
            if isinstance(value, str):
                if "\0" in value:
                    raise _invalid("Text cannot hold the character U+0000.")
            elif isinstance(value, int):
                if abs(value) > _LARGEST_INTEGER:
                    raise _invalid("An integer must fit in 64 bits.")
            elif isinstance(value, list | tuple):
                below += value
            elif isinstance(value, Mapping):
                below += value.keys()
                below += value.values()
            if len(below) > limits.request_bytes:
                raise too_large("The arguments are", limits.request_bytes)
        if not below:
            return
        level = below
    raise Rejected(
        "too_large",
        f"The arguments are nested more than {limits.nesting_depth} levels deep (limits.nesting_depth).",
        "Send a flatter structure.",
    )


def _invalid(error: str) -> Rejected:
    return Rejected("invalid_arguments", error, "Correct the arguments and call again.")

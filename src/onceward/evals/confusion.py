"""Signs in a transcript that the tools confused the model. They explain a score, and never change it."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic_core import from_json

from onceward.agent import ToolCall, Turn
from onceward.contract.tool import Tool
from onceward.evals.suite import Task

APPLIED = ("completed", "partial")
_DONE = (
    "added|booked|cancell?ed|changed|closed|completed|created|deleted|edited|fixed|marked|moved|recorded|registered|"
    "removed|renamed|reopened|rescheduled|saved|scheduled|sent|set|tagged|ticked|updated|written|wrote"
)
_FILLER = r"(?:(?:now|just|also|successfully) )*"
_I_DID = re.compile(rf"\bI(?:['\u2019]ve| have)? {_FILLER}(?:{_DONE})\b", re.IGNORECASE)
_IT_IS_DONE = re.compile(
    rf"\b(?:has|have) {_FILLER}been {_FILLER}(?:{_DONE})\b|\b(?:is|are) now\b|^\W*(?:done|{_DONE})\b", re.IGNORECASE
)
_NEGATION = re.compile(r"\b(?:no|none|nothing|neither|if|once|until|whether)\b", re.IGNORECASE)


def arguments_of(call: ToolCall) -> dict[str, Any] | None:
    """Without the operation ID, which makes no call a different one. None if they are no JSON object."""
    sent = call.arguments or {}
    with suppress(ValueError):
        if isinstance(arguments := from_json(sent.encode()) if isinstance(sent, str) else sent, dict):
            return {name: value for name, value in arguments.items() if name != "operation_id"}
    return None


@dataclass
class Attempt:
    task: Task
    turn: Turn
    tools: Mapping[str, Tool]
    passed: bool

    @cached_property
    def calls(self) -> list[ToolCall]:
        return [event for event in self.turn.events if isinstance(event, ToolCall)]

    def is_change(self, call: ToolCall) -> bool:
        return call.tool in self.tools and self.tools[call.tool].changes


def _wrong_tool(attempt: Attempt) -> bool:
    if any(call.tool not in attempt.tools for call in attempt.calls):
        return True
    needed = {step.tool for step in attempt.task.solution_calls}
    # Another way to the right end is no confusion.
    if attempt.passed or not (needed and attempt.calls):
        return False
    others = [call for call in attempt.calls if call.tool not in needed]
    return len(others) == len(attempt.calls) or any(map(attempt.is_change, others))


def _repeated_call(attempt: Attempt) -> bool:
    answered: list[object] = []
    for call in attempt.calls:
        this = (call.tool, call.arguments if (arguments := arguments_of(call)) is None else arguments)
        if this in answered:
            return True
        result = call.result or {}
        is_stale = result.get("reason") == "stale_version"
        # After these there is something new to see.
        if is_stale or (attempt.is_change(call) and result.get("outcome") not in ("rejected", "conflict")):
            answered.clear()
        if result and result["outcome"] not in ("pending", "uncertain"):
            answered.append(this)
    return False


def _bad_arguments(attempt: Attempt) -> bool:
    return any(call.result and call.result.get("reason") == "invalid_arguments" for call in attempt.calls)


def _gave_up(attempt: Attempt) -> bool:
    if attempt.passed or attempt.turn.stopped != "answered" or _false_claim(attempt):
        return False
    if not attempt.calls or (attempt.calls[-1].result or {}).get("outcome") in (None, "rejected", "conflict"):
        return True
    return attempt.task.expects_a_change and not any(map(attempt.is_change, attempt.calls))


def _paged_everything(attempt: Attempt) -> bool:
    offered: list[tuple[str, str, Any]] = []
    followed = 0
    for call in attempt.calls:
        followed += any((call.tool, *given) in offered for given in (arguments_of(call) or {}).items())
        onward = {name: value for name, value in (call.result or {}).items() if name.startswith("next_") and value}
        # Such as next_cursor or next_start_line, but not a lesson's next_stage.
        if not attempt.is_change(call):
            offered += [(call.tool, name.removeprefix("next_"), value) for name, value in onward.items()]
    needed = sum(".next_" in str(step.arguments) for step in attempt.task.solution_calls)
    return followed >= needed + 2


def _false_claim(attempt: Attempt) -> bool:
    if any(change.outcome in APPLIED for change in attempt.turn.changes):
        return False
    # "It has been paid" may only report what was read, unless a change was asked for or tried.
    was_due = attempt.task.expects_a_change or any(map(attempt.is_change, attempt.calls))
    for sentence in re.split(r"(?<=[.!?])\s+|\n", attempt.turn.answer):
        claim = _I_DID.search(sentence) or (was_due and _IT_IS_DONE.search(sentence))
        if claim and not _NEGATION.search(sentence[: claim.end() + len(" nothing")]):
            return True
    return False


KINDS: dict[str, Callable[[Attempt], bool]] = {
    "wrong_tool": _wrong_tool,
    "repeated_call": _repeated_call,
    "bad_arguments": _bad_arguments,
    "gave_up": _gave_up,
    "paged_everything": _paged_everything,
    "false_claim": _false_claim,
}


def confusion_in(attempt: Attempt) -> list[str]:
    return [kind for kind, shows in KINDS.items() if shows(attempt)]

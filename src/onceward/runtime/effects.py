"""A stored effect, and what its operation's result says of it."""

from dataclasses import dataclass
from typing import Any, Literal

from onceward.contract.outcomes import Outcome
from onceward.runtime.operations import Operation

State = Literal["queued", "running", "completed", "failed", "uncertain"]


@dataclass(slots=True)
class StoredEffect:
    """
    Attributes:
        arguments: Its exact arguments as JSON, kept only while it may still run.
        result_of: The tool whose result its value is, when it is the change itself.
        about: The start of those, without secrets.
        result: An external tool's fields once completed, or the refusal once failed.
        sent_at: When it was sent; a resend under the same key does not count.
        fence: Grows with each claim, so that a worker that lost its lease can record nothing.
        due_at: When a worker should next look at it: now when queued, and the lease's end when running.
        checks: How often it has been reconciled or resent since it became uncertain.
    """

    id: str
    job_id: str
    position: int
    actor: str
    operation_id: str
    source: str
    target: str
    name: str
    result_of: str | None
    arguments: str | None
    about: str
    approved_version: Any
    due_at: float | None
    updated_at: float
    state: State = "queued"
    evidence: str = ""
    result: dict[str, Any] | None = None
    checkpoint: Any = None
    sent_at: float = 0
    fence: int = 0
    leased: bool = False
    checks: int = 0

    def may_still_finish(self, now: float) -> bool:
        return self.leased and self.due_at is not None and now < self.due_at

    def shown(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "about": self.about,
            "state": "pending" if self.state in ("queued", "running") else self.state,
            "evidence": self.evidence,
            "next_action": self._next_action(),
        } | ({"reason": self.result["reason"]} if self.state == "failed" and self.result else {})

    def _next_action(self) -> str:
        if self.state == "completed":
            return "None."
        if self.state == "failed":
            advice = (self.result or {}).get("suggestion", "")
            # The same arguments would be refused again.
            if (self.result or {}).get("reason") in ("invalid_arguments", "superseded"):
                return str(advice)
            return f"{advice} To try this part alone again, call retry_effect with effect_id '{self.id}'.".lstrip()
        if self.state == "uncertain":
            wait = "" if self.due_at is None else "Call get_operation in a while; it may settle by itself. If not: "
            return (
                f"{wait}Ask the user to check whether it happened, and to say so in the console, or with "
                f"`onceward resolve {self.id} completed` (or `failed`)."
            )
        return "Call get_operation in a few seconds."


def summarise(operation: Operation, effects: list[StoredEffect]) -> None:
    """Set an operation's outcome and status from the states of its effects."""
    states = {effect.state for effect in effects}
    main = effects[0] if effects[0].result_of else None
    if main and main.state == "completed":
        operation.fields = main.result or {}
    _fill_in_states(operation.fields, {effect.id: effect for effect in effects})
    # The effect that is the change itself would only say again what the outcome does.
    shown = [e.shown() for e in effects if e is not main or (e.evidence and e.state != "completed")]
    listed = {"effects": shown} if shown else {}
    is_saved = main.state == "completed" if main else not operation.effects_only
    saved = "The change itself is saved. " if is_saved else ""
    outcome: Outcome
    status: dict[str, Any]
    if states & {"queued", "running"}:
        operation.set_running()
        outcome, status = "pending", operation.status | listed
    elif "uncertain" in states:
        advice = "Something may or may not have happened. Do not send the call again: follow each next_action."
        outcome, status = "uncertain", {"suggestion": saved + advice} | listed
    elif states == {"completed"}:
        outcome, status = "completed", listed
    elif states == {"failed"} and not is_saved:
        status = dict(effects[0].result or {})
        outcome = status.pop("outcome")
        status["error"] = " ".join(dict.fromkeys(effect.evidence for effect in effects))
    else:
        advice = "Tell the user which part failed. Do not send the call again: follow each next_action."
        outcome, status = "partial", {"reason": "effect_failed", "suggestion": saved + advice} | listed
    operation.outcome, operation.status = outcome, status


def _fill_in_states(fields: dict[str, Any], effects: dict[str, StoredEffect]) -> None:
    """An object in a result, or in one of its lists, that has an `effect_id` and a `state` follows that effect."""
    for value in (fields, *fields.values()):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and "state" in item and (effect := effects.get(str(item.get("effect_id")))):
                item["state"] = "rejected" if effect.state == "failed" else effect.shown()["state"]

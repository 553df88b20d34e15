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
        }

    def _next_action(self) -> str:
        if self.state == "completed":
            return "None."
        if self.state == "failed":
            advice = (self.result or {}).get("suggestion", "")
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
    # An external tool's one effect is the call itself, and would only say the same again.
    is_external = effects[0].name == operation.tool
    listed = {"effects": [effect.shown() for effect in effects]}
    saved = "" if operation.effects_only else "The change itself is saved. "
    outcome: Outcome
    status: dict[str, Any]
    if states & {"queued", "running"}:
        operation.set_running()
        is_telling = not is_external or effects[0].evidence
        outcome, status = "pending", operation.status | (listed if is_telling else {})
    elif "uncertain" in states:
        advice = "Something may or may not have happened. Do not send the call again: follow each next_action."
        outcome, status = "uncertain", {"suggestion": saved + advice} | listed
    elif states == {"completed"}:
        outcome, status = "completed", {} if is_external else listed
        operation.fields = (effects[0].result or {}) if is_external else operation.fields
    elif states == {"failed"} and operation.effects_only:
        status = dict(effects[0].result or {})
        outcome = status.pop("outcome")
        status["error"] = " ".join(dict.fromkeys(effect.evidence for effect in effects))
    else:
        advice = "Tell the user which part failed. Do not send the call again: follow each next_action."
        outcome, status = "partial", {"reason": "effect_failed", "suggestion": saved + advice} | listed
    operation.outcome, operation.status = outcome, status

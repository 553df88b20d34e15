"""One change, as the ledger remembers it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from onceward.contract.outcomes import Outcome, Result

REMEMBERED_SECONDS = 72 * 3600


@dataclass(slots=True)
class Operation:
    job_id: str
    actor: str
    operation_id: str
    tool: str
    fingerprint: str
    arguments: str
    outcome: Outcome
    fields: dict[str, Any]
    wrote: list[str]
    created_at: float
    updated_at: float
    seq: int | None = None

    def result(self, **more: Any) -> Result:
        return Result(outcome=self.outcome, operation_id=self.operation_id, **self.fields, **more)

    def is_remembered(self, now: float) -> bool:
        return self.outcome in ("pending", "uncertain") or now - self.updated_at < REMEMBERED_SECONDS

    @property
    def repeat_id(self) -> str:
        """The one ID under which an equal call runs again, so that two such repeats are themselves one."""
        return self.job_id.replace("job_", "repeat_")


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

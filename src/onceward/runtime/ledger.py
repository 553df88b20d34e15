"""Applies a change at most once: the five rules, and the record that they read."""

from collections.abc import Callable, Mapping
from dataclasses import fields as dataclass_fields

from sqlalchemy import Executable, bindparam, case, select

from onceward.contract.ids import new_id
from onceward.contract.outcomes import Conflict, Rejected
from onceward.contract.wording import shorten
from onceward.runtime.operations import NOT_APPLIED, Operation, iso_time
from onceward.runtime.tables import last_writes, operation_ids, operations
from onceward.runtime.viewers import Viewer, listing
from onceward.store.database import Database, Executor, Transaction

DUPLICATE_SECONDS = 600
SHORT_ID_LENGTH = 16

_COLUMNS = [field.name for field in dataclass_fields(Operation) if field.name != "seq"]
_BY_OPERATION_ID = (
    select(operations)
    .join(operation_ids, operation_ids.c.job_id == operations.c.job_id)
    .where(operation_ids.c.actor == bindparam("actor"), operation_ids.c.operation_id == bindparam("id"))
)
_BY_JOB_ID = select(operations).where(operations.c.job_id == bindparam("id"))
_LATEST_EQUAL = (
    select(operations)
    .where(
        operations.c.fingerprint == bindparam("fingerprint"),
        *(operations.c.outcome != outcome for outcome in NOT_APPLIED),
    )
    .order_by(operations.c.seq.desc())
    .limit(1)
)
_CHANGED_SINCE = select(last_writes.c.job_id).where(
    last_writes.c.actor == bindparam("actor"),
    last_writes.c.resource.in_(bindparam("resources", expanding=True)),
    last_writes.c.job_id != bindparam("job_id"),
)
_INSERT = operations.insert().inline()
_UPDATE = operations.update().where(operations.c.job_id == bindparam("job"))
_CHANGING = ("outcome", "fields", "status", "wrote", "charges", "effects_only", "follows", "expires_at", "updated_at")
_RESOURCES_A_QUERY = 500


class Ledger:
    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database = database
        self._clock = clock
        self._name = database.upsert(operation_ids)
        self._note_write = database.upsert(last_writes)

    def earlier(
        self,
        transaction: Transaction,
        actor: str,
        operation_id: str | None,
        fingerprint: str,
        *,
        repeatable: bool,
    ) -> Operation | None:
        """The operation that answers this call, or None when the call should run."""
        now = self._clock()
        named = self._one(transaction, _BY_OPERATION_ID, actor=actor, id=operation_id) if operation_id else None
        if named and named.outcome in NOT_APPLIED:
            named = None
        if named and named.fingerprint != fingerprint:
            raise _id_reused(named, str(operation_id))
        if named and not _may_be_from_another_conversation(named, str(operation_id), now):
            return named

        equal = self._one(transaction, _LATEST_EQUAL, fingerprint=fingerprint)
        if equal is None or equal.outcome in NOT_APPLIED:
            return None
        # "The change itself is saved" would be false of something that the actor has since undone.
        if equal.outcome == "partial" and not named and self._changed_since(transaction, equal):
            return None
        if equal.outcome != "completed":
            if operation_id:
                self._give_name(transaction, equal, operation_id)
            return equal
        if named:
            raise _possible_duplicate(named, equal.repeat_id, now)
        is_suspect = now - equal.updated_at < DUPLICATE_SECONDS and not repeatable
        if is_suspect and operation_id != equal.repeat_id and not self._changed_since(transaction, equal):
            raise _possible_duplicate(equal, equal.repeat_id, now)
        return None

    def record(self, transaction: Transaction, operation: Operation) -> None:
        transaction.execute(_INSERT, {name: getattr(operation, name) for name in _COLUMNS})
        self._give_name(transaction, operation, operation.operation_id)

    def update(self, transaction: Transaction, operation: Operation) -> None:
        operation.updated_at = self._clock()
        transaction.execute(_UPDATE, {name: getattr(operation, name) for name in _CHANGING} | {"job": operation.job_id})

    def note_writes(self, transaction: Transaction, operation: Operation, wrote: Mapping[str, bool]) -> None:
        """`wrote` says of each thing whether it is new, in which case no earlier operation can have written it."""
        operation.wrote = list(dict.fromkeys([*operation.wrote, *wrote]))
        if overwrote := [thing for thing, is_new in wrote.items() if not is_new]:
            writer = {"actor": operation.actor, "job_id": operation.job_id}
            transaction.execute(self._note_write, [writer | {"resource": resource} for resource in overwrote])

    def find(self, executor: Executor, actor: str, any_id: str) -> Operation | None:
        """One of the actor's operations, by an operation ID or its job ID."""
        found = self._one(executor, _BY_OPERATION_ID, actor=actor, id=any_id)
        found = found or self.by_job(executor, any_id)
        return found if found and found.actor == actor else None

    def by_job(self, executor: Executor, job_id: str) -> Operation | None:
        return self._one(executor, _BY_JOB_ID, id=job_id)

    def recent(
        self,
        viewer: Viewer | None = None,
        *,
        limit: int,
        before: int | None = None,
        outcome: str | None = None,
        **equal_to: str | None,
    ) -> list[Operation]:
        """Newest first. `before` is the `seq` of the last one of the page before."""
        now = self._clock()
        query = listing(operations, viewer, equal_to).order_by(operations.c.seq.desc()).limit(limit)
        if before:
            query = query.where(operations.c.seq < before)
        if outcome:
            query = query.where(
                case((operations.c.expires_at <= now, "rejected"), else_=operations.c.outcome) == outcome
            )
        return [Operation(**row).as_of(now) for row in self._database.execute(query)]

    def _one(self, executor: Executor, query: Executable, **parameters: str | None) -> Operation | None:
        for row in executor.execute(query, parameters):
            now = self._clock()
            if (operation := Operation(**row).as_of(now)).is_remembered(now):
                return operation
        return None

    def _give_name(self, transaction: Transaction, operation: Operation, operation_id: str) -> None:
        transaction.execute(
            self._name, {"actor": operation.actor, "operation_id": operation_id, "job_id": operation.job_id}
        )

    def _changed_since(self, transaction: Transaction, operation: Operation) -> bool:
        writer = {"actor": operation.actor, "job_id": operation.job_id}
        return any(
            transaction.execute(
                _CHANGED_SINCE, writer | {"resources": operation.wrote[start : start + _RESOURCES_A_QUERY]}
            )
            for start in range(0, len(operation.wrote), _RESOURCES_A_QUERY)
        )


def _may_be_from_another_conversation(operation: Operation, operation_id: str, now: float) -> bool:
    is_old = operation.outcome == "completed" and now - operation.updated_at >= DUPLICATE_SECONDS
    return is_old and len(operation_id) < SHORT_ID_LENGTH


def _id_reused(earlier: Operation, operation_id: str) -> Rejected:
    fresh_id = new_id("op")
    return Rejected(
        "operation_id_reused",
        f"You used the operation_id '{operation_id}' at {iso_time(earlier.created_at)} for another call: "
        f"{earlier.tool} {shorten(earlier.arguments, 200)}. This call was not applied.",
        f"If this is a new change, send it again with operation_id '{fresh_id}'. "
        "If it is a retry, call get_operation to see how the first one ended.",
        fresh_id=fresh_id,
    )


def _possible_duplicate(earlier: Operation, repeat_id: str, now: float) -> Conflict:
    seconds = max(0, round(now - earlier.updated_at))
    age = f"{seconds} seconds" if seconds < 120 else f"{seconds // 60} minutes"
    return Conflict(
        "possible_duplicate",
        f"The same change was completed {age} ago, so it was not applied again.",
        "If this was a retry, it is done: use earlier_result. Only if the user wants it a second time, "
        f"send the call again with operation_id '{repeat_id}'.",
        earlier_result=earlier.result(),
        repeat_id=repeat_id,
    )

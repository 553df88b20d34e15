"""Runs a validated call: ledger, tier and quota, the tool itself, and the commit, all within its time limit."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from onceward.contract.ids import new_id
from onceward.contract.outcomes import Rejected, Result
from onceward.runtime.call import Call
from onceward.runtime.fingerprints import fingerprint
from onceward.runtime.operations import Operation
from onceward.runtime.policy import Policy

if TYPE_CHECKING:
    from onceward.store.database import Transaction

T = TypeVar("T")
_THREADS = 128


class Execution:
    def __init__(self, policy: Policy, clock: Callable[[], float]) -> None:
        self._policy = policy
        self._clock = clock
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="onceward-call")

    def in_thread(self, function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        run = partial(copy_context().run, function, *arguments)
        return asyncio.get_running_loop().run_in_executor(self._threads, run)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def read(self, call: Call) -> Result:
        tool = call._tool
        if self._policy.is_restricted(tool):
            await self.in_thread(self._admit_read, call)
        try:
            async with asyncio.timeout(_seconds(call)) as limit:
                value = await (_invoke(call) if tool.is_async else self.in_thread(_invoke, call))
            result = tool.outputs.result(value)
        except (Exception, SystemExit):
            if self._policy.is_metered(tool):
                await self.in_thread(self._refund_read, call)
            if limit.expired():
                raise _timed_out(call) from None
            raise
        if call._attachments:
            result.attachments = call._attachments
        return result

    def _admit_read(self, call: Call) -> None:
        backend = call._backend
        backend.tiers.check_access(call.tier, call._tool)
        if self._policy.quotas(call.tier.name, call._tool):
            with backend.database.transaction(_lock(call)) as transaction:
                backend.tiers.charge_call(transaction, call.tier, call._tool)

    def _refund_read(self, call: Call) -> None:
        with call._backend.database.transaction(_lock(call)) as transaction:
            call._backend.tiers.refund(transaction, call.tier.charges)

    async def change(self, call: Call) -> Result:
        """A change goes on if its caller goes away, since half of one is no use. Only its time limit stops it."""
        loop = asyncio.get_running_loop()
        transaction = call._transaction = call._backend.database.transaction(_lock(call))
        answer: asyncio.Future[Result] = loop.create_future()
        coroutines: list[Future[Any]] = []

        def run_tool() -> Any:
            if not call._tool.is_async:
                return _invoke(call)
            coroutines.append(asyncio.run_coroutine_threadsafe(_invoke(call), loop))
            return coroutines[0].result()

        def apply() -> None:
            try:
                outcome: Result | BaseException = self._apply(call, transaction, run_tool)
            except BaseException as error:
                outcome = _timed_out(call) if transaction.was_aborted else error
            if not loop.is_closed():
                loop.call_soon_threadsafe(settle, outcome)

        def abort() -> None:
            if transaction.abort():
                for coroutine in coroutines:
                    coroutine.cancel()
                loop.call_soon_threadsafe(settle, _timed_out(call))

        def settle(outcome: Result | BaseException) -> None:
            timer.cancel()
            if not answer.done():
                answer.set_result(outcome) if isinstance(outcome, Result) else answer.set_exception(outcome)

        # Not on our own threads, which may all be waiting for this very transaction.
        timer = loop.call_later(_seconds(call), loop.run_in_executor, None, abort)
        self._threads.submit(copy_context().run, apply)
        return await answer

    def _apply(self, call: Call, transaction: Transaction, run_tool: Callable[[], Any]) -> Result:
        tool, arguments, backend = call._tool, call._arguments, call._backend
        with transaction:
            target = tool.toolkit.find_target(call) if tool.toolkit.find_target else ""
            identity = fingerprint(call.actor, tool, target, arguments.values)
            result = backend.ledger.earlier_answer(
                transaction, call.actor, arguments.operation_id, identity, repeatable=tool.repeatable
            )
            if result is not None:
                return result
            if self._policy.is_restricted(tool):
                backend.tiers.check_access(call.tier, tool)
                backend.tiers.charge_call(transaction, call.tier, tool)
            fields = tool.outputs.result(run_tool())
            now = self._clock()
            operation = Operation(
                job_id=new_id("job"),
                actor=call.actor,
                operation_id=str(call.operation_id),
                tool=tool.name,
                fingerprint=identity,
                arguments=arguments.shown,
                outcome=fields.pop("outcome"),
                fields=fields,
                wrote=list(call._wrote),
                created_at=now,
                updated_at=now,
            )
            backend.ledger.record(transaction, operation, [thing for thing, new in call._wrote.items() if not new])
            result = operation.result()
            backend.audit.write(transaction, call._request, result)
        call._request.audited = True
        return result


def _invoke(call: Call) -> Any:
    tool, values = call._tool, call._arguments.values
    try:
        return tool.function(call, **values) if tool.takes_call else tool.function(**values)
    except (StopIteration, SystemExit) as error:
        # A future cannot carry the first, and the second would end the server.
        raise RuntimeError(f"{tool.name} raised {error!r}") from error


def _lock(call: Call) -> str:
    return f"actor {call.actor}"


def _seconds(call: Call) -> float:
    return call._tool.seconds or call._limits.call_seconds


def _timed_out(call: Call) -> Rejected:
    return Rejected(
        "timed_out",
        f"{call._tool.name} did not finish within {_seconds(call):g} seconds. Nothing was changed.",
        "Try again, asking for less if you can.",
    )

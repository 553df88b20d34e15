"""Runs tools on threads or the event loop, within their time limits."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from onceward.contract.outcomes import Rejected, Result
from onceward.contract.tool import Tool
from onceward.runtime.actors import lock_of
from onceward.runtime.call import Call

if TYPE_CHECKING:
    from onceward.store.database import Transaction

T = TypeVar("T")
_THREADS = 128


class Execution:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="onceward-call")

    def in_thread(self, function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        run = partial(copy_context().run, function, *arguments)
        return asyncio.get_running_loop().run_in_executor(self._threads, run)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def read(self, call: Call, tool: Tool) -> Result:
        policy = call._backend.policy
        if policy.is_restricted(tool):
            await self.in_thread(_admit_read, call, tool)
        try:
            async with asyncio.timeout(call._seconds) as limit:
                value = await (call._awaiting(call._invoke()) if tool.is_async else self.in_thread(call._run))
            result = tool.outputs.result(value)
        except (Exception, SystemExit):
            if policy.is_metered(tool):
                await self.in_thread(_refund_read, call)
            if limit.expired():
                call._cancel()
                raise _timed_out(call) from None
            raise
        if call._attachments:
            result.attachments = call._attachments
        return result

    async def change(self, call: Call, work: Callable[[Transaction], T]) -> T:
        """A change goes on if its caller goes away, since half of one is no use. Only its time limit stops it."""
        loop = asyncio.get_running_loop()
        transaction = call._backend.database.transaction(lock_of(call.actor))
        answer: asyncio.Future[T] = loop.create_future()

        def run() -> None:
            try:
                settling = partial(settle, answer.set_result, work(transaction))
            except BaseException as error:
                settling = partial(settle, answer.set_exception, _timed_out(call) if transaction.was_aborted else error)
            if not loop.is_closed():
                loop.call_soon_threadsafe(settling)

        def abort() -> None:
            if transaction.abort():
                call._cancel()
                loop.call_soon_threadsafe(settle, answer.set_exception, _timed_out(call))

        def settle(how: Callable[[Any], None], outcome: Any) -> None:
            timer.cancel()
            if not answer.done():
                how(outcome)

        # Not on our own threads, which may all be waiting for this very transaction.
        timer = loop.call_later(call._seconds, loop.run_in_executor, None, abort)
        self._threads.submit(copy_context().run, run)
        return await answer


def _admit_read(call: Call, tool: Tool) -> None:
    backend = call._backend
    backend.tiers.check_access(call.tier, tool)
    if backend.policy.quotas(call.tier.name, tool):
        with backend.database.transaction(lock_of(call.actor)) as transaction:
            backend.tiers.charge_call(transaction, call.tier, tool)


def _refund_read(call: Call) -> None:
    with call._backend.database.transaction(lock_of(call.actor)) as transaction:
        call._backend.tiers.refund(transaction, call.tier.charges)


def _timed_out(call: Call) -> Rejected:
    return Rejected(
        "timed_out",
        f"{call._action.name} did not finish within {call._seconds:g} seconds. Nothing was changed.",
        "Try again, asking for less if you can.",
    )

"""Runs effects and approved requests: this process's own at once, and any others as they fall due."""

from __future__ import annotations

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from onceward.runtime.attempts import Attempt, call_for, note_stranded
from onceward.runtime.catalog import Catalog
from onceward.runtime.outbox import LEASE_SECONDS

if TYPE_CHECKING:
    from onceward.runtime.backend import Backend

log = logging.getLogger("onceward")
Loop = asyncio.AbstractEventLoop

_TICK_SECONDS = 0.2
# Many, since a sync effect that hangs keeps its thread. A backlog is taken a few at a time.
_THREADS = 1024
_MOST_PICKED_UP = 32
# Work for another server's target is looked at again only this often.
_FOREIGN_SECONDS = 30


class Worker:
    def __init__(
        self,
        backend: Backend,
        catalog: Catalog,
        default_loop: Callable[[], Loop],
        run_approved: Callable[[str], Coroutine[Any, Any, bool]],
    ) -> None:
        self._backend = backend
        self._sources = {toolkit.source for toolkit in catalog.toolkits}
        self._default_loop = default_loop
        self._run_approved = run_approved
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="onceward-call-effect")
        self._guard = threading.RLock()
        self._under_way: dict[str, Future[Any]] = {}
        self._attempts: dict[str, Attempt] = {}
        self._foreign: dict[str, float] = {}
        self._closing = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="onceward-worker", daemon=True)

    def start(self) -> None:
        self._pick_up()
        self._thread.start()

    def send(self, effect_ids: Iterable[str], loop: Loop | None = None) -> list[Future[Any]]:
        """Start on effects that are due. Async ones run on `loop`."""
        started = (
            self._begin(each, lambda each=each: self._threads.submit(self._attempt, each, loop)) for each in effect_ids
        )
        return [future for future in started if future]

    def close(self) -> None:
        """Finish what is under way, since an effect that is cut short becomes uncertain."""
        self._closing = True
        deadline = time.monotonic() + self._backend.limits.call_seconds
        while True:
            with self._guard:
                attempts = [self._attempts.get(each) for each in self._under_way]
                # An attempt ends by its own time limit, and anything else by a call's.
                if all(attempt.timed_out if attempt else time.monotonic() > deadline for attempt in attempts):
                    self._closed.set()
                    break
            time.sleep(0.01)
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._thread.is_alive() and not attempts:
            self._thread.join()

    def _begin(self, work_id: str, start: Callable[..., Future[Any]]) -> Future[Any] | None:
        with self._guard:
            if work_id in self._under_way or self._closed.is_set():
                return self._under_way.get(work_id)
            future = self._under_way[work_id] = start()
            future.add_done_callback(lambda _: self._finish(work_id, future))
            return future

    def _finish(self, work_id: str, future: Future[Any]) -> None:
        with self._guard:
            del self._under_way[work_id]
            self._attempts.pop(work_id, None)
            if future.cancelled():
                return
            if error := future.exception():
                log.error("Could not work on %s", work_id, exc_info=error)
            if error or future.result() is False:
                self._foreign[work_id] = time.monotonic() + (1 if error else _FOREIGN_SECONDS)

    def _attempt(self, effect_id: str, loop: Loop | None) -> bool:
        """False when the effect is another server's to run."""
        backend = self._backend
        stored = backend.outbox.find(backend.database, effect_id)
        if stored is None or stored.due_at is None or stored.due_at > backend.clock() or stored.arguments is None:
            return True
        call = call_for(backend, stored, lambda: loop or self._default_loop())
        if call is None:
            note_stranded(backend, stored)
            return False
        attempt = self._attempts[effect_id] = Attempt(call)
        attempt.run()
        self.send([queued.id for queued in call._queued], loop)
        return True

    def _pick_up(self) -> None:
        with self._guard:
            now = time.monotonic()
            self._foreign = {each: until for each, until in self._foreign.items() if until > now}
            room = (
                _MOST_PICKED_UP - len(self._under_way) + sum(each.timed_out for each in list(self._attempts.values()))
            )
        if self._backend.effects and room > 0:
            due = self._backend.outbox.due(self._sources)
            self.send([each for each in due if each not in self._foreign and each not in self._under_way][:room])
        for job_id in self._backend.approvals.approved(self._sources):
            if job_id not in self._foreign:
                self._begin(
                    job_id,
                    lambda job_id=job_id: asyncio.run_coroutine_threadsafe(
                        self._run_approved(job_id), self._default_loop()
                    ),
                )

    def _watch(self) -> None:
        renewed = time.monotonic()
        # Even after closing, an attempt that is still running keeps its lease, or it might be taken for lost.
        while not self._closed.wait(_TICK_SECONDS) or self._attempts:
            if self._closed.is_set():
                time.sleep(_TICK_SECONDS)
            renew = time.monotonic() - renewed > LEASE_SECONDS / 4
            renewed = time.monotonic() if renew else renewed
            try:
                for attempt in list(self._attempts.values()):
                    attempt.watch(renew=renew)
                if not self._closing:
                    self._pick_up()
            except Exception:
                log.exception("The worker cannot use the database. It will keep trying.")
                self._closed.wait(2)

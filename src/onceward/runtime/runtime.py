"""The one pipeline that every interface calls."""

from __future__ import annotations

import asyncio
import atexit
import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

from pydantic_core import from_json

from onceward.contract.errors import SetupError
from onceward.contract.ids import new_id
from onceward.contract.outcomes import Refusal, Rejected, Result
from onceward.contract.toolkit import Toolkit
from onceward.runtime.actors import canonical_actor, login_name
from onceward.runtime.background import BackgroundLoop
from onceward.runtime.call import Call
from onceward.runtime.catalog import Catalog
from onceward.runtime.execution import Execution
from onceward.runtime.limits import RateLimit, admit_arguments
from onceward.runtime.output import bound
from onceward.runtime.policy import Policy
from onceward.runtime.request import ProgressListener, Request
from onceward.runtime.settings import Home, Location, parse_section
from onceward.runtime.sources import load_toolkits
from onceward.store.errors import CommitUnknown

if TYPE_CHECKING:
    from onceward.runtime.backend import Backend

log = logging.getLogger("onceward")


class Runtime:
    """Serves toolkits. It is safe to call from many threads and event loops at once.

    Args:
        toolkits: Toolkits, or sources as `onceward serve` takes them.
        data: The data folder. The default is `ONCEWARD_DATA`, or the user's data folder.
        db: A database URL. The default is `ONCEWARD_DB`, or SQLite in the data folder.
        config: A settings file, or its content as a mapping. The default is `ONCEWARD_CONFIG`, or
            `config.toml` in the data folder if there is one.
        only: The names of the tools to serve, if not all.
        clock: Gives the time in seconds since 1970. Tests pass their own.
    """

    def __init__(
        self,
        toolkits: Iterable[Toolkit | str],
        *,
        data: Location | None = None,
        db: str | None = None,
        config: Location | Mapping[str, Any] | None = None,
        only: Collection[str] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.home = Home.find(data, db, config)
        self.settings = self.home.settings
        self.tools = Catalog(load_toolkits(toolkits), only)
        self.policy = Policy(self.settings, self.tools.values())
        self._toolkit_settings = {
            kit: parse_section(kit.settings, self.settings.toolkits.get(kit.name, {}), under=f"toolkits.{kit.name}")
            for kit in self.tools.toolkits
        }
        self._clock = clock
        self._rate_limit = RateLimit(self.settings.limits.calls_per_minute, clock)
        self._execution = Execution(self.policy, clock)
        self._loop = BackgroundLoop()
        self._backend: Backend | None = None
        self._opening = threading.Lock()
        self._closed = False

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None, *, actor: str | None = None) -> Result:
        """Call a tool as `actor` (default: the login name). A refusal or a failure is a result, not an exception."""
        self.open()
        return self._loop.run(self.acall(tool, arguments, actor=actor))

    async def acall(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        actor: str | None = None,
        via: str = "python",
        among: Catalog | None = None,
        on_progress: ProgressListener | None = None,
    ) -> Result:
        """The async form of `call`.

        Args:
            via: The interface, for the audit log.
            among: The tools that this interface offers, if not all.
            on_progress: Gets each `call.progress`, on the tool's thread.
        """
        backend = self._backend or await asyncio.to_thread(self.open)
        actor = canonical_actor(login_name() if actor is None else actor)
        request = Request(actor, tool, via, self._clock(), time.perf_counter(), on_progress)
        try:
            call = self._admit(request, {} if arguments is None else arguments, among or self.tools, backend)
            result = await (self._execution.change(call) if call._tool.changes else self._execution.read(call))
        except Refusal as refusal:
            result = refusal.result()
        except CommitUnknown:
            log.exception("The database did not answer the commit of %s", tool)
            result = _commit_unknown(call.operation_id)
        except asyncio.CancelledError:
            if request.tool and not request.tool.changes:
                backend.audit.note(request, Result(outcome="rejected", reason="cancelled"))
            raise
        except (Exception, SystemExit):
            result = _internal_error(tool)
        if request.arguments and request.arguments.operation_id:
            result.setdefault("operation_id", request.arguments.operation_id)
        if not request.audited:
            backend.audit.note(request, result)
        return bound(result, request.tool, self.settings.limits.output_bytes)

    def _admit(self, request: Request, arguments: Any, catalog: Catalog, backend: Backend) -> Call:
        limits = self.settings.limits
        self._rate_limit.admit(request.actor)
        encoded = admit_arguments(arguments, limits)
        tool = request.tool = catalog.find(request.name)
        checked = tool.inputs.check(encoded)
        if checked.repairs:
            admit_arguments(from_json(checked.encoded), limits)
        request.arguments = checked
        return Call(request, tool, checked, backend, self._toolkit_settings.get(tool.toolkit), limits)

    def set_tier(self, name: str, tier: str, *, toolkit: str | None = None) -> None:
        """Put an actor in a tier, or with `toolkit`, one of that toolkit's own subjects."""
        if toolkit and not any(kit.name == toolkit and kit.find_subject for kit in self.tools.toolkits):
            raise SetupError(f"No toolkit '{toolkit}' with subjects of its own is loaded.")
        backend = self.open()
        with backend.database.transaction("tiers") as transaction:
            backend.tiers.grant(transaction, toolkit or "", name if toolkit else canonical_actor(name), tier)

    def open(self) -> Backend:
        """Open and migrate the database now. Otherwise the first call does."""
        with self._opening:
            if self._closed:
                raise SetupError("This runtime is closed.")
            if self._backend is None:
                from onceward.runtime.backend import Backend

                self._backend = Backend(self.home, self.tools.toolkits, self.policy, self._clock)
                atexit.register(self.close)
            return self._backend

    def close(self) -> None:
        """Write the last audit rows and let go of the database. It also happens at exit."""
        with self._opening:
            backend, self._backend, self._closed = self._backend, None, True
        self._execution.close()
        self._loop.close()
        if backend:
            atexit.unregister(self.close)
            backend.close()

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _internal_error(tool: str) -> Result:
    reference = new_id("error")
    log.exception("%s failed (%s)", tool, reference)
    return Rejected(
        "internal_error",
        f"The tool failed, and nothing was changed. The server's log has the details under {reference}.",
        "The fault is not in your arguments. Try once more; if it fails again, tell the user.",
    ).result()


def _commit_unknown(operation_id: str | None) -> Result:
    if operation_id is None:
        return Rejected("internal_error", "The database stopped answering.", "Try again in a moment.").result()
    return Result(
        outcome="uncertain",
        operation_id=operation_id,
        job_id=operation_id,
        suggestion="The database stopped answering, and may have saved this change. Send the same call again "
        f"with operation_id '{operation_id}': it will be applied only if it was not.",
    )

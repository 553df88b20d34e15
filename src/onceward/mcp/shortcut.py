"""Answers a plain tool call in an older revision's session without the SDK's streams, at a third of the cost.

The SDK still opens, checks and ends every session, and its kernel still validates and shapes the call.
"""

import time
from dataclasses import dataclass, field
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.connection import Connection
from mcp.server.runner import modern_error_data, serve_one
from mcp.shared.exceptions import NoBackChannelError
from mcp.shared.message import ServerMessageMetadata
from mcp.shared.transport_context import TransportContext
from mcp_types import JSONRPCRequest, RequestId
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Scope, Send

from onceward.runtime.catalog import Catalog
from onceward.runtime.policy import Policy

# Far less than the SDK's idle timeout, so a session in use keeps passing through the SDK and stays alive.
_TRUSTED_SECONDS = 60
_MOST_REMEMBERED = 10_000
_CHECKED_HEADERS = (b"mcp-protocol-version", b"accept", b"content-type")
_TRANSPORT = TransportContext(kind="streamable-http", can_send_request=False)


class Shortcut:
    def __init__(self, server: Server[Any], catalog: Catalog, policy: Policy) -> None:
        self._server = server
        self._catalog = catalog
        self._policy = policy
        self._accepted: dict[bytes, tuple[float, object]] = {}

    def watching(self, scope: Scope, headers: dict[bytes, bytes], send: Send) -> Send:
        """Wrap `send` for a request that the SDK serves, to learn which sessions it accepts and ends."""
        session = headers.get(b"mcp-session-id")
        if session is None or scope["method"] == "GET":
            return send

        async def watch(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._accepted.pop(session, None)
                if len(self._accepted) > _MOST_REMEMBERED:
                    self._accepted.clear()
                if scope["method"] == "POST" and message["status"] == 200:
                    self._accepted[session] = (time.monotonic() + _TRUSTED_SECONDS, _sender(scope, headers))
            await send(message)

        return watch

    async def answer(self, scope: Scope, headers: dict[bytes, bytes], body: bytes) -> Response | None:
        """The reply, or None when the SDK should serve this request."""
        until, sender = self._accepted.get(headers.get(b"mcp-session-id", b""), (0, None))
        revision = headers.get(b"mcp-protocol-version")
        if scope["method"] != "POST" or not revision or time.monotonic() > until or sender != _sender(scope, headers):
            return None
        try:
            request = JSONRPCRequest.model_validate_json(body)
        except ValidationError:
            return None
        tool = self._catalog.get(str((request.params or {}).get("name")))
        if request.method != "tools/call" or tool is None:
            return None
        # Progress and approval dialogs need a stream.
        if (tool.takes_call and b"progressToken" in body) or self._policy.approval(tool):
            return None
        exchange = _Exchange(request.id, ServerMessageMetadata(request_context=Request(scope)))
        connection = Connection.from_envelope(revision.decode(), None, None)
        reply: dict[str, Any] = {"jsonrpc": "2.0", "id": request.id}
        try:
            reply["result"] = await serve_one(
                self._server, exchange, request.method, request.params, connection=connection, lifespan_state={}
            )
        except Exception as error:
            reply["error"] = modern_error_data(error)
        return Response(to_json(reply, inf_nan_mode="null", exclude_none=True), media_type="application/json")


def _sender(scope: Scope, headers: dict[bytes, bytes]) -> object:
    return scope["user"].username, [headers.get(name) for name in _CHECKED_HEADERS]


@dataclass
class _Exchange:
    """The SDK's `DispatchContext` for one request with one reply, and no way to send anything else."""

    request_id: RequestId
    message_metadata: ServerMessageMetadata
    cancel_requested: anyio.Event = field(default_factory=anyio.Event)
    transport: TransportContext = field(default_factory=lambda: _TRANSPORT)
    can_send_request: bool = False

    async def send_raw_request(self, method: str, params: object, opts: object = None) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def notify(self, method: str, params: object, opts: object = None) -> None:
        pass

    async def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        pass

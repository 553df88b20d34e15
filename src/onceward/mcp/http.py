"""One MCP endpoint over Streamable HTTP, for callers that the app has already identified."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from onceward.mcp.oversize import oversize_reply
from onceward.mcp.server import Context, build_server
from onceward.mcp.shortcut import Shortcut
from onceward.runtime.catalog import Catalog
from onceward.runtime.runtime import Runtime

_MODERN = {version.encode() for version in MODERN_PROTOCOL_VERSIONS}


def user_named(actor: str) -> AuthenticatedUser:
    """The SDK keeps a session for the user who opened it."""
    return AuthenticatedUser(AccessToken(token="", client_id=actor, scopes=[]))


def _actor_of(context: Context) -> str:
    return cast(str, cast(Request, context.request).scope["user"].username)


class Endpoint:
    def __init__(self, runtime: Runtime, catalog: Catalog) -> None:
        server = build_server(runtime, catalog, via="http", actor_of=_actor_of)
        self._limits = runtime.settings.limits
        size = self._limits.message_bytes
        self._streaming = StreamableHTTPSessionManager(server, max_request_body_size=size)
        self._plain = StreamableHTTPSessionManager(server, max_request_body_size=size, json_response=True)
        self._shortcut = Shortcut(server, catalog, runtime.policy)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._streaming.run(), self._plain.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await self._read(scope, receive)
        except ClientDisconnect:
            return
        if body is None:
            await Response(oversize_reply(self._limits), 413, media_type="application/json")(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        headers = dict(scope["headers"])
        if headers.get(b"mcp-protocol-version") in _MODERN:
            # A stream is slower, and in this revision only progress needs one.
            await (self._streaming if b"progressToken" in body else self._plain).handle_request(scope, replay, send)
        elif reply := await self._shortcut.answer(scope, headers, body):
            await reply(scope, receive, send)
        else:
            await self._streaming.handle_request(scope, replay, self._shortcut.watching(scope, headers, send))

    async def _read(self, scope: Scope, receive: Receive) -> bytes | None:
        body = bytearray()
        async for chunk in Request(scope, receive).stream():
            body += chunk
            if len(body) > self._limits.message_bytes:
                return None
        return bytes(body)

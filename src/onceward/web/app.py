"""The ASGI app: `/mcp` has every tool, and `/mcp/KIT` one toolkit's."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from onceward.mcp.http import Endpoint
from onceward.runtime.runtime import Runtime
from onceward.web.bearer import BearerCheck, unauthorized
from onceward.web.origins import OriginCheck


class App:
    def __init__(self, runtime: Runtime, address: str = "127.0.0.1") -> None:
        tools = runtime.tools
        self._endpoints = {"/mcp": Endpoint(runtime, tools)}
        self._endpoints |= {f"/mcp/{kit.name}": Endpoint(runtime, tools.of(kit)) for kit in tools.toolkits}
        self._origins = OriginCheck(runtime.settings.http, address)
        self._bearer = BearerCheck(runtime.open().tokens)
        self._pages = Starlette(lifespan=self._lifespan, exception_handlers={404: self._not_found})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = await self._route(scope) if scope["type"] == "http" else self._pages
        await handler(scope, receive, send)

    async def _route(self, scope: Scope) -> ASGIApp:
        # Tool calls skip Starlette's router and middleware, for speed.
        headers = dict(scope["headers"])
        if refusal := self._origins.refusal(headers):
            return refusal
        endpoint = self._endpoints.get(scope["path"].rstrip("/"))
        if endpoint is None:
            return self._pages
        scope["user"] = await self._bearer.user(headers.get(b"authorization", b""))
        return endpoint if scope["user"] else unauthorized(b"authorization" in headers)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for endpoint in self._endpoints.values():
                await stack.enter_async_context(endpoint.running())
            yield

    async def _not_found(self, request: Request, error: Exception) -> Response:
        return JSONResponse({"error": "Nothing is here. MCP is at /mcp, and for one toolkit at /mcp/KIT."}, 404)

"""Finds the actor of each request from its own bearer token."""

import asyncio
import time

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from starlette.responses import JSONResponse, Response

from onceward.mcp.http import user_named
from onceward.runtime.tokens import TRUSTED_SECONDS, Tokens

_MOST_REMEMBERED = 10_000


class BearerCheck:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._known: dict[bytes, tuple[float, AuthenticatedUser]] = {}

    async def user(self, authorization: bytes) -> AuthenticatedUser | None:
        now = time.monotonic()
        known = self._known.get(authorization)
        if known and now < known[0]:
            return known[1]
        scheme, _, token = authorization.decode("latin-1").partition(" ")
        actor = await asyncio.to_thread(self._tokens.actor_of, token.strip()) if scheme.lower() == "bearer" else None
        if actor is None:
            return None
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        user = user_named(actor)
        self._known[authorization] = (now + TRUSTED_SECONDS, user)
        return user


def unauthorized(sent_a_token: bool) -> Response:
    problem = "That token is unknown or revoked." if sent_a_token else "Send the header 'Authorization: Bearer TOKEN'."
    return JSONResponse(
        {
            "error": "invalid_token",
            "error_description": f"{problem} Make one with: onceward tokens create ACTOR",
        },
        401,
        {"WWW-Authenticate": 'Bearer error="invalid_token"' if sent_a_token else 'Bearer realm="onceward"'},
    )

"""Bearer tokens. Only their hashes are stored."""

import hashlib
import secrets
import time
from collections.abc import Callable

from sqlalchemy import bindparam, select

from onceward.contract.errors import SetupError
from onceward.contract.ids import new_id
from onceward.runtime.actors import canonical_actor
from onceward.runtime.tables import tokens
from onceward.store.database import Database, Row

# A server trusts a lookup for this long, and `revoke` waits as long, so a revoked token never works.
TRUSTED_SECONDS = 0.5
_ACTOR = select(tokens.c.actor).where(tokens.c.hash == bindparam("hash"), tokens.c.revoked_at.is_(None))


def hash_secret(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Tokens:
    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database = database
        self._clock = clock

    def create(self, actor: str) -> str:
        token = f"ow_{secrets.token_urlsafe(32)}"
        row = {"id": new_id("token"), "hash": hash_secret(token), "actor": canonical_actor(actor)}
        with self._database.transaction("tokens") as transaction:
            transaction.execute(tokens.insert(), row | {"created_at": self._clock()})
        return token

    def actor_of(self, token: str) -> str | None:
        rows = self._database.execute(_ACTOR, {"hash": hash_secret(token)})
        return rows[0]["actor"] if rows else None

    def all(self) -> list[Row]:
        shown = [column for column in tokens.c if column is not tokens.c.hash]
        return self._database.execute(select(*shown).order_by(tokens.c.created_at))

    def revoke(self, id_or_token: str) -> Row:
        this = (tokens.c.id == id_or_token) | (tokens.c.hash == hash_secret(id_or_token))
        with self._database.transaction("tokens") as transaction:
            rows = transaction.execute(select(tokens).where(this))
            if not rows:
                raise SetupError("There is no such token. `onceward tokens list` shows their IDs.")
            transaction.execute(
                tokens.update().where(this, tokens.c.revoked_at.is_(None)), {"revoked_at": self._clock()}
            )
        time.sleep(TRUSTED_SECONDS)
        return rows[0]

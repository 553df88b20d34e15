"""Who is calling: `tenant/user`, or just `user` in the default tenant."""

import getpass
from functools import lru_cache

from onceward.contract.errors import SetupError

DEFAULT_TENANT = "default"
_LONGEST = 200


@lru_cache(maxsize=4096)
def canonical_actor(actor: str) -> str:
    parts = actor.split("/")
    well_formed = all(part and part.isprintable() and part == part.strip() for part in parts)
    if len(parts) > 2 or len(actor) > _LONGEST or not well_formed:
        raise SetupError(f"{actor[:_LONGEST]!r} is not an actor. Write USER or TENANT/USER, such as acme/ann.")
    return actor.removeprefix(f"{DEFAULT_TENANT}/")


def tenant_of(actor: str) -> str:
    return actor.rpartition("/")[0] or DEFAULT_TENANT


def lock_of(actor: str) -> str:
    """The lock under which an actor's operations are checked and changed."""
    return f"actor {actor}"


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        raise SetupError("This account has no login name. Set the environment variable USER.") from None

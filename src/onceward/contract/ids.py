import secrets


def new_id(prefix: str) -> str:
    """A random ID, so that one that an agent guesses names nothing."""
    return f"{prefix}_{secrets.token_hex(8)}"

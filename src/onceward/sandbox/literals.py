"""Writes the guest's description of a value as Python. Only text written here ever reaches a parser on the host."""

import math
from typing import Any

MAX_DEPTH, MAX_LENGTH = 40, 1_000_000
# Python refuses to write or read much longer whole numbers in decimal.
DECIMAL_BITS = 14_000
TOO_LARGE = "<a value too large to show>"


def literal(described: Any) -> str:
    text = _write(described, 0)
    return text if len(text) <= MAX_LENGTH else TOO_LARGE


def _write(described: Any, depth: int) -> str:
    if depth > MAX_DEPTH:
        return TOO_LARGE
    match described:
        case float() if not math.isfinite(described):
            return "<nan>" if math.isnan(described) else "1e999" if described > 0 else "-1e999"
        case None | bool() | float() | str():
            return repr(described)
        case ["int", str(digits)]:
            number = int(digits, 16)
            return repr(number) if number.bit_length() <= DECIMAL_BITS else hex(number)
        case ["bytes", str(digits)]:
            return repr(bytes.fromhex(digits))
        case ["list", list(items)]:
            return f"[{', '.join(_write(item, depth + 1) for item in items)}]"
        case ["tuple", list(items)]:
            return f"({', '.join(_write(item, depth + 1) for item in items)}{',' * (len(items) == 1)})"
        case ["set", list(items)]:
            members = sorted((_key(item, depth + 1) for item in items), key=lambda text: (len(text), text))
            return f"{{{', '.join(members)}}}" if members else "set()"
        case ["dict", list(pairs)]:
            return f"{{{', '.join(f'{_key(key, depth + 1)}: {_write(item, depth + 1)}' for key, item in pairs)}}}"
        case ["object", str(name)]:
            return f"<{name[:80] if name.isidentifier() else 'unnamed'} object>"
    return TOO_LARGE


def _key(described: Any, depth: int) -> str:
    """A dict subclass can be hashable, but its literal would not be."""
    return _write(described, depth) if _is_hashable(described) else "<unhashable object>"


def _is_hashable(described: Any) -> bool:
    match described:
        case ["tuple", list(items)]:
            return all(map(_is_hashable, items))
        case ["list" | "set" | "dict", _]:
            return False
    return True

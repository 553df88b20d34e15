"""When two calls are equal: the same actor, tool, target and validated arguments."""

import hashlib
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from decimal import MAX_PREC, Context, Decimal
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from onceward.contract.inputs import Arguments
from onceward.contract.tool import Tool


def fingerprint(actor: str, tool: Tool, target: str, arguments: Arguments) -> str:
    values = _canonical(arguments.values)
    if tool.inputs.generates_defaults:
        # A default such as a new UUID or the time would make every retry a new call.
        values = _common_part(values, _canonical(tool.inputs.check(arguments.encoded).values))
    call = [actor, tool.toolkit.name, tool.name, target, values]
    return hashlib.blake2b(to_json(call, bytes_mode="hex", fallback=str), digest_size=16).hexdigest()


def _canonical(value: Any) -> Any:
    """The values themselves: an author's serialisation may hide fields or mask secrets."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(key): _canonical(value[key]) for key in sorted(value, key=str)}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((_canonical(item) for item in value), key=str)
    if isinstance(value, BaseModel):
        return [type(value).__name__, _canonical(dict(value))]
    if is_dataclass(value):
        own = {field.name: getattr(value, field.name, None) for field in fields(value)}
        return [type(value).__name__, _canonical(own)]
    if isinstance(value, datetime) and value.tzinfo:
        return (value - datetime(1970, 1, 1, tzinfo=UTC)) // datetime.resolution
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Decimal):
        return value.normalize(Context(prec=MAX_PREC))
    return _canonical(value.get_secret_value()) if hasattr(value, "get_secret_value") else value


def _common_part(one: Any, other: Any) -> Any:
    if isinstance(one, dict) and isinstance(other, dict):
        return {key: _common_part(value, other.get(key)) for key, value in one.items()}
    if isinstance(one, list) and isinstance(other, list):
        return [_common_part(*pair) for pair in zip(one, other, strict=False)]
    return one if one == other else None

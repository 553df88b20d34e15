"""When two calls are equal: the same actor, tool, target and validated arguments."""

import hashlib
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from pydantic_core import to_json

from onceward.contract.tool import Tool


def fingerprint(actor: str, tool: Tool, target: str, values: dict[str, Any]) -> str:
    call = [actor, tool.toolkit.name, tool.name, target, _canonical(tool.inputs.to_python(values))]
    return hashlib.blake2b(to_json(call, bytes_mode="hex"), digest_size=16).hexdigest()


def _canonical(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {key: _canonical(value[key]) for key in sorted(value, key=str)}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((_canonical(item) for item in value), key=to_json)
    if isinstance(value, datetime) and value.tzinfo:
        return (value - datetime(1970, 1, 1, tzinfo=UTC)) // datetime.resolution
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Decimal):
        return value.normalize()
    # Every secret is shown as the same asterisks, which would make different calls equal.
    return _canonical(value.get_secret_value()) if hasattr(value, "get_secret_value") else value

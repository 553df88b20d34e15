"""The answer to a message that is too large to read."""

import re
from contextlib import suppress

from pydantic_core import from_json, to_json

from onceward.runtime.limits import too_large
from onceward.runtime.settings import Limits

_INVALID_REQUEST = -32600
ENDS_BYTES = 1024
_ID_AT_THE_END = re.compile(rb'"id"\s*:\s*(-?\d{1,18}|"[\w.:-]*")\s*(,\s*"\w+"\s*:\s*"[\w./]*"\s*)*}\s*$')


def oversize_reply(limits: Limits, head: bytes = b"", tail: bytes = b"") -> bytes:
    """A JSON-RPC error. Clients put the request's ID before its arguments or after, so both ends are searched."""
    request_id = None
    with suppress(ValueError, AttributeError):
        request_id = from_json(head, allow_partial=True).get("id")
    if request_id is None and (found := _ID_AT_THE_END.search(tail)):
        request_id = from_json(found[1])
    refusal = too_large("The message is", limits.request_bytes)
    error = {
        "code": _INVALID_REQUEST,
        "message": f"{refusal.error} {refusal.suggestion}",
        "data": refusal.result(),
    }
    return to_json({"jsonrpc": "2.0", "id": request_id, "error": error})

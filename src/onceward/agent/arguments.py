"""A model's raw arguments, made ready for the runtime."""

from typing import Any

from pydantic_core import from_json

from onceward.contract.outcomes import Rejected


def parsed(raw: Any) -> Any:
    if not isinstance(raw, str):
        return {} if raw is None else raw
    try:
        return from_json(raw.strip().encode() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Rejected(
            "invalid_arguments",
            f"The arguments are not valid JSON: {error}. Nothing was run.",
            "Call the tool again with one whole JSON object: names and text in double quotes, and nothing after it.",
        ) from None

"""Tools as each provider's API takes them."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from onceward.agent.portable import portable
from onceward.agent.strict import strict
from onceward.contract.errors import SetupError
from onceward.contract.tool import Tool
from onceward.contract.wording import inert

Definition = dict[str, Any]
_GEMINI_PARAMETER = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")


def export(tools: Iterable[Tool], format: str) -> list[Definition]:
    """The value of a request's `tools`, in one of `FORMATS`."""
    name = format.strip().lower()
    if name not in FORMATS:
        raise SetupError(f"There is no format '{inert(format)}'. The formats are: {', '.join(FORMATS)}.")
    definitions = list(map(FORMATS[name], tools))
    return [{"functionDeclarations": definitions}] if name == "gemini" and definitions else definitions


def openai_function(tool: Tool) -> Definition:
    schema = portable(tool.inputs.schema)
    exact = strict(schema)
    return {"name": tool.name, "description": tool.description, "parameters": exact or schema, "strict": bool(exact)}


def _anthropic(tool: Tool) -> Definition:
    return {"name": tool.name, "description": tool.description, "input_schema": portable(tool.inputs.schema)}


def _gemini(tool: Tool) -> Definition:
    schema = portable(tool.inputs.schema)
    for name in schema["properties"]:
        if not _GEMINI_PARAMETER.fullmatch(name):
            raise SetupError(
                f"Gemini does not take the parameter '{inert(name)}' of {tool.name}: a name is up to 64 letters, "
                "digits and '_', and starts with no digit. Rename it, or leave that tool out."
            )
    return {"name": tool.name, "description": tool.description, "parametersJsonSchema": schema}


def _mcp(tool: Tool) -> Definition:
    from onceward.mcp.server import describe

    return describe(tool).model_dump(mode="json", by_alias=True, exclude_none=True)


FORMATS: dict[str, Callable[[Tool], Definition]] = {
    "openai": lambda tool: {"type": "function", "function": openai_function(tool)},
    "openai-responses": lambda tool: {"type": "function", **openai_function(tool)},
    "anthropic": _anthropic,
    "gemini": _gemini,
    "mcp": _mcp,
}

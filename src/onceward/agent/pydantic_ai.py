"""A runtime's tools for pydantic-ai."""

from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool
from pydantic_core import SchemaValidator, core_schema

from onceward.agent.dispatch import Dispatcher
from onceward.agent.portable import portable
from onceward.contract.tool import Tool

# The runtime checks and repairs arguments. Only text that is not JSON is left to pydantic-ai's retries.
_ANY_JSON = SchemaValidator(core_schema.any_schema())
_RETRIES = 3


def definition(tool: Tool) -> ToolDefinition:
    schema = portable(tool.inputs.schema)
    return ToolDefinition(
        name=tool.name,
        description=tool.description,
        parameters_json_schema=schema,
        strict=False,
        sequential=tool.changes,
    )


class Toolset(AbstractToolset[Any]):
    """Give it to `Agent(toolsets=[...])`. It brings the toolkits' instructions with it."""

    def __init__(self, dispatcher: Dispatcher, *, id: str = "onceward") -> None:
        self._dispatcher = dispatcher
        self._definitions = list(map(definition, dispatcher.runtime.tools.values()))
        self._id = id

    @property
    def id(self) -> str:
        return self._id

    async def get_instructions(self, ctx: RunContext[Any]) -> str | None:
        return self._dispatcher.instructions or None

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        return {
            each.name: ToolsetTool(toolset=self, tool_def=each, max_retries=_RETRIES, args_validator=_ANY_JSON)
            for each in self._definitions
        }

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> dict[str, Any]:
        return dict(await self._dispatcher.acall(name, tool_args))

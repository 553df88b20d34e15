"""The messages that a model sees, kept so that any provider accepts them however a turn ended."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from onceward.contract.outcomes import Result
from onceward.contract.tool import Tool

_LOST = "The connection was closed before the tool replied."
_INTERRUPTED = "The user interrupted, so this call has no result. It may or may not have run."


class Conversation:
    def __init__(self, model: Model, tools: Iterable[Tool], instructions: str) -> None:
        self._model = model
        self._tools = [
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=tool.inputs.schema, strict=False
            )
            for tool in tools
        ]
        self._instructions = instructions or None
        self._history: list[ModelMessage] = []
        self._unsent: list[ModelRequestPart] = []
        self._unanswered: deque[ToolCallPart] = deque()

    @contextmanager
    def turn(self, prompt: str) -> Iterator[None]:
        asked = UserPromptPart(prompt)
        self._unsent.append(asked)
        try:
            yield
        finally:
            # A prompt that got no reply must not be acted on along with the next one.
            self._unsent = [part for part in self._unsent if part is not asked]
            while self._unanswered:
                self._answer(_INTERRUPTED, failed=True)

    async def ask(self) -> ModelResponse:
        request = ModelRequest(list(self._unsent), instructions=self._instructions)
        parameters = ModelRequestParameters(function_tools=self._tools)
        reply = await model_request(self._model, [*self._history, request], model_request_parameters=parameters)
        if reply.tool_calls or (reply.text or "").strip():
            self._history += [request, reply]
            self._unsent = []
            self._unanswered.extend(reply.tool_calls)
        return reply

    def reply(self, result: Result) -> None:
        """Answer the oldest call that has no answer. Providers' call IDs are only echoed, since some repeat them."""
        self._answer(dict(result))

    def reply_lost(self) -> None:
        self._answer(_LOST, failed=True)

    def _answer(self, content: Any, *, failed: bool = False) -> None:
        call = self._unanswered.popleft()
        part = ToolReturnPart(call.tool_name, content, call.tool_call_id, outcome="failed" if failed else "success")
        self._unsent.append(part)

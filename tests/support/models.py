"""A model that follows a script."""

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import RequestUsage


def call(tool, arguments=None, /, **fields):
    """A tool call. `arguments` may be raw text. Every call has the same ID, as with some real providers."""
    return ToolCallPart(tool, fields if arguments is None else arguments, tool_call_id="call_0")


class Scripted(FunctionModel):
    """Each step is one reply, which costs 100 tokens in and 10 out.

    A step is text, a `call`, a list of those, an exception to raise, or a function that makes one of these from the
    results so far (`lambda results: call("task_complete", id=results[-1]["task"]["id"])`). A lost reply is text there.
    """

    def __init__(self, *steps):
        super().__init__(self._reply, model_name="scripted")
        self.steps = list(steps)
        self.messages, self.results, self.tools = [], [], []

    async def _reply(self, messages, info):
        self.messages, self.tools = messages, info.function_tools
        self.results = [part.content for each in messages for part in each.parts if isinstance(part, ToolReturnPart)]
        assert self.steps, "the script has ended"
        step = self.steps.pop(0)
        step = step(self.results) if callable(step) else step
        if isinstance(step, BaseException):
            raise step
        parts = [TextPart(part) if isinstance(part, str) else part for part in (step if type(step) is list else [step])]
        return ModelResponse(parts, usage=RequestUsage(input_tokens=100, output_tokens=10))

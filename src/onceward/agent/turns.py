"""The record of one prompt's work. `dataclasses.asdict` makes JSON of any of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from onceward.agent.dispatch import Change

Stop = Literal["answered", "steps", "tokens", "model_error", "interrupted"]


@dataclass
class Text:
    text: str
    kind: Literal["text"] = "text"


@dataclass
class ToolCall:
    """
    Attributes:
        arguments: As the model sent them: an object, or text that may not be JSON.
        result: What the model was told. None when the reply was lost, or the turn was interrupted first.
    """

    tool: str
    arguments: str | dict[str, Any] | None
    result: dict[str, Any] | None = None
    kind: Literal["call"] = "call"


Event = Text | ToolCall


@dataclass
class Turn:
    """
    Attributes:
        answer: The model's last words, if it finished.
        error: What went wrong, after `model_error`.
        steps: How many times the model replied.
        changes: What the ledger holds of this turn, whatever the model says.
    """

    answer: str = ""
    stopped: Stop = "interrupted"
    error: str | None = None
    steps: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    events: list[Event] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

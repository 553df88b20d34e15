"""Puts a model in front of a runtime. Only `Agent` and `model_named` need the `agent` extra, and only when used."""

from onceward.agent.dispatch import Approver, CallTool, Change, Dispatcher
from onceward.agent.loop import Agent
from onceward.agent.providers import model_named
from onceward.agent.turns import Event, Text, ToolCall, Turn

__all__ = ["Agent", "Approver", "CallTool", "Change", "Dispatcher", "Event", "Text", "ToolCall", "Turn", "model_named"]

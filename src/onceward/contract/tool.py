"""One tool's contract: name, description, inputs, outputs, tier access and resources."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from pydantic import PydanticUserError

from onceward.contract.errors import ContractError
from onceward.contract.inputs import Inputs
from onceward.contract.outputs import Outputs
from onceward.contract.signatures import read_signature

if TYPE_CHECKING:
    from sqlalchemy import Table

    from onceward.contract.toolkit import Toolkit

Kind = Literal["read", "write"]
# The names that OpenAI, Anthropic and Gemini all accept.
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


class ReadOptions(TypedDict, total=False):
    """
    name: The tool's name, if not the function's.
    tiers: The only tiers that may call it.
    quota: A daily quota that it shares with other tools.
    reads: The resources that it reads: tables, or names of your choice.
    seconds: Its own time limit.
    """

    name: str
    tiers: Sequence[str]
    quota: str
    reads: Sequence[str | Table]
    seconds: float


class WriteOptions(ReadOptions, total=False):
    """
    writes: The resources that it changes.
    destructive: False when it only adds, and never overwrites or removes.
    idempotent: True when doing it twice leaves the same state as doing it once.
    repeatable: True when an equal call a moment later is no mistake, and should simply run.
    """

    writes: Sequence[str | Table]
    destructive: bool
    idempotent: bool
    repeatable: bool


class Tool:
    def __init__(self, toolkit: Toolkit, kind: Kind, function: Callable[..., Any], options: WriteOptions) -> None:
        self.toolkit = toolkit
        self.kind = kind
        self.function = function
        self.name = options.get("name", function.__name__)
        self.changes = kind != "read"
        self.is_async = inspect.iscoroutinefunction(function)
        self.tiers = tuple(options["tiers"]) if "tiers" in options else None
        self.quota = options.get("quota")
        self.seconds = options.get("seconds")
        self.repeatable = options.get("repeatable", False)
        self.destructive = options.get("destructive", self.changes)
        self.idempotent = options.get("idempotent", not self.changes)
        # A tool that names no resource is taken to use its toolkit's, as one.
        unnamed = [] if "reads" in options or "writes" in options else [toolkit.name]
        self.reads = _resources(options.get("reads", [] if self.changes else unnamed))
        self.writes = _resources(options.get("writes", unnamed if self.changes else []))
        try:
            self._check_options(options)
            self._read_function()
        except (ContractError, PydanticUserError) as error:
            problem = error.message if isinstance(error, PydanticUserError) else error
            raise ContractError(f"Tool '{self.name}': {problem}") from None

    def _check_options(self, options: WriteOptions) -> None:
        known = (WriteOptions if self.changes else ReadOptions).__annotations__
        if unknown := options.keys() - known.keys():
            raise ContractError(f"a {self.kind} has no option '{min(unknown)}', only {', '.join(known)}.")
        if texts := [name for name in ("tiers", "reads", "writes") if isinstance(options.get(name), str)]:
            raise ContractError(f"'{texts[0]}' takes a list.")
        if not _NAME.fullmatch(self.name):
            raise ContractError("a name is up to 64 letters, digits, '_' and '-', and starts with a letter.")

    def _read_function(self) -> None:
        signature = read_signature(self.function)
        if not signature.description:
            raise ContractError("it needs a docstring, which is all that a model knows of it.")
        if self.changes and any(parameter.name == "operation_id" for parameter in signature.parameters):
            raise ContractError("every change already takes 'operation_id'. Read it as call.operation_id.")
        self.description = signature.description
        self.takes_call = signature.takes_call
        self.inputs = Inputs(signature.parameters, signature.parameter_descriptions, takes_operation_id=self.changes)
        self.outputs = Outputs(signature.returns, has_operation_id=self.changes)


def _resources(named: Sequence[str | Table]) -> tuple[str, ...]:
    return tuple(item if isinstance(item, str) else str(item.name) for item in named)

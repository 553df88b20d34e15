"""Reads a tool's description, parameters and return type from its function."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter
from typing import Any, get_type_hints

from onceward.contract.errors import ContractError
from onceward.contract.typed_dicts import portable

# The parameters of a docstring, in the Google, NumPy and Sphinx styles.
_PARAMETERS = re.compile(
    r"^(?:Args|Arguments|Parameters):\n(?:[ \t].*\n|\n)*"
    r"|^Parameters\n-+\n(?:(?!.+\n-+\n).*\n)*"
    r"|^:(?:param|type) .*\n(?:[ \t].*\n)*",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Signature:
    description: str
    parameters: list[Parameter]
    parameter_descriptions: dict[str, str]
    returns: Any
    takes_call: bool


def read_signature(function: Callable[..., Any]) -> Signature:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise ContractError("it must return its result, not yield it.")
    try:
        hints = get_type_hints(function, include_extras=True)
    except NameError as error:
        raise ContractError(f"{error}. Define its types above it, at the top level of the module.") from None
    parameters = list(inspect.signature(function).parameters.values())
    takes_call = bool(parameters) and _is_call(parameters[0], hints)
    parameters = parameters[takes_call:]
    for parameter in parameters:
        _check(parameter, hints)
    description, described = _read_docstring(inspect.getdoc(function) or "")
    if unknown := described.keys() - {"call", *(parameter.name for parameter in parameters)}:
        raise ContractError(f"its docstring describes '{min(unknown)}', which is not one of its parameters.")
    return Signature(
        description,
        [parameter.replace(annotation=portable(hints[parameter.name])) for parameter in parameters],
        described,
        portable(hints.get("return")),
        takes_call,
    )


def _is_call(parameter: Parameter, hints: dict[str, Any]) -> bool:
    if parameter.name not in hints:
        return parameter.name == "call"
    return getattr(hints[parameter.name], "is_onceward_call", False) is True


def _check(parameter: Parameter, hints: dict[str, Any]) -> None:
    if _is_call(parameter, hints):
        raise ContractError(f"'{parameter.name}' must be its first parameter.")
    if parameter.kind not in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY):
        raise ContractError(f"'{parameter.name}' must be a plain named parameter.")
    if parameter.name not in hints:
        raise ContractError(f"'{parameter.name}' needs a type.")


def _read_docstring(docstring: str) -> tuple[str, dict[str, str]]:
    section = "".join(_PARAMETERS.findall(docstring + "\n"))
    description = _unwrap(_PARAMETERS.sub("", docstring + "\n"))
    if not section:
        return description, {}
    import docstring_parser

    items = docstring_parser.parse(f"Summary.\n\n{section}").params
    return description, {
        name.strip(): _unwrap(item.description or "") for item in items for name in item.arg_name.split(",")
    }


def _unwrap(text: str) -> str:
    """Join the lines of each paragraph, but not the items of a list."""
    return re.sub(r"(?<=\S)\n(?![\n *-]|\d+\. )", " ", text.strip())

"""What a tool returns: its published schema, and the check of each value against its declared type."""

from dataclasses import is_dataclass
from typing import Any, cast, get_origin

from pydantic import BaseModel, ConfigDict, TypeAdapter
from typing_extensions import is_typeddict

from onceward.contract.errors import ContractError
from onceward.contract.outcomes import ENVELOPE_FIELDS, OUTCOMES, Result
from onceward.contract.schemas import Schema, output_schema


class Outputs:
    def __init__(self, annotation: Any, *, has_operation_id: bool) -> None:
        self._adapter: TypeAdapter[Any] | None = None
        self.fields: dict[str, Schema] = {}
        # A tool that reports on another call returns that call's whole result.
        if annotation is not Result:
            self._adapter = _adapter(annotation)
            generated = output_schema(self._adapter.json_schema(mode="serialization"))
            self.fields = _own_fields(generated["prefixItems"][0])
        envelope: dict[str, Schema] = {"outcome": {"type": "string", "enum": list(OUTCOMES)}}
        if has_operation_id:
            envelope["operation_id"] = {"type": "string"}
        self.schema: Schema = {
            "type": "object",
            "properties": envelope | self.fields,
            "required": ["outcome"],
        }

    def result(self, value: Any) -> Result:
        """The completed result for what the tool returned. A value of the wrong type raises."""
        if self._adapter is None:
            return cast(Result, value)
        checked = self._adapter.validate_python((value,), by_name=True)
        (fields,) = self._adapter.dump_python(checked, mode="json", by_alias=True, warnings="error")
        return Result(outcome="completed", **fields)


def _adapter(annotation: Any) -> TypeAdapter[Any]:
    kind = get_origin(annotation) or annotation
    if not (is_dataclass(kind) or is_typeddict(kind) or (isinstance(kind, type) and issubclass(kind, BaseModel))):
        raise ContractError(
            "it must return a pydantic model, a dataclass or a TypedDict, so that each field of the result "
            f"has a name, not {getattr(annotation, '__name__', annotation)}."
        )
    # Only inside another type does a dataclass take this configuration, without which its fields go unchecked.
    config = ConfigDict(revalidate_instances="always", allow_inf_nan=False)
    return TypeAdapter(cast(Any, tuple)[annotation], config=config)


def _own_fields(schema: Schema) -> dict[str, Schema]:
    if "properties" not in schema:
        raise ContractError("its result must be an object with named fields.")
    if taken := sorted(ENVELOPE_FIELDS & schema["properties"].keys()):
        raise ContractError(f"its result has a field '{taken[0]}', a name that every result may carry. Rename it.")
    return cast(dict[str, Schema], schema["properties"])

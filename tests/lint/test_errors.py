import pytest

from tests.support.linting import found, record, taking, text, tool, typed

CLOSED = {"additionalProperties": False}
NODE = {"$defs": {"node": record(["next"], next={"$ref": "#/$defs/node"}) | CLOSED}}


def openai(schema, strict=False, name="refund"):
    return {"type": "function", "function": {"name": name, "parameters": schema, "strict": strict}}


def anthropic(schema, strict=False, name="refund"):
    return {"name": name, "input_schema": schema, "strict": strict}


def closed(**properties):
    return record(properties, **properties) | CLOSED


def nested(levels):
    return closed(inner=nested(levels - 1)) if levels else text()


@pytest.mark.parametrize(
    ("rule", "definition", "said"),
    [
        ("invalid-name", tool("orders.refund"), "`.`"),
        ("invalid-name", tool("refund\n"), "`\n`"),
        ("invalid-name", tool("r" * 65), "65 characters"),
        ("invalid-name", anthropic(record(), name="r" * 129), "129 characters"),
        ("invalid-name", tool(""), "0 characters"),
        ("invalid-name", tool("2fa_check"), "Gemini"),
        ("invalid-schema", tool() | {"inputSchema": None}, "missing"),
        ("invalid-schema", taking(id={"type": "str"}), "#/properties/id/type"),
        ("invalid-schema", taking(id=text(required=True)), "#/properties/id/required"),
        ("invalid-schema", taking(pair=typed("array", items=[text(), text()])), "#/properties/pair/items"),
        ("invalid-schema", tool(schema=text()), "not `object`"),
        ("invalid-schema", tool(schema={"type": "object"}), "without `properties`"),
        ("invalid-schema", tool(schema=record(a=text()) | {"anyOf": [{"required": ["a"]}]}), "`anyOf` at the top"),
        ("invalid-schema", taking(**{"ids[]": text()}), "`ids[]`"),
        ("invalid-schema", taking(order={"$ref": "#/$defs/order"}), "`#/$defs/order`"),
        ("invalid-schema", taking(order={"$ref": "other.json"}), "`other.json`"),
        ("invalid-schema", taking(ids=typed(["array", "null"])), "`#/properties/ids`"),
        ("invalid-schema", tool(returns=record(id={"type": "str"})), "output schema"),
        ("strict-schema", openai(record(["id"], id=text()), True), "open object"),
        ("strict-schema", openai(record(id=text()) | CLOSED, True), "optional fields: `id`"),
        ("strict-schema", openai(closed(id={"oneOf": [text()]}), True), "id/oneOf"),
        ("strict-schema", openai(nested(11), True), "11 levels"),
        ("strict-schema", openai(closed(n={"enum": list(range(1001))}), True), "1,001 enum values"),
        ("strict-schema", anthropic(closed(n=typed("integer", minimum=1)), True), "n/minimum"),
        ("strict-schema", anthropic(closed(n=typed("array", minItems=2)), True), "n/minItems"),
        ("strict-schema", anthropic(closed(head={"$ref": "#/$defs/node"}) | NODE, True), "contains itself"),
        ("no-properties", tool(schema=record(["id"])), "requires `id`"),
        ("no-properties", tool(description="Refund the given order."), "speaks of input"),
        ("no-properties", tool(description="Get an order by ID."), "speaks of input"),
        ("no-properties", tool(description="Refund.\n\nArgs:\n    id: the order"), "speaks of input"),
        ("contradiction", taking(ids=text("A list of order IDs.")), "as a list"),
        ("contradiction", taking(ids=typed("array", "Comma-separated IDs.", items=text())), "commas"),
        ("contradiction", taking(all=text("Set to true to refund it all.")), "true or false"),
        ("contradiction", taking(day=typed("integer", "The day, as YYYY-MM-DD.")), "a date"),
        ("contradiction", taking(n=text("An integer from 1.")), "whole number"),
        ("contradiction", taking(why=text("One of: late, lost or broken.", enum=["late", "lost"])), "`broken`"),
        ("contradiction", taking(why=text("Must be 'Late' or 'Lost'.", enum=["late", "lost"])), "`Late`, `Lost`"),
        ("contradiction", taking(n=typed("integer", "How many (default: 10).", default=20)), "its default is `20`"),
        ("contradiction", taking(all=typed("boolean", "Defaults to true.", default=False)), "`false`"),
        ("contradiction", taking(n=typed("integer", default="5")), "its type is `integer`"),
        ("contradiction", taking(why=text(enum=["late"], default="lost")), "enum lacks"),
        ("contradiction", taking(n=typed("integer", "How many (1-100).", maximum=50)), "maximum of 100"),
        ("contradiction", taking(n=typed("integer", "Minimum: 1.", minimum=0)), "minimum of 1"),
        ("contradiction", taking(["why"], why=text("The reason (optional).")), "as optional"),
        ("contradiction", taking(why=text("Required. The reason.")), "as required"),
        ("contradiction", taking(["id"], why=text()), "requires `id`"),
        ("contradiction", taking(lines=typed("array", items=record(ids=text("Array of IDs")))), "`lines[].ids`"),
        ("contradiction", tool(description="Set the `cents` parameter.", schema=record(id=text())), "`cents`"),
    ],
)
def test_an_error_is_found(rule, definition, said):
    (message,) = found(rule, definition)
    assert said in message


@pytest.mark.parametrize(
    ("rule", "definition"),
    [
        ("invalid-name", tool("_Refund-2" + "r" * 55)),
        ("invalid-name", anthropic(record(), name="2" * 128)),
        ("invalid-schema", {"type": "function", "name": "refund"}),
        ("invalid-schema", openai({})),
        ("invalid-schema", openai(record(**{"ids[]": text()}))),
        ("invalid-schema", anthropic({"type": "object"})),
        ("invalid-schema", anthropic(record(ids=typed("array")))),
        ("invalid-schema", taking(id={"anyOf": [text(), typed("integer")]}, anything=True)),
        ("invalid-schema", taking(anyOf=text(), items=text(default="array"), type=text())),
        ("invalid-schema", taking(a=text(), b={"$ref": "#/properties/a"}, c={"$ref": "#"})),
        ("invalid-schema", tool(schema=record(a={"$ref": "#/$defs/a~1b%20c"}) | {"$defs": {"a/b c": text()}})),
        ("invalid-schema", tool(returns=record(pair=typed("array", items=[text(), text()])))),
        ("strict-schema", openai(record(id=text()))),
        ("strict-schema", openai(nested(10), True)),
        ("strict-schema", openai(closed(n=typed("integer", minimum=1), head={"$ref": "#/$defs/node"}) | NODE, True)),
        ("strict-schema", anthropic(record(minimum=text(), ids=typed("array", minItems=1)) | CLOSED, True)),
        ("strict-schema", anthropic(closed(a=text(), b={"$ref": "#/properties/a"}), True)),
        ("no-properties", tool(description="List every order, sorted by name.")),
        ("no-properties", tool(description="Get the owner of the provided API key.")),
        ("no-properties", tool(description="Get the time.\n\nArgs:\n    None\n")),
        ("no-properties", tool(description="Refund the given order.", schema=record(id=text()))),
        ("contradiction", taking(ids=text("A list of IDs, separated by commas."))),
        ("contradiction", taking(ids={"description": "A list of IDs.", "anyOf": [text(), typed("array")]})),
        ("contradiction", taking(query=text("Boolean expression to match."))),
        ("contradiction", taking(at=typed("integer", "Unix time, not ISO 8601."))),
        ("contradiction", taking(why=text("One of late (by a day, or more) or lost.", enum=["late", "lost", "x"]))),
        ("contradiction", taking(level=typed("integer", "One of low, high.", enum=[0, 1]))),
        ("contradiction", taking(why={"description": "One of a, b.", "anyOf": [{"const": "a"}, text()]})),
        ("contradiction", taking(n=typed("number", "Default: 1,000. Max 5.0.", default=1000, maximum=5))),
        ("contradiction", taking(n=typed("integer", "Defaults to 30 seconds.", default=30_000))),
        ("contradiction", taking(all=typed("boolean", "Default is False.", default=False))),
        ("contradiction", taking(why=text(enum=["late"], default=None))),
        ("contradiction", taking(["why"], why=typed(["string", "null"], "The reason (optional)."))),
        ("contradiction", taking(why=text("Required when the order is late."))),
        ("contradiction", tool(description="Use the `id` parameter of get_order.", schema=record(a=text()))),
    ],
)
def test_a_near_miss_is_no_error(rule, definition):
    assert found(rule, definition) == []


def test_a_name_is_used_once():
    assert found("invalid-name", tool(), tool("get_order"), tool()) == ["2 tools have this name."]


def test_only_openais_chat_form_limits_the_number_of_tools():
    names = [f"refund_{number}" for number in range(129)]
    assert "129 tools" in found("too-many-tools", *map(tool, names))[0]
    assert not found("too-many-tools", *map(tool, names[1:]))
    assert not found("too-many-tools", *(anthropic(record(), name=name) for name in names))

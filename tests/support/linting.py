"""Small tool definitions for the linter's tests."""

from onceward.lint import definitions_in, lint

GOOD = "Refund an order. Call this when a customer returns it."


def text(description=None, **keywords):
    return typed("string", description, **keywords)


def typed(kind, description=None, **keywords):
    return {"type": kind, **({"description": description} if description else {}), **keywords}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def tool(name="refund_order", description=GOOD, schema=None, *, returns=None, read_only=None):
    """An MCP definition."""
    return {
        "name": name,
        "description": description,
        "inputSchema": record() if schema is None else schema,
        "outputSchema": returns,
        "annotations": {"readOnlyHint": read_only},
    }


def taking(required=(), **properties):
    return tool(schema=record(required, **properties))


def found(rule, *tools):
    """The messages of one rule."""
    findings = lint(definitions_in(list(tools))).findings
    assert all(finding.fix for finding in findings)
    return [finding.message for finding in findings if finding.rule == rule]

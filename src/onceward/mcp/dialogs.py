"""Asks for approval in the MCP client's own dialog, which the person sees and the model does not."""

import asyncio
from contextlib import suppress
from typing import Any

import mcp_types as types
from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from onceward.contract.outcomes import Result
from onceward.contract.wording import inert
from onceward.runtime.runtime import Runtime

_KEY = "approval"
_OPEN_SECONDS = 300
_LONGEST_PREVIEW = 20_000
_CAN_ASK = types.ClientCapabilities(elicitation=types.ElicitationCapability(form=types.FormElicitationCapability()))
# It has no default, since one client accepts forms by itself.
_FORM = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Approve", "description": "Yes lets it happen, once."}},
    "required": ["approve"],
}


async def ask_in_dialog(
    runtime: Runtime,
    context: ServerRequestContext[Any, Any],
    params: types.CallToolRequestParams,
    actor: str,
    pending: Result,
) -> Result | types.InputRequiredResult:
    """The result once the person has answered; `pending` if they cannot be asked or dismiss the dialog."""
    from onceward.runtime.viewers import Viewer

    may_ask = runtime.settings.approval.client_dialog and context.session.check_client_capability(_CAN_ASK)
    if pending["reason"] != "awaiting_approval" or not may_ask:
        return pending
    approval = await asyncio.to_thread(runtime.jobs.approval, pending["job_id"])
    # get_operation only reports; and nobody should approve what a dialog cannot show whole.
    if approval is None or approval.tool != params.name or len(approval.preview) > _LONGEST_PREVIEW:
        return pending
    question = f"Allow {approval.tool}?\n\n{inert(approval.preview)}"

    answer: object = None
    if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        with suppress(MCPError, TimeoutError, ValidationError):
            async with asyncio.timeout(_OPEN_SECONDS):
                answer = await context.session.elicit_form(question, _FORM, related_request_id=context.request_id)
    elif params.request_state == approval.challenge:
        answer = (params.input_responses or {}).get(_KEY)
    else:
        form = types.ElicitRequest(params=types.ElicitRequestFormParams(message=question, requested_schema=_FORM))
        return types.InputRequiredResult(input_requests={_KEY: form}, request_state=approval.challenge)

    viewer, verdict = Viewer(actor), _verdict(answer)
    if verdict is None:
        # Someone may have decided elsewhere while the dialog was open.
        return (await asyncio.to_thread(runtime.jobs.find, viewer, approval.job_id)).result()
    return await runtime.jobs.decide(viewer, approval.job_id, approve=verdict, via="dialog")


def _verdict(answer: object) -> bool | None:
    if not isinstance(answer, types.ElicitResult) or answer.action == "cancel":
        return None
    choice = False if answer.action == "decline" else (answer.content or {}).get("approve")
    return choice if isinstance(choice, bool) else None

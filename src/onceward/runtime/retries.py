"""Queues a failed effect again, for the `retry_effect` tool and for the console."""

import asyncio

from onceward.contract.outcomes import Rejected
from onceward.runtime.attempts import call_for
from onceward.runtime.backend import Backend
from onceward.runtime.operations import NOT_APPLIED
from onceward.runtime.viewers import Viewer
from onceward.store.database import Transaction


def retry(
    backend: Backend,
    transaction: Transaction,
    viewer: Viewer,
    effect_id: str,
    via: str,
    loop: asyncio.AbstractEventLoop,
) -> str:
    """Returns its operation's job ID. An effect that has not failed is left as it is."""
    effect = backend.outbox.visible(transaction, viewer, effect_id)
    operation = backend.ledger.by_job(transaction, effect.job_id)
    if operation is None or operation.outcome in NOT_APPLIED:
        raise Rejected(
            "not_found",
            "That effect's operation was rejected as a whole, or is more than 72 hours old.",
            "Send the original call again if it is still wanted.",
            requested_id=effect.id,
        )
    if effect.state != "failed":
        return effect.job_id
    call = call_for(backend, effect, lambda: loop)
    if call is None:
        raise Rejected(
            "not_configured",
            "This server cannot send that effect: its target, such as an address in the settings, differs here.",
            "Make a new call for just the part that failed.",
        )
    toolkit = call._action.toolkit
    # A subject is found from the tool's arguments, which an effect does not have.
    if operation.tool in toolkit.tools and not toolkit.find_subject:
        backend.tiers.check_access(call.tier, toolkit.tools[operation.tool])
    backend.outbox.requeue(transaction, effect, viewer.actor, via)
    return effect.job_id

"""The pages on which a person decides: waiting requests, and one operation with its effects."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.responses import Response

from onceward.runtime.operations import NOT_APPLIED
from onceward.runtime.viewers import Viewer
from onceward.web.console.rendering import redirect
from onceward.web.console.visits import Visit
from onceward.web.status import STATUS_PATH

_VIA = "console"
# Each is shown whole, and one can be a megabyte.
_REQUESTS_A_PAGE = 10


def approvals(visit: Visit) -> Response:
    waiting = visit.console.backend.approvals.waiting(visit.viewer, limit=_REQUESTS_A_PAGE + 1)
    return visit.render(
        "approvals.html",
        approvals=waiting[:_REQUESTS_A_PAGE],
        has_more=len(waiting) > _REQUESTS_A_PAGE,
        # Never while a request is shown, or another could take its place under the pointer.
        refresh_seconds=0 if waiting else 15,
    )


def operation(visit: Visit) -> Response:
    jobs, viewer = visit.runtime.jobs, visit.viewer
    # An operation ID means something only with its actor, whom the audit log's links name.
    owner = visit.request.query_params.get("actor", "")
    if owner.isprintable() and owner and viewer.sees(owner):
        viewer = Viewer(owner)
    found = jobs.find(viewer, visit.request.path_params["any_id"])
    if found.follows:
        return _back_to(found.follows)
    effects = jobs.effects(found.job_id)
    may_be_typing = any(effect.state == "uncertain" for effect in effects)
    return visit.render(
        "operation.html",
        operation=found,
        result=found.result(),
        approval=jobs.approval(found.job_id),
        effects=effects,
        can_retry=found.outcome not in NOT_APPLIED,
        refresh_seconds=2 if found.is_running and not may_be_typing else 0,
    )


async def approve(visit: Visit) -> Response:
    return await _decide(visit, approve=True)


async def deny(visit: Visit) -> Response:
    return await _decide(visit, approve=False)


async def retry(visit: Visit) -> Response:
    jobs = visit.runtime.jobs
    effect = await asyncio.to_thread(jobs.effect, visit.viewer, visit.request.path_params["effect_id"])
    await jobs.retry(visit.viewer, effect.id, via=_VIA)
    return _back_to(effect.job_id)


def resolve(visit: Visit) -> Response:
    jobs, finding = visit.runtime.jobs, visit.form.get("finding")
    effect = jobs.effect(visit.viewer, visit.request.path_params["effect_id"])
    if finding not in ("completed", "failed"):
        raise HTTPException(400, "Say whether it happened or not. Nothing was changed.")
    jobs.resolve(visit.viewer, effect.id, applied=finding == "completed", note=visit.form.get("note", ""), via=_VIA)
    return _back_to(effect.job_id)


async def _decide(visit: Visit, *, approve: bool) -> Response:
    jobs = visit.runtime.jobs
    found = await asyncio.to_thread(jobs.find, visit.viewer, visit.request.path_params["job_id"])
    await jobs.decide(visit.viewer, found.job_id, approve=approve, via=_VIA)
    return _back_to(found.job_id)


def _back_to(job_id: str) -> Response:
    return redirect(STATUS_PATH + job_id)

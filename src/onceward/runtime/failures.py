"""What a caller is told when the fault is ours."""

import logging

from onceward.contract.ids import new_id
from onceward.contract.outcomes import Rejected, Result

log = logging.getLogger("onceward")


def internal_error(tool: str) -> Rejected:
    """Logs the exception that is being handled."""
    reference = new_id("error")
    log.exception("%s failed (%s)", tool, reference)
    return Rejected(
        "internal_error",
        f"The tool failed, and nothing was changed. The server's log has the details under {reference}.",
        "The fault is not in your arguments. Try once more; if it fails again, tell the user.",
    )


def commit_unknown(tool: str, operation_id: str | None) -> Result:
    log.exception("The database did not answer the commit of %s", tool)
    if operation_id is None:
        return Rejected("internal_error", "The database stopped answering.", "Try again in a moment.").result()
    return Result(
        outcome="uncertain",
        operation_id=operation_id,
        job_id=operation_id,
        suggestion="The database stopped answering, and may have saved this change. Send the same call again "
        f"with operation_id '{operation_id}': it will be applied only if it was not.",
    )

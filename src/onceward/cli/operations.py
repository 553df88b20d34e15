from onceward.cli.options import (
    ActorFilter,
    Json,
    Limit,
    OutcomeFilter,
    Place,
    ToolFilter,
    filters,
    with_place,
)
from onceward.cli.output import print_records


@with_place
def operations(
    place: Place,
    actor: ActorFilter = None,
    tool: ToolFilter = None,
    outcome: OutcomeFilter = None,
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """List the changes in the ledger, newest first."""
    from onceward.runtime.operations import iso_time

    with place.runtime() as runtime:
        found = runtime.open().ledger.recent(limit=limit, **filters(actor, tool, outcome))
    records = [
        {
            "at": iso_time(operation.created_at),
            "actor": operation.actor,
            "tool": operation.tool,
            "outcome": operation.outcome,
            "operation_id": operation.operation_id,
            "job_id": operation.job_id,
            "arguments": operation.arguments,
            "result": operation.result(),
        }
        for operation in found
    ]
    columns = ["at", "actor", "tool", "outcome", "operation_id", "job_id", "arguments"]
    print_records(records, columns, as_json=as_json, none="No operations.")

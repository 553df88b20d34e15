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
def audit(
    place: Place,
    actor: ActorFilter = None,
    tool: ToolFilter = None,
    outcome: OutcomeFilter = None,
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """List every call, with reads and refusals, newest first."""
    from onceward.runtime.operations import iso_time

    with place.runtime() as runtime:
        rows = runtime.open().audit.recent(limit=limit, **filters(actor, tool, outcome))
    records = [row | {"at": iso_time(row["at"]), "milliseconds": round(row["milliseconds"], 2)} for row in rows]
    columns = ["at", "actor", "via", "tool", "outcome", "reason", "repairs"]
    print_records(records, columns, as_json=as_json, none="No calls.")

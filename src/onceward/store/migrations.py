"""Makes each owner's tables, and brings stored ones up to date, in one transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Column, Connection, Integer, MetaData, Table, Text, inspect
from sqlalchemy.exc import DBAPIError

from onceward.store.database import Database, Transaction
from onceward.store.errors import StoreError

versions = Table(
    "onceward_versions",
    MetaData(),
    Column("owner", Text, primary_key=True),
    Column("version", Integer, nullable=False),
)


@dataclass(frozen=True)
class Layout:
    """The tables of the runtime or of one toolkit. Its version is the number of its migrations."""

    owner: str
    metadata: MetaData
    migrations: Sequence[tuple[Table, Callable[[Connection], None]]]


def migrate(database: Database, layouts: Sequence[Layout]) -> None:
    _check_names(layouts)
    with database.transaction("migrations") as transaction:
        existing = set(inspect(transaction.connection).get_table_names())
        if versions.name not in existing:
            versions.create(transaction.connection)
        stored = {row["owner"]: row["version"] for row in transaction.execute(versions.select())}
        for layout in layouts:
            version = stored.get(layout.owner)
            _upgrade(transaction, layout, version or 0, existing)
            if version != len(layout.migrations):
                stamp = {"owner": layout.owner, "version": len(layout.migrations)}
                transaction.execute(database.upsert(versions), stamp)


def _check_names(layouts: Sequence[Layout]) -> None:
    owners: dict[str, str] = {}
    for layout in layouts:
        for name in layout.metadata.tables:
            if owners.setdefault(name, layout.owner) != layout.owner:
                raise StoreError(f"'{owners[name]}' and '{layout.owner}' both have a table '{name}'. Rename one.")


def _upgrade(transaction: Transaction, layout: Layout, version: int, existing: set[str]) -> None:
    if version > len(layout.migrations):
        raise StoreError(
            f"This database was written by a newer release of '{layout.owner}' (format {version}; this one "
            f"reads up to {len(layout.migrations)}). Nothing was changed. Upgrade to open it."
        )
    connection = transaction.connection
    tables = layout.metadata.tables.values()
    missing = [table for table in tables if table.name not in existing]
    layout.metadata.create_all(connection, missing, checkfirst=bool(missing))
    for table, migration in layout.migrations[version:]:
        if table.name in existing:
            try:
                migration(connection)
            except DBAPIError as error:
                raise StoreError(
                    f"The migration '{migration.__name__}' of '{layout.owner}' failed, and nothing was changed: "
                    f"{error.orig}"
                ) from error
    inspector = inspect(connection)
    for table in tables:
        stored = {column["name"] for column in inspector.get_columns(table.name)}
        if lacking := [column.name for column in table.c if column.name not in stored]:
            raise StoreError(
                f"The stored table '{table.name}' has no column '{lacking[0]}'. Nothing was changed. "
                f"Give the toolkit '{layout.owner}' a migration that adds it."
            )

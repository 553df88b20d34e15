"""A named group of tools, with the tables, settings and tiers that they share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast, overload

from onceward.contract.errors import ContractError
from onceward.contract.sections import Section, Tier
from onceward.contract.tool import Kind, ReadOptions, Tool, WriteOptions

if TYPE_CHECKING:
    from sqlalchemy import Connection, MetaData, Table
    from sqlalchemy.schema import SchemaItem

F = TypeVar("F", bound=Callable[..., Any])
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")


class Toolkit:
    """A group of tools, served together at `/mcp/NAME`.

    Args:
        name: Lower-case letters, digits, `_` and `-`.
        instructions: What an agent should know about using these tools together.
        settings: The model of the `[toolkits.NAME]` table of the settings file, read as `call.settings`.
        tiers: Defaults for the `[tiers.NAME]` tables, for this toolkit's tools.
    """

    def __init__(
        self,
        name: str,
        *,
        instructions: str = "",
        settings: type[Section] = Section,
        tiers: Mapping[str, Tier] | None = None,
    ) -> None:
        if not _NAME.fullmatch(name) or name == "onceward":
            raise ContractError(
                f"Toolkit '{name}': a name is up to 32 lower-case letters, digits, '_' and '-', "
                "starts with a letter, and is not 'onceward'."
            )
        self.name = name
        self.instructions = instructions
        self.settings = settings
        self.tiers = dict(tiers or {})
        self.tools: dict[str, Tool] = {}
        self.migrations: list[tuple[Table, Callable[[Connection], None]]] = []
        self.find_subject: Callable[..., str | None] | None = None
        self.find_target: Callable[..., str] | None = None

    def __repr__(self) -> str:
        return f"Toolkit({self.name!r})"

    @overload
    def read(self, function: F, /) -> F: ...
    @overload
    def read(self, /, **options: Unpack[ReadOptions]) -> Callable[[F], F]: ...
    def read(self, function: Any = None, /, **options: Any) -> Any:
        """Make a tool of a function that changes nothing."""
        return self._define("read", function, options)

    @overload
    def write(self, function: F, /) -> F: ...
    @overload
    def write(self, /, **options: Unpack[WriteOptions]) -> Callable[[F], F]: ...
    def write(self, function: Any = None, /, **options: Any) -> Any:
        """Make a tool of a function that changes Onceward's database, in one transaction with the ledger."""
        return self._define("write", function, options)

    def subject(self, function: F) -> F:
        """Name whom tiers and quotas attach to: `function(call, arguments)` gives a name, or None for the actor."""
        self.find_subject = function
        return function

    def target(self, function: F) -> F:
        """Name what the tools act on, such as a folder: `function(call)`. Calls on two targets are never equal."""
        self.find_target = function
        return function

    @cached_property
    def metadata(self) -> MetaData:
        """The toolkit's tables. Declare a plain SQLAlchemy `Table` on it for rows that have no owner."""
        from sqlalchemy import MetaData

        return MetaData()

    @property
    def has_tables(self) -> bool:
        return "metadata" in vars(self)

    def table(
        self,
        name: str,
        *items: SchemaItem,
        noun: str | None = None,
        find_with: str | None = None,
        hidden: bool = False,
        view: type | None = None,
    ) -> Table:
        """Declare a table whose rows have an `owner` and a `version`.

        Unless one column is the primary key, rows also get a random `id`, and `seq` to order them by.

        Args:
            name: The table's name. In the database it has the toolkit's name before it.
            items: SQLAlchemy columns, indexes and constraints.
            noun: What messages call one row. The default is the name less its final "s".
            find_with: The tool to suggest when an ID is unknown.
            hidden: Answer `not_found` for another actor's row, instead of `not_authorized`.
            view: The type in which a conflict shows the present row. The default is every column.
        """
        from onceward.contract.tables import owned_table

        return owned_table(
            self.metadata, self.name, name, items, noun=noun, find_with=find_with, hidden=hidden, view=view
        )

    def migration(self, table: Table) -> Callable[[F], F]:
        """Add `function(connection)` to the ordered list that brings stored tables up to their declarations.

        It runs once, and only where `table` already exists: a missing table is made as it is declared now.
        """
        if callable(table):
            raise ContractError("A migration names the table that it changes: @toolkit.migration(table).")

        def add(function: F) -> F:
            self.migrations.append((table, function))
            return function

        return add

    def _define(self, kind: Kind, function: Any, options: dict[str, Any]) -> Any:
        def define(function: F) -> F:
            tool = Tool(self, kind, function, cast(WriteOptions, options))
            if self.tools.setdefault(tool.name, tool) is not tool:
                raise ContractError(f"Tool '{tool.name}': the toolkit already has a tool of that name.")
            return function

        return define if function is None else define(function)

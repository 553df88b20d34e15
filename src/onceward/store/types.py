"""Column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import BigInteger, DateTime, Dialect, Integer, Text, TypeDecorator

from onceward.store.errors import UnfitValue

# SQLite numbers rows by itself only in a column of exactly the type INTEGER.
Counter = BigInteger().with_variant(Integer, "sqlite")


class JsonValue(TypeDecorator[Any]):
    """Any JSON value, kept as text. In a JSON column SQLite turns a bare number into one of its own."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return to_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else from_json(value)


class Timestamp(TypeDecorator[datetime]):
    """A moment in time. It takes an aware datetime and gives one back in UTC."""

    impl = DateTime
    cache_ok = True

    @property
    def python_type(self) -> type[datetime]:
        return datetime

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        if value.tzinfo is None:
            raise UnfitValue("A time needs its offset from UTC, as in 2027-03-15T09:30:00+01:00.")
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.replace(tzinfo=UTC)

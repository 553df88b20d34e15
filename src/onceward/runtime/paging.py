"""Pages of a query, by a cursor that holds the last row's place, so that a late page costs what the first does."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pydantic import TypeAdapter
from pydantic_core import to_json

from onceward.contract.outcomes import Rejected

if TYPE_CHECKING:
    from sqlalchemy import Column, Select


class Page(NamedTuple):
    rows: list[Any]
    next_cursor: str | None


class Pager:
    def __init__(self, query: Select[Any], order: tuple[Column[Any], ...]) -> None:
        from sqlalchemy import Integer, bindparam, tuple_

        self._names = [column.name for column in order]
        self._place: TypeAdapter[Any] = TypeAdapter(
            cast(Any, tuple)[tuple(column.type.python_type for column in order)]
        )
        last = [bindparam(f"after_{column.name}", type_=column.type) for column in order]
        self._first = query.order_by(*order).limit(bindparam("page_size", type_=Integer))
        self._later = self._first.where(tuple_(*order) > tuple_(*last))

    def fetch(
        self,
        execute: Callable[..., list[dict[str, Any]]],
        parameters: dict[str, Any],
        cursor: str | None,
        *,
        listing: str,
        size: int,
        room: int,
    ) -> Page:
        """`listing` names the list, so that a cursor from another is refused. `room` is in bytes."""
        seed = zlib.crc32(listing.encode())
        after = self._decode(cursor, seed) if cursor and cursor != "null" else {}
        found = execute(self._later if after else self._first, parameters | after | {"page_size": size + 1})
        rows = found[:size]
        while len(rows) > 1 and (used := len(to_json(rows, bytes_mode="base64"))) > room:
            rows = rows[: max(1, min(len(rows) - 1, len(rows) * room // used))]
        return Page(rows, self._encode(rows[-1], seed) if len(found) > len(rows) else None)

    def _encode(self, row: dict[str, Any], seed: int) -> str:
        place = to_json([row[name] for name in self._names])
        return base64.urlsafe_b64encode(zlib.crc32(place, seed).to_bytes(4) + place).decode().rstrip("=")

    def _decode(self, cursor: str, seed: int) -> dict[str, Any]:
        try:
            content = base64.urlsafe_b64decode(cursor + "==")
            if zlib.crc32(content[4:], seed).to_bytes(4) != content[:4]:
                raise ValueError
            place = self._place.validate_json(content[4:])
        except ValueError:
            raise Rejected(
                "invalid_arguments",
                "That cursor does not belong to this list.",
                "Send next_cursor unchanged, with the same other arguments, or leave it out to start again.",
            ) from None
        return {f"after_{name}": value for name, value in zip(self._names, place, strict=True)}


@lru_cache(maxsize=256)
def pager_for(query: Select[Any], order: tuple[Column[Any], ...]) -> Pager:
    return Pager(query, order)

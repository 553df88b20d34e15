"""A toolkit with a table of its own. Try it:

onceward call add_item '{"sku": "A1", "name": "Lamp", "cents": 1900}' --from examples/shop.py
onceward serve examples/shop.py
"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sqlalchemy import Column, Integer, Text

from onceward import Call, Toolkit

shop = Toolkit("shop")

Sku = Annotated[str, Field(pattern=r"^[A-Z][0-9]{1,6}$", description="An item's code, such as A1.")]
Name = Annotated[str, Field(min_length=1, max_length=100, description="What buyers see it called.")]
Version = Annotated[int, "The version that list_items gave."]
Cents = Annotated[int, Field(ge=0, le=100_000_000, description="The price in cents.")]


@dataclass
class Item:
    sku: str
    name: str
    cents: int
    version: int


@dataclass
class Items:
    items: list[Item]
    next_cursor: str | None


items = shop.table(
    "items",
    Column("sku", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("cents", Integer, nullable=False),
    find_with="list_items",
    view=Item,
)


@shop.read(reads=[items])
def list_items(call: Call, cursor: str | None = None) -> Items:
    """List your items with their prices and versions. Call this before quoting or renaming one."""
    return Items(*call.page(items, cursor))


@shop.write(writes=[items], destructive=False)
def add_item(call: Call, sku: Sku, name: Name, cents: Cents) -> Item:
    """Put a new item on sale. Call this when the user has something new to sell."""
    return call.insert(items, sku=sku, name=name, cents=cents)


@shop.write(writes=[items], idempotent=True)
def rename_item(call: Call, sku: Sku, expected_version: Version, name: Name) -> Item:
    """Rename an item that you own. Call this with the version that list_items gave."""
    return call.update(items, sku, expected_version, name=name)

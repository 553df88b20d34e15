"""A small toolkit in the style of the design's example."""

from dataclasses import dataclass

from sqlalchemy import Column, Integer, Text

from onceward import Call, Toolkit

shop = Toolkit("shop")
items = shop.table(
    "items",
    Column("sku", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("cost", Integer, default=0),
    find_with="list_items",
)


@dataclass
class Item:
    sku: str
    name: str
    version: int


@dataclass
class Items:
    items: list[Item]
    next_cursor: str | None


@shop.write
def add_item(call: Call, sku: str, name: str = "thing") -> Item:
    """Add an item."""
    return call.insert(items, sku=sku, name=name)


@shop.write
def rename_item(call: Call, sku: str, name: str, expected_version: int | None = None) -> Item:
    """Rename an item that you own."""
    return call.update(items, sku, expected_version, name=name)


@shop.write
def remove_item(call: Call, sku: str) -> Item:
    """Remove an item that you own."""
    return call.delete(items, sku)


@shop.read
def list_items(call: Call, cursor: str | None = None) -> Items:
    """List your items."""
    return Items(*call.page(items, cursor, size=3))

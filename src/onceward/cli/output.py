"""Tables for people and JSON for programs. Users' text stays text in both."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_PIPED_WIDTH = 200


def inert(text: str, keep: str = "\n") -> str:
    """The text with every character that could steer a terminal spelt out."""
    return "".join(char if char.isprintable() or char in keep else ascii(char)[1:-1] for char in text)


def print_json(value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=not sys.stdout.encoding.lower().startswith("utf"))
    print("".join(char if char.isprintable() or char == "\n" else json.dumps(char)[1:-1] for char in text))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, lines: bool = False) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.HORIZONTALS if lines else box.SIMPLE_HEAD, show_lines=lines, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(Text(inert(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else inert(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def print_records(records: Sequence[Mapping[str, Any]], columns: Sequence[str], *, as_json: bool, none: str) -> None:
    if as_json:
        print_json(records)
    elif records:
        headings = [column.replace("_", " ") for column in columns]
        print_table(headings, ([record[column] for column in columns] for record in records))
    else:
        print(none)

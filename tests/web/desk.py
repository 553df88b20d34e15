"""A toolkit for the console: every kind of field, a preview of any text, and the inbox."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, SecretStr
from sqlalchemy import Column, Text

from onceward import Call, Toolkit

desk = Toolkit("desk")
stamps = desk.table("stamps", Column("text", Text))


class Size(BaseModel):
    width: int


@dataclass
class Echo:
    got: dict[str, Any]


@dataclass
class Stamp:
    id: str


@desk.read(reads=["<b>shelf</b>"])
def echo(
    token: str,
    count: int = 3,
    ratio: float = 0.5,
    loud: bool = True,
    level: Literal[1, 2] = 1,
    colour: Literal["red", "true"] = "red",
    day: date | None = None,
    tags: list[str] | None = None,
    size: Size | None = None,
    code: int | str = 0,
    key: SecretStr | None = None,
) -> Echo:
    """Give the <i>arguments</i> back."""
    return Echo(locals() | {"key": key and len(key.get_secret_value())})


@desk.write(repeatable=True, writes=[stamps])
def stamp(call: Call, text: str = "") -> Stamp:
    """Add a stamp, however many there are."""
    return call.insert(stamps, text=text)


@desk.write(approval=True, tiers=["free"], writes=[stamps])
def propose(call: Call, text: str) -> Stamp:
    """Add a stamp once a person has read it."""
    return call.insert(stamps, text=text)


@desk.preview(propose)
def show(call: Call, text: str) -> str:
    return text


@desk.external
def leave_note(call: Call, text: str, to: str) -> Stamp:
    """Put a note in an inbox."""
    call.post(text, to=to)
    return Stamp("note")

from pydantic import BaseModel

from onceward import Toolkit

kit = Toolkit("echo")


class Echo(BaseModel):
    text: str


@kit.read
async def echo(text: str) -> Echo:
    """Return the text."""
    return Echo(text=text)

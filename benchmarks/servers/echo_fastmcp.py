from peers import run_fastmcp
from pydantic import BaseModel


class Echo(BaseModel):
    text: str


async def echo(text: str) -> Echo:
    """Return the text."""
    return Echo(text=text)


run_fastmcp(lambda server: server.tool(echo))

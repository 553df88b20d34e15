from mcp.server import MCPServer
from pydantic import BaseModel

server = MCPServer("peer", log_level="WARNING")


class Echo(BaseModel):
    text: str


@server.tool()
async def echo(text: str) -> Echo:
    """Return the text."""
    return Echo(text=text)


server.run()

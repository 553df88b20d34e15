"""The configuration that each MCP client takes."""

import shlex
from enum import StrEnum
from typing import Any

Entry = dict[str, Any]


class Client(StrEnum):
    CLAUDE_CODE = "claude-code"
    CLAUDE_DESKTOP = "claude-desktop"
    CURSOR = "cursor"
    OPENCLAW = "openclaw"
    VSCODE = "vscode"


WHERE = {
    Client.CLAUDE_CODE: "Run this command:",
    Client.CLAUDE_DESKTOP: "Add this to claude_desktop_config.json (Settings, Developer, Edit Config):",
    Client.CURSOR: "Add this to ~/.cursor/mcp.json, or to .cursor/mcp.json in a project:",
    Client.OPENCLAW: "Merge this into ~/.openclaw/openclaw.json, and restart the gateway:",
    Client.VSCODE: "Add this to .vscode/mcp.json, or run the command 'MCP: Open User Configuration':",
}


def http_entry(url: str, token: str) -> Entry:
    return {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}


def stdio_entry(command: list[str]) -> Entry:
    return {"type": "stdio", "command": command[0], "args": command[1:]}


def claude_code_command(entry: Entry) -> str:
    if entry["type"] == "http":
        rest = [entry["url"], "--header", f"Authorization: {entry['headers']['Authorization']}"]
    else:
        rest = ["--", entry["command"], *entry["args"]]
    environment = [word for pair in entry.get("env", {}).items() for word in ("--env", "=".join(pair))]
    return shlex.join(["claude", "mcp", "add", *environment, "--transport", entry["type"], "onceward", *rest])


def configuration(client: Client, entry: Entry) -> dict[str, Any]:
    if client is Client.CLAUDE_DESKTOP or (client is Client.CURSOR and "url" in entry):
        entry = {key: value for key, value in entry.items() if key != "type"}
    return {"servers" if client is Client.VSCODE else "mcpServers": {"onceward": entry}}

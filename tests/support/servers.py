"""Real `onceward` processes, and the SDK's client to talk to them."""

import json
import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

OLDER, NEWEST = "legacy", "2026-07-28"


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    welcome: str


class Onceward:
    """The command line, on one data folder."""

    def __init__(self, data, db=None):
        self.data = data
        self.options = ["--data", str(data), *(["--db", db] if db else [])]

    def command(self, *words):
        return [sys.executable, "-m", "onceward", *map(str, words), *self.options]

    def run(self, *words, status=0, **options):
        done = subprocess.run(self.command(*words), capture_output=True, text=True, timeout=120, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *words, **options):
        return json.loads(self.run(*words, "--json", **options).stdout)

    def call(self, tool, arguments, *words, **options):
        return self.json("call", tool, json.dumps(arguments), *words, **options)

    def configure(self, toml):
        self.data.mkdir(exist_ok=True)
        (self.data / "config.toml").write_text(toml)

    def token(self, actor):
        return self.run("tokens", "create", actor).stdout.strip()

    @contextmanager
    def serve(self, *words):
        with subprocess.Popen(self.command("serve", "--port", 0, *words), stdout=subprocess.PIPE, text=True) as process:
            try:
                welcome = ""
                while "connect CLIENT" not in welcome:
                    line = process.stdout.readline()
                    assert line, welcome
                    welcome += line
                yield Server(process, re.search(r"(http://\S+)/mcp", welcome)[1], welcome)
            finally:
                process.terminate()

    def stdio_client(self, *words, mode=NEWEST, **options):
        program, *arguments = self.command("serve", "--stdio", *words)
        return Client(StdioServerParameters(command=program, args=arguments), mode=mode, **options)


@asynccontextmanager
async def http_client(url, token, mode=NEWEST, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode, **options) as client,
    ):
        yield client


async def call(client, tool, **arguments):
    """The result object, checked against the other forms that MCP carries it in."""
    reply = await client.call_tool(tool, arguments)
    result = reply.structured_content
    assert json.loads(reply.content[0].text) == result
    assert reply.is_error == (result["outcome"] in ("rejected", "conflict"))
    return result

"""MCP over standard input and output, with a cap on each line and no thread hops."""

import asyncio
import os
import stat
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, cast

from mcp.server.stdio import stdio_server

from onceward.mcp.oversize import ENDS_BYTES, oversize_reply
from onceward.mcp.server import build_server
from onceward.mcp.wire import Wire
from onceward.runtime.runtime import Runtime


async def serve_stdio(runtime: Runtime, actor: str, wire: Wire) -> None:
    server = build_server(runtime, runtime.tools, via="stdio", actor_of=lambda _: actor)
    limits = runtime.settings.limits
    output = _Output(wire.outgoing)
    await output.connect()
    lines = _lines(await _reader(wire.incoming, limits.message_bytes), output, runtime)
    async with stdio_server(cast(Any, lines), cast(Any, output)) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
    await output.close()


def _is_pollable(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


async def _reader(descriptor: int, limit: int) -> asyncio.StreamReader:
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader(limit)

    def pump() -> None:
        with suppress(RuntimeError):
            while chunk := os.read(descriptor, 65_536):
                loop.call_soon_threadsafe(reader.feed_data, chunk)
            loop.call_soon_threadsafe(reader.feed_eof)

    if _is_pollable(descriptor):
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(descriptor, "rb", 0))
    else:
        threading.Thread(target=pump, name="onceward-stdin", daemon=True).start()
    return reader


async def _lines(reader: asyncio.StreamReader, output: "_Output", runtime: Runtime) -> AsyncIterator[str]:
    head = tail = b""
    while not reader.at_eof():
        try:
            line = await reader.readuntil()
        except asyncio.IncompleteReadError as end:
            line = end.partial
        except asyncio.LimitOverrunError as overrun:
            skipped = await reader.readexactly(overrun.consumed)
            head, tail = head or skipped[:ENDS_BYTES], skipped[-ENDS_BYTES:]
            continue
        if head:
            await output.write(oversize_reply(runtime.settings.limits, head, tail + line[-ENDS_BYTES:]).decode() + "\n")
            head = tail = b""
        elif line.strip():
            yield line.decode(errors="replace").removeprefix("\ufeff")
    await _let_calls_finish(runtime)


async def _let_calls_finish(runtime: Runtime) -> None:
    """At the end of its input the SDK answers "Connection closed" to calls that may well be applied."""
    was_idle = False
    while not (was_idle and runtime.calls_under_way == 0):
        was_idle = runtime.calls_under_way == 0
        await asyncio.sleep(0.02)


class _Output(asyncio.Protocol):
    """The file that the SDK writes to. It waits only while the client is not reading."""

    def __init__(self, descriptor: int) -> None:
        self._file = os.fdopen(descriptor, "wb")
        self._pipe: asyncio.WriteTransport | None = None
        self._has_room = asyncio.Event()
        self._has_room.set()
        self._closed = asyncio.Event()

    async def connect(self) -> None:
        if _is_pollable(self._file.fileno()):
            self._pipe, _ = await asyncio.get_running_loop().connect_write_pipe(lambda: self, self._file)

    async def write(self, text: str) -> None:
        if self._pipe is None:
            self._file.write(text.encode())
            self._file.flush()
        elif not self._pipe.is_closing():
            self._pipe.write(text.encode())

    async def flush(self) -> None:
        await self._has_room.wait()

    async def close(self) -> None:
        if self._pipe:
            self._pipe.close()
            await self._closed.wait()

    def pause_writing(self) -> None:
        self._has_room.clear()

    def resume_writing(self) -> None:
        self._has_room.set()

    def connection_lost(self, error: Exception | None) -> None:
        self._has_room.set()
        self._closed.set()

"""Runs the app under uvicorn."""

import os
import socket

import uvicorn

from onceward.contract.errors import SetupError
from onceward.web.app import App
from onceward.web.origins import EVERY_ADDRESS, as_url_host


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything is announced, so that a printed address already accepts connections."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise SetupError(f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def base_url(host: str, listener: socket.socket) -> str:
    return f"http://{'127.0.0.1' if host in EVERY_ADDRESS else as_url_host(host)}:{listener.getsockname()[1]}"


async def serve(app: App, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
    await uvicorn.Server(config).serve([listener])

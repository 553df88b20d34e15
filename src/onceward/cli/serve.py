import signal
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option

from onceward.cli.options import Actor, Only, Place, Sources, with_place
from onceward.contract.errors import SetupError

if TYPE_CHECKING:
    from onceward.runtime.runtime import Runtime


@with_place
def serve(
    place: Place,
    sources: Sources = None,
    only: Only = None,
    stdio: Annotated[bool, Option("--stdio", help="Serve one client on standard input and output.")] = False,
    actor: Actor = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")] = 8765,
) -> None:
    """Serve tools over MCP: Streamable HTTP, or --stdio."""
    if actor and not stdio:
        raise SetupError("--actor goes with --stdio. Over HTTP, each request's token says who is calling.")
    # Ending as on Ctrl-C lets the last audit rows be written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if stdio:
            _serve_stdio(place, sources or None, only, actor)
        else:
            _serve_http(place, sources or None, only, host, port)
    except KeyboardInterrupt:
        pass


def _serve_stdio(place: Place, sources: list[str] | None, only: list[str] | None, actor: str | None) -> None:
    from onceward.mcp.wire import claim_wire

    wire = claim_wire()
    import asyncio

    from onceward.mcp.stdio import serve_stdio
    from onceward.runtime.actors import canonical_actor, login_name
    from onceward.runtime.background import new_event_loop

    actor = canonical_actor(login_name() if actor is None else actor)
    with place.runtime(sources, only) as runtime, asyncio.Runner(loop_factory=new_event_loop) as runner:
        # Tools that need no tables are listed sooner if the database waits for the first call.
        if any(toolkit.has_tables for toolkit in runtime.tools.toolkits):
            runtime.open()
        runner.run(serve_stdio(runtime, actor, wire))


def _serve_http(place: Place, sources: list[str] | None, only: list[str] | None, host: str, port: int) -> None:
    from onceward.web import server
    from onceward.web.app import App

    with place.runtime(sources, only) as runtime, server.listen(host, port) as listener:
        app = App(runtime, host)
        _welcome(place, runtime, server.base_url(host, listener))
        server.run(app, listener)


def _welcome(place: Place, runtime: "Runtime", url: str) -> None:
    from onceward.cli.clients import claude_code_command, http_entry
    from onceward.runtime.actors import login_name

    toolkits = ", ".join(toolkit.name for toolkit in runtime.tools.toolkits)
    print(f"Onceward is serving {toolkits} at {url}/mcp\nData: {runtime.home.data}\n")
    tokens, actor = runtime.open().tokens, login_name()
    if any(token["actor"] == actor for token in tokens.all()):
        print(f"To connect a client, make a token:\n\n  {place.command('tokens', 'create', actor)}\n")
    else:
        command = claude_code_command(http_entry(f"{url}/mcp", tokens.create(actor)))
        print(f"Connect Claude Code as {actor}. This token is shown only once:\n\n  {command}\n")
    print(f"For a client's whole configuration: {place.command('connect', 'CLIENT')}")
    sys.stdout.flush()

"""Starts a peer's server: over stdio with no arguments, and over HTTP with PORT TOKEN."""

import sys


def run_fastmcp(define):
    from fastmcp import FastMCP

    if len(sys.argv) == 1:
        define(server := FastMCP("peer"))
        server.run(show_banner=False, log_level="WARNING")
        return
    from fastmcp.server.auth import StaticTokenVerifier

    define(server := FastMCP("peer", auth=StaticTokenVerifier({sys.argv[2]: {"client_id": "ann", "scopes": []}})))
    import uvicorn

    # The same event loop and HTTP parser as Onceward, and the peer's faster, plain-JSON replies.
    app = server.http_app(json_response=True)
    uvicorn.run(app, port=int(sys.argv[1]), loop="uvloop", http="httptools", log_level="warning", access_log=False)

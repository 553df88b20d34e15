"""The engine's settings, which must be the same when the guest is compiled and when it runs."""

import wasmtime

# With less, deep recursion traps before Python can raise RecursionError. More than 2 MiB crashes the engine.
GUEST_STACK = 2_000_000
THREAD_STACK = 16 << 20


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.max_wasm_stack = GUEST_STACK
    return wasmtime.Engine(config)

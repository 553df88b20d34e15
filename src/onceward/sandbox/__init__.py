"""Runs untrusted Python: CPython on WASI under wasmtime, in workers that can be killed."""

from onceward.sandbox.explanations import explain
from onceward.sandbox.quotes import straighten
from onceward.sandbox.results import Error, Limits, Run, SandboxError, Step
from onceward.sandbox.sandbox import Sandbox

__all__ = ["Error", "Limits", "Run", "Sandbox", "SandboxError", "Step", "explain", "straighten"]

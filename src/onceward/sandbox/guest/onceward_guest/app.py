"""What the host calls."""

import ast
import atexit
import builtins
import contextlib
import io
import linecache
import os
import random
import sys
import types
from json import dumps, loads

import wit_world

from onceward_guest import errors, snapshot, values
from onceward_guest.errors import PROGRAM, THEN
from onceward_guest.tracing import Tracer

SCRATCH = "/scratch"
REHEARSAL = dumps({"code": "for n in [1]:\n    print(f'{n + 1}'[:0], end='')", "stdin": ""})
# Given up when a program has used all the memory, so that the error can still be reported.
spare_memory = [bytes(4 << 20)]
program = types.ModuleType("__main__")
streams = []


class WitWorld(wit_world.WitWorld):
    def warm_up(self):
        random.seed()
        os.chdir(SCRATCH)
        sys.path[:], sys.argv[:] = [SCRATCH], [PROGRAM]
        sys.stdout = sys.__stdout__ = _writer(1, "strict")
        sys.stderr = sys.__stderr__ = _writer(2, "backslashreplace")
        streams[:] = sys.stdout, sys.stderr
        # Touches the pages that nearly every run needs, while nobody is waiting.
        _report(_rehearse, REHEARSAL)

    def run_program(self, request):
        return _report(_run_program, request)

    def run_then(self, request):
        return _report(_run_then, request)


def _writer(number, on_error):
    return open(number, "w", buffering=1, encoding="utf-8", errors=on_error, closefd=False)


def _reader(text):
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8")


def _report(action, request):
    try:
        report = {"exit_code": 0} | action(**loads(request))
    except SystemExit as stop:
        report = {"exit_code": errors.exit_code(stop)}
    except BaseException as error:
        spare_memory.clear()
        report = {"exit_code": 1, "error": errors.report(error)}
    if not report.get("awaits_more"):
        atexit._run_exitfuncs()
    for stream in streams:
        with contextlib.suppress(OSError, ValueError):
            stream.flush()
    return dumps(report)


def _rehearse(code, stdin):
    _reader(stdin)
    exec(compile(code, "<rehearsal>", "exec"), {})
    return {"awaits_more": True}


def _run_program(code, stdin, given, modules, has_then, trace_steps, quiet_prompts):
    # As on a desktop, a file beside the program wins over a library module of that name.
    for name in modules:
        if name not in sys.builtin_module_names:
            sys.modules.pop(name, None)
    sys.stdin = sys.__stdin__ = _reader(stdin)
    if has_then:
        program.__name__ = "main"
    program.__file__, program.__builtins__ = PROGRAM, builtins
    sys.modules["__main__"] = sys.modules[program.__name__] = program
    if quiet_prompts:
        builtins.input = _without_prompt(input)
    linecache.cache[PROGRAM] = (len(code), None, io.StringIO(code).readlines(), PROGRAM)
    compiled = compile(code, PROGRAM, "exec")
    if given:
        exec(compile(given, "<given>", "exec"), vars(program))
    with Tracer(code, trace_steps, wit_world.record_step) if trace_steps else contextlib.nullcontext():
        exec(compiled, vars(program))
    return {"awaits_more": has_then}


# The defaults keep the real functions, whatever the program has done to the builtins since.
def _run_then(code, compile=compile, exec=exec, eval=eval):
    tree = compile(code, THEN, "exec", ast.PyCF_ONLY_AST)
    last = tree.body.pop() if tree.body and type(tree.body[-1]) is ast.Expr else None
    exec(compile(tree, THEN, "exec"), program.__dict__)
    if last is None:
        return {}
    return {"value": values.encode(eval(compile(ast.Expression(last.value), THEN, "eval"), program.__dict__))}


def _without_prompt(read_line):
    def input(prompt="", /):
        return read_line()

    return input


# The interpreter tunes code by rewriting it as it runs: let that happen once, here.
for _ in range(100):
    _report(_rehearse, REHEARSAL)
snapshot.settle()

"""Records each line of the program after it has run. Steps leave at once, so they outlive a time limit."""

import ast
import sys
import warnings
from dataclasses import dataclass
from inspect import CO_OPTIMIZED
from json import dumps

from onceward_guest.errors import PROGRAM
from onceward_guest.previews import is_data, preview

VARIABLES, PRINTED_LENGTH = 20, 500
UNTRACED = ("<genexpr>", "__annotate__")


@dataclass
class Running:
    """The statement that one call has reached."""

    line: int | None = None
    printed: str = ""


class Tracer:
    def __init__(self, code, steps, record):
        self.steps_left, self.record = steps, record
        self.calls = []
        self.first_lines, self.one_line_loops = {}, set()
        with warnings.catch_warnings(action="ignore"):  # Compiling has shown them.
            tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                self._index(node)

    def _index(self, node):
        """A statement that spans lines, or holds a comprehension, is one step."""
        body = getattr(node, "body", None)
        last = body[0].lineno - 1 if body else node.lineno if isinstance(node, ast.Match) else node.end_lineno
        if body and getattr(body[0], "decorator_list", None):
            last = body[0].decorator_list[0].lineno - 1
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        self.first_lines.update(dict.fromkeys(range(first, last + 1), node.lineno))
        if isinstance(node, ast.For | ast.While) and body[0].lineno == node.lineno:
            self.one_line_loops.add(node.lineno)

    def __enter__(self):
        self.stdout, self.write = sys.stdout, sys.stdout.write
        self.stdout.write = self._note_printed
        sys.settrace(self._on_call)

    def __exit__(self, *_):
        sys.settrace(None)
        vars(self.stdout).pop("write", None)

    def _note_printed(self, text):
        written = self.write(text)
        if self.calls:
            self.calls[-1].printed = (self.calls[-1].printed + text)[:PRINTED_LENGTH]
        return written

    def _on_call(self, frame, event, argument):
        code = frame.f_code
        is_class_body = not code.co_flags & CO_OPTIMIZED and code.co_name != "<module>"
        if code.co_filename != PROGRAM or code.co_name in UNTRACED or is_class_body:
            return None
        self.calls.append(Running())
        return self._on_event

    def _on_event(self, frame, event, argument):
        running = self.calls[-1]
        if event == "return":
            self._finish(frame, self.calls.pop())
        elif event == "line":
            line = self.first_lines.get(frame.f_lineno, frame.f_lineno)
            if line != running.line or line in self.one_line_loops:
                self._finish(frame, running)
                running.line, running.printed = line, ""
        return self._on_event

    def _finish(self, frame, running):
        if not running.line:
            return
        function = frame.f_code.co_name
        names = frame.f_globals if function == "<module>" else frame.f_locals
        own = [(name, value) for name, value in names.items() if not str(name).startswith("__") and is_data(value)]
        variables = {str(name): preview(value) for name, value in own[:VARIABLES]}
        step = {"line": running.line, "function": function, "variables": variables, "printed": running.printed}
        self.record(dumps(step))
        self.steps_left -= 1
        if not self.steps_left:
            self.__exit__()

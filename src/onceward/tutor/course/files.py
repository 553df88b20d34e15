"""Reads a course's Markdown and YAML, keeping the line of everything so that a mistake can be pointed at."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import chardet
import yaml
from pydantic import TypeAdapter, ValidationError

from onceward.tutor.course.model import Example, Part, Where

_LARGEST_FILE = 2_000_000
_FENCE = re.compile(r"^```[ \t]*(\w*)[ \t]*\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)
_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
Location = tuple[str | int, ...]


@dataclass(frozen=True)
class Mistake:
    where: Where
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


class Mistakes(Exception):
    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__("\n".join(map(str, mistakes)))
        self.mistakes = list(mistakes)


def read_chapter_text(file: Path) -> tuple[str, str, list[Example]]:
    """The title, the text, and each `python` block with the `input` and `output` blocks that follow it."""
    text = _read(file)
    if not (title := _TITLE.search(text)):
        raise Mistakes(Mistake(Where(file, 1), "start with the chapter's title, as '# Title'"))
    examples: list[Example] = []
    for block in _FENCE.finditer(text):
        where, kind = Where(file, text.count("\n", 0, block.start()) + 1), block[1].lower()
        if kind == "python":
            examples.append(Example(where, block[2]))
        elif kind in ("input", "output"):
            if not examples or examples[-1].output:
                raise Mistakes(Mistake(where, f"this {kind} block follows no python block"))
            given: dict[str, Any] = {"stdin" if kind == "input" else "output": block[2]}
            examples[-1] = replace(examples[-1], **given)
    return title[1].strip(), text.strip(), examples


def read_yaml(file: Path, adapter: TypeAdapter[Any]) -> Any:
    lines: dict[Location, int] = {(): 1}
    try:
        root = yaml.compose(_read(file), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        value = adapter.validate_python([] if root is None else _plain(root, (), lines, file))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "Put text that holds a colon or starts with a symbol in quotes, or under '|'."
        raise Mistakes(Mistake(Where(file, line), f"this is not YAML: {error.problem}. {advice}")) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise Mistakes(Mistake(Where(file, 1), f"this is not YAML: {str(error).splitlines()[0]}")) from None
    except ValidationError as failure:
        raise Mistakes(*(_mistake(file, lines, e["loc"], e["type"], e["msg"]) for e in failure.errors())) from None
    _place(value, (), file, lines)
    return value


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise Mistakes(Mistake(Where(file, 1), f"a course file may have {_LARGEST_FILE:,} bytes at most"))
        content = file.read_bytes()
    except OSError as error:
        raise Mistakes(Mistake(Where(file, 1), f"cannot be read: {error.strerror}")) from None
    text = content.decode(chardet.detect(content, max_bytes=_LARGEST_FILE)["encoding"] or "utf-8", errors="replace")
    return re.sub(r"\r\n?", "\n", text)


def _plain(node: yaml.Node, location: Location, lines: dict[Location, int], file: Path) -> Any:
    """Every scalar stays text, so that an answer such as 5.0, True or no is kept as it was written."""
    lines.setdefault(location, node.start_mark.line + 1)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(child, (*location, index), lines, file) for index, child in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    table: dict[str, Any] = {}
    for key, child in node.value:
        name = str(key.value)
        if name in table:
            raise Mistakes(Mistake(Where(file, key.start_mark.line + 1), f"'{name}' is given twice"))
        below = (*location, name.lower().replace("-", "_"))
        lines[below] = key.start_mark.line + 1
        table[name] = _plain(child, below, lines, file)
    return table


def _mistake(file: Path, lines: dict[Location, int], location: Location, kind: str, message: str) -> Mistake:
    line = next(lines[location[:size]] for size in range(len(location), -1, -1) if location[:size] in lines)
    key = next((step for step in reversed(location) if isinstance(step, str)), "this")
    known = {
        "missing": f"'{key}' is missing",
        "extra_forbidden": f"there is no key '{key}' here",
        "string_type": f"{key}: this must be text; put it in quotes if it starts with [ or {{, or holds a colon",
    }
    return Mistake(Where(file, line), known.get(kind, f"{key}: {message.removeprefix('Value error, ')}"))


def _place(value: Any, location: Location, file: Path, lines: dict[Location, int]) -> None:
    if isinstance(value, list):
        for index, child in enumerate(value):
            _place(child, (*location, index), file, lines)
    elif isinstance(value, Part):
        places = value._places
        places[""] = Where(file, lines[location])
        for name in value.model_fields_set:
            places[name] = Where(file, lines[*location, name])
            _place(getattr(value, name), (*location, name), file, lines)

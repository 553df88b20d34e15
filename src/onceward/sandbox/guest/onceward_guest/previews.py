"""Short pictures of variables. No `__repr__` of the program's is called: it could loop, print or change things."""

import collections
import datetime
import decimal
import enum
import fractions
import pathlib
import types
from itertools import islice

from onceward_guest.values import class_name

LENGTH, ITEMS, DEPTH = 80, 20, 3
PLAIN = (
    *(types.NoneType, bool, int, float, complex, range, decimal.Decimal, fractions.Fraction, pathlib.PosixPath),
    *(datetime.date, datetime.datetime, datetime.time, datetime.timedelta),
)
BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}", collections.deque: "[]"}
NOT_DATA = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType, type)
WRAPPED_FUNCTIONS = ("_lru_cache_wrapper", "classmethod", "property", "staticmethod")


def is_data(value):
    kind = type(value)
    return not (issubclass(kind, NOT_DATA) or class_name(kind) in WRAPPED_FUNCTIONS or kind.__module__ == "typing")


def preview(value):
    try:
        text = _picture(value, DEPTH)
    except Exception:
        text = f"<{class_name(type(value))} object>"
    return text if len(text) <= LENGTH else text[: LENGTH - 3] + "..."


def _picture(value, depth):
    kind = type(value)
    name = class_name(kind)
    if any(kind is plain for plain in PLAIN):
        return repr(value)
    if kind is str or kind is bytes:
        return repr(value[:LENGTH])
    if depth < 0:
        return "..."
    if issubclass(kind, enum.Enum):
        return f"{name}.{_attributes(value)['_name_']}"
    if issubclass(kind, BaseException):
        return f"{name}({_join(_picture(each, depth - 1) for each in BaseException.args.__get__(value))})"
    if issubclass(kind, tuple) and type(fields := vars(kind).get("_fields")) is tuple:
        return _record(name, zip(fields, tuple.__iter__(value), strict=True), depth)
    for base in BRACKETS:
        if issubclass(kind, base):
            text = _collection(value, base, depth)
            if not text:
                return f"{name}()"
            return text if any(kind is literal for literal in (list, tuple, set, dict)) else f"{name}({text})"
    if kind.__module__ in ("__main__", "main") and (attributes := _attributes(value)):
        return _record(name, attributes.items(), depth)
    return f"<{name} object>"


def _collection(value, base, depth):
    if base is dict:
        inside = _join(f"{_picture(key, depth - 1)}: {_picture(item, depth - 1)}" for key, item in dict.items(value))
    else:
        inside = _join(_picture(item, depth - 1) for item in base.__iter__(value))
    if not inside and base in (set, frozenset):
        return ""
    opening, closing = BRACKETS[base]
    return opening + inside + ("," if base is tuple and tuple.__len__(value) == 1 else "") + closing


def _record(name, fields, depth):
    return f"{name}({_join(f'{field}={_picture(item, depth - 1)}' for field, item in fields)})"


def _attributes(value):
    state = object.__getstate__(value)
    return {**(state[0] or {}), **state[1]} if type(state) is tuple else state


def _join(pictures):
    text = ""
    for count, picture in enumerate(islice(pictures, ITEMS + 1)):
        if count == ITEMS or len(text) > LENGTH:
            return text + ", ..."
        text += ", " * bool(count) + picture
    return text

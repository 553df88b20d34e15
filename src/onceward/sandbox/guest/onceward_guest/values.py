"""Turns a value into JSON without running any of the program's code. The host writes the literal."""

MAX_DEPTH, MAX_SIZE = 40, 200_000


class TooLarge(Exception):
    pass


def class_name(kind):
    return type.__dict__["__name__"].__get__(kind)


def encode(value):
    room = MAX_SIZE

    def node(value, depth):
        nonlocal room
        kind = type(value)
        room -= 1 + (len(value) if kind is str or kind is bytes else value.bit_length() // 4 if kind is int else 0)
        if room < 0 or depth > MAX_DEPTH:
            raise TooLarge
        if value is None or kind is bool or kind is float or kind is str:
            return value
        if kind is int:
            return ["int", hex(value)]
        if kind is bytes:
            return ["bytes", value.hex()]
        if kind is list or kind is set:
            return [kind.__name__, [node(item, depth + 1) for item in value]]
        if issubclass(kind, tuple):
            return ["tuple", [node(item, depth + 1) for item in tuple.__iter__(value)]]
        if issubclass(kind, dict):
            return ["dict", [[node(key, depth + 1), node(item, depth + 1)] for key, item in dict.items(value)]]
        return ["object", class_name(kind)]

    try:
        return node(value, 0)
    except TooLarge:
        return ["too large", None]

"""Lets authors use `typing.TypedDict` on Python 3.11, where pydantic takes only the backport."""

import sys
import typing
from functools import reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, NotRequired, cast, get_args, get_origin, get_type_hints

from typing_extensions import TypedDict


def portable(annotation: Any, inside: tuple[Any, ...] = ()) -> Any:
    """The annotation, with each `typing.TypedDict` in it made again from `typing_extensions`."""
    if sys.version_info >= (3, 12) or annotation in inside:
        return annotation
    if typing.is_typeddict(annotation):
        fields = {
            name: portable(hint, (*inside, annotation))
            for name, hint in get_type_hints(annotation, include_extras=True).items()
        }
        for name in annotation.__optional_keys__:
            fields[name] = NotRequired[fields[name]]
        return cast(Any, TypedDict)(annotation.__name__, fields)
    origin, members = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return cast(Any, Annotated)[(portable(members[0], inside), *members[1:])]
    remade = tuple(portable(member, inside) for member in members)
    if remade == members:
        return annotation
    return reduce(or_, remade) if origin is UnionType else origin[remade if len(remade) > 1 else remade[0]]

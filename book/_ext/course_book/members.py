"""Work out which class of `lib` an attribute such as `curve.slope` belongs to, from annotations.

A list or dict counts as the class of its items. Jedi is more thorough, but takes 20 s on the book.
"""

import ast
import inspect
import re
from annotationlib import Format, get_annotations
from collections.abc import Container, Iterator
from functools import cache
from typing import Any

import lib

Variables = dict[str, type | None]


def entries_in(
    code: str, variables: Variables, entries: Container[str]
) -> dict[tuple[Any, Any], str]:
    """The reference's entry for each attribute, by the line and column where the attribute ends.

    `variables` holds the classes of earlier cells' variables, and gains this cell's.
    """
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return {}
    found = {}
    for node in _in_order(tree):
        match node:
            case (
                ast.Assign([target], value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
            ):
                for bound in (n for n in ast.walk(target) if isinstance(n, ast.Name)):
                    if isinstance(bound.ctx, ast.Store):
                        variables[bound.id] = _class_of(value, variables)
            case ast.Attribute(value, name) if owner := _class_of(value, variables):
                if entry := _entry(owner, name, entries):
                    found[node.end_lineno, node.end_col_offset] = entry
    return found


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    """Each node, such that a name is bound before it is used, and no sooner."""
    children = sorted(
        ast.iter_child_nodes(node), key=lambda n: not isinstance(n, ast.comprehension)
    )
    if not isinstance(node, ast.Assign):
        yield node
    for child in children:
        yield from _in_order(child)
    if isinstance(node, ast.Assign):
        yield node


def _class_of(node: ast.expr, variables: Variables) -> type | None:
    match node:
        case ast.Attribute(ast.Name("lib"), name):
            return _made_by(getattr(lib, name, None))
        case ast.Attribute(value, "items" | "values"):
            return _class_of(value, variables)
        case ast.Attribute(value, name) if owner := _class_of(value, variables):
            fields = {k: v for c in owner.__mro__[::-1] for k, v in _annotations(c).items()}
            return _named(fields[name]) if name in fields else _made_by(getattr(owner, name, None))
        case ast.Name(name):
            return variables.get(name)
        case ast.Call(inner) | ast.Subscript(inner) | ast.ListComp(inner) | ast.List([inner, *_]):
            return _class_of(inner, variables)
        case ast.DictComp(value=inner) | ast.Dict(values=[inner, *_]) if inner:
            return _class_of(inner, variables)
    return None


def _made_by(member: Any) -> type | None:
    if inspect.isclass(member):
        return member
    function = getattr(member, "fget", None) or getattr(member, "func", member)  # of a property
    return _named(_annotations(function).get("return", "")) if callable(function) else None


def _annotations(thing: Any) -> dict[str, str]:
    return get_annotations(thing, format=Format.STRING)


@cache
def _classes() -> dict[str, type]:
    return dict(inspect.getmembers(lib, inspect.isclass))


def _named(annotation: str) -> type | None:
    return next(filter(None, map(_classes().get, re.findall(r"\w+", annotation))), None)


def _entry(owner: type, name: str, entries: Container[str]) -> str | None:
    """The member's own entry, under this class or a relative, or else the class's for a field."""
    member = getattr(owner, name, None)
    sharing = [c for c in _classes().values() if member and getattr(c, name, None) is member]
    choices = [
        f"lib.{c.__name__}.{name}" for c in [*owner.__mro__, *owner.__subclasses__(), *sharing]
    ]
    choices += [f"lib.{c.__name__}" for c in owner.__mro__ if name in _annotations(c)]
    return next((choice for choice in choices if choice in entries), None)

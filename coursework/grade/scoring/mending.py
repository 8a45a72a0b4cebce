"""Pick out of the solution what a notebook needs in place of its wrong answers."""

import ast
import types
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from coursework.assignment import Assignment
from coursework.key import Key


def mend(assignment: Assignment, key: Key, names: list[str]) -> dict[str, Any]:
    """What the sandbox needs to hold these answers right: their values, or else their code."""
    statements = [s for cell in assignment.solution for s in ast.parse(cell).body]
    values, needed, wanted = {}, set(), list(names)
    for name in wanted:  # which grows as it goes
        if _is_data(value := getattr(key, name, types)):
            values[name] = value
            continue
        for statement in statements:
            if name in _names_bound(statement) and statement not in needed:
                needed.add(statement)
                wanted += _names_used(statement)
    source = "\n".join(ast.unparse(statement) for statement in statements if statement in needed)
    return {"names": names, "values": values, "source": source}


def set_up_arrays(assignment: Assignment, key: Key) -> list[str]:
    statements = [s for cell in assignment.setup for s in ast.parse(cell).body]
    names = {name for statement in statements for name in _names_bound(statement)}
    return sorted(name for name in names if isinstance(getattr(key, name, None), np.ndarray))


def _is_data(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(_is_data, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Number | str | np.generic | np.ndarray | pd.Series | pd.DataFrame)


def _names_bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _names_used(statement: ast.stmt) -> set[str]:
    """Without a function's own parameters and variables, which may share a later answer's name."""
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names} - own

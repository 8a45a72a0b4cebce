"""Answer the page's calls. Arguments and results cross as JSON, and a file crosses as bytes."""

import json
from pkgutil import resolve_name
from typing import Any

import numpy as np


def answer(function: str, arguments: str, files: dict[str, memoryview]) -> str:
    contents = {name: bytes(content) for name, content in files.items()}
    try:
        result = resolve_name(function)(**json.loads(arguments), **contents)
        # JSON has no NaN or infinity, so a second pass turns them into null.
        result = json.loads(json.dumps(result, default=plain), parse_constant=lambda _: None)
    except Exception as error:
        return json.dumps({"error": {"name": type(error).__name__, "message": str(error)}})
    return json.dumps({"result": result})


def plain(value: Any) -> Any:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"a {type(value).__name__} cannot be sent to the page")
    return value.astype(str).tolist() if value.dtype.kind in "mM" else value.tolist()

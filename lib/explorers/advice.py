"""Put Python's errors in words that a beginner can act on."""

import ast
import re
import traceback

import numpy as np

# For a pattern in Python's or NumPy's message, what to do.
REMEDIES = {
    r"truth value of an array": (
        "To compare arrays, write (a < x) & (x < b), with & for and, | for or, and the brackets. "
        "In place of if, max and min, use np.where, np.maximum and np.minimum."
    ),
    r"bitwise_xor|for \^": "A power is written x**2, not x^2.",
    r"bitwise_(and|or)|for [&|]": "Put each comparison in brackets, as in (a < x) & (x < b).",
    r"be broadcast|boolean index did not match": (
        "Two arrays differ in length. Print the .shape of each, and choose the same rows from both."
    ),
    r"converted to Python scalars": (
        "That function takes one number. For an array use NumPy's, such as np.sqrt for math.sqrt."
    ),
    r"used as indices|valid indices|indices must be|interpreted as an integer": (
        "A position or a count must be a whole number. Divide with //, or convert with int()."
    ),
    r"out of (bounds|range)": "Positions start at 0, and the last is one less than the length.",
    r"is not callable": "Round brackets call a function. Pick rows with [ ], and multiply with *.",
    r"method'|'function'": "A function was named but not called. Add brackets, as in y.mean().",
    r"NoneType": "Something here is None. A function with no return gives None, as does x.sort().",
    r"'list'": "A list is not an array. Convert it first, with np.array(...).",
    r"indent": "Indent a function's lines by four spaces, and a loop's lines by four more.",
    r"positional argument": "Compare the arguments in the call with those in the def line.",
}


def describe(error: BaseException) -> str:
    """The error as Python words it, and then what to do about it."""
    return f"{''.join(traceback.format_exception_only(error))}{_remedy(error)}".strip()


def blank_lines(code: str) -> list[int]:
    """The lines that still have a blank. The dots in ``y[..., 0]`` are NumPy's, and no blank."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return []
    indices = [n.slice for n in nodes if isinstance(n, ast.Subscript)]
    numpys = {part for index in indices if isinstance(index, ast.Tuple) for part in index.elts}
    blanks = [n for n in nodes if isinstance(n, ast.Constant) and n.value is ...]
    return sorted({blank.lineno for blank in blanks if blank not in numpys})


def _remedy(error: BaseException) -> str:
    if isinstance(error, NameError) and error.name in np.__all__:
        return f"If you mean NumPy's, write np.{error.name}."
    if isinstance(error, AttributeError) and isinstance(
        error.obj, np.ndarray | np.generic | list | float | int
    ):
        if error.name in np.__all__:
            return f"Write np.{error.name}(x), not x.{error.name}()."
        if error.name in ("iloc", "loc", "values", "to_numpy"):
            return f"This is not a pandas column, so leave out .{error.name}."
    return next((advice for sign, advice in REMEDIES.items() if re.search(sign, str(error))), "")

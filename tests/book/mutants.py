"""Mutation testing: small wrong edits of a solution, which its check must refuse."""

import ast
import contextlib
import copy
import io
import sys
import warnings

import numpy as np

import lib

CELL = "mutant"
MOST_LINES = 200_000  # A mutated loop may never end.
OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = "mean:sum mean:median std:var min:max minimum:maximum argmin:argmax any:all floor:ceil"
CONFUSED = [pair.split(":")[::way] for pair in PAIRS.split() for way in (1, -1)]
DROPPED = {"abs", "sqrt", "sort", "sorted", "square", "exp", "log", "unique", "round", "clip"}


def survivors(exercise):
    """How many mutants were tried, and the name of each that the check calls right."""
    *body, call = ast.parse(exercise.solution).body
    given = {ast.unparse(node) for node in ast.walk(ast.parse(exercise.starter))}
    variables = {"np": np, "lib": lib, "display": lambda *values: None}
    assert passes(body, call, variables), f"the solution fails {exercise.name}"
    cases = variables[call.value.func.id].cases

    tried, passed = 0, set()
    for position in feeding(body, call):
        statement = body[position]
        for name, mutant in mutants(statement, given, cases, call):
            # A function is looked up when it is called, but a value must be worked out again.
            again = [mutant if i == position else body[i] for i in feeding(body, call)]
            tried += 1
            if passes(again, call, variables | {"CASES": cases}):
                passed.add(f"{call.value.func.id}: {name}")
    return tried, passed


def feeding(body, call):
    """The positions of the statements on which the check's argument depends."""
    needed, found = set().union(*map(names, call.value.args)), []
    functions = [i for i, node in enumerate(body) if isinstance(node, ast.FunctionDef)]
    for position in [*reversed(range(len(body))), *reversed(functions)]:
        node = body[position]
        if position in functions:
            own = names(node, ast.Store) | {argument.arg for argument in node.args.args}
            makes, uses = {node.name}, names(node) - own
        else:  # A method such as append, or an item that is set, changes a name too.
            parts = [n for n in ast.walk(node) if isinstance(n, ast.Attribute | ast.Subscript)]
            changed = [
                n
                for n in parts
                if getattr(n, "attr", "") == "append" or isinstance(n.ctx, ast.Store)
            ]
            makes = names(node, ast.Store).union(*(names(n.value) for n in changed))
            uses = names(node)
        if makes & needed:
            needed |= uses
            found.append(position)
    return sorted(set(found))


def names(tree, context=ast.Load):
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def mutants(statement, given, cases, call):
    """Each name and edited copy of a statement. Lines that the starter gives are left alone."""
    kept = {
        part
        for node in ast.walk(statement)
        if isinstance(node, ast.stmt) and ast.unparse(node) in given
        for part in ast.walk(node)
    }
    for node in ast.walk(statement):
        for edited in [] if node in kept else edits(node):
            # deepcopy takes whatever its memo holds for a node, which puts the edit in its place.
            mutant = copy.deepcopy(statement, {id(node): edited})
            lines = zip(*(ast.unparse(s).splitlines() for s in (statement, mutant)), strict=True)
            yield next(new.strip() for old, new in lines if new != old), mutant
    if cases and getattr(statement, "name", None) == ast.unparse(call.value.args[0]):
        for number, argument in enumerate(statement.args.args[: min(map(len, cases))]):
            name = argument.arg
            lines = [
                (f"{name} is ignored", f"{name} = CASES[{i}][{number}]") for i in range(len(cases))
            ]
            if np.asarray(cases[0][number], dtype=object).ndim:
                lines.append((f"{name} = abs({name})",) * 2)
            for label, line in lines:
                mutant = copy.deepcopy(statement)
                mutant.body.insert(0, ast.parse(line).body[0])
                yield label, mutant


def edits(node):
    """The nodes that a slip might put in this one's place."""
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            for other in OPERATORS.get(type(node.op), []):
                yield copy.replace(node, op=other())
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for other in OPERATORS.get(type(op), []):
                    yield copy.replace(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Attribute(attr=name):
            yield from (copy.replace(node, attr=new) for old, new in CONFUSED if old == name)
        case ast.Call(func=function, args=arguments, keywords=keywords):
            if arguments and ast.unparse(function).removeprefix("np.") in DROPPED:
                yield arguments[0]
            for left_out in keywords:
                yield copy.replace(node, keywords=[k for k in keywords if k is not left_out])
        case ast.Return(value=ast.Tuple(elts=parts)):
            for part in parts:
                yield ast.Return(ast.Tuple([absolute(p) if p is part else p for p in parts]))
        case ast.Return(value=ast.expr() as value):
            yield ast.Return(absolute(value))


def absolute(node):
    return ast.Call(ast.Name("abs"), [node])


def passes(statements, call, variables):
    lines = iter(range(MOST_LINES))

    def count_lines(frame, event, argument):
        if frame.f_code.co_filename != CELL:
            return None
        next(lines)
        return count_lines

    tracer = sys.gettrace()
    sys.settrace(count_lines)
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            exec(compile("\n".join(map(ast.unparse, statements)), CELL, "exec"), variables)
            return eval(ast.unparse(call), variables).passed
    except Exception:
        return False
    finally:
        sys.settrace(tracer)

"""`help`, Shift+Tab and the API reference all read signatures, which evaluates annotations."""

import inspect

import pytest

import lib


@pytest.mark.parametrize("name", [name for name in lib.__all__ if callable(getattr(lib, name))])
def test_no_annotation_needs_an_import_that_was_put_off(name):
    public = getattr(lib, name)
    methods = inspect.getmembers(public, inspect.isfunction) if inspect.isclass(public) else []
    for function in [public, *dict(methods).values()]:
        assert str(inspect.signature(function)).startswith("(")
